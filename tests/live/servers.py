"""Run a command with real model servers on loopback, and stop them again.

    python tests/live/servers.py pytest -m live

The command finds llama.cpp in WIKIPROBE_TEST_EMBED_URL and WIKIPROBE_TEST_CHAT_URL, and Ollama in
WIKIPROBE_TEST_OLLAMA_URL. The first run needs micromamba, and puts conda-forge's builds of both and two small models
(1.6 GB in all) in WIKIPROBE_LIVE_DIR, by default .live/ in the project.
"""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import convert_models
import requests

FOLDER = Path(os.environ.get("WIKIPROBE_LIVE_DIR") or Path(__file__).resolve().parents[2] / ".live")
LLAMA = FOLDER / "llama" / "bin" / "llama-server"
OLLAMA = FOLDER / "ollama" / "bin" / "ollama"
OLLAMA_CONTEXT = 1100  # It is small so that it fills quickly, and not round, since an owner may set any number.
START_SECONDS = 120


def install():
    FOLDER.mkdir(parents=True, exist_ok=True)
    for program, package in {LLAMA: "llama.cpp", OLLAMA: "ollama"}.items():
        if not program.exists():
            if not shutil.which("micromamba"):
                sys.exit(f"{package} comes from conda-forge: install micromamba first")
            create = ["micromamba", "create", "--yes", "--quiet", "--prefix", program.parents[1]]
            subprocess.run([*create, "--channel", "conda-forge", f"{package}=*=cpu*"], check=True)
    for name, write in {"embed": convert_models.write_encoder, "chat": convert_models.write_chat_model}.items():
        if not (FOLDER / f"{name}.gguf").exists():
            write(FOLDER / "unfinished.gguf")
            (FOLDER / "unfinished.gguf").rename(FOLDER / f"{name}.gguf")


def llama(name, *flags):
    port = unused_port()
    command = [LLAMA, "--model", FOLDER / f"{name}.gguf", "--host", "127.0.0.1", "--port", str(port)]
    return serve(name, [*command, "--parallel", "1", "--threads", "1", *flags], port, "/health")


@contextlib.contextmanager
def ollama():
    """It has a home of its own, so that neither the port nor the models of an installed Ollama are touched."""
    port = unused_port()
    with tempfile.TemporaryDirectory(dir=FOLDER) as home:
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": home,
            "OLLAMA_HOST": f"127.0.0.1:{port}",
            "OLLAMA_NO_CLOUD": "1",
            "OLLAMA_CONTEXT_LENGTH": str(OLLAMA_CONTEXT),
        }
        with serve("ollama", [OLLAMA, "serve"], port, "/api/version", environment) as url:
            for name in ("chat", "embed"):
                recipe = Path(home, "Modelfile")
                recipe.write_text(f'FROM "{FOLDER.resolve() / name}.gguf"\nPARAMETER num_thread 1\n')
                subprocess.run([OLLAMA, "create", name, "-f", recipe], env=environment, check=True, capture_output=True)
            yield url


def unused_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        return unused.getsockname()[1]


@contextlib.contextmanager
def serve(name, command, port, health_path, environment=None):
    log = FOLDER / f"{name}.log"
    with log.open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, env=environment, start_new_session=True)
    try:
        deadline = time.monotonic() + START_SECONDS
        while not is_ready(f"http://127.0.0.1:{port}{health_path}"):
            if process.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"the {name} server did not start:\n{log.read_text()[-2000:]}")
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)  # Ollama starts a further process for each model.
        process.wait()


def is_ready(url):
    with requests.Session() as session, contextlib.suppress(requests.RequestException):
        session.trust_env = False
        return session.get(url, timeout=5).ok
    return False


def main(command):
    if not command:
        sys.exit(__doc__)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    install()
    embedding_flags = ("--embeddings", "--ctx-size", "512", "--batch-size", "512", "--ubatch-size", "512")
    servers = {
        "EMBED": llama("embed", *embedding_flags),
        "CHAT": llama("chat", "--ctx-size", "4096"),
        "OLLAMA": ollama(),
    }
    with contextlib.ExitStack() as running:
        addresses = {f"WIKIPROBE_TEST_{name}_URL": running.enter_context(server) for name, server in servers.items()}
        return subprocess.run(command, env={**os.environ, **addresses}, check=False).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
