"""Wall time and peak memory of every command, as Markdown tables.

  sizes    the example vault and generated ones (or --vault), against a baseline that only reads them
  shapes   lopsided vaults, against the same baseline
  peers    llmwiki's lint and eval, obsidian-wiki's lint, and obsidiantools, where they are installed
  limits   files at and past the stated limits, under tighter caps

Without a PART, all four run; with --vault, sizes and peers.
Exit 1 if one of wikiprobe's commands fails or passes a cap.
"""

from __future__ import annotations

import argparse
import compileall
import os
import platform
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.speed import jobs
from benchmarks.speed.parts import Benchmark
from benchmarks.speed.vaults import LOPSIDED
from wikiprobe.api import provenance_line
from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.flags import number_between, some_of, whole_number

PARTS = {"sizes": Benchmark.sizes, "shapes": Benchmark.shapes, "peers": Benchmark.peers, "limits": Benchmark.limits}


def _sizes(text: str) -> list[int]:
    return [whole_number(12)(size) for size in text.split(",")]


def _folder(text: str) -> Path:
    if not os.path.isdir(os.path.expanduser(text)):
        raise argparse.ArgumentTypeError(f"{text}: no such folder")
    return Path(text).expanduser().resolve()


def _program(text: str) -> str:
    if not (found := shutil.which(os.path.expanduser(text))):
        raise argparse.ArgumentTypeError(f"{text}: no such program")
    return os.path.abspath(found)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.speed",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add, seconds, positive = parser.add_argument, number_between(0.01, 1e6), whole_number(1)
    commands = some_of("command", [*jobs.on_vault(Path()), *jobs.on_sheets()])
    llmwiki = shutil.which(str(jobs.PROJECT / "node_modules" / ".bin" / "llmwiki")) or shutil.which("llmwiki")
    own_python = shutil.which(str(jobs.PROJECT / ".venv-obsidiantools" / "bin" / "python"))
    add("parts", nargs="*", metavar="PART", type=some_of("part", list(PARTS)))
    add("--vault", metavar="DIR", type=_folder, help="measure this vault, not generated ones")
    add("--sizes", metavar="N,N", type=_sizes, default="1000,10000,100000", help="pages (default: %(default)s)")
    add(
        "--shapes",
        metavar="A,B",
        type=some_of("shape", list(LOPSIDED)),
        default=",".join(LOPSIDED),
        help="default: %(default)s",
    )
    add("--commands", metavar="A,B", type=commands, help="default: all; for limits rebuild, lint and report")
    add("--repeats", metavar="N", type=positive, default=3, help="most runs of a command (default: 3)")
    add("--timeout", metavar="S", type=seconds, default=600, help="cap on one run (default: 600)")
    add("--memory-cap", metavar="MB", type=positive, default=8000, help="cap on one run (default: 8000)")
    add("--limit-timeout", metavar="S", type=seconds, default=120, help="the same for limits (default: 120)")
    add("--limit-memory-cap", metavar="MB", type=positive, default=2000, help="the same for limits (default: 2000)")
    add("--seed", metavar="N", type=whole_number(0), default=0, help="of the generated vaults (default: 0)")
    add("--keep", metavar="DIR", type=Path, help="keep the generated vaults here, and use them again")
    add("--generate-only", action="store_true", help="with --keep: make the vaults and run nothing")
    add("--llmwiki", metavar="PROGRAM", type=_program, default=llmwiki, help="default: in node_modules, or on the PATH")
    on_the_path = shutil.which("obsidian-wiki")
    add("--obsidian-wiki", metavar="PROGRAM", type=_program, default=on_the_path, help="default: on the PATH")
    add("--obsidiantools", metavar="PYTHON", type=_program, default=own_python, help="a Python that has it")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    args = parser.parse_args(argv)
    if args.generate_only and not args.keep:
        parser.error("--generate-only needs --keep")
    parts = [name for names in args.parts for name in names] or (["sizes", "peers"] if args.vault else list(PARTS))
    compileall.compile_dir(jobs.PROJECT / "wikiprobe", quiet=2)  # or the first command would pay for it
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
    stamp = [line.removeprefix("# ") for line in provenance_line(__file__).split("\n")]
    print(" · ".join([*stamp, machine, f"seed {args.seed}"]).replace("__main__.py", "speed"), flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(args, (args.keep or Path(scratch)).expanduser().resolve())
        try:
            for part in parts:
                text = PARTS[part](benchmark)
                if not args.generate_only:
                    print(text, flush=True)
        except (CannotMeasure, OSError) as error:
            parser.exit(2, f"error: {error}\n")
        except KeyboardInterrupt:
            parser.exit(130, "interrupted\n")
    failures = [] if args.generate_only else benchmark.failures
    for failure in failures:
        print(f"failed: {failure}", file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
