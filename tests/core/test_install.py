"""An installed copy works outside the checkout, and prints the stamp of the commit that it was built from."""

import shutil
import subprocess
import sys

import pytest
from project_copy import commit_copy, git
from support import PROJECT

from wikiprobe.registry import COMMANDS

pytestmark = pytest.mark.install


def output(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, capture_output=True, encoding="utf-8").stdout


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_is_the_same_program(tmp_path, origin):
    checkout, elsewhere = commit_copy(tmp_path / "checkout"), tmp_path / "elsewhere"
    shutil.copytree(PROJECT / "examples" / "vault", elsewhere / "vault")
    from_checkout = output(sys.executable, checkout / "rebuild-probe.py", "--vault", "vault", cwd=elsewhere).split("\n")
    assert git(checkout, "rev-parse", "--short=7", "HEAD") in from_checkout[0]

    output(sys.executable, "-m", "venv", "env", cwd=elsewhere)
    pip, wikiprobe = elsewhere / "env" / "bin" / "pip", elsewhere / "env" / "bin" / "wikiprobe"
    if origin == "wheel":
        output(pip, "wheel", "--no-deps", checkout, cwd=elsewhere)
    package = next(elsewhere.glob("*.whl")) if origin == "wheel" else f"git+{checkout.as_uri()}"
    output(pip, "install", package, cwd=elsewhere)
    shutil.rmtree(checkout)

    installed = output(wikiprobe, "rebuild", "--vault", "vault", cwd=elsewhere).split("\n")
    assert (installed[0], installed[2:]) == (from_checkout[0], from_checkout[2:])
    for name in COMMANDS:
        assert output(wikiprobe, name, "--help", cwd=elsewhere).startswith(f"usage: wikiprobe {name}")
    output(wikiprobe, "report", "--vault", "vault", "--html", "report.html", cwd=elsewhere)
    assert "<svg" in (elsewhere / "report.html").read_text("utf-8")
