"""Small vaults with one file at or past a stated limit, or made to slow a parser down."""

from __future__ import annotations

from typing import Callable, NamedTuple

from benchmarks.speed.vaults import Files, Generator

_MIB = 1 << 20
_PAGE = "wiki/concepts/limit.md"
_INVALID = "invalid frontmatter in 1 file"


class Limit(NamedTuple):
    text: Callable[[Generator], str]
    warning: str = ""  # what a command must say about the file
    path: str = _PAGE

    def files(self, seed: int) -> Files:
        generator = Generator(48, seed)
        yield from generator.files()
        yield self.path, self.text(generator)


def _prose(size: int) -> Callable[[Generator], str]:
    def text(generator: Generator) -> str:
        sentences = generator.latin.sentences(generator.random, size // 60, [generator.name(0), generator.name(1)])
        lines = (generator.latin.say(*sentences[at : at + 4]) for at in range(0, len(sentences), 4))
        return f" {generator.link(2)}\n\n".join(lines)[:size]

    return text


def _frontmatter(block: Callable[[], str]) -> Callable[[Generator], str]:
    return lambda _: f"---\n{block()}\n---\n# Limit\n"


def _fields(size: int) -> str:
    """Mappings in a list, which only the YAML library reads."""
    return "items:\n" + "  - {a: 1, b: [2, 3]}\n" * (size // 22)


def _self_multiplying() -> str:
    return "\n".join(["k0: &k0 [x, x]", *(f"k{n + 1}: &k{n + 1} [{', '.join([f'*k{n}'] * 9)}]" for n in range(30))])


def _run_of(unit: str) -> Limit:
    return Limit(lambda _: "# Limit\n\ntext " + unit * (2 * _MIB // len(unit)))


LIMITS = {
    "page of 32 MiB": Limit(_prose(32 * _MIB)),
    "note of 32 MiB": Limit(_prose(32 * _MIB), path="Notes/0/Limit.md"),
    "page over 32 MiB": Limit(lambda _: "x" * (32 * _MIB + 1), "over 32 MiB"),
    "frontmatter of 2 MiB": Limit(_frontmatter(lambda: _fields(2 * _MIB - 100))),
    "frontmatter over 2 MiB": Limit(_frontmatter(lambda: _fields(3 * _MIB)), _INVALID),
    "YAML 100,000 deep": Limit(_frontmatter(lambda: "a: " + "[" * 100_000 + "]" * 100_000), _INVALID),
    "YAML that multiplies itself": Limit(_frontmatter(_self_multiplying), _INVALID),
    "2 MiB of `[[`": _run_of("[["),
    "2 MiB of `^[`": _run_of("^["),
    "2 MiB of backticks": _run_of("` `` ``` "),
    "2 MiB of `$$`": _run_of("$$ "),
    "2 MiB of `<!--`": _run_of("<!--"),
}
