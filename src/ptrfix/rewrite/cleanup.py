"""Find the variables whose last use an edit removes, so that the result has no new warning."""

import re
from bisect import bisect_right, insort
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.names import flow, methods, scopes
from ptrfix.cpp.names.inference import accessed_class, member_of, type_of_local
from ptrfix.cpp.names.library import Library
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import search, syntax
from ptrfix.cpp.parsing.declarations import Declaration, Kind
from ptrfix.cpp.parsing.repair import is_prefixed
from ptrfix.cpp.text.branches import Branch
from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.lexing import NAME, Span, has_word, word_offsets
from ptrfix.cpp.uses.effects import can_go
from ptrfix.cpp.uses.selection import uses_this
from ptrfix.memo import remembered
from ptrfix.rewrite.edits import Edit, Patch
from ptrfix.rewrite.feeders import feeding_statements, is_plain_container
from ptrfix.rewrite.layout import delete_statement
from ptrfix.rewrite.sight import may_be_used_unseen

_CONSTRUCTOR_ARGUMENTS = ("argument_list", "parameter_list", "initializer_list")
_MENTIONS = ("identifier", "type_identifier", "namespace_identifier", "this")
_DISCARDING = ("expression_statement", "for_statement", "comma_expression")
_BLOCK_EDGE = re.compile(rb"(?:\)|\b(?:else|do|try|const|override))\s*\{|\}(?!\s*[,)}])")
_STATEMENT_END = re.compile(rb";|\)\s*\{")


class Cleanup(NamedTuple):
    deletions: list[Edit]
    needed: list[Node]  # mentions that must stay, since their variable cannot go


def clean_up(view: View, edits: Sequence[Edit], api_names: frozenset[bytes]) -> Cleanup:
    """What `edits` leave unused. `api_names` are those that other edits in the file are about."""
    if view.in_macro:
        return Cleanup([], [])
    remains = _Remains(edits)
    needed: list[Node] = []
    settled: set[object] = set()
    is_saved: dict[object, bool] = {}  # for each variable that has to stay, by the mentions so far
    for mention in reversed(list(_dropped(view, remains.patch.edits))):
        local = _local_meant(view, mention)
        declared = local.node if local else None
        variable, branch = declared or syntax.text(mention), view.branch_at(mention.start_byte)
        if variable in is_saved:
            is_needed = not is_saved[variable]
        elif (variable, branch) in settled and not scopes.lambdas_between(view, declared, mention):
            continue
        else:
            settled.add((variable, branch))
            is_needed = not _can_lose(view, remains, mention, api_names)
        if is_needed:
            needed.append(mention)
            # A mention under an `#if` does not count for the other builds.
            is_saved[variable] = not declared or branch is view.branch_at(declared.start_byte)
    return Cleanup(remains.deletions, needed)


class _Remains:
    """What is left of a declaration after its edits, and after the deletions found so far."""

    def __init__(self, edits: Sequence[Edit]) -> None:
        self.patch = Patch(edits)
        self.deletions: list[Edit] = []  # sorted
        self._added: dict[str, list[int]] = {}
        for edit in self.patch.edits:
            for word in NAME.findall(edit.text):
                self._added.setdefault(word.decode(), []).append(edit.start)

    def has(self, node: Node) -> bool:
        return self.patch.new_offset(node.start_byte) is not None and self._stays(node.start_byte)

    def gains(self, name: str, span: Span) -> list[int]:
        """Where the edits add a mention."""
        return [at for at in self._added.get(name, ()) if span.holds(at) and self._stays(at)]

    def _stays(self, offset: int) -> bool:
        index = bisect_right(self.deletions, offset, key=lambda edit: edit.start)
        return index == 0 or self.deletions[index - 1].end <= offset


def _dropped(view: View, edits: Sequence[Edit]) -> Iterator[Node]:
    for edit in edits:
        for word in NAME.finditer(view.code, edit.start, edit.end):
            node = view.node_at(*word.span())
            if node.type in _MENTIONS or _is_field(node):
                yield node


def _is_field(name: Node) -> bool:
    access = name.parent if name.type == "field_identifier" else None
    return access is not None and not syntax.is_field(access, "function")


def _local_meant(view: View, mention: Node) -> Declaration | None:
    is_field = mention.type == "field_identifier"
    return None if is_field else scopes.find_local(view, syntax.text(mention), mention)


def _can_lose(view: View, remains: _Remains, mention: Node, api_names: frozenset[bytes]) -> bool:
    """Whether `mention` may go. If so, the declarations that go with it join `remains`."""
    name = syntax.text(mention)
    local = _local_meant(view, mention)
    if local is None or local.node is None:
        return not (
            _strands_this(view, mention, remains) or _is_last_read(view, mention, api_names)
        )
    if local.node == mention or not remains.has(local.node):
        return True
    uses = flow.uses(view, local.node)
    for function in scopes.lambdas_between(view, local.node, mention):
        captures, body = function.children[0], syntax.span(function.children[-1])
        is_captured_by_name = has_word(captures.text or b"", name) and not remains.gains(name, body)
        inside = (use for use in uses if body.holds(use.start_byte))
        reads = (use for use in inside if _is_always_compiled(view, use, function))
        if is_captured_by_name and not any(map(remains.has, reads)):
            return False
    scope = syntax.span(scopes.enclosing_scopes(view, local.node)[0])
    added = remains.gains(name, Span(local.node.end_byte, scope.end))
    if any(view.branch_at(at) is view.branch_at(local.node.start_byte) for at in added):
        return True
    if not added and _removes_local(view, remains, local, scope, uses, api_names):
        return True
    # This runs for each deletion that names the variable, so it must not list every use.
    return any(_is_read_with(view, use, mention, local.node) for use in filter(remains.has, uses))


def _removes_local(
    view: View,
    remains: _Remains,
    local: Declaration,
    scope: Span,
    uses: Sequence[Node],
    api_names: frozenset[bytes],
) -> bool:
    """Add its deletion to `remains`, if it can go with the uses that are left."""
    if statement := _removable_statement(view, local, scope):
        feeders = feeding_statements(view, uses, remains.has)
        if feeders is not None and _deletes(view, remains, [statement, *feeders], api_names):
            return True
    if not any(map(remains.has, uses)) and (edit := _as_plain_test(view, local, scope)):
        insort(remains.deletions, edit)
        return True
    return False


def _deletes(
    view: View, remains: _Remains, statements: list[Node], api_names: frozenset[bytes]
) -> bool:
    """Add the deletions to `remains`, unless they leave a name unused that has to stay."""
    before = list(remains.deletions)
    deletions = [delete_statement(view, syntax.span(each)) for each in statements]
    for each in deletions:
        insort(remains.deletions, each)
    if all(_can_lose(view, remains, inner, api_names) for inner in _dropped(view, deletions)):
        return True
    remains.deletions = before
    return False


def _is_read_with(view: View, use: Node, dropped: Node, declared: Node) -> bool:
    """Whether the use counts in every build that has the dropped mention."""
    is_capture = use.parent is not None and use.parent.type == "lambda_capture_specifier"
    if is_capture or _is_only_written(use) or _may_be_left_out(view, use, declared):
        return False
    return view.branch_at(use.start_byte) in view.branch_at(dropped.start_byte).lineage()


def _is_only_written(use: Node) -> bool:
    """As compilers count it, `x += 1` and `++x` read nothing unless their result is used."""
    use = syntax.with_parentheses(use)
    change = use.parent
    if change and syntax.is_field(use, "argument") and _is_part(change):
        return _is_only_written(change)
    if change is None or change.type not in ("assignment_expression", "update_expression"):
        return False
    if change.type == "assignment_expression" and not syntax.is_field(use, "left"):
        return False
    user = syntax.with_parentheses(change).parent
    return syntax.operator(change) == "=" or user is None or user.type in _DISCARDING


def _is_part(node: Node) -> bool:
    return node.type == "subscript_expression" or syntax.operator(node) == "."


def _is_always_compiled(view: View, use: Node, declared: Node) -> bool:
    is_same_branch = view.branch_at(use.start_byte) is view.branch_at(declared.start_byte)
    return is_same_branch and not _may_be_left_out(view, use, declared)


def _may_be_left_out(view: View, use: Node, declared: Node) -> bool:
    return any(
        flow.may_be_left_out(view, outer) and not syntax.holds(outer, declared)
        for outer in syntax.ancestors(use)
    )


def _as_plain_test(view: View, local: Declaration, scope: Span) -> Edit | None:
    """`if (auto *x = dyn_cast<T>(y))` becomes `if (isa<T>(y))`."""
    declaration, call = syntax.statement_of(local.node or view.root), local.value
    clause, lists = declaration.parent, view.symbols.library.lists
    if clause is None or clause.type != "condition_clause" or call is None:
        return None
    is_downcast = syntax.callee_name(call) in lists["downcast"]
    if not is_downcast or may_be_used_unseen(view, scope, local.name):
        return None
    start, name, (test,) = (
        declaration.start_byte,
        syntax.last_name(call.children[0]),
        lists["class-test"],
    )
    if view.source[start : name.end_byte] != view.code[start : name.end_byte]:
        return None  # a comment or a string would be lost
    sibling = view.code[call.start_byte : name.start_byte].decode("latin-1") + test
    found = view.symbols.lookup(sibling, methods.method_at(view, call).scope).declarations
    if found and all(each.described for each in found) and not syntax.receiver(call):
        return Edit(start, name.end_byte, sibling.encode("latin-1"))
    return Edit(start, call.start_byte, b"")


def _removable_statement(view: View, local: Declaration, scope: Span) -> Node | None:
    if local.node is None or local.kind is not Kind.VARIABLE:
        return None
    statement = syntax.statement_of(local.node)
    if statement.type != "declaration" or len(statement.children_by_field_name("declarator")) > 1:
        return None
    if statement.parent is None or statement.parent.type != "compound_statement":
        return None
    if may_be_used_unseen(view, scope, local.name) or is_prefixed(view.code, statement):
        return None
    sizes = (each.child_by_field_name("size") for each in syntax.ancestors(local.node))
    has_effects = not all(can_go(view, each) for each in (local.value, *sizes) if each)
    if has_effects or view.directives_in(syntax.span(statement)):
        return None
    declared = type_of_local(view, local)
    is_plain = local.type is not None and (local.type.pointers or local.type.reference)
    if is_plain or (declared and (declared.pointers or declared.is_builtin)):
        return statement
    if is_plain_container(view, declared):
        return statement
    # A library object that is only copied from a getter has no constructor worth running.
    is_copied = local.value is not None and local.value.type not in _CONSTRUCTOR_ARGUMENTS
    is_described = declared is not None and declared.name in view.symbols.library.bases
    return statement if is_described and is_copied else None


def _strands_this(view: View, mention: Node, remains: _Remains) -> bool:
    """Whether a lambda that captures `this` by name loses its last use of a member."""
    crossed = scopes.lambdas_between(view, None, mention)
    return any(
        has_word(function.children[0].text or b"", "this")
        and uses_this(view, mention)
        and not any(
            uses_this(view, n) and remains.has(n) and _is_always_compiled(view, n, function)
            for n in syntax.descendants(function.children[-1])
        )
        for function in crossed
    )


def _is_last_read(view: View, mention: Node, api_names: frozenset[bytes]) -> bool:
    """Whether a private field or a file's own global is used only where an edit may reach."""
    symbols, name = view.symbols, syntax.text(mention)
    whole = syntax.with_qualifiers(mention)
    is_no_variable = syntax.is_field(whole, "function") or syntax.is_field(whole, "name")
    # A variable that a rule is about is meant to lose its uses.
    is_no_variable |= mention.type not in ("identifier", "field_identifier")
    if is_no_variable or mention.text in api_names:
        return False
    holder = b"this->"
    if (access := mention.parent) and access.type == "field_expression" and _is_field(mention):
        found = member_of(view, accessed_class(view, access), name)
        holder = view.code[access.start_byte : mention.start_byte]
    else:
        found = symbols.lookup(syntax.compact(whole), methods.method_at(view, mention).scope)
    if not any(each.kind is Kind.VARIABLE and not each.described for each in found.declarations):
        return False
    main, word = symbols.includes.main, name.encode("latin-1")
    files = {main}
    if found.owner is None:
        if not search.declarations(main, name):
            return False
    elif defined := symbols.definition(found.owner.name):
        file, block = defined
        declared_at = next(word_offsets(file.outline.code, word, block.start), block.start)
        if file.outline.access_at(block, declared_at) != "private":
            return False
        files.add(file)
    around = set(view.branch_at(mention.start_byte).lineage())
    return not any(
        each.parent is None or each is file.include_guard or each in around
        for file in files
        for each in _branches_using(file, word, holder, api_names, symbols.library)
    )


@remembered
def _branches_using(
    file: SourceFile, word: bytes, holder: bytes, api_names: frozenset[bytes], library: Library
) -> set[Branch]:
    """By its bare name, or after `holder`. Another object's member may be a namesake."""
    code, found = file.masked, set()
    variable = re.compile(rb"[\w>](?<!return)[\s*&]+%s\b|,\s*\*%s\s*[,;=]" % (word, word))
    declares = re.compile(rb"%s|%s\s*[({]" % (variable.pattern, word))
    may_go, emits = library.pattern("statement-may-go"), library.pattern("emits", r"(?:\.|->){}")
    for at in (each for each in word_offsets(code, word) if file.branches.at(each) not in found):
        statement, is_bare = _statement_around(code, at), not code.endswith((b".", b"->"), 0, at)
        if declares.search(statement) or not (is_bare or code.endswith((holder, b"this->"), 0, at)):
            continue
        is_emitting = emits.match(code[at + len(word) : at + len(word) + 60].decode("latin-1"))
        if not (is_emitting or api_names.isdisjoint(NAME.findall(statement))):
            continue
        is_outside = not file.outline.block_at(at)[1]  # of any function
        is_shadowed = is_bare and variable.search(code, file.outline.declaration_at(at).start, at)
        stays = is_emitting or not may_go.search(statement.decode("latin-1"))
        if is_outside or (stays and not is_shadowed):
            found.add(file.branches.at(at))
    return found


def _statement_around(code: bytes, at: int) -> bytes:
    """With any braced lists in it."""
    after = code.rfind(b";", 0, at) + 1
    start = max((each.end() for each in _BLOCK_EDGE.finditer(code, after, at)), default=after)
    end = _STATEMENT_END.search(code, at)
    return code[start : end.end() if end else None]
