"""The files that commands read."""

from pathlib import Path

from claimline.method.constants import MB
from claimline.method.report.report import Report
from claimline.system.files import read_head, read_text
from claimline.tools.saved_reports import read_report

_MAX_REPORT_BYTES = 200 * MB


def load_report(path: Path) -> Report:
    return read_report(read_text(path, _MAX_REPORT_BYTES), str(path))


def read_description(path: Path | None) -> str | None:
    return None if path is None else read_text(path, MB)


def is_a_zip(path: Path) -> bool:
    """Return whether a path is a zip file.

    A pipe is left unread, since it can be read only once.
    """
    return path.is_file() and read_head(path, 2) == b"PK"
