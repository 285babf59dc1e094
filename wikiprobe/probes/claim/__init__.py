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
right names. --nli has a local model judge each sentence. With --llm-judge a model on a server lists the claims and
quotes its evidence, and a claim is verified only if that quotation is in the source and bears on the claim.
"""

from __future__ import annotations

import os
from argparse import ArgumentParser
from dataclasses import replace
from functools import partial

from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.flags import add_vault_flags, number_between, whole_number
from wikiprobe.framework.invocation import Invocation
from wikiprobe.framework.model_flags import (
    add_entailment_flag,
    add_judge_flags,
    judge_is_wanted,
    open_entailment,
    open_judge,
)
from wikiprobe.framework.probe import Probe, Program
from wikiprobe.framework.unchecked import Unchecked
from wikiprobe.inputs.files import Unreadable
from wikiprobe.models.judge import require_most
from wikiprobe.parse.statements import statements_of_text
from wikiprobe.probes.claim import report, show
from wikiprobe.probes.claim.doubts import CHECK, check_actions
from wikiprobe.probes.claim.entailed import check_entailment
from wikiprobe.probes.claim.judged import AN_ORDER, TASKS, judge_text
from wikiprobe.probes.claim.one_text import TextClaims, text_claims
from wikiprobe.probes.claim.pairs import PairClaims, measure_pairs, parse_pairs
from wikiprobe.probes.claim.sample import judge_sample
from wikiprobe.probes.claim.text import DEFAULT_THRESHOLD, Check, Checked, check_text
from wikiprobe.probes.claim.unchecked import unchecked_claims, unjudged_claims
from wikiprobe.probes.claim.vault import VaultClaims, measure_claims
from wikiprobe.text.paths import needs_conversion
from wikiprobe.text.phrases import NO_NOTE_REACHED, count
from wikiprobe.vault.layout.options import VaultOptions

_SAMPLE = 20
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
    add_entailment_flag(parser)
    add("--sample", metavar="N", type=whole_number(1), help=f"pages of a vault to judge (default: {_SAMPLE})")
    add("--seed", metavar="N", type=whole_number(0), help="chooses them (default: 0)")
    add_vault_flags(parser, needed=lambda args: args.text is args.source is args.pairs is None)
    add_judge_flags(parser, to="list the claims and quote its evidence")


def _run(invocation: Invocation) -> TextClaims | VaultClaims | PairClaims:
    args = invocation.args
    modes = [mode for mode in ("text", "vault", "pairs") if getattr(args, mode) is not None]
    if len(modes) != 1 or (args.source is None) != (args.text is None):
        raise CannotMeasure("give one of: --source FILE… with --text FILE, --vault DIR, or --pairs FILE")
    for flag, fitting in _ONLY_WITH.items():
        if getattr(args, flag) is not None and modes[0] not in fitting:
            hint = "; gate a vault with --require 'score>=N'" if flag == "threshold" else ""
            raise CannotMeasure(f"--{flag.replace('_', '-')} does nothing with --{modes[0]}{hint}")
    if args.nli == "":
        raise CannotMeasure("--nli was given an empty name; leave that out for the default model")
    if args.llm_judge and args.nli:
        raise CannotMeasure("give either --llm-judge or --nli")
    if not (args.llm_judge or args.nli) and (args.sample is not None or args.seed is not None):
        raise CannotMeasure("--sample and --seed need --llm-judge or --nli")
    if args.vault is not None:
        return _vault(invocation)
    threshold = invocation.settings["threshold"] = DEFAULT_THRESHOLD if args.threshold is None else args.threshold
    return _text(invocation, threshold) if args.text is not None else _pairs(invocation, threshold)


def _model_check(invocation: Invocation) -> Check | None:
    if judge_is_wanted(invocation):
        return partial(judge_text, judge=open_judge(invocation, *TASKS))
    return partial(check_entailment, model=open_entailment(invocation)) if invocation.args.nli else None


def _require_verdicts(invocation: Invocation, results: list[Checked]) -> None:
    failed = [claim.reason for result in results for claim in result.unchecked]
    orders = sum(claim.reason == AN_ORDER for result in results for claim in result.unverified)  # no model saw them
    require_most(sum(result.total for result in results) - orders, failed, "claim")
    if failed:
        invocation.warn(f"{count(len(failed), 'claim')} not judged, and in no score; the first: {failed[0]}")


def _text(invocation: Invocation, threshold: float) -> TextClaims:
    args = invocation.args
    if [args.text, *args.source].count("-") > 1:
        raise CannotMeasure("only one of --source and --text can be standard input")
    sources = [_read_source(invocation, path) for path in args.source]
    text = statements_of_text(invocation.read_text("--text", args.text))
    feedback = None if args.feedback is None else invocation.claim_output("--feedback", args.feedback)
    model = _model_check(invocation)
    checked = (model or check_text)(text, sources)
    if model:
        _require_verdicts(invocation, [checked])
    names = [os.path.basename(path) for path in args.source]
    named = dict(zip(names if len(set(names)) == len(names) else args.source, sources))
    result = text_claims(os.path.basename(args.text), text, named, checked, threshold)
    if feedback:
        invocation.write({feedback: show.feedback(result)})
    invocation.gate(*([] if result.passed else [show.why_failed(result)]))
    invocation.note_unchecked(lambda: unjudged_claims("score", [checked]))
    show.show_text(result, os.path.basename(args.text), invocation.text)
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


def _vault(invocation: Invocation) -> VaultClaims:
    args = invocation.args
    vault = invocation.open_vault()
    model = _model_check(invocation)
    result = measure_claims(vault)
    if model:
        if not result.pages:
            raise CannotMeasure(f"nothing could be judged: {NO_NOTE_REACHED}")
        size, seed = args.sample or _SAMPLE, args.seed or 0
        invocation.settings.update(sample=size, seed=seed)
        sample = judge_sample(vault, model, size, seed)
        if not any(checked.total or checked.unchecked for checked in sample.pages.values()):
            raise CannotMeasure("nothing could be judged: the sampled pages hold no statement")
        _require_verdicts(invocation, list(sample.pages.values()))
        result = replace(result, judged=sample)
    invocation.note_unchecked(lambda: unchecked_claims(result, vault))
    show.show_vault(result, invocation.text)
    return result


def _pairs(invocation: Invocation, threshold: float) -> PairClaims:
    path = invocation.args.pairs
    pairs = parse_pairs(invocation.read_text("--pairs", path, _PAIRS_LIMIT), f"--pairs {path}")
    model = _model_check(invocation)
    result = measure_pairs(pairs, threshold, model or check_text)
    if model:
        _require_verdicts(invocation, [outcome.checked for outcome in result.outcomes])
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
    headlines={
        "specifics": "specifics",
        "claim_score": "score",
        "verbatim_quotes": "quotes.verbatim",
        "altered_quotes": "quotes.altered",
        "absent_quotes": "quotes.absent",
    },
    is_slow=True,
)
