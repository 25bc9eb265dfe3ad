"""The rulings on a private report, kept in the data folder so that they outlive its analysis."""

import json
from dataclasses import dataclass

from claimline.errors import NotConfigured
from claimline.method.conclude import conclude
from claimline.method.ids import digest
from claimline.method.report import Report
from claimline.method.ruling import EditorRuling
from claimline.method.rulings import with_rulings
from claimline.ports.storage import Blobs, read_blob

FORMAT = 1


@dataclass(frozen=True)
class KeptRulings:
    """One blob a ruling, so that two commands at once lose neither."""

    blobs: Blobs

    def laid_over(self, report: Report) -> Report:
        """With the rulings that it has, and those that were made on its video since."""
        rulings = {ruling.id: ruling for ruling in report.rulings}
        for key in self.blobs.keys(_folder(report)):
            kept = self._read(key)
            if kept.undone or kept.id not in rulings:
                rulings[kept.id] = kept
        if tuple(rulings.values()) == report.rulings:
            return report
        return conclude(with_rulings(report, sorted(rulings.values(), key=lambda r: r.at)))

    def keep(self, report: Report, ruling: EditorRuling) -> Report:
        """The report with this ruling, which is new or has been undone."""
        # Its others may have come with the file from another machine, and this may rest on them.
        for each in (*report.rulings, ruling):
            stored = {"format": FORMAT, "ruling": each.model_dump(mode="json")}
            self.blobs.write(f"{_folder(report)}{digest(each.id)}", [json.dumps(stored).encode()])
        return self.laid_over(report)

    def _read(self, key: str) -> EditorRuling:
        try:
            stored = json.loads(read_blob(self.blobs, key) or b"")
            if stored["format"] > FORMAT:
                raise NotConfigured("A newer Claimline stored this ruling. Upgrade to read it.")
            return EditorRuling.model_validate(stored["ruling"])
        except (ValueError, KeyError, TypeError):
            # Unlike an analysis it cannot be worked out again, so it is never passed over.
            raise NotConfigured(f"The ruling {key} in the data folder is damaged.") from None


def _folder(report: Report) -> str:
    return f"rulings/{digest(report.video.id)}/"
