"""The worker for a study's Python code. It speaks the worker protocol of the manual."""

from __future__ import annotations

import collections
import collections.abc as abc
import contextlib
import gc
import json
import math
import sys
from typing import TYPE_CHECKING, BinaryIO, Callable

import assay_roles as roles
from assay_await import finished
from assay_chunk import seeded
from assay_copy import copier
from assay_decode import Datum
from assay_encode import utf8
from assay_load import Fault, channel, find, load, message, trace
from assay_slot import Slot

if TYPE_CHECKING:
    from assay_sampler import Sampler

Reply = dict[str, object]


class Request:
    """One message from Assay. A member that is left out is zero."""

    op = name = func = role = setup = argument = distribution = kind = ""
    size = seed = calls = bytes = 0
    copy = keep = gc_off = expect_error = fresh = queued = each = False

    def __init__(self, line: bytes, channel: BinaryIO) -> None:
        self.params: dict[str, object] = {}
        self.axes: dict[str, object] = {}
        vars(self).update(json.loads(line))
        self.datum = Datum(kind=self.kind, data=channel.read(self.bytes))


class Worker:
    """Holds one input, one prepared candidate and one answer. Each op is a method."""

    slot: Slot
    sampler: Sampler | None = None

    def __init__(self) -> None:
        self.given = self.answered = Datum()
        self.arguments: Callable[[int], object] | None = None
        self.waiting: collections.deque[Datum] = collections.deque()

    def fits(self, request: Request) -> None:
        roles.fits(request.func, request.role, request.setup, request.params, request.axes, request.argument)

    def generate(self, request: Request) -> None:
        self.given = Datum(roles.generator(request.func, request.size, request.distribution, request.axes)(request.seed))

    def load(self, request: Request) -> None:
        self.given = request.datum

    def give(self, request: Request) -> None:
        self.answered = request.datum

    def input(self, _: Request) -> Reply:
        return dict(zip(("kind", "payload"), self.given.wire()))

    def argument(self, request: Request) -> Reply:
        drawn = Datum(roles.argument_source(request.func, self.given)(request.seed))
        return dict(zip(("kind", "payload"), drawn.wire()))

    def answer(self, _: Request) -> Reply:
        return dict(zip(("kind", "payload"), self.answered.wire()))

    def prepare(self, request: Request) -> Reply:
        state = self.slot.state if request.keep else None
        self.waiting.clear()
        draw = roles.argument_source(request.argument, self.given) if request.argument else None
        argument = Datum(draw(request.seed)) if draw else None
        # An argument may be a part of the input, from which all rivals must go on drawing the same.
        self.arguments = (lambda seed: copier(draw(seed))()) if draw and request.copy else draw
        self.slot = Slot(
            request.func, request.setup, request.params, request.axes, self.given, argument, request.copy, request.gc_off, request.expect_error
        )
        if request.keep:
            self.slot.state = state
        elif argument and not request.setup:
            self.slot.state = copier(self.given.argument(self.slot.function, 0, request.func))()
        return {"fresh": True, "queues": True}

    def queue(self, _: Request) -> None:
        self.waiting.append(self.given)

    def step(self, request: Request) -> Reply:
        if request.copy:
            with contextlib.suppress(Fault):  # what cannot be copied stays as it is
                self.answered = Datum(copier(self.answered.value)())
        out = finished(find(request.func)(*[self.slot.state] * roles.takes_state(request.func, self.slot.setup)))
        if isinstance(out, (abc.Generator, abc.AsyncGenerator, abc.Coroutine)):
            raise Fault(f"{request.func} returns a {type(out).__name__}, whose work would not be done; make it a plain function")
        return {"calls": 1}

    def setup(self, _: Request) -> Reply:
        return {"ns": self.slot.set_up()}

    def time(self, request: Request) -> Reply:
        self.answered = Datum()
        calls, make = request.calls, None
        if request.fresh:
            draw = self.arguments or roles.generator(request.func, request.size, request.distribution, request.axes)
            make = seeded(draw, request.seed)
        elif request.queued:
            calls, make = min(calls, len(self.waiting)), lambda: self.slot.read(self.waiting.popleft())
        watch = self.slot.time(calls, make, request.each, self.sampler)
        self.answered = Datum(self.slot.answers[0])
        reply: Reply = {"ns": watch.ns, "calls": watch.calls, "cpu_ns": watch.cpu, "refused": self.slot.refused}
        if request.each:
            reply["each_ns"] = watch.each
        return reply

    def profile(self, _: Request) -> None:
        if sys.platform == "win32":
            raise Fault("explain cannot sample Python on Windows, which has no interval timer")
        from assay_sampler import Sampler  # its imports would add to every candidate's memory

        self.sampler = Sampler()

    def profiled(self, _: Request) -> Reply:
        sampler, self.sampler = self.sampler, None
        return sampler.stop() if sampler else {}

    def spoiled(self, _: Request) -> Reply:
        return {"spoiled": self.slot.spoiled()}

    def live(self, _: Request) -> Reply:
        """Gives the live bytes of all that was allocated since the first such request. Tracing goes on until collect."""
        import _tracemalloc  # tracemalloc's own imports would add to the RSS

        self.answered = Datum()
        gc.collect()
        _tracemalloc.start()
        return {"live": _tracemalloc.get_traced_memory()[0]}

    def collect(self, _: Request) -> None:
        if "_tracemalloc" in sys.modules:
            sys.modules["_tracemalloc"].stop()
        gc.collect()
        try:
            import ctypes

            ctypes.CDLL(None).malloc_trim(0)
        except (ImportError, AttributeError, OSError, TypeError):
            pass  # only glibc has it

    def once(self, _: Request) -> Reply:
        reply: Reply = {"ns": self.slot.once(), "refused": self.slot.refused}
        out = self.slot.answers[0]
        if isinstance(out, (str, bytes, bytearray)):
            reply["output_bytes"] = len(utf8(out) if isinstance(out, str) and not out.isascii() else out)
        return reply

    def heap(self, _: Request) -> Reply:
        peak, blocks = self.slot.heap()
        return {"peak_heap": peak, "alloc_bytes": peak, "allocs": blocks}

    def decode(self, request: Request) -> None:
        self.answered = Datum(finished(find(request.func)(*roles.arguments(request.func, self.answered))))

    def check(self, request: Request) -> Reply:
        return {"wrong": roles.check(request.func, *self.examined(request))}

    def quality(self, request: Request) -> Reply:
        both = roles.arguments(request.func, request.datum, self.answered, like=self.answered.value)
        quality = float(finished(find(request.func)(*both)))
        return {"quality": quality if math.isfinite(quality) else None}

    def metric(self, request: Request) -> Reply:
        value = float(finished(find(request.func)(*roles.arguments(request.func, *self.examined(request)))))
        return {"value": value if math.isfinite(value) else None}

    def examined(self, request: Request) -> list[Datum]:
        """Returns what a property or a metric looks at."""
        if not (request.argument and roles.takes_argument(request.func)):
            return [self.given, self.answered]
        return [self.given, Datum(roles.argument_source(request.argument, self.given)(request.seed)), self.answered]

    def handle(self, request: Request) -> Reply:
        try:
            return getattr(self, request.op, lambda _: None)(request) or {}
        except Fault as fault:
            return {"fault": str(fault)}
        except BaseException as error:  # sys.exit in a candidate is its failure too
            guessed = self.given.kind == "raw" and isinstance(error, TypeError) and "bytes" in str(error)
            advice = "; to choose the input's type, annotate the parameter as bytes or str" if guessed else ""
            return {"error": message(error) + advice, "trace": trace(error)}


def serve() -> None:
    requests, replies = channel()
    sys.stdout.reconfigure(errors="backslashreplace")
    worker, broken = Worker(), {}
    try:
        load()
    except BaseException as error:
        broken = {"fault": message(error), "trace": trace(error)}
    for line in requests:
        request = Request(line, requests)
        reply = broken or worker.handle(request)
        payload = reply.pop("payload", b"")
        replies.write(json.dumps({**reply, "bytes": len(payload)}).encode() + b"\n")
        replies.write(payload)
        replies.flush()


if __name__ == "__main__":
    serve()
elif __name__ == "__mp_main__":  # a child of multiprocessing needs the study's functions
    load()
