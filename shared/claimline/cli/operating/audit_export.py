"""`claimline audit-export`."""

import json
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from claimline.cli.console import AsJson, DataDir, Offline, print_json, print_line
from claimline.cli.outputs import outputs


def audit_export(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The JSON Lines file to write.")],
    as_json: AsJson = False,
    data_dir: DataDir = None,
    offline: Offline = False,
) -> None:
    """Export the public reports and their anonymised votes, for an outside audit."""
    from claimline.community import outside_audit
    from claimline.wiring.backends import backends_for

    backends = backends_for(data_dir, offline)
    [output] = outputs([file], data_dir=data_dir)
    backends.require_data()
    written = Counter[str]()

    def chunks() -> Iterator[bytes]:
        for line in outside_audit.lines(backends.store, time.time()):
            written[line["type"]] += 1
            yield json.dumps(line).encode() + b"\n"

    output.write(chunks())
    if as_json:
        print_json({"reports": written["report"], "votes": written["vote"]})
    else:
        said = f"Reports: {written['report']:,}. Votes: {written['vote']:,}. All saved in {file}."
        print_line(said)
