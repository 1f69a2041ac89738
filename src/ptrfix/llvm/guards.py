"""Which of the target's releases compile each `#if` branch."""

import re
from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from ptrfix.cpp.parsing.evaluation import evaluate
from ptrfix.cpp.text.branches import Branch
from ptrfix.cpp.text.files import Definition
from ptrfix.cpp.text.includes import Includes
from ptrfix.cpp.text.macros import UNDEFINED, Macro, parse_macro
from ptrfix.llvm.releases import FIRST_OPAQUE, NEWEST, OLDEST, Releases
from ptrfix.memo import Memo, remembered

# A major release has been shipped as both N.0 and N.1, and a guard can tell them apart.
_MINORS = (0, 1)
_LAST_PATCH = 9
_MAX_DEPTH = 12
_RELEASE = r"(?:[2-9]|\d\d)\w*"  # a flag is compared with 0 or 1
_LOOKS_LIKE_VERSION = re.compile(
    r"\b(\w*(?:LLVM|CLANG)\w*(?:VER|MAJOR)\w*)"
    rf"|\b(\w*LLVM\w*)(?=\s*\(\s*\d|[\s)]*(?:[<>*/+-]|[=!]=[\s(]*{_RELEASE}))"
    rf"|(?:[<>]=?|\b{_RELEASE}[\s)]*[=!]=)[\s(]*(\w*LLVM\w*)"
)
_ABOUT_RELEASE = re.compile(r"(?i)opaque|typed_?p|llvm[/\d]|^(?=.*llvm).*(?:[<>]|[\W_][12]\d)")
_MAY_BE_VERSION = re.compile(r"[<>]|[=!]=|\(\s*\d|LLVM|CLANG|VER|^\W*0\W*$|^\W*false")


class _Version(NamedTuple):
    major: int
    minor: int
    patch: int = 0


class Guards:
    """`version_macros` maps `NAME` or `NAME(a, b)` to an expression, as `#define` would."""

    def __init__(self, includes: Includes, target: Releases, version_macros: Mapping[str, str]):
        self._includes = includes
        self._target = target
        definitions = (parse_macro(f"{head} {body}") for head, body in version_macros.items())
        self._configured = {macro.name: macro for macro in definitions if macro}
        self._open: set[Branch] = set()  # ends a cycle of macros that guard each other
        self.memo: Memo = {}

    @remembered
    def releases(self, branch: Branch) -> Releases:
        outer = self._target if branch.parent is None else self.releases(branch.parent)
        return frozenset(each for each in outer if self._may_compile(branch, each))

    def is_retired(self, branch: Branch) -> bool | None:
        """Whether one of the last releases with typed pointers has it, and a later one not.

        None if its condition is about the release or the kind of pointers, and has no known value.
        """
        later = self._from_target_on(branch.parent or branch) - self._from_target_on(branch)
        typed = range(OLDEST, min(FIRST_OPAQUE, max(later, default=0)))
        if any(self._may_compile(branch, each) for each in typed):
            return True
        is_about_release = any(map(_ABOUT_RELEASE.search, _conditions(branch)))
        is_open = is_about_release and self._is_taken(branch, _Version(NEWEST, 0)) is None
        return None if is_open and self.releases(branch) else False

    def is_ahead(self, branch: Branch) -> bool:
        """Whether only releases after the target compile it. A later run will get to it."""
        return not self.releases(branch) and bool(self._from_target_on(branch))

    @remembered
    def _from_target_on(self, branch: Branch) -> Releases:
        if NEWEST in self._target:
            return self.releases(branch)
        every = range(min(self._target), NEWEST + 1)
        outer = every if branch.parent is None else self._from_target_on(branch.parent)
        return frozenset(each for each in outer if self._may_compile(branch, each))

    @remembered
    def unknown_version_macro(self, branch: Branch) -> str | None:
        """A macro around `branch` that seems to hold LLVM's version, on an unknown scale."""
        newest = _Version(max(self._target), 0)
        for outer in branch.lineage():
            for condition in _conditions(outer):
                tested = re.sub(r"defined\s*\(?\s*\w+", "", condition)
                for name in map("".join, _LOOKS_LIKE_VERSION.findall(tested)):
                    macro = self._macro(outer, newest, name)
                    arguments = ",".join("0" * len(macro.parameters or ())) if macro else ""
                    probe = f"{name}({arguments})" if arguments else name
                    if self._value(probe, outer, newest) is None:
                        return name
        return None

    def _may_compile(self, branch: Branch, major: int) -> bool:
        is_named = any("PATCH" in each for each in _conditions(branch))
        patches = range(_LAST_PATCH + 1) if is_named else (0, _LAST_PATCH)  # a macro may hold it
        versions = (_Version(major, minor, patch) for patch in patches for minor in _MINORS)
        return any(self._is_taken(branch, each) is not False for each in versions)

    @remembered
    def _is_taken(self, branch: Branch, version: _Version) -> bool | None:
        """Whether the branch is the one of its group that is compiled. None if that is unknown."""
        if branch in self._open or len(self._open) > _MAX_DEPTH:
            return None
        self._open.add(branch)
        try:
            own = self._value(branch.condition, branch, version)
            skipped = [self._value(each, branch, version) for each in branch.skipped]
        finally:
            self._open.remove(branch)
        if own == 0 or any(skipped):
            return False
        return None if own is None or None in skipped else True

    def _value(self, condition: str, branch: Branch, version: _Version) -> int | None:
        if condition == "1":
            return 1
        is_ifdef = condition.startswith(("defined(", "!defined("))
        is_flag = is_ifdef and not _MAY_BE_VERSION.search(condition)
        return evaluate(condition, partial(self._macro, branch, version, is_flag=is_flag))

    def _macro(
        self, tested_by: Branch, version: _Version, name: str, *, is_flag: bool = False
    ) -> Macro | None:
        if name in ("LLVM_VERSION_MAJOR", "CLANG_VERSION_MAJOR"):
            return Macro(name, None, str(version.major))
        if name in ("LLVM_VERSION_MINOR", "CLANG_VERSION_MINOR"):
            return Macro(name, None, str(version.minor))
        if name in ("LLVM_VERSION_PATCH", "CLANG_VERSION_PATCHLEVEL"):
            return Macro(name, None, str(version.patch))
        if name in self._configured:
            return self._configured[name]
        definitions = self._includes.definitions(name)
        if not definitions or any(_follows(each, tested_by) for each in definitions):
            return None
        states = {each: self._is_in_force(each, version) for each in definitions}
        live = {each.macro for each, state in states.items() if state is not False}
        if len(live) > 1 or self._is_undefined_somewhere(name):
            return None
        if any(map(self._depends_on_version, definitions)):
            return UNDEFINED if not live else live.pop() if True in states.values() else None
        if not live or is_flag:
            return None
        macro = live.pop()
        if macro.parameters is not None or re.search(r"[A-Za-z_]{2}", macro.body):
            # A formula is the same wherever it is defined, but only a sure one is `defined`.
            is_tested = re.search(rf"defined\W+{name}\b", " ".join(_conditions(tested_by)))
            return macro if True in states.values() or not is_tested else None
        # A plain constant is often a default that the build overrides.
        return macro if True in states.values() and re.search(r"_\d+(_\d+)?$", name) else None

    def _is_in_force(self, definition: Definition, version: _Version) -> bool | None:
        guard = definition.file.include_guard
        around = (each for each in definition.branch.lineage() if each is not guard)
        taken = [self._is_taken(each, version) for each in around]
        return False if False in taken else None if None in taken else True

    @remembered
    def _depends_on_version(self, definition: Definition) -> bool:
        versions = (_Version(major, 0) for major in range(1, NEWEST + 2))
        return len({self._is_in_force(definition, each) for each in versions}) > 1

    @remembered
    def _is_undefined_somewhere(self, name: str) -> bool:
        directives = (each for file in self._includes.mentioning(name) for each in file.directives)
        return any(each.keyword == "undef" and each.argument == name for each in directives)


def _conditions(branch: Branch) -> tuple[str, ...]:
    return (*branch.skipped, branch.condition)


def _follows(definition: Definition, branch: Branch) -> bool:
    """Whether the macro is defined only after the `#if` of `branch`, in the same file."""
    is_same_file = branch in definition.file.branches.groups.get(branch.group, ())
    return is_same_file and definition.start > branch.group
