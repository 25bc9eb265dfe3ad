"""Filling the index, in steps that are each committed, so that an interruption loses little."""

from collections.abc import Callable, Collection

from claimline.evidence.library._folder import File
from claimline.evidence.library._formats import (
    TO_READ_SCANS,
    Contents,
    fault_in,
    read_file,
    steps_in,
)
from claimline.evidence.library._index import Index, Indexed, embedded_text
from claimline.evidence.our_outputs import WHY_NOT_A_SOURCE, is_our_file, is_our_text
from claimline.ports.engine import Embedder
from claimline.settings import extras

Progress = Callable[[int, int], None]
_EMBEDDING_BATCH = 64


def state_of(file: File, known: dict[str, Indexed]) -> Indexed:
    """Return a file's stamp, its hash and how much of it is indexed.

    The stamp is taken first, so that a change made during the reading shows next time.
    """
    stamp, stored = file.stamp(), known.get(file.name)
    if stored and stamp and stored.stamp == stamp:
        return stored
    digest = file.digest()
    return Indexed(stamp, digest, stored.steps_done if stored and stored.digest == digest else 0)


def read_changes(index: Index, files: list[File], progress: Progress | None) -> None:
    if extras.is_installed("media"):
        index.remove({name for name, why in index.left_out() if why.endswith(TO_READ_SCANS)})
    known = index.files()
    states = {file.name: state_of(file, known) for file in files}
    index.remove(known.keys() - states.keys())
    begun = {name: state for name, state in states.items() if state.steps_done}
    index.restamp({name: state.stamp for name, state in begun.items() if known[name] != state})
    steps = {file: steps_in(file) for file in files}
    unread = [file for file in files if states[file.name].steps_done < steps[file]]
    done, total = 0, sum(steps[file] - states[file.name].steps_done for file in unread)
    for file in unread:
        state = states[file.name]
        for contents in read_file(file, state.steps_done, steps[file]):
            state = state._replace(steps_done=state.steps_done + 1)
            index.put(file.name, state, _without_our_outputs(file, contents))
            done += 1
            if progress:
                progress(done, total)
    if known.keys() - begun.keys():
        index.drop_unused_vectors()


def _without_our_outputs(file: File, contents: Contents) -> Contents:
    parts = [part for part in contents.parts if not is_our_text(part.text)]
    # A file of many documents may hold a report among them, so each is judged by its own text.
    if file.path.suffix.lower() not in (".jsonl", ".ndjson") and is_our_file(file.path):
        return Contents([], [fault_in(file.name, WHY_NOT_A_SOURCE)])
    if len(parts) == len(contents.parts):
        return contents
    return Contents(parts, [*contents.left_out, fault_in(file.name, WHY_NOT_A_SOURCE)])


def embed_series(index: Index, embedder: Embedder, progress: Progress | None) -> None:
    wanted = index.unembedded_series(embedder.name)
    for first in range(0, len(wanted), _EMBEDDING_BATCH):
        keys, texts = zip(*wanted[first : first + _EMBEDDING_BATCH], strict=True)
        index.put_keyed_vectors(embedder.name, keys, embedder.embed(list(texts)))
        if progress:
            progress(first + len(keys), len(wanted))


def embed(
    index: Index, chunks: Collection[int], embedder: Embedder, progress: Progress | None
) -> None:
    """Embed and store those chunks that this embedder has not yet seen, here or in
    another process.
    """
    wanted = [chunk for chunk in index.unembedded(embedder.name) if chunk in chunks]
    for first in range(0, len(wanted), _EMBEDDING_BATCH):
        excerpts = index.excerpts(wanted[first : first + _EMBEDDING_BATCH])
        vectors = embedder.embed([embedded_text(e.title, e.text) for e in excerpts])
        index.put_vectors(embedder.name, excerpts, vectors)
        if progress:
            progress(min(first + _EMBEDDING_BATCH, len(wanted)), len(wanted))
