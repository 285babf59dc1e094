import os

import pytest
from planted_wiki import PlantedWiki
from scripted import embeddings, failure
from support import measure, refusal

# Two pairs of synonyms that share no word, and an edge between the pairs.
PAGES = {
    "car.md": "An automobile that people drive along roads.\n\n## Related\n- [[lorry]]\n- [[puppy]]\n",
    "lorry.md": "Heavy motor vehicle, hauling freight on highways.",
    "puppy.md": "Young dog which barks and plays.\n\n## Related\n- [[kitten]]\n",
    "kitten.md": "Baby cat; furry little pet animal.",
}


def arguments(vault, url, *more):
    return ["graph-yield", "--vault", vault, "--blind", os.devnull, "--embed-url", url, *more]


def found_by_c(data):
    return {os.path.basename(edge["to"]) for edge in data["edge_list"] if edge["knn"]}


def pages_sent(server):
    titles = [text.partition("\n")[0] for text in server.embedded_texts]
    server.requests.clear()
    return sorted(title for title in titles if f"{title}.md" in PAGES)


def test_the_servers_vectors_make_layer_c(make_vault, scripted_server):
    places = {"car": [1, 0.1], "puppy": [1, 0.2], "lorry": [-1, 0.1], "kitten": [-1, 0.2]}
    server = scripted_server(lambda request: embeddings(request, lambda text: places.get(text.split()[0], [0, 1])))
    data = measure(*arguments(make_vault(PAGES), server.url, "--k", 1, "--embed-model", "/models/tiny.gguf"))
    assert found_by_c(data) == {"puppy.md"}
    assert data["backend"] == "tiny.gguf"
    assert "car\nAn automobile that people drive along roads." in server.embedded_texts


def test_a_page_is_embedded_again_when_its_text_or_the_model_changes(make_vault, scripted_server):
    vault, server = make_vault(PAGES), scripted_server(embeddings)
    everything = ["car", "kitten", "lorry", "puppy"]
    assert measure(*arguments(vault, server.url))["backend"] == "text-embedding-bge-m3"
    assert pages_sent(server) == everything
    measure(*arguments(vault, server.url))
    assert pages_sent(server) == []
    (vault / "wiki/concepts/kitten.md").write_text("Young dog which barks and plays.", "utf-8")
    assert "kitten.md" in found_by_c(measure(*arguments(vault, server.url, "--k", 1)))
    assert pages_sent(server) == ["kitten"]
    measure(*arguments(vault, server.url, "--embed-model", "another"))
    assert pages_sent(server) == everything


def test_a_failed_run_writes_no_list_and_the_next_resumes(make_vault, scripted_server, tmp_path):
    def fails_at_page_40(request):
        return failure(500) if any(text.startswith("p040") for text in request.json["input"]) else embeddings(request)

    server, sheet = scripted_server(fails_at_page_40), tmp_path / "list.md"
    command = arguments(make_vault(PlantedWiki(0).files()), server.url, "--embed-batch", 10, "--blind", sheet)
    assert "500" in refusal(*command)
    assert not sheet.exists()
    server.script, server.requests = [embeddings], []
    measure(*command)
    assert [text[:4] for text in server.embedded_texts if text.startswith("p0")] == [f"p0{n}" for n in range(40, 60)]
    assert sheet.exists()


def test_a_page_without_a_word_is_not_sent_and_has_no_neighbour(make_vault, scripted_server):
    server = scripted_server(embeddings)
    data = measure(*arguments(make_vault({**PAGES, "….md": ""}), server.url))
    assert data["pages_without_neighbour"] == ["wiki/concepts/….md"]
    assert data["random_pairs"]["knn"] == 6
    assert "…" not in server.embedded_texts


def test_a_model_without_a_url_is_refused(make_vault):
    vault = make_vault(PAGES)
    assert "--embed-url" in refusal("graph-yield", "--vault", vault, "--blind", os.devnull, "--embed-model", "m")


@pytest.mark.live
def test_a_real_model_finds_the_synonyms_that_tfidf_cannot(make_vault, live):
    long_page = PAGES["lorry.md"] + " Trucks have diesel engines, wheels plus trailers." * 80
    vault = make_vault({**PAGES, "lorry.md": long_page})
    assert found_by_c(measure(*arguments(vault, live.embed_url, "--k", 1))) == {"lorry.md", "kitten.md"}
    assert found_by_c(measure("graph-yield", "--vault", vault, "--blind", os.devnull, "--k", 1)) == set()
