"""What the project's functions may do, from a search of their text by name.

That is coarser than the index's answers, and enough to keep a probe off what a helper has ended.
"""

import re
from typing import NamedTuple

from ptrfix.cpp.text.lexing import word_offsets
from ptrfix.index.project import Index
from ptrfix.memo import remembered

_MAX_DEPTH = 3
_OPENS_LIST = re.compile(rb"\s*\(")
_CALLED = re.compile(r"\b(\w+)\s*\(")
_ASSIGNED = re.compile(r"\b(\w+)\s*=(?!=)")
_HANDED_OVER = re.compile(r"\b(\w+)(?:\s*\((?:\w+,\s*)?|\s+)(\w+)\s*[);]")


class Deeds(NamedTuple):
    called: frozenset[str] = frozenset()
    assigned: frozenset[str] = frozenset()
    given_parameter: frozenset[str] = frozenset()  # the `f` of `f(parameter)`, and `delete`


def deeds_of_call(project: Index, name: str) -> Deeds:
    return _deeds(project, name, _MAX_DEPTH)


def deeds_in(definition: str) -> Deeds:
    head, _, body = definition.partition("{")
    parameters = set(re.findall(r"\w+", head))
    return Deeds(
        frozenset(_CALLED.findall(body)),
        frozenset(_ASSIGNED.findall(body)),
        frozenset(user for user, given in _HANDED_OVER.findall(body) if given in parameters),
    )


@remembered
def _deeds(project: Index, name: str, depth: int) -> Deeds:
    own = _own_deeds(project, name)
    inner = [_deeds(project, each, depth - 1) for each in own.called if depth > 1]
    return _together([own, *inner])


@remembered
def _own_deeds(project: Index, name: str) -> Deeds:
    texts = []
    for file in project.mentioning(name):
        outline = file.outline
        for at in word_offsets(outline.code, name.encode("latin-1")):
            if _OPENS_LIST.match(outline.code, at + len(name)) and not outline.block_at(at)[1]:
                texts.append(outline.code[at : outline.declaration_at(at).end].decode("latin-1"))
        texts += (f"{each.parameters}{{{each.body};" for each in file.macros.get(name, ()))
    return _together(list(map(deeds_in, texts)))


def _together(parts: list[Deeds]) -> Deeds:
    return Deeds(*(frozenset[str]().union(*each) for each in zip(*parts, strict=True)))
