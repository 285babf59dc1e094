"""What to write in a link so that it opens a given file. Each is tried on the real reader, so it is a promise."""

from __future__ import annotations

from functools import cache
from urllib.parse import quote

from wikiprobe.parse import markdown
from wikiprobe.text.names import last_segment, without_md
from wikiprobe.text.paths import folder_of, path_from, prefix
from wikiprobe.vault.layout.usual_names import is_main_file
from wikiprobe.vault.links.reader import Link
from wikiprobe.vault.links.resolver import EXACT
from wikiprobe.vault.model import Vault

_ESCAPED_IN_A_DESTINATION = str.maketrans({character: quote(character) for character in " ()<>%#?|\"'"})


def label_to_keep(link: Link, target: str) -> str:
    """A bare wikilink shows its target, so a new target would change the words of the sentence."""
    body = link.document.body
    if link.start < 0 or body[link.start : link.end] != f"[[{link.target}]]" or body.endswith("!", 0, link.start):
        return ""
    if "/" in link.target or " " not in link.target or link.target == last_segment(target):
        return ""
    is_in_a_table = link.document.text_of_line(link.line).lstrip("> ").startswith("|")
    return "\\" * is_in_a_table + f"|{link.target}"


class Relinker:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self._target = cache(self._find_target)

    def target_for(self, link: Link, path: str) -> str | None:
        """For a wikilink. A bare name stays bare if it can, and in llmwiki must. A name with `#` or `|` has none."""
        folder, whole = folder_of(link.file), without_md(path)
        target = self._target(path, folder, "/" not in link.target and not is_main_file(path))
        if not target or not link.is_wikilink or self._vault.compiler.links_by_slug:
            return target
        if link.target.startswith(("./", "../")):
            relative = path_from(folder, whole)
            return relative if relative.startswith("../") else "./" + relative
        wiki = self._vault.layout.wiki
        return whole if wiki and link.target.startswith(prefix(wiki)) else target

    def as_written(self, link: Link, path: str, target: str) -> str | None:
        """None if a field would break, or the file's name cannot be written."""
        if "\\" in path:  # the listing spells out the bytes of a name that is not UTF-8
            return None
        if link.is_wikilink:
            return None if link.start < 0 and set(target) & set("\"'\\,:") else target
        address = self._address(link, path)
        opened = self._vault.resolver.resolve(address, folder_of(link.file), is_wikilink=False)
        return address.translate(_ESCAPED_IN_A_DESTINATION) if opened.path == path else None

    def _address(self, link: Link, path: str) -> str:
        """For a Markdown link, in its own style: from its folder, or from the root that it counts from."""
        if not link.target.startswith("/"):
            relative = path_from(folder_of(link.file), path)
            return "./" + relative if link.target.startswith("./") and not relative.startswith("../") else relative
        addresses = self._vault.resolver.addresses
        roots = [root for root in addresses.roots if addresses.from_root(root, path)]
        first_step = link.target.lstrip("/").partition("/")[0]
        root = next((root for root in roots if addresses.at(prefix(root) + first_step)), roots[0])
        return addresses.from_root(root, path) or path

    def _find_target(self, path: str, folder: str, is_bare: bool) -> str | None:
        whole, resolve = without_md(path), self._vault.resolver.resolve
        text = f"[[{whole}]]"
        if [markdown.link_target(raw) for _, _, raw in markdown.links(text, markdown.mask(text).text)] != [whole]:
            return None
        if self._vault.compiler.links_by_slug and path in self._vault.page_at:
            return last_segment(whole) if resolve(last_segment(whole), folder).path == path else None
        for short in [*[last_segment(whole)] * is_bare, self._vault.page_id(path)]:
            found = resolve(short, folder)
            if (found.status, found.path) == (EXACT, path) and len(
                self._vault.resolver.paths.matches(short, folder)
            ) == 1:
                return short
        return whole if resolve(whole, folder).path == path else None
