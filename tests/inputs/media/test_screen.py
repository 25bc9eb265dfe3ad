"""Reading the words in clips and pictures, with the real models."""

import io
from fractions import Fraction

import pytest
from PIL import Image, ImageFilter

from claimline.errors import BadInput
from claimline.inputs.media.lab import LocalMediaLab
from claimline.ports.budget import Budget
from tests.support.samples.screen import UPRIGHT, WIDE, Caption, picture, write_clip

pytestmark = pytest.mark.slow

DAM = "The Orla dam is 900 metres tall"
BRIDGE = "Wexford bridge opened in 1961."
TICKER = Caption("Shares fell 3% on Monday as 12 mills closed. " * 4, y=0.95, size=24, scroll=90)


@pytest.fixture
def look(tmp_path):
    return lambda path: LocalMediaLab(tmp_path).look(path, Budget())


@pytest.fixture
def read(look, tmp_path):
    def texts(seconds, *captions, **options):
        seen = look(write_clip(tmp_path / "clip.mp4", seconds, captions, **options))
        return [each.text for each in seen.screen]

    return texts


@pytest.mark.parametrize(("size", "background"), [(WIDE, "boxed"), (UPRIGHT, "drifting")])
def test_each_sentence_is_read_once_with_its_times_and_no_logo_or_ticker(
    look, tmp_path, size, background
):
    captions = [Caption(DAM, 1, 4), Caption(BRIDGE, 5, 9), Caption("VALLEY NEWS", y=0.06), TICKER]
    dam, bridge = look(write_clip(tmp_path / "clip.mp4", 10, captions, size, background)).screen
    assert (dam.text, bridge.text, dam.doubtful + bridge.doubtful) == (DAM, BRIDGE, ())
    times = (dam.stay.start, dam.stay.end, bridge.stay.start, bridge.stay.end)
    assert times == pytest.approx((1, 4, 5, 9), abs=0.7)


def test_a_figure_that_is_typed_out_is_claimed_only_when_whole(read):
    steps = ["The Orla dam is 9", "The Orla dam is 90", DAM]
    assert read(5, *(Caption(text, 1.2 * n, 1.2 * n + 1.2) for n, text in enumerate(steps))) == [
        DAM
    ]


def test_a_sentence_that_runs_over_two_captions_is_one(read):
    assert read(4, Caption("The Orla dam is", 0, 2), Caption("900 metres tall", 2, 4)) == [DAM]


def test_a_caption_that_changes_only_in_one_digit_is_another(read):
    other = DAM.replace("900", "960")
    assert read(4, Caption(DAM, 0, 2), Caption(other, 2, 4)) == [DAM, other]


def test_a_slide_with_few_frames_is_read(read):
    assert read(4, Caption(DAM, 0, 2), Caption(BRIDGE, 2, 4), fps=Fraction(1, 2)) == [DAM, BRIDGE]


@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF"])
def test_a_picture_is_known_by_its_content(look, tmp_path, format):
    picture([Caption(DAM, size=28)], (640, 160)).save(tmp_path / "shot", format)
    assert [each.text for each in look(tmp_path / "shot").screen] == [DAM]


def test_a_photograph_on_its_side_and_ink_on_a_clear_ground_are_read(look, tmp_path):
    image = picture([Caption(DAM, size=28)], (640, 160), "light")
    (exif := Image.Exif())[0x0112] = 6
    image.rotate(90, expand=True).save(tmp_path / "turned.jpg", exif=exif)
    clear = Image.new("RGBA", image.size)
    clear.putalpha(image.convert("L").point(lambda grey: 255 - grey if grey < 200 else 0))
    clear.save(tmp_path / "clear.png")
    for name in ("turned.jpg", "clear.png"):
        assert [each.text for each in look(tmp_path / name).screen] == [DAM]


def test_the_lines_of_a_list_stay_apart_and_a_second_frame_is_said_to_be_unread(look, tmp_path):
    image = picture([Caption(f"• {DAM}\n• {BRIDGE}", size=28)], (640, 200))
    image.save(tmp_path / "list.gif", save_all=True, append_images=[image.rotate(180)])
    seen = look(tmp_path / "list.gif")
    assert [each.text for each in seen.screen] == [DAM, BRIDGE]
    assert "only the first" in seen.unread[0]


def test_a_figure_that_blur_changes_is_marked_doubtful(look, tmp_path):
    image = picture(
        [Caption("The tunnel cost 13.8 billion in 1968", size=20, font="Vera.ttf")], (480, 96)
    )
    outcomes = set()
    for blur in (0, 1.4, 1.6, 1.8, 2, 2.2, 2.4, 2.6):
        image.filter(ImageFilter.GaussianBlur(blur)).save(tmp_path / "blurred.png")
        for each in look(tmp_path / "blurred.png").screen:
            figures = {word for word in each.text.split() if any(map(str.isdigit, word))}
            assert figures - set(each.doubtful) <= {"13.8", "1968"}, (blur, each)
            outcomes.add(bool(figures & set(each.doubtful)))
    assert outcomes == {False, True}


def png(size):
    Image.new("1", size).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (lambda: png((600, 600))[:60], "corrupt_media"),
        (lambda: png((9000, 9000)), "too_large"),
        (lambda: b"\0\0\0\x18ftypheic" + bytes(50), "not_media"),
    ],
)
def test_a_picture_that_cannot_be_used_is_refused_by_name(look, tmp_path, data, code):
    (path := tmp_path / "shot.png").write_bytes(data())
    with pytest.raises(BadInput, match=r"shot\.png is") as refused:
        look(path)
    assert refused.value.code == code
