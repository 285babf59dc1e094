#!/usr/bin/env python3
"""Which arm won the duels?"""

from _common import run

if __name__ == "__main__":
    run("score-duels")
