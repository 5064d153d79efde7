"""Calls one candidate: timed in batches, or once for its memory."""

from __future__ import annotations

import collections.abc as abc
import gc
import itertools
import time
from typing import TYPE_CHECKING, Callable, Iterable

from assay_await import event_loop, finished, is_async
from assay_chunk import Chunk
from assay_copy import Fingerprint, copier
from assay_decode import Datum
from assay_load import Fault, find
from assay_stopwatch import Stopwatch, cpu_time, loop

if TYPE_CHECKING:
    from assay_sampler import Sampler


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


class Slot:
    """A candidate with its arguments and its last answer."""

    def __init__(
        self,
        name: str,
        setup: str,
        params: dict[str, object],
        axes: dict[str, object],
        given: Datum,
        argument: Datum | None,
        copies: bool,
        gc_off: bool,
        expect_error: bool,
    ) -> None:
        """With an argument, the calls are on that, and what is given makes only the state."""
        self.name, self.setup, self.copies, self.gc_off = name, setup, copies, gc_off
        self.function = find(name)
        self.stateful = bool(setup or argument)
        self.all_params, self.axes = params, axes
        self.params = {**taken(self.function, params), **wanted(self.function, 1 + self.stateful, axes)}
        self.awaits, self.expect_error = is_async(self.function), expect_error
        self.refused = expect_error  # every call has raised the exception that is expected
        if self.awaits:
            event_loop()  # a plain set-up may ask for it
        self.loops: dict[bool, Callable[..., object]] = {}  # by whether they time singly
        self.basis = given if argument else None
        self.input = self.read(argument or given)
        self.copy = copier(self.input)
        self.before = Fingerprint(self.input)
        self.state = None
        self.answers: list[object] = [None]
        self.chunk: Chunk | None = None

    def read(self, datum: Datum) -> object:
        """Returns a datum as the type that a call takes."""
        return datum.argument(self.function, int(self.stateful), self.name)

    def set_up(self) -> int:
        function = find(self.setup)
        given = copier(self.basis.argument(function, 0, self.setup))() if self.basis else self.copy()
        params = {**taken(function, self.all_params), **wanted(function, 1, self.axes)}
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

    def run(self, watch: Stopwatch, inputs: Iterable[object], calls: int) -> None:
        """Times a call on each of so many inputs."""
        self.answers = self.answers or [None]  # empty after a failure
        if watch.singly not in self.loops:
            self.loops[watch.singly] = loop(self.stateful, list(self.params), self.awaits, self.expect_error, watch.singly)
        laps: list[int] = []
        own = (self.function, self.state, inputs, self.answers, laps)
        with watch.sampled():
            cpu, answered = finished(self.loops[watch.singly](*own, time.perf_counter_ns, cpu_time, *self.params.values()))
        watch.add(calls, laps, cpu)
        self.refused = self.refused and not answered
        kind = type(self.answers[0]).__name__
        if isinstance(self.answers[0], abc.Awaitable):
            raise Fault(f"{self.name} returns a {kind}, whose work would not be timed; await it in an async def")
        if isinstance(self.answers[0], (abc.Iterator, abc.AsyncIterator)):
            raise Fault(f"{self.name} returns a {kind}, whose work would not be timed; return its results, as with list(...)")

    def time(self, calls: int, make: Callable[[], object] | None, singly: bool, sampler: Sampler | None) -> Stopwatch:
        """Makes so many calls: each on an input from make or, without that, on the slot's own."""
        if self.gc_off:
            gc.disable()
            if gc.get_count()[0] > 50_000:
                gc.collect()
        watch = Stopwatch(singly, sampler)
        if make or self.copies:
            self._time_chunks(watch, calls, make or self.copy)
        else:
            self.run(watch, itertools.repeat(self.input, calls), calls)
        return watch

    def _time_chunks(self, watch: Stopwatch, calls: int, make: Callable[[], object]) -> None:
        if not self.chunk:  # an argument may reach all of the state, and be small itself
            self.chunk = Chunk(0 if self.basis or self.before.sum is None else self.before.size)
        chunk = self.chunk
        self.answers = self.answers or [None]
        while watch.calls < calls:
            with watch.sampled():
                chunk.collector.watch(lambda: watch.free(self.answers))
            collecting = chunk.renew(make, calls - watch.calls)
            watch.charge(collecting)
            if watch.sampler:
                watch.sampler.charge(collecting)
            chunk.collector.watch(lambda: self.run(watch, chunk.inputs, len(chunk.inputs)))

    def once(self) -> int:
        """Returns the nanoseconds of one call on the input itself."""
        watch = Stopwatch()
        self.run(watch, [self.input], 1)
        return watch.ns

    def spoiled(self) -> bool:
        return not self.before.matches(self.input)

    def heap(self) -> tuple[int, int]:
        """Returns the most bytes that a call holds at once, and the blocks that it leaves."""
        import tracemalloc

        inputs = [self.copy() if self.copies else self.input]
        arguments = [self.state] * self.stateful + inputs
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
