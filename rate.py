#!/usr/bin/env python3
"""Rate a blind list or a duel sheet, by key press or by a model."""

from _common import run

if __name__ == "__main__":
    run("rate")
