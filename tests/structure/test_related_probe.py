import itertools

import pytest
from support import measure, run


def page(origins, *sections):
    lists = ["\n## Related\n" + "".join(f"- [[{target}]]\n" for target in section) for section in sections]
    return f"---\nsources: [{', '.join(origins)}]\n---\n" + "".join(lists)


@pytest.mark.parametrize(
    ("section", "entries", "bare"),
    [
        ("- [[a]]\n- [[b]]", 2, True),
        ("\n* [[a]]\n\n+ **[[b]]**\n\n1) [c](c.md)", 3, True),
        ("- [[a]] and [[b]]\n- no link\n- [[c]]: why", 2, False),
        ("- [[a]]\n  - [[b]]\n### Group\n- [[c]]", 3, True),
        ("- wrapped\n  [[a]]\n\nAlso [[b]] and [[c]].", 1, False),
        ("[[a]] · [[b]], [[c]]", 3, True),
        ("Compare [[a]] with [[b]].", 2, False),
        ("- [[a]]\n```\n- [[b]]\n```", 1, False),
    ],
)
def test_what_is_an_entry(make_vault, section, entries, bare):
    result = measure("related", "--vault", make_vault({"page.md": f"## Related\n{section}\n## Next\n- [[z]]"}))
    assert [row["entries"] for row in result["section_list"]] == [entries]
    assert result["order_sections"] == bare


def test_the_cap_applies_to_a_section(make_vault):
    root = make_vault({"page.md": page("s", "abc", "def")})
    keys = ("sections", "over_cap", "pages_over_cap")
    at_five, at_two = (measure("related", "--vault", root, "--cap", cap) for cap in (5, 2))
    assert ([at_five[key] for key in keys], [at_two[key] for key in keys]) == ([2, 0, 0], [2, 2, 1])
    assert at_five["curve"]["1"]["at_cap_share"] == 1


def test_the_related_field_is_one_more_section(make_vault):
    text = '---\nrelated: ["[[a]]", "[[b]]", "[[c]]"]\n---\n## Related\n- [[a]]'
    result = measure("related", "--vault", make_vault({"page.md": text}))
    assert [row["entries"] for row in result["section_list"]] == [2, 1]


def test_the_curve(make_vault):
    files = {f"origins{number}.md": page("stuvwxyz0"[:number]) for number in (0, 2, 4, 5, 7, 8, 9)}
    files.update({"x1.md": page("s", "a"), "x2.md": page("s", "ab"), "x3.md": page("ss", "abcdef")})
    curve = measure("related", "--vault", make_vault(files))["curve"]
    sizes = {bucket: row["pages"] for bucket, row in curve.items()}
    assert sizes == {"0": 1, "1": 3, "2": 1, "3": 0, "4": 1, "5-7": 2, ">=8": 2}
    spread = {"1": 1, "2": 1, "6": 1}
    assert curve["1"] == {"pages": 3, "mean": 3, "median": 2, "max": 6, "at_cap_share": 1 / 3, "distribution": spread}
    assert (curve["3"]["mean"], curve["3"]["at_cap_share"]) == (None, None)


def test_chance_is_the_share_of_all_orders_that_pass(make_vault):
    """Shared origins: a 2, b 1, the dead c 1, d 0. Two of the 24 orders never rise, and one is alphabetical."""
    files = {f"page{number}.md": page("st", order) for number, order in enumerate(itertools.permutations("abcd"))}
    result = measure(
        "related", "--vault", make_vault({**files, "a.md": page("st"), "b.md": page("su"), "d.md": page("u")})
    )
    assert (result["order_sections"], result["order_kept"], result["order_all_ties"]) == (24, 2, 0)
    assert result["order_by_length"]["4"] == pytest.approx(
        {"sections": 24, "kept_share": 2 / 24, "chance_share": 2 / 24, "alphabetical_share": 1 / 24, "all_ties": 0}
    )


def test_no_related_section_says_how_to_name_one(make_vault):
    outcome = run("related", "--vault", make_vault({"a.md": "## Links\n- [[a]]"}))
    assert "--related" in outcome.err
    assert "%" not in outcome.out
