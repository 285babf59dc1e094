import os

import pytest
from support import measure, refusal, run, symlink

from wikiprobe.inputs.files import MAX_FILE_BYTES, Unreadable, decode

PROBES = ["rebuild", "indegree", "picker", "related", "coverage", "designator-span"]
GOOD = {"tea.md": "---\nsources: [raw/n.md]\n---\n## Related\n- [[tea]]", "raw/n.md": "tea"}


@pytest.mark.parametrize("probe", PROBES)
def test_nothing_to_measure(make_vault, probe):
    root = make_vault({"wiki/index.md": "", "wiki/sources/s.md": ""})
    assert "typo: no such folder" in refusal(probe, "--vault", root / "typo")
    assert "is a file" in refusal(probe, "--vault", root / "wiki/index.md")
    assert "has no pages" in refusal(probe, "--vault", root)
    assert "has no pages" in refusal(probe, "--vault", make_vault({"wiki/concepts/.keep": ""}))


def oversized(path):
    with path.open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)


@pytest.mark.parametrize("probe", PROBES)
@pytest.mark.parametrize(
    ("create", "reason"),
    [
        (lambda path: path.write_bytes(bytes(range(256)) * 8), "binary, not text"),
        (oversized, "over 32 MiB"),
        (lambda path: symlink(path, "gone.md"), "broken symbolic link"),
        (lambda path: symlink(path, path.name), "too many levels of symbolic links"),
        (lambda path: os.mkfifo(path) if hasattr(os, "mkfifo") else pytest.skip("no pipes"), "not a regular file"),
    ],
)
def test_a_file_that_cannot_be_read_is_skipped_named_and_counted(make_vault, probe, create, reason):
    root = make_vault(GOOD)
    create(root / "wiki/concepts/bad.md")
    outcome = run(probe, "--vault", root)
    assert outcome.code == 0
    assert f"wiki/concepts/bad.md ({reason})" in outcome.err
    assert "1 page in" in outcome.out
    assert "1 file skipped" in outcome.out


def test_a_file_of_exactly_the_limit_is_read(make_vault):
    root = make_vault({"big.md": b"x" * (MAX_FILE_BYTES - 8) + b"[[gone]]"})
    assert measure("rebuild", "--vault", root)["dead"] == 1


def test_a_skipped_note_is_outside_the_control(make_vault):
    root = make_vault({**GOOD, "tea.md": "---\nsources: [raw/n.md, raw/big.md]\n---\n"})
    oversized(root / "raw/big.md")
    result = measure("coverage", "--vault", root)
    assert (result["control_found"], result["control_total"], result["not_checked"]) == (1, 1, 1)


def test_no_gate_passes_while_a_file_is_skipped(make_vault):
    root = make_vault({"tea.md": "", "wiki/entities/tea.md": "", "bad.md": b"\0\1\2\3"})
    assert run("designator-span", "--vault", root, "--expect", "tea").code == 1


@pytest.mark.parametrize("target", [".", "..", "../..", "../../..", "../entities"])
def test_a_folder_is_read_once(make_vault, target):
    root = make_vault({**GOOD, "wiki/entities/pot.md": ""})
    symlink(root / "wiki/concepts/loop", target)
    result = measure("rebuild", "--vault", root)
    assert result["stray_pages"] == ["wiki/concepts/tea.md", "wiki/entities/pot.md"]
    assert "symlink loop" in result["warnings"][0]


def test_a_link_to_a_page_is_not_a_second_page(make_vault):
    root = make_vault({"tea.md": "[[cha]]"})
    symlink(root / "wiki/concepts/cha.md", "tea.md")
    result = measure("rebuild", "--vault", root)
    assert (result["pages"], result["dead"]) == (1, 0)


def test_invalid_yaml_keeps_the_page_and_gives_one_warning(make_vault):
    files = {
        "a.md": "---\nsummary: Tea: a history\nsources: [s]\n---\n",
        "wiki/sources/s.md": '---\nsource_file: "[[raw/On "Tea".md]]"\n---\n',
        'raw/On "Tea".md': "",
    }
    result = measure("picker", "--vault", make_vault(files))
    assert result["ingested"] == 1
    (warning,) = result["warnings"]
    assert "invalid frontmatter in 2 files" in warning


def test_other_bytes_are_windows_1252(make_vault):
    result = measure("rebuild", "--vault", make_vault({"a.md": "[[Café]] – “x”".encode("cp1252"), "Café.md": ""}))
    assert (result["links"], result["dead"]) == (1, 0)
    assert "UTF-8" in result["warnings"][0]
    assert result["warnings"][0].endswith(": wiki/concepts/a.md")


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf"])
@pytest.mark.parametrize("damage", [b"\xe9", b"\xff", b"\x80", b"\xe8\x8c"])
def test_one_damaged_byte_leaves_the_rest_of_the_file_as_it_is(start, damage):
    before, after = "---\ntitle: 绿茶\n---\nПасечник и café ", "\n[[乌龙茶]] “很常见”"
    text, guessed = decode(start + before.encode() + damage + after.encode())
    assert (text[: len(before)], text[-len(after) :], guessed) == (before, after, True)


@pytest.mark.parametrize("data", ["绿茶é".encode("utf-16")[:-1], "green tea".encode("utf-32")])
def test_what_cannot_be_decoded_is_unread_and_not_garbled(data):
    with pytest.raises(Unreadable):
        decode(data)


@pytest.mark.parametrize(
    ("data", "text"),
    [
        ("绿茶é".encode("utf-16"), "绿茶é"),
        (b"caf\xe9 \x81", "café \x81"),  # a byte that Windows-1252 leaves undefined
        (b"a\x00b", "a\0b"),
        (("茶" * 600 + "\0" * 20).encode(), "茶" * 600 + "\0" * 20),
        (b"a\rb\r\nc", "a\rb\nc"),
        (b"a\rb\r", "a\nb\n"),
        (b"", ""),
    ],
)
def test_decoding(data, text):
    assert decode(data).text == text


RUNS = [
    "[[",
    "]]",
    "[[a|",
    "[a](",
    "](<",
    "[",
    "`",
    "` ``",
    "$$ ",
    "$$\n",
    "<!--",
    "a <!--",
    "> ",
    "- ",
    "\\",
    "^[",
    " ",
    "\n",
]


def test_a_long_run_of_combining_marks():
    assert decode(("e\u0301 " + "\u0301\u0316" * 300_000).encode()).text.startswith("é ")


@pytest.mark.parametrize("unit", RUNS)
def test_long_runs_of_openers(make_vault, unit):
    """No clock is read: at this length, a scan that is quadratic would not end."""
    text = "[[first]] `\t\n\n## Related\n" + unit * (200_000 // len(unit))
    root = make_vault({"a.md": text, "b.md": "---\na: b: c\nsources: [" + unit * 100_000 + "\n---\n"})
    assert measure("rebuild", "--vault", root)["dead_links"][0]["target"] == "first"
