"""Read a review sheet as its reader would."""

import json
import re


def items_in(sheet):
    """Map each sentence of a sheet to the id of its item."""
    found = re.findall(r"^## Item (\S+) .*\n\n(?:    .*\n)*?    sentence \| (.*)", sheet, re.M)
    return {sentence: item for item, sentence in found}


def line_of(item, verdict, quote="", why=""):
    return json.dumps({"id": item, "verdict": verdict, "quote": quote, "why": why}, ensure_ascii=False)
