"""Writes any Python data as JSON, in the form that the Go worker gives the same data."""

from __future__ import annotations

import binascii
import collections.abc as abc
import enum
import json
import math
import sys
import types
from typing import Iterable

from assay_copy import deeply
from assay_load import Fault

NON_FINITE = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}


def wire(value: object) -> tuple[str, bytes]:
    """Gives text and bytes as they are, and anything else as JSON."""
    if isinstance(value, str):
        return "text", utf8(value)
    if isinstance(value, (bytes, bytearray, memoryview)):
        return "bytes", bytes(value)
    with LongIntegers():
        return "json", deeply(lambda: _dump(_Encoder().plain(value))).encode()


def utf8(text: str) -> bytes:
    try:
        return text.encode(errors="surrogateescape")
    except UnicodeEncodeError:
        return text.encode(errors="surrogatepass")


class LongIntegers:
    """Lifts the limit on the digits of an integer, for the harness alone."""

    def __enter__(self) -> None:
        self.limit = getattr(sys, "get_int_max_str_digits", int)()
        if self.limit:
            sys.set_int_max_str_digits(0)

    def __exit__(self, *_: object) -> None:
        if self.limit:
            sys.set_int_max_str_digits(self.limit)


def _dump(plain: object) -> str:
    return json.dumps(plain, ensure_ascii=False, check_circular=False, sort_keys=True, separators=(",", ":"))


def _base64(data: bytes) -> str:
    return binascii.b2a_base64(data, newline=False).decode()


def _float(x: float) -> object:
    if not math.isfinite(x):
        return NON_FINITE[str(x)]
    return int(x) if x.is_integer() and abs(x) < 1e6 else x


def _text(text: str) -> object:
    try:
        text.encode()
    except UnicodeEncodeError:
        return {"base64": _base64(utf8(text))}
    return text


def _fields(value: object) -> dict[str, object]:
    """Returns the attributes of an object that keeps nothing else."""
    kind = type(value)
    if kind.__new__ is not object.__new__ and kind is not types.SimpleNamespace:
        raise Fault(f"a {kind.__name__} is not data, so it cannot be compared or passed on")
    if hasattr(kind, "__dataclass_fields__"):
        import dataclasses

        return {field.name: getattr(value, field.name) for field in dataclasses.fields(kind)}
    members = (item for base in kind.__mro__ for item in vars(base).items())
    slots = [name for name, member in members if isinstance(member, types.MemberDescriptorType)]
    return {**getattr(value, "__dict__", {}), **{name: getattr(value, name, None) for name in slots}}


class _Encoder:
    """Reduces data to what json can write, the same for equal data."""

    def __init__(self) -> None:
        self.path: dict[int, int] = {}  # the containers that lead here, with their depth

    def plain(self, value: object) -> object:
        if value is None or type(value) in (int, bool):
            return value
        if isinstance(value, float):
            return _float(float(value))
        if isinstance(value, enum.Enum):
            return self.plain(value.value)
        if isinstance(value, int):
            return int(value)
        if isinstance(value, str):
            return _text(value)
        if isinstance(value, (bytes, bytearray, memoryview)):
            return _base64(bytes(value))
        if isinstance(value, complex):
            return self.items([value.real, value.imag])
        if type(value).__module__ in ("decimal", "fractions", "datetime", "uuid", "ipaddress"):
            return getattr(value, "isoformat", value.__str__)()
        if id(value) in self.path:
            return {"cycle": len(self.path) - self.path[id(value)]}
        self.path[id(value)] = len(self.path)
        plain = self.container(value)
        del self.path[id(value)]
        return plain

    def container(self, value: object) -> object:
        if hasattr(value, "tolist"):
            dtype = getattr(value, "dtype", None)
            if getattr(dtype, "kind", "") == "f" and dtype.itemsize != 8:
                value = value.astype(str).astype(float)  # the digits that its own width needs
            return self.plain(value.tolist())
        if isinstance(value, abc.Mapping):
            return {self.key(key): self.plain(item) for key, item in value.items()}
        if isinstance(value, abc.Set) and not isinstance(value, abc.MappingView):
            items = self.items(value)
            try:
                return sorted(items)
            except TypeError:
                return sorted(items, key=_dump)
        if isinstance(value, (abc.Sequence, abc.MappingView)):
            return self.items(value)
        return self.container(_fields(value))

    def items(self, values: Iterable[object]) -> list[object]:
        items = list(values)
        return items if set(map(type, items)) == {int} else [self.plain(item) for item in items]

    def key(self, key: object) -> str:
        plain = self.plain(key)
        return plain if isinstance(plain, str) else _dump(plain)
