"""The owner's questions, as JSON Lines or as a spreadsheet's CSV."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.inputs.json_values import NotJson, value_from
from wikiprobe.text.words import tokens

_HEADING = re.compile(r"\s*(question|answer)s?[\s_]*\d*\s*", re.I)
_CODE_FENCE = re.compile(r"^```\w*$", re.M)  # It comes along when a model's reply is pasted.
_BETWEEN_RECORDS = re.compile(r"(?:[\s,\[\]]|(?:#|//).*)*")  # A JSON list, and comments, are read too.
_BETWEEN_ANSWERS = re.compile("[;；\n]")
_BETWEEN_WORDINGS = re.compile("[|｜]")
_COLUMNS = "the first row must name the columns `question` and `answers`"


class Question(NamedTuple):
    text: str
    answers: list[list[str]]  # Every answer is required, in any one of its wordings.


class _BadLine(Exception):
    """It holds the line's number and what is wrong there."""


def parse_questions(text: str, named: str) -> list[Question]:
    """`named` opens each message."""
    text = _CODE_FENCE.sub("", text)
    is_json = _BETWEEN_RECORDS.sub("", text, 1).startswith("{")
    records = _from_json(text) if is_json else _from_csv(text)
    try:
        questions = [_question(*record) for record in records]
    except _BadLine as error:
        raise CannotMeasure(f"{named}, line {error.args[0]}: {error.args[1]}") from None
    if not questions:
        raise CannotMeasure(f"{named}, line {text.rstrip().count(chr(10)) + 1}: the file ends without a question")
    return questions


def _question(line: int, text: Any, answers: Any) -> Question:
    if not isinstance(text, str) or not tokens(text):
        raise _BadLine(line, "there is no `question`")
    if not isinstance(answers, list):
        answers = [] if answers is None else [answers]
    if any(type(answer) not in (str, int, float) for answer in answers):
        raise _BadLine(line, 'each of the `answers` must be a text; write "a|b" to allow either')
    required = [part for answer in answers for part in _BETWEEN_ANSWERS.split(str(answer)) if part.strip()]
    wordings = [[" ".join(one.split()) for one in _BETWEEN_WORDINGS.split(part) if tokens(one)] for part in required]
    if not wordings or not all(wordings):
        raise _BadLine(line, "the question needs `answers`, each with a word or a number")
    return Question(" ".join(text.split()), wordings)


def _from_json(text: str) -> Iterator[tuple[int, Any, Any]]:
    line, start, end = 1, 0, 0
    while (gap := _BETWEEN_RECORDS.match(text, end)) and gap.end() < len(text):
        line, start = line + text.count("\n", start, gap.end()), gap.end()
        try:
            record, end = value_from(text, start)
        except NotJson as error:
            raise _BadLine(line, f"not JSON: {error.cause}") from None
        if not isinstance(record, dict):
            raise _BadLine(line, 'expected {"question": "…", "answers": ["…"]}')
        yield line, record.get("question"), record.get("answers", record.get("answer"))


def _from_csv(text: str) -> Iterator[tuple[int, str, list[str]]]:
    if not text.strip():
        return
    lines = text.replace("\0", "").split("\n")
    above, delimiter = _find_header(lines)
    (header_line, header), *rows = _rows(lines, above, delimiter)
    columns = list(map(_column, header))
    if columns.count("question") != 1:
        raise _BadLine(header_line, "exactly one column must be named `question`")
    for line, cells in rows:
        if any(cell.strip() for cell in cells[len(header) :]):
            raise _BadLine(line, f"more cells than the header has; put a text with {delimiter!r} in quotation marks")
        if list(map(_column, cells)) == columns:
            continue
        answers = [cell for column, cell in zip(columns, cells) if column == "answer"]
        if any(re.match(r"""\[['"]""", answer) for answer in answers):
            raise _BadLine(line, "write several answers as `a; b`, not as a list in brackets")
        yield line, dict(zip(columns, cells)).get("question", ""), answers


def _find_header(lines: list[str]) -> tuple[int, str]:
    """Give the number of lines above the header, and the delimiter that it uses."""
    for number, line in enumerate(lines):
        for delimiter in ",;\t":
            if {"question", "answer"} <= {_column(cell.strip(' "')) for cell in line.split(delimiter)}:
                return number, delimiter
    raise _BadLine(next(number for number, line in enumerate([*lines, "."], 1) if line.strip()), _COLUMNS)


def _rows(lines: list[str], above: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each row that is not empty, with the line on which it starts."""
    reader = csv.reader(io.StringIO("\n".join(lines[above:])), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = above + 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield line, cells
            line = above + reader.line_num + 1
    except csv.Error:
        raise _BadLine(line, "a cell's quotation marks do not pair up") from None


def _column(heading: str) -> str | None:
    return match[1].lower() if (match := _HEADING.fullmatch(heading)) else None
