from typing import get_args

import pytest

from claimline.api.routes.exports import Format
from claimline.render import FORMATS
from tests.support.service import Hosted, claim


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    with Hosted(tmp_path_factory.mktemp("exports")) as hosted:
        report = hosted.analysed(hosted.account("ada", credits=1), url=hosted.world.video(2))
        yield lambda path: hosted.client.get(f"/v1/videos/{report['video']['id']}/{path}")


def test_the_api_offers_every_format():
    assert set(get_args(Format)) == set(FORMATS)


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_is_a_file_to_save_and_needs_no_account(published, format):
    answer = published(f"export/{format}")
    assert answer.headers["Content-Type"] == FORMATS[format].media_type
    assert answer.headers["Content-Disposition"].endswith(f'{FORMATS[format].ending}"')
    assert "51 metres" in answer.text


def test_the_json_export_has_the_transcript_that_a_read_leaves_out(published):
    assert published("export/json").json()["observed"]["segments"][0]["text"] == claim(0)


def test_the_teen_view_has_no_score(published):
    view = published("teen").json()
    assert not {"score", "risk"} & view.keys()
    assert view["passages"][0]["question"]["text"]
    assert published("export/json?teen=true").json().keys() == view.keys()


def test_a_claim_review_links_to_the_report_on_this_site(published):
    url = published("export/claimreview").json()[0]["url"]
    assert url.startswith("http://testserver/?passage=p") and url.endswith("#video=video000000")
