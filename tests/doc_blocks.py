"""Runs the ```console blocks of a page. `python tests/doc_blocks.py [PAGE...]` rewrites the output that is out of date.

In a block, `$ ` starts a command, which may go on behind a backslash or in a here-document. The lines after it are
what it prints, standard error included; a line `...` stands for any number of lines. A page's commands share one shell
and one scratch folder, which looks like a checkout. Commit, code hash and time are not compared.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

PROJECT = Path(__file__).resolve().parent.parent
ELISION = "..."

_BLOCK = re.compile(r"^( *)```console\n(.*?)^\1```$", re.M | re.S)
_HERE_DOCUMENT = re.compile(r"<<\s*['\"]?(\w+)")
_VOLATILE = re.compile(
    r"(?<=\.py · )\S+ · sha256:\w{8}"
    r"|\d{4}-\d\d-\d\d[ T]\d\d:\d\d(?::\d\d)?(?: ?[+-]\d\d:?\d\d|Z)?"
    r'|"(?:commit|dirty|sha256)": [^,\n]+'
)
# Ends a command's output with its exit status, and leaves that status for a following `echo $?`.
_END_OF_COMMAND = r"""_status=$?; printf '\036%s\036' $_status; (exit $_status)"""


class Example(NamedTuple):
    command: str
    shown: list[str]
    start: int  # the index of the page's line at which `shown` starts
    indent: str


class Printed(NamedTuple):
    lines: list[str]
    status: int


def pages():
    return [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md")), *sorted(PROJECT.glob("examples/**/README.md"))]


def examples(text):
    found = []
    for block in _BLOCK.finditer(text):
        indent, first = block[1], text.count("\n", 0, block.start(2))
        lines = [line.removeprefix(indent) for line in block[2].split("\n")[:-1]]
        if not lines or not lines[0].startswith("$ "):
            raise ValueError(f"line {first + 1}: a console block starts with `$ `")
        at = 0
        while at < len(lines):
            start = _end_of_command(lines, at)
            end = next((i for i in range(start, len(lines)) if lines[i].startswith("$ ")), len(lines))
            found.append(Example("\n".join(lines[at:start])[2:], lines[start:end], first + start, indent))
            at = end
    return found


def _end_of_command(lines, at):
    last = at
    while lines[last].endswith("\\"):
        last += 1
    if here := _HERE_DOCUMENT.search(" ".join(lines[at : last + 1])):
        last = lines.index(here[1], last)
    return last + 1


def run(commands):
    if not commands:
        return []
    script = "".join(f"{command}\n{_END_OF_COMMAND}\n" for command in commands)
    with tempfile.TemporaryDirectory() as scratch:
        done = subprocess.run(
            ["bash", "-c", script],
            cwd=_checkout(Path(scratch, "wikiprobe")),
            env=_environment(Path(scratch)),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
    *parts, rest = done.stdout.decode("utf-8").split("\x1e")
    if len(parts) != 2 * len(commands):
        raise ValueError(f"the shell ended at `{commands[len(parts) // 2]}`: {rest}")
    return [Printed(_tidy(text.split("\n")), int(status)) for text, status in zip(parts[::2], parts[1::2])]


def _checkout(folder):
    shutil.copytree(PROJECT / "examples", folder / "examples")
    for code in (*PROJECT.glob("*.py"), PROJECT / "wikiprobe", PROJECT / "benchmarks"):
        (folder / code.name).symlink_to(code)
    return folder


def _environment(scratch):
    python, programs = shlex.quote(sys.executable), scratch / "bin"
    programs.mkdir()
    for name, program in {"python": python, "python3": python, "wikiprobe": f"{python} -m wikiprobe"}.items():
        (programs / name).write_text(f'#!/bin/sh\nexec {program} "$@"\n', encoding="utf-8")
        (programs / name).chmod(0o755)
    return {
        **{name: value for name, value in os.environ.items() if not name.startswith(("WIKIPROBE_", "GIT_"))},
        "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": str(PROJECT),
        "COLUMNS": "120",
        "WIKIPROBE_CACHE_DIR": str(scratch / "cache"),
        "WIKIPROBE_STATE_DIR": str(scratch / "state"),
        "GIT_CONFIG_GLOBAL": os.devnull,
        **{f"GIT_{role}_{field}": "docs" for role in ("AUTHOR", "COMMITTER") for field in ("NAME", "EMAIL")},
    }


def _tidy(lines):
    lines = [line.rstrip() for line in lines]
    while lines and not lines[-1]:
        lines.pop()
    return lines


def _steady(line):
    return _VOLATILE.sub("*", line)


def matches(shown, lines):
    pattern = "".join(r"(?:.*\n)*?" if s.strip() == ELISION else re.escape(_steady(s)) + "\n" for s in _tidy(shown))
    return re.fullmatch(pattern, "".join(_steady(line) + "\n" for line in lines)) is not None


def updated(shown, lines):
    """`lines`, elided where `shown` is: each stretch that it shows gives way to the most similar one."""
    stretches = [[]]
    for line in _tidy(shown):
        if line.strip() == ELISION:
            stretches.append([])
        else:
            stretches[-1].append(line)
    if len(stretches) == 1 or sum(map(len, stretches)) > len(lines):
        return lines
    head, *middle, tail = stretches
    result, at = lines[: len(head)], len(head)
    for number, stretch in enumerate(middle):
        room = len(lines) - len(tail) - sum(map(len, middle[number:]))
        at = max((_likeness(stretch, lines[start:]), -start, start) for start in range(at, room + 1))[-1]
        result += [ELISION, *lines[at : at + len(stretch)]]
        at += len(stretch)
    return [*result, ELISION, *lines[len(lines) - len(tail) :]]


def _likeness(stretch, lines):
    return sum(SequenceMatcher(None, old, new).ratio() for old, new in zip(stretch, lines))


def _hides_a_failure(example, printed):
    return printed.status > 1 and not any("error:" in line for line in example.shown)


def _results(text):
    found = examples(text)
    return list(zip(found, run([example.command for example in found])))


def faults(text):
    return [
        "\n".join([f"line {example.start}: $ {example.command}", *printed.lines, f"(exit {printed.status})"])
        for example, printed in _results(text)
        if _hides_a_failure(example, printed) or not matches(example.shown, printed.lines)
    ]


def refreshed(text):
    lines = text.split("\n")
    for example, printed in reversed(_results(text)):
        if _hides_a_failure(example, printed):
            print(f"line {example.start}: exit {printed.status}", *printed.lines[-3:], sep="\n  ", file=sys.stderr)
        if not matches(example.shown, printed.lines):
            new = [line.replace("+dirty · ", " · ") for line in updated(example.shown, printed.lines)]
            lines[example.start : example.start + len(example.shown)] = [line and example.indent + line for line in new]
    return "\n".join(lines)


if __name__ == "__main__":
    for page in map(Path, sys.argv[1:] or pages()):
        before = page.read_text("utf-8")
        if (after := refreshed(before)) != before:
            page.write_bytes(after.encode("utf-8"))
            print(f"refreshed {page}")
