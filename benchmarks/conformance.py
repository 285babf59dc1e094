"""Runs llmwiki's lint and eval beside wikiprobe's, and exits 1 on a difference that is not a documented one.

It needs Node 24 on the PATH, and `npm install llm-wiki-compiler@1.3.0`. llmwiki only ever sees copies.
"""

from __future__ import annotations

import argparse
import json
import re
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks.conformance_answers import Answers, ask_llmwiki, ask_wikiprobe
from benchmarks.conformance_projects import DIFFERENCES, EVERY_RULE, Files
from wikiprobe.errors import CannotMeasure
from wikiprobe.text.names import llmwiki_slug

VERSION = "1.3.0"
OUR_OWN_WARNINGS = (
    *("invalid-frontmatter", "unresolved-source", "ambiguous-link", "leaked-reasoning", "stub-page", "near-duplicate"),
    *("fenced-page", "stray-frontmatter", "truncated-page", "repeated-text", "placeholder-text", "unsourced-page"),
    *("odd-language", "malformed-link", "broken-anchor", "broken-footnote", "stale-index"),
    *("unlinked-page", "missing-field", "odd-spelling", "impossible-date", "garbled-text", "borrowed-alias"),
)
_DENOMINATORS = {
    "citation_coverage_percent": "prose paragraphs",
    "citation_precision_percent": "citations",
    "claim_level_citation_rate": "citations",
}
_CODE_SPAN = re.compile(r"`[^`]+`")
_LINK = re.compile(r"\[\[([^\]|]+)")
_COST_OF_A_DEAD_LINK = 4


def disagreements(theirs: Answers, ours: Answers, project: Path) -> list[str]:
    """What differs, once links in code, empty denominators and scores of what is no page are allowed for."""
    expected, found = dict(theirs.metrics), Counter(f for f in ours.findings if f[0] not in OUR_OWN_WARNINGS)
    only_theirs = Counter(theirs.findings) - found
    only_ours = found - Counter(theirs.findings)
    names_in_code: set[str] = set()
    for finding in [finding for finding in only_theirs if finding[0] == "broken-wikilink"]:
        _, _, file, line = finding
        written = (project / file).read_text("utf-8").split("\n")[line - 1]
        in_code = [name for span in _CODE_SPAN.findall(written) for name in _LINK.findall(span)][: only_theirs[finding]]
        only_theirs[finding] -= len(in_code)
        names_in_code.update(map(llmwiki_slug, in_code))
        for score in ("health_score", f"score of {file}"):
            expected[score] += _COST_OF_A_DEAD_LINK * len(in_code) if expected[score] else 0
    expected["dangling"] -= len(names_in_code)
    expected["pages with a score"] = sum(name.startswith("score of ") for name in expected)
    expected.update({metric: None for metric, whole in _DENOMINATORS.items() if not expected[whole]})
    return [
        *(f"only llmwiki finds {rule} in {file}:{line}" for rule, _, file, line in only_theirs.elements()),
        *(f"only wikiprobe finds {rule} in {file}:{line}" for rule, _, file, line in only_ours.elements()),
        *(
            f"{name} should be {expected.get(name)}, and is {ours.metrics.get(name)}"
            for name in {**expected, **ours.metrics}
            if expected.get(name) != ours.metrics.get(name)
        ),
    ]


def _write(folder: Path, files: Files) -> Path:
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text.encode("utf-8"))
    return folder


def _report(subject: str, faults: list[str]) -> bool:
    print(f"{'FAIL' if faults else 'ok  '}  {subject}", *(f"        {fault}" for fault in faults), sep="\n", flush=True)
    return not faults


def _compare(name: str, theirs: Answers, project: Path) -> bool:
    rules = {rule for rule, *_ in theirs.findings}
    size = f"{len(theirs.findings)} findings of {len(rules)} rules, {len(theirs.metrics)} figures"
    return _report(f"{name}: {size}", disagreements(theirs, ask_wikiprobe(project), project))


def _check_differences(package: Path, scratch: Path) -> list[bool]:
    passed = []
    for number, difference in enumerate(DIFFERENCES):
        project = _write(scratch / str(number), difference.files)
        theirs, ours = ask_llmwiki(package, project), ask_wikiprobe(project)
        seen = {name: (theirs.observed(name), ours.observed(name)) for name in difference.answers}
        told = "; ".join(f"{name} {there} there, {here} here" for name, (there, here) in seen.items())
        faults = [] if seen == difference.answers else [f"expected {difference.answers}"]
        passed.append(_report(f"{difference.name}: {told}", faults))
    return passed


def _record(file: Path, answers: Answers) -> None:
    def lines(items: list[Any]) -> str:
        return ",\n".join(f"  {json.dumps(item, ensure_ascii=False)}" for item in items)

    text = f'{{"findings": [\n{lines(answers.findings)}\n], "metrics": [\n{lines(list(answers.metrics.items()))}\n]}}\n'
    file.write_text(text, encoding="utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.conformance", description=__doc__, allow_abbrev=False)
    parser.add_argument("projects", metavar="PROJECT", nargs="*", type=Path, help="more llmwiki projects to compare")
    parser.add_argument("--node-modules", metavar="DIR", type=Path, default="node_modules", help="where npm put it")
    parser.add_argument(
        "--record", metavar="FILE", type=Path, help="save llmwiki's answers, which the tests hold us to"
    )
    args = parser.parse_args()
    package = args.node_modules.resolve() / "llm-wiki-compiler"
    manifest = package / "package.json"
    if not shutil.which("node") or not manifest.is_file() or json.loads(manifest.read_bytes())["version"] != VERSION:
        parser.error(f"needs node on the PATH, and llm-wiki-compiler@{VERSION} in --node-modules")
    for project in args.projects:
        if not (project / "wiki").is_dir():
            parser.error(f"{project} has no wiki/")
    with tempfile.TemporaryDirectory() as scratch:
        project = _write(Path(scratch, "every-rule"), EVERY_RULE)
        theirs = ask_llmwiki(package, project)
        if args.record:
            _record(args.record, theirs)
        passed = [_compare("every shared rule", theirs, project)]
        try:
            passed += [_compare(path.resolve().name, ask_llmwiki(package, path), path) for path in args.projects]
        except CannotMeasure as error:
            parser.error(str(error))
        passed += _check_differences(package, Path(scratch))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
