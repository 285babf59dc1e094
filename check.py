#!/usr/bin/env python3
"""What did this change get wrong?"""

from _common import run

if __name__ == "__main__":
    run("check")
