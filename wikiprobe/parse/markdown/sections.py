"""Which headings and labels open a Related or a Mentions section, and how far those run."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from wikiprobe.parse.markdown import Heading
from wikiprobe.text.names import fold, nfc

PROSE, RELATED, MENTIONS = "prose", "related", "mentions"
OWN_ZONES = (PROSE, RELATED)  # A Mentions section quotes the notes, so what stands there is not the page's own.

# obsidian-llm-wiki's headings for related concepts, entities, pages and content, then for Mentions.
PLUGIN_TITLES = {
    "en": "Related Concepts|Related Entities|Related Pages|Related Content|Mentions in Source",
    "zh": "相关概念|相关实体|相关页面|相关内容|来源提及",
    "zh-Hant": "相關概念|相關實體|相關頁面|相關內容|來源提及",
    "ja": "関連概念|関連エンティティ|関連ページ|関連コンテンツ|ソースでの言及",
    "ko": "관련 개념|관련 엔티티|관련 페이지|관련 콘텐츠|출처 언급",
    "de": "Verwandte Konzepte|Verwandte Entitäten|Verwandte Seiten|Verwandte Inhalte|Erwähnungen in der Quelle",
    "fr": "Concepts associés|Entités associées|Pages associées|Contenu associé|Mentions dans la source",
    "es": "Conceptos relacionados|Entidades relacionadas|Páginas relacionadas|Contenido relacionado"
    "|Menciones en la fuente",
    "pt": "Conceitos relacionados|Entidades relacionadas|Páginas relacionadas|Conteúdo relacionado|Menções na fonte",
    "it": "Concetti correlati|Entità correlate|Pagine correlate|Contenuti correlati|Menzioni nella sorgente",
    "ru": "Связанные концепции|Связанные сущности|Связанные страницы|Связанный контент|Упоминания в источнике",
}
_RELATED_TITLES = [title for row in PLUGIN_TITLES.values() for title in row.split("|")[:-1]]
_MENTIONS_TITLES = [row.split("|")[-1] for row in PLUGIN_TITLES.values()] + ["소스 내 언급"]  # an older Korean label
SOURCE_LISTS = ("source", "sources", "references", "citations")
REFERENCE_LISTS = (
    *(*SOURCE_LISTS, "bibliography", "further reading", "来源", "参考资料", "参考文献", "quellen", "источники"),
    *("fontes", "fuentes", "referências", "referencias", "출처"),
)
_RELATED_OPENING = re.compile(r"(?:related|see also|connections)\b|相关|关联")
_DECORATION = re.compile(r"\W*(?:\d+[.)] )?")
# `**Label:**`, `- Label:` a line that is only `**Label**`, and a callout's title. The slashes of a URL follow no label.
LABELLED_LINE = re.compile(
    r"^[ \t>]{0,8}(?:[-*+] |(?P<callout>\[![\w-]{1,20}\][+-]? ))?(?P<bold>\*\*|__|[*_])?"
    r"(?P<label>[^\n:：\[\]*`|#\0>\s][^\n:：\[\]*`|\0]{0,39}?)"
    r"(?:[*_]{0,2}[:：](?!//)[*_]{0,2}|(?(bold)[*_]{2}[ \t]*$|(?(callout)[ \t]*$|(?!))))",
    re.M,
)
_REST_OF_CALLOUT = re.compile(r"[ \t]*(?:\n[ \t]*>.*)+")
_LIST_BELOW = re.compile(r"[ \t]*\n(?:[ \t>]*\n)?(?:[ \t>]*(?:[-*+]|\d{1,9}[.)])[ \t].*(?:\n|\Z))+")


class Section(NamedTuple):
    kind: str
    start: int
    end: int


class SectionTitles:
    def __init__(
        self,
        related: Sequence[str] = (),
        mentions: Sequence[str] = (),
        *,
        learnt: Mapping[str, str] | None = None,
        labels: Collection[str] = (),
    ) -> None:
        """`learnt` is plain title -> kind, where a vault's links have shown it. `labels` open a Related list too."""
        self._by_opening = not related
        self._listed = {plain_title(title): RELATED for title in related or _RELATED_TITLES}
        self._listed.update(learnt or {})
        self._listed.update({plain_title(title): MENTIONS for title in mentions or _MENTIONS_TITLES})
        self._labels = labels
        self._kinds: dict[str, str] = {}

    def kind(self, title: str) -> str:
        kind = self._kinds.get(title)
        if kind is None:
            plain = plain_title(title)
            fallback = RELATED if self._by_opening and _RELATED_OPENING.match(plain) else PROSE
            kind = self._kinds[title] = self._listed.get(plain, fallback)
        return kind

    def is_related(self, title: str) -> bool:
        return self.kind(title) == RELATED

    def sections(self, visible: str, headings: list[Heading], title: Heading | None) -> list[Section]:
        """List the sections in order and without overlap."""
        found = self._under_headings(headings, title, len(visible))
        if not self._labels:
            return found
        apart: list[Section] = []
        for section in sorted([*found, *self._after_labels(visible)], key=lambda section: section.start):
            if not apart or section.start >= apart[-1].end:
                apart.append(section)
        return apart

    def _after_labels(self, visible: str) -> Iterator[Section]:
        for label in LABELLED_LINE.finditer(visible):
            if plain_title(label["label"]) in self._labels:
                yield Section(RELATED, *labelled_span(visible, label))

    def _under_headings(self, headings: list[Heading], title: Heading | None, length: int) -> list[Section]:
        """Inside a Related section, only a Mentions heading opens another."""
        found = []
        kind, start, title_start = PROSE, 0, title.start if title else -1
        related = mentions = 0  # Each is the level of the open section of its kind.
        for position, _, level, words in headings:
            opens = PROSE if position == title_start else self.kind(words)
            if opens == PROSE == kind:
                continue
            closes = level <= (mentions or related)
            if level <= related:
                related = 0
            if level <= mentions:
                mentions = 0
            if opens == MENTIONS and not mentions:
                mentions = level
            elif opens == RELATED and not (related or mentions):
                related = level
            following = MENTIONS if mentions else RELATED if related else PROSE
            if closes or following != kind:
                if kind != PROSE:
                    found.append(Section(kind, start, position))
                kind, start = following, position
        if kind != PROSE:
            found.append(Section(kind, start, length))
        return found


def labelled_span(visible: str, label: re.Match[str]) -> tuple[int, int]:
    """What a label is about: the rest of its line, or, if that is empty, the list below it."""
    if label["callout"] and (rest := _REST_OF_CALLOUT.match(visible, label.end())):
        return rest.span()
    if not label[0].lstrip(" \t>").startswith(("- ", "* ", "+ ")) and (
        below := _LIST_BELOW.match(visible, label.end())
    ):
        return below.span()
    end = visible.find("\n", label.end())
    return label.end(), len(visible) if end < 0 else end


@lru_cache(maxsize=4096)
def plain_title(title: str) -> str:
    """Drop a title's emphasis, emoji, numbering and closing colon."""
    title = fold(nfc(title))
    decoration = _DECORATION.match(title)
    return title[decoration.end() if decoration else 0 :].rstrip("*:： ") or title
