#!/usr/bin/env python3
"""What did you take each folder for, and why?"""

from _common import run

if __name__ == "__main__":
    run("layout")
