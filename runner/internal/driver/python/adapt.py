"""Matches the names in a sheet to what a system's source defines."""

from __future__ import annotations

import types
from typing import Any


def folded(name: str) -> str:
    return name.replace("_", "").lower()


def spelling(owner: object, name: str) -> str | None:
    """Return the owner's name for an operation: isEmpty also finds is_empty."""
    names = dir(owner)
    if name in names:
        return name
    return next((n for n in names if not n.startswith("_") and folded(n) == folded(name)), None)


def is_own(x: object, module: types.ModuleType) -> bool:
    return getattr(x, "__module__", None) == module.__name__


def find_subject(module: types.ModuleType, name: str, operations: set[str]) -> Any:
    """Return the class, or else the module, that offers the most of the sheet's operations."""
    classes = {key: v for key, v in vars(module).items() if isinstance(v, type)}
    if not classes:
        return module
    named = [v for key, v in classes.items() if folded(key) == folded(name)]
    own = [v for v in reversed(classes.values()) if is_own(v, module)]
    if not named and not own:
        return module

    def fit(owner: Any) -> tuple[int, int]:
        offered = [found for found in (spelling(owner, op) for op in operations) if found]
        if owner is module:
            offered = [n for n in offered if n not in classes]  # the class Gcd is not the function gcd
        # What the source defines beats what it only imports, such as math.gcd beside a class with a gcd.
        return len(offered), sum(is_own(vars(module).get(n) if owner is module else owner, module) for n in offered)

    return max([*named, module, *own] if operations else [*named, *own], key=fit)


def find_helper(module: types.ModuleType, name: str) -> Any:
    package, _, last = name.rpartition(".")
    if package:
        return getattr(__import__(package, fromlist=[last]), last)
    return eval(name, vars(module))
