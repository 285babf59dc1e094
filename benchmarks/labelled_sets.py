"""How often does the claim check agree with the people who labelled four public sets?

usage: python -m benchmarks.labelled_sets DATA [--nli [MODEL]]

DATA is a folder whose data/ holds wice-dev.jsonl, expertqa-dev.jsonl, factcheck-dev.jsonl and summedits-dev.jsonl,
each as JSON Lines of {source, text, label}. Rules and thresholds were chosen on one half of each set. This scores the
other.
"""

from __future__ import annotations

import hashlib
import math
import os
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from wikiprobe.errors import CannotMeasure
from wikiprobe.models.cache import Cache
from wikiprobe.models.entailment import DEFAULT_MODEL, Entailment
from wikiprobe.probes.claim.pairs import LabelledText, PairClaims, PairsToJudge, measure_pairs, parse_pairs
from wikiprobe.review.entailment_judge import ask_entailment_model
from wikiprobe.review.flags import ask_model
from wikiprobe.text.phrases import interval, part_of, percent
from wikiprobe.user_folders import cache_folder

SETS = ("wice", "expertqa", "factcheck", "summedits")


def halves(data: Path, name: str) -> tuple[list[LabelledText], list[LabelledText]]:
    """For tuning, and held out. By a hash of the source, so that claims about one source stay on one side."""
    file = data / "data" / f"{name}-dev.jsonl"
    tuning: list[LabelledText] = []
    held_out: list[LabelledText] = []
    for pair in parse_pairs(file.read_text("utf-8"), file.name):
        (held_out if hashlib.sha256(pair.source.encode()).digest()[0] % 2 else tuning).append(pair)
    return tuning, held_out


def judged_by(model: Entailment, pairs: Sequence[LabelledText]) -> PairClaims:
    to_judge = PairsToJudge(pairs)
    return to_judge.measure(ask_model(to_judge.review, partial(ask_entailment_model, model=model)))


def describe(result: PairClaims) -> str:
    return (
        f"{percent(result.balanced_accuracy)} ({interval(result.interval)}) on {len(result.outcomes)} pairs; "
        f"supported and passed {part_of(*result.right(True))}, unsupported and failed {part_of(*result.right(False))}"
        + f", not judged {result.not_judged}"
        * bool(result.not_judged)
    )


def describe_mean(results: Sequence[PairClaims]) -> str:
    """The sets are independent, so the widths of their intervals add up in squares."""
    mean = sum(result.balanced_accuracy or 0 for result in results) / len(results)
    widths = [high - low for result in results for low, high in [result.interval or (0, 1)]]
    margin = math.hypot(*widths) / 2 / len(results)
    return f"{percent(mean)} ({interval((mean - margin, mean + margin))})"


def main(arguments: Sequence[str]) -> None:
    parser = ArgumentParser(usage=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--nli", nargs="?", const=DEFAULT_MODEL)
    args = parser.parse_args(arguments)
    results = []
    try:
        model = Entailment(args.nli, Cache(os.path.join(cache_folder(), "models.sqlite3"), print)) if args.nli else None
        print("Balanced accuracy on the held-out halves, with 95 % intervals")
        for name in SETS:
            pairs = halves(args.data, name)[1]
            results.append(judged_by(model, pairs) if model else measure_pairs(pairs))
            print(f"{name:<11}{describe(results[-1])}", flush=True)
    except (OSError, CannotMeasure) as error:
        sys.exit(f"error: {error}")
    print(f"{'mean':<11}{describe_mean(results)}")


if __name__ == "__main__":
    main(sys.argv[1:])
