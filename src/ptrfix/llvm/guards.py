"""Which of the target's releases compile each `#if` branch."""

import re
from collections.abc import Mapping
from functools import partial

from ptrfix.cpp.branches import Branch
from ptrfix.cpp.includes import Includes
from ptrfix.cpp.macros import Macro, evaluate, parse_macro
from ptrfix.llvm.releases import Releases
from ptrfix.memo import Memo, remembered

# A major release has been shipped as both N.0 and N.1, and a guard can tell them apart.
_MINORS = (0, 1)
_LOOKS_LIKE_VERSION = re.compile(r"\b\w*(?:LLVM|CLANG)\w*(?:VER|MAJOR)\w*|\b\w*LLVM\w*(?=\s*[<>])")
_MAY_BE_VERSION = re.compile(r"[<>]|[=!]=|\(\s*\d|LLVM|CLANG|VER|^\W*0\W*$|^\W*false")


class Guards:
    """`version_macros` maps `NAME` or `NAME(a, b)` to an expression, as `#define` would."""

    def __init__(self, includes: Includes, target: Releases, version_macros: Mapping[str, str]):
        self._includes = includes
        self._target = target
        definitions = (parse_macro(f"{head} {body}") for head, body in version_macros.items())
        self._configured = {macro.name: macro for macro in definitions if macro}
        self.memo: Memo = {}

    @remembered
    def releases(self, branch: Branch) -> Releases:
        outer = self._target if branch.parent is None else self.releases(branch.parent)
        return frozenset(each for each in outer if self._may_compile(branch, each))

    @remembered
    def unknown_version_macro(self, branch: Branch) -> str | None:
        """A macro around `branch` that seems to hold LLVM's version, on an unknown scale."""
        for outer in branch.lineage():
            for condition in (*outer.skipped, outer.condition):
                tested = re.sub(r"defined\s*\(?\s*\w+", "", condition)
                for name in _LOOKS_LIKE_VERSION.findall(tested):
                    macro = self._macro(max(self._target), 0, name)
                    arguments = ",".join("0" * len(macro.parameters or ())) if macro else ""
                    probe = f"{name}({arguments})" if arguments else name
                    if self._value(probe, max(self._target), 0) is None:
                        return str(name)
        return None

    def _may_compile(self, branch: Branch, major: int) -> bool:
        return any(
            self._value(branch.condition, major, minor) != 0
            and not any(self._value(each, major, minor) for each in branch.skipped)
            for minor in _MINORS
        )

    def _value(self, condition: str, major: int, minor: int) -> int | None:
        if condition == "1":
            return 1
        is_ifdef = condition.startswith(("defined(", "!defined("))
        if is_ifdef and not _MAY_BE_VERSION.search(condition):
            return None
        return evaluate(condition, partial(self._macro, major, minor))

    def _macro(self, major: int, minor: int, name: str) -> Macro | None:
        if name in ("LLVM_VERSION_MAJOR", "CLANG_VERSION_MAJOR"):
            return Macro(name, None, str(major))
        if name in ("LLVM_VERSION_MINOR", "CLANG_VERSION_MINOR"):
            return Macro(name, None, str(minor))
        if name in ("LLVM_VERSION_PATCH", "CLANG_VERSION_PATCHLEVEL"):
            return Macro(name, None, "0")
        if name in self._configured:
            return self._configured[name]
        definitions = set(self._includes.macros(name))
        if len(definitions) != 1:
            return None
        macro = definitions.pop()
        # A plain constant is often a default that the build overrides.
        is_constant = not re.search(r"[A-Za-z_]{2}", macro.body) and macro.parameters is None
        return None if is_constant and not re.search(r"_\d+(_\d+)?$", name) else macro
