"""Bytes survive, and faults lose nothing."""

import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import MANUAL, NEW, OLD, PTRFIX

from ptrfix.errors import PtrfixError
from ptrfix.workspace.disk.writing import Replacement, replace_files

FRAMES = {
    "crlf": (b"// one\r\n", b"\r\n// two\r\n"),
    "mixed": (b"// one\r\n// two\n", b"\n\x0c// three\r"),
    "bom": (b"\xef\xbb\xbf", b"\n"),
    "latin-1": (b"// caf\xe9\n", b" // \xff\n"),
    "no-final-newline": (b"", b""),
}


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize("how", ["apply", "git apply", "patch -p1 --binary"])
def test_what_is_not_edited_is_identical(tree, frame, how):
    head, tail = FRAMES[frame]
    name = "sub dir/naïve.cpp"
    tree.write(name, head + OLD.rstrip() + tail).chmod(0o751)
    if how == "apply":
        tree.ptrfix("apply")
        assert (tree.path / name).stat().st_mode & 0o777 == 0o751
    else:
        tree.run(*how.split(), input=tree.ptrfix("apply", "--dry-run").stdout, check=True)
    assert tree.read(name) == head + NEW.rstrip() + tail


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: path.write_bytes(OLD.decode().encode("utf-16")), "UTF-16"),
        (lambda path: path.write_bytes(b"\x7fELF\0\0\0" + OLD), "binary"),
        (lambda path: path.write_bytes((OLD * 2).replace(b"\n", b"\r")), "bare CR"),
        (os.mkfifo, "not a regular file"),
        (lambda path: path.symlink_to(path.name), "cannot read"),
        (lambda path: path.symlink_to("gone.cpp"), "cannot read"),
        (lambda path: (path.touch(), os.truncate(path, 1 << 30)), "larger than 32 MB"),
        (lambda path: (path.write_bytes(OLD), path.chmod(0o444)), "read-only"),
        (lambda path: (path.write_bytes(OLD), path.with_name("x").hardlink_to(path)), "hard links"),
    ],
)
def test_a_bad_file_is_named_and_the_rest_are_done(tree, make, cause):
    make(tree.path / "bad.cpp")
    tree.write("good.cpp", OLD)
    finished = tree.ptrfix("apply")
    assert finished.returncode == 2
    assert cause in finished.stderr.decode()
    assert b"bad.cpp" in finished.stderr or b"gone.cpp" in finished.stderr
    assert tree.read("good.cpp") == NEW


def test_a_link_inside_the_tree_stays_a_link(tree):
    tree.write("real.txt", OLD)
    (tree.path / "link.cpp").symlink_to("real.txt")
    assert tree.ptrfix("apply", "link.cpp", ".").returncode == 0
    assert (tree.path / "link.cpp").is_symlink()
    assert tree.read("real.txt") == NEW


def test_no_link_leads_a_write_out_of_the_tree(tree):
    outside = tree.write("../outside/a.cpp", OLD)
    (tree.path / "file.cpp").symlink_to(outside)
    (tree.path / "folder").symlink_to(outside.parent)
    (tree.path / "loop").symlink_to(".")
    assert b"leads out of the tree" in tree.ptrfix("apply").stderr
    assert tree.ptrfix("apply", "file.cpp").returncode == 2
    assert outside.read_bytes() == OLD


def test_a_file_that_changed_meanwhile_is_refused(tree):
    path = tree.write("a.cpp", b"// edited\n")
    with pytest.raises(PtrfixError, match="changed while ptrfix ran"):
        replace_files([Replacement(str(path), OLD, NEW)])
    assert [each.read_bytes() for each in tree.path.iterdir()] == [b"// edited\n"]


def test_a_folder_that_refuses_new_files_loses_nothing(tree, monkeypatch):
    path = tree.write("a.cpp", OLD)

    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(Path, "open", refuse)  # modes do not bind root, and CI may be root
    with pytest.raises(PtrfixError, match=r"a\.cpp: cannot write: Permission denied"):
        replace_files([Replacement(str(path), OLD, NEW)])
    monkeypatch.undo()
    assert path.read_bytes() == OLD


def group_in(tree):
    return [Replacement(str(tree.write(name, OLD)), OLD, NEW) for name in ("a.h", "b/b.c", "c.c")]


def contents(tree):
    return [each.read_bytes() for each in sorted(tree.path.rglob("*")) if each.is_file()]


def test_a_group_is_written_together(tree):
    replace_files(group_in(tree))
    assert contents(tree) == [NEW] * 3


def test_one_refused_file_holds_back_its_group(tree):
    group = group_in(tree)
    tree.write("c.c", MANUAL)
    with pytest.raises(PtrfixError, match=r"c\.c: not written"):
        replace_files(group)
    assert contents(tree) == [OLD, OLD, MANUAL]


@pytest.mark.parametrize("failing", range(3))
def test_a_failed_swap_takes_back_the_earlier_ones(tree, monkeypatch, failing):
    group, swap = group_in(tree), Path.replace

    def replace(source, target):
        if target == group[failing].path:
            raise OSError(5, "Input/output error")
        return swap(source, target)

    monkeypatch.setattr(Path, "replace", replace)
    with pytest.raises(PtrfixError, match="cannot write: Input/output error"):
        replace_files(group)
    assert contents(tree) == [OLD] * 3


def test_a_rewritten_file_keeps_its_attributes_and_is_newer(tree):
    path = tree.write("a.cpp", OLD)
    try:
        os.setxattr(path, "user.team", b"backend")
    except (OSError, AttributeError):
        pytest.skip("no extended attributes here")
    os.utime(path, (1, 1))
    tree.ptrfix("apply")
    assert (path.read_bytes(), os.getxattr(path, "user.team")) == (NEW, b"backend")
    assert path.stat().st_mtime > 1


def test_a_write_that_runs_out_of_space_loses_nothing(tree):
    big = OLD + b"// padding\n" * 1000
    tree.write("big.cpp", big)
    tree.write("small.cpp", OLD)
    finished = tree.ptrfix(
        "apply", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
    )
    assert finished.returncode == 2
    assert b"big.cpp: cannot write" in finished.stderr
    assert {each.name: each.read_bytes() for each in tree.path.iterdir()} == {
        "big.cpp": big,
        "small.cpp": NEW,
    }


def start_on_many_files(tree, *arguments, copies=1):
    files = [tree.write(f"{number:03}.cpp", OLD * copies) for number in range(300)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return files, subprocess.Popen([*PTRFIX, *arguments], cwd=tree.path, **pipes)


def wait_for(condition, process):
    while not (found := condition()) and process.poll() is None:
        time.sleep(0.001)
    return found


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stop_during_writes_leaves_every_file_whole(tree, stop):
    files, process = start_on_many_files(tree, "apply")
    wait_for(lambda: files[0].read_bytes() == NEW, process)
    process.send_signal(stop)
    _, errors = process.communicate()
    contents = {each.read_bytes() for each in files}
    assert contents <= {OLD, NEW}
    assert process.returncode != 0 or contents == {NEW}
    assert b"Traceback" not in errors or contents == {NEW}


def test_a_dead_worker_is_an_error_and_nothing_is_written(tree):
    files, process = start_on_many_files(tree, "apply", "--jobs", "2", copies=40)

    def workers():
        return tree.run("pgrep", "-P", process.pid).stdout.split()

    os.kill(int(wait_for(workers, process)[-1]), signal.SIGKILL)
    assert b"a worker process died" in process.communicate()[1]
    assert process.returncode == 2
    assert {each.read_bytes() for each in files} == {OLD * 40}


def test_a_closed_pipe_is_an_error_without_a_traceback(tree):
    _, process = start_on_many_files(tree, "apply", "--dry-run")
    process.stdout.close()
    assert process.stderr.read() == b""
    assert process.wait() == 2


def test_two_runs_at_once_give_the_result_of_one(tree):
    files, first = start_on_many_files(tree, "apply")
    second = tree.ptrfix("apply")
    first.communicate()
    assert (first.returncode, second.returncode) == (0, 0)
    assert {each.read_bytes() for each in tree.path.iterdir()} == {NEW}
    assert len(list(tree.path.iterdir())) == len(files)


STOPPED_IN_A_FINALISER = """
import signal
from ptrfix.cli.main import main
from ptrfix.workspace.running import screening

class Stopper:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)

read = screening.read_source
screening.read_source = lambda path: Stopper() and read(path)
signal.signal(signal.SIGINT, signal.default_int_handler)
main()
"""


def test_a_stop_that_python_drops_still_ends_the_run(tree):
    tree.write("a.cpp", OLD)
    finished = tree.run(PTRFIX[0], "-c", STOPPED_IN_A_FINALISER, "apply")
    assert (finished.returncode, tree.read("a.cpp")) == (2, OLD)
    assert finished.stderr.startswith(b"ptrfix: error: interrupted")
