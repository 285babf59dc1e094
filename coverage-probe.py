#!/usr/bin/env python3
"""How many mentions became recorded sources?"""

from _common import run

if __name__ == "__main__":
    run("coverage")
