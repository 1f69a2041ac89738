"""What an edit writes means the library's thing, whatever else has that name."""

import pytest

HEAD = '#include "llvm/IR/IRBuilder.h"\nusing namespace llvm;\n'
SITE = "auto f(LLVMContext &C) { return Type::getInt8PtrTy(C); }\n"


def migrated(tree, code, *flags):
    tree.write("a.cpp", code)
    tree.ptrfix("apply", *flags)
    return tree.read("a.cpp").decode()


def test_a_name_is_bare_where_nothing_rivals_it(tree):
    assert "return PointerType::getUnqual(C)" in migrated(tree, HEAD + SITE)


@pytest.mark.parametrize(
    "rival",
    [
        "using namespace unseen;",
        "enum Kind { IntegerKind, PointerType };",
        "#define TYPE(Name) class Name##Type;\nTYPE(Pointer)",
        "void visit(struct PointerType *);",
    ],
)
def test_a_rival_keeps_the_qualifier(tree, rival):
    assert "return llvm::PointerType::getUnqual(C)" in migrated(tree, f"{HEAD}{rival}\n{SITE}")


def test_a_use_of_the_bare_name_shows_that_an_unseen_namespace_lacks_it(tree):
    code = f"{HEAD}using namespace unseen;\nPointerType *Kept;\n{SITE}"
    assert "return PointerType::getUnqual(C)" in migrated(tree, code)


def test_a_using_in_a_later_header_does_not_count(tree):
    tree.write("late.h", "using namespace llvm;\n")
    site = "auto f(llvm::LLVMContext &C) { return llvm::Type::getInt8PtrTy(C); }\n"
    code = f'#include "llvm/IR/Type.h"\n{site}#include "late.h"\nType *A, *B;\nValue *V, *W;\n'
    assert "return llvm::PointerType::getUnqual(C)" in migrated(tree, code)


def test_a_macro_keeps_its_leading_colons(tree):
    code = '#include "llvm/IR/Type.h"\n#define TEXT(C) ::llvm::Type::getInt8PtrTy(C)\n'
    assert " ::llvm::PointerType::getUnqual(C)" in migrated(tree, code)


@pytest.mark.parametrize(
    ("builder", "site", "unwanted"),
    [
        ("{ int getContext(); }", "PointerType::get(T, 0)", "B.getContext()"),
        (
            "{ Value *getInt8Ty(); }",
            "B.CreateLoad(B.CreateBitCast(V, B.getInt8PtrTy()))",
            "B.getInt8Ty()",
        ),
    ],
)
def test_a_builder_may_hide_a_method(tree, builder, site, unwanted):
    code = f"{HEAD}struct Own : IRBuilder<> {builder};\n"
    code += f"auto f(Own &B, Type *T, Value *V) {{ T->dump(); return {site}; }}\n"
    after = migrated(tree, code)
    assert site not in after
    assert unwanted not in after


@pytest.mark.parametrize(
    ("code", "release"),
    [
        (
            "class Own : IRBuilder<> { public: using IRBuilder<>::CreateGlobalStringPtr; };\n"
            'Value *f(Own &B) { return B.CreateGlobalStringPtr("x"); }',
            "22",
        ),
        (
            "int mangle(Type *);\nint mangle(FunctionType *);\nint f(CallInst *I) {\n"
            "  return mangle(I->getCalledOperand()->getType()->getPointerElementType());\n}",
            "22",
        ),
        ("void f(AllocaInst *A) { (A->getType()->getPointerElementType()); }", "22"),
        ("Type *f(const Type *T) { return T->getPointerTo(); }", "14-20"),
    ],
)
def test_a_site_stays_if_its_replacement_would_not_fit(tree, code, release):
    assert migrated(tree, f"{HEAD}{code}\n", "--llvm", release) == f"{HEAD}{code}\n"
    assert [each["status"] for each in tree.findings("--llvm", release)] == ["manual"]
