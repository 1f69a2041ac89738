"""A name means the declaration that C++ would choose, whatever else is spelled alike."""

import pytest

PRELUDE = "struct Other { int getPointerTo(); };\nvoid f(llvm::Type *T, Other *O, Other *All[2]) {"
SITE = "use(T->getPointerTo());"
STILL_THE_PARAMETER = {
    "closed-block": f"{{ Other *T = O; }} {SITE}",
    "later": f"{{ {SITE} Other *T = O; }}",
    "finished-loop": f"for (Other *T : All) use(T); {SITE}",
    "own-range": "for (Other *T : list(T->getPointerTo())) use(T);",
    "own-capture": "auto L = [T = T->getPointerTo()] { use(T); };",
    "function-pointer": f"{{ void (*Call)(Other *T) = nullptr; {SITE} }}",
    "function-type": f"{{ std::function<void(Other *T)> Call; {SITE} }}",
    "other-lambda": f"auto L = [](Other *T) {{ use(T); }}; {SITE}",
    "member": f"struct Local {{ Other *T; }}; {SITE}",
    "broken-product": f"O * @ T(1); {SITE}",
}
HIDDEN = {
    "block": f"{{ Other *T = O; {SITE} }}",
    "second-declarator": f"{{ Other A, *T = &A; {SITE} }}",
    "read-as-product": f"{{ Other *T(pick(O)); {SITE} }}",
    "condition": f"if (Other *T = O) {{ }} else {{ {SITE} }}",
    "initializer": f"if (Other *T = O; T) {SITE}",
    "loop": f"for (Other *T = O; T;) {SITE}",
    "range": f"for (Other *T : All) {SITE}",
    "range-after-initializer": f"for (int N = 0; Other *T : All) {SITE}",
    "case": f"switch (1) {{ case 1: Other *T; {SITE} }}",
    "handler": f"try {{ }} catch (Other *T) {{ {SITE} }}",
    "lambda-parameter": f"auto L = [](Other *T) {{ {SITE} }};",
    "capture": f"auto L = [T = O] {{ {SITE} }};",
    "local-class": f"struct Local {{ void g() {{ {SITE} }} Other *T; }};",
}


@pytest.mark.parametrize("name", [*STILL_THE_PARAMETER, *HIDDEN])
def test_the_nearest_declaration_decides(tree, name):
    tree.write("a.cpp", PRELUDE + (STILL_THE_PARAMETER | HIDDEN)[name] + "}\n")
    _, use = tree.findings("--show-kept")
    if name in HIDDEN:
        assert use["message"] == "This `getPointerTo` belongs to Other."
    else:
        assert use["status"] == "fixable"
