"""Keeps the making of inputs out of the cycle collector's work for a candidate.

The collector runs by counts: of new containers, and of the collections of each
generation. Inputs would raise those counts, and be walked in the candidate's
time. So before a chunk is made, the candidate pays for collecting the young
objects that it has left. The chunk then goes straight to the oldest
generation, and the counts are put back as the candidate had them.
"""

from __future__ import annotations

import gc
import sys
from time import perf_counter_ns as clock
from typing import Callable

FEW = 4  # containers, which cost less to collect than the clock can tell
LEAST_STRANDED = 2 << 20  # bytes, which take about as long to make as a small heap takes to collect

_frozen_at_start = getattr(gc, "get_freeze_count", int)()


def _timed(work: Callable[[], object]) -> int:
    start = clock()
    work()
    return clock() - start


def _collect_young() -> None:
    gc.collect(0)
    gc.collect(1)  # a survivor is walked in both generations


def _provoke() -> None:
    """Has the interpreter collect whichever generation is due by its own rules."""
    thresholds, containers = gc.get_threshold(), [set(), set()]
    gc.set_threshold(gc.get_count()[0] - 1)
    gc.enable()
    containers.append(set())
    gc.set_threshold(*thresholds)
    gc.disable()


class Collector:
    """Stands in where the interpreter has no generations, as in PyPy."""

    def renew(self, chunk: list[object], fill: Callable[[], int]) -> int:
        """Empties the chunk and has it filled again; fill returns the bytes that it made.

        The result is the nanoseconds of collecting that are the candidate's.
        """
        chunk.clear()
        fill()
        return 0

    def watch(self, calls: Callable[[], object]) -> None:
        """Runs some of the candidate's own work."""
        calls()


class Generational(Collector):
    """The collector of CPython."""

    def __init__(self) -> None:
        self.thaws = gc.get_freeze_count() <= _frozen_at_start  # what the study has frozen stays so
        self.young = 0  # containers that the candidate has added since the chunk was made
        self.owed = 0  # those of earlier chunks, which count towards its next collection
        self.collected = False  # it has caused a collection since the chunk was made
        self.counts = gc.get_count()[1:]  # of the older generations, as it left them
        self.blocks = self.size = 0  # of the chunk
        self.stranded, self.patience = 0, 1

    def watch(self, calls: Callable[[], object]) -> None:
        before = gc.get_count()
        calls()
        after = gc.get_count()
        if after[1:] != before[1:]:
            self.young, self.collected, self.counts = after[0], True, after[1:]
        else:
            self.young = max(0, self.young + after[0] - before[0])

    def renew(self, chunk: list[object], fill: Callable[[], int]) -> int:
        enabled = gc.isenabled() and gc.get_threshold()[0] > 0
        gc.disable()
        try:
            elapsed = 0
            if enabled and (self.collected or self.young > FEW):
                elapsed = max(0, _timed(_collect_young) - _timed(_collect_young))  # the second finds nothing
            self._release(chunk)
            before = sys.getallocatedblocks()
            self.size = fill()
            self._age()
            self.blocks = sys.getallocatedblocks() - before
            self.owed, self.young, self.collected = self.owed + self.young, 0, False
            return elapsed + self._resume() if enabled else 0
        finally:
            if enabled:
                gc.enable()

    def _release(self, chunk: list[object]) -> None:
        """Frees the chunk. Inputs that hold cycles take a full collection, so some are saved up for one."""
        before = sys.getallocatedblocks()
        chunk.clear()
        if 2 * (before - sys.getallocatedblocks()) < self.blocks:
            self.stranded += self.size
        if self.stranded > self.patience * max(LEAST_STRANDED, 8 * before):
            self.stranded = 0
            if gc.collect() == 0:  # the candidate keeps its inputs
                self.patience *= 8

    def _age(self) -> None:
        """Frees the generator's garbage, makes all else old, and zeroes the counts."""
        gc.collect(0)
        gc.freeze()
        if self.thaws:
            gc.unfreeze()

    def _resume(self) -> int:
        """Puts the counts back by collecting nothing, and returns the time of a collection that has come due."""
        threshold, *older = gc.get_threshold()
        for generation in (1, 0):
            for _ in range(min(self.counts[generation], older[generation] + 1)):
                gc.collect(generation)
        if self.owed <= threshold:
            return 0
        self.owed -= threshold
        elapsed = _timed(_provoke)
        self.counts = gc.get_count()[1:]
        return elapsed


def collector() -> Collector:
    return Generational() if sys.implementation.name == "cpython" else Collector()
