"""C++ types, as far as member lookup needs them."""

import re
from collections.abc import Hashable, Iterable
from functools import lru_cache
from typing import NamedTuple

from ptrfix.cpp.text.gaps import UNKNOWN

_TOKEN = re.compile(r"\w+|::|\S")
_IGNORED = frozenset(
    {"class", "struct", "union", "enum", "typename", "volatile", "public", "protected"}
    | {"private", "virtual"}
)
_INTEGERS = frozenset(
    {"char", "short", "int", "long", "signed", "unsigned", "size_t", "ssize_t", "ptrdiff_t"}
    | {"unsigned long"}
    | {f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64, "ptr")}
)
_NARROW = frozenset({"bool", "char", "short", "int8_t", "uint8_t", "int16_t", "uint16_t"})
_UNSIGNED = {"char": "uint8_t", "short": "uint16_t", "int": "unsigned", "long": "unsigned long"}
_BUILTIN = _INTEGERS | {"void", "bool", "float", "double", "nullptr_t"}


class CppType(NamedTuple):
    name: str
    arguments: tuple["CppType | None", ...] = ()
    pointers: int = 0  # an array counts as a pointer
    const: bool = False  # of the object behind every pointer
    reference: bool = False
    resolved: bool = False  # `name` is fully qualified, and no alias

    @property
    def is_builtin(self) -> bool:
        return self.name in _BUILTIN

    @property
    def is_integer(self) -> bool:
        return self.name in _INTEGERS and not self.pointers

    @property
    def is_narrow(self) -> bool:
        """Whether an everyday index or size may change when it is converted to this."""
        return self.name in _NARROW and not self.pointers

    def pointed_at(self) -> "CppType":
        return CppType(self.name, self.arguments, self.pointers - 1, *self[3:])

    def decorated_like(self, other: "CppType") -> "CppType":
        """This type under the `*`, `&` and `const` that `other` puts on its name."""
        return CppType(
            self.name,
            self.arguments,
            self.pointers + other.pointers,
            self.const or (other.const and not self.pointers),
            self.reference or other.reference,
            self.resolved,
        )


def agreed(types: Iterable[CppType | None]) -> CppType | None:
    """The type that all of `types` are, apart from `const` and `&`."""
    listed = list(types)
    if len(listed) == 1:
        return listed[0]
    return listed[0] if len({each and _shape(each) for each in listed}) == 1 else None


def is_same(one: CppType, other: CppType) -> bool:
    """Apart from `const` and `&`."""
    return _shape(one) == _shape(other)


def _shape(checked: CppType) -> Hashable:
    """`T<>` and a bare `T` both say nothing of the arguments."""
    return checked.name, checked.arguments if any(checked.arguments) else (), checked.pointers


def may_be_same(one: CppType | None, other: CppType | None) -> bool:
    """Apart from `const` and `&`. An integer type has many spellings, so all count as one."""
    if not (one and other and one.resolved and other.resolved):
        return True
    return (
        (one.name == other.name or {one.name, other.name} <= _INTEGERS)
        and one.pointers == other.pointers
        and all(map(may_be_same, one.arguments, other.arguments))
    )


@lru_cache(maxsize=8192)
def parse_type(spelling: str) -> CppType | None:
    types = parse_types(spelling)
    return types[0] if len(types) == 1 else None


def parse_types(spelling: str) -> tuple[CppType | None, ...]:
    """Read a comma-separated list, with None for each entry that is not a plain type."""
    return _read_list(_TOKEN.findall(spelling)[::-1]) if spelling.strip() else ()


def _read_list(tokens: list[str]) -> tuple[CppType | None, ...]:
    types = [_read_type(tokens)]
    while tokens and tokens.pop() == ",":
        types.append(_read_type(tokens))
    return tuple(types)


def _builtin_name(keywords: set[str]) -> str:
    """One name for all the spellings of a type."""
    size = next((each for each in ("double", "char", "short", "long") if each in keywords), "int")
    if "unsigned" in keywords:
        return _UNSIGNED.get(size, size)
    return size if len(keywords) > 1 or "signed" in keywords else min(keywords)


def _read_type(tokens: list[str]) -> CppType | None:
    name = ""
    arguments: tuple[CppType | None, ...] = ()
    pointers = parentheses = 0
    const = reference = False
    plain, keywords = True, set[str]()
    while tokens and (parentheses or tokens[-1] not in ",>"):
        token = tokens.pop()
        if token in "()":
            parentheses += 1 if token == "(" else -1
            plain = False
        elif parentheses or token in _IGNORED:
            continue
        elif token == "<":
            arguments = _read_list(tokens)
        elif token == "const":
            const = const or not pointers
        elif token == "*":
            pointers += 1
        elif token == "&":
            reference = True
        elif token in _BUILTIN or token == "_Bool":
            keywords.add("bool" if token == "_Bool" else token)
        else:
            name += token
    name = _builtin_name(keywords) if keywords else name
    if not plain or name == UNKNOWN or not re.fullmatch(r"[A-Za-z_:$][\w: ]*", name):
        return None
    reference |= name.endswith("::reference")  # of a container, whose aliases are not described
    return CppType(name, arguments, pointers, const, reference, resolved=name in _BUILTIN)
