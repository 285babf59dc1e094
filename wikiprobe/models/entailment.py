"""A local model that says whether a passage entails a sentence. Its download is the one connection that is made."""

from __future__ import annotations

import hashlib
import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from wikiprobe.errors import CannotMeasure
from wikiprobe.models.cache import Cache, cache_key
from wikiprobe.text.phrases import shorten

DEFAULT_MODEL = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
_TASK = "entailment"
_MOST_TOKENS = 512
_FILES = ["*.json", "*.model", "vocab.txt", "merges.txt", "model*.safetensors"]  # no code, and no pickle


class Entailment:
    def __init__(self, name: str, cache: Cache) -> None:
        if not (find_spec("torch") and find_spec("transformers")):
            raise CannotMeasure(
                "--nli needs PyTorch and Transformers: run `pip install '.[nli]'` in wikiprobe's folder"
            )
        self.name = name
        self.reads_only_english = name == DEFAULT_MODEL
        self._cache = cache
        self._folder = name if os.path.isdir(name) else downloaded(name)
        self.version = _version_of(self._folder, name)
        self._loaded: tuple[Any, Any, int] | None = None

    def chance(self, passage: str, sentence: str) -> float:
        """Give the chance that the passage entails the sentence. The model is loaded only if the cache lacks it."""
        key = cache_key(_TASK, self.version, passage, sentence)
        if (reply := self._cache.reply(key)) is None:
            reply = {_TASK: self._ask(passage, sentence)}
            self._cache.store_reply(key, {}, _TASK, os.path.basename(self.name), reply)
        return float(reply[_TASK])

    def _ask(self, passage: str, sentence: str) -> float:
        import torch

        tokenizer, network, label = self._loaded = self._loaded or self._load()
        pair = tokenizer(passage, sentence, truncation=True, max_length=_MOST_TOKENS, return_tensors="pt")
        with torch.inference_mode():
            return round(float(network(**pair).logits.softmax(-1)[0, label]), 4)

    def _load(self) -> tuple[Any, Any, int]:
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        only_data = {"trust_remote_code": False, "local_files_only": True}
        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(self._folder, **only_data)
            classifiers = transformers.AutoModelForSequenceClassification
            network = classifiers.from_pretrained(self._folder, use_safetensors=True, **only_data)
        except Exception as error:  # the libraries raise many kinds, with no common base
            raise CannotMeasure(f"--nli {self.name}: it cannot be loaded: {shorten(str(error), 200)}") from None
        labels = {label.lower(): number for number, label in network.config.id2label.items()}
        if _TASK not in labels:
            raise CannotMeasure(f"--nli {self.name} is no entailment model: none of its labels is `{_TASK}`")
        return tokenizer, network.float().eval(), labels[_TASK]


def downloaded(name: str) -> str:
    """Give the model's folder in Hugging Face's own cache. A model that is there needs no connection."""
    from huggingface_hub import snapshot_download

    problem = ""
    for is_here in (True, False):
        try:
            folder: str = snapshot_download(name, allow_patterns=_FILES, local_files_only=is_here)
        except Exception as error:  # The library raises many kinds, with no common base.
            problem = shorten(str(error), 200)
        else:
            if not is_here or any(Path(folder).glob("*.safetensors")):
                return folder
    raise CannotMeasure(f"--nli {name} is no folder, and could not be fetched from Hugging Face: {problem}")


def _version_of(folder: str, name: str) -> str:
    """Hash the model's weights and settings, so that a changed model gets no old verdict."""
    files = sorted(Path(folder).glob("*.safetensors"))
    if not files:
        raise CannotMeasure(f"--nli {name}: it has no .safetensors file, and weights in other formats are not loaded")
    digest = hashlib.sha256()
    for file in (*files, *Path(folder).glob("config.json")):
        with file.open("rb") as opened:
            while block := opened.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()
