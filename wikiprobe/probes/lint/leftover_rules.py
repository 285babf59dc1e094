"""Rules about text that was never meant for the page's reader."""

from __future__ import annotations

import re
from collections.abc import Iterator

from wikiprobe.framework.actions import Location
from wikiprobe.probes.lint.context import LintContext
from wikiprobe.probes.lint.rule import WARNING, Hit, rule
from wikiprobe.text.phrases import shorten
from wikiprobe.vault.document import TO_BE_WRITTEN, Document
from wikiprobe.vault.markdown import HIDDEN

_CONFLICT = re.compile(r"^(?:<{7}|>{7}) \S.*", re.M)
# A page may be about templates, so a slot counts only where it is all that a line, a heading or a field says.
_SLOT = re.compile(
    r"""^[ \t>]{0,8}(?:#{1,6} |[-*+] )?(?:(?:\*\*)?[\w -]{1,30}[:：](?:\*\*)? ?)?["']?(?:\[\[)?("""
    r"\{\{[^{}\n]{1,80}\}\}|<%[-*_]? ?tp\.[^\n]{1,120}%>|YYYY-MM-DD|Lorem ipsum.*"
    r"|[\[<{](?i:(?:insert|describe|add|write|list|your|fill in|one-line|brief|short|detailed|concise|\d-\d sentences?)"
    r" [^\[\]<>{}\n=]{3,120}|(?:page|entity|concept|source)[ _](?:title|name)|\w{1,20} here)[\]>}]"
    r""")(?:\]\])?["']?[ \t]*$""",
    re.M,
)
_ENDS_OF_A_SLOT = [re.compile(end + r"""["']?[ \t]*$""", re.M) for end in (r"\](?<!\]\])", r">\]*", r"\}\]*", "-MM-DD")]

_REASONING = re.compile(r"</?think(?:ing)?>")
# A page may be about these, so they count only at the start or the end of a line.
_CHAT_TOKEN = re.compile(
    r"<[|｜][\w▁ ]{2,30}[|｜]>|</?(?:[a-z]{2,8}:)?(?:think|thought|reasoning|reflection|scratchpad)>"
    r"|<(?:start|end)_of_turn>|</?tool_(?:call|use)>|</(?:[a-z]{2,8}:)?(?:invoke|function_calls|parameter)>|</content>"
    r"|\[/?(?:INST|THINK)\]|◁/?think▷"
)
_PAGE = r"(?:page|article|entry|markdown|wiki|version|summary|content|note)"
_OPENINGS = (
    r"(?:Sure|Certainly|Of course|Absolutely|Okay|OK|Alright|Got it)[,.!] (?i:here|I\b|let|so\b|the user|below)",
    rf"(?:Here(?: is|['’]s)|Below is) (?:the|a|an|your) .{{0,60}}\b{_PAGE}\b.{{0,80}}:[ \t]*$",
    rf"I(?:['’]ll| will|['’]ve| have| need to) (?:now )?(?:creat|writ|generat|updat|merg|compil).{{0,60}}{_PAGE}",
    r"The user (?:wants|asked|is asking) (?:me|us|for a) |Thinking Process:|As an AI\b",
    r"(?:Let me|We need to) (?:think|create|write|produce|answer|analy[sz]e)\b",
    r"I(?:['’]m| am) sorry, (?:but )?I |I (?:cannot|can['’]t) (?:help|create|generate|write|assist)",
    r"(?:好的|当然)[，！,!].{0,12}(?:以下|下面|我)|以下是.{0,40}(?:页面|词条|条目).{0,20}[:：]",
    r"Конечно[,!] [Вв]от |(?:¡?Claro|Gerne|Bien sûr) ?[,!] (?i:aqu[ií]|hier|voici) ",
)
_CLOSINGS = (
    r"Let me know (?:if|whether) |I hope this helps|Feel free to ask ",
    r"Would you like me to |Do you want me to |If you(?:['’]d| would) like,? I can ",
    r"如果你?您?需要[，,]?.{0,20}我可以|希望.{0,12}对[你您]有.{0,2}帮助",
)
_OPENING_REPLY = re.compile(rf"\s{{0,99}}(?:# .*\n\s{{0,9}})?((?:{'|'.join(_OPENINGS)}).*)", re.M)
_OWN_ACCOUNT = re.compile(
    r"\n(I(?:['’]ve| have) (?:created|updated|merged|generated) (?:the|this|a) .{0,30}\bpage\b.*)"
)
_CLOSING_REPLY = re.compile(rf"\W{{0,3}}((?:{'|'.join(_CLOSINGS)}).*)")


@rule(
    "placeholder-text",
    WARNING,
    label="page[s] with unfilled slots or conflict markers",
    cost=0,
    example={"wiki/concepts/tea.md": "# {{title}}\n\n[Describe the concept in one sentence]"},
)
def placeholder_text(context: LintContext) -> Iterator[Hit]:
    """A template's slots or instructions are unfilled, or a merge or a sync has left its conflict."""
    for document in context.documents:
        path, text, head = document.path, document.head + document.visible, len(document.head)
        if ("<<<<<<<" in text or ">>>>>>>" in text) and (marker := _CONFLICT.search(text)):
            message = "a merge or sync conflict was never settled; keep one side, and delete the markers"
            yield Hit(path, document.line_at(marker.start() - head), message, "merge")
        slots = [Location(path, document.line_at(start - head), slot) for start, slot in _slots(document, text)]
        if slots:
            more = f" and {len(slots) - 1:,} more" if len(slots) > 1 else ""
            message = f"left unfilled: {slots[0].text}{more}; write the text, or delete the line"
            yield Hit(path, slots[0].line or 1, message, "slots", slots[1:])


def _slots(document: Document, text: str) -> list[tuple[int, str]]:
    has_signs = "Lorem ipsum" in text or any(end.search(text) for end in _ENDS_OF_A_SLOT)  # far quicker to find
    found = list(_SLOT.finditer(text)) if has_signs else []
    if document.is_blank:
        found += TO_BE_WRITTEN.finditer(text, len(document.head))
    return [(slot.start(), shorten(slot[slot.re.groups], 60)) for slot in found]


@rule(
    "leaked-reasoning",
    WARNING,
    label="page[s] with a model's reasoning or chat",
    cost=0,
    example={"wiki/concepts/tea.md": "<think>The user wants a page on tea.</think>\nTea is a leaf."},
)
def leaked_reasoning(context: LintContext) -> Iterator[Hit]:
    """A model's reasoning tags or chat tokens stand outside code, or its reply to the user stands around the page."""
    for document in context.documents:
        if "<" in document.head and (in_field := _REASONING.match(document.text_field("title"))):
            message = f"the title holds the model's reasoning, marked by {in_field[0]}; give the page a real title"
            yield Hit(document.path, document.line_of_field("title"), message, "title")
        if tag := next(_tags(document), None):
            message = f"{tag[0]} marks the model's reasoning or chat; delete it, with the passage that it marks"
            yield Hit(document.path, document.line_at(tag.start()), message)
        elif reply := _reply(document):
            message = f'"{shorten(reply[1], 60)}" is the model talking to its user; delete that passage'
            yield Hit(document.path, document.line_at(reply.start(1)), message)


def _tags(document: Document) -> Iterator[re.Match[str]]:
    body = document.body
    if "<" not in body and "◁" not in body and "INST]" not in body and "THINK]" not in body:
        return
    tokens = [
        token
        for token in _CHAT_TOKEN.finditer(body)
        if body[token.start() - 1 : token.start()] in ("", "\n") or body[token.end() : token.end() + 1] in ("", "\n")
    ]
    tags = sorted([*_REASONING.finditer(body), *tokens], key=lambda tag: tag.start())
    yield from (tag for tag in tags if document.masked.text[tag.start()] != HIDDEN)


def _reply(document: Document) -> re.Match[str] | None:
    text = document.visible
    if reply := _OPENING_REPLY.match(text) or _OWN_ACCOUNT.search(text):
        return reply
    for end in {len(text), *(section.start for section in document.sections[:1])}:
        end = len(text[:end].rstrip())
        if closing := _CLOSING_REPLY.match(text, text.rfind("\n", 0, end) + 1, end):
            return closing
    return None
