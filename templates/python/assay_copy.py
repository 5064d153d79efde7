"""Copies inputs, and notices when a call has changed one."""

from __future__ import annotations

import copy
import itertools
import pickle
import sys
from typing import Callable, Iterable, TypeVar

from assay_load import Fault

T = TypeVar("T")

ATOMS = {int, float, bool, complex, str, bytes, type(None)}
DEEPEST = 400_000  # frames
STACK = 512 << 20  # bytes, enough for them


def deeply(walk: Callable[[], T]) -> T:
    """Runs a walk over data; on a larger stack if it needs one, as a linked list does."""
    try:
        return walk()
    except RecursionError:
        pass
    import concurrent.futures
    import threading

    limit, size = sys.getrecursionlimit(), threading.stack_size(STACK >> (sys.platform == "win32") * 2)
    sys.setrecursionlimit(DEEPEST)
    try:
        with concurrent.futures.ThreadPoolExecutor(1) as pool:
            return pool.submit(walk).result()
    except RecursionError:
        raise Fault("the data is nested too deeply to be copied or compared") from None
    finally:
        sys.setrecursionlimit(limit)
        threading.stack_size(size)


def _frozen(items: Iterable[object]) -> bool:
    kinds = set(map(type, items))
    return kinds <= ATOMS or kinds == {tuple} and _frozen(list(itertools.chain.from_iterable(items)))


def copier(value: T) -> Callable[[], T]:
    """Returns a maker of copies. They share what cannot change, and so its place in memory."""
    if type(value) in (list, set) and _frozen(value):
        return value.copy
    if type(value) is dict and _frozen(value) and _frozen(value.values()):
        return value.copy

    def deep() -> T:
        try:
            return deeply(lambda: copy.deepcopy(value))
        except TypeError as error:
            raise Fault(f"a {type(value).__name__} cannot be copied for each call: {error}") from None

    return deep


class Fingerprint:
    """A hash of all that a value holds. It is None if the value cannot be read."""

    def __init__(self, value: object) -> None:
        self.sum: int | None = 0
        self.size = 0  # bytes, roughly
        try:
            pickle.dump(value, self, protocol=5)
        except Exception:  # pickling runs the value's own code
            self.sum, self.size = None, sys.maxsize

    def write(self, chunk: bytes) -> None:
        data = bytes(chunk)
        self.sum, self.size = hash((self.sum, data)), self.size + len(data)

    def matches(self, value: object) -> bool:
        return self.sum is not None and self.sum == Fingerprint(value).sum
