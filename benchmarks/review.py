"""Count what a reviewer would send back in a patch for LLVM 16.

Usage: review.py LLVM_SOURCE_TREE NEW_WORK_DIR [--list] [--compile]

Migrates a copy of clang/lib/CodeGen and llvm/lib/Transforms. Exits with 1 over a limit, if a second
run changes anything, or if --compile finds a new message in Transforms. same_ir.py builds CodeGen.
"""

import argparse
import re
import shutil
import subprocess
import sys
from collections import Counter
from functools import partial
from pathlib import Path

from common import CODEGEN, copy_codegen, llvm_config, run_ptrfix
from rebuild import COMPILER, in_parallel
from unidiff import PatchSet

TRANSFORMS = "llvm/lib/Transforms"
DRY_RUN = ("apply", "--dry-run", "--llvm=16", CODEGEN, TRANSFORMS)
FLAGS = ["-std=c++17", "-fsyntax-only", "-Wall", "-Wextra"]
ARGUMENT = r"(?:[^(),]|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))*"
# Each with its limit. A match counts unless its hunk had the same text before.
FAULTS = {
    "lines over 80 columns": (5, r"(?m)^.{81,}$"),
    "bare copies": (10, r"(?m)^ *(?!return|else)[\w:]+ [*&]?\w+ =\s+(?!nullptr)[A-Za-z_]\w*;"),
    "calls made only for a context": (3, r"\w*\(?\)\s*->getContext\(\)"),
    "get(..., 0)": (15, rf"PointerType::get\({ARGUMENT},\s*0\)"),
}


def added(patch, pattern):
    for file in patch:
        for hunk in file:
            sides = (hunk.source_lines(), hunk.target_lines())
            old, new = (re.findall(pattern, "".join(e.value for e in side)) for side in sides)
            fresh = Counter(new) - Counter(old)
            yield from (f"{file.path}:{hunk.target_start}: {e.strip()}" for e in fresh.elements())


def messages(source):
    """Without their places, which the patch moves."""
    headers = ["-isystem", *llvm_config(16, "--includedir")]
    said = subprocess.run([COMPILER, *FLAGS, *headers, source], capture_output=True, text=True)
    return Counter(re.findall(r"(?:warning|error): .*", said.stderr))


def new_messages(tree, work, name):
    found = messages(work / name)
    return [f"{name}: {each}" for each in found and found - messages(tree / name)]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tree", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--list", action="store_true", help="show each match")
    parser.add_argument("--compile", action="store_true", help="needs llvm-16-dev")
    options = parser.parse_args()
    tree, work = options.tree, options.work
    copy_codegen(tree, work)
    shutil.copytree(tree / TRANSFORMS, work / TRANSFORMS)
    shutil.copy(tree / ".clang-format", work)

    text = run_ptrfix(*DRY_RUN, cwd=work)
    (work / "first.patch").write_text(text)
    subprocess.run(["patch", "--quiet", "-p1", "-i", "first.patch"], cwd=work, check=True)
    patch = PatchSet(text)
    print(f"{patch.added} added lines in {len(patch)} files")
    found = {name: (limit, [*added(patch, pattern)]) for name, (limit, pattern) in FAULTS.items()}
    again = PatchSet(run_ptrfix(*DRY_RUN, cwd=work))
    found["files that a second run changes"] = 0, [str(each) for each in again]
    if options.compile:
        names = [each.path for each in patch if re.fullmatch(rf"{TRANSFORMS}/.*\.cpp", each.path)]
        said = in_parallel(partial(new_messages, tree, work), names)
        found[f"new messages in {len(names)} files"] = 0, [e for each in said for e in each]
    for name, (limit, matches) in found.items():
        print(f"{len(matches):4} {name} (limit {limit})", *matches * options.list, sep="\n       ")
    sys.exit(any(len(matches) > limit for limit, matches in found.values()))


if __name__ == "__main__":
    main()
