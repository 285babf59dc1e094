"""Draw balanced pairs from the four labelled sets, to measure a reader of review sheets.

usage: python -m benchmarks.reader_pairs DATA {tuning,held-out} > pairs.jsonl

Then run `claim-probe.py --pairs pairs.jsonl --review sheet.md`, have the sheet answered, and run it again with
`--verdicts`. DATA is as for benchmarks.labelled_sets, whose halves share no source. The guard was chosen on `tuning`.
"""

from __future__ import annotations

import json
import random
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from benchmarks.labelled_sets import SETS, halves
from wikiprobe.errors import CannotMeasure
from wikiprobe.probes.claim.pairs import LabelledText

HALVES = ("tuning", "held-out")
_OF_EACH_LABEL = 25


def draw(data: Path, half: str) -> list[LabelledText]:
    chooser, drawn = random.Random(0), []
    for name in SETS:
        pairs = halves(data, name)[HALVES.index(half)]
        for label in (True, False):
            drawn += chooser.sample([pair for pair in pairs if pair.label is label], _OF_EACH_LABEL)
    return drawn


def main(arguments: Sequence[str]) -> None:
    parser = ArgumentParser(usage=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("half", choices=HALVES)
    args = parser.parse_args(arguments)
    try:
        for pair in draw(args.data, args.half):
            print(json.dumps({"source": pair.source, "text": pair.text, "label": pair.label}))
    except (OSError, CannotMeasure) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main(sys.argv[1:])
