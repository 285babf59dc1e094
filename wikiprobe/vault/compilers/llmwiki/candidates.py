"""Review candidates: drafts of pages that wait for approval."""

from __future__ import annotations

import hashlib
import os
from typing import NamedTuple

from wikiprobe.errors import reason
from wikiprobe.inputs.files import Unreadable, decode, read_bytes
from wikiprobe.inputs.json_values import expect, expect_texts
from wikiprobe.parse.document import Document
from wikiprobe.parse.markdown.sections import SectionTitles
from wikiprobe.text.names import nfc, without_lone_surrogates
from wikiprobe.vault.files.store import Store

CANDIDATES_FOLDER = ".llmwiki/candidates"


class Candidate(NamedTuple):
    file: str
    id: str
    slug: str
    target: str  # It would become this page, such as `concepts/tea`.
    is_typed: bool
    generated_at: str | None
    text: str  # This is the whole page, with its frontmatter.
    source_hashes: dict[str, str]  # These are as they were when the draft was written.

    @property
    def content_hash(self) -> str:
        return hashlib.sha256(self._utf8()).hexdigest()

    def revision(self, root: str) -> str:
        """Hash its file, byte for byte. Raises Unreadable."""
        return hashlib.sha256(read_bytes(os.path.join(root, self.file))).hexdigest()

    def page(self) -> Document:
        """Raises Unreadable."""
        return Document(self.file, decode(self._utf8()).text, SectionTitles())

    def _utf8(self) -> bytes:
        return without_lone_surrogates(self.text).encode("utf-8")


def candidate_files(store: Store) -> list[str]:
    try:
        return store.writer_json_files(CANDIDATES_FOLDER)
    except OSError as error:
        raise Unreadable(reason(error)) from None


def read_candidate(store: Store, path: str) -> Candidate:
    data = expect(store.writer_json(path), dict, "the file")
    name, _, slug, text = (expect(data.get(key), str, f"`{key}`") for key in ("id", "title", "slug", "body"))
    expect_texts(data.get("sources"), "`sources`")
    hashes = {
        nfc(source): expect(expect(entry, dict, f"the state of {source}").get("hash"), str, f"`hash` of {source}")
        for source, entry in expect(data.get("sourceStates") or {}, dict, "`sourceStates`").items()
    }
    page_type, written = data.get("targetEntityType"), data.get("generatedAt")
    target = f"{page_type or ('queries' if data.get('targetDirectory') == 'queries' else 'concepts')}/{slug}"
    return Candidate(
        path, name, slug, target, bool(page_type), written if isinstance(written, str) else None, text, hashes
    )
