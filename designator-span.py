#!/usr/bin/env python3
"""Which pages share a name?"""

from _common import run

if __name__ == "__main__":
    run("designator-span")
