"""Take the types out of Mesa's calls of LLVM's C API, and count those that ptrfix puts back.

Usage: mesa.py MESA_SOURCE_TREE WORK_DIR

Mesa is large, is written in C, and has many members with everyday names, so it also shows what
the search for writers costs. Nothing is built.
"""

import json
import re
import shutil
import sys
import time
from collections import Counter
from pathlib import Path

from common import run_ptrfix
from typed_calls import OPAQUE_TEXT, argument_spans, blank

FOLDERS = (
    *("amd/common", "amd/llvm", "amd/vulkan", "compiler/nir", "gallium/auxiliary"),
    *("gallium/drivers/llvmpipe", "gallium/drivers/radeonsi", "gallium/include", "util"),
)
TYPED_CALL = re.compile(r"\bLLVMBuild(?:Load|GEP|InBoundsGEP|StructGEP|Call)2\(")


def without_types(text):
    for call in reversed(list(TYPED_CALL.finditer(OPAQUE_TEXT.sub(blank, text)))):
        rest = text[call.end() :]
        _, (start, end), *_ = argument_spans(OPAQUE_TEXT.sub(blank, rest), 0)
        text = f"{text[: call.end() - 2]}({rest[:start]}{rest[end + 1 :]}"
    return text


def strip(tree, work):
    for folder in FOLDERS:
        shutil.copytree(tree / "src" / folder, work / "src" / folder, copy_function=shutil.copyfile)
    for header in (tree / "src/compiler").glob("*.h"):
        shutil.copyfile(header, work / "src/compiler" / header.name)
    for path in work.rglob("*.[ch]"):
        path.write_text(without_types(path.read_text("latin-1")), "latin-1")
    (work / "ptrfix.toml").touch()


def main(tree, work):
    strip(tree, work)
    start = time.perf_counter()
    report = run_ptrfix("check", "--llvm", "22", "--output-format", "json", cwd=work)
    seconds = time.perf_counter() - start
    sites = (each for each in json.loads(report)["findings"] if "untyped-access" in each["rule"])
    counts = Counter(each["status"] for each in sites)
    print(f"{counts.total()} sites in {seconds:.0f} s: {dict(counts)}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
