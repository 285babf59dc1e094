#!/usr/bin/env python3
"""How do Related lists grow with a page's sources?"""

from _common import run

if __name__ == "__main__":
    run("related")
