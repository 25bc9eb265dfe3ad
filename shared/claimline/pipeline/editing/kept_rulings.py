"""The rulings on a private report, kept in the data folder so that they outlive its analysis."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from claimline.errors import NotConfigured
from claimline.method.ids import digest
from claimline.method.report.report import Report
from claimline.method.rulings.carrying import before_lapsing, carried
from claimline.method.rulings.placing import with_rulings, without_rulings
from claimline.method.rulings.ruling import EditorRuling
from claimline.method.scoring.conclude import conclude
from claimline.ports.storage import Blobs, read_blob

FORMAT = 1


@dataclass(frozen=True)
class KeptRulings:
    """Stores the rulings on private reports in the data folder.

    Each has a blob of its own, so that two commands at once lose neither.
    """

    blobs: Blobs

    def laid_over(self, report: Report) -> Report:
        """Apply to a report the stored rulings on its video, and any undoing of them."""
        rulings = {ruling.id: ruling for ruling in report.rulings}
        for key in self.blobs.keys(_folder(report.video.id)):
            kept = self._read(key)
            if kept.undone or kept.id not in rulings:
                rulings[kept.id] = kept
        # A ruling that passed from version to version is undone where it was made.
        for ruling in [each for each in rulings.values() if each.video_id != report.video.id]:
            key = _key(ruling.video_id, ruling)
            if self.blobs.exists(key) and (original := self._read(key)).undone:
                rulings[ruling.id] = ruling.but(undone=original.undone)
        if tuple(rulings.values()) == report.rulings:
            return report
        return conclude(with_rulings(report, sorted(rulings.values(), key=lambda r: r.at)))

    def keep(self, report: Report, ruling: EditorRuling) -> Report:
        """Store a new or newly undone ruling, and return the report with it applied."""
        # Its others may have come with the file from another machine, and this may rest on them.
        self._add(report, report.rulings)
        for video_id in {report.video.id, ruling.video_id}:
            self._write(video_id, ruling)
        return self.laid_over(report)

    def passed_on(self, old: Report, report: Report) -> Report:
        """Copy the standing rulings from a draft's last version to the new one, where it makes
        their claims.
        """
        old = self.laid_over(old.but(rulings=tuple(map(before_lapsing, old.rulings))))
        standing = [each for each in old.rulings if not each.undone]
        applying = carried(standing, without_rulings(old), without_rulings(report))
        self._add(report, (ruling for ruling, _ in applying))
        return self.laid_over(report)

    def _add(self, report: Report, rulings: Iterable[EditorRuling]) -> None:
        for ruling in map(before_lapsing, rulings):
            if ruling.undone or not self.blobs.exists(_key(report.video.id, ruling)):
                self._write(report.video.id, ruling)

    def _write(self, video_id: str, ruling: EditorRuling) -> None:
        stored = {"format": FORMAT, "ruling": ruling.model_dump(mode="json")}
        self.blobs.write(_key(video_id, ruling), [json.dumps(stored).encode()])

    def _read(self, key: str) -> EditorRuling:
        try:
            stored = json.loads(read_blob(self.blobs, key) or b"")
            if stored["format"] > FORMAT:
                raise NotConfigured("A newer Claimline stored this ruling. Upgrade to read it.")
            return EditorRuling.model_validate(stored["ruling"])
        except (ValueError, KeyError, TypeError):
            # Unlike an analysis it cannot be worked out again, so it is never passed over.
            raise NotConfigured(f"The ruling {key} in the data folder is damaged.") from None


def _folder(video_id: str) -> str:
    return f"rulings/{digest(video_id)}/"


def _key(video_id: str, ruling: EditorRuling) -> str:
    return _folder(video_id) + digest(ruling.id)
