"""Code for a value, with all that must hold where it is written."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple, TypeAlias

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.names.homes import home_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses.cells import Cell
from ptrfix.cpp.uses.selection import Selection
from ptrfix.index.functions import Function
from ptrfix.infer.terms import Frame, Value
from ptrfix.memo import remembered
from ptrfix.plan.needs import Need

QUALIFIED_NAME = re.compile(r"[A-Za-z_]\w*(?:::\w+)*")
_NOISE = re.compile(r"\s+|\bllvm::")


class Local(NamedTuple):
    body: Body
    cell: Cell
    frame: Frame | None


class This(NamedTuple):
    body: Body
    owner: str


class Named(NamedTuple):
    """A function, type or global, which may mean something else elsewhere."""

    body: Body
    node: Node


class Stated(NamedTuple):
    """A name in a user's fact. It is looked up where the fact applies."""

    body: Body
    node: Node
    name: str


class Reached(NamedTuple):
    role: str


class Added(NamedTuple):
    """A local or parameter that the change brings in."""

    name: str  # a placeholder
    body: Body
    beside: Cell | None  # the variable that it accompanies, and changes with
    statement: Node | None = None  # or else the one that gives it its value
    assigned_in: Node | None = None  # a full expression of that, unless it is declared before it


Leaf: TypeAlias = Local | This | Named | Stated | Reached | Added


class Dot(NamedTuple):
    """An object, and the `.` or `->` that reaches its member."""

    base: "Code"
    operator: str  # used unless the base's type shows better
    is_guess: bool = False  # the name may as well be a global's, so it can only stand bare


Part: TypeAlias = "str | Code | Dot | Leaf"


@dataclass(frozen=True, eq=False)
class Code:
    parts: tuple[Part, ...]
    held: CppType | None = None
    is_postfix: bool = True
    is_indirect: bool | None = None  # whether `->` reaches its members
    own_cells: frozenset[Cell] = frozenset()  # locals aside
    selection: Selection | None = None
    origin: Value | None = None  # the expression that it repeats exactly
    has_effects: bool = False  # then it can only stay where it is
    helpers: Sequence[Function] = ()  # the project's functions that its own call runs
    own_needs: frozenset[Need] = frozenset()
    asked: "Code | None" = None  # a pointer that it dereferences, and that may be null
    selects_part: bool = False  # such as a struct's field, which it may lack
    assumes_use: bool = False  # it may crash on a path that gives no pointer
    builds: frozenset[int] | None = None  # that are known to have the function which it calls
    is_old_form: bool = False  # a typed pointer type, which a later pass must respell

    @cached_property
    def children(self) -> tuple["Code", ...]:
        inner = (each.base if isinstance(each, Dot) else each for each in self.parts)
        return tuple(each for each in inner if isinstance(each, Code))

    @cached_property
    def leaves(self) -> frozenset[Leaf]:
        own = (each for each in self.parts if not isinstance(each, str | Code | Dot))
        return frozenset(own).union(*(each.leaves for each in self.children))

    @cached_property
    def cells(self) -> frozenset[Cell]:
        return self.own_cells.union(*(each.cells for each in self.children))

    @cached_property
    def needs(self) -> frozenset[Need]:
        return self.own_needs.union(*(each.needs for each in self.children))

    @cached_property
    def is_once(self) -> bool:
        return self.has_effects or any(each.is_once for each in self.children)

    @cached_property
    def may_fail(self) -> bool:
        """A helper may reject what the original code would not have given it."""
        return bool(self.helpers) or any(each.may_fail for each in self.children)

    @cached_property
    def may_lack_part(self) -> bool:
        return self.selects_part or any(each.may_lack_part for each in self.children)

    @cached_property
    def must_wait_for_use(self) -> bool:
        return self.assumes_use or any(each.must_wait_for_use for each in self.children)

    @cached_property
    def has_private_part(self) -> bool:
        is_private = self.selection is not None and not self.selection.is_public
        return is_private or any(each.has_private_part for each in self.children)

    @cached_property
    def has_old_form(self) -> bool:
        return self.is_old_form or any(each.has_old_form for each in self.children)

    @cached_property
    def is_closed(self) -> bool:
        """Whether it means the same everywhere in the program."""
        is_free = all(isinstance(each, Named | Stated | Reached) for each in self.leaves)
        return is_free and not (self.cells or self.is_once)

    @cached_property
    def key(self) -> str:
        """Equal for codes that have the same value wherever both are valid."""
        return _NOISE.sub("", "".join(map(_key, self.parts))).replace("->", ".")

    @cached_property
    def view(self) -> View | None:
        """That of its first name, and so one that knows the class of its value."""
        own = (each.body.view for each in self.parts if isinstance(each, Local | This | Named))
        return next(chain(own, filter(None, (each.view for each in self.children))), None)

    def operand_of(self, operator: str) -> "Code | None":
        """The `x` of `&x` or `*x`."""
        operand = self.parts[1] if len(self.parts) == 2 and self.parts[0] == operator else None
        return operand if isinstance(operand, Code) else None

    def needing(self, needs: Iterable[Need]) -> "Code":
        return replace(self, own_needs=self.own_needs.union(needs))

    def without_needs(self) -> "Code":
        if not self.needs:
            return self
        stripped = self.mapped(Code.without_needs) or self
        return replace(stripped, own_needs=frozenset(), origin=self.origin)

    def mapped(self, change: Callable[["Code"], "Code | None"]) -> "Code | None":
        """With each child changed. None if one of them cannot be."""
        parts: list[Part] = []
        for part in self.parts:
            child = part.base if isinstance(part, Dot) else part
            if not isinstance(child, Code):
                parts.append(part)
            elif (changed := change(child)) is None:
                return None
            else:
                parts.append(part._replace(base=changed) if isinstance(part, Dot) else changed)
        asked = change(self.asked) if self.asked else None
        return replace(self, parts=tuple(parts), origin=None, asked=asked)


def prefixed(operator: str, operand: Code) -> Code:
    """`&operand` or `*operand`."""
    if undone := operand.operand_of("*" if operator == "&" else "&"):
        return undone
    held = operand.held
    if held is not None:
        pointers = held.pointers + (1 if operator == "&" else -1)
        held = held._replace(pointers=pointers) if pointers >= 0 else None
    return Code((operator, operand), held, is_postfix=False, is_indirect=operator == "&" or None)


def _key(part: Part) -> str:
    match part:
        case str():
            return part.encode(errors="surrogateescape").hex() if '"' in part else part
        case Code():
            return part.key if part.is_postfix else f"({part.key})"
        case Dot(base):
            return f"{_key(base.operand_of('&') or base.operand_of('*') or base)}."
        case Local(body, cell):
            return (
                f"{cell.name}@{body.path}:{body.offset_of(cell.declared) if cell.declared else ''}"
            )
        case This():
            return "this"
        case Named(body, node):
            return _with_homes(body, node, (node.text or b"").decode("latin-1"))
        case Stated(body, node, name):
            return _with_homes(body, node, name)
        case Reached(role):
            return f"<{role}>"
    return part.name


@remembered
def _with_homes(body: Body, node: Node, text: str) -> str:
    homes = (home_of(body.view, name, node) for name in QUALIFIED_NAME.findall(text))
    return text + "".join(
        f"@{each.encode(errors='surrogateescape').hex()}" for each in homes if each
    )
