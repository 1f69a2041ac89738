"""Rule out the overloads that C++ would not choose, as far as known types show."""

from collections.abc import Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from ptrfix.cpp.names.symbols import Symbols
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing.declarations import Declaration
from ptrfix.cpp.text.types import CppType


class _Conversion(IntEnum):
    """From best to worst."""

    EXACT = auto()
    STANDARD = auto()
    NULL = auto()  # of a number to a pointer, which only a literal 0 allows
    USER = auto()  # by a constructor or an operator, if there is one
    IMPOSSIBLE = auto()


class Passed(NamedTuple):
    held: CppType | None
    is_exact: bool  # else it may be of a derived class, or const


class _Binding(NamedTuple):
    parameter: CppType | None
    conversion: _Conversion | None  # None if that is unknown


def best_overloads(
    view: View, overloads: Sequence[Declaration], owner: CppType | None, passed: Sequence[Passed]
) -> list[Declaration]:
    """`owner` is the class that declares them. It is const if the object of the call is."""
    bound = [(each, _bindings(view.symbols, each, owner, passed)) for each in overloads]
    rivals = [own for each, own in bound if _is_surely_there(view, each, owner)]
    best = [
        overload
        for overload, own in bound
        if all(each.conversion is not _Conversion.IMPOSSIBLE for each in own)
        and not any(_beats(each, own) for each in rivals)
    ]
    return best or list(overloads)


def _is_surely_there(view: View, overload: Declaration, owner: CppType | None) -> bool:
    """A template may be disabled, a const object may not call it, and a build may lack it."""
    if overload.generics or (owner and owner.const):
        return False
    includes, at = view.symbols.includes, overload.offset
    for file in includes.mentioning(overload.name):
        if not file.masked.startswith(overload.name.encode("latin-1"), at):
            continue
        around = {file.branches.at(0), file.include_guard}
        if file is includes.main:
            around.update(file.branches.at(view.offset).lineage())
            if owner is None and file.outline.declaration_at(at).start > view.offset:
                return False
        if not around.issuperset(file.branches.at(at).lineage()):
            return False
    return True


def parameters_of(
    symbols: Symbols, overload: Declaration, owner: CppType | None
) -> tuple[CppType | None, ...]:
    written = overload.signature.parameters
    return tuple(symbols.resolve_in(each, overload, owner) for each in written)


def _bindings(
    symbols: Symbols, overload: Declaration, owner: CppType | None, passed: Sequence[Passed]
) -> list[_Binding]:
    parameters = (*parameters_of(symbols, overload, owner), *[None] * len(passed))
    return [
        _Binding(parameter, _conversion(symbols, argument, parameter))
        for argument, parameter in zip(passed, parameters, strict=False)
    ]


def _beats(one: Sequence[_Binding], other: Sequence[_Binding]) -> bool:
    """Whether `one` is viable if `other` is, and takes some argument better."""
    differing = [
        (own.conversion, rival.conversion)
        for own, rival in zip(one, other, strict=True)
        if own.parameter is None or own.parameter != rival.parameter
    ]
    if not all(own and own <= _Conversion.STANDARD for own, _ in differing):
        return False
    # A 0 may suit a pointer as well as a number. Then another argument could decide.
    return any(
        own and rival and own < rival and (rival is not _Conversion.NULL or len(differing) == 1)
        for own, rival in differing
    )


def _conversion(symbols: Symbols, passed: Passed, parameter: CppType | None) -> _Conversion | None:
    argument = passed.held
    if not (argument and parameter and argument.resolved and parameter.resolved):
        return None
    is_object, wants_object = _is_object(symbols, argument), _is_object(symbols, parameter)
    # A reference may not bind to the argument, and a pointer may not lose its `const`.
    may_bind = not parameter.reference or (parameter.const and not parameter.pointers)
    is_type = symbols.is_a(argument, symbols.library.habits.types)  # no getter gives a const one
    may_be_const = argument.const or not (passed.is_exact or is_type)
    is_sure = may_bind and (parameter.const or not (may_be_const and argument.pointers))
    if is_object and wants_object:
        if symbols.is_a(argument, [parameter.name]) is False:
            return _Conversion.USER
        is_same = argument[:2] == parameter[:2] and None not in argument.arguments
        return _Conversion.EXACT if is_same and is_sure else None
    if is_object or wants_object:
        other = parameter if is_object else argument
        return _Conversion.USER if other.pointers or other.is_builtin else None
    if argument.pointers:
        found = _of_pointer(symbols, argument, parameter, passed.is_exact)
        return found if is_sure or found is _Conversion.IMPOSSIBLE else None
    if _is_number(argument) and parameter.pointers:
        return _Conversion.NULL
    # The kinds of number are not told apart.
    are_numbers = _is_number(argument) and _is_number(parameter)
    return _Conversion.STANDARD if are_numbers and is_sure else None


def _of_pointer(
    symbols: Symbols, argument: CppType, parameter: CppType, is_exact: bool
) -> _Conversion | None:
    if not parameter.pointers:
        is_number = _is_number(parameter) and parameter.name != "bool"
        return _Conversion.IMPOSSIBLE if is_number else None
    if parameter.name == "void" or (argument.is_builtin and parameter.is_builtin):
        return None
    is_derived = symbols.is_a(argument, [parameter.name])
    if is_derived is False and (is_exact or symbols.is_a(parameter, [argument.name]) is False):
        return _Conversion.IMPOSSIBLE
    if not is_derived or argument.arguments or (argument.pointers, parameter.pointers) != (1, 1):
        return None
    return (
        _Conversion.EXACT if is_exact and argument.name == parameter.name else _Conversion.STANDARD
    )


def _is_number(checked: CppType) -> bool:
    return checked.is_builtin and not checked.pointers and checked.name != "nullptr_t"


def _is_object(symbols: Symbols, checked: CppType) -> bool:
    """Whether it is of a class, and so neither a pointer, a number nor an enumeration."""
    if checked.pointers or checked.is_builtin:
        return False
    return checked.name in symbols.library.bases or symbols.definition(checked.name) is not None
