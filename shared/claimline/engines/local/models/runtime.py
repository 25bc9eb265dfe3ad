"""Loading an ONNX model and its tokenizer."""

import os
from pathlib import Path
from typing import Any

# More threads than this gain little on one sentence at a time.
_MAX_THREADS = 8


def open_session(model: Path) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    options.intra_op_num_threads = min(_usable_cores(), _MAX_THREADS)
    # Idle threads that spin would starve the rest of the check on a small machine.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])


def open_tokenizer(folder: Path, max_tokens: int) -> Any:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(max_tokens)
    # "[SEP]" in a page is text, not the end of the premise.
    tokenizer.encode_special_tokens = True
    return tokenizer


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
