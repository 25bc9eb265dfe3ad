import pytest

from claimline.errors import BadInput, ClaimlineError, Unavailable
from claimline.inputs.media import download as downloading
from claimline.inputs.media.download import download
from tests.support.loopback import Loopback, Reply
from tests.support.samples.media import tone, write_media

MP4 = {"Content-Type": "video/mp4"}


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return write_media(tmp_path_factory.mktemp("site") / "talk.mp4", 2, tone(2)).read_bytes()


@pytest.fixture
def site(video):
    pages = {
        "/talk.mp4": lambda: Reply(video, headers=MP4),
        "/other.mp4": lambda: Reply(video, headers=MP4),
        "/unsized.mp4": lambda: Reply(iter([video]), headers=MP4),
        "/cut.mp4": lambda: Reply(video, headers=MP4 | {"Content-Length": str(2 * len(video))}),
        "/text.mp4": lambda: Reply(b"not a video at all", headers=MP4),
        "/page": lambda: Reply('<title>../Lakes</title><video src="/talk.mp4"></video>'),
        "/two": lambda: Reply('<video src="/talk.mp4"></video><video src="/other.mp4"></video>'),
        "/article": lambda: Reply("<title>Lakes</title><p>Only words."),
        "/moved": lambda: Reply("", 302, {"Location": "/talk.mp4"}),
        "/busy": lambda: Reply("", 503),
    }
    with Loopback(lambda request: pages.get(request.path, lambda: Reply("", 404))()) as server:
        yield server


def failure(url, folder):
    with pytest.raises(ClaimlineError) as caught:
        download(url, folder)
    assert list(folder.iterdir()) == []
    return caught.value


@pytest.mark.parametrize(("path", "title"), [("/talk.mp4", "talk"), ("/page", "../Lakes")])
def test_a_file_or_a_page_with_one_video_is_saved_in_the_folder(site, video, tmp_path, path, title):
    file, found = download(site.url + path, tmp_path)
    assert list(tmp_path.iterdir()) == [file]
    assert file.read_bytes() == video
    assert found == title


@pytest.mark.parametrize(
    ("path", "kind", "code"),
    [
        ("/two", BadInput, "not_a_video"),
        ("/article", BadInput, "not_media"),
        ("/text.mp4", BadInput, "not_media"),
        ("/gone", BadInput, "download_failed"),
        ("/busy", Unavailable, "download_failed"),
        ("/cut.mp4", Unavailable, "download_failed"),
    ],
)
def test_a_failure_names_its_cause_but_not_the_address(site, tmp_path, path, kind, code):
    error = failure(f"{site.url}{path}?token=secret", tmp_path)
    assert (type(error), error.code) == (kind, code)
    assert "secret" not in str(error)


@pytest.mark.parametrize("path", ["/talk.mp4", "/unsized.mp4"])
def test_the_size_limit_holds_whether_or_not_a_size_is_stated(site, tmp_path, monkeypatch, path):
    monkeypatch.setattr(downloading, "MAX_MEDIA_BYTES", 5000)
    assert failure(site.url + path, tmp_path).code == "too_large"


@pytest.mark.parametrize("path", ["/talk.mp4", "/page", "/moved"])
def test_youtube_is_refused_directly_embedded_or_by_redirect(site, tmp_path, monkeypatch, path):
    # The loopback file plays YouTube's part, so that a fault here could reach nothing else.
    monkeypatch.setattr(downloading, "is_youtube", lambda address: address.endswith("/talk.mp4"))
    assert failure(site.url + path, tmp_path).code == "youtube_download"
    assert path == "/moved" or "/talk.mp4" not in [request.path for request in site.requests]


def test_only_web_addresses_are_taken(tmp_path):
    assert "must begin with http" in str(failure((tmp_path / "talk.mp4").as_uri(), tmp_path))
