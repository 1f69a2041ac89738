"""Read files, with errors that name the file and the cause."""

import os
import stat
from pathlib import Path

from ptrfix.errors import PtrfixError
from ptrfix.tables import Table, parse_table
from ptrfix.workspace.disk.paths import shown

MAX_FILE_BYTES = 32 * 1024 * 1024
# Opening a FIFO would otherwise wait for a writer.
_READING = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
_WIDE_MARKS = (b"\xff\xfe", b"\xfe\xff")


def failure(path: str | Path, action: str, error: OSError) -> PtrfixError:
    return PtrfixError(f"{shown(path)}: cannot {action}: {error.strerror or error}")


def read_bytes(path: str | Path) -> bytes:
    try:
        descriptor = os.open(path, _READING)
        try:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode):
                raise PtrfixError(f"{shown(path)}: not a regular file")
            if status.st_size > MAX_FILE_BYTES and not str(path).endswith(".json"):
                raise PtrfixError(f"{shown(path)}: larger than {MAX_FILE_BYTES >> 20} MB")
            content = os.read(descriptor, status.st_size + 1)
            if len(content) == status.st_size:
                return content
            with open(descriptor, "rb", buffering=0, closefd=False) as stream:
                return content + stream.readall()
        finally:
            os.close(descriptor)
    except OSError as error:
        raise failure(path, "read", error) from None


def read_source(path: str) -> bytes:
    source = read_bytes(path)
    if source.startswith(_WIDE_MARKS):
        raise PtrfixError(f"{shown(path)}: UTF-16 is not supported; convert it to UTF-8")
    if source.count(b"\0", 0, 4096) > 1:
        raise PtrfixError(f"{shown(path)}: binary or UTF-16 content, not C or C++ text")
    if b"\n" not in source and source.count(b"\r") > 1:
        raise PtrfixError(f"{shown(path)}: lines end in a bare CR; convert them to LF or CRLF")
    return source


def read_table(path: Path) -> Table:
    return parse_table(shown(path), read_bytes(path))
