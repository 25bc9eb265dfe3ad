import pytest

from claimline import Claimline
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
