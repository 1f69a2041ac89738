"""Replace files whole or not at all."""

import contextlib
import os
import stat
from collections.abc import Iterator
from pathlib import Path

from ptrfix.errors import PtrfixError
from ptrfix.workspace.disk.paths import shown
from ptrfix.workspace.disk.reading import failure, read_bytes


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
