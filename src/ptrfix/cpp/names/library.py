"""A description of libraries, which stands in for their headers."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ptrfix.cpp.names.habits import Habits
from ptrfix.cpp.parsing.declarations import Declaration, Kind
from ptrfix.cpp.text.types import parse_type


class Header(NamedTuple):
    name: str
    classes: tuple[str, ...]  # that it defines
    included_by: frozenset[str]

    @property
    def namespace(self) -> str:
        return self.classes[0].partition("::")[0]


@dataclass(frozen=True, eq=False)
class Library:
    """Types in it are fully qualified, and `$0` is the first template argument."""

    # By qualified class or namespace, then by name.
    members: Mapping[str, Mapping[str, tuple[Declaration, ...]]]
    bases: Mapping[str, tuple[str, ...]]  # has every described class
    namespaces: tuple[str, ...]  # the libraries' own top-level namespaces
    include_prefixes: tuple[str, ...]
    pure: frozenset[str]  # names of library functions without side effects
    distinctive: Mapping[str, str]  # method names that one class alone declares
    debug_macros: frozenset[str]  # macros that drop their argument in a release build
    lists: Mapping[str, tuple[str, ...]]  # names or patterns, by their purpose
    headers: tuple[Header, ...]
    habits: Habits
    is_transient: Callable[[bytes], bool]  # whether a header may go, with what it includes

    @cached_property
    def class_names(self) -> frozenset[str]:
        return frozenset(qualified.rpartition("::")[2] for qualified in self.bases)

    def pattern(self, purpose: str, around: str = "{}") -> re.Pattern[str]:
        """Any entry of a list, in the place of the braces."""
        return re.compile(around.format(f"(?:{'|'.join(self.lists[purpose])})"))

    def header_of(self, qualified: str) -> Header | None:
        return next((each for each in self.headers if qualified in each.classes), None)

    def headers_bringing(self, header: Header) -> frozenset[str]:
        outer = (each for each in self.headers if each.name in header.included_by)
        return header.included_by.union([header.name], *(each.included_by for each in outer))

    def pointer_to(self, qualified: str) -> str | None:
        """How a pointer to a described class is declared. A C API has an alias for it."""
        if qualified not in self.bases:
            return None
        if self.owns(qualified):
            return f"{qualified} *"
        pointer = parse_type(f"{qualified} *")
        declared = (each for found in self.members[""].values() for each in found)
        return next((e.name for e in declared if e.kind is Kind.ALIAS and e.type == pointer), None)

    def is_namespace(self, qualified: str) -> bool:
        return qualified in self.members and qualified not in self.bases

    def owns(self, qualified: str) -> bool:
        return qualified.partition("::")[0] in self.namespaces

    def has_headers_for(self, namespace: str) -> bool:
        """Whether what is not described may be found in the library's headers."""
        return namespace != "std" and namespace in self.namespaces
