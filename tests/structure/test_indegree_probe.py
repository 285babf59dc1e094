import itertools
import random

import networkx
import pytest
from support import measure, run


def page(sources, *targets):
    return f"---\nsources: {list(sources)}\n---\n" + " ".join(f"[[{target}]]" for target in targets)


def test_five_spellings_are_one_edge(make_vault):
    links = "[[tea#Brewing]] [[tea#^b1]] [[TEA.md]] [[wiki/concepts/tea]] [t](../concepts/tea.md)"
    root = make_vault({"a.md": links, "tea.md": ""})
    assert measure("indegree", "--vault", root)["all"]["edges"] == 1
    assert measure("rebuild", "--vault", root, "--links", "obsidian")["links"] == 5


def test_live_links_that_are_no_edges(make_vault):
    files = {"a.md": "[[a]] ![[pot.png]] [[drinks]]", "img/pot.png": "", "wiki/mocs/drinks.md": "[[a]]"}
    flags = ["--vault", make_vault({**files, "wiki/index.md": "[[a]]"}), "--page-folders", "concepts"]
    figures = measure("indegree", *flags)["all"]
    assert (figures["edges"], figures["no_incoming"], figures["gini"], figures["top5_share"]) == (0, 1, None, None)
    assert measure("rebuild", *flags)["dead"] == 0


def test_mentions_and_the_related_field_give_edges(make_vault):
    files = {"a.md": "## Mentions in Source\n[[b]]", "b.md": '---\nrelated: ["[[a]]"]\n---\n'}
    assert measure("indegree", "--vault", make_vault(files))["all"]["edges"] == 2


def test_kinds_of_edges(make_vault):
    files = {
        "a.md": page(["[[sources/a]]"], "b", "c", "d", "e"),
        "b.md": page(["[[raw/a.md]]"]),
        "c.md": page(["raw/other.md"]),
        "d.md": page(["hearsay"]),
        "e.md": page(["[[concepts/a]]"]).replace("---\n", "---\nstub: true\n", 1),
        "wiki/sources/a.md": "---\nsource_file: raw/a.md\n---\n",
        "raw/a.md": "",
        "raw/other.md": "",
    }
    result = measure("indegree", "--vault", make_vault(files))
    assert [kind for _, _, kind in result["edge_list"]] == ["sibling", "cross_source", "cross_source", "unknown"]
    assert result["unresolved_cross_source_edges"] == 1


def test_without_origins_the_cross_source_figures_are_not_zero(make_vault):
    root = make_vault({"a.md": "[[b]]", "b.md": ""})
    result = measure("indegree", "--vault", root)
    assert (result["unknown_edges"], result["cross_source"]["peak"]) == (1, None)
    assert "n/a (none of 1 edge could be traced to sources at both ends" in run("indegree", "--vault", root).out


@pytest.mark.parametrize("seed", range(3))
def test_against_networkx(make_vault, seed):
    chance = random.Random(seed)
    graph = networkx.DiGraph(networkx.scale_free_graph(40, seed=seed))
    origins = {
        node: set(chance.sample("wxyz", chance.choice([0, 1, 1, 1, 1, 1, 2, 2]) if node > 2 else 1)) for node in graph
    }
    files = {f"p{node}.md": page(sorted(origins[node]), *(f"p{other}" for other in graph[node])) for node in graph}
    result = measure("indegree", "--vault", make_vault(files), "--top", 3)

    graph.remove_edges_from(list(networkx.selfloop_edges(graph)))
    crossing = networkx.subgraph_view(
        graph, filter_edge=lambda a, b: bool(origins[a] and origins[b] and not origins[a] & origins[b])
    )
    assert result["sibling_edges"] == sum(bool(origins[a] & origins[b]) for a, b in graph.edges)
    for key, part in (("all", graph), ("cross_source", crossing)):
        degrees, edges = sorted((degree for _, degree in part.in_degree), reverse=True), part.number_of_edges()
        top = result[key].pop("top")
        assert [degree for _, degree in top] == degrees[:3]
        assert all(part.in_degree[int(name.removeprefix("concepts/p"))] == degree for name, degree in top)
        assert result[key] == pytest.approx(
            {
                "edges": edges,
                "peak": degrees[0],
                "no_incoming": degrees.count(0),
                "gini": sum(abs(a - b) for a, b in itertools.product(degrees, repeat=2)) / (2 * 40 * edges),
                "top5_share": sum(degrees[:5]) / edges,
                "top10_share": sum(degrees[:10]) / edges,
            }
        )
