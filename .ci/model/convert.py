"""Download a SmolLM2 model from Hugging Face and write it as a 16-bit GGUF file.

llama.cpp's own converter needs PyTorch, and conda-forge's package leaves it out.
This one covers only the SmolLM2 family: a plain Llama in one safetensors file.
"""

import argparse
import json
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401 (teaches numpy the bfloat16 that the weights use)
import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors import safe_open

FAMILY = "HuggingFaceTB/SmolLM2-"

Json = dict[str, Any]


def download_json(model_id: str, name: str) -> Json:
    """Return one JSON file of the model's repository."""
    document: Json = json.loads(Path(hf_hub_download(model_id, name)).read_bytes())
    return document


def add_shape(writer: gguf.GGUFWriter, config: Json) -> None:
    """Record the sizes of the network."""
    heads = config["num_attention_heads"]
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_dimension_count(config["hidden_size"] // heads)
    writer.add_rope_freq_base(config["rope_theta"])


def add_tokenizer(writer: gguf.GGUFWriter, config: Json, tokenizer: Json) -> None:
    """Record the byte-pair vocabulary and its special tokens."""
    ids: dict[str, int] = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.__getitem__)
    special = {added["content"] for added in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [
            gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL
            for token in tokens
        ]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def interleave_rotary_rows(weight: NDArray[Any], heads: int) -> NDArray[Any]:
    """Reorder each head's rows from two halves to the pairs that llama.cpp rotates."""
    halves = weight.reshape(heads, 2, -1, weight.shape[1])
    return halves.swapaxes(1, 2).reshape(weight.shape)


def add_weights(writer: gguf.GGUFWriter, config: Json, path: str) -> None:
    """Record every tensor under its GGUF name."""
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    with safe_open(path, framework="numpy") as weights:
        for source in sorted(weights.keys()):
            name = names.get_name(source, try_suffixes=(".weight",))
            if name is None:
                raise ValueError(f"tensor {source} is not part of a plain Llama")
            weight = weights.get_tensor(source)
            if name.endswith("attn_q.weight"):
                weight = interleave_rotary_rows(weight, config["num_attention_heads"])
            elif name.endswith("attn_k.weight"):
                weight = interleave_rotary_rows(weight, config["num_key_value_heads"])
            # llama.cpp needs the norms, which are the only vectors, in 32 bits.
            precision = np.float32 if weight.ndim == 1 else np.float16
            writer.add_tensor(name, weight.astype(precision))


def convert(model_id: str, out: Path) -> None:
    """Write the model to out."""
    config = download_json(model_id, "config.json")
    writer = gguf.GGUFWriter(out, "llama")
    writer.add_name(model_id)
    add_shape(writer, config)
    add_tokenizer(writer, config, download_json(model_id, "tokenizer.json"))
    add_weights(writer, config, hf_hub_download(model_id, "model.safetensors"))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def main() -> None:
    """Convert the model named on the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model_id", help=f"such as {FAMILY}360M-Instruct")
    parser.add_argument("out", type=Path, help="the GGUF file to write")
    args = parser.parse_args()
    if not args.model_id.startswith(FAMILY):
        parser.error(f"cannot convert {args.model_id}: only {FAMILY}* is supported")
    convert(args.model_id, args.out)


if __name__ == "__main__":
    main()
