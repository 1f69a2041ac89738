import ast
import os
import re
import shlex
import shutil
from graphlib import TopologicalSorter

import pytest
from conftest import ROOT

from ptrfix.cli.main import ptrfix
from ptrfix.rules.schema import CONDITIONS

README = (ROOT / "README.md").read_text()
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
LAYERS = [
    "cpp",
    "llvm",
    "rules",
    "index",
    "infer",
    "plan",
    "rewrite",
    "probe",
    "report",
    "workspace",
    "cli",
]
WORKSPACE_LAYERS = ["disk", "settings", "git", "finding", "compiler", "running"]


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


def imports_by_module():
    """Every import counts, also one inside a function."""
    files = {
        ".".join(path.relative_to(ROOT / "src").with_suffix("").parts): path
        for path in (ROOT / "src/ptrfix").rglob("*.py")
    }
    found = {module: set() for module in files}
    for module, path in files.items():
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom):
                assert node.level == 0, path
                found[module] |= {node.module, *(f"{node.module}.{n.name}" for n in node.names)}
            elif isinstance(node, ast.Import):
                found[module] |= {each.name for each in node.names}
    return {module: names & files.keys() for module, names in found.items()}


def part_of(module, package):
    return module.removeprefix(package).partition(".")[0] if module.startswith(package) else None


@pytest.mark.parametrize(
    ("package", "layers"), [("ptrfix.", LAYERS), ("ptrfix.workspace.", WORKSPACE_LAYERS)]
)
def test_imports_run_one_way(package, layers):
    imports = imports_by_module()
    sub_packages = {part_of(each, package) for each in imports if each.endswith(".__init__")}
    assert sub_packages - {None, "__init__"} <= set(layers)
    for module, names in imports.items():
        if (layer := part_of(module, package)) in layers:
            above = layers[layers.index(layer) + 1 :]
            assert [each for each in names if part_of(each, package) in above] == [], module


def test_the_workspace_and_the_commands_have_no_import_cycle():
    edge = ("ptrfix.workspace", "ptrfix.cli")
    imports = {name: to for name, to in imports_by_module().items() if name.startswith(edge)}
    assert set(TopologicalSorter(imports).static_order()) >= imports.keys()


def test_no_regex_has_a_possessive_group():
    """Python before 3.11.5 matches those wrongly."""
    for path in [*ROOT.glob("src/**/*.py"), *ROOT.glob("rules/*/*.toml")]:
        assert not re.search(r"(?<!\\)\)[*+?]\+", path.read_text()), path
