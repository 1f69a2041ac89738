"""What the `[probe]` tables of `rules/api` say."""

import fnmatch
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ptrfix.cpp.text.types import CppType, parse_type
from ptrfix.tables import Table

# A hole, with the operator that reaches a member of it. `.` adapts to a pointer.
HOLE = re.compile(r"\{(\w+)\}(\.|->)?")
_WORD_LISTS = ("comparisons", "nullable", "self-initialising", "lasting", "erasers", "releasers")


class Step(NamedTuple):
    """From an object to a type, or to an object that is nearer to one."""

    classes: Sequence[str]  # none if it needs no object
    unless: Sequence[str]
    guard: str
    result: str
    gives: CppType
    helper: str | None  # the hole of a second object that it needs
    is_downcast: bool  # other runs may bring an object of another class


class Asked(NamedTuple):
    """A property that a probe can find out."""

    of: str  # `value` or `type`
    class_name: str  # that its expression must have, if any
    cast: str  # to that class


@dataclass(frozen=True, eq=False)
class Probing:
    type_class: str
    c_type_class: str
    asked: Mapping[str, Asked]
    helpers: Mapping[str, Mapping[str, str]]  # classes, each with the member that leads on
    steps: Sequence[Step]
    constants: Sequence[Sequence[Step]]  # alternatives
    comparisons: Sequence[str]  # ids of rules
    nullable: Sequence[str]
    self_initialising: Sequence[str]
    lasting: Sequence[str]
    erasers: re.Pattern[str]  # calls that may end a value of the IR
    releasers: re.Pattern[str]  # calls that may end any other object


def read_probing(api_files: Sequence[Table]) -> Probing:
    tables = [each.table("probe") for each in api_files if each.has("probe")]
    for table in tables:
        table.allow("type", "c-type", "hole", "helper", "step", "constants", *_WORD_LISTS)
    words = {key: [word for each in tables for word in each.words(key)] for key in _WORD_LISTS}
    helpers = {
        name: each.table("helper").strings(name)
        for each in tables
        for name in each.table("helper").values
    }
    holes = (hole for each in tables for hole in each.table("hole").subtables().items())
    return Probing(
        tables[0].string("type"),
        tables[0].string("c-type"),
        {name: _asked(table) for name, table in holes},
        helpers,
        [
            step
            for each in tables
            for entry in each.tables("step")
            for step in _steps(entry, helpers)
        ],
        [list(_steps(entry, helpers)) for each in tables for entry in each.tables("constants")],
        words["comparisons"],
        words["nullable"],
        words["self-initialising"],
        words["lasting"],
        _any_of(words["erasers"]),
        _any_of(words["releasers"]),
    )


def _any_of(globs: Sequence[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, globs)))


def _asked(table: Table) -> Asked:
    table.allow("of", "class", "cast")
    if table.string("of") not in ("value", "type"):
        raise table.error("'of' must be 'value' or 'type'")
    return Asked(table.string("of"), table.string("class", ""), table.string("cast", "{self}"))


def _steps(table: Table, helpers: Mapping[str, object]) -> Iterator[Step]:
    table.allow("class", "unless", "names", "if", "is", "gives", "downcast")
    guard, result = (
        " ".join(each.split()) for each in (table.string("if", ""), table.string("is"))
    )
    gives = parse_type(table.string("gives"))
    if gives is None:
        raise table.error(f"'{table.string('gives')}' is not a type")
    others = {name for name, _ in HOLE.findall(guard + result)} - {"self", "name"}
    if len(others) > 1 or not others <= helpers.keys():
        raise table.error(f"the holes are self, name, and at most one of {', '.join(helpers)}")
    for name in table.words("names") or [""]:
        yield Step(
            table.words("class"),
            table.words("unless"),
            guard.replace("{name}", name),
            result.replace("{name}", name),
            gives._replace(resolved=True),
            min(others, default=None),
            table.flag("downcast"),
        )
