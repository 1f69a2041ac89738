"""Undo clang's own Address migration, and count how much of it each tool puts back.

Usage: accuracy.py LLVM_SOURCE_TREE [--keep DIR]    (the tree is of release 19 or later)
"""

import argparse
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from common import CODEGEN, PEERS, copy_codegen, run_ptrfix

CALL = re.compile(r"(?<=[.>])(emitRawPointer|getPointer|getBasePointer)\(((?:[^()]|\(\))*)\)")
COMMENT = re.compile(r"//.*")
COLUMNS = ("restored", "other argument", "missed", "left alone", "broken")


def calls(text):
    """Each call as (name, argument)."""
    found = CALL.findall(COMMENT.sub("", text))
    return [(name, "".join(argument.split())) for name, argument in found]


def reverted(text):
    return CALL.sub(lambda match: "getPointer()" if match[2] else match[0], text)


def outcome(upstream, result):
    if not upstream[1]:
        return "left alone" if result == upstream else "broken"
    if result == ("getPointer", ""):
        return "missed"
    # For an LValue, getPointer(CGF) and emitRawPointer(CGF) are both current.
    return "restored" if result[1] == upstream[1] else "other argument"


def score(tree, folder, verbose):
    counts = Counter()
    for original in sorted((tree / CODEGEN).rglob("*.cpp")):
        result = folder / original.relative_to(tree / CODEGEN)
        for pair in zip(calls(original.read_text()), calls(result.read_text()), strict=True):
            if pair[0] != ("getBasePointer", ""):
                counts[outcome(*pair)] += 1
            if verbose and outcome(*pair) not in ("restored", "left alone"):
                print(f"  {original.name}: upstream has {pair[0]}, ptrfix gives {pair[1]}")
    return counts


def migrate(tool, folder):
    sources = sorted(folder.rglob("*.cpp"))
    if tool == "ptrfix":
        run_ptrfix("apply", "--llvm", "19", "--select", "address", *sources, cwd=folder)
        return
    commands = {
        "ast-grep": ["scan", "--update-all", "--rule", PEERS / "ast-grep.yml"],
        "semgrep": [
            "scan",
            "--autofix",
            "--metrics=off",
            "--disable-version-check",
            "--no-git-ignore",
            "--config",
            PEERS / "semgrep.yml",
        ],
    }
    subprocess.run([tool, *commands[tool], *sources], cwd=folder, capture_output=True, check=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tree", type=Path)
    parser.add_argument("--keep", type=Path, help="work in this new folder, and leave it there")
    arguments = parser.parse_args()
    print(f"{'':10}" + "".join(f"{column:>16}" for column in COLUMNS))
    with tempfile.TemporaryDirectory() as temporary:
        for tool in ("ptrfix", "ast-grep", "semgrep"):
            if tool != "ptrfix" and not shutil.which(tool):
                print(f"{tool:10} is not installed")
                continue
            folder = copy_codegen(
                arguments.tree, (arguments.keep or Path(temporary)).resolve() / tool
            )
            for source in folder.rglob("*.cpp"):
                source.write_text(reverted(source.read_text()))
            migrate(tool, folder)
            counts = score(arguments.tree, folder, verbose=tool == "ptrfix")
            print(f"{tool:10}" + "".join(f"{counts[column]:16}" for column in COLUMNS))


if __name__ == "__main__":
    main()
