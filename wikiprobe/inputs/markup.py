"""The text of HTML or SVG, parted where a reader sees it parted."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from wikiprobe.text.names import nfc

if TYPE_CHECKING:
    from bs4 import Tag

MOSTLY_SCRIPT = "holds more script than text, and words in scripts are not read: give its data as JSON"
# These characters mark the edges of elements in the text. The first three part the prose.
BLOCK_EDGE, _LINK_EDGE, _LINE_BREAK, _RAISED, _SET_APART = "\0", "\1", "\2", "\3", "\4"
_EDGES = {
    **dict.fromkeys(("abbr", "b", "cite", "dfn", "em", "font", "i", "mark", "span", "strong", "u", "wbr"), ""),
    **dict.fromkeys(("del", "ins", "kbd", "q", "s", "small", "sub", "sup"), _SET_APART),
    "a": _LINK_EDGE,
    "code": _LINK_EDGE,
    "br": _LINE_BREAK,
    "tspan": " ",
}
_RAISING_STYLE = re.compile(r"vertical-align: *super")
_RAISED_DIGIT = re.compile("\3[\1\3\4]*([-−]?[0-9])?")
_BETWEEN_NUMBERS = re.compile("(?<=[0-9])[\1\3\4]+(?=[0-9])|(?<=[0-9][.,])\1[\1\3\4]*(?=[0-9])")
_SPACES = re.compile(r"(?!(?<=[0-9])[\xa0\u2009\u202f][0-9])\s+")  # A fixed space may group a number's digits.
_PROSE_EDGES = re.compile("[\0\1\2]+")
_CDATA = re.compile(rb"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.S)  # It is text in SVG, but a comment to an HTML parser.
_UNSEEN = ("script", "style", "metadata")
_NOT_PROSE = ("a", "code", "pre", "title", "h1", "h2", "h3", "h4", "h5", "h6")
_COMMENT_OPENS, _TAG_OPENS = re.compile(b"<!--"), re.compile(b"<[A-Za-z/!?]")


class Markup(NamedTuple):
    seen: str
    prose: str  # The same without headings, code and link text.
    cautions: tuple[str, ...]


def read_markup(data: bytes) -> Markup:
    """Beautiful Soup gets the bytes, so that it can go by the charset that they declare."""
    import bs4

    cautions = []
    if unclosed := _unclosed_markup(data):
        data = data[: unclosed.start()]
        line = data.count(b"\n") + 1
        cautions.append(f"was read only to line {line}, where a tag or comment opens and never closes")
    data = _CDATA.sub(lambda text: text[1].replace(b"&", b"&amp;").replace(b"<", b"&lt;"), data)
    # Strings are chosen by their class, and these two serve as labels.
    classes = {**dict.fromkeys(_UNSEEN, bs4.Script), **dict.fromkeys(_NOT_PROSE, bs4.TemplateString)}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # It warns that the text looks like XML, or like a file's name.
        # Python's own parser nests the cells and items whose end tags are left out, which takes quadratic time.
        soup = bs4.BeautifulSoup(data, "lxml", string_containers=classes)
    script_size = sum(len(script.string or "") for script in soup("script"))
    pieces = list(_pieces(soup))
    prose = "".join(piece for piece in pieces if type(piece) in (str, bs4.element.NavigableString))
    seen = "".join(piece for piece in pieces if type(piece) in (str, bs4.element.NavigableString, bs4.TemplateString))
    seen = _tidied(BLOCK_EDGE.join([seen, *(str(tag["alt"]) for tag in soup(alt=True))]))
    seen = re.sub("(?<! ) *\2[ \2]*", " ", seen.replace(_LINK_EDGE, ""))
    if script_size > sum(len(part.strip()) for part in seen.split(BLOCK_EDGE)):
        cautions.insert(0, MOSTLY_SCRIPT)
    seen, prose = (_PROSE_EDGES.sub(BLOCK_EDGE, view) for view in (seen, _tidied(prose)))
    return Markup(seen, prose, tuple(cautions))


def _pieces(root: Tag) -> Iterator[str]:
    """Give its strings and the edges of its elements in order. A page may nest too deeply for recursion."""
    waiting: list[Any] = root.contents[::-1]
    while waiting:
        if isinstance(node := waiting.pop(), str):
            yield node
        else:
            opening, closing = _edges(node)
            waiting += [closing, *reversed(node.contents), opening]


def _edges(tag: Tag) -> tuple[str, str]:
    if tag.name == "sup" or (tag.name == "span" and _RAISING_STYLE.search(str(tag.get("style")))):
        return _RAISED, _SET_APART
    is_styled = tag.name == "span" and (tag.has_attr("class") or tag.has_attr("style"))  # It may stand anywhere.
    edge = _SET_APART if is_styled else _EDGES.get(tag.name, BLOCK_EDGE)
    return edge, edge


def _tidied(text: str) -> str:
    """Digits that a reader sees apart stay apart: 10<sup>6</sup> is 10^6, never 106."""
    text = _RAISED_DIGIT.sub(lambda raised: f"^{raised[1]}" if raised[1] else raised[0], text)
    text = _BETWEEN_NUMBERS.sub(r" \g<0>", text)
    return nfc(_SPACES.sub(" ", text.replace(_RAISED, "").replace(_SET_APART, "")).strip())


def _unclosed_markup(data: bytes) -> re.Match[bytes] | None:
    """The parser would drop all that follows it, without a word."""
    comment = _COMMENT_OPENS.search(data, max(data.rfind(b"-->"), data.rfind(b"</script")) + 1)
    return comment or _TAG_OPENS.search(data, data.rfind(b">") + 1)
