"""Compile a file as it would be after an edit, leaving the tree and the build alone."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ptrfix.errors import PtrfixError
from ptrfix.workspace.compiler.database import FOLDER_FLAGS, Command
from ptrfix.workspace.programs import run_program

_MESSAGE = re.compile(r"^(.+?):(\d+):(?:\d+:)? (warning|error|fatal error): (.*)$", re.MULTILINE)
_OUTPUT_WITH_VALUE = (
    "-o",
    "-MF",
    "-MT",
    "-MQ",
    "-MJ",
    "--serialize-diagnostics",
    "-dumpdir",
    "-dumpbase",
)
_OUTPUT_OR_LIMIT = re.compile(
    r"-(?:c|S|E|M[A-Z]*|M[FTQJ].+|o.+|-?save-temps.*|-?coverage|gsplit-dwarf|Wp,-M.*|Wfatal-errors"
    r"|f(?:time-trace|dump-|stack-usage|test-coverage|save-optimization-record|callgraph-info"
    r"|(?:color-)?diagnostics|error-limit|max-errors|message-length).*)"
)


class Message(NamedTuple):
    path: str
    line: int
    severity: str
    text: str


def compile_with(command: Command, path: str, content: bytes) -> list[Message] | None:
    """What the compiler says when `path` holds `content`. None if the command never reads it."""
    with tempfile.TemporaryDirectory(prefix="ptrfix-") as temporary:
        scratch = Path(temporary).resolve()
        mirror, dependencies = scratch / "tree", scratch / "dependencies"
        mirrored = _mirror(mirror, [Path(path), Path(command.source)])
        edited = Path(f"{mirror}{path}")
        edited.unlink()
        edited.write_bytes(content)
        arguments = [*_arguments(command, mirror, mirrored), "-fsyntax-only", "-MD", "-MF"]
        finished = run_program(
            [*arguments, str(dependencies), *_no_error_limit(arguments[0])],
            command.folder,
            environment=os.environ | {"LC_ALL": "C", "CCACHE_DISABLE": "1"},
        )
        output = finished.stderr.decode(errors="replace").replace(str(mirror), "")
        messages = [
            Message(os.path.normpath(command.folder / name), int(line), severity, text)
            for name, line, severity, text in _MESSAGE.findall(output)
        ]
        fatal = next((each.text for each in messages if each.severity == "fatal error"), None)
        if fatal or (finished.returncode and all(each.severity != "error" for each in messages)):
            cause = fatal or output.strip().partition("\n")[0] or f"exit {finished.returncode}"
            raise PtrfixError(f"the compiler gave up: {cause}")
        if path == command.source or not dependencies.exists():
            return messages
        listed = re.split(r"(?<!\\)\s+", os.fsdecode(dependencies.read_bytes()))
        names = (each.replace("\\ ", " ") for each in listed if each.endswith(edited.suffix))
        return messages if any(os.path.realpath(each) == str(edited) for each in names) else None


def _mirror(mirror: Path, files: list[Path]) -> set[Path]:
    """Recreate the folders above `files`, with a link for everything else in them."""
    folders = {folder for file in files for folder in file.parents}
    for folder in sorted(folders):
        Path(f"{mirror}{folder}").mkdir(exist_ok=True)
        for entry in folder.iterdir() if os.access(folder, os.R_OK) else ():
            if entry not in folders:
                Path(f"{mirror}{entry}").symlink_to(entry)
    return folders


def _arguments(command: Command, mirror: Path, mirrored: set[Path]) -> Iterator[str]:
    def redirected(name: str) -> str:
        real = Path(os.path.realpath(command.folder / name))
        return f"{mirror}{real}" if real in mirrored or real.parent in mirrored else name

    words = iter(command.arguments())
    yield next(words)
    for word in words:
        flag = next((each for each in (*FOLDER_FLAGS, "-include") if word.startswith(each)), None)
        if word in _OUTPUT_WITH_VALUE:
            next(words, None)
        elif word == "-Xclang":
            yield from (word, next(words, ""))
        elif flag and not word.startswith("-include-"):
            name = word[len(flag) :] or next(words, "")
            yield from (flag, redirected(name) if (command.folder / name).exists() else name)
        elif not word.startswith("-") and os.path.realpath(command.folder / word) == command.source:
            yield redirected(word)
        elif not _OUTPUT_OR_LIMIT.fullmatch(word):
            yield word


def _no_error_limit(compiler: str) -> list[str]:
    """clang stops after 20 errors. GCC has no limit, and rejects the flag."""
    real = os.path.realpath(shutil.which(compiler) or compiler)
    return ["-ferror-limit=0"] if "clang" in Path(compiler).name + Path(real).name else []
