import contextlib
import itertools
import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings
from scripted import ScriptedServer
from support import write_files

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=100)
settings.register_profile("fuzz", database=None, deadline=None, max_examples=20_000)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_environment(tmp_path_factory, monkeypatch):
    """No test sees the user's caches, history, key or model, and a bug shows its traceback."""
    home = tmp_path_factory.mktemp("user")
    for variable in ("XDG_CACHE_HOME", "XDG_STATE_HOME", "WIKIPROBE_CACHE_DIR", "WIKIPROBE_STATE_DIR"):
        monkeypatch.setenv(variable, str(home / variable.lower()))
    for variable in ("WIKIPROBE_API_KEY", "WIKIPROBE_LLM_URL", "WIKIPROBE_LLM_MODEL", "LLMWIKI_OUTPUT_LANG"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("WIKIPROBE_DEBUG", "1")


@pytest.fixture
def make_vault(tmp_path):
    """Writes a new vault from {path: text}. A path without a folder is a page in wiki/concepts/."""
    numbers = itertools.count(1)

    def make(files):
        placed = {path if "/" in path else f"wiki/concepts/{path}": text for path, text in files.items()}
        return write_files(tmp_path / f"vault{next(numbers)}", placed)

    return make


@pytest.fixture(scope="session")
def real_data():
    """A folder with public vaults in vaults/ and labelled claims in data/; see CONTRIBUTING.md."""
    folder = os.environ.get("WIKIPROBE_TEST_DATA")
    if not folder:
        pytest.skip("WIKIPROBE_TEST_DATA is not set")
    return Path(folder).resolve()


@pytest.fixture
def scripted_server(monkeypatch):
    """Starts servers that follow a script; see scripted.py. Retries in this process do not wait."""
    monkeypatch.setattr("wikiprobe.models.client.BACK_OFF_SECONDS", (0, 0, 0))
    monkeypatch.setattr("wikiprobe.models.client.RATE_LIMIT_SECONDS", (0, 0, 0))
    started = []

    def start(*script):
        started.append(ScriptedServer(*script))
        return started[-1]

    yield start
    for server in started:
        server.stop()


@pytest.fixture
def waits(monkeypatch):
    """The seconds that the client would have slept."""
    asked = []
    monkeypatch.setattr("wikiprobe.models.client.time.sleep", asked.append)
    return asked


@pytest.fixture(scope="session")
def live():
    """The real servers of live/servers.py. llama.cpp answers to any model name, Ollama to "chat" and "embed"."""
    urls = {name: os.environ.get(f"WIKIPROBE_TEST_{name.upper()}") for name in ("chat_url", "embed_url", "ollama_url")}
    if not all(urls.values()):
        pytest.skip("no model servers; `make test-live` starts them")
    return SimpleNamespace(**urls)


@pytest.fixture
def full_disk():
    """Within `with full_disk(n):` no file can grow past n bytes."""
    resource = pytest.importorskip("resource")

    @contextlib.contextmanager
    def limit(size):
        before = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)

    return limit
