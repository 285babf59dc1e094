#!/usr/bin/env python3
"""Deal duels between two arms of a blind list."""

from _common import run

if __name__ == "__main__":
    run("forced-choice")
