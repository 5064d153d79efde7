"""Samples where timed calls spend the processor's time. It is loaded only for a profile."""

from __future__ import annotations

import collections
import contextlib
import gc
import json
import os
import resource
import signal
import time
from types import CodeType, FrameType
from typing import Iterator

from assay_load import HERE, _place

PERIOD = 0.00047  # seconds, which are long beside what a sample costs, and no round number falls into step with it
WAKING = 100_000  # nanoseconds
DEEPEST = 128
Stack = tuple[tuple[CodeType, int], ...]


def queued() -> int:
    """Returns the nanoseconds for which this thread has waited for a processor, where the system tells."""
    try:
        with open("/proc/thread-self/schedstat", "rb") as file:
            return int(file.read().split()[1])
    except (OSError, IndexError):
        return 0


def sleeps() -> int:
    """Returns how often this process has given up the processor of its own accord."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw


class Sampler:
    """A timer of the wall's clock asks for the samples, since that of the processor's ticks too slowly.

    Python answers only between two instructions, so each sample weighs the processor's time since the last.
    """

    def __init__(self) -> None:
        self.counts: collections.Counter[Stack] = collections.Counter()
        self.weights: collections.Counter[Stack] = collections.Counter()
        self.wall = self.cpu = self.idle = self.collector = self.collections = 0
        self.last = self.collecting = 0  # the processor's clock at the last sample, and as a collection began
        self.unsampled = 0  # what earlier calls took after their last sample
        self.between = 0  # what collections have taken since the last calls
        self.slept = 0  # by the last sample
        self.within = False
        self.handler = signal.signal(signal.SIGALRM, self._sample)
        signal.siginterrupt(signal.SIGALRM, False)
        signal.setitimer(signal.ITIMER_REAL, PERIOD, PERIOD)
        gc.callbacks.append(self._collect)

    @contextlib.contextmanager
    def calls(self) -> Iterator[None]:
        """Surrounds timed calls."""
        waited, slept = queued(), sleeps()
        wall, cpu = time.perf_counter_ns(), time.process_time_ns()
        self.last, self.slept, self.within = cpu - self.unsampled, slept, True
        try:
            yield
        finally:
            self.within, now = False, time.process_time_ns()
            wall, cpu = time.perf_counter_ns() - wall, now - cpu
            self.unsampled, self.cpu, self.wall = now - self.last, self.cpu + cpu, self.wall + wall
            if sleeps() > slept:
                self.idle += max(0, wall - cpu - (queued() - waited))

    def charge(self, ns: int) -> None:
        """Takes the collector's work between calls that is theirs. That was timed by the wall's clock, which a busy machine runs up."""
        ns, self.between = min(ns, self.between), 0
        self.collector, self.cpu, self.wall = self.collector + ns, self.cpu + ns, self.wall + ns
        self.collections += ns > 0

    def _collect(self, phase: str, _: object) -> None:
        if phase == "start":
            self.collecting = time.process_time_ns()
            return
        took = time.process_time_ns() - self.collecting
        if self.within:
            self.collector, self.last, self.collections = self.collector + took, self.last + took, self.collections + 1
        else:
            self.between += took
        self.collecting = 0

    def _sample(self, _: int, frame: FrameType | None) -> None:
        if not self.within or self.collecting:
            return
        self.within = False
        weight, slept = time.process_time_ns() - self.last, sleeps()
        if slept > self.slept and weight < WAKING:  # the timer has woken it, and that was all of its work
            self.cpu, self.idle = self.cpu - weight, self.idle + weight
        else:
            self._note(frame, weight)
        self.last, self.slept, self.within = time.process_time_ns(), slept, True

    def _note(self, frame: FrameType | None, weight: int) -> None:
        if frame and frame.f_code is self._collect.__code__:
            frame = frame.f_back
        # The interpreter looks for signals as a function begins, when the time was still its caller's.
        if frame and frame.f_lasti <= 2 * (len(frame.f_code.co_cellvars) + bool(frame.f_code.co_freevars)):
            frame = frame.f_back
        frames = []
        while frame and len(frames) < DEEPEST and not frame.f_code.co_filename.startswith(HERE + os.sep + "assay_"):
            frames.append((frame.f_code, frame.f_lineno or frame.f_code.co_firstlineno))
            frame = frame.f_back
        if not frame or len(frames) == DEEPEST or frame.f_code.co_name in ("loop", "free"):
            self.counts[tuple(frames)] += 1
            self.weights[tuple(frames)] += weight

    def stop(self) -> dict[str, object]:
        """Returns the reply that has the profile."""
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, self.handler)
        gc.callbacks.remove(self._collect)
        samples: list[dict[str, object]] = [
            {"frames": [described(code, line) for code, line in stack], "count": count, "amount": self.weights[stack]}
            for stack, count in self.counts.items()
        ]
        if self.collector:
            samples.append({"collector": True, "count": self.collections, "amount": self.collector})
        idle = min(1, self.idle / max(1, self.wall))
        return {"kind": "json", "payload": json.dumps(samples).encode(), "cpu_ns": max(1, self.cpu), "idle": idle}


def described(code: CodeType, line: int) -> dict[str, object]:
    """Returns a frame as Assay takes it. The user's own code is whatever is not installed."""
    path, name = code.co_filename, getattr(code, "co_qualname", code.co_name).replace(".<locals>", "")
    if path.startswith("assay-source-"):
        return {"function": name, "file": path, "line": line, "start": code.co_firstlineno, "own": True}
    installed = path.startswith(("<", os.path.dirname(os.__file__) + os.sep)) or "site-packages" in path or "dist-packages" in path
    file = _place(path).replace(os.sep, "/")
    module = file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    return {"function": f"{module}.{name}", "file": file, "line": line, "start": code.co_firstlineno, "own": not installed}
