"""Rate a blind list or a duel sheet, by key press or by a model.

It never opens a key. The marks go to --out, which is whole after every one; run the same command again
to go on. With --vault, each page's title and opening lines are shown, to you or to the model.

  blind list  y or j yes, n no, ? cannot tell
  duel sheet  l or ← left, r or → right, ? cannot tell
  both        s skip, u or Backspace undo, q quit

With --llm-url and --llm-model a model rates, and the file says so. It is asked each duel in both orders,
and where its answers disagree the mark is ?. An item without a usable answer stays unmarked.

A model's marks are one more rater's opinion: check them against your own with the scorers' kappa.
A model related to the one that compiled the wiki is no neutral rater.
"""

from __future__ import annotations

import os
from argparse import ArgumentParser
from collections import Counter
from dataclasses import dataclass
from typing import Any

from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.flags import add_vault_flags
from wikiprobe.framework.invocation import Invocation
from wikiprobe.framework.model_flags import add_judge_flags, judge_is_named, open_judge
from wikiprobe.framework.probe import Program
from wikiprobe.inputs.files import Unreadable, decode, read_bytes
from wikiprobe.models.judge import NotJudged, require_most
from wikiprobe.output.text import Text
from wikiprobe.progress import progress
from wikiprobe.rating.keys import key_path
from wikiprobe.rating.mark_file import MarkFile, header
from wikiprobe.rating.model_rating import model_mark, task_for
from wikiprobe.rating.previews import Previews
from wikiprobe.rating.scales import RATINGS, UNSURE
from wikiprobe.rating.session import Session
from wikiprobe.rating.sheet_files import as_typed, command_line
from wikiprobe.rating.sheet_reader import Sheet, read_sheet
from wikiprobe.rating.terminal import find_screen, full_screen
from wikiprobe.stats import count_each
from wikiprobe.text.phrases import count, figure, part_of, some


@dataclass(frozen=True)
class Rated:
    sheet: Sheet
    marks: dict[int, str]
    model: str | None
    not_judged: dict[int, str]  # item -> why

    @property
    def counts(self) -> dict[str, int]:
        return count_each(self.sheet.scale.words.values(), self.marks.values())

    @property
    def unmarked(self) -> int:
        return len(self.sheet.entries) - len(self.marks)

    def to_json(self) -> dict[str, Any]:
        return {
            "items": len(self.sheet.entries),
            "rated": len(self.marks),
            "unmarked": self.unmarked,
            "model": self.model,
            "counts": self.counts,
            "marks": [{"nr": number, "mark": mark} for number, mark in sorted(self.marks.items())],
            "not_judged": [{"nr": number, "reason": why} for number, why in self.not_judged.items()],
        }


def _add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("sheet", metavar="SHEET", help="a blind list or a duel sheet")
    parser.add_argument("--out", metavar="FILE", required=True, help="where the marks go; taken up again if it exists")
    parser.add_argument("--force", action="store_true", help="start over, replacing the marks in --out")
    add_vault_flags(parser, needed=lambda args: False, without=["--at", "--staged", "--csv"])
    add_judge_flags(parser, to="rate; naming one with --llm-url or --llm-model does that too")


def _run(invocation: Invocation) -> Rated:
    args = invocation.args
    sheet = read_sheet(invocation.read_text("SHEET", args.sheet), os.path.basename(args.sheet))
    previews = Previews(invocation.open_vault() if args.vault else None)
    _check_pages(invocation, sheet, previews)
    result = (_by_model if args.llm_judge or judge_is_named(invocation) else _by_key_press)(invocation, sheet, previews)
    _show(result, args.sheet, args.out, invocation.text)
    return result


def _by_key_press(invocation: Invocation, sheet: Sheet, previews: Previews) -> Rated:
    screen = find_screen()
    if screen is None:
        raise CannotMeasure(
            "rating by key press needs a terminal: fill in the sheet's blanks in an editor, "
            "or let a model rate with --llm-url and --llm-model"
        )
    file = _open_marks(invocation, sheet, header(sheet))
    with full_screen(screen) as terminal:
        Session(sheet, file, previews).run(terminal)
    return Rated(sheet, file.marks, None, {})


def _by_model(invocation: Invocation, sheet: Sheet, previews: Previews) -> Rated:
    judge = open_judge(invocation, task_for(sheet.scale))
    settings = invocation.settings
    method = f"prompt {settings['prompt']}, context {settings['llm_context']}, {previews.origin}"
    file = _open_marks(invocation, sheet, header(sheet, settings["llm_model"], method))
    not_judged = {}
    if file.marks:
        judge.expect_failures(task_for(sheet.scale))
    for entry in progress([entry for entry in sheet.entries if entry.number not in file.marks], "rating"):
        mark = model_mark(judge, entry, previews)
        if isinstance(mark, NotJudged):
            not_judged[entry.number] = mark.reason
        else:
            file.add(entry.number, mark)
    require_most(len(file.marks), not_judged.values(), "item")
    for why, times in Counter(not_judged.values()).most_common():
        invocation.warn(f"{count(times, 'item')} left unmarked: {why}")
    if not previews.has_vault:
        invocation.warn("the model saw only the pages' names; --vault gives it their opening lines")
    return Rated(sheet, file.marks, settings["llm_model"], not_judged)


def _check_pages(invocation: Invocation, sheet: Sheet, previews: Previews) -> None:
    if not previews.has_vault:
        return
    pages = {page.name: page.found for entry in sheet.entries for pair in entry.pairs for page in previews.of(pair)}
    missing = [name for name, found in pages.items() if not found]
    if len(missing) == len(pages):
        raise CannotMeasure("--vault holds none of the sheet's pages: name the vault that it was drawn from")
    if missing:
        invocation.warn(f"{len(missing):,} of the sheet's {len(pages):,} names match no single page: {some(missing)}")


def _open_marks(invocation: Invocation, sheet: Sheet, heading: list[str]) -> MarkFile:
    args = invocation.args
    location, name = invocation.claim_output("--out", args.out), os.path.basename(args.out)
    if args.out in ("", "-") or (os.path.exists(location) and not os.path.isfile(location)):
        raise CannotMeasure(f"--out {args.out}: name a file")
    key = os.path.realpath(key_path(os.path.expanduser(args.sheet)))
    for flag, output in (("--out", location), ("--json", invocation.claim_json_output())):
        if output and os.path.realpath(output) == key:
            raise CannotMeasure(f"{flag} {os.path.basename(output)} is the sheet's key: choose another file")

    def on_disk() -> str:
        try:
            return decode(read_bytes(location)).text if os.path.exists(location) else ""
        except Unreadable as error:
            raise CannotMeasure(f"--out {name}: {error}; choose another file") from None

    known = on_disk()

    def save(text: str) -> None:
        nonlocal known
        if on_disk() != known:
            raise CannotMeasure(f"{name} was changed by another program; run the same command again to go on from it")
        invocation.write({location: text})
        known = text

    return MarkFile(sheet, heading, "" if args.force else known, name, save)


def _show(result: Rated, sheet: str, out: str, text: Text) -> None:
    is_blind = result.sheet.scale is RATINGS
    rows = [("rated", part_of(len(result.marks), len(result.sheet.entries)))]
    for mark, times in result.counts.items():
        by_order = " (the answer changed with the order)" * bool(result.model and mark == UNSURE and not is_blind)
        rows.append((f"  {mark}", figure(times) + by_order))
    text.figures([*rows, ("model-labelled by", result.model)] if result.model else rows)
    text.worst("Not judged", ["item", "reason"], list(result.not_judged.items()), list)
    text.block()
    if result.unmarked:
        text.line(f"{count(result.unmarked, 'item')} to go. To go on, run it again with the same --out.")
    else:
        scorer = ["score-blind", "--ratings"] if is_blind else ["score-duels", "--choices"]
        text.line("Next: " + command_line(*scorer, as_typed(out), "--key", as_typed(key_path(sheet))))


PROGRAM = Program(_add_arguments, _run)
