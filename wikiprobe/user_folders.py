"""Where caches and history live: with the user, never in a vault."""

from __future__ import annotations

import os

import platformdirs


def cache_folder() -> str:
    return os.environ.get("WIKIPROBE_CACHE_DIR") or platformdirs.user_cache_dir("wikiprobe", appauthor=False)


def state_folder() -> str:
    return os.environ.get("WIKIPROBE_STATE_DIR") or platformdirs.user_state_dir("wikiprobe", appauthor=False)
