"""One Cloud Storage bucket on loopback: the parts of the JSON API that Google's client uses."""

import base64
import hashlib
import itertools
import json
import re
import threading
from urllib.parse import unquote

import google_crc32c

from tests.support.loopback import Loopback, Reply

_PAGE = 20  # Small, so that listings have to page.
_QUANTUM = 256 * 1024


def _error(status, message):
    return Reply({"error": {"code": status, "message": message}}, status)


class CloudStorageServer(Loopback):
    """`objects` maps a name to (generation, bytes). Set `down` to answer 503."""

    def __init__(self, bucket):
        super().__init__(self._answer, keep_open=True)
        self.objects = {}
        self.down = False
        self.calls = 0
        self.largest_transfer = 0
        self._bucket = bucket
        self._uploads = {}
        self._serial = itertools.count(1)
        self._lock = threading.Lock()

    def _answer(self, request):
        self.requests.clear()  # They would keep every uploaded byte.
        if self.down:
            return _error(503, "Service Unavailable")
        if request.path == f"/storage/v1/b/{self._bucket}":
            self.calls += 1
            return _error(403, "The functions' roles cover objects, and not the bucket itself.")
        route = re.fullmatch(r"(/upload|/download)?/storage/v1/b/([^/]+)/o(?:/(.+))?", request.path)
        if not route or route[2] != self._bucket:
            return _error(404, "The specified bucket does not exist.")
        with self._lock:
            self.calls += 1
            self.largest_transfer = max(self.largest_transfer, len(request.body))
            if route[1] == "/upload":
                return self._upload(request)
            if route[3] is None:
                return self._list(request.query)
            return self._object(request, unquote(route[3]))

    def _object(self, request, name):
        generation, data = self.objects.get(name, (None, None))
        if data is None or request.query.get("generation", generation) != generation:
            return _error(404, "No such object.")
        if request.method == "DELETE":
            del self.objects[name]
            return Reply(status=204)
        if request.query.get("alt") != "media":
            return Reply(self._resource(name))
        headers = {"X-Goog-Generation": generation}
        if not (asked := re.fullmatch(r"bytes=(\d+)-(\d+)", request.headers.get("Range", ""))):
            return _error(400, "This test server serves only ranges, so that memory is bounded.")
        start = int(asked[1])
        if not (piece := data[start : int(asked[2]) + 1]):
            return _error(416, "The requested range cannot be satisfied.")
        self.largest_transfer = max(self.largest_transfer, len(piece))
        headers["Content-Range"] = f"bytes {start}-{start + len(piece) - 1}/{len(data)}"
        return Reply(piece, 206, headers)

    def _list(self, query):
        prefix, after = query.get("prefix", ""), query.get("pageToken", "")
        names = sorted(name for name in self.objects if name.startswith(prefix) and name > after)
        page = {"items": [{"name": name} for name in names[:_PAGE]]} if names else {}
        return Reply(page | ({"nextPageToken": names[_PAGE - 1]} if len(names) > _PAGE else {}))

    def _upload(self, request):
        if "upload_id" in request.query:
            return self._continue(request, request.query["upload_id"])
        if request.query["uploadType"] == "multipart":
            boundary = b"--" + request.headers.get_param("boundary").encode()
            metadata, data = (
                part.partition(b"\r\n\r\n")[2].removesuffix(b"\r\n")
                for part in request.body.split(boundary)[1:3]
            )
            return self._finish(json.loads(metadata)["name"], data)
        id = str(next(self._serial))
        self._uploads[id] = request.json["name"], bytearray()
        return Reply(headers={"Location": f"{self.url}{request.path}?upload_id={id}"})

    def _continue(self, request, id):
        name, data = self._uploads[id]
        span = re.fullmatch(r"bytes (?:(\d+)-\d+|\*)/(\d+|\*)", request.headers["Content-Range"])
        start = int(span[1] or len(data))
        if start > len(data) or (span[2] == "*" and len(request.body) % _QUANTUM):
            return _error(400, "A piece must follow the last and be a multiple of 256 KiB.")
        data[start:] = request.body
        if span[2] == "*" or int(span[2]) > len(data):
            return Reply(status=308, headers={"Range": f"bytes=0-{len(data) - 1}"})
        del self._uploads[id]
        return self._finish(name, bytes(data))

    def _finish(self, name, data):
        self.objects[name] = str(next(self._serial)), data
        return Reply(self._resource(name))

    def _resource(self, name):
        generation, data = self.objects[name]
        return {
            "bucket": self._bucket,
            "name": name,
            "generation": generation,
            "size": str(len(data)),
            "crc32c": base64.b64encode(google_crc32c.Checksum(data).digest()).decode(),
            "md5Hash": base64.b64encode(hashlib.md5(data).digest()).decode(),
        }
