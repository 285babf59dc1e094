"""Does the text say only what its sources say?

Specifics are what can be looked up: names, numbers with their units, dates and quotations. Each is verified if the
source holds it, however it is written there. Score = 100 × verified ÷ all. The sentences with a specific that is not
there, or with mostly other words, are listed worst first, each beside the nearest passage of the source.

  --source FILE… --text FILE  one generated text. Exit 1 if its score, or the share of its sentences that the source
                              backs, is under --threshold; or the share of its words that it has, under half of that
  --vault DIR                 every page and source page against its own notes. The control checks the same pages
                              against other notes of the same length: it is the score that chance and jargon give.
                              Each Mentions quote is verbatim, elsewhere (in another note), altered, absent or unchecked
  --pairs FILE                JSON Lines of {source, text, label}: how often is the check itself right?

What is not in the source may still be true. The look-up misses paraphrase, translation, and wrong relations between
right names. For those, a judge reads each sentence: whoever answers the sheet of --review, a model on a server
(--llm-judge) or a local one (--nli). It must quote the source, which must have the sentence's figures.
"""

from __future__ import annotations

import os
from argparse import ArgumentParser
from dataclasses import replace

from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.flags import add_vault_flags, number_between, whole_number
from wikiprobe.framework.invocation import Invocation
from wikiprobe.framework.probe import Probe, Program, Results
from wikiprobe.framework.unchecked import Unchecked
from wikiprobe.inputs.files import Unreadable
from wikiprobe.parse.statements import statements_of_text
from wikiprobe.probes.claim import report, show
from wikiprobe.probes.claim.doubts import CHECK, accepted_shares, check_actions
from wikiprobe.probes.claim.judged import as_checked, items_of_text
from wikiprobe.probes.claim.one_text import TextClaims, text_claims
from wikiprobe.probes.claim.pairs import PairClaims, PairsToJudge, measure_pairs, parse_pairs
from wikiprobe.probes.claim.sample import SampleToJudge
from wikiprobe.probes.claim.text import DEFAULT_THRESHOLD, check_text
from wikiprobe.probes.claim.unchecked import unchecked_claims, unjudged_claims
from wikiprobe.probes.claim.vault import VaultClaims, measure_claims
from wikiprobe.review.flags import add_review_flags, review_is_wanted, run_review
from wikiprobe.review.items import review_of
from wikiprobe.review.texts import Texts
from wikiprobe.text.paths import needs_conversion
from wikiprobe.text.phrases import NO_NOTE_REACHED, count
from wikiprobe.vault.layout.options import VaultOptions

_SAMPLE = 20
_SENTENCES_ON_A_SHEET = 10  # Of each page. More would lengthen the sheet, and hardly narrow the interval.
_PAIRS_LIMIT = 512 << 20
_ONLY_WITH = {
    "feedback": ("text",),
    "threshold": ("text", "pairs"),
    **dict.fromkeys(("sample", "seed", *VaultOptions._fields), ("vault",)),
}


def _add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--source", metavar="FILE", nargs="+", action="extend", help="what the text was made from")
    add("--text", metavar="FILE", help="the generated text; - is standard input")
    add("--pairs", metavar="FILE", help="JSON Lines of {source, text, label}")
    threshold = f"the lowest score that passes (default: {DEFAULT_THRESHOLD:g})"
    add("--threshold", metavar="N", type=number_between(0, 100), help=threshold)
    add("--feedback", metavar="FILE", help="write what is unverified as constraints for a second try")
    add("--sample", metavar="N", type=whole_number(1), help=f"pages of a vault to judge (default: {_SAMPLE})")
    add("--seed", metavar="N", type=whole_number(0), help="chooses them (default: 0)")
    add_vault_flags(parser, needed=lambda args: args.text is args.source is args.pairs is None)
    add_review_flags(parser)


def _run(invocation: Invocation) -> TextClaims | VaultClaims | PairClaims:
    args = invocation.args
    modes = [mode for mode in ("text", "vault", "pairs") if getattr(args, mode) is not None]
    if len(modes) != 1 or (args.source is None) != (args.text is None):
        raise CannotMeasure("give one of: --source FILE… with --text FILE, --vault DIR, or --pairs FILE")
    for flag, fitting in _ONLY_WITH.items():
        if getattr(args, flag) is not None and modes[0] not in fitting:
            hint = "; gate a vault with --require 'score>=N'" if flag == "threshold" else ""
            raise CannotMeasure(f"--{flag.replace('_', '-')} does nothing with --{modes[0]}{hint}")
    is_reviewed = review_is_wanted(invocation)
    if not is_reviewed and (args.sample is not None or args.seed is not None):
        raise CannotMeasure("--sample and --seed need --llm-judge or --nli, or --review or --verdicts")
    if args.vault is not None:
        return _vault(invocation, is_reviewed)
    threshold = invocation.settings["threshold"] = DEFAULT_THRESHOLD if args.threshold is None else args.threshold
    return (_text if args.text is not None else _pairs)(invocation, threshold, is_reviewed)


def _text(invocation: Invocation, threshold: float, is_reviewed: bool) -> TextClaims:
    args = invocation.args
    if [args.text, *args.source, *(args.verdicts or ())].count("-") > 1:
        raise CannotMeasure("only one of --source and --text can be standard input, or else --verdicts")
    sources = [_read_source(invocation, path) for path in args.source]
    name, written = os.path.basename(args.text), invocation.read_text("--text", args.text)
    feedback = None if args.feedback is None else invocation.claim_output("--feedback", args.feedback)
    names = [os.path.basename(path) for path in args.source]
    named = dict(zip(names if len(set(names)) == len(names) else args.source, sources))
    text, outcome = statements_of_text(written), None
    if is_reviewed:
        items = items_of_text(name, written, list(named))
        outcome = run_review(invocation, review_of(items, Texts(named.__getitem__)), is_scored=True)
    checked = as_checked(items, outcome) if outcome else check_text(text, sources)
    result = text_claims(name, text, named, checked, threshold)
    if invocation.hangs_on and not args.allow_unchecked:
        result = replace(result, lacks_answers=True)
    if feedback:
        invocation.write({feedback: show.feedback(result)})
    hangs_on_answers = result.lacks_answers and checked.passes(threshold) is not False
    invocation.gate(*([] if result.passed or hangs_on_answers else [show.why_failed(result)]))
    invocation.note_unchecked(lambda: unjudged_claims("score", [checked]))
    show.show_text(result, name, invocation.text)
    return result


def _read_source(invocation: Invocation, path: str) -> str:
    if needs_conversion(path):
        from wikiprobe.inputs.conversion import converted  # its libraries are slow to import

        try:
            text, cautions = converted(invocation.read_bytes("--source", path), path)
        except Unreadable as error:
            raise CannotMeasure(f"--source {path}: {error}") from None
        invocation.warn(*(f"{os.path.basename(path)} {caution}" for caution in cautions))
        return text
    text = invocation.read_text("--source", path)
    if text.startswith("%PDF-"):
        raise CannotMeasure(f"--source {path}: a PDF; give it as a file whose name ends in .pdf")
    if not text.strip():
        raise CannotMeasure(f"--source {path}: empty, so nothing could be verified")
    return text


def _vault(invocation: Invocation, is_reviewed: bool) -> VaultClaims:
    args = invocation.args
    vault = invocation.open_vault()
    vault.require_notes()
    result = measure_claims(vault)
    if is_reviewed:
        if not result.pages:
            raise CannotMeasure(f"nothing could be judged: {NO_NOTE_REACHED}")
        size, seed = args.sample or _SAMPLE, args.seed or 0
        most = None if args.llm_judge or args.nli else _SENTENCES_ON_A_SHEET
        invocation.settings.update(sample=size, seed=seed, **({"sentences_a_page": most} if most else {}))
        sample = SampleToJudge(vault, size, seed, most)
        if sample.is_empty:
            raise CannotMeasure("nothing could be judged: the sampled pages hold no statement")
        if outcome := run_review(invocation, sample.review, is_scored=True):
            result = replace(result, judged=sample.measure(outcome))
    invocation.note_unchecked(lambda: unchecked_claims(result, vault))
    invocation.accepted.update(accepted_shares(result, Results(vault)))
    show.show_vault(result, invocation.text)
    return result


def _pairs(invocation: Invocation, threshold: float, is_reviewed: bool) -> PairClaims:
    path = invocation.args.pairs
    pairs = parse_pairs(invocation.read_text("--pairs", path, _PAIRS_LIMIT), f"--pairs {path}")
    to_judge = PairsToJudge(pairs) if is_reviewed else None
    if to_judge and (outcome := run_review(invocation, to_judge.review, is_scored=True)):
        result = to_judge.measure(outcome, threshold)
    else:
        result = measure_pairs(pairs, threshold)
    if result.not_judged:
        unjudged = Unchecked(
            f"{count(result.not_judged, 'pair')} could not be judged", ["balanced_accuracy", "interval"]
        )
        invocation.note_unchecked(lambda: [unjudged])
    show.show_pairs(result, invocation.text)
    return result


PROBE = Probe(
    measure=measure_claims,
    own_program=Program(_add_arguments, _run),
    unchecked=unchecked_claims,
    questions=[report.specifics_question, report.quotes_question],
    actions=check_actions,
    kinds=[CHECK],
    accepted=accepted_shares,
    in_brief={"only_figures": True},
    headlines={
        "specifics": "specifics",
        "claim_score": "score",
        "verbatim_quotes": "quotes.verbatim",
        "altered_quotes": "quotes.altered",
        "absent_quotes": "quotes.absent",
    },
)
