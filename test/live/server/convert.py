"""Converts a SmolLM2 checkpoint to a Q8_0 GGUF file: convert.py CHECKPOINT_FOLDER OUTPUT_FILE.

The conda-forge package of llama.cpp has no converter, and llama.cpp's own one needs PyTorch.
"""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401 (Importing it lets numpy read the checkpoint's bfloat16.)
import numpy as np
from safetensors import safe_open

Q8_0 = gguf.GGMLQuantizationType.Q8_0


def add_architecture(writer, config):
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def add_tokenizer(writer, config, tokenizer):
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    # The start token is <|im_start|>, which the chat template already writes.
    writer.add_add_bos_token(False)


def pair_rotary_rows(matrix, heads):
    """The checkpoint rotates a head's first half with its second; llama.cpp rotates neighbours."""
    rows = np.arange(len(matrix)).reshape(heads, -1)
    first, second = np.hsplit(rows, 2)
    return matrix[np.stack([first, second], axis=-1).ravel()]


def add_weights(writer, config, path):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    with safe_open(path, framework="numpy") as checkpoint:
        for key in checkpoint.keys():
            name = names[key.removesuffix(".weight")] + ".weight"
            weights = checkpoint.get_tensor(key).astype(np.float32)
            if key.endswith("q_proj.weight"):
                weights = pair_rotary_rows(weights, config["num_attention_heads"])
            elif key.endswith("k_proj.weight"):
                weights = pair_rotary_rows(weights, config["num_key_value_heads"])
            if weights.ndim == 1:
                # llama.cpp expects the norms unquantised.
                writer.add_tensor(name, weights)
            else:
                writer.add_tensor(name, gguf.quantize(weights, Q8_0), raw_dtype=Q8_0)


def convert(folder, output):
    config = json.loads((folder / "config.json").read_bytes())
    writer = gguf.GGUFWriter(output, "llama")
    add_architecture(writer, config)
    add_tokenizer(writer, config, json.loads((folder / "tokenizer.json").read_bytes()))
    add_weights(writer, config, folder / "model.safetensors")
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    convert(Path(sys.argv[1]), Path(sys.argv[2]))
