"""Read what a declaration declares from its text, which is many times faster than a parse."""

import re
from bisect import bisect_left

from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.lexing import Span
from ptrfix.cpp.text.types import CppType
from ptrfix.memo import remembered

_TEMPLATE_ARGUMENTS = re.compile(rb"<[^<>]*>")
_BRACKETS = re.compile(rb"\([^()]*\)|\[[^][]*\]")
_OPERATOR = re.compile(rb"\boperator\b\s*(?:\(\s*\)|[^(]*)")
_ATTRIBUTE = re.compile(rb"\b(?:__\w+|alignas|decltype|typeof|[A-Z][A-Z0-9]*_[A-Z0-9_]+)\s*@")
_INITIALISER = re.compile(rb"=[^,;]*|(?<=@)[\w\s]*:(?!:).*", re.DOTALL)
# As in `(*name)(...)`, `(&name)[2]` and `(*names[2])(...)`.
_IN_PARENTHESES = re.compile(rb"[(*&]\s*(?:const\s+)?(\w+)\s*(?:\[[^][]*\]\s*)*\)\s*[(\[]")
_BEFORE_DECLARATOR_END = re.compile(rb"(\w+)\s*(?:[;,@%]|:(?!:)|$)")
# These would be found in every file.
_KEYWORDS = frozenset(
    {"operator", "const", "noexcept", "override", "final", "throw", "requires", "auto", "explicit"}
    | {"decltype", "typeof", "alignas", "static_assert", "__attribute__", "__declspec"}
    | {"struct", "class", "union", "typedef", "static", "extern", "inline", "volatile"}
)


@remembered
def heading_of(file: SourceFile, span: Span) -> bytes:
    """The text of a declaration, without its braces and what they hold."""
    outline = file.outline
    children = outline.block_at(span.start)[0].children
    first, last = (bisect_left(children, each, key=lambda child: child[0]) for each in span)
    bounds = [span.start, *(at for child in children[first:last] for at in child[:2]), span.end]
    return b" ".join(outline.code[a:b] for a, b in zip(bounds[::2], bounds[1::2], strict=True))


def declared_names(heading: bytes) -> list[str]:
    """Every name that it declares, and perhaps an attribute's."""
    words = _IN_PARENTHESES.findall(heading) + _BEFORE_DECLARATOR_END.findall(_flat(heading))
    names = filter(str.isidentifier, map(bytes.decode, words))
    return [each for each in names if each not in _KEYWORDS and not CppType(each).is_builtin]


def is_function(heading: bytes) -> bool:
    """Or a pointer to one."""
    return b"@" in _ATTRIBUTE.sub(b" ", _flat(heading))


def is_unnamed_call(heading: bytes, owner: str) -> bool:
    """Whether a method of the class `owner` is called without its name."""
    is_constructor = owner.partition("<")[0] in declared_names(heading)
    return is_constructor or _OPERATOR.search(heading) is not None


def without_parameters(heading: bytes) -> bytes:
    """With `@` for a pair of parentheses and `%` for square brackets."""
    count = 1
    while count:
        heading, count = _BRACKETS.subn(lambda pair: b"@" if pair[0][:1] == b"(" else b"%", heading)
    return heading


def _without_template_arguments(text: bytes) -> bytes:
    count = 1
    while count:
        text, count = _TEMPLATE_ARGUMENTS.subn(b"", text)
    return text


def _flat(heading: bytes) -> bytes:
    """Without parameters, template arguments and initialisers."""
    text = without_parameters(_OPERATOR.sub(b"operator", heading).replace(b"->", b" "))
    return _INITIALISER.sub(b";", _without_template_arguments(text.replace(b">", b"> ")))
