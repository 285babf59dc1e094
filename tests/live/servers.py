"""Run a command with two real model servers on loopback, and stop them again.

    python tests/live/servers.py pytest -m live

The command finds them in WIKIPROBE_TEST_EMBED_URL and WIKIPROBE_TEST_CHAT_URL. The first run needs micromamba, and puts
conda-forge's llama.cpp and two small models (1.5 GB in all) in WIKIPROBE_LIVE_DIR, by default .live/ in the project.
"""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import convert_models
import requests

FOLDER = Path(os.environ.get("WIKIPROBE_LIVE_DIR") or Path(__file__).resolve().parents[2] / ".live")
SERVER = FOLDER / "llama" / "bin" / "llama-server"
START_SECONDS = 120


def install():
    FOLDER.mkdir(parents=True, exist_ok=True)
    if not SERVER.exists():
        if not shutil.which("micromamba"):
            sys.exit("llama-server comes from conda-forge: install micromamba first")
        create = ["micromamba", "create", "--yes", "--quiet", "--prefix", FOLDER / "llama"]
        subprocess.run([*create, "--channel", "conda-forge", "llama.cpp=*=cpu*"], check=True)
    for name, write in {"embed": convert_models.write_encoder, "chat": convert_models.write_chat_model}.items():
        if not (FOLDER / f"{name}.gguf").exists():
            write(FOLDER / "unfinished.gguf")
            (FOLDER / "unfinished.gguf").rename(FOLDER / f"{name}.gguf")


@contextlib.contextmanager
def serve(name, *flags):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        port = unused.getsockname()[1]
    log = FOLDER / f"{name}.log"
    command = [SERVER, "--model", FOLDER / f"{name}.gguf", "--host", "127.0.0.1", "--port", str(port)]
    with log.open("w") as output:
        process = subprocess.Popen(
            [*command, "--parallel", "1", "--threads", "1", *flags], stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + START_SECONDS
        while not is_ready(port):
            if process.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"the {name} server did not start:\n{log.read_text()[-2000:]}")
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        process.kill()
        process.wait()


def is_ready(port):
    with requests.Session() as session, contextlib.suppress(requests.RequestException):
        session.trust_env = False
        return session.get(f"http://127.0.0.1:{port}/health", timeout=5).ok
    return False


def main(command):
    if not command:
        sys.exit(__doc__)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    install()
    embedding_flags = ("--embeddings", "--ctx-size", "512", "--batch-size", "512", "--ubatch-size", "512")
    with serve("embed", *embedding_flags) as embed_url, serve("chat", "--ctx-size", "4096") as chat_url:
        addresses = {"WIKIPROBE_TEST_EMBED_URL": embed_url, "WIKIPROBE_TEST_CHAT_URL": chat_url}
        return subprocess.run(command, env={**os.environ, **addresses}, check=False).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
