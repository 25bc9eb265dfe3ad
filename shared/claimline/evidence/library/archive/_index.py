"""The archive's checks, their words and their vectors, in a SQLite file that is only a cache."""

import json
import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from claimline.language.stems import keywords
from claimline.method.report.earlier_checks import EarlierCheck
from claimline.ports.engine import Embedder

FORMAT_VERSION = 2
_SCHEMA = """
CREATE TABLE IF NOT EXISTS built (stamp TEXT, skipped TEXT);
CREATE TABLE IF NOT EXISTS checks (id INTEGER PRIMARY KEY, own INTEGER, claim TEXT, body TEXT);
CREATE TABLE IF NOT EXISTS words (word TEXT PRIMARY KEY, checks BLOB);
CREATE TABLE IF NOT EXISTS vectors (
    embedder TEXT, claim TEXT, vector BLOB, PRIMARY KEY (embedder, claim)
);
"""


def wording(check: EarlierCheck) -> str:
    """Return the text that a check is matched by: its claim and its headline, which often names the
    speaker and the subject.
    """
    return f"{check.claim} {check.title.partition(' | ')[0]}"


class Index:
    """The archive's SQLite index.

    Checks are numbered from zero. Vectors go by claim, so they outlive a change of archive.
    """

    def __init__(self, path: Path) -> None:
        self._db = sqlite3.connect(path)
        self._db.executescript(_SCHEMA)

    def close(self) -> None:
        self._db.close()

    def skipped_at(self, stamp: str) -> list[str] | None:
        """Return the warnings from building the index, or None unless it was built from files with
        this stamp.
        """
        row = self._db.execute("SELECT skipped FROM built WHERE stamp = ?", [stamp]).fetchone()
        return list(json.loads(row[0])) if row else None

    def replace(
        self, stamp: str, checks: Sequence[tuple[EarlierCheck, bool]], skipped: list[str]
    ) -> None:
        """Rebuild the index from these checks.

        Each check comes with whether it is the user's own.
        """
        holders: defaultdict[str, array[int]] = defaultdict(lambda: array("I"))
        for number, (check, _) in enumerate(checks):
            for word in keywords(wording(check)):
                holders[word].append(number)
        with self._db as db:
            for table in ("built", "checks", "words"):
                db.execute(f"DELETE FROM {table}")
            db.executemany(
                "INSERT INTO checks VALUES (?, ?, ?, ?)",
                ((n, own, c.claim, c.model_dump_json()) for n, (c, own) in enumerate(checks)),
            )
            db.executemany(
                "INSERT INTO words VALUES (?, ?)", ((w, n.tobytes()) for w, n in holders.items())
            )
            db.execute("DELETE FROM vectors WHERE claim NOT IN (SELECT claim FROM checks)")
            db.execute("INSERT INTO built VALUES (?, ?)", [stamp, json.dumps(skipped)])

    def unembedded(self, embedder: Embedder) -> list[str]:
        rows = self._db.execute(
            "SELECT DISTINCT claim FROM checks WHERE NOT EXISTS "
            "(SELECT 1 FROM vectors WHERE embedder = ? AND claim = checks.claim)",
            [embedder.name],
        )
        return [claim for (claim,) in rows]

    def embed(self, embedder: Embedder, claims: list[str]) -> None:
        rows = zip([embedder.name] * len(claims), claims, embedder.embed(claims), strict=True)
        with self._db as db:
            db.executemany("REPLACE INTO vectors VALUES (?, ?, ?)", rows)

    def vectors(self, embedder: Embedder) -> Iterable[bytes]:
        """Yield the checks' vectors, in the checks' order."""
        rows = self._db.execute(
            "SELECT vector FROM checks JOIN vectors USING (claim) WHERE embedder = ? ORDER BY id",
            [embedder.name],
        )
        return (vector for (vector,) in rows)

    def size(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM checks").fetchone()[0])

    def own(self) -> set[int]:
        return {number for (number,) in self._db.execute("SELECT id FROM checks WHERE own")}

    def holding(self, word: str) -> Sequence[int]:
        row = self._db.execute("SELECT checks FROM words WHERE word = ?", [word]).fetchone()
        return array("I", row[0] if row else b"")

    def check(self, number: int) -> EarlierCheck:
        row = self._db.execute("SELECT body FROM checks WHERE id = ?", [number]).fetchone()
        return EarlierCheck.model_validate_json(row[0])
