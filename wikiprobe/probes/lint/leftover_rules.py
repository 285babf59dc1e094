"""Rules about text that was never meant for the page's reader."""

from __future__ import annotations

import re
from collections.abc import Iterator

from wikiprobe.framework.actions import LEAD, Location
from wikiprobe.parse.document import TO_BE_WRITTEN, Document
from wikiprobe.parse.markdown import HIDDEN
from wikiprobe.probes.lint.context import LintContext
from wikiprobe.probes.lint.rule import WARNING, Hit, page_rule
from wikiprobe.text.phrases import shorten

_CONFLICT = re.compile(r"^(?:<{7}|>{7}) \S.*", re.M)
# A page may be about templates, so a slot counts only where it is all that a line, a heading or a field says.
_INSTRUCTION = (
    r"[\[<{](?i:(?:insert|describe|add|write|list|your|fill in|one-line|brief|short|detailed|concise|\d-\d sentences?)"
    r" [^\[\]<>{}\n=]{3,120}|(?:page|entity|concept|source)[ _](?:title|name)|\w{1,20} here"
    r"|[. …]{0,4}(?:existing|rest of|remaining) [^\[\]<>{}\n]{0,60}(?:same|unchanged)[. …]{0,4})[\]>}]"
)
_VARIABLE = r"\{\{[^{}\n]{1,80}\}\}|\{[a-z_]{3,30}\}|<%[-*_]? ?tp\.[^\n]{1,120}%>"
_SLOT_IN_A_FIELD = re.compile(
    rf"""^ *(?:[\w-]+:|-) ["'\[]{{0,3}}({_INSTRUCTION}|{_VARIABLE}|YYYY-MM-DD)["'\]]{{0,3}} *$""", re.M
)
_SLOT_IN_THE_TEXT = re.compile(
    rf"^[ \t>]{{0,8}}(?:#{{1,6}} |[-*+] )?(?:(?:\*\*)?[\w -]{{1,30}}[:：](?:\*\*)? ?(?=[\[<]))?(?:\[\[(?=\{{))?"
    rf"({_INSTRUCTION}|{_VARIABLE})(?:\]\])?[ \t]*$",
    re.M,
)
_WORDS_IN_BRACKETS = re.compile(r"\[[\w-]+[ _]")
_SHORT_SECTION = 120  # characters
_ENDS_OF_A_SLOT = [re.compile(end + r"[ \t]*$", re.M) for end in (r"\](?<!\]\])", ">", r"\}\]*")]
_SLOTS_ANYWHERE = [re.compile(r"(\[INSERT [^\[\]\n]{1,60}\])(?!\()"), re.compile(r"(Lorem ipsum dolor sit amet)")]
_BRACKETED = re.compile(
    r"(?:#{1,6} |(?:[-*+] )?\*\*[^*\n]{1,30}(?:[:：]\*\*|\*\*[:：]) ?)?(\[[^\W\d_][\w '’/-]{1,80}(?<!\d)\])"
)
_UNFILLED = "a template's slots are left unfilled; write the text, or delete the lines"
_OLD_VERSION = re.compile(r"existing version|(?:现有|已有|原有)的?版本", re.I)
_NEW_VERSION = re.compile(r"newly generated version|新生成的?版本", re.I)

_REASONING = re.compile(r"</?think(?:ing)?>")
_CHAT_TOKEN = re.compile(
    r"<[|｜][\w▁ ]{2,30}[|｜]>|</?(?:[a-z]{2,8}:)?(?:think|thought|reasoning|reflection|scratchpad)>"
    r"|<(?:start|end)_of_turn>|</?tool_(?:call|use)>|</(?:[a-z]{2,8}:)?(?:invoke|function_calls|parameter)>|</content>"
    r"|\[/?(?:INST|THINK)\]|◁/?think▷"
)
_CITATION_TOKEN = re.compile(r"\[oaicite:\d+\]|【\d+(?::\d+)?†[^】\n]{0,80}】")
_LONGEST_MENTION = 30  # Two tags with so few characters between them are only being named.
_PAGE = r"(?:page|article|entry|markdown|wiki|(?:updated|revised|merged) version)"
_OPENINGS = (
    r"(?:Sure|Certainly|Of course|Absolutely|Okay|OK|Alright|Got it)[,.!] (?i:here|I\b|let|so\b|the user|below)",
    r"(?:Based on .{1,60}, here|Here|Below)(?: is|['’]s) (?:the|a|an|your) "
    rf"(?:[\w-]+ ){{0,3}}{_PAGE}\b(?: for| on| about|[.:])",
    r"(?:I(?:['’]ll| will|['’]ve| have| need to)|Let me|We need to) (?:now )?"
    rf"(?:creat|writ|generat|updat|produc).{{0,60}}{_PAGE}",
    r"The user (?:wants|asked|is asking) (?:me|us|for a) |Thinking Process:|Let me think\b|We need to answer\b",
    r"As an AI(?: language model| assistant)?, I|I(?:['’]m| am) sorry, (?:but )?I ",
    r"I (?:cannot|can['’]t) (?:help|create|generate|write|assist)|I (?:do not|don['’]t) have (?:enough|access)",
    r"(?:好的|当然)[，！,!].{0,12}(?:以下|下面|我)|以下是.{0,40}(?:页面|词条|条目)(?:内容)?[:：]",
    r"Конечно[,!] [Вв]от |(?:¡?Claro|Gerne|Bien sûr) ?[,!] (?i:aqu[ií]|hier|voici) ",
)
_CLOSINGS = (
    r"Let me know (?:if|whether) |I hope this helps|Feel free to ask ",
    r"Would you like me to\b|Do you want me to\b|If you(?:['’]d| would) like,? I can\b",
    r"如果你?您?需要[，,]?.{0,20}我可以|希望.{0,12}对[你您]有.{0,2}帮助",
)
_OPENING_REPLY = re.compile(rf"\s{{0,99}}(?:# .*\n\s{{0,9}})?((?:{'|'.join(_OPENINGS)}).*)", re.M)
_OWN_ACCOUNT = re.compile(
    r"\n(I(?:['’]ve| have) (?:created|updated|merged|generated) (?:the|this|a) .{0,30}\bpage\b.*)"
)
_CLOSING_REPLY = re.compile(rf"\n[*_]{{0,2}}((?:{'|'.join(_CLOSINGS)}).*)(?:\n+(?:[-*]|\d+[.)]) .*)*\s*\Z")
_ENDING = 600  # characters
_WORD_SO_FAR = re.compile(r"\w*\Z")
# These are the first two bytes of a character in UTF-8, as the encodings of Windows, the Mac and DOS show them.
# A single `×²` is maths. Garbled Hebrew has `×` at every other place.
_MAY_BE_GARBLED = re.compile(
    "[Â-ôвР‚√Γ├](?!(?<=×).(?!×))(?:(?<=[Â-ô])[\\x80-¿Œ-žƒˆ˜–-›€™]|(?<=[вР])[Ђ°µѕ]|(?<=[‚√Γ├])[ÄÇ©§∂º⌐])"
)


@page_rule(
    "placeholder-text",
    WARNING,
    label="page[s] with leftovers of a template or a merge",
    cost=0,
    example={"wiki/concepts/tea.md": "# {{title}}\n\n[Describe the concept in one sentence]"},
)
def placeholder_text(page: Document, _: LintContext) -> Iterator[Hit]:
    """A template's slots or instructions are unfilled, or a merge has left its conflict or talks of the two versions.

    Words in square brackets that are all that a section or a labelled line says are a lead.
    """
    path, text, head = page.path, page.head + page.visible, len(page.head)
    if ("<<<<<<<" in text or ">>>>>>>" in text) and (marker := _CONFLICT.search(text)):
        message = "a merge or sync conflict was never settled; keep one side, and delete the markers"
        yield Hit(path, page.line_at(marker.start() - head), message, "merge")
    slots = [Location(path, page.line_at(start), shorten(slot, 60)) for start, slot in _slots(page)]
    if slots:
        more = f" and {len(slots) - 1:,} more" if len(slots) > 1 else ""
        message = f"left unfilled: {slots[0].text}{more}; write the text, or delete the line"
        yield Hit(path, slots[0].line or 1, message, "slots", slots[1:], cause=_UNFILLED)
    elif slot := next(_bracketed(page), None):
        message = f"{shorten(slot[1], 60)} looks like a template's slot; write the text, or delete the line"
        yield Hit(path, page.line_at(slot.start(1)), message, "slots", cause=_UNFILLED, standing=LEAD)
    if remark := _talk_of_versions(page):
        message = f'"{remark[0]}" is left from a model\'s merge of two versions of the page; write one text of them'
        yield Hit(path, page.line_at(remark.start()), message, "versions")


def _bracketed(document: Document) -> Iterator[re.Match[str]]:
    text = document.visible
    for end in _ENDS_OF_A_SLOT[0].finditer(text):
        start = text.rfind("\n", 0, end.start()) + 1
        if (slot := _BRACKETED.fullmatch(text, start, end.start() + 1)) and f"{slot[1]}:" not in text:
            above, below = text[max(start - 200, 0) : start].rstrip(), text[end.end() : end.end() + 20].lstrip()
            is_a_section = above.rpartition("\n")[2].startswith("#") and below[:1] in ("", "#")
            is_a_phrase = " " in slot[1] or not slot[1].isascii()
            if "**" in slot[0] or (is_a_phrase and (is_a_section or slot.start(1) > start)):
                yield slot


def _talk_of_versions(document: Document) -> re.Match[str] | None:
    """A page may be about versions of something, so it has to name both as the model's instructions did."""
    text = document.visible
    if not any(sign in text for sign in ("ewly generated", "ewly Generated", "新生成")):
        return None
    return _NEW_VERSION.search(text) if _OLD_VERSION.search(text) else None


def _slots(document: Document) -> list[tuple[int, str]]:
    """List the slots with their offsets. The signs of a slot are far quicker to find than the slot."""
    head, text = document.head, document.visible
    has_signs = any(sign in head for sign in ("{", "<", "YYYY")) or bool(_WORDS_IN_BRACKETS.search(head))
    found = [(slot.start() - len(head), slot[1]) for slot in (_SLOT_IN_A_FIELD.finditer(head) if has_signs else ())]
    has_signs = any(end.search(text) for end in _ENDS_OF_A_SLOT)
    patterns = [*[_SLOT_IN_THE_TEXT] * has_signs, *_SLOTS_ANYWHERE]
    found += {slot.start(1): slot[1] for pattern in patterns for slot in pattern.finditer(text)}.items()
    starts = [0, *(heading.end for heading in document.headings)]
    ends = [*(heading.start for heading in document.headings), len(text)]
    for start, end in zip(starts, ends):
        promise = end - start < _SHORT_SECTION and TO_BE_WRITTEN.fullmatch(text[start:end].strip())
        if promise and not document.is_stub:
            found.append((text.index(promise[0], start), promise[0]))
    return sorted(found)


@page_rule(
    "leaked-reasoning",
    WARNING,
    label="page[s] with a model's reasoning or chat",
    cost=0,
    example={"wiki/concepts/tea.md": "<think>The user wants a page on tea.</think>\nTea is a leaf."},
)
def leaked_reasoning(page: Document, _: LintContext) -> Iterator[Hit]:
    """A model's reasoning tags or chat tokens stand outside code, or its reply to the user stands around the page."""
    if "<" in page.head and (in_field := _REASONING.match(page.text_field("title"))):
        message = f"the title holds the model's reasoning, marked by {in_field[0]}; give the page a real title"
        yield Hit(page.path, page.line_of_field("title"), message, "title")
    if tag := next(_tags(page), None):
        message = f"{tag[0]} marks the model's reasoning or chat; delete it, with the passage that it marks"
        yield Hit(page.path, page.line_at(tag.start()), message)
    elif reply := _reply(page):
        message = f'"{shorten(reply[1], 60)}" is the model talking to its user; delete that passage'
        yield Hit(page.path, page.line_at(reply.start(1)), message)


def _tags(document: Document) -> Iterator[re.Match[str]]:
    body = document.body
    tags = list(_CITATION_TOKEN.finditer(body)) if "oaicite" in body or "†" in body else []
    if any(sign in body for sign in ("<", "◁", "INST]", "THINK]")):
        tags += [
            tag for pattern in (_REASONING, _CHAT_TOKEN) for tag in pattern.finditer(body) if _is_in_use(body, tag)
        ]
    return (tag for tag in sorted(tags, key=re.Match.start) if document.masked.text[tag.start()] != HIDDEN)


def _is_in_use(body: str, tag: re.Match[str]) -> bool:
    """A page may be about these tags. One in use opens a line, ends one without a space, or is closed much later."""
    before, after = body[tag.start() - 1 : tag.start()], body[tag.end() : tag.end() + 1]
    if before in ("", "\n") or (after in ("", "\n") and before != " "):
        return True
    closing = _REASONING.search(body, tag.end()) if tag.re is _REASONING and tag[0][1] != "/" else None
    return bool(closing and closing[0][1] == "/" and closing.start() - tag.end() > _LONGEST_MENTION)


def _reply(document: Document) -> re.Match[str] | None:
    text = document.visible
    ends = {len(text), *(section.start for section in document.sections[:1])}
    closings = (_CLOSING_REPLY.search(text, max(end - _ENDING, 0), end) for end in sorted(ends))
    return _OPENING_REPLY.match(text) or _OWN_ACCOUNT.search(text) or next(filter(None, closings), None)


@page_rule(
    "garbled-text",
    WARNING,
    label="page[s] with garbled characters",
    cost=0,
    example={"wiki/concepts/tea.md": "It is served in the cafÃ© at four."},
)
def garbled_text(page: Document, _: LintContext) -> Iterator[Hit]:
    """Text outside code was read in the wrong encoding and saved again, as when `é` has become `Ã©`."""
    text = page.head + page.visible
    if text.isascii() or not _MAY_BE_GARBLED.search(text):
        return
    from ftfy import fix_encoding  # It is slow to import, and seldom needed.

    for number, line in enumerate((page.head + page.masked.text).split("\n"), 1):
        if _MAY_BE_GARBLED.search(line) and (mended := fix_encoding(line)) != line:
            start = next((at for at, pair in enumerate(zip(line, mended)) if pair[0] != pair[1]), 0)
            start -= len(_WORD_SO_FAR.findall(line, max(start - 20, 0), start)[0])
            wrong, right = (shorten(one[start:].partition(" ")[0].replace(HIDDEN, ""), 30) for one in (line, mended))
            if right in line:
                continue  # The line shows both spellings, so it is about this very fault.
            mend = "restore the text, and have every tool read and write UTF-8"
            cause = f"the text was saved in the wrong encoding; {mend}"
            yield Hit(page.path, number, f'"{wrong}" was "{right}" before it was garbled; {mend}', cause=cause)
            return
