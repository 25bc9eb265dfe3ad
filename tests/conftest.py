import os
import sys

import pytest
from hypothesis import settings

# Default credentials would probe a metadata address.
os.environ["NO_GCE_CHECK"] = "true"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

pytest_plugins = ["tests.support.command", "tests.support.desk", "tests.support.selection"]

VENDOR_KEYS = ("GEMINI_", "GOOGLE_API_KEY", "PERPLEXITY_", "YOUTUBE_", "OPENAI_")


def pytest_sessionstart(session):
    if not session.config.option.fast:
        fetch_models()


def fetch_models():
    """Fetch the models now if they are missing: once a test has begun, it reaches loopback only."""
    from claimline.engines.local.models.embedder import embedder_folder
    from claimline.engines.local.models.pretrained import JUDGES, MULTILINGUAL_EMBEDDER, RERANKERS
    from claimline.errors import ClaimlineError
    from claimline.inputs.media._whisper_files import whisper_folder
    from claimline.settings.base import General

    converted = (*JUDGES.values(), *RERANKERS.values(), MULTILINGUAL_EMBEDDER)
    try:
        for fetch in (embedder_folder, whisper_folder, *(each.folder for each in converted)):
            fetch(General.load().model_dir)
    except ClaimlineError as error:
        print(f"Tests that need a model will fail. {error}", file=sys.stderr)


@pytest.fixture(autouse=True, scope="session")
def _no_settings_from_the_developers_shell():
    for name in list(os.environ):
        if name.startswith(("CLAIMLINE_", *VENDOR_KEYS)) and name != "CLAIMLINE_MODEL_DIR":
            del os.environ[name]
    # A stand-in for a vendor needs no models. The local engine ranks by meaning regardless.
    os.environ["CLAIMLINE_RANK_BY_MEANING"] = "false"


@pytest.fixture(autouse=True)
def _own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIMLINE_DATA_DIR", str(tmp_path / "data"))
