"""Time ptrfix beside ast-grep and beside itself on smaller inputs, and check its limits.

Usage: speed.py LLVM_SOURCE_TREE [--only PART...]    (needs ast-grep and git on the path)
Exits with 1 if a run fails or a limit is missed.
"""

import argparse
import compileall
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from common import CODEGEN, PEERS, PTRFIX, copy_codegen
from shapes import SHAPES

import ptrfix

DRY_RUN = [*PTRFIX, "apply", "--dry-run"]
AST_GREP = ["ast-grep", "scan", "--rule", str(PEERS / "ast-grep.yml")]
IMPORTS = [sys.executable, "-c", "import click, tree_sitter, tree_sitter_cpp, unidiff, pathspec"]
SUMMARY = re.compile(r"^LLVM \d+[:,] ", re.MULTILINE)
LARGEST = str(CODEGEN / "CGOpenMPRuntime.cpp")
STAGED_CALL = b"->getPointerTo()"


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # at the peak of the largest process


def measure(command, folder, counts_cpu):
    start = time.perf_counter()
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        log.seek(0)
        messages = log.read().decode(errors="replace")
    if not has_finished(command, status, messages):
        sys.exit(f"{shlex.join(command)} failed:\n{messages[-2000:]}")
    return Cost(usage.ru_utime + usage.ru_stime if counts_cpu else seconds, usage.ru_maxrss / 1024)


def has_finished(command, status, messages):
    """A run that gives up early would look fast."""
    if command[: len(PTRFIX)] != PTRFIX:
        return status == 0
    # The exit code cannot tell: it is 2 on LLVM, which has a test input with NUL bytes.
    return SUMMARY.search(messages) and "internal error" not in messages


def best_of(runs, options, *rivals):
    """The least cost of each command in its folder. They take turns."""
    rounds = [[measure(*each, options.cpu) for each in rivals] for _ in range(options.runs or runs)]
    return [Cost(*map(min, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]


def report(label, ours, theirs, unit, limit):
    """Whether the ratio keeps its limit."""
    is_met = ours / theirs <= limit
    figures = f"{ours:8.2f} /{theirs:7.2f} {unit:2} ={ours / theirs:6.2f}x"
    print(f"{label:48}{figures} (at most {limit}x: {'met' if is_met else 'MISSED'})", flush=True)
    return is_met


def whole_tree(options, _):
    both, tree = ["llvm", "clang"], options.tree
    ours, theirs = best_of(3, options, ([*DRY_RUN, *both], tree), ([*AST_GREP, *both], tree))
    yield report("llvm/ and clang/ : ast-grep", ours.seconds, theirs.seconds, "s", 0.75)
    yield report("llvm/ and clang/ : 500 MB", ours.megabytes, 500, "MB", 1)


def one_file(options, _):
    tree = options.tree
    ours, theirs = best_of(11, options, ([*DRY_RUN, LARGEST], tree), ([*AST_GREP, LARGEST], tree))
    yield report("CGOpenMPRuntime.cpp : ast-grep", ours.seconds, theirs.seconds, "s", 4)


def hook(options, scratch):
    """The first line of the file with a site is changed and staged."""
    copy_codegen(options.tree, scratch)
    git = ["git", "-C", scratch, "-c", "user.name=speed", "-c", "user.email=speed@example.invalid"]
    for arguments in (["init"], ["add", "."], ["commit", "--message", "Start"]):
        subprocess.run([*git, *arguments], check=True, capture_output=True)
    source = (scratch / LARGEST).read_bytes()
    (scratch / LARGEST).write_bytes(source.replace(STAGED_CALL, b" " + STAGED_CALL, 1))
    subprocess.run([*git, "add", LARGEST], check=True)
    staged = [*PTRFIX, "check", "--staged"]
    ours, theirs = best_of(11, options, (staged, scratch), ([*AST_GREP, LARGEST], scratch))
    yield report("one staged line of it : ast-grep", ours.seconds, theirs.seconds, "s", 2)


def start_up(options, _):
    idle = [*DRY_RUN, "llvm/lib/Support/MD5.cpp"]
    ours, theirs = best_of(21, options, (idle, options.tree), (IMPORTS, options.tree))
    yield report("no candidate : imports", ours.seconds, theirs.seconds, "s", 1.5)


def growth(options, scratch):
    for label, (shape, size) in SHAPES.items():
        folders = [scratch / f"{shape.__name__}{count}" for count in (10 * size, size)]
        for folder, count in zip(folders, (10 * size, size), strict=True):
            folder.mkdir()
            (folder / "ptrfix.toml").touch()
            for name, text in shape(count).items():
                (folder / name).write_text(text)
        many, few = best_of(3, options, *(([*DRY_RUN, "--jobs", "1"], each) for each in folders))
        yield report(f"ten times the {label}", many.seconds, few.seconds, "s", 12)
        yield report("", many.megabytes, few.megabytes, "MB", 12)


PARTS = {each.__name__: each for each in (whole_tree, one_file, hook, start_up, growth)}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tree", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--runs", type=int, help="how many of each command to take the best of")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, on a busy machine")
    options = parser.parse_args()
    compileall.compile_dir(Path(ptrfix.__file__).parent, quiet=1)  # as an installation does
    results = []
    for name in options.only:
        with tempfile.TemporaryDirectory() as scratch:
            results += PARTS[name](options, Path(scratch))
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
