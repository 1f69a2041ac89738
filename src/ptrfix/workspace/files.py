"""Read source files, and replace them whole or not at all."""

import contextlib
import os
import stat
from collections.abc import Iterator
from pathlib import Path

from ptrfix.errors import PtrfixError
from ptrfix.tables import Table, parse_table

MAX_FILE_BYTES = 32 * 1024 * 1024
# Opening a FIFO would otherwise wait for a writer.
_READING = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
_WIDE_MARKS = (b"\xff\xfe", b"\xfe\xff")


def shown(path: str | Path) -> str:
    """The path as messages and patches give it: relative to the working directory."""
    return os.path.relpath(path).replace(os.sep, "/")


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


def replace_file(path: str, expected: bytes, content: bytes) -> None:
    """Swap in `content` atomically, unless the file no longer holds `expected`."""
    target = Path(path)
    temporary = target.with_name(f".ptrfix-{os.getpid()}.tmp")
    try:
        status = target.stat()
        if not status.st_mode & stat.S_IWUSR or not os.access(target, os.W_OK):
            raise PtrfixError(f"{shown(path)}: not written: the file is read-only")
        if status.st_nlink > 1:
            raise PtrfixError(f"{shown(path)}: not written: that would detach its other hard links")
        temporary.unlink(missing_ok=True)
        with temporary.open("xb") as stream:
            with contextlib.suppress(PermissionError, AttributeError):
                os.chown(temporary, status.st_uid, status.st_gid)
            temporary.chmod(stat.S_IMODE(status.st_mode))
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        with _locked(target.parent):
            current = read_bytes(path)
            if current not in (expected, content):
                raise PtrfixError(f"{shown(path)}: not written: it changed while ptrfix ran")
            temporary.replace(target)
    except OSError as error:
        raise failure(path, "write", error) from None
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Keep another ptrfix from writing between the comparison and the swap."""
    if os.name != "posix":
        yield
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with contextlib.suppress(OSError):  # some network file systems have no locks
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
