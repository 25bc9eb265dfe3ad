"""`python -m bench [NAME ...]`: each figure beside its baseline. Exits 1 on a miss."""

import sys

from bench import (
    accuracy,
    chat_model,
    cold,
    documents,
    fairness,
    features,
    given,
    indexing,
    kept,
    local,
    memory,
    newsroom,
    pairs,
    pipeline,
    reading,
    replay,
    revisions,
    rings,
    screen,
    tables,
    votes,
    web,
)
from bench.harness import run

_PARTS = (
    pipeline.pipeline,
    reading.reading,
    cold.cold,
    memory.memory,
    indexing.indexing,
    documents.documents,
    votes.votes,
    rings.rings,
    fairness.fairness,
    newsroom.newsroom,
    revisions.revisions,
    features.features,
    given.given,
    local.captions,
    local.media,
    screen.screen,
    tables.tables,
    web.web,
    accuracy.accuracy,
    kept.kept,
    pairs.pairs,
    replay.replay,
    chat_model.chat_model,
)

sys.exit(run({part.__name__: part for part in _PARTS}, sys.argv[1:]))
