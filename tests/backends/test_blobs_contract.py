import random

import pytest

from claimline.backends.cloud.blobs import BucketBlobs
from claimline.backends.local.blobs import FileBlobs
from claimline.errors import BadInput, Unavailable
from claimline.method.constants import MB
from claimline.ports.storage import read_blob
from tests.support.vendors.cloud_storage import CloudStorageServer


@pytest.fixture
def server():
    with CloudStorageServer("bucket") as server:
        yield server


@pytest.fixture
def bucket(server):
    return BucketBlobs("demo-x", "bucket", server.url, retry_seconds=0.2)


@pytest.fixture(params=["files", "bucket"])
def blobs(request, tmp_path):
    if request.param == "files":
        return FileBlobs(tmp_path / "blobs")
    return request.getfixturevalue("bucket")


@pytest.mark.parametrize("size", [0, 1, 4 * MB, 9 * MB + 1])
def test_bytes_come_back_in_bounded_pieces(blobs, size):
    data = random.Random(0).randbytes(size)
    blobs.write("a/b", (data[start : start + 700_001] for start in range(0, size, 700_001)))
    pieces = list(blobs.read("a/b"))
    assert b"".join(pieces) == data
    assert all(len(piece) <= 4 * MB for piece in pieces)


@pytest.mark.parametrize("sent", [1, 9 * MB])
def test_a_failed_write_keeps_what_was_there(blobs, sent):
    def chunks():
        yield b"x" * sent
        raise BadInput("Too large.")

    blobs.write("a", [b"old"])
    with pytest.raises(BadInput):
        blobs.write("a", chunks())
    assert read_blob(blobs, "a") == b"old"
    assert list(blobs.keys()) == ["a"]


def test_a_deleted_blob_is_gone(blobs):
    blobs.write("a", [b"1"])
    assert blobs.exists("a")
    blobs.delete("a")
    blobs.delete("a")
    assert (blobs.exists("a"), blobs.read("a"), list(blobs.keys())) == (False, None, [])


def test_keys_are_listed_in_order_by_prefix(blobs):
    keys = ["a", "a/b", "A/b", "ab", "a/.c", "Q" * 110, *(f"p/{n:02}" for n in range(25))]
    for key in keys:
        blobs.write(key, [key.encode()])
    assert list(blobs.keys()) == sorted(keys)
    assert list(blobs.keys("a")) == ["a", "a/.c", "a/b", "ab"]
    assert list(blobs.keys("A/")) == ["A/b"]
    assert list(blobs.keys("../")) == list(blobs.keys("none/")) == []
    assert read_blob(blobs, "A/b") == b"A/b"


@pytest.mark.parametrize("key", ["", "../a", "/a", "a/", "a//b", "a/./b", "a b", "a\n", "x" * 111])
def test_a_bad_key_is_never_found_and_cannot_be_written(blobs, key):
    assert blobs.read(key) is None and not blobs.exists(key)
    with pytest.raises(ValueError, match="not a blob key"):
        blobs.write(key, [b"1"])


def test_a_small_object_takes_one_request_and_a_large_one_goes_in_pieces(bucket, server):
    bucket.write("small", [b"1"])
    read_blob(bucket, "small")
    assert server.calls == 2
    bucket.write("large", [b"x" * (9 * MB)])
    assert server.largest_transfer == 4 * MB


def test_a_missing_object_takes_one_request(bucket, server):
    assert [bucket.read(f"pages/{number}") for number in range(20)] == [None] * 20
    assert server.calls == 20


def test_a_read_never_mixes_two_versions_of_an_object(bucket):
    bucket.write("a", [b"1" * (5 * MB)])
    pieces = bucket.read("a")
    bucket.write("a", [b"2" * (5 * MB)])
    with pytest.raises(Unavailable):
        list(pieces)


def test_an_outage_is_not_taken_for_a_missing_object(bucket, server):
    server.down = True
    for call in (bucket.read, bucket.exists, bucket.delete, lambda key: bucket.write(key, [b""])):
        with pytest.raises(Unavailable, match="Cloud Storage"):
            call("a")


def test_a_folder_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(Unavailable, match="file/blobs cannot be used"):
        FileBlobs(tmp_path / "file" / "blobs").write("a", [b"1"])
