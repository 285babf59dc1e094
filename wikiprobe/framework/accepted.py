"""The findings and actions that an owner has set aside in wikiprobe.toml."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection

from wikiprobe.stats import grouped
from wikiprobe.text.names import fold, without_md
from wikiprobe.text.phrases import did_you_mean, some
from wikiprobe.vault.layout.set_aside import exclusion
from wikiprobe.vault.layout.settings import Accept, SettingsFile


class Accepted:
    """It keeps count of what each entry has covered."""

    def __init__(self, settings: SettingsFile | None) -> None:
        self._settings = settings
        self._files = {entry: exclusion([entry.file]) for entry in (settings.accepts if settings else ())}
        self._by_name = grouped((entry.rule or entry.kind, entry) for entry in self._files)
        self.uses: Counter[Accept] = Counter()

    def require_known(self, key: str, known: Collection[str]) -> None:
        """`key` is `rule` or `kind`."""
        for name in (getattr(entry, key) for entry in self._files):
            if self._settings and name and name not in known:
                hint = did_you_mean(name, list(known))
                raise self._settings.problem("[[accept]]", f"no {key} {name}; {hint}")

    def covers(self, name: str, file: str, subject: str = "") -> bool:
        """`name` is a rule's or a kind's."""
        covering = [
            entry
            for entry in self._by_name.get(name, ())
            if self._files[entry](file) and (not entry.subject or _plain(entry.subject) == _plain(subject))
        ]
        self.uses.update(covering)
        return bool(covering)

    def stale(self, among: Collection[str]) -> list[Accept]:
        """List the entries for these rules or kinds that have covered nothing."""
        return [entry for entry in self._files if (entry.rule or entry.kind) in among and not self.uses[entry]]


def stale_warnings(stale: list[Accept]) -> list[str]:
    named = some(list(map(str, stale)), 10)
    return [f"these [[accept]] entries match nothing, so delete or correct them: {named}"] if stale else []


def _plain(subject: str) -> str:
    return fold(without_md(subject.removeprefix("[[").removesuffix("]]")))
