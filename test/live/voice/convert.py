"""Converts a Whisper checkpoint to whisper.cpp's format: convert.py CHECKPOINT_FOLDER OUTPUT_FILE.

The conda-forge package of whisper.cpp has no converter, and whisper.cpp's own one needs PyTorch.
"""

import json
import struct
import sys
from pathlib import Path

import numpy as np
from safetensors import safe_open

MAGIC = 0x67676D6C
HALF_PRECISION = 1
SIZES = """vocab_size max_source_positions d_model encoder_attention_heads encoder_layers
    max_target_positions d_model decoder_attention_heads decoder_layers num_mel_bins""".split()
# These apply in order, so a name that holds another comes first.
RENAMES = {
    "model.": "",
    "layers.": "blocks.",
    "self_attn_layer_norm": "attn_ln",
    "encoder_attn_layer_norm": "cross_attn_ln",
    "final_layer_norm": "mlp_ln",
    "encoder.layer_norm": "encoder.ln_post",
    "decoder.layer_norm": "decoder.ln",
    "self_attn": "attn",
    "encoder_attn": "cross_attn",
    "q_proj": "query",
    "k_proj": "key",
    "v_proj": "value",
    "out_proj": "out",
    "fc1": "mlp.0",
    "fc2": "mlp.2",
    "embed_positions.weight": "positional_embedding",
    "embed_tokens": "token_embedding",
}


def integers(*values):
    return struct.pack(f"<{len(values)}i", *values)


def write_tokens(out, vocabulary):
    """The vocabulary writes each unprintable byte as a character from 256 up."""
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    others = [byte for byte in range(256) if byte not in printable]
    bytes_by_character = {chr(byte): byte for byte in printable}
    bytes_by_character |= {chr(256 + at): byte for at, byte in enumerate(others)}
    out.write(integers(len(vocabulary)))
    for token in sorted(vocabulary, key=vocabulary.get):
        out.write(integers(len(token)) + bytes(bytes_by_character[one] for one in token))


def write_tensor(out, name, weights):
    for old, new in RENAMES.items():
        name = name.replace(old, new)
    half = weights.ndim > 1 and "positional" not in name
    if "conv" in name and name.endswith("bias"):
        weights = weights[:, None]
    out.write(integers(weights.ndim, len(name), half, *reversed(weights.shape)) + name.encode())
    out.write(weights.astype("<f2" if half else "<f4").tobytes())


def convert(folder, output):
    def read(name):
        return json.loads((folder / f"{name}.json").read_bytes())

    config = read("config")
    filters = np.array(read("preprocessor_config")["mel_filters"], "<f4")
    with output.open("wb") as out, safe_open(folder / "model.safetensors", "numpy") as checkpoint:
        out.write(integers(MAGIC, *(config[size] for size in SIZES), HALF_PRECISION))
        out.write(integers(*filters.shape) + filters.tobytes())
        write_tokens(out, read("vocab"))
        for key in checkpoint.keys():
            write_tensor(out, key, checkpoint.get_tensor(key))


if __name__ == "__main__":
    convert(Path(sys.argv[1]), Path(sys.argv[2]))
