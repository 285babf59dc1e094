"""Rules about files that are not pages."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from wikiprobe.inputs.files import Unreadable
from wikiprobe.probes.lint.context import LintContext
from wikiprobe.probes.lint.rule import DERIVED_VIEW, ERROR, LLMWIKI, WARNING, Hit, vault_rule
from wikiprobe.text.phrases import count, some
from wikiprobe.vault.compilers.llmwiki.embeddings import (
    PENDING_FILE,
    QUARANTINE_ATTEMPTS,
    QUARANTINE_FILE,
)

_A_PAGE = {"wiki/concepts/tea.md": "A leaf."}


@vault_rule(
    "pending-embeddings",
    WARNING,
    label="embedding[s] that [is|are] behind",
    cost=1,
    scope=LLMWIKI,
    tier=DERIVED_VIEW,
    example={**_A_PAGE, PENDING_FILE: '["concepts/tea"]'},
)
def pending_embeddings(context: LintContext) -> Iterator[Hit]:
    """Pages wait for new embeddings, or their list cannot be read."""
    try:
        waiting = sorted(context.vault.compiler.attempts(PENDING_FILE))
    except Unreadable as error:
        yield Hit(PENDING_FILE, 1, f"embeddings-refresh-unavailable: {error}", "unavailable")
        return
    if waiting:
        pages = f"{count(len(waiting), 'page')} ({some(waiting)})"
        yield Hit(PENDING_FILE, 1, f"embeddings-refresh-pending: search is behind for {pages}; compile again")


@vault_rule(
    "quarantined-embeddings",
    WARNING,
    label="embedding[s] that failed",
    cost=1,
    scope=LLMWIKI,
    tier=DERIVED_VIEW,
    example={**_A_PAGE, QUARANTINE_FILE: '[{"pageId": "concepts/tea", "attempts": 5}]'},
)
def quarantined_embeddings(context: LintContext) -> Iterator[Hit]:
    """llmwiki has given up embedding some pages, or their list cannot be read.

    Pending pages that have failed five times count too.
    """
    try:
        given_up = set(context.vault.compiler.attempts(QUARANTINE_FILE))
    except Unreadable as error:
        yield Hit(QUARANTINE_FILE, 1, f"embeddings-quarantine-unavailable: {error}", "unavailable")
        return
    file = QUARANTINE_FILE if given_up else PENDING_FILE
    with suppress(Unreadable):  # `pending-embeddings` reports that.
        pending = context.vault.compiler.attempts(PENDING_FILE)
        given_up.update(page for page, attempts in pending.items() if attempts >= QUARANTINE_ATTEMPTS)
    if given_up:
        pages = f"{count(len(given_up), 'page')} ({some(sorted(given_up))})"
        yield Hit(file, 1, f"embeddings-refresh-quarantined: embedding keeps failing for {pages}")


@vault_rule(
    "unreadable-state",
    ERROR,
    label="compiler file[s] that cannot be read",
    cost=0,
    scope=LLMWIKI,
    example={**_A_PAGE, ".llmwiki/state.json": '{"version": 1, "sour'},
)
def unreadable_state(context: LintContext) -> Iterator[Hit]:
    """llmwiki's state, schema, profile or configuration, or a draft, is corrupt.

    The rules that need the file do not run. No baseline and no `--ignore` turns this into a pass.
    """
    for path, cause in context.vault.compiler.corrupt.items():
        yield Hit(path, 1, f"{cause}; mend the file, or restore it")


@vault_rule(
    "unreadable-file",
    ERROR,
    label="file[s] that cannot be read",
    cost=0,
    example={**_A_PAGE, "wiki/concepts/photo.md": "\0\1\2\3"},
)
def unreadable_file(context: LintContext) -> Iterator[Hit]:
    """A page or note is binary, over 32 MiB, a broken symbolic link, or may not be read.

    It is in no figure. No baseline and no `--ignore` turns this into a pass, but `--exclude-path` does.
    """
    for path, cause in context.skipped.items():
        yield Hit(path, 1, f"{cause}; mend the file, or leave it out with --exclude-path")
