import numpy as np
import pytest

from claimline.engines.local.models.embedder import MiniLmEmbedder
from claimline.engines.local.models.nli import EntailmentModel
from claimline.engines.local.models.onnx_graph import in_bytes

# Over 128 tokens, where distances start to share rows of the position table.
LONG = "The mayor opened the bridge. " + " ".join(
    f"Gate {n} of the Orrin Dam was inspected in week {n} and found sound." for n in range(1, 14)
)
# From a separate 32-bit implementation of the network, given the same published weights.
REFERENCE = [
    ("The Orrin Dam is 168 metres tall.", "The Orrin Dam is over 100 metres tall.", 0.997, 0.0),
    ("The Orrin Dam was never finished.", "The Orrin Dam was finished.", 0.006, 0.994),
    ("The Orrin Dam holds back a lake.", "The Orrin Dam was costly.", 0.0, 0.0),
    ("The ferry rarely runs in winter.", "The ferry runs in January.", 0.004, 0.107),
    (LONG, "The bridge was opened by the mayor.", 1.0, 0.0),
    (LONG, "The mayor inspected the gates.", 0.023, 0.003),
]


def test_the_converted_model_gives_the_reference_outputs(model_dir):
    model = EntailmentModel(model_dir)
    for premise, hypothesis, entailment, contradiction in REFERENCE:
        expected = (entailment, 1 - entailment - contradiction, contradiction)
        # Processors round the 8-bit products differently, which shows where the model is unsure.
        near = 0.02 if max(expected) > 0.99 else 0.1
        assert model.infer(premise, hypothesis) == pytest.approx(expected, abs=near), hypothesis


def test_vectors_are_unit_length_in_order_and_near_when_the_meaning_is(model_dir):
    texts = [
        "A dog barks at the postman.",
        "Income tax rose.",
        "The puppy is yapping.",
        "",
        LONG * 9,
    ]
    dog, tax, puppy, *others = (
        np.frombuffer(vector, "<f4") for vector in MiniLmEmbedder(model_dir).embed(texts)
    )
    assert np.linalg.norm([dog, tax, puppy, *others], axis=1) == pytest.approx(1, abs=1e-5)
    assert dog @ puppy > max(dog @ tax, tax @ puppy) + 0.1


def test_embedding_nothing_loads_nothing(tmp_path):
    assert MiniLmEmbedder(tmp_path / "models").embed([]) == []
    assert not (tmp_path / "models").exists()


def test_no_two_neighbouring_weights_can_saturate_a_16_bit_sum():
    matrix = np.random.default_rng(1).normal(0.5, 1, (64, 256)).astype(np.float32)
    weights, scales = in_bytes(matrix)
    pairs = weights[:, 0::2].astype(int) + weights[:, 1::2]
    assert 255 * np.abs(pairs).max() < 2**15
    assert np.abs(weights * scales[:, None] - matrix).max() <= 0.51 * scales.max()
