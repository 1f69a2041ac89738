"""Replace files whole or not at all."""

import contextlib
import os
import shutil
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ptrfix.errors import PtrfixError
from ptrfix.workspace.disk.paths import shown
from ptrfix.workspace.disk.reading import failure, read_bytes
from ptrfix.workspace.signals import stops_deferred


class Replacement(NamedTuple):
    path: str  # a real path
    before: bytes  # what the file must still hold; empty if it is to be made
    after: bytes  # empty if it is to be removed


def replace_files(group: Sequence[Replacement]) -> None:
    """Write every file of the group, or raise and leave them all as they were."""
    with stops_deferred(), contextlib.ExitStack() as held:
        new = [held.enter_context(_staged(each.path, each.after)) for each in group]
        # Made beforehand, so that going back needs no room on the disk.
        old = [held.enter_context(_staged(each.path, each.before)) for each in group[:-1]]
        # In one order, or two runs could each wait for the other.
        for folder in sorted({os.path.dirname(each.path) for each in group}):
            held.enter_context(_locked(folder))
        for each in group:
            current = read_bytes(each.path) if os.path.lexists(each.path) else b""
            if current not in (each.before, each.after):
                raise PtrfixError(f"{shown(each.path)}: not written: it changed while ptrfix ran")
        for done, each in enumerate(group):
            try:
                _put(new[done], each.path)
            except OSError as error:
                stuck = "".join(map(_restore, group[:done], old))
                raise PtrfixError(f"{failure(each.path, 'write', error)}{stuck}") from None


def is_replaceable(path: str) -> bool:
    """As far as can be told beforehand."""
    try:
        _writable_status(path)
    except (PtrfixError, OSError):
        return False
    return os.access(os.path.dirname(path), os.W_OK)


def _put(staged: Path | None, path: str) -> None:
    if staged is None:
        Path(path).unlink(missing_ok=True)
    else:
        staged.replace(path)


def _restore(written: Replacement, copy: Path | None) -> str:
    """Nothing, or what to add to the error message."""
    try:
        _put(copy, written.path)
    except OSError as error:
        return f"; {failure(written.path, 'undo its edits', error)}"
    return ""


@contextlib.contextmanager
def _staged(path: str, content: bytes) -> Iterator[Path | None]:
    """A file beside `path` that holds `content`, with the same owner, mode and attributes."""
    temporary = Path(path).with_name(f".ptrfix-{os.urandom(8).hex()}.tmp")
    try:
        status = _writable_status(path) if os.path.lexists(path) else None
        if not content:
            yield None
            return
        temporary.parent.mkdir(parents=True, exist_ok=True)
        with temporary.open("xb") as stream:
            if status is not None:
                with contextlib.suppress(PermissionError, AttributeError):
                    os.chown(temporary, status.st_uid, status.st_gid)
                shutil.copystat(path, temporary)
            stream.write(content)
            stream.flush()
            os.utime(temporary)  # the build must see that the file is new
            os.fsync(stream.fileno())
        yield temporary
    except OSError as error:
        raise failure(path, "write", error) from None
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


def _writable_status(path: str) -> os.stat_result:
    status = os.stat(path)
    if not status.st_mode & stat.S_IWUSR or not os.access(path, os.W_OK):
        raise PtrfixError(f"{shown(path)}: not written: the file is read-only")
    if status.st_nlink > 1:
        raise PtrfixError(f"{shown(path)}: not written: that would detach its other hard links")
    return status


@contextlib.contextmanager
def _locked(folder: str) -> Iterator[None]:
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
