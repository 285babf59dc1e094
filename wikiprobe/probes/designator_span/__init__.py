"""Which pages share a name?

A page's designators are its stem and its aliases, compared by the plugin's slug rule. First come those found
in two or more top-level page folders, by class:

  B  a stem in two folders
  A  a stem in one folder, an alias in another
  C  aliases only

Then come the names that two pages of one folder claim. A name can be in both lists.

It does not say which are homonyms and which are duplicates.
"""

from __future__ import annotations

from argparse import ArgumentParser

from wikiprobe.errors import CannotMeasure
from wikiprobe.framework.flags import add_vault_flags
from wikiprobe.framework.invocation import Invocation, Result
from wikiprobe.probes.designator_span.measure import CLASSES, Designator, measure_designators
from wikiprobe.text.names import nfc, plugin_slug
from wikiprobe.text.phrases import figure, part_of, some


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--expect", action="append", default=[], metavar="NAME", help="exit 1 unless it spans folders (repeatable)"
    )
    parser.add_argument("--verify", action="store_true", help="check the reader on built-in cases; needs no vault")
    add_vault_flags(parser, required=False)


def run(invocation: Invocation) -> Result:
    args, text = invocation.args, invocation.text
    if args.verify:
        from wikiprobe.probes.designator_span.verify import verify

        if args.expect:
            raise CannotMeasure("--verify reads no vault, so --expect would check nothing: run them one at a time")
        return verify(invocation)
    if args.vault is None:
        raise CannotMeasure("give --vault DIR, or --verify")
    result = measure_designators(invocation.open_vault())
    text.figures(
        [
            ("names that span folders", part_of(len(result.spanning), result.names)),
            *((f"  {kind}  {meaning}", figure(result.classes[kind])) for kind, meaning in CLASSES.items()),
            ("names shared within a folder", part_of(len(result.within_folder), result.names)),
        ]
    )

    def pages(designator: Designator) -> str:
        claims = [claim.file + ("" if claim.by_stem else " (alias)") for claim in designator.claims]
        return some(claims, len(claims) if text.verbose else 3)

    text.worst("Across folders", ["class", "name", "pages"], result.spanning, lambda d: [d.kind, d.name, pages(d)], 10)
    text.worst("Within a folder", ["name", "pages"], result.within_folder, lambda d: [d.name, pages(d)])
    if args.expect:
        spanning = {designator.name for designator in result.spanning}
        missed = [name for name in args.expect if plugin_slug(nfc(name)) not in spanning]
        invocation.gate(*(f"--expect {name}: that name does not span folders" for name in missed))
    return result
