import json

import pytest
from conftest import OLD

from ptrfix.workspace.disk.folders import Folders

MEMBER_CALL = '#include "gen/state.h"\nauto f(State &S) { return S.cell()->getElementType(); }\n'
STATE = "struct State { llvm::PointerType *cell(); };\n"


def paths(tree, *arguments, **options):
    return [each["path"] for each in tree.findings(*arguments, **options)]


def test_the_nearest_file_decides_and_flags_win(tree):
    tree.write("ptrfix.toml", "llvm = 22")
    tree.write("old/ptrfix.toml", 'llvm = "14-19"')
    tree.write("a.cpp", OLD)
    tree.write("old/b.cpp", OLD)
    assert paths(tree) == ["a.cpp"]
    assert paths(tree, "--llvm", "19") == ["a.cpp", "old/b.cpp"]
    assert paths(tree, "--config", "old/ptrfix.toml") == []


def test_select_on_the_command_line_beats_ignore_in_the_file(tree):
    tree.write("ptrfix.toml", 'ignore = ["pointer-type"]')
    tree.write("a.cpp", OLD)
    assert paths(tree) == []
    assert paths(tree, "--select", "pointer-type/get-pointer-to") == ["a.cpp"]


def test_exclude_holds_for_named_files_but_gitignore_does_not(tree):
    tree.write("ptrfix.toml", 'exclude = ["vendor/", "*.gen.cpp"]')
    tree.write(".gitignore", "build/\n")
    tree.write("src/.gitignore", "*.cpp\n!kept.cpp\n")
    names = ["vendor/z/a.cpp", "x.gen.cpp", "build/b.cpp", "src/kept.cpp", "src/lost.cpp", "UP.CPP"]
    for name in [*names, "notes.txt"]:
        tree.write(name, OLD)
    assert paths(tree) == ["UP.CPP", "src/kept.cpp"]
    assert paths(tree, *names) == ["UP.CPP", "build/b.cpp", "src/kept.cpp", "src/lost.cpp"]


def test_extensions_replace_the_defaults(tree):
    tree.write("ptrfix.toml", 'extensions = ["mm"]')
    tree.write("a.mm", OLD)
    tree.write("b.cpp", OLD)
    assert paths(tree) == ["a.mm"]


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ("builder", b"B.getPtrTy(), B.getPtrTy()"),
        ("context", b"get(B.getContext(), 0), llvm::PointerType::get(B.getContext(), 0)"),
        ("ptrIn({context}, {space|0})", b"ptrIn(B.getContext(), 0), ptrIn(B.getContext(), 0)"),
        ("ptrIn({context}, {space})", b"ptrIn(B.getContext(), 0), ptrIn(B.getContext(), 0)"),
    ],
)
def test_pointer_style(tree, style, expected):
    tree.write("ptrfix.toml", f'pointer-style = "{style}"')
    tree.write(
        "a.cpp",
        "llvm::PointerType *ptrIn(llvm::LLVMContext &, unsigned);\n"
        "void f(llvm::IRBuilder<> &B) { g(B.getInt8PtrTy(), B.getInt1Ty()->getPointerTo()); }",
    )
    tree.ptrfix("apply")
    assert expected in tree.read("a.cpp")


@pytest.mark.parametrize(
    ("condition", "status"),
    [
        ("15 > USE_LLVM", "manual"),
        ("15 <= (USE_LLVM)", "manual"),
        ("(USE_LLVM) < 15", "manual"),
        ("USE_LLVM == 9", "manual"),
        ("140 != USE_LLVM", "manual"),
        ("USE_LLVM / 10 == 14", "manual"),
        ("USE_LLVM == 1", "fixable"),
        ("0 != USE_LLVM", "fixable"),
    ],
)
def test_a_macro_that_is_compared_with_a_release_is_a_version(tree, condition, status):
    tree.write("a.cpp", f"#if {condition}\n{OLD.decode()}#endif\n")
    assert [each["status"] for each in tree.findings()] == [status]


@pytest.mark.parametrize("way", ["flag", "config", "database", "suffix", "none"])
def test_ways_to_find_a_header(tree, way):
    tree.write("project/src/a.cpp", MEMBER_CALL)
    tree.write(
        "project/deep/down/gen/state.h" if way == "suffix" else "elsewhere/gen/state.h", STATE
    )
    tree.write("project/ptrfix.toml", 'include = ["../elsewhere"]' if way == "config" else "")
    if way == "database":
        entry = {
            "directory": str(tree.path),
            "file": "project/src/a.cpp",
            "command": "cc -I elsewhere",
        }
        tree.write("project/build/compile_commands.json", json.dumps([entry]))
    found = tree.findings("project/src/a.cpp", *(["-I", "elsewhere"] if way == "flag" else []))
    assert [each["status"] for each in found] == ([] if way == "none" else ["manual"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("exclde = []", "did you mean 'exclude'"),
        ('select = ["pointer-typ"]', "did you mean 'pointer-type'"),
        ('llvm = "new"', "not an LLVM release"),
        ('ignore = "cast"', "must be a list"),
        ('include = ["nowhere"]', "not a folder"),
        ('pointer-style = "{bulder}.ptr()"', "unknown hole"),
        ("[version-macros]\nV = true", "must be a scale"),
        ("format = 2", "needs a newer ptrfix"),
        ("llvm = ", "not valid TOML"),
    ],
)
def test_a_faulty_configuration_is_named_and_nothing_is_written(tree, text, cause):
    tree.write("ptrfix.toml", text)
    tree.write("a.cpp", OLD)
    finished = tree.ptrfix("apply")
    assert finished.returncode == 2
    assert "ptrfix.toml" in finished.stderr.decode()
    assert cause in finished.stderr.decode()
    assert tree.read("a.cpp") == OLD


@pytest.mark.parametrize(
    "pattern", ["*", "lo[r-t]t.*", "/src/**/l?st.cpp", "**/deep/", "\\lost.cpp  ", "[!k]*.cpp"]
)
def test_each_kind_of_gitignore_pattern_is_honoured(tree, pattern):
    tree.write("src/deep/lost.cpp", OLD)
    assert paths(tree) == ["src/deep/lost.cpp"]
    tree.write(".gitignore", pattern)
    assert paths(tree) == []


def test_a_folder_named_like_the_configuration_marks_no_project(tmp_path):
    (tmp_path / "ptrfix.toml").mkdir()
    assert Folders().project_root(str(tmp_path)) != str(tmp_path)


@pytest.mark.parametrize(
    ("setting", "warning"),
    [
        ("public = ['api/', 'lib/api/*.h', 'jit::Gen', 'jit::em*', '.']", ""),
        ("public = ['lib/jit']", "public: 'lib/jit' matches no source, header or name"),
        ("public = ['jit::Ge']", "public: 'jit::Ge' matches no source, header or name"),
        ("public = ['gen.hpp']", "public: 'gen.hpp' matches no source, header or name"),
        ("pointees.'Gen::emit(To)' = '{1}'", ""),
        ("pointees.'Gen::emit(to)' = '{1}'", "pointees: 'Gen::emit(to)': the project has no `to`"),
        ("pointees.'Gen::emit' = '{1}'", "pointees: 'Gen::emit': write `emit()` for a result"),
        ("pointees.'Gen::To' = '{1}'", ""),
    ],
)
def test_an_entry_that_names_nothing_gets_a_warning(tree, setting, warning):
    tree.write("ptrfix.toml", setting)
    tree.write("lib/api/gen.h", "namespace jit { struct Gen { void emit(Value *To); }; }")
    tree.write("a.cpp", OLD)
    finished = tree.ptrfix("check", "a.cpp")
    assert finished.returncode == 1
    assert finished.stderr.count(b"warning") == bool(warning)
    assert warning.encode() in finished.stderr
