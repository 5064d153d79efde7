"""What a function must be like in each role, and the roles that are not timed."""

from __future__ import annotations

import importlib
import linecache
import random
import sys
from typing import Callable

from assay_await import finished
from assay_copy import copier
from assay_decode import Datum
from assay_load import Fault, find, message, trace
from assay_slot import taken, wanted

PARAMETERS = {
    "candidate": ["data"],
    "generator": ["n", "distribution", "r"],
    "argument": ["data", "r"],
    "setup": ["data"],
    "decode": ["output"],
    "property": ["data", "answer"],
    "quality": ["want", "got"],
    "metric": ["data", "answer"],
    "function": ["x"],
    "optimizer": ["f", "lower", "upper", "r"],
}


def fits(name: str, role: str, setup: str, params: dict[str, object], axes: dict[str, object] | None = None, argument: str = "") -> None:
    """Raises a Fault unless the function can be called in its role."""
    if role == "setup":  # it is checked with its candidate, whose params it may need
        _found(name)
        return
    if role == "step":
        _bind(name, role, ["state"] * takes_state(name, setup), {}, None)
        return
    positional = ["state", "argument"] if argument and role == "candidate" else ["state"] * bool(setup) + PARAMETERS[role]
    if argument and role in ("property", "metric") and takes_argument(name):
        positional = ["data", "argument", "answer"]
    used = _bind(name, role, positional, params, axes if role in ("candidate", "generator") else None)
    if setup:
        used += _bind(setup, "setup", PARAMETERS["setup"], params, axes)
    for param in params:
        if param not in used:
            raise Fault(f"{name} has no parameter {param}; params are passed as keyword arguments")


def takes_state(name: str, setup: str) -> bool:
    """Says whether a prepare or a teardown is given the state."""
    import inspect

    try:
        return bool(setup and inspect.signature(_found(name)).parameters)
    except (ValueError, TypeError):
        return bool(setup)


def takes_argument(name: str) -> bool:
    """Says whether a property or a metric needs a third value."""
    import inspect

    try:
        inspect.signature(_found(name)).bind("data", "answer")
    except TypeError:
        return True
    except ValueError:  # some built-in functions do not tell
        pass
    return False


def _found(name: str) -> Callable[..., object]:
    try:
        return find(name)
    except Fault:
        raise
    except BaseException as error:
        raise Fault(f"cannot import {name}: {message(error)}\n{trace(error)}".replace("\n", "\n  ").rstrip()) from None


def _bind(name: str, role: str, positional: list[str], params: dict[str, object], axes: dict[str, object] | None) -> list[str]:
    import inspect

    function = _found(name)
    keywords = {**taken(function, params), **wanted(function, len(positional), axes or {})}
    try:
        signature = inspect.signature(function)
    except (ValueError, TypeError):  # some built-in functions do not tell
        return list(keywords)
    try:
        signature.bind(*positional, **keywords)
    except TypeError as error:
        names = ", ".join([*positional, *keywords])
        role = ("an " if role in ("optimizer", "argument") else "a ") + role
        raise Fault(f"{name} cannot be called as {role} ({error}); write def {name.split('.')[-1]}({names})") from None
    return list(keywords)


def generator(name: str, size: int, distribution: str, axes: dict[str, object]) -> Callable[[int], object]:
    """Returns the function from a seed to the input of a case."""
    function = find(name)
    keywords = wanted(function, 3, axes)

    def draw(seed: int) -> object:
        seed_globals(function, seed + (1 << 31))  # so that they do not repeat r's stream
        return finished(function(size, distribution, random.Random(seed), **keywords))

    return draw


def argument_source(name: str, given: Datum) -> Callable[[int], object]:
    """Returns the function from a seed to an argument that is drawn from an input."""
    function = find(name)
    data = given.argument(function, 0, name)

    def draw(seed: int) -> object:
        seed_globals(function, seed)  # neither stream is one that the generator had for this seed
        return finished(function(data, random.Random(seed + (1 << 32))))

    return draw


def seed_globals(function: Callable[..., object], seed: int) -> None:
    """Seeds the global streams that a function may draw on. NumPy takes 32 bits."""
    random.seed(seed)
    names = getattr(getattr(function, "__code__", None), "co_names", ())
    if "numpy" in sys.modules or any(name.split(".")[0] == "numpy" for name in names):
        importlib.import_module("numpy.random").seed(seed)


def arguments(name: str, *data: Datum, like: object = None) -> list[object]:
    """Returns copies of the data, each as the type that the function takes."""
    return [copier(datum.argument(find(name), i, name, like))() for i, datum in enumerate(data)]


def check(name: str, *examined: Datum) -> str:
    """Says why a property does not hold, or returns ""."""
    if examined[-1].kind == "raw":  # what a command has printed may be anything
        function = find(name)
        try:
            examined[-1].argument(function, len(examined) - 1, name)
        except Fault as unreadable:
            return str(unreadable)
    values = arguments(name, *examined)
    try:
        verdict = finished(find(name)(*values))
    except Exception as error:
        place = trace(error).partition(": in ")[0]
        file, _, line = place.rpartition(":")
        if isinstance(error, AssertionError):
            return f"{str(error) or linecache.getline(file, int(line or 0)).strip() or 'an assert failed'} ({place})"
        return f"{message(error)} ({place})"
    if isinstance(verdict, BaseException):
        return message(verdict)
    if verdict is None or isinstance(verdict, str):
        return verdict or ""
    return "" if (verdict.all() if hasattr(verdict, "all") else verdict) else "it does not hold"
