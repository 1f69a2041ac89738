"""Count what a reviewer would send back in a patch for LLVM 16.

Usage: review.py LLVM_SOURCE_TREE [--patch FILE] [--list]

Without --patch it migrates clang/lib/CodeGen and llvm/lib/Transforms. Exits with 1 over a limit.
"""

import argparse
import re
import sys
from collections import Counter
from pathlib import Path

from common import CODEGEN, run_ptrfix
from unidiff import PatchSet

FOLDERS = (CODEGEN, "llvm/lib/Transforms")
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


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tree", type=Path)
    parser.add_argument("--patch", type=Path, help="count in this patch")
    parser.add_argument("--list", action="store_true", help="show each match")
    options = parser.parse_args()
    if options.patch:
        patch = PatchSet(options.patch.read_text())
    else:
        patch = PatchSet(run_ptrfix("apply", "--dry-run", "--llvm=16", *FOLDERS, cwd=options.tree))
    print(f"{patch.added} added lines in {len(patch)} files")
    is_over = False
    for name, (limit, pattern) in FAULTS.items():
        found = list(added(patch, pattern))
        print(f"{len(found):4} {name} (limit {limit})", *found * options.list, sep="\n       ")
        is_over |= len(found) > limit
    sys.exit(is_over)


if __name__ == "__main__":
    main()
