import pytest
from support import measure, refusal, run

from wikiprobe.probes import designator_span

FILES = {
    "node-js.md": "---\naliases: [Node.js, Runtime, Twin]\n---\n",
    "wiki/concepts/deep/other.md": "---\naliases: [twin, Java, '???']\n---\n",
    "wiki/entities/Node.js.md": "---\naliases: [runtime, '!!!']\n---\n",
    "wiki/entities/more.md": "---\naliases: [Node JS]\n---\n",
    "wiki/java.md": "",
    "wiki/sources/other.md": "",
    "kettle.md": "",
    "wiki/entities/pot.md": "\ufeff---\r\naliases: [Kettle]\r\n---\r\n",
}


def test_classes_and_names_within_a_folder(make_vault):
    result = measure("designator-span", "--vault", make_vault(FILES))
    found = [(row["name"], row["class"]) for row in result["designators"]]
    assert found == [("node-js", "B"), ("java", "A"), ("kettle", "A"), ("runtime", "C")]
    assert (result["spanning"], result["classes"], result["within_folder"]) == (4, {"A": 2, "B": 1, "C": 1}, 2)
    assert [row["name"] for row in result["within_folder_designators"]] == ["node-js", "twin"]


@pytest.mark.parametrize(("names", "code"), [(["Node.js", "java"], 0), (["java", "twin"], 1), (["nothing"], 1)])
def test_expect(make_vault, names, code):
    assert run("designator-span", "--vault", make_vault(FILES), *(f"--expect={name}" for name in names)).code == code


def test_verify_passes_and_can_fail(monkeypatch):
    assert measure("designator-span", "--verify")["failed"] == 0
    monkeypatch.setattr(designator_span, "plugin_slug", str)
    assert measure("designator-span", "--verify", code=1)["failed"] > 0


def test_it_needs_a_vault_or_verify():
    assert "--vault" in refusal("designator-span")
    assert "--expect" in refusal("designator-span", "--verify", "--expect", "tea")
