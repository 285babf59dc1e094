"""How often does the model-free claim check agree with the annotators of WiCE (Kamoi et al., 2023)?

usage: python -m benchmarks.wice DATA

DATA is the dev split as JSON Lines of {source, text, label}, or a folder that holds it as data/wice-dev.jsonl.
The threshold is chosen on one half, on which the rules were also written; the other half gives the figure.
"""

from __future__ import annotations

import hashlib
import sys
from collections.abc import Sequence
from pathlib import Path

from wikiprobe.errors import CannotMeasure
from wikiprobe.probes.claim.pairs import LabelledText, PairClaims, measure_pairs, parse_pairs
from wikiprobe.probes.claim.text import DEFAULT_THRESHOLD
from wikiprobe.text.phrases import interval, part_of, percent

THRESHOLDS = range(50, 101, 5)


def halves(pairs: Sequence[LabelledText]) -> tuple[list[LabelledText], list[LabelledText]]:
    """By a hash of the source, so that claims about one page stay on one side."""
    tuning: list[LabelledText] = []
    held_out: list[LabelledText] = []
    for pair in pairs:
        (held_out if hashlib.sha256(pair.source.encode()).digest()[0] % 2 else tuning).append(pair)
    return tuning, held_out


def best_threshold(pairs: Sequence[LabelledText]) -> int:
    """The lowest of equals."""
    return max(THRESHOLDS, key=lambda threshold: measure_pairs(pairs, threshold).balanced_accuracy or 0)


def describe(result: PairClaims) -> str:
    return (
        f"{len(result.outcomes)} claims, balanced accuracy {percent(result.balanced_accuracy)} "
        f"(95 % interval {interval(result.interval)})\n"
        f"  supported and passed {part_of(*result.right(True))}, unsupported and failed {part_of(*result.right(False))}"
    )


def main(arguments: Sequence[str]) -> None:
    if len(arguments) != 1:
        sys.exit(__doc__)
    file = Path(arguments[0])
    file = file / "data" / "wice-dev.jsonl" if file.is_dir() else file
    try:
        tuning, held_out = halves(parse_pairs(file.read_text("utf-8"), file.name))
    except (OSError, CannotMeasure) as error:
        sys.exit(f"error: {error}")
    threshold = best_threshold(tuning)
    print(f"threshold {threshold} (the default is {DEFAULT_THRESHOLD:g})")
    print(f"tuning half: {describe(measure_pairs(tuning, threshold))}")
    print(f"held-out half: {describe(measure_pairs(held_out, threshold))}")


if __name__ == "__main__":
    main(sys.argv[1:])
