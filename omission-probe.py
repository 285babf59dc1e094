#!/usr/bin/env python3
"""What did the wiki leave out of its notes?"""

from _common import run

if __name__ == "__main__":
    run("omission")
