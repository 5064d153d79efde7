"""Runs a study's coroutines, all on the one event loop of the process."""

from __future__ import annotations

import collections.abc as abc
import functools
from typing import TYPE_CHECKING, Callable

if TYPE_CHECKING:
    import asyncio

CO_COROUTINE = 0x80  # importing inspect for it would add to every candidate's memory


@functools.cache
def event_loop() -> asyncio.AbstractEventLoop:
    import asyncio

    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    return loop


def is_async(function: Callable[..., object]) -> bool:
    """Says whether a function is an async def, or is a partial or an object that calls one."""
    while isinstance(function, functools.partial):
        function = function.func
    code = getattr(function, "__code__", None) or getattr(function.__call__, "__code__", None)
    return bool(getattr(code, "co_flags", 0) & CO_COROUTINE)


def finished(result: object) -> object:
    """Returns a call's result, which is awaited first if it is a coroutine."""
    return event_loop().run_until_complete(result) if isinstance(result, abc.Coroutine) else result
