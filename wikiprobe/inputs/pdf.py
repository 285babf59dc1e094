"""The text of a PDF, with its numbers as the page shows them."""

from __future__ import annotations

import ctypes
import math
import re
import unicodedata
from contextlib import closing
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from wikiprobe.inputs.files import Unreadable
from wikiprobe.text.names import CharacterMap, nfc, without_lone_surrogates
from wikiprobe.text.specifics.lexicon import CARDINALS

_LONGEST_STAMP = 200  # characters
_PICTURED = 1 / 3  # of a page's area
_OFF_THE_LINE = 0.1  # of the font's size
_DIGIT_AFTER_TEXT = re.compile(r"(?<=\S)[0-9]")
_DIGITS = re.compile("[0-9]+")
_BROKEN_WORD = re.compile(r"\b(\w+)[-\xad]\n(?=(\w+))")
_HYPHEN_AND_LINE_END = "\2\ufffe"  # PDFium gives either of these in place of the two


class PdfText(NamedTuple):
    text: str
    joined: str  # The same, with the words that a line's end broke put together. Their hyphen may have been meant.
    pages: int
    pages_without_text: int


class _Page(NamedTuple):
    text: str
    is_unread: bool  # It is blank, or a picture with no more text than a scanner stamps on it.


def read_pdf(data: bytes) -> PdfText:
    """Raises Unreadable."""
    try:
        with closing(pypdfium2.PdfDocument(data)) as document:
            pages = [_read_page(page) for page in document]
    except pypdfium2.PdfiumError as error:
        if error.err_code == pdfium.FPDF_ERR_PASSWORD:
            raise Unreadable("a PDF that needs a password; save a copy without one") from None
        raise Unreadable("not a PDF that can be read") from None
    if _is_a_scan(pages):
        raise Unreadable("holds no text: it is a scan, and words in pictures are not read")
    text = nfc(without_lone_surrogates("\n".join(page.text for page in pages)).translate(_PLAIN))
    as_shown, joined = _BROKEN_WORD.sub(r"\1-", text), _BROKEN_WORD.sub(_joined, text)
    return PdfText(as_shown, joined, len(pages), sum(page.is_unread for page in pages))


def _read_page(page: pypdfium2.PdfPage) -> _Page:
    with closing(page), closing(page.get_textpage()) as characters:
        text = _page_text(characters.raw)
        return _Page(text, not text.strip() or (len(text) <= _LONGEST_STAMP and _is_a_picture(page)))


def _is_a_picture(page: pypdfium2.PdfPage) -> bool:
    boxes = (picture.get_bounds() for picture in page.get_objects(filter=[pdfium.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(area >= _PICTURED * page.get_width() * page.get_height())


def _is_a_scan(pages: list[_Page]) -> bool:
    """Slides are pictures with little text too, but theirs differs from page to page by more than a number."""
    stamps = {_DIGITS.sub("", page.text) for page in pages}
    return all(page.is_unread for page in pages) and sum(map(len, stamps)) <= _LONGEST_STAMP


def _page_text(characters: object) -> str:
    """A PDF has no superscripts, only digits that are set higher. They follow a `^` here, so 10^6 is never 106."""
    codes = (pdfium.FPDFText_GetUnicode(characters, index) for index in range(pdfium.FPDFText_CountChars(characters)))
    pieces = [chr(code) if code <= 0x10FFFF else " " for code in codes]
    text = "".join(pieces)
    for digit in _DIGIT_AFTER_TEXT.finditer(text):
        index = digit.start()
        if text[index - 1] not in _HYPHEN_AND_LINE_END:
            rise = _rise(characters, index)
            if rise > _OFF_THE_LINE:
                pieces[index] = "^" + digit[0]
            elif rise < -_OFF_THE_LINE and not text[index - 1].isalpha():  # The 2 of CO2 is part of a name.
                pieces[index] = " " + digit[0]
    return "".join(pieces)


def _rise(characters: object, index: int) -> float:
    """Measure how far a character stands above the one before it, in font sizes, however the line is turned."""
    x, y, x_before, y_before = (ctypes.c_double() for _ in range(4))
    pdfium.FPDFText_GetCharOrigin(characters, index, x, y)
    pdfium.FPDFText_GetCharOrigin(characters, index - 1, x_before, y_before)
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(characters, index, matrix)
    across_the_line = matrix.a * (y.value - y_before.value) - matrix.b * (x.value - x_before.value)
    size = pdfium.FPDFText_GetFontSize(characters, index) * (matrix.a * matrix.d - matrix.b * matrix.c)
    return float(across_the_line / size) if size and math.isfinite(size) else 0


def _plain(character: str) -> str:
    """Ligatures become letters. Fractions, superscripts and punctuation stay, or they would join the digits nearby."""
    if character in _HYPHEN_AND_LINE_END:
        return "-\n"
    if character < " ":
        return {"\n": "\n", "\r": ""}.get(character, " ")
    letters = unicodedata.normalize("NFKC", character)
    return letters if character > "\xff" and letters.isalpha() else character


_PLAIN = CharacterMap(_plain)


def _joined(broken: re.Match[str]) -> str:
    """The hyphen of `1914-1918`, `GPT-4`, `Jean-Paul` and `twenty-five` is no typesetter's."""
    start, end = broken[1], broken[2]
    edge = start[-1] + end[0]
    is_one_word = edge.isalpha() and (edge.islower() or edge.isupper()) and not {start.lower(), end} <= CARDINALS
    return start if is_one_word else start + "-"
