"""Calls one candidate: timed in batches, or once for its memory."""

from __future__ import annotations

import collections.abc as abc
import gc
import itertools
import keyword
import time
from typing import Callable, Iterable

from assay_await import event_loop, finished, is_async
from assay_copy import Fingerprint, copier
from assay_decode import Datum
from assay_load import Fault, find

# The copies for one batch stay within about this many bytes, so that they are
# in the processor's cache as a shared input is.
BATCH_BYTES = 256 << 10

# The call is written out and all names are local, as in a caller's own loop. Each
# call frees the answer before it, so batches of any length cost the same per call.
LOOP = """
{define} loop(function, state, inputs, answers, clock, cpu_time, {names}):
    out, answered = answers.pop(), False
    cpu = cpu_time()
    start = clock()
    for given in inputs:
        {call}
    elapsed = clock() - start
    cpu = cpu_time() - cpu
    answers.append(out)
    return elapsed, cpu, answered
"""

# The call where the right answer is an exception.
REFUSING = """try:
            {call}
            answered = True
        except Exception:
            pass"""

try:
    from resource import RUSAGE_CHILDREN, getrusage

    def cpu_time() -> int:
        """Returns the nanoseconds that all threads and ended children have used."""
        children = getrusage(RUSAGE_CHILDREN)
        return round(1e9 * (children.ru_utime + children.ru_stime)) + time.process_time_ns()

except ImportError:  # Windows
    cpu_time = time.process_time_ns


def taken(function: Callable[..., object], params: dict[str, object]) -> dict[str, object]:
    """Returns the params that a function has a parameter for."""
    if not params:
        return {}
    import inspect

    try:
        own = inspect.signature(function).parameters
    except (ValueError, TypeError):
        return params
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in own.values()):
        return params
    return {name: value for name, value in params.items() if name in own}


def wanted(function: Callable[..., object], positional: int, axes: dict[str, object]) -> dict[str, object]:
    """Returns the axes that a function has a parameter for, after so many positional ones."""
    if not axes:
        return {}
    import inspect

    try:
        filled = inspect.signature(function).bind_partial(*range(positional)).arguments
    except (ValueError, TypeError):
        return {}
    return {name: value for name, value in taken(function, axes).items() if name not in filled}


def _loop(stateful: bool, params: dict[str, object], awaits: bool, expect_error: bool) -> Callable[..., object]:
    names = [f"param{i}" for i in range(len(params))]
    keywords = [
        f"{key}={name}" if key.isidentifier() and not keyword.iskeyword(key) else f"**{{{key!r}: {name}}}"
        for key, name in zip(params, names)
    ]
    arguments = ["state"] * stateful + ["given"] + keywords
    scope: dict[str, Callable[..., object]] = {}
    call = f"out = {'await ' * awaits}function({', '.join(arguments)})"
    if expect_error:
        call = REFUSING.format(call=call)
    exec(compile(LOOP.format(define="async " * awaits + "def", names=", ".join(names), call=call), __file__, "exec"), scope)
    return scope["loop"]


class Slot:
    """A candidate with its arguments and its last answer."""

    def __init__(self, name: str, setup: str, params: dict[str, object], axes: dict[str, object], given: Datum, copies: bool, gc_off: bool, expect_error: bool) -> None:
        self.name, self.setup, self.copies, self.gc_off = name, setup, copies, gc_off
        self.function = find(name)
        self.all_params, self.axes = params, axes
        self.params = {**taken(self.function, params), **wanted(self.function, 1 + bool(setup), axes)}
        self.awaits, self.expect_error = is_async(self.function), expect_error
        self.refused = expect_error  # every call has raised the exception that is expected
        if self.awaits:
            event_loop()  # a plain set-up may ask for it
        self.loop = _loop(bool(setup), self.params, self.awaits, expect_error)
        self.input = given.argument(self.function, int(bool(setup)), name)
        self.copy = copier(self.input)
        self.before = Fingerprint(self.input)
        self.state: object = None
        self.cpu = 0  # nanoseconds of the latest run
        self.answers: list[object] = [None]
        self.last_copy: object = None  # kept, since an answer may be that copy, whose end is not to be timed

    def set_up(self) -> int:
        function = find(self.setup)
        given, params = self.copy(), {**taken(function, self.all_params), **wanted(function, 1, self.axes)}
        start = time.perf_counter_ns()
        self.state = function(given, **params)
        elapsed = time.perf_counter_ns() - start
        if isinstance(self.state, abc.Coroutine):
            elapsed += finished(self._await_state())
        return elapsed

    async def _await_state(self) -> int:
        start = time.perf_counter_ns()
        self.state = await self.state
        return time.perf_counter_ns() - start

    def run(self, inputs: Iterable[object]) -> int:
        self.answers = self.answers or [None]  # empty after a failure
        ran = self.loop(self.function, self.state, inputs, self.answers, time.perf_counter_ns, cpu_time, *self.params.values())
        elapsed, self.cpu, answered = finished(ran)
        self.refused = self.refused and not answered
        kind = type(self.answers[0]).__name__
        if isinstance(self.answers[0], abc.Awaitable):
            raise Fault(f"{self.name} returns a {kind}, whose work would not be timed; await it in an async def")
        if isinstance(self.answers[0], (abc.Iterator, abc.AsyncIterator)):
            raise Fault(f"{self.name} returns a {kind}, whose work would not be timed; return its results, as with list(...)")
        return elapsed

    def batch(self, most: int) -> tuple[int, int]:
        """Makes up to so many calls, and returns their nanoseconds and their number."""
        if not self.copies:
            return self.run(itertools.repeat(self.input, most)), most
        inputs = [self.copy() for _ in range(min(most, max(1, BATCH_BYTES // self.before.size)))]
        elapsed = self.run(inputs)
        self.last_copy = inputs[-1]
        return elapsed, len(inputs)

    def time(self, calls: int, lead: int) -> tuple[int, int]:
        if self.gc_off:
            gc.disable()
            if gc.get_count()[0] > 50_000:
                gc.collect()
        if lead:
            self.batch(lead)
        return self.batch(calls)

    def spoiled(self) -> bool:
        return not self.before.matches(self.input)

    def heap(self) -> tuple[int, int]:
        """Returns the most bytes that a call holds at once, and the blocks that it leaves."""
        import tracemalloc

        inputs = [self.copy() if self.copies else self.input]
        arguments = [self.state] * bool(self.setup) + inputs
        self.answers = [None]
        gc.collect()
        tracemalloc.stop()
        expected = Exception if self.expect_error else ()

        def traced() -> tuple[int, int]:
            return tracemalloc.get_traced_memory()[1], len(tracemalloc.take_snapshot().traces)

        async def awaited() -> tuple[int, int]:
            tracemalloc.start()
            try:
                self.answers[0] = await self.function(*arguments, **self.params)
            except expected:
                pass
            return traced()

        try:
            if self.awaits:
                return finished(awaited())
            tracemalloc.start()
            try:
                self.answers[0] = self.function(*arguments, **self.params)
            except expected:
                pass
            return traced()
        finally:
            tracemalloc.stop()
