"""Expand the project's macros for analysis, and remember where each token was written."""

import re
from bisect import bisect_right
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby, zip_longest
from typing import NamedTuple

from ptrfix.cpp.parsing import search, uncertain
from ptrfix.cpp.text.branches import Branch
from ptrfix.cpp.text.files import Definition, SourceFile
from ptrfix.cpp.text.includes import Includes
from ptrfix.cpp.text.lexing import NAME, Span, closing_bracket
from ptrfix.memo import remembered

_NUMBER = rb"\.?\d(?:[eEpP][-+]|[\w.'])*"
_TOKEN = re.compile(_NUMBER + rb'|"[^"]*"|\'[^\']*\'|\w+|##|\[\[|\]\]|[-+*/%&|^<>=!:.]+|[^\s\\]')
_OPTIONAL = re.compile(rb"\b__VA_OPT__\s*\(")
_OPENS_CALL = re.compile(rb"\s*\(")
_MAX_TOKENS = 200_000
_MAX_NESTED = 3
_PAGE = 256  # bytes
# The length of an array, without spaces and parentheses.
COUNT = re.compile(rb"sizeof(\w+)/sizeof(?:\1\[0\]|\*\1)")
UNKNOWN_STRING = b"__unknown_string"


class Token(NamedTuple):
    text: bytes  # masked
    file: SourceFile | None = None  # None if expansion made it
    offset: int = 0
    hidden: frozenset[bytes] = frozenset()  # the macros that it came out of
    use: "Use | None" = None  # if it is written in a macro's body


class Use(NamedTuple):
    macro: Definition
    name: Token


class Stretch(NamedTuple):
    """From `start` on, the expanded text is a copy of what `file` has at `offset`."""

    start: int
    length: int
    file: SourceFile | None
    offset: int
    use: Use | None


class Invocation(NamedTuple):
    expanded: Span
    written: Span  # in the file


@dataclass(frozen=True, eq=False)
class Expansion:
    source: bytes
    code: bytes
    stretches: Sequence[Stretch]
    invocations: Sequence[Invocation]  # the outermost ones
    # The macros that stay as they are, since they differ between builds, and may be no expression.
    unexpanded: frozenset[bytes]

    def origin(self, offset: int) -> tuple[SourceFile | None, int]:
        stretch = self._stretch_at(offset)
        return stretch.file, stretch.offset + offset - stretch.start

    def use_at(self, offset: int) -> Use | None:
        return self._stretch_at(offset).use

    def _stretch_at(self, offset: int) -> Stretch:
        return self.stretches[bisect_right(self.stretches, offset, key=_start) - 1]

    def copies(self, path: str, offset: int) -> list[int]:
        """Where a byte of a file went. A macro may drop or repeat its argument."""
        return [
            each.start + offset - each.offset
            for each in self._by_page.get((path, offset // _PAGE), ())
            if 0 <= offset - each.offset < each.length
        ]

    @cached_property
    def _by_page(self) -> dict[tuple[str, int], list[Stretch]]:
        """The stretches that come from each part of each file."""
        found: dict[tuple[str, int], list[Stretch]] = {}
        for each in self.stretches:
            if each.file is not None:
                for page in range(each.offset // _PAGE, (each.offset + each.length) // _PAGE + 1):
                    found.setdefault((each.file.path, page), []).append(each)
        return found

    def invocation_at(self, offset: int) -> Invocation | None:
        index = bisect_right(self.invocations, offset, key=lambda each: each.expanded.start) - 1
        found = self.invocations[index] if index >= 0 else None
        return found if found and found.expanded.holds(offset) else None


def _start(stretch: Stretch) -> int:
    return stretch.start


@remembered
def visible_definitions(includes: Includes) -> dict[bytes, list[Definition]]:
    """Those of the headers, then the file's own."""
    found: dict[bytes, list[Definition]] = {}
    for file in reversed(includes.project):
        for name, definitions in file.definitions.items():
            found.setdefault(name, []).extend(definitions)
    return found


@remembered
def bodies_behind(includes: Includes, name: bytes) -> list[bytes]:
    """The text of each definition of the macro, and of the macros that those name."""
    known, names, texts = visible_definitions(includes), [name], []
    for definition in (one for each in names for one in known[each]):
        texts.append(definition.text)
        names += (known.keys() & NAME.findall(texts[-1])).difference(names)
    return texts


@dataclass(frozen=True)
class Expander:
    includes: Includes
    # Whether a branch is compiled: None if only some builds have it.
    is_compiled: Callable[[SourceFile, Branch], bool | None]

    def expand(self, code: bytes, offset: int) -> Expansion:
        """`code` is masked text that stands at `offset` in the main file."""
        file, known = self.includes.main, visible_definitions(self.includes)
        text = _Text(file)
        position = 0
        if known.keys().isdisjoint(NAME.findall(code)):
            return text.finished(code, offset)
        body = code.find(b"{")
        for word in NAME.finditer(code):
            if word.start() < position or word[0] not in known:
                continue
            end = after_arguments(code, word.end())
            if end == word.end() and all(each.parameters is not None for each in known[word[0]]):
                continue
            while True:
                written = [
                    Token(each[0], file, offset + each.start())
                    for each in _TOKEN.finditer(code, word.start(), end)
                ]
                tokens = self._expanded(written, offset + word.start(), word.start() > body)
                # `PICK(a)(b)` may end in the name of a macro, which then takes `(b)`.
                further = after_arguments(code, end)
                if further == end or not tokens or tokens[-1].text not in known:
                    break
                end = further
            tokens = list(_with_strings_merged(tokens, known))
            left = _uses_left(tokens, known)
            text.unexpanded |= {e for e in left if self.meanings(e, offset + word.start())[0]}
            if tokens != written:
                text.copy(code[position : word.start()], offset + position)
                text.invoke(tokens, Span(offset + word.start(), offset + end))
                position = end
        return text.finished(code[position:], offset + position)

    def meanings(self, name: bytes, at: int) -> tuple[list[Definition], bool]:
        """The definitions that may be in force at an offset, and whether the one is certain."""
        main = self.includes.main
        live: list[Definition] = []
        is_certain = False
        for each in visible_definitions(self.includes).get(name, ()):
            compiled = self.is_compiled(each.file, each.file.branches.at(each.start))
            if compiled is False or (each.file is main and each.start > at):
                continue
            # The order of the headers is not known, so one overrides only its own definitions.
            if compiled:
                live = [old for old in live if each.file not in (main, old.file)]
            is_certain = bool(compiled) and not live
            live += [each] if each.body else []
        return live, is_certain

    def _expanded(self, tokens: list[Token], at: int, in_body: bool) -> list[Token]:
        result: list[Token] = []
        pending = tokens[::-1]
        known = visible_definitions(self.includes)
        while pending:
            token = pending.pop()
            replaced = None
            if token.text in known and token.text not in token.hidden:
                replaced = self._replacement(token, pending, at, in_body)
            if replaced is None:
                result.append(token)
            else:
                pending += reversed(replaced)
            if len(result) + len(pending) > _MAX_TOKENS:
                raise RecursionError
        return result

    def _replacement(
        self, name: Token, pending: list[Token], at: int, in_body: bool
    ) -> list[Token] | None:
        """What the macro stands for. Its arguments are taken off the end of `pending`."""
        definitions, is_certain = self.meanings(name.text, at)
        is_certain |= bool(definitions) and all(map(_counts_elements, definitions))
        if not definitions:
            return None
        if not is_certain:
            return self._of_uncertain(name, definitions, pending, at) if in_body else None
        is_called = any(each.parameters is not None for each in definitions)
        arguments = _take_arguments(pending) if is_called else []
        if arguments is None:
            return None
        return self._body(Use(definitions[0], name), arguments, at, in_body)

    def _of_uncertain(
        self, name: Token, definitions: list[Definition], pending: list[Token], at: int
    ) -> list[Token] | None:
        is_called = any(each.parameters is not None for each in definitions)
        if not is_called and uncertain.may_be_static(each.text for each in definitions):
            return _made(b"static")
        behind = bodies_behind(self.includes, name.text)
        is_code = is_called or uncertain.runs_code(behind)
        if not is_code or uncertain.takes_what_follows(behind):
            return None
        rest = pending.copy()
        arguments = _take_arguments(rest) if is_called else []
        written = pending[len(rest) :][::-1]
        # Each use in the arguments of another doubles the text.
        if arguments is None or sum(each.text == name.text for each in written) > _MAX_NESTED:
            return None
        del pending[len(rest) :]
        bodies = [self._body(Use(each, name), arguments, at, True) for each in definitions]
        if self._is_declared(name.text):  # as a function or variable, where it is no macro
            bodies.append([name._replace(hidden=name.hidden | {name.text}), *written])
        return _any_of(bodies)

    def _body(self, use: Use, arguments: list[list[Token]], at: int, in_body: bool) -> list[Token]:
        hidden = use.name.hidden | {use.name.text}
        return [
            Token(text, file, offset, inner | hidden if inner else hidden, own)
            for text, file, offset, inner, own in self._substituted(use, arguments, at, in_body)
        ]

    def _is_declared(self, name: bytes) -> bool:
        return any(search.declarations(each, name.decode()) for each in self.includes.project)

    def _substituted(
        self, use: Use, arguments: list[list[Token]], at: int, in_body: bool
    ) -> list[Token]:
        definition = use.macro
        names = definition.parameters or ()
        bound = dict(zip(names, [*arguments, *([] for _ in names)], strict=False))
        if definition.is_variadic and names:
            rest = arguments[len(names) - 1 :]
            bound[names[-1]] = [token for each in rest for token in (Token(b","), *each)][1:]
        expanded: dict[bytes, list[Token]] = {}
        result: list[Token] = []
        last: list[Token] = []
        if definition.is_variadic and names:
            expanded[names[-1]] = self._expanded(bound[names[-1]], at, in_body)
        has_rest = any(expanded.values())
        for before, token, after in _body_tokens(definition.file, definition.body, has_rest):
            if before == b"#":
                tokens = [Token(UNKNOWN_STRING)]
            elif token.text not in bound:
                tokens = [Token(*token[:4], use)]
            elif b"##" in (before, after):
                tokens = bound[token.text]
            else:
                if token.text not in expanded:
                    expanded[token.text] = self._expanded(bound[token.text], at, in_body)
                tokens = expanded[token.text]
            if before == b"##" and last and last[-1].text == b",":
                result = result if tokens else result[:-1]
            elif before == b"##" and last and tokens:
                tokens = [Token(result.pop().text + tokens[0].text), *tokens[1:]]
            result += tokens
            last = tokens or (last if before == b"##" else [])
        return result


def _uses_left(tokens: list[Token], macros: Mapping[bytes, list[Definition]]) -> set[bytes]:
    """Without a `(` after it, the name of a macro with parameters is an ordinary one."""
    return {
        token.text
        for token, following in zip_longest(tokens, tokens[1:], fillvalue=Token(b""))
        if token.text in macros
        and token.text not in token.hidden
        and (following.text == b"(" or any(e.parameters is None for e in macros[token.text]))
    }


def after_arguments(code: bytes, end: int) -> int:
    opening = _OPENS_CALL.match(code, end)
    return (closing_bracket(code, opening.end() - 1) or end - 1) + 1 if opening else end


def _with_strings_merged(tokens: list[Token], macros: Container[bytes]) -> Iterator[Token]:
    """The grammar cannot read a string that is joined from several macros, such as colours."""

    def may_be_string(token: Token) -> bool:
        return token.text.startswith((b'"', UNKNOWN_STRING)) or token.text in macros

    for is_joined, group in groupby(tokens, may_be_string):
        run = list(group)
        strings = sum(each.text.startswith(b'"') for each in run)
        yield from [Token(UNKNOWN_STRING)] if is_joined and 0 < strings < len(run) else run


def _any_of(bodies: list[list[Token]]) -> list[Token]:
    texts = [b"".join(token.text for token in each) for each in bodies]
    if uncertain.is_attribute(texts):
        return []
    first, last = _made(uncertain.OPENS_BODY), _made(uncertain.CLOSES_BODY)
    opening, closing = map(_made, uncertain.brackets_around(texts))
    return [*opening, *(each for body in bodies for each in (*first, *body, *last)), *closing]


@cache
def _made(code: bytes) -> list[Token]:
    return [Token(each) for each in _TOKEN.findall(code)]


def _counts_elements(definition: Definition) -> bool:
    """Such a macro is often defined only if no other header has done so, to the same effect."""
    return COUNT.fullmatch(re.sub(rb"[\s()\\]", b"", definition.text)) is not None


@remembered
def _body_tokens(
    file: SourceFile, body: Span | None, has_rest: bool
) -> list[tuple[bytes, Token, bytes]]:
    """Each token but `#` and `##`, between the texts of its neighbours."""
    matches = list(_TOKEN.finditer(file.masked, *body) if body else ())
    for optional in _OPTIONAL.finditer(file.masked, *body) if body else ():
        start, inside = optional.start(), optional.end()
        end = closing_bracket(file.masked, inside - 1) or inside
        kept = Span(inside, end if has_rest else inside)
        matches = [e for e in matches if not start <= e.start() <= end or kept.holds(e.start())]
    texts = [b"", *(each[0] for each in matches), b""]
    return [
        (before, Token(each[0], file, each.start()), after)
        for before, each, after in zip(texts, matches, texts[2:], strict=False)
        if each[0] not in (b"#", b"##")
    ]


def _take_arguments(pending: list[Token]) -> list[list[Token]] | None:
    if not pending or pending[-1].text != b"(":
        return None
    arguments: list[list[Token]] = [[]]
    depth = 0
    for index in reversed(range(len(pending) - 1)):
        token = pending[index]
        if depth == 0 and token.text == b")":
            del pending[index:]
            return arguments
        if depth == 0 and token.text == b",":
            arguments.append([])
        else:
            depth += (token.text == b"(") - (token.text == b")")
            arguments[-1].append(token)
    return None


class _Text:
    """An expansion under construction."""

    def __init__(self, file: SourceFile) -> None:
        self._file = file
        self._source, self._code = bytearray(), bytearray()
        self._stretches: list[Stretch] = []
        self._invocations: list[Invocation] = []
        self.unexpanded: set[bytes] = set()

    def copy(self, code: bytes, offset: int) -> None:
        self._add(Token(code, self._file, offset))

    def invoke(self, tokens: Sequence[Token], written: Span) -> None:
        self._add(Token(b" "))
        start = end = len(self._code)
        for token in tokens:
            self._add(token)
            end = len(self._code)
            self._source += b" "
            self._code += b" "
        self._invocations.append(Invocation(Span(start, end), written))

    def finished(self, rest: bytes, offset: int) -> Expansion:
        self.copy(rest, offset)
        source, code, left = bytes(self._source), bytes(self._code), frozenset(self.unexpanded)
        return Expansion(source, code, self._stretches, self._invocations, left)

    def _add(self, token: Token) -> None:
        text, file, offset, _, use = token
        self._stretches.append(Stretch(len(self._code), len(text), file, offset, use))
        self._code += text
        self._source += file.source[offset : offset + len(text)] if file else text
