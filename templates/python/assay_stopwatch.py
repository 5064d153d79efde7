"""The loop that calls a candidate, and the sum of what the calls of one request cost."""

from __future__ import annotations

import contextlib
import functools
import keyword
import time
from time import perf_counter_ns as clock
from typing import TYPE_CHECKING, Callable

if TYPE_CHECKING:
    from assay_sampler import Sampler

# The call is written out and all names are local, as in a caller's own loop. Each
# call frees the answer before it, so batches of any length cost the same per call.
LOOP = """
{define} loop(function, state, inputs, answers, laps, clock, cpu_time, {names}):
    out, answered = answers.pop(), False
    cpu = cpu_time()
    {timed}
    cpu = cpu_time() - cpu
    answers.append(out)
    return cpu, answered
"""

TOGETHER = """clock()
    start = clock()
    for given in inputs:
        {call}
    end = clock()
    laps.append(end - start)"""

SINGLY = """for given in inputs:
        start = clock()
        {call}
        end = clock()
        laps.append(end - start)"""

# The call where the right answer is an exception.
REFUSING = """try:
            {call}
            answered = True
        except Exception:
            pass"""

# Within so many nanoseconds the kernel's count, and the cost of asking for it, cannot tell the processor's time from the clock's.
CPU_RESOLUTION = 4_000
# This is too short for another thread to help, so any more of the processor's time is not the calls'.
BRIEF = 20_000

try:
    from resource import RUSAGE_CHILDREN, getrusage

    def cpu_time() -> int:
        """Returns the nanoseconds that all threads and ended children have used."""
        children = getrusage(RUSAGE_CHILDREN)
        return round(1e9 * (children.ru_utime + children.ru_stime)) + time.process_time_ns()

except ImportError:  # Windows
    cpu_time = time.process_time_ns


def loop(stateful: bool, params: list[str], awaits: bool, expect_error: bool, singly: bool) -> Callable[..., object]:
    """Compiles a LOOP, which takes the values of the params last."""
    names = [f"param{i}" for i in range(len(params))]
    keywords = [
        f"{key}={name}" if key.isidentifier() and not keyword.iskeyword(key) else f"**{{{key!r}: {name}}}"
        for key, name in zip(params, names)
    ]
    arguments = ["state"] * stateful + ["given"] + keywords
    call = f"out = {'await ' * awaits}function({', '.join(arguments)})"
    if expect_error:
        call = REFUSING.format(call=call)
    timed = (SINGLY if singly else TOGETHER).format(call=call)
    source = LOOP.format(define="async " * awaits + "def", names=", ".join(names), timed=timed)
    scope: dict[str, Callable[..., object]] = {}
    exec(compile(source, __file__, "exec"), scope)
    return scope["loop"]


@functools.cache
def clock_cost() -> int:
    """Returns the time that the clock gives a lap without calls."""
    # A mean, since a clock may tick more coarsely than it costs.
    return min(sum(-(clock() - clock()) for _ in range(20)) // 20 for _ in range(5))


class Stopwatch:
    """Adds up the chunks of one request. All times are in nanoseconds."""

    def __init__(self, singly: bool = False, sampler: Sampler | None = None) -> None:
        self.singly, self.sampler = singly, sampler
        self.calls = self.ns = self.cpu = 0
        self.each: list[int] = []
        self.charged = 0  # of ns, what the next single call is to bear
        self.clock_cost = clock_cost()

    def sampled(self) -> contextlib.AbstractContextManager[None]:
        """Surrounds the candidate's work, for a profile if one is being taken."""
        return self.sampler.calls() if self.sampler else contextlib.nullcontext()

    def add(self, calls: int, laps: list[int], cpu: int) -> None:
        """Takes the laps of some calls, and the processor's time over all of them."""
        raw = sum(laps)
        laps = [max(lap - self.clock_cost, lap // 100) for lap in laps]
        ns = sum(laps)
        if abs(cpu - raw) < CPU_RESOLUTION or raw < BRIEF and cpu > raw:
            cpu = ns
        self.calls, self.ns, self.cpu = self.calls + calls, self.ns + ns, self.cpu + cpu
        if self.singly:
            laps[0], self.charged = laps[0] + self.charged, 0
            self.each += laps

    def charge(self, ns: int) -> None:
        """Takes work between chunks that a plain loop would have done in the next call."""
        self.ns, self.cpu, self.charged = self.ns + ns, self.cpu + ns, self.charged + ns

    def free(self, answers: list[object]) -> None:
        """Ends the latest answer, as the next call of a plain loop would."""
        if type(answers[0]) not in (type(None), bool, int, float):  # these take less than the clock does
            clock()
            start = clock()
            answers[0] = None
            self.charge(max(0, clock() - start - self.clock_cost))
