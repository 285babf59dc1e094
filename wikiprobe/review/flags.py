"""The flags that ask for a review, and the run of one."""

from __future__ import annotations

import os
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial

from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.invocation import Invocation
from wikiprobe.framework.model_flags import (
    add_entailment_flag,
    add_judge_flags,
    judge_is_wanted,
    open_entailment,
    open_judge,
)
from wikiprobe.inputs.files import read_opening
from wikiprobe.models.judge import NotJudged, require_most
from wikiprobe.progress import progress
from wikiprobe.review.chat_judge import TASKS, ask_chat_model
from wikiprobe.review.entailment_judge import ask_entailment_model
from wikiprobe.review.guard import OVERRULED, REJECTED, UNANSWERED
from wikiprobe.review.items import Answer, Item, Review
from wikiprobe.review.outcome import Outcome
from wikiprobe.review.sheet import OPENING, sheet_parts
from wikiprobe.review.texts import Texts
from wikiprobe.review.verdicts import match_answers, parse_verdicts
from wikiprobe.text.phrases import count, some

Model = Callable[[Item, Texts], "Answer | NotJudged"]


def add_review_flags(parser: ArgumentParser, *, entailment: bool = True) -> None:
    add = parser.add_argument_group("review", "Have a person or a model judge what words cannot show.").add_argument
    add("--review", metavar="FILE", help="write a sheet for a reader; a long one goes on in FILE-2 and so on")
    add("--verdicts", metavar="FILE", nargs="+", action="extend", help="the reader's answers to that sheet")
    if entailment:
        add_entailment_flag(parser)
    else:
        parser.set_defaults(nli=None)
    add_judge_flags(parser, to="answer the items of the sheet")


def review_is_wanted(invocation: Invocation) -> bool:
    args = invocation.args
    if args.nli == "":
        raise CannotMeasure("--nli was given an empty name; leave that out for the default model")
    if args.review in ("", "-"):
        raise CannotMeasure("--review needs the name of a file, since a long sheet is written in parts")
    judges = {"--llm-judge": judge_is_wanted(invocation), "--nli": args.nli, "--verdicts": args.verdicts}
    judges["--review"] = args.review and not args.verdicts
    given = [flag for flag, value in judges.items() if value]
    if len(given) > 1:
        raise CannotMeasure(f"give either {given[0]} or {given[1]}")
    return bool(given)


def run_review(invocation: Invocation, review: Review, *, is_scored: bool = False) -> Outcome | None:
    """Return None if only a sheet was asked for. Beside --verdicts, the sheet holds what is still unchecked.

    Where the caller makes a score of the outcome, a rejected answer lowers that score and is not left unchecked.
    """
    args, outcome = invocation.args, None
    if args.verdicts:
        outcome = _read_verdicts(invocation, review)
    elif args.llm_judge or args.nli:
        outcome = ask_model(review, _open_model(invocation))
        failed = [one.problem for one in outcome.having(UNANSWERED)]
        require_most(len(review.items) - len(failed), failed, "claim")
        if failed:
            invocation.warn(f"{count(len(failed), 'claim')} not judged, and in no score; the first: {failed[0]}")
    if outcome and (args.verdicts or not is_scored):
        left = outcome.having(UNANSWERED) if is_scored else outcome.unchecked
        named = [f"{one.item.id} at {one.item.file}:{one.item.line} ({one.problem})" for one in left]
        invocation.gate(unchecked=[f"{count(len(left), 'item')} of the review unchecked: {some(named)}"] * bool(left))
    if outcome and not is_scored and (overruled := outcome.having(OVERRULED)):
        named = [f"{one.item.file}:{one.item.line} ({one.problem})" for one in overruled]
        invocation.caveat(f"{count(len(named), 'sentence')} called fine but not confirmed: {some(named)}")
    if args.review:
        _write_sheet(invocation, review._replace(items=[one.item for one in outcome.unchecked]) if outcome else review)
    return outcome


def ask_model(review: Review, model: Model) -> Outcome:
    return Outcome.of(review, {item.id: model(item, review.texts) for item in progress(review.items, "judging")})


def _open_model(invocation: Invocation) -> Model:
    if invocation.args.nli:
        return partial(ask_entailment_model, model=open_entailment(invocation))
    return partial(ask_chat_model, judge=open_judge(invocation, *TASKS.values()))


def _read_verdicts(invocation: Invocation, review: Review) -> Outcome:
    written = []
    for path in invocation.args.verdicts:
        name = os.path.basename(path)
        found = list(parse_verdicts(invocation.read_text("--verdicts", path), name))
        if not found and review.items:
            raise CannotMeasure(f'--verdicts {name}: no line of it is a verdict such as {{"id": "…", "verdict": "…"}}')
        written += found
    answers, strays = match_answers(written, review.items)
    if strays:
        invocation.caveat(
            f"{count(len(strays), 'verdict')} passed over, as the sentence has changed or the sheet was made with "
            f"other flags: {some(strays)}"
        )
    outcome = Outcome.of(review, answers)
    if rejected := [f"{answers[one.item.id].where} ({one.problem})" for one in outcome.having(REJECTED)]:
        invocation.caveat(f"{count(len(rejected), 'verdict')} not accepted: {some(rejected)}")
    return outcome


def _write_sheet(invocation: Invocation, review: Review) -> None:
    first, parts = invocation.args.review, sheet_parts(review)
    stem, ending = os.path.splitext(first)
    *paths, left_over = [first, *(f"{stem}-{number}{ending}" for number in range(2, len(parts) + 2))]
    locations = [invocation.claim_output("--review", path) for path in paths]
    for location in locations[1:]:
        if os.path.exists(location) and not _is_a_sheet(location):
            raise CannotMeasure(f"--review would replace {os.path.basename(location)}, which is no sheet of ours")
    invocation.write(dict(zip(locations, parts)))
    if _is_a_sheet(os.path.expanduser(left_over)):
        invocation.warn(f"{os.path.basename(left_over)} is left from an earlier sheet, and needs no answers")
    names = os.path.basename(first) + f", which goes on up to {os.path.basename(paths[-1])}" * (len(paths) > 1)
    then = " Have a reader who did not write the text answer it, and run this again with --verdicts FILE."
    invocation.text.note(f"Wrote {count(len(review.items), 'item')} to {names}." + then * bool(review.items))


def _is_a_sheet(location: str) -> bool:
    return os.path.isfile(location) and bool(OPENING.match(read_opening(location, 100).decode("utf-8", "replace")))
