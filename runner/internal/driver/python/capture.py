"""Turns Python values into srmlab's value text without running the subject's code."""

from __future__ import annotations

import re
import sys
import types
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice, repeat
from json.encoder import encode_basestring_ascii as quote
from math import isfinite
from operator import is_
from typing import Any

# A part that is longer, deeper or larger than this is replaced by its digest.
MAX_TEXT = 4 << 20
MAX_DEPTH = 100
MAX_INT_BITS = 400_000
# Recursion that capturing may use, five calls a level; a value nested deeper cannot be captured.
# Before Python 3.11 each call also takes from the C stack.
RECURSION = 500_000 if sys.version_info >= (3, 11) else 10_000
# Items joined at a time, since a string for each would take many times the memory of the value.
CHUNK = 4096

ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
WHOLE_FLOAT = re.compile(r'("[^"\\]*(?:\\.[^"\\]*)*")|\.0(?![0-9e])')
SPECIAL_FLOATS = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}
BYTE_TEXT = {c: f"\\x{c:02x}" for c in range(256) if not 32 <= c < 127 or c in b'"\\'}
VIEWS: tuple[type, ...] = (type({}.keys()), type({}.values()), type({}.items()))
OPAQUE = (types.FunctionType, types.GeneratorType, types.ModuleType)


def cut(text: str, what: str) -> str:
    """Replace text by a digest under which 2.0 equals 2, as it does elsewhere."""
    import hashlib  # rarely needed, and slow to load

    if '"' not in text:
        text = re.sub(r"\.0(?![0-9e])", "", text)
    elif ".0" in text:
        text = WHOLE_FLOAT.sub(r"\1", text)
    return f"<cut {what} {hashlib.sha256(text.encode()).hexdigest()[:32]}>"


def float_text(x: float) -> str:
    text = float.__repr__(x)
    return SPECIAL_FLOATS.get(text, text)


def int_text(x: int) -> str:
    if int.bit_length(x) > MAX_INT_BITS:
        return cut(int.__format__(x, "x"), "int")
    return int.__repr__(x)


def uniform_text(items: list[Any]) -> str:
    """Return the text of ordinary ints, floats or strings without a call for each, or "" for other items."""
    kind = type(items[0])
    if not all(map(is_, map(type, items), repeat(kind))):
        return ""
    if kind is int and max(map(int.bit_length, items)) <= MAX_INT_BITS:
        return ",".join(map(repr, items))
    if kind is float and all(map(isfinite, items)):
        return ",".join(map(repr, items))
    if kind is str and max(map(len, items)) < MAX_TEXT // 16:
        return ",".join(map(quote, items))
    return ""


class Encoder:
    """Encodes one value. Methods of built-in types are called unbound, so a subclass has no say."""

    def __init__(self, subjects: tuple[type, ...], module: types.ModuleType) -> None:
        self.subjects = subjects
        self.module = module
        self.path: dict[int, int] = {}
        # Texts of the containers seen so far, which keeps shared parts cheap.
        self.done: dict[tuple[int, int], tuple[object, str]] = {}
        self.cycles = 0

    def text(self, x: Any) -> str:
        kind = type(x)
        if x is None:
            return "null"
        if kind is bool:
            return "true" if x else "false"
        if issubclass(kind, int):
            return int_text(x)
        if issubclass(kind, float):
            return float_text(x)
        if issubclass(kind, str):
            text = quote(x)
        elif kind in self.subjects or x is self.module:
            return "<instance>"
        else:
            text = self.nested(x, kind)
        return cut(text, "large") if len(text) > MAX_TEXT else text

    def nested(self, x: Any, kind: type) -> str:
        depth = len(self.path)
        if id(x) in self.path:
            self.cycles += 1
            return f"<cycle {depth - self.path[id(x)]}>"
        known = self.done.get((id(x), depth))
        if known:
            return known[1]
        cycles = self.cycles
        self.path[id(x)] = depth
        text = self.container(x, kind)
        del self.path[id(x)]
        deep = depth > 0 and depth % MAX_DEPTH == 0  # cutting again and again keeps a long chain linear
        if deep or len(text) > MAX_TEXT:
            text = cut(text, "deep" if deep else "large")
        if cycles == self.cycles:
            self.done[id(x), depth] = (x, text)
        return text

    def items(self, values: Iterator[Any]) -> str:
        parts = []
        while chunk := list(islice(values, CHUNK)):
            parts.append(uniform_text(chunk) or ",".join([self.text(v) for v in chunk]))
        return ",".join(parts)

    def pairs(self, pairs: Iterable[tuple[Any, Any]]) -> str:
        return "{" + ",".join(sorted([self.text(k) + ":" + self.text(v) for k, v in list(pairs)])) + "}"

    def container(self, x: Any, kind: type) -> str:
        if issubclass(kind, list):
            return f"[{self.items(list.__iter__(x))}]"
        if issubclass(kind, tuple):
            return "(" + self.items(tuple.__iter__(x)) + (",)" if tuple.__len__(x) == 1 else ")")
        if issubclass(kind, dict):
            return self.pairs(dict.items(x))
        if issubclass(kind, (set, frozenset)):
            items = [self.text(v) for v in list(set.__iter__(x) if issubclass(kind, set) else frozenset.__iter__(x))]
            return "{" + ",".join(sorted(items)) + "}" if items else "set()"
        if issubclass(kind, (bytes, bytearray)):
            return 'b"' + str(x, "latin-1").translate(BYTE_TEXT) + '"'
        if issubclass(kind, complex):
            real, imaginary = vars(complex)["real"].__get__(x), vars(complex)["imag"].__get__(x)
            return f"complex({float_text(real)},{float_text(imaginary)})"
        number = library_number(x, kind)
        if number is not None:
            return self.text(number)
        name = re.sub(r"\W", "_", type_attribute(kind, "__name__"), flags=re.ASCII)
        return ("_" if not name or name[0].isdigit() else "") + name + self.pairs(fields(x, kind).items())


def type_attribute(kind: type, name: str) -> Any:
    return vars(type)[name].__get__(kind)


def is_library(kind: type, module: str, name: str) -> bool:
    return kind is getattr(sys.modules.get(module), name, None)


def library_number(x: Any, kind: type) -> bool | int | float | complex | None:
    """Return the plain number that equals a NumPy scalar, Decimal or Fraction."""
    if is_library(kind, "numpy", type_attribute(kind, "__name__")) and issubclass(kind, sys.modules["numpy"].generic):
        item = x.item()
        return item if type(item) in (bool, int, float, complex) else None
    if is_library(kind, "fractions", "Fraction") or (is_library(kind, "decimal", "Decimal") and x.is_finite()):
        if x == int(x):
            return int(x)
        if abs(x) < 2**1000 and x == float(x):
            return float(x)
    return None


def fields(x: Any, kind: type) -> dict[str, Any]:
    """Return an object's state: its attributes, or what stands for them in a library type."""
    if issubclass(kind, type):
        return {"name": type_attribute(x, "__name__")}
    if issubclass(kind, OPAQUE):
        return {}
    if issubclass(kind, deque):
        return {"items": list(deque.__iter__(x))}
    if kind in VIEWS:
        return {"items": list(x)}
    if is_library(kind, "numpy", "ndarray"):
        return {"items": x.tolist()}
    found: dict[str, Any] = {}
    if issubclass(kind, BaseException):
        found["args"] = vars(BaseException)["args"].__get__(x)
    for base in type_attribute(kind, "__mro__"):
        for name, slot in type_attribute(base, "__dict__").items():
            if name == "__dict__" and type(slot) is types.GetSetDescriptorType:
                found.update(slot.__get__(x))
            elif type(slot) is types.MemberDescriptorType and "__slots__" in type_attribute(base, "__dict__"):
                try:
                    found[name] = slot.__get__(x)
                except AttributeError:  # the slot is empty
                    continue
    if not found and type_attribute(kind, "__module__") != "subject":
        text = ADDRESS.sub("", repr(x))
        return {} if text.endswith(" object>") else {"text": text}
    return found


def capture(x: Any, subjects: tuple[type, ...], module: types.ModuleType) -> str:
    """Return the text of x, with the interpreter's own limits lifted meanwhile."""
    recursion = sys.getrecursionlimit()
    digits = getattr(sys, "get_int_max_str_digits", lambda: 0)()
    sys.setrecursionlimit(max(recursion, RECURSION))
    if digits:
        sys.set_int_max_str_digits(0)
    try:
        return Encoder(subjects, module).text(x)
    except Exception:  # noqa: BLE001
        return "<n/a>"
    finally:
        sys.setrecursionlimit(recursion)
        if digits:
            sys.set_int_max_str_digits(digits)


def describe(error: BaseException) -> str:
    """Return "Type: message" for an exception."""
    kind = type(error)
    name: str = type_attribute(kind, "__name__")
    module = type_attribute(kind, "__module__")
    if module not in ("builtins", "subject"):
        name = f"{str(module).lstrip('_')}.{name}"
    try:
        message = ADDRESS.sub("", str(error)[:1000]).strip()
    except Exception:  # noqa: BLE001
        message = ""
    return f"{name}: {message}" if message else name
