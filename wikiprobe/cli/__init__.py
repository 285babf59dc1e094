"""The one entry point: parse the flags, run a command, print its result, and choose the exit code."""

from __future__ import annotations

import gc
import os
import sys
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from contextlib import ExitStack
from typing import NoReturn

from wikiprobe import __version__
from wikiprobe.cli import gate
from wikiprobe.cli.csv_row import csv_row
from wikiprobe.cli.flag_files import expand_flag_files, flag_files
from wikiprobe.cli.json_keys import values_line
from wikiprobe.cli.past import past_vault
from wikiprobe.cli.settings_flags import flags_from
from wikiprobe.errors import (
    CANNOT_MEASURE,
    GATE_FAILED,
    INTERRUPTED,
    MEASURED,
    CannotMeasure,
    reason,
    was_interrupted,
)
from wikiprobe.framework.flags import add_output_flags
from wikiprobe.framework.invocation import Invocation, Past, warnings_of
from wikiprobe.framework.probe import Program
from wikiprobe.output.console import neutralise, print_message, print_result, without_own_home
from wikiprobe.output.csv_file import append_row
from wikiprobe.output.identity import scripts_folder
from wikiprobe.output.json_text import json_pieces
from wikiprobe.output.writing import write_files
from wikiprobe.registry import COMMANDS, PURPOSES, Command, Reads, missing_packages
from wikiprobe.vault.layout.settings import SettingsFile, read_settings

_INSTALL = "`py -m pip install .`" if os.name == "nt" else "`make setup`, or `python3 -m pip install .`,"
_HOW_TO_INSTALL = f"run {_INSTALL} in the wikiprobe folder"
_EPILOG = """\
@FILE reads flags from a file. Exit 0: measured. 1: measured, and a gate failed. 2: could not measure.
The probes measure structure and wording, not truth; one vault's figures are no yardstick for another's."""


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise CannotMeasure(f"{message} (see --help)")


def console(argv: Sequence[str] | None = None) -> NoReturn:
    """Run `main` in a process that does nothing else."""
    # A vault is a million small objects that live to the end. Tracing and freeing them takes a third of a run.
    gc.disable()
    # numpy's idle threads spin, which costs more than they gain and takes the second core from the probes.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    code = main(argv)
    gc.freeze()
    sys.exit(code)


def main(argv: Sequence[str] | None = None) -> int:
    name, *arguments = (sys.argv[1:] if argv is None else argv) or ["--help"]
    try:
        if name in ("-h", "--help", "--version"):
            print_result(f"wikiprobe {__version__}\n" + ("" if name == "--version" else _overview()))
            return MEASURED
        if name not in COMMANDS:
            raise CannotMeasure(f"no command {name}; there are {', '.join(COMMANDS)}")
        with ExitStack() as until_the_end:
            return _run(COMMANDS[name], arguments, until_the_end)
    except CannotMeasure as error:
        print_message(f"error: {error}")
    except ModuleNotFoundError as error:
        print_message(f"error: the Python package {error.name} is missing: {_HOW_TO_INSTALL}")
    except MemoryError:
        print_message("error: out of memory; --exclude-path or --page-folders measures a part of the vault")
    except OSError as error:
        print_message(f"error: {error.filename or 'the system'}: {reason(error)}")
    except (Exception, KeyboardInterrupt) as error:
        if was_interrupted(error):
            print_message("interrupted")
            return INTERRUPTED
        # Python's own exit code for a crash is 1, which a script would read as "measured".
        if os.environ.get("WIKIPROBE_DEBUG"):
            raise
        print_message(f"error: a bug in wikiprobe ({error!r}); please report it. WIKIPROBE_DEBUG=1 shows where")
    # An agent takes exit 2 of a hook as an order to go on working, and could never mend this cause.
    is_a_hook = "--format=hook" in arguments or ("--format", "hook") in zip(arguments, arguments[1:])
    return GATE_FAILED if is_a_hook else CANNOT_MEASURE


def build_parser(command: Command) -> ArgumentParser:
    parser = _Parser(
        prog=f"wikiprobe {command.name}",
        description=command.load().__doc__,
        epilog=_EPILOG,
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    _program(command).add_arguments(parser)
    add_output_flags(parser)
    return parser


def _program(command: Command) -> Program:
    module = command.load()
    program: Program = module.PROBE.program if hasattr(module, "PROBE") else module.PROGRAM
    return program


def _overview() -> str:
    lines = ["", "usage: wikiprobe COMMAND [flags]; wikiprobe COMMAND --help explains one"]
    for purpose in PURPOSES:
        if listed := [command for command in COMMANDS.values() if command.purpose == purpose]:
            lines += ["", purpose, *(f"  {command.name:<17}{command.question}" for command in listed)]
    return "\n".join([*lines, ""])


def _parse(
    command: Command, parser: ArgumentParser, typed: list[str], until_the_end: ExitStack
) -> tuple[Namespace, SettingsFile | None, Past | None]:
    """Parse the flags, find the vault if none is named, and add the flags from the command's table in its settings."""
    args = parser.parse_intermixed_args(typed)
    if not hasattr(args, "needs_vault"):
        return args, None, None
    vault = args.find_vault(args) if args.vault is None and args.needs_vault(args) else args.vault
    if args.at is not None and not (vault is not None and args.needs_vault(args)):
        raise CannotMeasure("--at names a revision of --vault, which this run does not read")
    if args.csv is not None and not (vault or getattr(args, "new", None)):
        raise CannotMeasure("--csv is for a run that measures a vault")
    if args.csv in ("", "-"):
        raise CannotMeasure("--csv appends to a file, so name one; --get prints values")
    past = None if args.at is None else until_the_end.enter_context(past_vault(vault, args))
    settings = read_settings(past.then.root if past else vault, args.config)
    if settings:
        from_file = flags_from(settings, command.name, lambda name: build_parser(COMMANDS[name]), typed)
        args = parser.parse_intermixed_args([*from_file, *typed])
    if settings and hasattr(args, "gates_of_probes"):
        args.require += args.gates_of_probes(args, settings)
    if past and getattr(args, "history", None) is None:
        args.no_history = True  # Otherwise the next run would take an old revision for the last time.
    args.vault = vault
    return args, settings, past


def _run(command: Command, arguments: list[str], until_the_end: ExitStack) -> int:
    if command.reads is not Reads.NOTHING and (missing := missing_packages()):
        raise CannotMeasure(f"missing Python packages ({', '.join(missing)}): {_HOW_TO_INSTALL}")
    parser = build_parser(command)
    if "-h" in arguments or "--help" in arguments:
        print_result(parser.format_help())
        return MEASURED
    args, settings, past = _parse(command, parser, expand_flag_files(arguments), until_the_end)
    requirements = [gate.parse_requirement(text) for text in dict.fromkeys(args.require)]
    invocation = Invocation(scripts_folder() / command.script, args, command.reads, past)
    if settings and args.vault is None:
        invocation.note_input("settings", settings.location, settings.sha256)
    for location in flag_files(arguments):
        invocation.protect(location)
    invocation.claim_json_output()
    result = _program(command).run(invocation)
    if args.get and (args.json == "-" or invocation.instead_of_text is not None):
        raise CannotMeasure("--get prints its values and nothing else: send the other output to a file")
    invocation.warn_first(*warnings_of(result))

    stamp = invocation.stamp()
    data = invocation.document(result, stamp) if invocation.needs_json else {}
    values = values_line(args.get, data) if args.get else None
    row = csv_row(command, invocation, stamp, data) if args.csv else None
    failures = gate.failures(invocation, requirements, data)
    if json_file := invocation.claim_json_output():
        write_files({json_file: json_pieces(data)})
    if row and (csv_file := invocation.claim_output("--csv", args.csv)) != os.devnull:
        append_row(csv_file, f"--csv {args.csv}", row)
    warnings = [] if args.quiet else invocation.printed_warnings()
    if args.quiet or args.get:
        warnings += [caveat for caveat in invocation.caveats() if not any(caveat in why for why in failures)]
    for warning in dict.fromkeys(warnings):
        print_message(f"warning: {warning}")
    if args.json == "-":
        for piece in json_pieces(data):
            print_result(piece)
    elif (document := values or invocation.instead_of_text) is not None:
        print_result(document)
    else:
        lines = invocation.what_failed.lines if args.quiet else [*stamp.lines(), *invocation.text.lines]
        print_result(neutralise(without_own_home("".join(line + "\n" for line in lines))))
    for failure in failures:
        print_message(f"failed: {failure}")
    return GATE_FAILED if failures else MEASURED
