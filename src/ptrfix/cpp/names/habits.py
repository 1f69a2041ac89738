"""What the calls of a described library do to the things that flow analysis tracks."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Habits:
    """`docs/writing-rules.md` explains each, as a key of `[flow]`."""

    closed: frozenset[str] = frozenset()
    function_prefixes: tuple[str, ...] = ()
    steady: frozenset[str] = frozenset()
    immutable: frozenset[str] = frozenset()
    timeless: re.Pattern[str] = re.compile("(?!)")
    constants: frozenset[str] = frozenset()
    mutators: re.Pattern[str] = re.compile("(?!)")
    erasers: re.Pattern[str] = re.compile("(?!)")
    retypers: frozenset[str] = frozenset()
    views: frozenset[str] = frozenset()
    writable_views: frozenset[str] = frozenset()
    completers: frozenset[str] = frozenset()
    read_only: frozenset[str] = frozenset()
    hooks: re.Pattern[str] = re.compile("(?!)")
    checks: re.Pattern[str] = re.compile("(?!)")
    type_of: frozenset[str] = frozenset()
    freers: re.Pattern[str] = re.compile("(?!)")
    fillers: re.Pattern[str] = re.compile("(?!)")
    overwriters: frozenset[str] = frozenset()
    allocators: re.Pattern[str] = re.compile("(?!)")
    stores: frozenset[str] = frozenset()
    loads: frozenset[str] = frozenset()
    keeps: frozenset[str] = frozenset()
    outdated: frozenset[str] = frozenset()
    types: frozenset[str] = frozenset()
    erasable: frozenset[str] = frozenset()
    carried: frozenset[str] = frozenset()
