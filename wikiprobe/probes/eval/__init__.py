"""How healthy, and better or worse than last time?

  health score      100, less 4 for each dead link, broken citation or duplicate, 2 for a contradiction and 1 for
                    most other findings of lint. It is 0 after 25 dead links, whatever the wiki's size
  mean page health  the same score for each page, averaged: the figure to watch on a large wiki
  coverage          prose paragraphs with a citation
  precision         citations whose file and lines exist
  claim-level       citations that name lines
  utilization       sources that some page cites, or, without citation markers, lists as its origin
  support           with --suite full: a model's score, 0 to 2, of whether the cited lines bear out the paragraph

Each run joins a history, and is shown with its change from the last run with the same settings.
A violated threshold, or a corrupt file of llmwiki's, is exit 1.

Without --suite full it cannot tell whether a citation supports its paragraph, and with it only on a sample.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.flags import add_vault_flags, whole_number
from wikiprobe.framework.invocation import Invocation, Result
from wikiprobe.framework.model_flags import add_judge_flags, judge_is_wanted, open_judge
from wikiprobe.framework.probe import Probe, Program, Results
from wikiprobe.inputs.files import Unreadable
from wikiprobe.models.judge import Judge, require_most
from wikiprobe.output.history import History, NotWritten, append_to_history
from wikiprobe.probes import lint
from wikiprobe.probes.eval.drafts import JUDGE_ERROR, measure_drafts
from wikiprobe.probes.eval.health import measure_health
from wikiprobe.probes.eval.runs import Evaluation, Run, as_run, change, fault_of_run
from wikiprobe.probes.eval.show import show_drafts, show_evaluation
from wikiprobe.probes.eval.stored import clear_cache, history_location, show_stored, warn_of_damage
from wikiprobe.probes.eval.support import SUPPORT, live_pairs, measure_support, pair_hashes
from wikiprobe.probes.eval.thresholds import THRESHOLDS_FILE, check_thresholds, parse_thresholds, scale_warnings
from wikiprobe.probes.eval.unchecked import unchecked_health, unchecked_support
from wikiprobe.text.phrases import count
from wikiprobe.vault.model import Vault

_CLASHES = {"--candidates": ["--thresholds"], "--show": ["--thresholds", "--candidates", "--clear-cache"]}
_VIEWS_OF = {"--n": ["history", "judgements"], "--score": ["judgements"], "--page": ["judgements"]}


def _add_arguments(parser: ArgumentParser) -> None:
    add_vault_flags(parser)
    add = parser.add_argument_group("evaluation").add_argument
    add("--suite", choices=["fast", "full"], default="fast", help="full: also have a model judge citations")
    add("--sample", metavar="N", type=whole_number(1), default=20, help="claim–span pairs to judge (default: 20)")
    add("--thresholds", metavar="FILE", help=f"bounds that the run must keep (default: {THRESHOLDS_FILE})")
    add("--candidates", action="store_true", help="assess llmwiki's pending drafts instead of the pages")
    add = parser.add_argument_group("what is stored").add_argument
    add("--history", metavar="FILE", help="where runs are kept (default: in your state folder, by vault)")
    add("--no-history", action="store_true", help="do not record this run, or compare it")
    add("--show", choices=["report", "history", "judgements", "cache"], help="read back, and measure nothing")
    add("--n", metavar="N", type=whole_number(1), help="only the latest N runs or judgements")
    add("--score", type=int, choices=[0, 1, 2], help="only judgements with this score")
    add("--page", metavar="NAME", help="only judgements of this page")
    add("--clear-cache", action="store_true", help="forget this vault's judgements; with --suite full, judge anew")
    add_judge_flags(parser, to="judge citations; the same as --suite full")


def _run(invocation: Invocation) -> Result:
    args = invocation.args
    _refuse_clashes(args)
    if args.llm_judge:
        args.suite = "full"
    only_clears = args.clear_cache and args.suite == "fast"
    vault = invocation.open_vault(may_be_empty=bool(args.candidates or args.show or only_clears))
    if args.show:
        return show_stored(invocation, vault)
    if only_clears:
        return clear_cache(invocation, vault)
    invocation.settings["suite"] = args.suite
    return _assess_drafts(invocation, vault) if args.candidates else _evaluate(invocation, vault)


def _refuse_clashes(args: Namespace) -> None:
    def given(flag: str) -> bool:
        value = getattr(args, flag[2:].replace("-", "_"))
        return value is not None and value is not False

    for flag, others in _CLASHES.items():
        if given(flag) and (other := next(filter(given, others), None)):
            raise CannotMeasure(f"{flag} does not go with {other}: leave one out")
    for flag, views in _VIEWS_OF.items():
        if given(flag) and args.show not in views:
            raise CannotMeasure(f"{flag} needs --show {' or '.join(views)}")


def _open_judge(invocation: Invocation, vault: Vault) -> Judge | None:
    if invocation.args.suite == "fast" and not judge_is_wanted(invocation):
        return None
    invocation.settings["sample"] = invocation.args.sample
    judge = open_judge(invocation, SUPPORT)
    if invocation.args.clear_cache:
        clear_cache(invocation, vault)
    return judge


def _assess_drafts(invocation: Invocation, vault: Vault) -> Result:
    if not vault.compiler.has_project:
        raise CannotMeasure("--candidates needs an llmwiki project, and this vault has no .llmwiki/")
    drafts = measure_drafts(vault, _open_judge(invocation, vault), invocation.args.sample, vault.key)
    show_drafts(drafts, invocation.text)
    if drafts.corrupt:
        invocation.gate(*(f"{path}: {cause}" for path, cause in drafts.corrupt.items()))
    if errors := drafts.statuses[JUDGE_ERROR]:
        invocation.gate(f"the judge failed on {count(errors, 'pair')}")
    return drafts


def _evaluate(invocation: Invocation, vault: Vault) -> Result:
    args = invocation.args
    bounds = _read_thresholds(invocation, vault)
    history = None if args.no_history else history_location(invocation, vault)
    judge = _open_judge(invocation, vault)
    linted = Results(vault).measure(lint.PROBE)
    context, health = linted.context, measure_health(vault, linted)
    invocation.warn(*scale_warnings(bounds))
    support = None
    if judge:
        hashes = pair_hashes(live_pairs(context), context.cited)
        support = measure_support(hashes, context.cited, judge, args.sample, vault.key)
        require_most(len(support.scores), [one.reason for one in support.judgements if one.score is None], "pair")

    checked = check_thresholds(bounds, health, support)
    unchecked = [*unchecked_health(health, vault), *(unchecked_support(support, context) if support else ())]
    invocation.note_unchecked(lambda: unchecked)
    invocation.caveat(*checked.skipped)
    if bounds or context.vault.compiler.faults:
        invocation.gate(
            *checked.violations.values(), *context.vault.compiler.faults, unchecked=checked.hangs_on(unchecked)
        )
    evaluation = Evaluation(health, support, checked if bounds else None)
    recorded = None if history is None else _record(invocation, history, evaluation, vault)
    show_evaluation(recorded or evaluation, invocation.text, has_history=recorded is not None)
    return recorded or evaluation


def _read_thresholds(invocation: Invocation, vault: Vault) -> dict[str, float]:
    path = invocation.args.thresholds
    if path is not None:
        bounds = parse_thresholds(invocation.read_text("--thresholds", path), f"--thresholds {path}")
        if not bounds:
            raise CannotMeasure(f"--thresholds {path} sets none; write lines such as `health_score: 85`")
        return bounds
    try:
        text = vault.compiler.read_text(THRESHOLDS_FILE)
    except Unreadable as error:
        raise CannotMeasure(f"{THRESHOLDS_FILE}: {error}; mend it, or name another with --thresholds") from None
    bounds = {} if text is None else parse_thresholds(text, THRESHOLDS_FILE)
    if text is not None and not bounds:
        invocation.warn(f"{THRESHOLDS_FILE} sets no threshold")
    return bounds


def _record(invocation: Invocation, location: str, evaluation: Evaluation, vault: Vault) -> Evaluation | None:
    """Append the run, and give it with its change. Failing to write is an error only if the user named the file."""
    invocation.claim_json_output()  # a run that is about to be refused is not recorded
    provenance = invocation.stamp().to_json()

    def with_change(earlier: History) -> Run:
        nonlocal evaluation
        warn_of_damage(invocation, location, earlier)
        if earlier.ends_damaged and any(text.strip().startswith("delta.") for text in invocation.args.require):
            invocation.gate("the last run in the history is damaged, so the change from it is not known")
        this = as_run(evaluation.to_json(), provenance, vault)
        evaluation = replace(evaluation, change=change(this, earlier.records, vault))
        return as_run(evaluation.to_json(), provenance, vault)

    try:
        append_to_history(location, fault_of_run, with_change)
    except NotWritten as error:
        if invocation.args.history is not None:
            raise
        invocation.warn(f"{error}; this run was not recorded (see --history and --no-history)")
        return None
    return evaluation


PROBE = Probe(
    measure=measure_health,
    own_program=Program(_add_arguments, _run),
    builds_on=[lint.PROBE],
    unchecked=unchecked_health,
    headlines={"health_score": "health_score", "mean_page_health": "mean_page_health"},
)
