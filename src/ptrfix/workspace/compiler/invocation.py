"""Run a command as if some files were edited, leaving the tree and the build alone."""

import os
import re
import tempfile
from collections.abc import Iterator, Mapping
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from ptrfix.errors import PtrfixError
from ptrfix.workspace.compiler.database import Command
from ptrfix.workspace.compiler.flags import harmless, with_flags
from ptrfix.workspace.compiler.messages import Message
from ptrfix.workspace.compiler.mirror import mirrored_arguments
from ptrfix.workspace.disk.paths import out_of_mirror
from ptrfix.workspace.programs import run_program

_MESSAGE = re.compile(r"^(.+?):(\d+):(?:(\d+):)? (warning|error|fatal error): (.*?)\r?$", re.M)
_GAVE_UP = re.compile(r"^(?:\S.*: )?fatal error: (.*)|^(compilation terminated.*)", re.M)
_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")
_ENVIRONMENT = {"LC_ALL": "C", "CCACHE_DISABLE": "1"}
_NAMES_AN_OUTPUT = ("DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES")
_GCC_FLAGS = ("-fmax-errors=0", "-Wno-fatal-errors", "-fpch-preprocess", "-ftabstop=1")
_CLANG_FLAGS = ("-Qunused-arguments", "-fno-crash-diagnostics")
# Given past the driver, so that they win over the command's own, in clang-cl too.
_CLANG_FRONTEND_FLAGS = ("-ferror-limit", "0", "-Wno-fatal-errors", "-fdiagnostics-format", "clang")


class Answer(NamedTuple):
    output: bytes
    messages: list[Message]
    gave_up: str | None  # why the messages may be incomplete


class Compiler:
    """One command of the build."""

    def __init__(self, command: Command) -> None:
        self._command = command
        program, *arguments = command.arguments()
        self._arguments = [program, *harmless(arguments)]
        # The name does not tell: `c++` or `mpicxx` may be either.
        words = takewhile(lambda word: not word.startswith("-"), self._arguments)
        version = run_program([*words, "--version"], command.folder, b"", _environment()).stdout
        self._is_clang = b"clang" in version or b"oneAPI" in version
        if not self._is_clang and b"Free Software Foundation" not in version:
            raise PtrfixError(f"{Path(program).name} is neither GCC nor clang")
        if "clang-cl" in Path(program).name or "--driver-mode=cl" in arguments:
            self._arguments = with_flags(self._arguments, ["/Y-"])  # no precompiled header

    def check(self, contents: Mapping[str, bytes]) -> Answer:
        """What it says while each real path in `contents` holds those bytes."""
        return self._run("-fsyntax-only", contents)

    def preprocess(self, contents: Mapping[str, bytes]) -> Answer:
        return self._run("-E", contents)

    def _run(self, action: str, contents: Mapping[str, bytes]) -> Answer:
        command = self._command
        with tempfile.TemporaryDirectory(prefix="ptrfix-") as temporary:
            scratch = os.path.realpath(temporary)
            # Clang can swap a file, but finds a new one only by the very same spelling.
            swaps = self._is_clang and all(map(os.path.exists, contents))
            arguments = self._arguments
            if not swaps:
                arguments = list(mirrored_arguments(arguments, command, contents, scratch))
            if self._is_clang:
                flags = _clang_flags(contents if swaps else {}, scratch)
                arguments = with_flags(arguments, [*flags, action])
            else:
                arguments = [*arguments, *_GCC_FLAGS, action]
            finished = run_program(arguments, command.folder, b"", _environment())

        def real(name: str) -> str:
            return os.path.realpath(command.folder / out_of_mirror(scratch, name))

        said = _COLOUR.sub("", os.fsdecode(finished.stderr))
        messages = [
            Message(real(name), int(line), int(column or 1), severity, text.replace(scratch, ""))
            for name, line, column, severity, text in _MESSAGE.findall(said)
        ]
        return Answer(finished.stdout, messages, _why_given_up(said, finished.returncode, messages))


def _environment() -> dict[str, str]:
    return {k: v for k, v in os.environ.items() if k not in _NAMES_AN_OUTPUT} | _ENVIRONMENT


def _clang_flags(contents: Mapping[str, bytes], scratch: str) -> Iterator[str]:
    frontend = [*_CLANG_FRONTEND_FLAGS, f"-fmodules-cache-path={scratch}"]
    for number, (path, content) in enumerate(contents.items()):
        (copy := Path(scratch, f"edited-{number}")).write_bytes(content)
        frontend += ["-remap-file", f"{path};{copy}"]
    yield from _CLANG_FLAGS
    for flag in frontend:
        yield from ("-Xclang", flag)


def _why_given_up(said: str, exit_code: int, messages: list[Message]) -> str | None:
    if stop := _GAVE_UP.search(said):
        return f"the compiler gave up: {(stop[1] or stop[2]).strip()}"
    has_errors = any(each.severity == "error" for each in messages)
    if exit_code == 0 or (exit_code == 1 and has_errors):
        return None
    first = said.strip().partition("\n")[0] if not has_errors else ""
    return f"the compiler gave up: {first or f'exit {exit_code}'}"
