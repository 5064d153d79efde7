"""Makes the inputs of timed calls, in chunks, while the clock stands."""

from __future__ import annotations

import sys
from typing import Callable

from assay_collector import collector
from assay_load import Fault, message, trace

# So many bytes fit in a processor's second cache, where a program's newest data would be too.
CHUNK_BYTES = 256 << 10
MOST_IN_CHUNK = 4096


def seeded(draw: Callable[[int], object], seed: int) -> Callable[[], object]:
    """Returns a maker of the values of consecutive seeds. No candidate is to blame if it fails."""

    def make() -> object:
        nonlocal seed
        own, seed = seed, (seed + 1) & (1 << 31) - 1
        try:
            return draw(own)
        except Fault:
            raise
        except BaseException as error:
            place = trace(error).partition(": in ")[0]
            raise Fault(f"making an input failed for the seed {own}: {message(error)} ({place})") from None

    return make


class Chunk:
    """The inputs of the latest calls. They outlive the answer, which may be one of them, so their end is never timed."""

    def __init__(self, reach: int) -> None:
        """Takes the bytes that an input reaches, as far as they are known."""
        self.inputs: list[object] = []
        self.collector = collector()
        self.reach = reach
        self.input_bytes = 0  # until the first is made

    def renew(self, make: Callable[[], object], most: int) -> int:
        """Replaces the inputs by up to so many. It returns the nanoseconds of collecting that are the candidate's."""

        def fill() -> int:
            if not self.input_bytes:
                self.input_bytes = self._weigh(lambda: self.inputs.append(make()))
            count = min(most, MOST_IN_CHUNK, max(1, CHUNK_BYTES // self.input_bytes))
            self.inputs += [make() for _ in range(count - len(self.inputs))]
            return count * self.input_bytes

        return self.collector.renew(self.inputs, fill)

    def _weigh(self, make: Callable[[], None]) -> int:
        """Returns the bytes that making an input leaves allocated. What it only refers to, such as a table, is shared by all."""
        if self.reach >= CHUNK_BYTES or sys.implementation.name != "cpython":  # tracing a large input takes long
            make()
            return self.reach or CHUNK_BYTES
        import _tracemalloc  # tracemalloc itself takes milliseconds to import

        traced = _tracemalloc.is_tracing()  # then the heap is being weighed, which must go on
        _tracemalloc.start()
        try:
            before = _tracemalloc.get_traced_memory()[0]
            make()
            return max(1, _tracemalloc.get_traced_memory()[0] - before)
        finally:
            if not traced:
                _tracemalloc.stop()
