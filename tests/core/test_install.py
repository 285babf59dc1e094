"""An installed copy works outside the checkout, and prints the stamp of the commit that it was built from."""

import json
import shutil
import subprocess
import sys

import pytest
from project_copy import commit_copy, git
from support import PROJECT, write_files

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


def test_the_hook_stops_a_commit_with_a_dead_link(tmp_path, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "hooks"))
    checkout = commit_copy(tmp_path / "checkout")
    hooks = [{"id": f"wikiprobe-{name}", "args": ["--vault", "my vault"]} for name in ("lint", "check")]
    config = {"repos": [{"repo": str(checkout), "rev": git(checkout, "rev-parse", "HEAD"), "hooks": hooks}]}
    pages = {"my vault/wiki/concepts/tea.md": "[[pot]]", "my vault/wiki/concepts/pot.md": "[[tea]]"}
    owner = write_files(tmp_path / "owner", {".pre-commit-config.yaml": json.dumps(config), **pages})
    output(sys.executable, "-m", "venv", "env", cwd=tmp_path)
    output(tmp_path / "env" / "bin" / "pip", "install", "pre-commit", cwd=tmp_path)
    git(owner, "init")
    output(tmp_path / "env" / "bin" / "pre-commit", "install", cwd=owner)
    git(owner, "add", ".")
    git(owner, "commit", "-m", "Two pages")

    git(owner, "rm", "my vault/wiki/concepts/pot.md")
    with pytest.raises(subprocess.CalledProcessError) as refused:
        git(owner, "commit", "-m", "One page")
    assert "wiki/concepts/tea.md:1: error broken-wikilink" in refused.value.stderr
    assert "wiki/concepts/tea.md:1: fault broken-wikilink" in refused.value.stderr
