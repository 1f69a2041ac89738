"""The syntax of templates, such as `{builder}.getPtrTy({space})`, and of conditions."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple, TypeAlias

from ptrfix.errors import PtrfixError

_HOLE = re.compile(r"\{([^{}|]*)(?:\|([^{}]*))?\}")
_MEMBER = re.compile(r"(?:\.|->)(\w+)")
_TERM = re.compile(r"\s*(\w+)\s*(?:\((.*)\))?\s*", re.DOTALL)


class Term(NamedTuple):
    """A name, or a property or condition applied to other terms: `space(pointee(p))`."""

    name: str
    arguments: tuple["Term", ...] = ()

    def walk(self) -> Iterator["Term"]:
        yield self
        for argument in self.arguments:
            yield from argument.walk()


class Hole(NamedTuple):
    term: Term
    default: str | None  # stands in for an optional argument that was left out


Template: TypeAlias = tuple[str | Hole, ...]


@cache
def parse_term(text: str) -> Term:
    match = _TERM.fullmatch(text)
    if match is None:
        raise PtrfixError(f"cannot read '{text}': expected a name, or name(arguments)")
    arguments: list[str] = []
    for part in match[2].split(",") if match[2] else ():
        is_open = arguments and arguments[-1].count("(") > arguments[-1].count(")")
        arguments.append(f"{arguments.pop()},{part}" if is_open else part)
    return Term(match[1], tuple(map(parse_term, arguments)))


@cache
def parse_template(text: str) -> Template:
    parts: list[str | Hole] = []
    position = 0
    for match in _HOLE.finditer(text):
        parts += [text[position : match.start()], Hole(parse_term(match[1]), match[2])]
        position = match.end()
    parts.append(text[position:])
    if any(isinstance(part, str) and {"{", "}"} & set(part) for part in parts):
        raise PtrfixError(f"unbalanced braces in '{text}'")
    return tuple(part for part in parts if part)


def terms_of(template: Template) -> Iterator[Term]:
    for part in template:
        if isinstance(part, Hole):
            yield from part.term.walk()


class Opening(NamedTuple):
    """A hole, with the `.` or `->` that follows it, which its value may have to change."""

    operator: str


def openings(template: Template) -> Iterator[str | Opening]:
    taken = ""
    for part, following in zip(template, (*template[1:], ""), strict=False):
        if isinstance(part, str):
            yield part.removeprefix(taken)
        else:
            taken = next((op for op in (".", "->") if str(following).startswith(op)), "")
            yield Opening(taken)


def member_after(following: str | Hole) -> str | None:
    """The member that the part after a hole selects from it."""
    found = _MEMBER.match(following) if isinstance(following, str) else None
    return found[1] if found else None
