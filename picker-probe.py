#!/usr/bin/env python3
"""Were the most cited notes ingested first?"""

from _common import run

if __name__ == "__main__":
    run("picker")
