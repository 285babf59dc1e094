#!/usr/bin/env python3
"""What did the rebuild change, and what did it lose?"""

from _common import run

if __name__ == "__main__":
    run("compare")
