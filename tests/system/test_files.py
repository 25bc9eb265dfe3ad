import pytest

from claimline.errors import BadInput
from claimline.system.files import decode, read_bytes, read_text, write_whole

TEXT = "Le lac a baissé de 2 m — « déjà » l’été.\nÇa coûte 5 €.\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_text_is_the_same_however_it_was_saved(encoding, newline):
    assert decode(TEXT.replace("\n", newline).encode(encoding)) == TEXT


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Přehrada byla otevřena v březnu. Řeka teče přes město a většina lidí věří.", "cp1250"),
        ("Zapora została otwarta w marcu. Rzeka płynie, a większość ludzi wierzy.", "cp1250"),
        ("Baraj mart ayında açıldı. Nehir şehrin içinden akıyor.", "cp1254"),
        ("Užtvanka buvo atidaryta kovą. Upė teka per miestą ir dauguma žmonių tiki.", "cp1257"),
        ("A barragem foi inaugurada em março. A população não crê nas inundações.", "cp1252"),
        ("It’s £5 — “naïve”, said Señor Muñoz at 20°C.", "cp1252"),
    ],
    ids=lambda value: value[:9],
)
def test_a_code_page_is_not_taken_for_its_neighbour(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_accents_that_come_late_are_read(encoding):
    assert decode(("a word\n" * 50_000 + TEXT).encode(encoding)).endswith(TEXT)


def test_another_script_is_not_read_as_western():
    text = "Уровень воды в озере упал на два метра за прошлый год, сообщили учёные.\n" * 3
    assert decode(text.encode("cp1251")) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_cut_inside_a_character_keeps_the_rest(encoding):
    assert decode((TEXT + "é").encode(encoding)[:-1]).startswith(TEXT)


def test_a_line_pasted_from_another_encoding_does_not_garble_the_others():
    assert decode(TEXT.encode() + "café\n".encode("cp1252")) == TEXT + "café\n"


@pytest.mark.parametrize("data", [bytes(range(256)) * 8, b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1"])
def test_binary_is_refused_by_name(data):
    with pytest.raises(BadInput, match=r"talk\.srt is binary"):
        decode(data, "talk.srt")


def test_a_missing_file_a_folder_and_an_oversized_file_each_say_so(tmp_path):
    with pytest.raises(BadInput, match="no such file"):
        read_text(tmp_path / "absent", 10)
    with pytest.raises(BadInput, match="is a folder"):
        read_text(tmp_path, 10)
    (tmp_path / "ten").write_bytes(b"0123456789")
    assert read_bytes(tmp_path / "ten", 10) == b"0123456789"
    with pytest.raises(BadInput, match="over the limit"):
        read_bytes(tmp_path / "ten", 9)


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(tmp_path):
    def interrupted():
        yield b"half"
        raise KeyboardInterrupt

    path = tmp_path / "report.json"
    write_whole(path, [b"old"])
    with pytest.raises(KeyboardInterrupt):
        write_whole(path, interrupted())
    assert [(each, each.read_bytes()) for each in tmp_path.iterdir()] == [(path, b"old")]
