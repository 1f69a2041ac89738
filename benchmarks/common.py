"""What the benchmarks share."""

import shutil
import subprocess
import sys
from pathlib import Path

PEERS = Path(__file__).resolve().parent / "peers"
PTRFIX = [sys.executable, "-m", "ptrfix"]
CODEGEN = Path("clang/lib/CodeGen")


def copy_codegen(tree, destination):
    """A copy of clang's CodeGen that still finds the rest of the tree's headers."""
    shutil.copytree(tree / CODEGEN, destination / CODEGEN)
    for headers in ("llvm/include", "clang/include"):
        (destination / headers).parent.mkdir(exist_ok=True)
        (destination / headers).symlink_to((tree / headers).resolve())
    return destination / CODEGEN


def run_ptrfix(*arguments, cwd):
    finished = subprocess.run([*PTRFIX, *map(str, arguments)], cwd=cwd, capture_output=True)
    if finished.returncode > 1:
        sys.exit(finished.stderr.decode())
    return finished.stdout.decode()


def llvm_config(release, *arguments):
    return subprocess.check_output([f"llvm-config-{release}", *arguments], text=True).split()
