"""--at REV: the command reads a temporary copy of the revision, and that revision's settings."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.invocation import Past
from wikiprobe.text.phrases import count, some
from wikiprobe.vault.files.revision import Revision, vault_at
from wikiprobe.vault.layout.options import VaultOptions
from wikiprobe.vault.reader import read_vault


@contextmanager
def past_vault(root: str, args: Namespace) -> Iterator[Past]:
    if args.staged:
        raise CannotMeasure("--at does not go with --staged: leave one out")
    # Today's vault only tells which of the files that git ignores are pages. Its layout may differ from the flags'.
    today = read_vault(root, VaultOptions(), config=False, or_plain_folder=True, may_be_empty=True)
    with vault_at(today, args.at, "--at") as then:
        try:
            yield Past(today, then, list(_caveats(then)))
        except CannotMeasure as error:
            cause = str(error).replace(then.root, os.path.normpath(root))
            unkept = f"; git does not keep {some(then.unversioned)}" if then.unversioned else ""
            raise CannotMeasure(f"at {then.commit[:7]}: {cause}{unkept}") from None


def _caveats(then: Revision) -> Iterator[str]:
    if then.borrowed:
        paths = count(len(then.borrowed), "path")
        yield f"--at uses today's version of {paths} that git does not keep: {some(then.borrowed)}"
    if then.unversioned:
        yield f"git does not keep these pages, so --at leaves them out: {some(then.unversioned)}"
    if then.lacks_state:
        yield "the revision lacks llmwiki's state file, so no page counts as stale"
