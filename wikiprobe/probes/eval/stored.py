"""What eval has stored: where it is, the --show views, and --clear-cache."""

from __future__ import annotations

import os
from collections import Counter
from typing import Any, NamedTuple

from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.invocation import Invocation
from wikiprobe.framework.model_flags import open_cache
from wikiprobe.models.cache import Cache, Verdict
from wikiprobe.output.history import History, read_history
from wikiprobe.probes.eval.runs import TRACKED, Evaluation, Run, fault_of_run
from wikiprobe.probes.eval.show import show_evaluation, show_judgement, when
from wikiprobe.probes.eval.support import SCORES, SUPPORT, Judgement
from wikiprobe.text.names import fold, nfc, without_md
from wikiprobe.text.phrases import count, figure, out_of_100, percent, some
from wikiprobe.user_folders import state_folder
from wikiprobe.vault.model import Vault

_RUNS_SHOWN = 10


class StoredView(NamedTuple):
    """What was stored as JSON, and is passed on as it is."""

    data: dict[str, Any]

    def to_json(self) -> dict[str, Any]:
        return self.data


def history_location(invocation: Invocation, vault: Vault) -> str:
    if invocation.args.history is not None:
        return invocation.claim_output("--history", invocation.args.history)
    location = os.path.join(state_folder(), "history", f"{vault.key}.jsonl")
    invocation.refuse_inside_vault("--history", location)
    return invocation.claim_output("--history", location) if os.path.isfile(location) else location


def warn_of_damage(invocation: Invocation, location: str, history: History) -> None:
    if history.damaged:
        lines = some([f"line {number} ({cause})" for number, cause in history.damaged.items()])
        invocation.warn(f"the history {os.path.basename(location)} is damaged; left in place and passed over: {lines}")


def show_stored(invocation: Invocation, vault: Vault) -> StoredView:
    views = {"report": _last_report, "history": _history, "judgements": _judgements, "cache": _cache}
    return StoredView(views[invocation.args.show](invocation, vault))


def _runs(invocation: Invocation, vault: Vault) -> list[Run]:
    location = history_location(invocation, vault)
    history = read_history(location, fault_of_run)
    warn_of_damage(invocation, location, history)
    if not history.records:
        damage = "".join(f" (line {number}: {cause})" for number, cause in list(history.damaged.items())[:1])
        raise CannotMeasure(f"the history holds no run{damage}: run eval without --show first, or check --history")
    return history.records


def _last_report(invocation: Invocation, vault: Vault) -> dict[str, Any]:
    run = _runs(invocation, vault)[-1]
    then = run.pop("provenance")
    del run["series"]
    invocation.text.block(f"The run of {when(then['time'])}, on wiki sha256:{str(then.get('wiki_sha256'))[:8]}")
    try:
        show_evaluation(Evaluation.from_json(run), invocation.text, has_history=True)
    except (LookupError, TypeError, ValueError, AttributeError):
        raise CannotMeasure("the last run in the history is incomplete; --show history lists its figures") from None
    return {"stored": then, **run}


def _history(invocation: Invocation, vault: Vault) -> dict[str, Any]:
    runs, most = _runs(invocation, vault), invocation.args.n
    chosen = runs[-most:] if most else runs
    shown = chosen if most or invocation.args.verbose else chosen[-_RUNS_SHOWN:]
    header = ["time", "wiki", "suite", "health", "by page", "coverage", "precision", "claim-level", "used", "support"]
    invocation.text.table(header, map(_history_row, shown), f"The last {len(shown):,} of {count(len(runs), 'run')}")
    return {"stored_runs": len(runs), "runs": [{k: v for k, v in run.items() if k != "series"} for run in chosen]}


def _history_row(run: Run) -> list[str]:
    health, by_page, coverage, precision, claim_level, used, support = (run[key] for key in TRACKED)
    shares = [coverage and coverage / 100, precision and precision / 100, claim_level, used]
    stamp = run["provenance"]
    start = [when(stamp["time"]), str(stamp.get("wiki_sha256"))[:8], run["suite"]]
    return [*start, figure(health), out_of_100(by_page), *map(percent, shares), figure(support, 2)]


def _verdicts(cache: Cache, vault: Vault) -> list[Verdict]:
    """List this vault's verdicts, the oldest first. A pair that has moved is listed once, at its latest place."""
    owner = vault.key
    return list({v.key: v for v in cache.verdicts(SUPPORT.name) if v.about.get("owner") == owner}.values())


def _stored_verdicts(invocation: Invocation, vault: Vault) -> list[Verdict]:
    cache = open_cache(invocation)
    verdicts = _verdicts(cache, vault)
    if cache.problem:
        raise CannotMeasure(f"cannot read the cache: {cache.problem}")
    return verdicts


def _judgements(invocation: Invocation, vault: Vault) -> dict[str, Any]:
    args = invocation.args
    stored = [
        {
            **{key: value for key, value in v.about.items() if key != "owner"},
            **v.reply,
            "model": os.path.basename(v.model),
            "time": v.time,
        }
        for v in _stored_verdicts(invocation, vault)
    ]
    chosen = [
        j for j in stored if args.score in (None, j["score"]) and (not args.page or _is_page(j["file"], args.page))
    ]
    chosen = chosen[-args.n :] if args.n else chosen
    invocation.text.block(f"{len(chosen):,} of {count(len(stored), 'stored judgement')}")
    for judgement in chosen:
        show_judgement(Judgement.from_json(judgement), judgement["model"], invocation.text)
    return {"stored_judgements": len(stored), "judgements": chosen}


def _is_page(file: str, name: str) -> bool:
    """A page goes by its path or a tail of it, and a draft also by its slug."""
    draft = file.removesuffix(".json")
    spellings = [without_md(file)] if draft == file else [file, draft, draft.rpartition("-")[0]]
    return any(fold("/" + spelling).endswith(fold("/" + without_md(nfc(name)))) for spelling in spellings)


def _cache(invocation: Invocation, vault: Vault) -> dict[str, Any]:
    verdicts = _stored_verdicts(invocation, vault)
    scores = {name: sum(verdict.reply["score"] == score for verdict in verdicts) for score, name in SCORES.items()}
    models = dict(sorted(Counter(os.path.basename(verdict.model) for verdict in verdicts).items()))
    pages = sorted(Counter(v.about["file"] for v in verdicts).items(), key=lambda item: (-item[1], item[0]))
    rows = [(name.replace("_", " "), number) for name, number in scores.items()]
    rows += [(f"by {model}", number) for model, number in models.items()]
    invocation.text.figures([("stored judgements", figure(len(verdicts))), *((f"  {k}", figure(n)) for k, n in rows)])
    invocation.text.worst("By page", ["judgements", "page"], pages, lambda item: item[::-1])
    return {"stored_judgements": len(verdicts), **scores, "models": models, "pages": dict(pages)}


def clear_cache(invocation: Invocation, vault: Vault) -> StoredView:
    cache = open_cache(invocation)
    verdicts = _verdicts(cache, vault)
    cache.forget(verdicts)
    invocation.text.note(f"Cleared {count(len(verdicts), 'stored judgement')}.")
    return StoredView({"cleared": len(verdicts)})
