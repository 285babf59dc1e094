#!/usr/bin/env python3
"""How much of the wiki survives a round trip?"""

from _common import run

if __name__ == "__main__":
    run("fidelity")
