"""The pointees that a user states in `ptrfix.toml`."""

from itertools import takewhile

from ptrfix.cpp import scopes, syntax
from ptrfix.cpp.cells import Storage, cell_of
from ptrfix.cpp.inference import callee
from ptrfix.cpp.methods import method_at
from ptrfix.cpp.symbols import Member
from ptrfix.index.functions import qualified_name, signature_of
from ptrfix.infer import entries, summaries
from ptrfix.infer.members import member_name
from ptrfix.infer.terms import Across, Applied, Branch, Built, Join, Receiver, Role, Term, Value
from ptrfix.rules.schema import POINTEE_PROPERTIES, Facts
from ptrfix.rules.templates import Hole


def fact_about(facts: Facts, term: Applied, value: Value) -> Term | None:
    if not facts.stated or term.name not in POINTEE_PROPERTIES:
        return None
    keys, holes = _subject(value)
    template = next((facts.stated[key] for key in keys if key in facts.stated), None)
    if template is None:
        return None
    names = [each.term.name for each in template if isinstance(each, Hole)]
    if any(name not in holes and (name.isdigit() or name == "self") for name in names):
        return None
    parts = tuple(holes.get(name) or Role(name) for name in names)
    told = parts[0] if len(template) == 1 and parts else Built(template, parts, value)
    return entries.from_entry(value, told) if entries.table_read(value) else told


def _subject(value: Value) -> tuple[list[str], dict[str, Term]]:
    """The keys that may name the value, and what fills the holes of a fact about it."""
    view, node = value.body.view, value.node
    if table := entries.table_read(value):
        keys, holes = _subject(table)
        return [f"{key}[]" for key in keys], holes
    if node.type == "call_expression":
        name, found = syntax.callee_name(node), callee(view, node)
        counted = takewhile(lambda each: "pack" not in each.type, syntax.arguments(node))
        passed = (Join(value, (Branch(value.at(each), Across()),)) for each in counted)
        holes = {str(n): each for n, each in enumerate(passed, 1)}
        keys = _qualified(_home(found), f"{name}()")
        return [*keys, f"{name}()"], {**holes, "self": Receiver(value)}
    local = scopes.local_named(view, node) if node.child_count == 0 else None
    if local and scopes.is_parameter(local) and (position := summaries.parameter_position(value)):
        function = position[0]
        declarators = (
            each.child_by_field_name("declarator") or each for each in function.parameters
        )
        holes = {
            str(n): value.at(syntax.declared_name(each)) for n, each in enumerate(declarators, 1)
        }
        owner, scope, _ = signature_of(function)
        keys = _qualified(owner or scope, f"{function.name}({local.name})")
        return [*keys, f"{qualified_name(function)}({local.name})"], {
            **holes,
            "self": Receiver(value),
        }
    cell = cell_of(view, node)
    if cell is None or cell.storage not in (Storage.MEMBER, Storage.GLOBAL):
        return [], {}
    home = cell.owner or _home(
        view.symbols.lookup(syntax.compact(node), method_at(view, node).scope)
    )
    return [*_qualified(home, cell.name), member_name(cell)], {"self": Receiver(value)}


def _home(found: Member) -> str:
    """The class or namespace that declares it, if there is just one."""
    homes = {found.owner.name} if found.owner else {"::".join(e.scope) for e in found.declarations}
    return homes.pop() if len(homes) == 1 else ""


def _qualified(home: str, name: str) -> list[str]:
    """The name under its whole class or namespace, and under each shorter end of that."""
    parts = home.split("::") if home else []
    return ["::".join([*parts[first:], name]) for first in range(len(parts))]


def counts_parameter(facts: Facts, name: Value) -> bool:
    """Whether a fact names this parameter, or a later one, by a number that would then be wrong."""
    position = summaries.parameter_position(name)
    return position is not None and any(
        isinstance(each, Hole) and each.term.name.isdigit() and int(each.term.name) > position[1]
        for key, template in facts.stated.items()
        if "(" in key and key.partition("(")[0].rpartition("::")[2] == position[0].name
        for each in template
    )
