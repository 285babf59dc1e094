#!/usr/bin/env python3
"""Do the pages hang together?"""

from _common import run

if __name__ == "__main__":
    run("rebuild")
