"""Migrate clang's CodeGen, rebuild it, and compare the IR that it emits for clang's own tests.

Usage: same_ir.py LLVM_SOURCE_TREE RELEASE WORK_DIR [--drop-address-spaces]

Needs lld, llvm-RELEASE-dev and libclang-RELEASE-dev. WORK_DIR keeps objects and old outputs.
Exits with 1 if a changed file does not build, or if the new compiler emits different IR.
"""

import argparse
import re
import shutil
import sys
from pathlib import Path

from common import copy_codegen, run_ptrfix
from rebuild import build_compilers, emit_the_same, runnable_tests


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tree", type=lambda text: Path(text).resolve())
    parser.add_argument("release")
    parser.add_argument("work", type=lambda text: Path(text).resolve())
    parser.add_argument("--drop-address-spaces", action="store_true", help="show that it can fail")
    parser.add_argument("--tests", default="*", help="a glob for the names of the tests to run")
    options = parser.parse_args()
    tree, release, work = options.tree, options.release, options.work

    shutil.rmtree(work / "migrated", ignore_errors=True)
    folder = copy_codegen(tree, work / "migrated")
    run_ptrfix("apply", "--llvm", release, cwd=folder)
    if options.drop_address_spaces:
        victim = folder / "CodeGenModule.cpp"
        victim.write_text(re.sub(r"DL\.getAllocaAddrSpace\(\)", "0", victim.read_text()))
    old, new = build_compilers(tree, release, folder, work, show_warnings=True)
    sys.exit(not emit_the_same(old, new, tree, runnable_tests(tree, options.tests)))


if __name__ == "__main__":
    main()
