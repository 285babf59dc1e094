#!/usr/bin/env python3
"""Where do two pages give different figures?"""

from _common import run

if __name__ == "__main__":
    run("conflict")
