"""What the analysis proves about the pointer of a load, before any edit.

A file in `facts/` holds cases, each a project of its own from a line `// case: NAME` on.
`// file: NAME` starts another file of the case. A load's line ends in what is expected:
`// is: CODE`, `// travels: local`, `// travels: parameter`, or `// open: PART OF THE CAUSE`.
A cause ends in `; state KEY`, or `; state nothing` if the report offers no fact.
"""

import re
from pathlib import Path

import pytest
from conftest import workspace_with

from ptrfix.cpp.control.bodies import declaration_around
from ptrfix.plan.analyst import Analyst
from ptrfix.plan.placing import as_text
from ptrfix.plan.spelling import Effort
from ptrfix.rules.templates import parse_template
from ptrfix.workspace.settings.config import Options

PRELUDES = {
    ".cpp": '#include "llvm/IR/IRBuilder.h"\nusing namespace llvm;\n',
    ".c": '#include "llvm-c/Core.h"\n',
}
LOAD_RULES = {b"CreateLoad": "pointee/untyped-load", b"LLVMBuildLoad": "c-api/untyped-access"}
MARKED_LOAD = re.compile(rb"(CreateLoad|LLVMBuildLoad)\(.*// ((?:is|travels|open):.*)")
ABOUT_OWN_CLASSES = ("lookalikes", "twins", "unnamed_calls")
POINTEE = parse_template("{pointee(pointer)}")[0].term


def sections(text, keyword):
    first, *rest = re.split(rf"^// {keyword}: (\S+)\n", text, flags=re.MULTILINE)
    return first, dict(zip(rest[::2], rest[1::2], strict=True))


CASES = {
    f"{path.name}:{name}": (path.suffix, text)
    for path in sorted(Path(__file__).with_name("facts").iterdir())
    for name, text in sections(path.read_text(), "case")[1].items()
}


def conclusion(analyst, sites):
    for effort in (each for each in Effort if Effort.LOCAL <= each < Effort.ASKED):
        answers = analyst.answers(POINTEE, sites, effort)
        for answer in (each for each in answers if not each.is_once):
            if answer.needs:
                is_threaded = any(each.slot.startswith("type ") for each in answer.needs)
                return f"travels: {'parameter' if is_threaded else 'local'}"
            return f"is: {as_text(answer.text, sites[0].value.body)}"
    cause = analyst.cause(POINTEE, sites)
    return f"open: {cause.text}; state {cause.fact or 'nothing'}" if cause else "open:"


@pytest.mark.parametrize("name", CASES)
def test_the_pointee_of_a_load(tree, name):
    check(tree, *CASES[name])


@pytest.mark.parametrize(
    "name",
    [
        each
        for each in CASES
        if each.startswith(ABOUT_OWN_CLASSES) and "// file:" not in CASES[each][1]
    ],
)
def test_a_class_in_the_librarys_namespace_is_still_the_projects(tree, name):
    suffix, text = CASES[name]
    check(tree, suffix, f"namespace llvm {{\n{text}}}\n")


def check(tree, suffix, text):
    main, others = sections(text, "file")
    files = {"ptrfix.toml": "", f"main{suffix}": main, **others}
    paths = [tree.write(n, PRELUDES.get(Path(n).suffix, "") + each) for n, each in files.items()]
    workspace = workspace_with(Options()).with_options(Options())
    project, index_of = workspace.project_for(str(tree.path)), workspace.index_for(str(tree.path))
    patterns = {rule.id: rule.pattern for rule in project.rules}
    checked = 0
    for file in (workspace.headers.read(str(each)) for each in paths):
        index_of().forget_trees()  # as a long run does between files
        unit, settings = index_of().unit(file), project.settings
        analyst = Analyst(unit, index_of, settings.facts, settings.api)
        for load in MARKED_LOAD.finditer(file.source):
            around, pattern = declaration_around(file, load.start()), patterns[LOAD_RULES[load[1]]]
            found = conclusion(analyst, analyst.originals(around, load.start(), pattern))
            kind, _, expected = load[2].decode().partition(":")
            is_named = expected.replace("llvm::", "").strip() in found.replace("llvm::", "")
            is_open = kind == "open" and found.startswith("open:") and is_named
            assert is_open or found == load[2].decode(), (file.source[slice(*around)], found)
            checked += 1
    assert checked == len(re.findall("// (is|travels|open):", text)) > 0
