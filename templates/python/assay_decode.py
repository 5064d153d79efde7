"""Turns data from another process into the type that a function takes."""

from __future__ import annotations

import binascii
import collections.abc as abc
import json
import sys
import types
import typing
from typing import Callable

from assay_encode import LongIntegers, wire
from assay_load import Fault


class Datum:
    """An input or an answer: a Python value, or data from outside with its kind."""

    def __init__(self, value: object = None, kind: str = "", data: bytes = b"") -> None:
        self.value, self.kind, self.data = value, kind, data

    def wire(self) -> tuple[str, bytes]:
        return (self.kind, self.data) if self.kind else wire(self.value)

    def argument(self, function: Callable[..., object], position: int, name: str, like: object = None) -> object:
        """Returns the datum for a parameter. Without an annotation, it takes the type of like."""
        if not self.kind:
            return self.value
        hint = _annotation(function, position) or _type_of(like)
        try:
            return self._read(hint)
        except (ValueError, TypeError, AttributeError, RecursionError) as error:
            wanted = getattr(hint, "__name__", "JSON")
            raise Fault(f"argument {position + 1} of {name}: {self.data[:60]!r} cannot be read as {wanted}: {error}") from None

    def _read(self, hint: object) -> object:
        if hint is None and self.kind == "raw":
            try:
                return self.data.decode()
            except UnicodeDecodeError:
                return self.data
        hint = hint or {"text": str, "bytes": bytes}.get(self.kind)
        if hint is str:
            return self.data.decode(errors="surrogateescape")
        if hint in (bytes, bytearray, memoryview):
            return hint(self.data)
        with LongIntegers():
            return _convert(json.loads(self.data), hint)


def _hints(owner: object) -> dict[str, object]:
    try:
        return typing.get_type_hints(owner)
    except Exception:  # an annotation may name what exists only for a type checker
        return {}


def _annotation(function: Callable[..., object], position: int) -> object:
    import inspect

    try:
        parameter = list(inspect.signature(function).parameters.values())[position]
    except (ValueError, TypeError, IndexError):
        return None
    hint = _hints(function).get(parameter.name, parameter.annotation)
    return None if isinstance(hint, str) or hint in (parameter.empty, typing.Any, object) else hint


def _type_of(value: object) -> object:
    """Returns the annotation that a value would have, judged by its first element."""
    if isinstance(value, dict) and value:
        return dict[tuple(map(_type_of, next(iter(value.items()))))]
    if type(value) in (list, set, frozenset) and value:
        return type(value)[_type_of(next(iter(value)))]
    return None if value is None else type(value)


def _convert(value: object, hint: object) -> object:
    """Gives what json read the shape of an annotation, as far as that is known."""
    kind, args = typing.get_origin(hint) or hint, typing.get_args(hint)
    if value is None or kind is None:
        return value
    if kind in (typing.Union, getattr(types, "UnionType", None)):
        options = [arg for arg in args if arg is not type(None)]
        return _convert(value, options[0]) if len(options) == 1 else value
    if kind is float:
        return float(value)
    if kind is complex:
        return complex(*map(float, value))
    if kind in (bytes, bytearray):
        return kind(binascii.a2b_base64(value))
    if getattr(kind, "__name__", "") in ("ndarray", "NDArray"):
        return _array(value, args)
    if hasattr(kind, "__dataclass_fields__") or hasattr(kind, "_fields"):
        return _record(value, kind)
    if kind in (dict, abc.Mapping, abc.MutableMapping):
        keys, items = args or (None, None)
        return {_key(key, keys): _convert(item, items) for key, item in value.items()}
    if kind in (list, tuple, set, frozenset, abc.Sequence, abc.Iterable):
        if not isinstance(value, list):
            raise ValueError("it is no list")
        each = args if kind is tuple and len(args) == len(value) and ... not in args else [*args, None][:1] * len(value)
        items = value if each[:1] == [int] else list(map(_convert, value, each))
        if kind in (set, frozenset):
            return kind(tuple(item) if isinstance(item, list) else item for item in items)
        return tuple(items) if kind is tuple else items
    return value


def _key(key: str, hint: object) -> object:
    return key if hint in (None, str, object, typing.Any) else _convert(json.loads(key), hint)


def _array(value: object, args: tuple[object, ...]) -> object:
    numpy = sys.modules["numpy"]
    dtypes = [*typing.get_args(args[-1]), args[-1]] if args else []
    array = numpy.array(value, dtype=next((d for d in dtypes if d in numpy.sctypeDict.values()), None))
    if array.dtype.kind == "U" and numpy.isin(array, ["NaN", "Infinity", "-Infinity"]).any():
        return array.astype(float)
    return array


def _record(value: object, kind: type) -> object:
    """Makes a dataclass or a named tuple. Names may differ in case and underscores."""
    hints = _hints(kind)
    names = list(getattr(kind, "_fields", None) or kind.__dataclass_fields__)
    spelt = {name.replace("_", "").lower(): name for name in names}
    members = zip(names, value) if isinstance(value, list) else value.items()
    named = {key if key in names else spelt.get(key.replace("_", "").lower(), key): item for key, item in members}
    return kind(**{name: _convert(item, hints.get(name)) for name, item in named.items()})
