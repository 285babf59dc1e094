"""Can the wiki answer my questions?

--questions names a CSV file with the columns `question` and `answers`, or JSON Lines with those keys. An answer is a
name, a figure or a few words. `a; b` requires both, and `a|b` allows either. Each question retrieves the best passages
of the wiki, and as many words of the notes, and its answers are looked for there. No model is needed.

  found            the search of the wiki gave every answer
  not retrieved    the wiki has the answer at this line, but the search did not bring it up
  not in the wiki  only the notes have it, at this line
  nowhere          neither has it in these words

The control looks in what another question retrieves: it is the share that chance gives. Questions favour the side that
they were written from, so this measures what the wiki lost, not whether it beats the notes.
"""

from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Iterator

from wikiprobe.framework.flags import Setting, add_vault_flags, whole_number
from wikiprobe.framework.invocation import Invocation
from wikiprobe.framework.probe import Program
from wikiprobe.framework.unchecked import Unchecked, rests_on_the_notes
from wikiprobe.output.text import Text
from wikiprobe.probes.question.measure import (
    FOUND,
    NOT_IN_THE_WIKI,
    NOT_RETRIEVED,
    NOWHERE,
    Answered,
    measure_questions,
)
from wikiprobe.probes.question.questions_file import parse_questions
from wikiprobe.stats import wilson
from wikiprobe.text.phrases import count, interval, not_available, part_of, shorten, some
from wikiprobe.vault.model import Vault

_WORDS = Setting("--words", whole_number(1), 1000, "how many words each question retrieves")
_TITLES = {
    NOT_IN_THE_WIKI: "Not in the wiki, though the notes have it",
    NOT_RETRIEVED: "Not retrieved, though the wiki has it",
    NOWHERE: "Nowhere in these words",
    FOUND: "Found",
}
_MOST_SHOWN = 10


def _add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--questions", metavar="FILE", required=True, help="the questions and their answers")
    _WORDS.add_to(parser)
    add_vault_flags(parser)


def _run(invocation: Invocation) -> Answered:
    args = invocation.args
    questions = parse_questions(invocation.read_text("--questions", args.questions), f"--questions {args.questions}")
    invocation.settings["words"] = args.words
    vault = invocation.open_vault()
    result = measure_questions(vault, questions, args.words)
    invocation.note_unchecked(lambda: _unchecked(result, vault))
    _show(result, vault, invocation.text)
    return result


def _unchecked(result: Answered, vault: Vault) -> Iterator[Unchecked]:
    """A note that was not read may hold any answer that was found nowhere."""
    lost, nowhere = result.counts[NOT_IN_THE_WIKI], result.counts[NOWHERE]
    keys = ["found.notes", "found_share.notes", "intervals.notes", "list"]
    bounds = {"counts.not_in_the_wiki": (lost, lost + nowhere), "counts.nowhere": (0, nowhere)} if nowhere else {}
    causes = [one.what for one in rests_on_the_notes()(result, vault)]
    opened = vault.notes.opened()
    if unread := [path for path in vault.notes.paths if path not in opened]:
        causes = [f"{count(len(unread), 'note')} could not be read: {some(unread)}"]
    elif result.in_the_notes is None:
        causes = [vault.why_no_notes]
    return (Unchecked(cause, keys, bounds) for cause in causes)


def _show(result: Answered, vault: Vault, text: Text) -> None:
    size = len(result.asked)

    def found(side: str, why_not: str = "") -> str:
        number = result.found[side]
        if number is None:
            return not_available(why_not)
        return f"{part_of(number, size)}, 95 % interval {interval(wilson(number, size))}"

    rows = [
        ("found in the wiki", found("wiki")),
        ("  control: another question's passages", found("control", "there is no other question")),
        ("found in the notes", found("notes", vault.why_no_notes)),
    ]
    text.figures([*rows, *((outcome, f"{result.counts[outcome]:,}") for outcome in _TITLES if outcome != FOUND)])
    for outcome, title in _TITLES.items():
        asked = [one for one in result.asked if one.outcome == outcome]
        if asked and (outcome != FOUND or text.verbose):
            text.block(title)
            for one in text.first(asked, _MOST_SHOWN):
                text.wrapped(f"{one.question} [{one.answer}]", "  ")
                if one.place:
                    text.wrapped(f"{one.place.file}:{one.place.line}: {shorten(one.place.text, 200)}", "    ")
    text.note(
        "Questions favour the side that they were written from, so this measures what the wiki lost, not whether it "
        "beats the notes. An answer in other words is missed."
    )


PROGRAM = Program(_add_arguments, _run)
