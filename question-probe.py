#!/usr/bin/env python3
"""Can the wiki answer my questions?"""

from _common import run

if __name__ == "__main__":
    run("question")
