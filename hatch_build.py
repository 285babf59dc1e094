"""Build hook: ship the scripts and the commit, so an installed copy prints the same stamp as its checkout."""

from __future__ import annotations

import json
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class StampHook(BuildHookInterface):  # type: ignore[type-arg]
    scratch: str | None = None

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        root = Path(self.root)
        sys.path.insert(0, self.root)
        from wikiprobe.output.identity import BUILD_STAMP, SHIPPED_SCRIPTS, checkout_state

        scripts = sorted(path for path in root.glob("*.py") if path.name != Path(__file__).name)
        include = build_data["force_include"]
        if self.target_name == "wheel":
            include.update({str(path): f"wikiprobe/{SHIPPED_SCRIPTS}/{path.name}" for path in scripts})
        # A wheel built from an sdist keeps the stamp that the sdist carries.
        if not (root / "wikiprobe" / BUILD_STAMP).exists():
            self.scratch = tempfile.mkdtemp()
            stamp = Path(self.scratch, BUILD_STAMP)
            commit, dirty = checkout_state(root, [path.name for path in scripts])
            stamp.write_text(json.dumps({"commit": commit, "dirty": dirty}), "utf-8")
            include[str(stamp)] = f"wikiprobe/{stamp.name}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if self.scratch:
            shutil.rmtree(self.scratch)
