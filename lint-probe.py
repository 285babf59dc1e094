#!/usr/bin/env python3
"""What is broken?"""

from _common import run

if __name__ == "__main__":
    run("lint")
