"""Give a function a type parameter, in each of its declarations."""

import re

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.control.declared import is_class_declared
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.files import SOURCE_FILE
from ptrfix.cpp.text.lexing import Span, directives_in, has_word
from ptrfix.index.functions import Function, qualified_name
from ptrfix.infer.causes import cause_at
from ptrfix.infer.summaries import parameter_position
from ptrfix.infer.terms import Cause, Join, Value
from ptrfix.plan import statements
from ptrfix.plan.additions import Adder, companion_name, declaring
from ptrfix.plan.arguments import arguments_for
from ptrfix.plan.code import Code
from ptrfix.plan.needs import Insertion, Need
from ptrfix.rules.qualifiers import in_local_style

_BY_MACRO = "a macro makes it"
_FIRST_LINE = re.compile(rb"\r?\n[ \t]*")


def parameter(adder: Adder, join: Join) -> Code | Cause | None:
    """A parameter before the pointer's, and an argument for it in every call.

    The cause is the first declaration or call that stops it. None if the function itself does.
    """
    callers, position = join.callers, parameter_position(join.end)
    if callers is None or position is None or callers.doubt or callers.obstacle:
        return None
    function, index = position
    code = adder.beside(join.end)
    needs: list[Need] = []
    for declared in callers.declarations:
        if isinstance(made := _in_signature(adder, declared, index, function, code), str):
            lack = f"this declaration of `{qualified_name(function)}` cannot take a type parameter"
            return cause_at(
                Value(declared.body, declared.parameters[index]), f"{lack}, since {made}"
            )
        needs += made
    if isinstance(passed := arguments_for(adder, join), Cause):
        return passed
    needs += passed
    # Another site may ask for a local of this name, which the parameter then stands for.
    if block := function.body.written(function.node.children[-1]):
        needs.append(Need(function.body.path, block.start, code.key, ()))
    return code.needing(needs)


def _in_signature(
    adder: Adder, declared: Function, index: int, function: Function, code: Code
) -> list[Need] | str:
    """The edits, or why there are none."""
    body, parameter = declared.body, declared.parameters[index]
    span = statements.own_text(body, parameter)
    if span is None or (
        body.expansion
        and body.expansion.invocation_at(parameter.parent.start_byte if parameter.parent else 0)
    ):
        return _BY_MACRO
    opening = body.offset_of(parameter.parent or parameter)
    if directives_in(body.unit.file.directives, Span(opening, span.end)):
        return "a directive stands among its parameters"
    if not is_class_declared(body, parameter, type_class := adder.type_name.rstrip("* ")):
        return f"`{type_class}` is not declared there"
    is_own = (body.path, body.offset_of(declared.node)) == (
        function.body.path,
        function.body.offset_of(function.node),
    )
    declarator = parameter.child_by_field_name("declarator")
    named = syntax.declared_name(declarator) if declarator else None
    name = code.key if is_own else ""
    is_prototype = declared.node.type == "function_declarator"
    # Before C23, a definition must name each parameter, though it has no use for it.
    must_name = not (is_own or is_prototype) and adder.may_be_c(body)
    if (is_prototype or must_name) and named and named.type == "identifier":
        defined = function.parameters[index].text or b""
        is_alike = is_prototype and has_word(defined, syntax.text(named))
        name = code.key if is_alike else companion_name(adder.term, Value(body, named))
    text = declaring(_type_name_in(adder, declared, function, index), name, body)
    text += f" = {adder.null_in(body)}" if parameter.child_by_field_name("default_value") else ""
    edits = [Insertion(span.start, span.start, f"{text}, ")]
    if must_name:
        if (block := statements.own_text(body, declared.node.children[-1])) is None:
            return _BY_MACRO
        edits.append(_marked_unused(body, block, name))
    return [Need(body.path, span.start, adder.slot, tuple(edits), not is_own)]


def _type_name_in(adder: Adder, declared: Function, function: Function, index: int) -> str:
    """A header does not show all that hides the bare name, but the definition's file does."""
    own, defined = (
        in_local_style(each.body.view, adder.type_name, each.parameters[index])
        for each in (declared, function)
    )
    # No lookup finds the parameters of a prototype.
    earlier = (each.child_by_field_name("declarator") for each in declared.parameters[:index])
    is_hidden = any(each and has_word(each.text or b"", own.rstrip("* ")) for each in earlier)
    # An includer may have a class of that name, unless the header already relies on it.
    file = declared.body.unit.file
    is_hidden |= not (SOURCE_FILE.search(file.path) or has_word(file.masked, own.rstrip("* ")))
    return own if own == defined and not is_hidden else adder.type_name


def _marked_unused(body: Body, block: Span, name: str) -> Insertion:
    """On a line of its own, if the block's first statement has one."""
    start = block.start + 1
    gap = _FIRST_LINE.match(body.unit.file.source, start)
    return Insertion(start, start, f"{gap[0].decode() if gap else ' '}(void){name};")
