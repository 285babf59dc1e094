#!/usr/bin/env python3
"""Does the graph know anything that cheaper methods do not?"""

from _common import run

if __name__ == "__main__":
    run("graph-yield")
