"""Storage that keeps nothing, for a check that must leave no trace on the disk."""

from collections.abc import Iterable, Iterator, Sequence

from claimline.ports.storage import Doc, Name


class NoBlobs:
    def write(self, key: str, chunks: Iterable[bytes]) -> None:
        pass

    def read(self, key: str) -> Iterator[bytes] | None:
        return None

    def exists(self, key: str) -> bool:
        return False

    def delete(self, key: str) -> None:
        pass

    def keys(self, prefix: str = "") -> Iterator[str]:
        return iter(())


class NoStore:
    def get(self, collection: str, id: str) -> Doc | None:
        return None

    def get_together(self, names: Sequence[Name]) -> list[Doc | None]:
        return [self.get(*name) for name in names]

    def put(self, collection: str, id: str, doc: Doc) -> None:
        pass

    def delete(self, collection: str, id: str) -> None:
        pass
