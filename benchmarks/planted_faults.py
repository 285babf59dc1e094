"""Plant faults in a copy of a real vault, and count how many the claim check flags.

usage: python -m benchmarks.planted_faults DATA [SEED]

DATA is a vault, or a folder that holds vaults in vaults/. Faults are placed by the plain patterns below, which know
nothing of the check's rules. The kinds differ far too much in how hard they are for a sum of them to mean anything.

  changed number      a little
  swapped name        a whole name gives way to one that other pages use, and never in lower case
  swapped word        one capitalised word gives way to any other, such as `Field` or half of the same name
  foreign sentence    a sentence without digits, from a page of other notes
  quote, as the notes     the page's own words, or the notes' with two changed, quoted in the notes' language
  quote, as the page      the page's own words, quoted in its language whatever that of the notes
  Mention, as the notes   the same two under a Mentions heading. These four are easy by their making: they are
  Mention, as the page    picked for not being in the notes, which is nearly the test that finds them

The second figure leaves out the new numbers and names that also stand somewhere in the page's notes.
"""

from __future__ import annotations

import random
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.parse.statements import plain_statements
from wikiprobe.probes.claim.pages import readable_origins, text_with_name
from wikiprobe.probes.claim.quotes import UNCHECKED, VERBATIM
from wikiprobe.probes.claim.stakes import TERM
from wikiprobe.probes.claim.vault import VaultClaims, measure_claims
from wikiprobe.text.phrases import part_of
from wikiprobe.vault.layout.options import VaultOptions
from wikiprobe.vault.model import Vault
from wikiprobe.vault.reader import read_vault

NUMBER, NAME, WORD, SENTENCE, *_QUOTES = KINDS = (
    *("changed number", "swapped name", "swapped word", "foreign sentence"),
    *("quote, as the notes", "quote, as the page", "Mention, as the notes", "Mention, as the page"),
)
PAGES_A_KIND = 200
_WORD = "[A-Z][A-Za-z]{2,}"
_IN_SENTENCE = re.compile(r"[a-z,\u4e00-\u9fff] \Z")
_PATTERNS = {
    NUMBER: re.compile(r"(?<![A-Za-z0-9_.,^\[-])(?<!^)[0-9]+(?![0-9_]|[.,][0-9]|[.)] )"),
    NAME: re.compile(rf"(?<![A-Za-z0-9_:-]){_WORD}(?: {_WORD})*(?![A-Za-z0-9_:-]| [A-Z])"),
    WORD: re.compile(rf"(?<=[a-z,\u4e00-\u9fff] ){_WORD}(?![A-Za-z0-9_:-])"),
}
_PLAIN_SENTENCE = re.compile(r"[A-Z][A-Za-z ,]{60,200}\.|[\u4e00-\u9fff][\u4e00-\u9fff，、]{24,80}。")
_CLAUSE = re.compile(r"(?<![A-Za-z])[a-z]+(?: [a-z]+){5,11}\b|[\u4e00-\u9fff]{10,24}")


class Page(NamedTuple):
    path: str
    lines: list[str]
    prose: list[str]
    notes: str
    origins: set[str]


class Fault(NamedTuple):
    path: str
    line: int
    new_line: str
    planted: str
    is_in_notes: bool


def plant(kind: str, pages: Sequence[Page], seed: int = 0) -> list[Fault]:
    """At most one fault a page."""
    chance = random.Random(f"{kind} {seed}")
    names = _names(kind, pages) if kind in (NAME, WORD) else []
    faults = []
    for page in chance.sample(pages, len(pages)):
        if kind in _PATTERNS and (parts := list(_true_parts(kind, page))):
            number, match = chance.choice(parts)
            others = _near_numbers(match[0]) if kind == NUMBER else _other_names(kind, match[0], names)
            planted, line = chance.choice(others or ["Zanzibar"]), page.lines[number]
            new_line = line[: match.start()] + planted + line[match.end() :]
            faults.append(Fault(page.path, number + 1, new_line, planted, _occurs(planted, page.notes)))
        elif kind in _QUOTES:
            faults += filter(None, [_invented_quote(kind, page, chance)])
        elif kind == SENTENCE:
            faults += filter(None, [_foreign_sentence(page, chance.choice(pages), chance)])
    return faults[:PAGES_A_KIND]


def _true_parts(kind: str, page: Page) -> Iterator[tuple[int, re.Match[str]]]:
    """Numbers or names in the prose that the notes hold too."""
    for number, (line, prose) in enumerate(zip(page.lines, page.prose)):
        for match in _PATTERNS[kind].finditer(line) if prose else ():
            if kind == NAME and not _IN_SENTENCE.search(line, max(0, match.start() - 2), match.start()):
                continue
            if line[max(0, match.start() - 3) : match.end() + 2] in prose and _occurs(match[0], page.notes):
                yield number, match


def _near_numbers(digits: str) -> list[str]:
    value = int(digits)
    steps = [value + step for step in (-3, -2, -1, 1, 2, 3)]
    return [str(new) for new in (steps if 1900 < value < 2100 else [*steps, 2 * value, 10 * value]) if 0 < new != value]


def _names(kind: str, pages: Sequence[Page]) -> list[str]:
    words = set(re.findall("[A-Za-z]+", "\n".join(line for page in pages for line in page.prose)))
    runs = {match[0] for page in pages for _, match in _true_parts(kind, page)}
    return sorted(run for run in runs if kind == WORD or not words.issuperset(run.lower().split()))


def _other_names(kind: str, name: str, names: list[str]) -> list[str]:
    if kind == WORD:
        return [other for other in names if other != name]
    return [other for other in names if other not in name and name not in other]


def _foreign_sentence(page: Page, other: Page, chance: random.Random) -> Fault | None:
    found = _PLAIN_SENTENCE.findall("\n".join(other.prose))
    if not found or page.origins & other.origins or not any(map(str.strip, page.prose)):
        return None
    sentence = chance.choice(found)
    return _added(page, f"\n## Notes\n{sentence}", sentence)


def _added(page: Page, text: str, planted: str) -> Fault:
    last = max(number for number, line in enumerate(page.prose) if line.strip())
    return Fault(page.path, last + 1, page.lines[last] + text, planted, False)


def _invented_quote(kind: str, page: Page, chance: random.Random) -> Fault | None:
    prose, in_english = "\n".join(page.prose), kind.endswith("notes") and page.notes.count("的") < 4
    clauses = [clause for clause in _CLAUSE.findall(prose) if clause.isascii() or not in_english]
    if (
        not clauses
        and kind.endswith("notes")
        and (theirs := [clause.split() for clause in _CLAUSE.findall(page.notes) if clause.isascii()])
    ):
        words = chance.choice(theirs).copy()
        for at in chance.sample(range(len(words)), 2):
            words[at] = chance.choice(chance.choice(theirs))
        clauses = [" ".join(words)]
    notes = " ".join(page.notes.split())
    if not prose.strip() or not (clauses := [clause for clause in clauses if clause not in notes]):
        return None
    clause = chance.choice(clauses)
    if kind.startswith("Mention"):
        added = f'\n## Mentions in Source\n- "{clause}"'
    elif "的" in prose:
        added = f"\n## 备注\n作者写道：“{clause}”。"
    else:
        added = f'\n## Notes\nThe author writes that "{clause}".'
    return _added(page, added, clause)


def _occurs(word: str, text: str) -> bool:
    edge = "[0-9]" if word.isdigit() else "[a-z]"
    return bool(re.search(rf"{word.lower()}(?<!{edge}{word.lower()})(?!{edge})", text))


def flagged(fault: Fault, result: VaultClaims) -> bool:
    line = fault.line + fault.new_line.count("\n")
    quotes = [quote for quote in result.quotes if (quote.file, quote.line) == (fault.path, line)]
    claims = [claim for page in result.pages if page.file == fault.path for claim in page.checked.unverified]
    listed = [one for one in result.unsupported if (one.file, one.line) == (fault.path, line) and one.stake != TERM]
    return (
        any(quote.verdict not in (VERBATIM, UNCHECKED) for quote in quotes)
        or any(claim.line == line and fault.planted in claim.text for claim in claims)
        or any(one.text == fault.planted for one in listed)
    )


def _pages(vault: Vault) -> list[Page]:
    """Those whose origins can all be read."""
    notes = {note.path: text_with_name(note).lower() for note in vault.notes.readable()}
    origins = readable_origins(vault)
    pages = []
    for page in vault.pages:
        if 0 < len(origins[page.path]) == len(vault.origins.of_page[page.path]):
            lines, prose = (page.head + page.body).split("\n"), plain_statements(page).split("\n")
            text = "\n".join(notes[note] for note in origins[page.path])
            pages.append(Page(page.path, lines, prose, text, set(origins[page.path])))
    return pages


def trial(root: Path, seed: int = 0) -> dict[str, list[tuple[Fault, bool]]]:
    """Kind -> each fault, and whether it was flagged."""
    pages = _pages(read_vault(str(root), VaultOptions(), "DATA"))
    lines = {page.path: page.lines for page in pages}
    outcomes = {}
    for kind in KINDS:
        faults = plant(kind, pages, seed)
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(shutil.copytree(root, Path(folder, "vault"), copy_function=shutil.copyfile))
            for fault in faults:
                changed = [*lines[fault.path][: fault.line - 1], fault.new_line, *lines[fault.path][fault.line :]]
                (copy / fault.path).write_text("\n".join(changed), "utf-8")
            result = measure_claims(read_vault(str(copy), VaultOptions(), "DATA"))
        outcomes[kind] = [(fault, flagged(fault, result)) for fault in faults]
    return outcomes


def _row(label: str, outcomes: Sequence[tuple[Fault, bool]]) -> str:
    new = [found for fault, found in outcomes if not fault.is_in_notes]
    every = part_of(sum(found for _, found in outcomes), len(outcomes), "none planted")
    return f"  {label:<24}{every:<26}{part_of(sum(new), len(new), 'none planted')}"


def main(arguments: Sequence[str]) -> None:
    if len(arguments) not in (1, 2) or not all(map(str.isdecimal, arguments[1:])):
        sys.exit(__doc__)
    data, seed = Path(arguments[0]), int([*arguments, "0"][1])
    for root in sorted(filter(Path.is_dir, (data / "vaults").glob("*"))) or [data]:
        try:
            outcomes = trial(root, seed)
        except CannotMeasure as error:
            sys.exit(f"error: {error}")
        print(f"{root.name:<26}{'flagged':<26}of those that the notes do not hold")
        for kind in KINDS:
            print(_row(kind, outcomes[kind]))


if __name__ == "__main__":
    main(sys.argv[1:])
