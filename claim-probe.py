#!/usr/bin/env python3
"""Does the text say only what its sources say?"""

from _common import run

if __name__ == "__main__":
    run("claim")
