from pathlib import Path

import pytest

from claimline.errors import BadInput
from claimline.pipeline.inputs import MediaAddress, MediaFile, classify, classify_url

LINK = "youtu.be/abcdefghijk"


def test_a_file_is_known_by_its_content_and_not_its_name(tmp_path):
    sound, words = tmp_path / "a.vtt", tmp_path / "b.mp4"
    sound.write_bytes(b"RIFF\0\0\0\0WAVE")
    words.write_text("The dam is 112 metres high.")
    assert classify(sound) == MediaFile(sound, "a")
    assert classify(str(words)).transcript.segments[0].text == "The dam is 112 metres high."


def test_a_link_is_the_same_to_a_user_and_a_server_and_a_path_is_never_one():
    assert classify(LINK).id == classify_url(LINK).id == "abcdefghijk"
    with pytest.raises(BadInput, match=LINK):
        classify(Path(LINK))


@pytest.mark.parametrize(
    "url", [__file__, "http://v.example/a.mp4", "https://me:pw@v.example/a.mp4", "https://[", ""]
)
def test_a_server_takes_no_path_no_password_and_only_https(url):
    with pytest.raises(BadInput, match="https address"):
        classify_url(url)


def test_a_signed_address_is_not_shared():
    signed = classify_url(" https://v.example/My%20talk.mp4?sig=1 ")
    assert (signed.file_name, signed.shareable_url) == ("My talk.mp4", None)
    assert MediaAddress("https://v.example/a.mp4").shareable_url == "https://v.example/a.mp4"
