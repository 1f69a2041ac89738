"""What in a function's declarations and namesakes keeps it from getting a new parameter."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ptrfix.cpp.control.declared import is_compiled_with
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.expansion import bodies_behind, visible_definitions
from ptrfix.cpp.text.files import Definition
from ptrfix.cpp.text.headings import heading_of
from ptrfix.cpp.text.lexing import NAME, has_word
from ptrfix.cpp.text.types import CppType
from ptrfix.index.functions import (
    Function,
    Signature,
    class_of_method,
    head_of,
    signature_of,
    whole_name,
)
from ptrfix.index.project import Mention

_DEFAULT_ARGUMENT = re.compile(rb"=[^,;{)]*")
_NUMBERED_LIST = re.compile(rb"\w\s*\([^()]*\b\d+\s*[,)]")  # of an attribute, or a macro for one
_ATTRIBUTE_REACH = 1000  # bytes
_MAX_ARGUMENTS = 256


class InMacro(NamedTuple):
    """A call in the body of a macro."""

    macro: Definition
    offset: int


def obstacle_in_uses(
    mentions: Sequence[Mention], declarations: Sequence[Function], calls: Sequence[InMacro]
) -> str | None:
    """Code that would keep the old signature, since it is no call or declaration that is seen."""
    declarators = {each.declarator for each in declarations}
    for body, name in mentions:
        is_friend = has_word(body.view.code[: name.start_byte].rpartition(b";")[2], "friend")
        is_head = body.function is None or not syntax.holds(body.function.children[-1], name)
        if is_friend and is_head and whole_name(name).parent not in declarators:
            return "may be named as a friend"
    origins = (body.origin(name) for body, name in mentions) if calls else ()
    expanded = {(file.path, offset) for file, offset in origins}
    unused = next((macro for macro, at in calls if (macro.file.path, at) not in expanded), None)
    return unused and f"may be called by `{unused.name}`, a macro that nothing uses"


def obstacle_among(
    function: Function, declarations: Sequence[Function], overloads: Sequence[Function]
) -> str | None:
    heads = (*map(head_of, declarations), *(e for one in declarations for e in _head_texts(one)))
    if any(_NUMBERED_LIST.search(_DEFAULT_ARGUMENT.sub(b"", each)) for each in heads):
        return "has an attribute that counts its parameters"
    gains = range(1, _pointers_among(function.body.view, signature_of(function)) + 1)
    counts = {
        count + gain
        for each in (function, *declarations)
        for count in _counts_taken(each)
        for gain in gains
    }
    if any(not counts.isdisjoint(_counts_taken(each)) for each in overloads):
        return "has an overload that a new parameter could be confused with"
    if not all(_has_same_parameters(function, each) for each in declarations):
        return "has a declaration that may be of another overload"
    if any(_is_left_out(function, each) and _is_left_out(each, function) for each in overloads):
        return "takes other parameters in other builds"
    if signature_of(function).owner and _lacks_member_declaration(declarations):
        return "is declared in its class in a way that is not followed"
    return None


def _head_texts(function: Function) -> list[bytes]:
    """As it is written, and what its macros stand for in any build."""
    head, includes = _written_head(function), function.body.view.symbols.includes
    macros = visible_definitions(includes).keys() & NAME.findall(head)
    return [head, *(text for each in macros for text in bodies_behind(includes, each))]


def _written_head(function: Function) -> bytes:
    """With the macros on the lines above, which the outline takes for declarations."""
    file, span = function.body.unit.file, function.body.span
    above = file.outline.code[max(0, span.start - _ATTRIBUTE_REACH) : span.start]
    return re.split(rb"[;{}]", above)[-1] + heading_of(file, span)


def _has_same_parameters(one: Function, other: Function) -> bool:
    """A type that is out of sight may be any, so only its spelling can show it the same."""
    ours, theirs = signature_of(one).parameters, signature_of(other).parameters
    return _packs(one) == _packs(other) and all(map(_is_same_type, ours, theirs))


def _packs(function: Function) -> list[bool]:
    return [b"..." in (each.text or b"") for each in function.parameters]


def _is_same_type(one: CppType | None, other: CppType | None) -> bool:
    if one is None or other is None:
        return one is other
    spellings = {(each.name.rpartition("::")[2], each.pointers) for each in (one, other)}
    return (one.resolved and other.resolved) or len(spellings) == 1


def _is_left_out(one: Function, other: Function) -> bool:
    """Whether some build has the other, and not this one."""
    offset = one.body.offset_of(one.node)
    return not is_compiled_with(other.body, other.node, one.body.unit.file, offset)


def _lacks_member_declaration(methods: Sequence[Function]) -> bool:
    """Whether one is defined outside its class, and was not found inside."""
    inside = {class_of_method(each) for each in methods if not _is_qualified(each)}
    return any(class_of_method(each) not in inside for each in methods)


def _is_qualified(function: Function) -> bool:
    named = function.declarator.child_by_field_name("declarator") if function.declarator else None
    return named is not None and syntax.last_name(named) != named


def _pointers_among(view: View, signature: Signature) -> int:
    """How many parameters may each get a new one for their pointee."""
    values = view.symbols.library.habits.erasable
    return sum(view.symbols.is_a(each, values) is not False for each in signature.parameters) or 1


def _counts_taken(function: Function) -> range:
    required = sum(each.type == "parameter_declaration" for each in function.parameters)
    is_variadic = function.declarator is not None and b"..." in (function.declarator.text or b"")
    return range(required, (_MAX_ARGUMENTS if is_variadic else len(function.parameters)) + 1)
