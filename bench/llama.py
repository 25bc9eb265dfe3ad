"""A real instruct model on loopback, made from the weights that its makers publish.

It is quantised by llama.cpp, and served by Ollama, which embeds that. Both are on conda-forge,
whose own llama-server is built without AVX and is fifteen times slower.
"""

import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tests.support.delivery import wait_until
from tests.support.functions import free_ports

MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
_REVISION = "31b70e2e869a7173562077fd711b654946d38674"
NAME = "smollm2"
_QUANTISED = "Q4_K_M"


@contextmanager
def served(cache: Path, context: int) -> Iterator[str]:
    """Gives its address, up to /v1."""
    file = cache / f"{_REVISION}.{_QUANTISED}.gguf"
    if not file.exists():
        cache.mkdir(parents=True, exist_ok=True)
        whole = cache / "whole.gguf"
        _convert(whole)
        subprocess.run(["llama-quantize", whole, file, _QUANTISED], check=True, capture_output=True)
        whole.unlink()
    [port] = free_ports(1)
    host = f"127.0.0.1:{port}"
    env = os.environ | {"OLLAMA_HOST": host, "OLLAMA_MODELS": str(cache / "models")}
    env |= {"OLLAMA_CONTEXT_LENGTH": str(context), "OLLAMA_NO_CLOUD": "1"}
    (cache / "Modelfile").write_text(f"FROM {file}\n")
    quiet = {"env": env, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(["ollama", "serve"], **quiet) as server:
        try:
            wait_until(lambda: subprocess.run(["ollama", "list"], **quiet).returncode == 0)
            subprocess.run(
                ["ollama", "create", NAME, "-f", cache / "Modelfile"], check=True, **quiet
            )
            yield f"http://{host}/v1"
        finally:
            server.terminate()


def _convert(file: Path) -> None:
    """llama.cpp's own converter needs PyTorch, and conda-forge's package leaves it out."""
    import gguf
    import ml_dtypes  # noqa: F401  It teaches numpy bfloat16.
    from huggingface_hub import snapshot_download
    from safetensors import safe_open

    wanted = ["model.safetensors", "config.json", "tokenizer.json", "tokenizer_config.json"]
    folder = Path(snapshot_download(MODEL, revision=_REVISION, allow_patterns=wanted))
    config, tokenizer = (json.loads((folder / name).read_text("utf-8")) for name in wanted[1:3])
    heads, layers = config["num_attention_heads"], config["num_hidden_layers"]
    out = gguf.GGUFWriter(file, "llama")
    out.add_block_count(layers)
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(heads)
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    out.add_rope_freq_base(config["rope_theta"])

    ids, special = tokenizer["model"]["vocab"], {each["id"] for each in tokenizer["added_tokens"]}
    kinds = {True: gguf.TokenType.CONTROL, False: gguf.TokenType.NORMAL}
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(sorted(ids, key=ids.get))
    out.add_token_types([kinds[id in special] for id in range(len(ids))])
    out.add_add_bos_token(False)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(out, quiet=True)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
    with safe_open(folder / wanted[0], "numpy") as weights:
        for name in weights.keys():  # noqa: SIM118
            tensor = weights.get_tensor(name)
            if "q_proj" in name or "k_proj" in name:
                # The two libraries pair a head's dimensions differently for its rotation.
                count = heads if "q_proj" in name else config["num_key_value_heads"]
                halves = tensor.reshape(count, 2, -1, tensor.shape[1])
                tensor = halves.swapaxes(1, 2).reshape(tensor.shape)
            tensor = tensor.astype("float32" if tensor.ndim == 1 else "float16")
            out.add_tensor(names.get_name(name, try_suffixes=(".weight",)), tensor)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()
