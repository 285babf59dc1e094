#!/usr/bin/env python3
"""Which arm's pairs were rated best?"""

from _common import run

if __name__ == "__main__":
    run("score-blind")
