"""Write one function's code in the terms of another, which knows its parts by other names."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from ptrfix.cpp.names.inference import behind_arrow
from ptrfix.cpp.names.views import View
from ptrfix.cpp.text.types import CppType, is_same
from ptrfix.cpp.uses.accesses import is_array
from ptrfix.cpp.uses.calls import is_object, is_smart_pointer
from ptrfix.cpp.uses.cells import Cell, Storage
from ptrfix.cpp.uses.selection import ignores_const, is_same_member
from ptrfix.plan.code import Added, Code, Dot, Local, Reached, This, prefixed

_MEMBER = re.compile(r"\w+")
_FOR_MEMBERS = "."  # ends the key of an equation that holds only where a member is selected


def equations(outside: Code, inside: Code) -> dict[str, Code]:
    """What is known of the outside's names, if its code has the value of the one inside."""
    if whole := outside.operand_of("&"):
        inside = _reading_memory(inside)
        return {outside.key: inside, whole.key: prefixed("*", inside)}
    if pointer := outside.operand_of("*"):
        # A copy has the members of the original, but not its address.
        is_copy = not (inside.held and inside.held.reference)
        return {outside.key: inside, pointer.key + _FOR_MEMBERS * is_copy: prefixed("&", inside)}
    return {outside.key: _reading_memory(inside) if _is_local_array(outside) else inside}


def _is_local_array(code: Code) -> bool:
    only = code.parts[0] if len(code.parts) == 1 else None
    if not isinstance(only, Local) or only.cell.declared is None:
        return False
    return is_array(only.body.view, only.cell.declared)


def _reading_memory(pointer: Code) -> Code:
    """What was a variable now lies behind the pointer. An object's members have their own cells."""
    view, held = pointer.view, prefixed("*", pointer).held
    if view and is_object(view, held):
        return pointer
    return replace(pointer, own_cells=pointer.own_cells | {Cell(Storage.MEMORY, held=held)})


def _as_pointer(view: View, code: Code) -> Code:
    """A smart pointer, with the type of the plain one that its `->` gives."""
    held = behind_arrow(view, code.held) if is_smart_pointer(code.held) else None
    return replace(code, held=held._replace(pointers=1)) if held else code


class Rebasing(NamedTuple):
    known: Mapping[str, Code]  # the new code for each old key
    keeps: Callable[[Code], bool]  # whether a local or `this` is valid in both
    old_view: View
    new_view: View

    def of_whole(self, code: Code) -> Code | None:
        """Nothing is asked of the whole, so a pointer to its base class will do."""
        other = self._equal(code)
        return other if other and self._is_unconverted(other.held, code.held) else self.of(code)

    def name_of_constant(self, code: Code) -> Code | None:
        """A constant type needs no other name, unless another caller passes another one."""
        # Two builders may be of two contexts, though either fills the role.
        is_constant = code.is_closed and not any(isinstance(each, Reached) for each in code.leaves)
        other = self.known.get(code.key) if is_constant else None
        symbols = self.new_view.symbols
        return other if other and symbols.is_a(other.held, symbols.library.habits.types) else None

    def of(self, code: Code, member: str | None = None, *, by_dot: bool = False) -> Code | None:
        """`member` is the one that the code around it reads, `by_dot` or else by `->`."""
        other = self._equal(code) or (self._equal(code, _FOR_MEMBERS) if member else None)
        if other is not None:
            new, old = other, code
            if member and not by_dot:
                new, old = _as_pointer(self.new_view, new), _as_pointer(self.old_view, old)
            if self._may_stand_for(new, old, member):
                return other
        if any(isinstance(each, Local | This | Added) for each in code.parts):
            return code if self.keeps(code) else None
        if code.is_closed:
            return code
        if code.operand_of("&"):
            return code.mapped(lambda child: self.of(child, member, by_dot=True))
        members = {
            dot.base: named[0]
            for dot, text in pairwise(code.parts)
            if isinstance(dot, Dot) and isinstance(text, str) and (named := _MEMBER.match(text))
        }
        return code.mapped(lambda child: self.of(child, members.get(child)))

    def _equal(self, code: Code, ending: str = "") -> Code | None:
        return self.known.get(code.key + ending) if code.leaves and not code.is_closed else None

    def _is_unconverted(self, new: CppType | None, old: CppType | None) -> bool:
        """A parameter may be a list, a flag or a wrapper that is made from the argument."""
        if new is None or (old and is_same(new, old)):
            return True
        if new.is_builtin:
            return not (new.pointers or new.name == "bool") and (old is None or old.is_builtin)
        symbols = self.new_view.symbols
        is_handle = bool(new.pointers or symbols.is_a(new, symbols.library.habits.types))
        return is_handle and (old is None or old.pointers == new.pointers)

    def _may_stand_for(self, new: Code, old: Code, member: str | None) -> bool:
        """A base class may lack the member that is used, and a narrower number loses digits."""
        if new.held is None or old.held is None:
            return new.held is None and old.held is None
        gains_const = new.held.const and not (old.held.const or new.held.is_builtin)
        if gains_const and not (member and ignores_const(self.old_view, old.held, member)):
            return False
        if is_same(new.held, old.held):
            return True
        is_this = any(isinstance(each, This) for each in (*new.parts, *old.parts))
        if not (is_this or new.operand_of("*")):
            return False  # it may be another object, made by a conversion
        if member is None:
            return bool(self.new_view.symbols.is_a(new.held, [old.held.name]))
        return is_same_member(self.old_view, old.held, self.new_view, new.held, member)
