"""Building a thing only when it is first used, and once, whichever threads ask for it."""

import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class BuiltOnce(Generic[T]):
    """A cached property with a lock.

    `functools.cached_property` lets racing threads each build their own.
    """

    def __init__(self, build: Callable[[Any], T]) -> None:
        self._build = build
        self._lock = threading.Lock()

    def __get__(self, instance: object, owner: type) -> T:
        built: dict[str, T] = vars(instance)
        name = self._build.__name__
        with self._lock:
            if name not in built:
                built[name] = self._build(instance)
        return built[name]
