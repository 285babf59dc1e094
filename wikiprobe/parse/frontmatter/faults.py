"""The line at which a block of frontmatter goes wrong, and the usual mend."""

from __future__ import annotations

import re

from wikiprobe.parse.frontmatter import LATE_OPENING, NOT_CLOSED, TOO_LONG
from wikiprobe.parse.frontmatter.recovery import InvalidYaml
from wikiprobe.parse.frontmatter.yaml_text import parse_mapping

_VALUE = r"\s*(?:[\w.-]+:|-) +"
_MENDS = [
    (re.compile(pattern), mend)
    for pattern, mend in (
        (r"<{7}|={7}|>{7}", "settle the merge conflict, and delete its markers"),
        (r" *\t", "indent with spaces, not with a tab"),
        (r"\s*\* ", "start each item with a dash, not a star"),
        (r"[\w.-]+：", "write a plain colon and a space after the field's name"),
        (r"\s*-[^\s-]", "put a space after the dash"),
        (r"[\w.-]+:[^\s]", "put a space after the colon"),
        (_VALUE + r'"[^"]*$', "close the quotation marks"),
        (_VALUE + r'"[^"]*\\[^"\\nt]', "double the backslash, or use single quotation marks"),
        (_VALUE + r'"[^"]*", *"', "put [ and ] around the list"),
        (_VALUE + r'"[^"]*" *[^\s#]', "put the whole value in single quotation marks"),
        (_VALUE + r"\[\[[^][]*\]\] *[^][\s,;]", "put the value in quotation marks"),
        (_VALUE + r"\[\[.*?\]\] *\S", 'write each link in quotation marks, as a list: ["[[a]]", "[[b]]"]'),
        (_VALUE + r"\[.*\] ?\w+:", "start a new line for the field that follows the ]"),
        (r"[\w.-]+: *\[\]$", "delete the [] above the items"),
        (_VALUE + r"\[[^][]*\] +\w", "put the value in quotation marks"),
        (_VALUE + r"\[", "put each item in quotation marks, and close the list with one ]"),
        (_VALUE + r"\S", "put the value in quotation marks"),
        (r"(?![\w.-]+:)[^\s#-]", "join this line to the one above, or delete it"),
    )
]
_DASH_WITHOUT_SPACE = re.compile(r"\s*-[^\s-]")
_MOST_TRIED = 30  # lines
_MEND_ANY = "write it as `key: value`"


def locate_fault(head: str, problem: str) -> tuple[int, str]:
    """The line is counted in the file, from 1."""
    lines = head.rstrip("\n").split("\n")
    if problem == LATE_OPENING:
        return 1, "delete the blank lines above it"
    if problem == TOO_LONG:
        return 1, "move its bulk into the text"
    if problem == NOT_CLOSED:
        return len(lines), "add a line `---` below the last field"
    opening = next((number for number, line in enumerate(lines) if line.strip()), 0)
    block = lines[opening + 1 : -1]
    try:
        parse_mapping("".join(line + "\n" for line in block))
    except InvalidYaml as error:
        # The parser gives up at the faulty line or after it. The first line that fails on its own is the one.
        stop = min(error.line, len(block) - 1)
        for number in range(max(stop - _MOST_TRIED, 0), stop + 1):
            if _fails_alone(block[number], block[number + 1 : number + 2]):
                return opening + 2 + number, next((m for form, m in _MENDS if form.match(block[number])), _MEND_ANY)
        if stop >= 0:
            is_indented = block[stop][:1] in " -"
            return (
                opening + 2 + stop,
                "indent this line like its neighbours, in one form of list" if is_indented else _MEND_ANY,
            )
    return 1, "write one `key: value` on each line"


def _fails_alone(line: str, following: list[str]) -> bool:
    """A list or a text in quotation marks may run on in the next line."""
    continues = bool(following) and following[0].startswith((" ", "]"))
    if line.rstrip().endswith(": []"):
        return continues
    try:
        parse_mapping(f"key:\n{line}\nnext: 1\n")
    except InvalidYaml:
        return not (line.count("[") != line.count("]") and (continues or line.startswith("]")))
    return bool(_DASH_WITHOUT_SPACE.match(line))
