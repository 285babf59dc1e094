#!/usr/bin/env python3
"""Is this wiki any good, and what do I do next?"""

from _common import run

if __name__ == "__main__":
    run("report")
