#!/usr/bin/env python3
"""Where do links pile up, and why?"""

from _common import run

if __name__ == "__main__":
    run("indegree")
