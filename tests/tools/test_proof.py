import io
import zipfile

import pytest
from pydantic import ValidationError

from claimline import Claimline
from claimline.errors import BadInput
from claimline.method.report.report import Report
from claimline.tools.proof import read_proof
from tests.support.service import World, claim


@pytest.mark.parametrize("still_there", [True, False])
def test_with_a_network_a_proof_is_checked_against_the_publishers_pages(
    tmp_path, monkeypatch, still_there
):
    with World(tmp_path) as world:
        for name, value in world.env.items():
            monkeypatch.setenv(name, value)
        world.document(1)
        (tmp_path / "draft.txt").write_text(claim(0))
        checker = Claimline(data_dir=tmp_path / "data")
        (tmp_path / "proof.zip").write_bytes(checker.proof(checker.check(tmp_path / "draft.txt")))
        if not still_there:
            world.web.article("http://water.example/dams/0", "Survey of dam 1000", claim(0, 7))
        monkeypatch.delenv("CLAIMLINE_PUBLISHERS_FILE")
        result = Claimline(data_dir=tmp_path / "empty").audit(tmp_path / "proof.zip")
    assert result.agrees == still_there
    assert any("pages today: 1 of 1" in each for each in result.shows) == still_there


def proof_of(passages):
    report = '{"schema":1,"score":{},"passages":[' + "{}," * passages + "{}]}"
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as proof:
        proof.writestr("manifest.json", '{"format":1,"files":{}}')
        proof.writestr("report.json", report)
        proof.writestr("publishers.toml", "")
    return out.getvalue()


def test_a_report_of_millions_of_empty_passages_is_refused_unread():
    with pytest.raises(BadInput, match="limit of 4,000,000 values"):
        read_proof(proof_of(3_000_000), "proof.zip")


def test_reading_a_list_stops_at_its_first_fault():
    with pytest.raises(ValidationError) as refused:
        Report.model_validate({"passages": [{"sources": [{}] * 50}] * 50})
    places = [error["loc"] for error in refused.value.errors()]
    assert {part for place in places for part in place if isinstance(part, int)} == {0}
