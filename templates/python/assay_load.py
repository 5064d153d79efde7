"""Loads a study's Python blocks as one module, and words its errors.

Import the rest of a harness before calling load: from then on the study's
folder comes first on the path, and no bytecode is written.
"""

from __future__ import annotations

import builtins
import importlib
import importlib.util
import json
import linecache
import os
import sys
import types
from importlib import machinery
from typing import BinaryIO, Callable

HERE = os.path.dirname(os.path.abspath(__file__))
FRAMES = 24

study = types.ModuleType("assay_study")


class Fault(Exception):
    """The study is put together wrongly, which is no failure of its code."""


class ByName(machinery.FileFinder):
    """Finds a folder's modules in Python's own order, but without listing it.

    A folder that is listed is an input with every name in it, and the study's
    holds much that is no module.
    """

    def find_spec(self, fullname: str, target: types.ModuleType | None = None) -> machinery.ModuleSpec | None:
        base = os.path.join(self.path, fullname.rpartition(".")[2])
        folder = os.path.isdir(base)
        suffixes = machinery.EXTENSION_SUFFIXES + machinery.SOURCE_SUFFIXES + machinery.BYTECODE_SUFFIXES
        for stem in [os.path.join(base, "__init__"), base] if folder else [base]:
            for suffix in suffixes:
                if os.path.isfile(stem + suffix):
                    return importlib.util.spec_from_file_location(fullname, stem + suffix)
        if not folder:
            return None
        portion = machinery.ModuleSpec(fullname, None)
        portion.submodule_search_locations = [base]
        return portion


def channel() -> tuple[BinaryIO, BinaryIO]:
    """Opens the pipes of requests and replies, which no child process inherits."""
    requests, replies = os.environ.pop("ASSAY_CHANNEL").split(",")
    return _open(requests, "rb"), _open(replies, "wb")


def _open(descriptor: str, mode: str) -> BinaryIO:
    number = int(descriptor)
    if sys.platform == "win32":
        import msvcrt

        number = msvcrt.open_osfhandle(number, 0)
    os.set_inheritable(number, False)
    return open(number, mode)


def load() -> None:
    """Runs the blocks in order, always with their asserts. What they raise is passed on."""
    sys.dont_write_bytecode = True
    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
    with open(os.path.join(HERE, "study.json"), encoding="utf-8") as file:
        given = json.load(file)
    folder = os.path.dirname(given["path"])
    sys.path[:0] = filter(None, [os.environ.get("ASSAY_WORK"), folder])
    if sys.platform == "linux":  # elsewhere nothing is observed, and only a listing tells the case of a name
        sys.path_importer_cache[folder] = ByName(folder)
    study.__file__ = given["path"]
    sys.modules[study.__name__] = study
    for name, code in given["blocks"]:
        linecache.cache[name] = (len(code), None, code.splitlines(True), name)
        exec(compile(code, name, "exec", dont_inherit=True, optimize=0), vars(study))


def find(name: str) -> Callable[..., object]:
    """Returns a function of the blocks, a built-in one, or module.function."""
    head, *rest = name.split(".")
    if head in vars(study):
        found = vars(study)[head]
    elif rest:
        found = _module(head, name)
    elif hasattr(builtins, head):
        found = getattr(builtins, head)
    else:
        raise Fault(f"no Python function {name}; define it in a source block")
    for part in rest:
        if not hasattr(found, part) and hasattr(found, "__path__"):
            _module(f"{found.__name__}.{part}", name)
        if not hasattr(found, part):
            raise Fault(f"no Python function {name}: {head} has no {part}")
        found, head = getattr(found, part), f"{head}.{part}"
    if not callable(found):
        raise Fault(f"{name} is a {type(found).__name__}, not a function")
    return found


def _module(module: str, wanted: str) -> types.ModuleType:
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        if error.name != module:
            raise
        raise Fault(
            f"no Python function {wanted}: there is no module {module} beside the study or installed"
        ) from None


def message(error: BaseException) -> str:
    """Returns an error as the last line of a traceback gives it."""
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    return type(error).__name__ + (f": {text}" if text else "")


def trace(error: BaseException) -> str:
    """Lists the frames that are not the harness's, the innermost first."""
    frames = []
    step = error.__traceback__
    while step:
        code = step.tb_frame.f_code
        if not code.co_filename.startswith((HERE + os.sep + "assay_", "<frozen")) and code.co_name != "run_until_complete":
            frames.append(f"{_place(code.co_filename)}:{step.tb_lineno}: in {code.co_name}")
        step = step.tb_next
    if isinstance(error, SyntaxError) and error.filename:
        frames.append(f"{_place(error.filename)}:{error.lineno or 1}")
    return "\n".join(frames[::-1][:FRAMES])


def _place(path: str) -> str:
    """Names a file from the folder that it was imported from."""
    roots = [root + os.sep for root in sys.path if root and path.startswith(root + os.sep)]
    return path[len(max(roots, key=len)) :] if roots else os.path.basename(path)
