"""Time `ptrfix apply --dry-run` beside ast-grep, and check the ratios that ptrfix promises.

Usage: speed.py LLVM_SOURCE_TREE    (needs ast-grep and ripgrep on the path)
"""

import argparse
import os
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
STATEMENT = "  All.push_back(B.CreateLoad(T->getPointerTo(), All.back()));\n"
HEAD = "void f{}(llvm::IRBuilder<> &B, llvm::Type *T, std::vector<llvm::Value *> &All) {{\n"


def measure(command, folder):
    """The seconds that one run takes, and the peak megabytes of its largest process."""
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    _, _, usage = os.wait4(subprocess.Popen(command, cwd=folder, **quiet).pid, 0)
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def compare(label, ours, theirs, folder, runs, limit=None):
    """The best of `runs`, taken in turns."""
    rounds = [(measure(ours, folder), measure(theirs, folder)) for _ in range(runs)]
    mine, other = (min(each[side][0] for each in rounds) for side in (0, 1))
    peak = max(each[0][1] for each in rounds)
    verdict = (
        ""
        if limit is None
        else f"(at most {limit}x: {'met' if mine <= limit * other else 'MISSED'})"
    )
    print(f"{label:34}{mine:7.2f} s /{other:6.2f} s ={mine / other:6.2f}x {peak:5.0f} MB {verdict}")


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
        compare(f"ten times the {label}", many, few, folder, 3, limit=12)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tree", type=Path)
    tree = parser.parse_args().tree
    both, largest = ["llvm", "clang"], str(CODEGEN / "CGOpenMPRuntime.cpp")
    pipeline = f"rg -l -t cpp -t c '{NAMES}' llvm clang | xargs {shlex.join(AST_GREP)}"
    compare("llvm/ and clang/ : ast-grep", [*DRY_RUN, *both], [*AST_GREP, *both], tree, 3, 0.5)
    compare("llvm/ and clang/ : rg | ast-grep", [*DRY_RUN, *both], ["sh", "-c", pipeline], tree, 1)
    compare(
        "CGOpenMPRuntime.cpp : ast-grep", [*DRY_RUN, largest], [*AST_GREP, largest], tree, 21, 3
    )
    compare(
        "no candidate : imports", [*DRY_RUN, "llvm/lib/Support/MD5.cpp"], IMPORTS, tree, 21, 1.5
    )
    with tempfile.TemporaryDirectory() as temporary:
        compare_growth(Path(temporary))
    seconds, peak = measure(DRY_RUN, tree)
    print(f"{'the whole monorepo':34}{seconds:7.2f} s {peak:25.0f} MB")


if __name__ == "__main__":
    main()
