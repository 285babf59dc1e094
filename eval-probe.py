#!/usr/bin/env python3
"""How healthy, and better or worse than last time?"""

from _common import run

if __name__ == "__main__":
    run("eval")
