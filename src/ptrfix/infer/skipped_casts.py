"""Casts that a version guard leaves to the old releases.

The pointee that an old call meant came from such a cast. The builds that are analysed lack it.
"""

import re
from typing import NamedTuple

from ptrfix.cpp import syntax
from ptrfix.cpp.bodies import Unit
from ptrfix.cpp.branches import Branch
from ptrfix.cpp.files import SourceFile
from ptrfix.cpp.hidden_names import words_behind
from ptrfix.cpp.inference import class_of
from ptrfix.cpp.lexing import DEFINED_NAME, NAME, has_word
from ptrfix.infer.terms import Cause, Unknown, Value
from ptrfix.memo import remembered

_TEXT = "a version guard skips a cast here, so old and new releases differ in the pointee"


class _Skipped(NamedTuple):
    file: SourceFile
    branch: Branch
    text: bytes


def skipped_cast_of(value: Value) -> Unknown | None:
    """For a pointer that may have been cast in the old releases alone."""
    body = value.body
    own = [each for each in _skipped_in(body.unit, body.unit.file) if _bears_on(each, value)]
    found = next(iter(own), None) or _behind_macro(value)
    if found is None:
        return None
    symbols = body.view.symbols
    if symbols.is_a(class_of(body.view, value.node), symbols.library.habits.erasable) is False:
        return None
    return Unknown(Cause(_TEXT, found.file, found.branch.group), body)


def _bears_on(skipped: _Skipped, value: Value) -> bool:
    body, node, _ = value
    lineage = list(skipped.file.branches.at(body.offset_of(node)).lineage())
    if skipped.branch in lineage:
        return False
    if any(each.group == skipped.branch.group for each in lineage):
        return True  # it stands in the cast's place
    if not body.span.holds(skipped.branch.group):
        return False
    is_returned = node.parent is not None and node.parent.type == "return_statement"
    name = syntax.text(syntax.last_name(node))
    return any(has_word(skipped.text, each) for each in [name, *["return"] * is_returned])


def _behind_macro(value: Value) -> _Skipped | None:
    body, node, _ = value
    invocation = body.expansion.invocation_at(node.start_byte) if body.expansion else None
    if invocation is None or not (casting := _casting_macros(body.unit)):
        return None
    used = casting.keys() & (written := NAME.findall(body.unit.file.masked, *invocation.written))
    includes = body.view.symbols.includes
    behind = words_behind(includes, (each for each in written if includes.macros(each.decode())))
    used |= casting.keys() & {each.encode() for each in behind}
    return casting[min(used)] if used else None


@remembered
def _casting_macros(unit: Unit) -> dict[bytes, _Skipped]:
    skipped = (each for file in unit.symbols.includes.project for each in _skipped_in(unit, file))
    return {name: each for each in skipped for name in DEFINED_NAME.findall(each.text)}


@remembered
def _skipped_in(unit: Unit, file: SourceFile) -> list[_Skipped]:
    cast = unit.symbols.library.pattern("retypes-pointer").pattern
    found = []
    for group in file.branches.groups.values() if file.mentions("LLVM") else ():
        for branch in filter(unit.is_retired, group):
            texts = {each: _text_of(file, each) for each in group}
            counts = {each: len(re.findall(cast.encode(), texts[each])) for each in group}
            if any(counts[each] < counts[branch] for each in group if unit.builds_of(each)):
                found.append(_Skipped(file, branch, texts[branch]))
    return found


def _text_of(file: SourceFile, branch: Branch) -> bytes:
    starts, owners = file.branches.starts, file.branches.owners
    stretches = zip(owners, starts, [*starts[1:], len(file.masked)], strict=True)
    return b"".join(file.masked[a:b] for owner, a, b in stretches if branch in owner.lineage())
