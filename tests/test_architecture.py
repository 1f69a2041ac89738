"""The invariants that docs/architecture.md states about the code itself."""

import ast
import re
import tomllib
from graphlib import TopologicalSorter

import pytest
from conftest import ROOT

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
CPP_LAYERS = ["text", "parsing", "names", "uses", "control"]
WORKSPACE_LAYERS = ["disk", "settings", "git", "finding", "compiler", "running"]
SOURCES = sorted((ROOT / "src/ptrfix").rglob("*.py"))
EDGE = {"workspace", "cli"}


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
    ("package", "layers"),
    [("ptrfix.", LAYERS), ("ptrfix.cpp.", CPP_LAYERS), ("ptrfix.workspace.", WORKSPACE_LAYERS)],
)
def test_imports_run_one_way(package, layers):
    imports = imports_by_module()
    sub_packages = {part_of(each, package) for each in imports if each.endswith(".__init__")}
    assert sub_packages - {None, "__init__"} <= set(layers)
    for module, names in imports.items():
        if (layer := part_of(module, package)) in layers:
            above = layers[layers.index(layer) + 1 :]
            assert [each for each in names if part_of(each, package) in above] == [], module


def test_no_modules_import_each_other():
    imports = imports_by_module()
    assert set(TopologicalSorter(imports).static_order()) >= imports.keys()


def test_the_code_map_lists_the_packages_in_their_order():
    page = (ROOT / "docs/architecture.md").read_text()
    assert re.findall(r"^### `(\w+)`", page, re.MULTILINE) == LAYERS


def test_only_the_edge_reads_writes_or_runs_anything():
    does_io = re.compile(
        r"\b(?:subprocess|shutil|tempfile|print\(|open\(|\.(?:read|write)_(?:text|bytes))"
    )
    core = (each for each in SOURCES if EDGE.isdisjoint(each.relative_to(ROOT).parts))
    assert [each.name for each in core if does_io.search(each.read_text())] == []


def test_no_string_in_the_code_names_a_class_of_llvm_or_clang():
    tables = [tomllib.loads(each.read_text()) for each in ROOT.glob("rules/api/*.toml")]
    classes = (each["name"] for table in tables for each in table.get("class", ()))
    owned = [each for each in classes if each.startswith(("llvm::", "clang::"))]
    # A name of one word, such as `Type`, is plain English too.
    compound = (each.rpartition("::")[2] for each in owned)
    names = [*owned, *(each for each in compound if re.search("[a-z][A-Z]|[A-Z]{2}", each))]
    assert "llvm::Value" in names
    for path in SOURCES:
        nodes = list(ast.walk(ast.parse(path.read_text())))
        docstrings = {each.value for each in nodes if isinstance(each, ast.Expr)}
        texts = [str(n.value) for n in nodes if isinstance(n, ast.Constant) and n not in docstrings]
        assert re.findall(rf"\b(?:{'|'.join(names)})\b", " ".join(texts)) == [], path


def test_a_global_cache_holds_nothing_about_a_project():
    """Its keys are plain text, so it cannot keep a file, a view or an answer about one alive."""
    for path in SOURCES:
        for node in ast.parse(path.read_text()).body:
            decorators = map(ast.unparse, getattr(node, "decorator_list", ()))
            if any(re.match(r"(?:functools\.)?(?:lru_)?cache\b", each) for each in decorators):
                keys = {ast.unparse(each.annotation) for each in node.args.args}
                assert keys <= {"str", "bytes"}, (path, node.name)


def test_no_regex_has_a_possessive_group():
    """Python before 3.11.5 matches those wrongly."""
    for path in [*ROOT.glob("src/**/*.py"), *ROOT.glob("rules/*/*.toml")]:
        assert not re.search(r"(?<!\\)\)[*+?]\+", path.read_text()), path
