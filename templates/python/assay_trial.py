"""Runs one function or optimizer of a study for one trial.

It speaks the line protocol of any program, but on the channel that ASSAY_CHANNEL
names, and ends each line with "@" and the nanoseconds that the study's code took.
If that code fails, the last line is "!" and JSON as in a worker's reply.
"""

from __future__ import annotations

import json
import os
import random
import sys
import threading
from time import perf_counter_ns as clock
from typing import Iterable, NoReturn, SupportsFloat

from assay_load import Fault, channel, find, load, message, trace
from assay_roles import fits, seed_globals


class Channel:
    """The trial's pipes. The process ends with them, whatever the study's code catches."""

    def __init__(self) -> None:
        self.requests, self.replies = channel()

    def line(self) -> bytes:
        return self.requests.readline() or os._exit(0)

    def write(self, line: str) -> None:
        try:
            self.replies.write(line.encode() + b"\n")
            self.replies.flush()
        except OSError:
            os._exit(0)

    def fail(self, **reply: str) -> NoReturn:
        self.write("!" + json.dumps({key: text[:10_000] for key, text in reply.items()}))
        os._exit(1)


def number(value: SupportsFloat, what: str) -> str:
    if isinstance(value, (str, bytes, list, tuple, type(None))):
        raise TypeError(f"{what} must be a number, not {value!r:.60}")
    return repr(float(value))


def evaluate(pipes: Channel, name: str, seed: int) -> None:
    fits(name, "function", "", {})
    function = find(name)
    seed_globals(function, (seed + (1 << 30)) % (1 << 32))
    while True:
        x = [float(field) for field in pipes.line().split()]
        start = clock()
        score = function(x)
        took = clock() - start
        pipes.write(f"{number(score, 'the score of ' + name)} @{took}")


def minimize(pipes: Channel, name: str, seed: int) -> None:
    opening = json.loads(pipes.line())
    fits(name, "optimizer", "", opening["params"])
    optimizer = find(name)
    seed_globals(optimizer, (seed + (1 << 31)) % (1 << 32))
    lower, upper = ([float(bound) for bound in opening[side]] for side in ("lower", "upper"))
    turn, process = threading.Lock(), os.getpid()

    def f(x: Iterable[SupportsFloat]) -> float:
        nonlocal resumed
        with turn:
            point = list(x)  # a generator's work is the optimizer's
            took = clock() - resumed
            if os.getpid() != process:
                raise RuntimeError("f can be called from threads, but not from another process")
            if len(point) != opening["dimension"]:
                raise ValueError(f"f takes a point of {opening['dimension']} numbers, not {len(point)}")
            pipes.write(" ".join(number(value, "a coordinate") for value in point) + f" @{took}")
            score = float(pipes.line())
            resumed = clock()
            return score

    r = random.Random(seed % (1 << 64))  # Random drops a sign
    resumed = clock()
    optimizer(f, lower, upper, r, **opening["params"])


def serve(role: str, name: str) -> None:
    pipes, seed = Channel(), int(os.environ["ASSAY_SEED"])
    del sys.argv[1:]
    sys.stdout.reconfigure(errors="backslashreplace")
    random.seed(0)  # what the blocks draw as they load is the same in every trial
    try:
        load()
    except BaseException as error:
        pipes.fail(fault=message(error), trace=trace(error))
    try:
        {"function": evaluate, "optimizer": minimize}[role](pipes, name, seed)
    except Fault as fault:
        pipes.fail(fault=str(fault))
    except BaseException as error:  # sys.exit is a failure too
        pipes.fail(error=message(error), trace=trace(error))
    os._exit(0)  # without waiting for threads that the optimizer left


if __name__ == "__main__":
    serve(*sys.argv[1:])
elif __name__ == "__mp_main__":  # a child of multiprocessing needs the study's functions
    load()
