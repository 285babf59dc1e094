"""How much of the wiki survives a round trip?

An artifact (a book, a quiz) was made from wiki pages and then ingested again. This compares the pages that came back
(--derived) with the originals (--vault). Either may be a plain folder of Markdown; layout flags apply to the original.

  concept     a page's link targets, tags and runs of two or more capitalised words
  coverage    the share of originals whose match, by slug, title or alias, holds at least half of their concepts
  Jaccard     the share of all concepts that both sides hold
  multiplier  with --llm-judge, 0.85 to 1.15: pulls the score toward the share of facts that survived
  fidelity    (0.6 × coverage + 0.4 × Jaccard) × multiplier, at most 1. Exit 1 below the target of the TYPE:
              book, pdf 0.85; podcast 0.75; video 0.60; mindmap 0.50; flashcards, quiz 0.40; slides 0.35;
              app, infographic 0.25

--artifact FILE gives a direct estimate without an ingest, and gates only on an explicit --target.

Coverage and Jaccard cannot see synonyms, nor a wrong statement about the right concepts.
"""

from __future__ import annotations

import math
import os
from argparse import ArgumentParser
from collections.abc import Iterator

from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.flags import add_vault_flags, number_between, whole_number
from wikiprobe.framework.invocation import Invocation
from wikiprobe.framework.model_flags import add_judge_flags, judge_is_wanted, open_judge
from wikiprobe.framework.probe import Program
from wikiprobe.framework.unchecked import Unchecked
from wikiprobe.inputs.artifacts import read_artifact
from wikiprobe.inputs.files import Unreadable
from wikiprobe.output.text import Text
from wikiprobe.probes.fidelity.facts import TASK, Facts, FactVerdict, Judging
from wikiprobe.probes.fidelity.measure import estimate_directly, measure_round_trip
from wikiprobe.probes.fidelity.result import DIRECT, TARGETS, Fidelity, PageOutcome
from wikiprobe.text.phrases import count, figure, interval, part_of, percent, shorten, some
from wikiprobe.vault.layout.options import VaultOptions


def _add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("type", metavar="TYPE", type=str.lower, choices=TARGETS, help=", ".join(TARGETS))
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add("--derived", metavar="DIR", help="the pages that were compiled from the artifact")
    add("--artifact", metavar="FILE", help="the artifact itself: Markdown, text, HTML, SVG, JSON, CSV, PDF or Word")
    add = parser.add_argument
    add("--topic", metavar="WORD", help="only the originals whose name, tags or text hold this word")
    add("--target", metavar="X", type=number_between(0, 1), help="the least fidelity that passes (default: by TYPE)")
    add("--sample", metavar="N", type=whole_number(1), default=20, help="facts of each side to judge (default: 20)")
    add("--seed", metavar="N", type=whole_number(0), default=0, help="for that sample (default: 0)")
    add_vault_flags(parser)
    add_judge_flags(parser, to="say which facts survived, were dropped and were added")


def _run(invocation: Invocation) -> Fidelity:
    args = invocation.args
    invocation.settings.update(type=args.type, topic=args.topic)
    result = _round_trip(invocation) if args.artifact is None else _direct(invocation)
    invocation.settings["target"] = result.target
    if result.facts:
        _warn_about_judge(result, result.facts, invocation)
    unchecked = list(_unchecked(result))
    invocation.note_unchecked(lambda: unchecked)
    if result.target is not None:
        invocation.gate(
            *([] if result.passed else [f"fidelity {_score(result)} is below the target {result.target:g}"]),
            unchecked=[one.what for one in unchecked if one.may_be_under("fidelity", result.target)],
        )
    _show_figures(result, invocation.text)
    _show_cases(result, invocation.text)
    return result


def _unchecked(result: Fidelity) -> Iterator[Unchecked]:
    if result.facts and (unjudged := sum(result.facts.not_judged.values())):
        yield Unchecked(f"{count(unjudged, 'fact')} could not be judged", ["passed"], {"fidelity": result.extremes})


def _round_trip(invocation: Invocation) -> Fidelity:
    args = invocation.args
    vault = invocation.open_vault(or_plain_folder=True)
    derived = invocation.open_vault(
        args.derived,
        flag="--derived",
        label="derived",
        options=VaultOptions(),
        config=bool(args.config),
        or_plain_folder=True,
    )
    target = TARGETS[args.type] if args.target is None else args.target
    return measure_round_trip(vault, derived, target, args.topic, _judging(invocation))


def _direct(invocation: Invocation) -> Fidelity:
    args = invocation.args
    name = os.path.basename(args.artifact)
    try:
        artifact = read_artifact(invocation.read_bytes("--artifact", args.artifact), name)
    except Unreadable as error:
        raise CannotMeasure(f"--artifact {args.artifact}: {error}") from None
    vault = invocation.open_vault(or_plain_folder=True)
    return estimate_directly(vault, artifact, name, args.target, args.topic, _judging(invocation))


def _judging(invocation: Invocation) -> Judging | None:
    args = invocation.args
    if not judge_is_wanted(invocation):
        return None
    invocation.settings.update(sample=args.sample, seed=args.seed)
    return Judging(open_judge(invocation, TASK), args.sample, args.seed)


def _warn_about_judge(result: Fidelity, facts: Facts, invocation: Invocation) -> None:
    invocation.warn(*(f"{count(n, 'fact')} not judged, and in no figure: {why}" for why, n in facts.not_judged.items()))
    if facts.overruled:
        invocation.warn(
            f"{count(facts.overruled, 'yes', 'yeses')} of the judge counted as no: its evidence did not hold"
        )
    if not result.sample_decides:
        invocation.warn("another sample of facts could fall on the other side of the target: raise --sample")


def _score(result: Fidelity) -> str:
    """The score is rounded down, so that one which fails never looks like its target."""
    return figure(math.floor(result.fidelity * 1000) / 1000, 3)


def _show_figures(result: Fidelity, text: Text) -> None:
    rows = [
        ("coverage", part_of(result.survivors, len(result.pages)) + " pages survived"),
        ("Jaccard", part_of(result.shared, result.concepts) + " concepts are on both sides"),
        ("  lost", figure(len(result.lost))),
        ("  invented", figure(len(result.invented))),
    ]
    if facts := result.facts:
        low, high = map(float, facts.bounds)
        original, derived = facts.original, facts.derived
        rows += [
            ("judge", percent(float(facts.share)) + (f" ({interval((low, high))})" if low < high else "")),
            (
                "  survived",
                f"{len(original.stated):,} of {len(original.verdicts):,} judged, of {original.total:,} facts",
            ),
            ("  dropped", figure(len(original.unstated))),
            ("  added", f"{len(derived.unstated):,} of {len(derived.verdicts):,} judged, of {derived.total:,} facts"),
        ]
    rows += [
        ("multiplier", figure(float(result.multiplier), 3) if facts else "1 (no judge)"),
        ("fidelity", _score(result) + (" (a direct estimate, without an ingest)" if result.mode == DIRECT else "")),
    ]
    if result.target is None:
        rows.append(("target", "none (a direct estimate gates only on --target)"))
    else:
        rows.append(("target", f"{result.target:g}, {'reached' if result.passed else 'missed'}"))
    text.figures(rows)


def _show_cases(result: Fidelity, text: Text) -> None:
    def listed(items: list[str], most: int) -> str:
        return some(items, len(items) if text.verbose else most)

    def page_row(page: PageOutcome) -> list[str]:
        kept = f"{len(page.kept)} of {len(page.kept) + len(page.lost)}"
        match = f"{page.match} ({page.ratio:.2f})" if page.ratio and page.ratio < 1 else page.match or "none"
        return [kept, page.file, match, listed(page.lost, 4)]

    fallen = sorted((page for page in result.pages if not page.survived), key=lambda page: -len(page.lost))
    text.worst("Pages that did not survive", ["kept", "page", "match", "lost"], fallen, page_row)
    for title, concepts in (("Lost concepts", result.lost), ("Invented concepts", result.invented)):
        text.worst(title, ["concept", "in"], list(concepts.items()), lambda entry: [entry[0], listed(entry[1], 2)])
    if result.facts:
        text.worst("Dropped facts", ["where", "fact"], result.facts.original.unstated, _fact_row)
        text.worst("Added facts", ["where", "fact"], result.facts.derived.unstated, _fact_row)


def _fact_row(verdict: FactVerdict) -> list[str]:
    fact = verdict.fact
    return [f"{fact.file}:{fact.line}" if fact.line else fact.file, shorten(fact.text)]


PROGRAM = Program(_add_arguments, _run)
