"""Time `ptrfix apply --dry-run` beside ast-grep, and check the ratios that ptrfix promises.

Usage: speed.py LLVM_SOURCE_TREE    (needs ast-grep and ripgrep on the path)
Exits with 1 if a run fails or a limit is missed.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import CODEGEN, PEERS, PTRFIX

DRY_RUN = [*PTRFIX, "apply", "--dry-run"]
AST_GREP = ["ast-grep", "scan", "--rule", str(PEERS / "ast-grep.yml")]
NAMES = "getPointerTo|getInt8PtrTy|CreateElementBitCast|getPointer\\("
IMPORTS = [sys.executable, "-c", "import click, tree_sitter, tree_sitter_cpp, unidiff, pathspec"]
SUMMARY = re.compile(r"^LLVM \d+: (would fix|no edits).*\n\Z", re.MULTILINE)
STATEMENT = "  All.push_back(B.CreateLoad(T->getPointerTo(), All.back()));\n"
HEAD = "void f{}(llvm::IRBuilder<> &B, llvm::Type *T, std::vector<llvm::Value *> &All) {{\n"


def measure(command, folder):
    """The seconds that one run takes, and the peak megabytes of its largest process."""
    start = time.perf_counter()
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        log.seek(0)
        messages = log.read().decode(errors="replace")
    if not has_finished(command, status, messages):
        sys.exit(f"{shlex.join(command)} failed:\n{messages[-2000:]}")
    return seconds, usage.ru_maxrss / 1024


def has_finished(command, status, messages):
    """A run that gives up early would look fast."""
    if command[: len(PTRFIX)] != PTRFIX:
        return status == 0
    # The exit code cannot tell: it is 2 on LLVM, which has a test input with NUL bytes.
    return SUMMARY.search(messages) and "internal error" not in messages


def report(line, figure, limit, unit):
    """Whether the figure keeps its limit, if it has one."""
    is_met = limit is None or figure <= limit
    verdict = f" (at most {limit}{unit}: {'met' if is_met else 'MISSED'})" if limit else ""
    print(line + verdict, flush=True)
    return is_met


def compare(label, ours, theirs, folder, runs, limit=None):
    """The best of `runs`, taken in turns."""
    rounds = [(measure(ours, folder), measure(theirs, folder)) for _ in range(runs)]
    mine, other = (min(each[side][0] for each in rounds) for side in (0, 1))
    peak = max(each[0][1] for each in rounds)
    line = f"{label:36}{mine:7.2f} s /{other:6.2f} s ={mine / other:7.3f}x {peak:5.0f} MB"
    return report(line, mine / other, limit, "x")


def compare_growth(folder):
    for scale in (1, 10):
        (folder / f"sites{scale}.cpp").write_text(HEAD.format("") + STATEMENT * 300 * scale + "}\n")
        (folder / f"files{scale}").mkdir()
        for number in range(100 * scale):
            (folder / f"files{scale}/{number}.cpp").write_text(
                HEAD.format(number) + STATEMENT * 5 + "}\n"
            )
    for label, name in (("sites in one function", "sites{}.cpp"), ("files", "files{}")):
        many, few = ([*DRY_RUN, name.format(scale)] for scale in (10, 1))
        yield compare(f"ten times the {label}", many, few, folder, 3, limit=12)


def compare_all(tree):
    both, largest = ["llvm", "clang"], str(CODEGEN / "CGOpenMPRuntime.cpp")
    on_both, on_largest = [*DRY_RUN, *both], [*DRY_RUN, largest]
    pipeline = f"rg -l -t cpp -t c '{NAMES}' llvm clang | xargs {shlex.join(AST_GREP)}"
    yield compare("llvm/ and clang/ : ast-grep", on_both, [*AST_GREP, *both], tree, 3, 0.5)
    yield compare("llvm/ and clang/ : rg | ast-grep", on_both, ["sh", "-c", pipeline], tree, 1)
    yield compare("CGOpenMPRuntime.cpp : ast-grep", on_largest, [*AST_GREP, largest], tree, 21, 3)
    no_candidate = [*DRY_RUN, "llvm/lib/Support/MD5.cpp"]
    yield compare("no candidate : imports", no_candidate, IMPORTS, tree, 21, 1.5)
    with tempfile.TemporaryDirectory() as temporary:
        yield from compare_growth(Path(temporary))
    seconds, peak = measure(DRY_RUN, tree)
    yield report(f"{'the whole monorepo':36}{seconds:7.2f} s {peak:26.0f} MB", peak, 500, " MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tree", type=Path)
    results = list(compare_all(parser.parse_args().tree))
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
