"""A small library of fictional documents, and an embedder that knows a few synonyms."""

import io
import json
import math
import re
import struct

from claimline.evidence.library import Library
from claimline.evidence.publishers import Publishers
from claimline.ports.budget import Budget
from claimline.ports.evidence import Query

DAM = {
    "url": "https://water.example/dam",
    "title": "The Orla dam",
    "text": "The Orla dam is 168 metres tall.",
}
BEES = {"url": "https://water.example/bees", "title": "Bees", "text": "Bees visit the meadow."}
RUMOUR = {"url": "https://other.example/dam", "title": "Rumour", "text": "The dam is cracked."}
PUBLISHER = '[[publisher]]\ndomain = "{}"\nname = "Water Office"\ntier = 1\n'


class FakeEmbedder:
    SUBJECTS = (r"\bdam\b|barrage", "bee|pollinator", "lake")

    def __init__(self, name="fake", stop_after=None):
        self.name = name
        self.texts = []
        self.stop_after = stop_after

    def embed(self, texts):
        if self.stop_after is not None and len(self.texts) >= self.stop_after:
            raise KeyboardInterrupt
        self.texts += texts
        return [self._vector(text) for text in texts]

    def _vector(self, text):
        counts = [len(re.findall(subject, text.lower())) for subject in self.SUBJECTS]
        counts.append(0 if any(counts) else 1)
        return struct.pack("<4f", *(count / math.hypot(*counts) for count in counts))


class Shelf:
    """A library folder to fill, with its index beside it."""

    def __init__(self, root):
        self.root = root
        self.folder = root / "library"
        self.index_dir = root / "index"
        self.folder.mkdir()

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def lines(self, *records, name="pages.jsonl"):
        self.write(name, "".join(json.dumps(record) + "\n" for record in records))

    def library(self, embedder=None, approved="water.example", **options):
        path = self.root / "approved.toml"
        path.write_text(PUBLISHER.format(approved))
        return Library(self.folder, self.index_dir, Publishers.load(path), embedder, **options)

    def refreshed(self, *arguments, **options):
        library = self.library(*arguments, **options)
        library.refresh()
        return library


def word_file(*blocks):
    """A block is a paragraph's text, a table's rows, or a function that adds to the document."""
    import docx

    document = docx.Document()
    for block in blocks:
        if isinstance(block, str):
            document.add_paragraph(block)
        elif callable(block):
            block(document)
        else:
            table = document.add_table(len(block), len(block[0]))
            for row, texts in zip(table.rows, block, strict=True):
                for cell, text in zip(row.cells, texts, strict=True):
                    cell.text = text
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def found(library, text, **options):
    return [candidate.url for candidate in library.search(Query(text=text, **options), Budget())]
