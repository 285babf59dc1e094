"""One run of eval: what it found, how the history keeps it, and its change from the last comparable one."""

from __future__ import annotations

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from wikiprobe.output.json_text import Json
from wikiprobe.parse.typed_yaml import is_number
from wikiprobe.probes.eval.health import Health
from wikiprobe.probes.eval.support import Support
from wikiprobe.probes.eval.thresholds import ThresholdCheck
from wikiprobe.vault.model import Vault

Run = dict[str, Any]
TRACKED = (
    "health_score",
    "mean_page_health",
    "citation_coverage_percent",
    "citation_precision_percent",
    "claim_level_citation_rate",
    "source_utilization_rate",
    "citation_support_mean",
)
_KEPT_OF_A_LIST = 5
_PAGES_TO_KNOW_A_VAULT_BY = 16
_DETECTED = ("page_folders", "notes")  # a wiki that gains a folder is still the same wiki
_NOT_JUDGED = {"citation_support_mean": None, "citation_judge_errors": None, "citation_support": None}


def _page_keys(vault: Vault) -> set[int]:
    return {zlib.crc32(page.path.encode("utf-8")) for page in vault.pages}


def as_run(report: Mapping[str, Any], provenance: Mapping[str, Any], vault: Vault) -> Run:
    """Keep every figure but only the head of each list, so that a run takes a few kilobytes on any wiki."""
    kept = {key: value for key, value in report.items() if key not in ("source_use", "citations_by_page")}
    settings = {k: v for k, v in provenance["settings"].items() if k not in _DETECTED or getattr(vault.options, k)}
    pages = sorted(_page_keys(vault))[:_PAGES_TO_KNOW_A_VAULT_BY]
    series = {"vault": vault.key, "pages": pages, "settings": settings}
    return {"provenance": provenance, "series": series, **_heads(kept), "citation_support": report["citation_support"]}


def _heads(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _heads(item) for key, item in value.items()}
    return [_heads(item) for item in value[:_KEPT_OF_A_LIST]] if isinstance(value, list) else value


def fault_of_run(run: Run) -> str | None:
    """Say what keeps a line of the history from being read as a run."""
    provenance, series = run.get("provenance"), run.get("series")
    if not isinstance(provenance, dict) or not all(isinstance(provenance.get(key), str) for key in ("time", "sha256")):
        return "no `provenance`"
    if (
        not isinstance(series, dict)
        or not isinstance(series.get("pages"), list)
        or not all(map(is_number, series["pages"]))
    ):
        return "no `series`"
    if run.get("suite") not in ("fast", "full"):
        return "no `suite`"
    faulty = (key for key in TRACKED if key not in run or not (run[key] is None or is_number(run[key])))
    return next((f"`{key}` is not a number" for key in faulty), None)


class Change(NamedTuple):
    delta: dict[str, float | None]  # of each tracked figure
    time: str  # of the earlier run
    same_code: bool


def change(run: Run, earlier: Sequence[Run], vault: Vault) -> Change | None:
    pages = _page_keys(vault)
    last = next((other for other in reversed(earlier) if _comparable(run, other, pages)), None)
    if last is None:
        return None
    delta = {key: None if run[key] is None or last[key] is None else run[key] - last[key] for key in TRACKED}
    then = last["provenance"]
    return Change(delta, then["time"], then["sha256"] == run["provenance"]["sha256"])


def _comparable(run: Run, other: Run, pages: set[int]) -> bool:
    """Runs compare if they had the same settings on the same wiki, and left the same files unread.

    A wiki that has moved, as in CI, is known by still having most of the pages that it had.
    """
    this, that = run["series"], other["series"]
    same_wiki = this["vault"] == that.get("vault") or 2 * len(pages.intersection(that["pages"])) > len(that["pages"])
    unread = other.get("unreadable")
    same_unread = isinstance(unread, dict) and unread.keys() == run["unreadable"].keys()
    return same_wiki and same_unread and this["settings"] == that.get("settings")


@dataclass(frozen=True)
class Evaluation:
    health: Health
    support: Support | None  # with --suite full
    thresholds: ThresholdCheck | None
    change: Change | None = None

    @property
    def warnings(self) -> list[str]:
        return self.health.warnings

    def to_json(self) -> Json:
        return {
            "suite": "full" if self.support else "fast",
            **(self.support.to_json() if self.support else _NOT_JUDGED),
            **self.health.to_json(),
            "thresholds": self.thresholds._asdict() if self.thresholds else None,
            "delta": self.change.delta if self.change else None,
            "compared_with": {"time": self.change.time, "same_code": self.change.same_code} if self.change else None,
        }

    @classmethod
    def from_json(cls, data: Json) -> Evaluation:
        support, thresholds, earlier = data["citation_support"], data["thresholds"], data["compared_with"]
        return cls(
            Health.from_json(data),
            Support.from_json(support) if support else None,
            ThresholdCheck(**thresholds) if thresholds else None,
            Change(data["delta"], **earlier) if earlier else None,
        )
