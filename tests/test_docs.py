import os
import re
import shlex
import shutil

import pytest
from conftest import ROOT

from ptrfix.cli.main import ptrfix
from ptrfix.rules.schema import CONDITIONS

README = (ROOT / "README.md").read_text()
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_first_command_prints_the_patch_that_follows_it(tree):
    for name in ("src", "rules", "examples"):
        shutil.copytree(ROOT / name, tree.path / name)
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, tree.path)
    finished = tree.run("bash", "-c", blocks(README, "sh")[0], env=os.environ | {"PYTHONPATH": ""})
    assert finished.returncode == 0
    assert finished.stdout.decode() == blocks(README, "diff")[0]


def test_the_usage_commands_run(tree):
    shutil.copytree(ROOT / "examples/demo", tree.path, dirs_exist_ok=True)
    commands = [shlex.split(line, comments=True) for line in blocks(README, "sh")[2].splitlines()]
    assert [tree.ptrfix(*words[1:]).returncode for words in commands] == [1, 1, 0, 0]


@pytest.mark.parametrize("name", ["configuration.md", "migrating.md", "pointees.md"])
def test_the_example_configurations_load(tree, name):
    for text in blocks((ROOT / "docs" / name).read_text(), "toml"):
        tree.write("ptrfix.toml", text)
        assert tree.ptrfix("check").returncode == 0


def test_every_flag_and_condition_is_documented():
    manual = "".join(page.read_text() for page in PAGES)
    flags = [each.opts[0] for command in ptrfix.commands.values() for each in command.params]
    words = [each for each in flags if each.startswith("-")] + [f"`{each}(" for each in CONDITIONS]
    assert [each for each in words if each not in manual] == []


def test_links_lead_somewhere():
    links = [
        page.parent / to for page in PAGES for to in re.findall(r"\]\(([^)#]+)", page.read_text())
    ]
    assert [each for each in links if not each.exists()] == []
