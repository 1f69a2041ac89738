"""Code under construction: new text mixed with parts of the source."""

from typing import Any, NamedTuple, TypeAlias

from tree_sitter import Node

from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.lexing import Span
from ptrfix.cpp.text.types import CppType

Piece: TypeAlias = str | Node | Span


class Snippet(NamedTuple):
    pieces: tuple[Piece, ...]
    node: Node | None = None  # the expression that this stands for, if the source has it
    prefix: tuple[Piece, ...] | None = None  # what precedes a member's name, if that is fixed
    held: CppType | None = None  # the class, if `node` does not tell it
    needs: tuple[Any, ...] = ()  # the edits elsewhere that it relies on
    is_derived: bool = False


ABSENT = Snippet(())


def of_node(node: Node) -> Snippet:
    return Snippet((node,), node)


def span_of(piece: Node | Span) -> Span:
    return piece if isinstance(piece, Span) else syntax.span(piece)


def spelling(view: View, snippet: Snippet) -> str:
    """The snippet's text without white space, for comparisons."""
    text = "".join(
        piece if isinstance(piece, str) else view.code[slice(*span_of(piece))].decode("latin-1")
        for piece in snippet.pieces
    )
    return "".join(text.split())
