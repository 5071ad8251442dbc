"""Proves that a loop of pure code never ends, by seeing it come back to the very same state.

Between two passes over a while loop's back edge, a frame that calls no other Python code can read only its variables,
the globals that it names and the built-ins, which the check for purity has left without state. If the first two are
the same objects with the same contents, every later pass repeats these.
"""

from __future__ import annotations

import dis
import math
import operator
import sys
import types
from collections.abc import Callable
from typing import Any, NoReturn

from purity import opcodes

MAX_PASSES = 64
MAX_OBJECTS = 2000
# The first keeps an iterator where no variable shows it, the next reaches new state, and the rest catch exceptions.
HIDING = opcodes("FOR_ITER IMPORT_NAME SETUP_FINALLY SETUP_WITH PUSH_EXC_INFO")
JUMPS = {*dis.hasjrel, *dis.hasjabs}
UNCHANGING = (type(None), bool, int, float, complex, str, bytes, range)
UNBOUND, END = object(), object()


def state(frame: types.FrameType) -> list[object] | None:
    """List every object that the frame can reach, or return None if one may hide something or they are too many."""
    code, local = frame.f_code, frame.f_locals
    found = [local.get(name, UNBOUND) for name in code.co_varnames + code.co_cellvars + code.co_freevars]
    found += [frame.f_globals.get(name, UNBOUND) for name in code.co_names]
    for x in found:  # it grows, and a container inside itself ends at the limit
        if type(x) in (list, tuple, dict):
            if len(found) + len(x) > MAX_OBJECTS:
                return None
            found += [*x, *(x.values() if type(x) is dict else ()), END]
        elif type(x) not in UNCHANGING and x is not UNBOUND and x is not END and x is not math:
            return None
    return found


def watch(frame: types.FrameType, proved: Callable[[], NoReturn], unproved: Callable[[], NoReturn]) -> None:
    """Trace a running frame until one of the two functions can be called."""
    code = frame.f_code
    if "print" in code.co_names or not HIDING.isdisjoint(code.co_code[::2]):
        unproved()
    passes: list[tuple[int, list[object]]] = []
    # Only a while loop jumps back in such code, and nothing is on the stack where it lands.
    heads = {i.argval for i in dis.get_instructions(code) if i.opcode in JUMPS and i.argval <= i.offset}

    def step(_: types.FrameType, event: str, __: object) -> Any:
        if event != "line":
            unproved()
        if (here := frame.f_lasti) in heads:
            now = state(frame)
            if now is None or len(passes) == MAX_PASSES:
                unproved()
            if any(at == here and len(then) == len(now) and all(map(operator.is_, then, now)) for at, then in passes):
                proved()
            passes.append((here, now))
        return step

    frame.f_trace = step
    sys.settrace(step)
