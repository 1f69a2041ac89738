"""A description of libraries, which stands in for their headers."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from ptrfix.cpp.declarations import Declaration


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

    @cached_property
    def class_names(self) -> frozenset[str]:
        return frozenset(qualified.rpartition("::")[2] for qualified in self.bases)

    def owns(self, qualified: str) -> bool:
        return qualified.partition("::")[0] in self.namespaces

    def has_headers_for(self, namespace: str) -> bool:
        """Whether what is not described may be found in the library's headers."""
        return namespace != "std" and namespace in self.namespaces
