"""Which code is running: its commit and its hash. The build hook imports this, so it needs no package."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Sequence
from pathlib import Path

from wikiprobe.inputs.git import git

PACKAGE = Path(__file__).resolve().parent.parent
SHIPPED_SCRIPTS = "_scripts"  # in an installed package: the scripts and _common.py
BUILD_STAMP = "_build.json"
NO_GIT = "no-git"
_CODE_SUFFIXES = (".py", ".html", ".css", ".js", ".md")


def scripts_folder() -> Path:
    shipped = PACKAGE / SHIPPED_SCRIPTS
    return shipped if shipped.is_dir() else PACKAGE.parent


def code_hash(script: Path) -> str:
    """Hash the script, _common.py and the package. An installed copy and its checkout agree."""
    files = {script.name: script, "_common.py": scripts_folder() / "_common.py"}
    for folder, subfolders, names in os.walk(PACKAGE):
        subfolders[:] = [name for name in subfolders if name not in ("__pycache__", SHIPPED_SCRIPTS)]
        inside = "wikiprobe" + folder[len(str(PACKAGE)) :].replace(os.sep, "/")
        files.update({f"{inside}/{name}": Path(folder, name) for name in names if name.endswith(_CODE_SUFFIXES)})
    digest = hashlib.sha256()
    for name, path in sorted(files.items()):
        if path.is_file():
            digest.update(os.fsencode(name) + b"\0" + path.read_bytes().replace(b"\r\n", b"\n") + b"\0")
    return digest.hexdigest()


def commit_state(script: Path) -> tuple[str, bool]:
    """The commit, and whether the code differs from it."""
    stamp = PACKAGE / BUILD_STAMP
    if stamp.is_file():
        built = json.loads(stamp.read_text("utf-8"))
        return built["commit"], built["dirty"]
    root = PACKAGE.parent
    return checkout_state(root, ["_common.py", *([script.name] if script.parent == root else [])])


def checkout_state(root: Path, scripts: Sequence[str]) -> tuple[str, bool]:
    """Asks git only if `root` is this project's own checkout, never a repository that happens to hold a copy."""
    project = root / "pyproject.toml"
    if not ((root / ".git").exists() and project.is_file() and b'name = "wikiprobe"' in project.read_bytes()):
        return NO_GIT, False
    arguments = ["status", "--porcelain=v2", "--branch", "--no-ahead-behind", "-uall", "--", "wikiprobe", *scripts]
    try:
        status = git(root, [f"--git-dir={root / '.git'}", f"--work-tree={root}", *arguments])
    except OSError:
        return NO_GIT, False
    lines = status.stdout.decode("utf-8", "replace").splitlines()
    commit = next((line.split()[-1] for line in lines if line.startswith("# branch.oid")), "(initial)")
    if status.returncode or commit == "(initial)":
        return NO_GIT, False
    return commit[:7], any(not line.startswith("#") and "__pycache__" not in line for line in lines)
