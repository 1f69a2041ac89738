import json
import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from ptrfix.workspace.running.all_files import process_files
from ptrfix.workspace.running.context import Workspace
from ptrfix.workspace.running.tasks import Task

ROOT = Path(__file__).resolve().parent.parent
OLD = b"llvm::Type *refer(llvm::Type *T) { return T->getPointerTo(); }\n"
NEW = OLD.replace(b"T->getPointerTo()", b"llvm::PointerType::getUnqual(T->getContext())")
MANUAL = b"llvm::Type *peel(llvm::Type *T) { return T->getPointerElementType(); }\n"
PTRFIX = [sys.executable, "-m", "ptrfix"]


workspace_with = cache(Workspace)


def process(path, options, source=None):
    """The outcome for one file, without a new process. `source` stands in for its content."""
    workspace = workspace_with(options)
    if source is not None:
        workspace = workspace.with_options(options, {str(path): source})
    (outcome,) = process_files([Task(str(path))], workspace)
    return outcome


def require(program):
    """A user may lack a compiler. CI may not."""
    path = shutil.which(program)
    if path is None and os.environ.get("CI"):
        pytest.fail(f"{program} is not installed")
    return path or pytest.skip(f"{program} is not installed")


def llvm_config(release, *arguments):
    command = [require(f"llvm-config-{release}"), *arguments]
    return subprocess.check_output(command, text=True).split()


class Tree:
    """A folder in which ptrfix is run as a user would run it."""

    def __init__(self, path):
        self.path = path

    def write(self, name, content):
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    def read(self, name):
        return (self.path / name).read_bytes()

    def run(self, *command, **options):
        options = {"cwd": self.path, "capture_output": True, "timeout": 300} | options
        return subprocess.run(list(map(str, command)), **options)

    def ptrfix(self, *arguments, **options):
        finished = self.run(*PTRFIX, *arguments, **options)
        assert b"Traceback" not in finished.stderr
        assert b"internal error" not in finished.stderr
        return finished

    def findings(self, *arguments, **options):
        report = self.ptrfix("check", "--output-format", "json", *arguments, **options)
        return json.loads(report.stdout)["findings"]

    def git(self, *arguments, **options):
        return self.run("git", *arguments, check=True, **options).stdout

    def commit(self):
        if not (self.path / ".git").exists():
            self.git("init", "--quiet")
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", "Save")


@pytest.fixture
def tree(tmp_path, monkeypatch):
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.invalid")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    (tmp_path / "tree").mkdir()
    return Tree(tmp_path / "tree")
