"""Download the two test models from Hugging Face and write them as GGUF, the format that llama.cpp loads.

llama.cpp's own converter needs PyTorch; these two architectures need only their tensors renamed.
"""

import json
from pathlib import Path

import gguf
import numpy as np
import safetensors
from huggingface_hub import hf_hub_download

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


class HubModel:
    def __init__(self, name):
        self.name = name
        self.config = self.json("config.json")
        self.tokenizer = self.json("tokenizer.json")
        self.control_tokens = {entry["content"] for entry in self.tokenizer["added_tokens"]}
        by_number = {number: token for token, number in self.tokenizer["model"]["vocab"].items()}
        self.tokens = [by_number[number] for number in range(len(by_number))]

    def read(self, file):
        return Path(hf_hub_download(self.name, file)).read_bytes()

    def json(self, file):
        return json.loads(self.read(file))

    def weights(self):
        for name, tensor in sorted(safetensors.deserialize(self.read("model.safetensors"))):
            if tensor["dtype"] == "F32":
                yield name, np.frombuffer(tensor["data"], "<f4").reshape(tensor["shape"])
            elif tensor["dtype"] == "BF16":
                values = gguf.dequantize(np.frombuffer(tensor["data"], np.uint8), gguf.GGMLQuantizationType.BF16)
                yield name, values.reshape(tensor["shape"])


def write_encoder(path):
    model = HubModel(ENCODER)
    writer = _start(path, "bert", model)
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    writer.add_layer_norm_eps(model.config["layer_norm_eps"])
    writer.add_token_type_count(model.config["type_vocab_size"])
    writer.add_tokenizer_model("bert")
    writer.add_token_list([_word_piece(token, model) for token in model.tokens])
    _finish(writer, gguf.MODEL_ARCH.BERT, model, model.weights())


def write_chat_model(path):
    model = HubModel(CHAT_MODEL)
    config = model.config
    writer = _start(path, "llama", model)
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(model.tokens)
    merges = model.tokenizer["model"]["merges"]
    writer.add_token_merges(merges if isinstance(merges[0], str) else [" ".join(pair) for pair in merges])
    writer.add_add_bos_token(False)
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_chat_template(model.json("tokenizer_config.json")["chat_template"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    weights = (
        (name, _interleave_halves(values, head_size) if ".q_proj." in name or ".k_proj." in name else values)
        for name, values in model.weights()
    )
    _finish(writer, gguf.MODEL_ARCH.LLAMA, model, weights)


def _word_piece(token, model):
    """BERT marks the pieces that continue a word; llama.cpp marks those that start one."""
    if token in model.control_tokens:
        return token
    return token.removeprefix("##") if token.startswith("##") else f"\N{LOWER ONE EIGHTH BLOCK}{token}"


def _interleave_halves(matrix, head_size):
    """Rotary positions pair row i of a head with row i + half on the hub, and with its neighbour in llama.cpp."""
    within_head = [row // 2 + row % 2 * (head_size // 2) for row in range(head_size)]
    return matrix[[head + row for head in range(0, len(matrix), head_size) for row in within_head]]


def _start(path, architecture, model):
    writer = gguf.GGUFWriter(path, architecture)
    for setting, add in {
        "num_hidden_layers": writer.add_block_count,
        "num_attention_heads": writer.add_head_count,
        "hidden_size": writer.add_embedding_length,
        "intermediate_size": writer.add_feed_forward_length,
        "max_position_embeddings": writer.add_context_length,
    }.items():
        add(model.config[setting])
    kinds = gguf.TokenType
    writer.add_token_types([kinds.CONTROL if token in model.control_tokens else kinds.NORMAL for token in model.tokens])
    return writer


def _finish(writer, architecture, model, weights):
    """Matrices in 8 bits where llama.cpp allows it, which doubles the speed of the tests."""
    names = gguf.TensorNameMap(architecture, model.config["num_hidden_layers"])
    eight_bits = gguf.GGMLQuantizationType.Q8_0
    for hub_name, values in weights:
        if "pooler" in hub_name:
            continue
        name = names.get_name(hub_name, (".weight", ".bias"))
        if values.ndim == 2 and name.startswith(("blk.", "token_embd.")):
            writer.add_tensor(name, gguf.quantize(values, eight_bits), raw_dtype=eight_bits)
        else:
            writer.add_tensor(name, values)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
