"""How an edited statement is laid out, and what the summary says about comments."""

import pytest
from conftest import require

from ptrfix.cpp.text.lexing import mask, remarks

HEAD = "void f(llvm::IRBuilder<> &B, llvm::AllocaInst *Slot) {\n"
LONG = '  use(B.CreateLoad(Slot, "first"), second_argument, third_argument, fourth_one);\n'
LOAD = 'B.CreateLoad(Slot->getAllocatedType(), Slot, "first")'
UNWRAPPED = f"  use({LOAD}, second_argument, third_argument, fourth_one);\n"
WRAPPED = f"  use({LOAD}, second_argument,\n      third_argument, fourth_one);\n"


def migrated(tree, body, style=None, *, line_end="\n"):
    if style is not None:
        tree.write(".clang-format", style)
    tree.write("src/a.cpp", f"{HEAD}{body}}}\n".replace("\n", line_end))
    assert tree.ptrfix("apply").returncode == 0
    return tree.read("src/a.cpp").decode()[len(HEAD) + len(line_end) - 1 : -len(line_end) - 1]


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        (None, UNWRAPPED),
        ("", WRAPPED),
        ("\ufeffBasedOnStyle: Google\r\nColumnLimit:\t80 # wide enough\r\n", WRAPPED),
        ("ColumnLimit: 0", UNWRAPPED),
        ("BasedOnStyle: Microsoft", UNWRAPPED),
        ("DisableFormat: true", UNWRAPPED),
        (
            "---\nColumnLimit: 200\n---\nLanguage: Java\n---\nLanguage: Cpp\nColumnLimit: 80",
            WRAPPED,
        ),
    ],
)
def test_the_limit_comes_from_the_clang_format_file(tree, style, expected):
    assert migrated(tree, LONG, style) == expected


def test_a_nearer_file_may_inherit(tree):
    tree.write("src/_clang-format", "BasedOnStyle: InheritParentConfig\nTabWidth: 2")
    assert migrated(tree, LONG, "ColumnLimit: 200") == UNWRAPPED


@pytest.mark.parametrize(
    "style",
    [
        "ColumnLimit: 60",
        "ColumnLimit: 50\nContinuationIndentWidth: 8",
        "BinPackArguments: false",
        "AlignAfterOpenBracket: DontAlign",
        "AlignAfterOpenBracket: AlwaysBreak",
        "UseTab: Always\nTabWidth: 4",
    ],
)
def test_clang_format_leaves_the_result_alone(tree, style):
    result = migrated(tree, LONG, style)
    formatted = tree.run(require("clang-format-22"), "--lines=2:2", "src/a.cpp", check=True).stdout
    assert result in formatted.decode()


def test_line_ends_and_tabs_are_the_file_s(tree):
    result = migrated(tree, LONG.replace("  ", "\t"), "TabWidth: 2", line_end="\r\n")
    assert result == WRAPPED.replace("  use", "\tuse").replace("\n  ", "\n\t").replace("\n", "\r\n")


def test_without_a_limit_continuation_lines_follow_their_bracket(tree):
    body = (
        '  LLVMBuildLoad(b, LLVMBuildAlloca(b, ty, ""),\n' + " " * 16 + f'R"(\n  {"x" * 80})");\n'
    )
    lines = migrated(tree, "  LLVMTypeRef ty = t;\n" + body).splitlines()
    assert lines[2:] == [" " * 17 + 'R"(', f'  {"x" * 80})");']


@pytest.mark.parametrize(
    "argument",
    [
        "CHECK(for (;;) { stop(); },\n struct ->)",
        "first, // why\n second",
        "first,\n // why\n second",
        "[&] {\n return 1; // one\n }",
        '"one "\n "two"',
        "/* a\n b */ first",
        "first // why\n",
        "\n#if A\n first\n#else\n second\n#endif\n",
    ],
)
def test_layout_changes_nothing_but_white_space(tree, argument):
    body = LONG.replace("second_argument", argument)
    result = migrated(tree, body, "ColumnLimit: 60").encode()
    expected = body.replace("(Slot", "(Slot->getAllocatedType(), Slot").encode()
    assert b"".join(mask(result).split()) == b"".join(mask(expected).split())
    assert remarks(result) == remarks(expected)


def test_a_macro_keeps_its_own_line(tree):
    body = "  TRACE_POINT\n  auto *V = B.CreateLoad(Slot);\n"
    expected = body.replace("(Slot", "(Slot->getAllocatedType(), Slot")
    assert migrated(tree, body, "ColumnLimit: 80") == expected


@pytest.mark.parametrize(
    ("style", "cause"),
    [("ColumnLimit: wide", "must be a number"), ("a: [", "not valid YAML"), ("80", "expected")],
)
def test_a_malformed_file_is_named_and_nothing_is_written(tree, style, cause):
    tree.write(".clang-format", style)
    tree.write("a.cpp", f"{HEAD}{LONG}}}\n")
    finished = tree.ptrfix("apply")
    assert finished.returncode == 2
    assert ".clang-format: " in finished.stderr.decode()
    assert cause in finished.stderr.decode()
    assert LONG in tree.read("a.cpp").decode()


def test_the_summary_names_the_comments_over_removed_casts(tree):
    tree.write(
        "a.cpp",
        f"""{HEAD}  // Load it.
  B.CreateLoad(Slot);
  // View it as bytes.
  llvm::Type *Bytes = B.getInt8PtrTy();
  B.CreateStore(Slot, B.CreateBitCast(Slot, Bytes));
  // Far away.

  B.CreateStore(Slot, B.CreateBitCast(Slot, B.getPtrTy())); // as i8*
}}
""",
    )
    listed = tree.ptrfix("apply").stderr.decode().partition("may now be untrue:\n")[2]
    assert listed.startswith("  a.cpp:4: // View it as bytes.\n  a.cpp:9: // as i8*\n\n")


def test_a_bracket_on_its_own_line_keeps_a_list_open_where_no_limit_is_set(tree):
    body = "  use(\n    B.CreateLoad(Slot),\n    1, 2\n  );\n"
    assert migrated(tree, body) == body.replace("(Slot)", "(Slot->getAllocatedType(), Slot)")
