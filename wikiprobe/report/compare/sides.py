"""The two sides of a comparison, from folders, saved reports or a git revision."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.flags import vault_options
from wikiprobe.framework.invocation import Invocation
from wikiprobe.inputs.files import MAX_FILE_BYTES
from wikiprobe.inputs.json_values import NotJson, parse_json, value_at
from wikiprobe.output.identity import code_hash, scripts_folder
from wikiprobe.output.json_text import FORMAT, Json, json_text
from wikiprobe.output.migration import as_today, spelling_of
from wikiprobe.report.compare.comparison import Side
from wikiprobe.report.conditions import read_conditions
from wikiprobe.report.headlines import headline_numbers
from wikiprobe.report.measure import measure_report
from wikiprobe.report.snapshot import SNAPSHOT_FORMAT, read_snapshot
from wikiprobe.text.paths import index_by
from wikiprobe.text.phrases import count, joined, some
from wikiprobe.vault.files.revision import vault_at
from wikiprobe.vault.layout.options import VaultOptions
from wikiprobe.vault.model import Vault

_SAVE_ONE = "`report.py --vault DIR --json FILE` saves one"


class _Maker(NamedTuple):
    code: Any
    settings: dict[str, Any]
    spelling: Callable[[Any], Any] = as_today


def named_sides(invocation: Invocation, old: str, new: str) -> tuple[Side, Side]:
    """Each is a vault's folder or a saved report. Both are opened before the slow work starts."""
    paths = {"old": old, "new": new}
    saved = {label: _read_report(invocation, label, path) for label, path in paths.items() if not _is_folder(path)}
    vaults = {
        label: invocation.open_vault(path, flag=label.upper(), label=label)
        for label, path in paths.items()
        if label not in saved
    }
    invocation.claim_json_output()
    if not vaults and vault_options(invocation.args) != VaultOptions():
        invocation.warn("layout flags do not apply to saved reports, which keep the layout they were made with")
    if saved:
        _warn_of_other_makers(
            invocation, *(saved[label][1] if label in saved else _own(invocation, label) for label in paths)
        )
    sides = {label: side for label, (side, _) in saved.items()} | _measure(invocation, vaults)
    for spelling in {maker.spelling for _, maker in saved.values()} - {as_today}:
        sides = {name: one._replace(build=read_snapshot(spelling(one.build._asdict()))) for name, one in sides.items()}
    return sides["old"], sides["new"]


def sides_since(invocation: Invocation, revision: str) -> tuple[Side, Side]:
    vault = invocation.open_vault(label="new")
    invocation.claim_json_output()
    with vault_at(vault, revision) as then:
        try:
            old = invocation.open_vault(then.root, label="old", options=then.options, config=False)
        except CannotMeasure as error:
            cause = str(error).replace(f"--vault {then.root}", "the vault").replace(then.root, ".")
            ignored = f"; git does not keep {some(then.unversioned)}" if then.unversioned else ""
            raise CannotMeasure(f"--since {revision}: at that revision, {cause}{ignored}") from None
        sides = _measure(invocation, {"old": old, "new": vault})
    invocation.settings["since"] = then.commit[:7]
    if then.borrowed:
        named = f"{count(len(then.borrowed), 'path')} that git does not keep"
        invocation.warn(f"both builds use today's version of {named}: {some(then.borrowed)}")
    if then.unversioned:
        invocation.warn(f"git does not keep these pages, so they count as added: {some(then.unversioned)}")
    if then.lacks_state:
        invocation.warn("the revision lacks llmwiki's state file, so its lint and health numbers count no stale page")
    return sides["old"], sides["new"]


def _is_folder(path: str) -> bool:
    return os.path.isdir(os.path.expanduser(path))


def _measure(invocation: Invocation, vaults: Mapping[str, Vault]) -> dict[str, Side]:
    if len(vaults) > 1 and (notes := _edited_notes(vaults["old"], vaults["new"])):
        invocation.warn(f"{count(len(notes), 'cited note')} changed too, which `wikiprobe check` shows: {some(notes)}")
    return {
        label: _side(invocation, label, *_as_saved(vault))._replace(settings=vault.settings)
        for label, vault in vaults.items()
    }


def _edited_notes(old: Vault, new: Vault) -> list[str]:
    """A page looks true to a note that was overwritten to fit it."""
    versions = (
        (old.notes.read(path), new.notes.read(path))
        for path in sorted(old.ingested)
        if path in old.notes and path in new.notes
    )
    return [then.path for then, now in versions if then and now and then.body != now.body]


def _as_saved(vault: Vault) -> tuple[Json, Json]:
    """Give the probes' figures and the snapshot as a report holds them, so that a vault equals its report."""
    report = measure_report(vault)
    probes = {name: _without_lists(measured.to_json()) for name, measured in report.measured.items()}
    return probes, parse_json(json_text(report.snapshot))


def _without_lists(data: Json) -> Json:
    return {key: value for key, value in data.items() if not isinstance(value, list)}


def _side(invocation: Invocation, label: str, probes: Json, snapshot: Json) -> Side:
    errors = ((str(error), name) for name, probe in probes.items() if (error := value_at(probe, "error")))
    for error, names in index_by(errors).items():
        invocation.warn(f"{label}: {joined(names)} could not measure, so those numbers are n/a: {error}")
    build = read_snapshot(snapshot)
    return Side(build, headline_numbers(probes), read_conditions(snapshot.get("conditions"), len(build.pages)))


def _read_report(invocation: Invocation, label: str, path: str) -> tuple[Side, _Maker]:
    location, named = os.path.expanduser(path), f"{label.upper()} {path}"
    size = os.path.getsize(location) if os.path.isfile(location) else 0  # a large vault's report is over the limit
    report = _parse(invocation.read_text(label.upper(), path, max(size, 8 * MAX_FILE_BYTES)), named)
    provenance, snapshot = report["provenance"], report.get("snapshot")
    _check_format(report["format"], FORMAT, named)
    if not isinstance(report.get("probes"), dict) or not isinstance(snapshot, dict):
        script = provenance.get("script")
        what = "lacks its probes or its snapshot" if script == "report.py" else f"is the JSON of {script}, not a report"
        raise CannotMeasure(f"{named} {what}: {_SAVE_ONE}")
    _check_format(snapshot.get("format"), SNAPSHOT_FORMAT, named)
    try:
        side = _side(invocation, label, report["probes"], snapshot)
    except ValueError:
        raise CannotMeasure(f"{named}: its snapshot is damaged; {_SAVE_ONE}") from None
    if side.build.skipped and invocation.args.require:
        invocation.gate(f"no gate passes with {count(len(side.build.skipped), 'file')} skipped in the {label} report")
    settings = provenance.get("settings")
    return side, _Maker(provenance.get("sha256"), settings if isinstance(settings, dict) else {}, spelling_of(report))


def _parse(text: str, named: str) -> dict[str, Any]:
    try:
        report = parse_json(text, allow_nan=False)
    except NotJson as error:
        if error.line and text.lstrip().startswith("{"):
            raise CannotMeasure(f"{named} is cut off or damaged at line {error.line}: {_SAVE_ONE}") from None
        report = None
    if not (isinstance(report, dict) and "format" in report and isinstance(report.get("provenance"), dict)):
        raise CannotMeasure(f"{named} is neither a vault's folder nor a report in JSON: {_SAVE_ONE}")
    return report


def _check_format(found: Any, known: int, named: str) -> None:
    if isinstance(found, int) and found > known:
        raise CannotMeasure(f"{named} is in format {found}, newer than this wikiprobe's {known}: update wikiprobe")
    if found != known:
        raise CannotMeasure(f"{named} is in a format that this wikiprobe does not read: {_SAVE_ONE}")


def _own(invocation: Invocation, label: str) -> _Maker:
    """Give what a report of this vault would say about how it was made."""
    return _Maker(code_hash(scripts_folder() / "report.py"), invocation.stamp().settings[label])


def _warn_of_other_makers(invocation: Invocation, old: _Maker, new: _Maker) -> None:
    if old.code != new.code:
        hashes = f"sha256:{str(old.code)[:8]} and sha256:{str(new.code)[:8]}"
        invocation.warn(f"the builds were measured by different code ({hashes}), which may itself change a number")
    differences = [
        f"{name} {json.dumps(value, ensure_ascii=False)} → {json.dumps(new.settings[name], ensure_ascii=False)}"
        for name, value in old.settings.items()
        if value != new.settings.get(name, value)
    ]
    if differences:
        invocation.warn(f"the builds were measured with different settings: {'; '.join(differences)}")
