"""Productions for the statements that front ends are made of."""

from .expressions import consume, fresh_pointer, is_plain_data, use, use_the_rest
from .shapes import PAIR, ROW, pointer_to, record


def new_pointer(block, shape=None):
    shape = shape or block.pointer_shape()
    return block.declare("Value", shape, block.pointer(shape))


def writable(block, sort="Value"):
    """A local. Members and globals carry the program's tag."""
    found = block.find(sort, lambda each: each.is_writable and block.program.tag not in each.name)
    if found or sort == "Value":
        return found or new_pointer(block)
    shape = block.data_shape()
    return block.declare("Type", shape, block.type(shape))


def assign(block, variable):
    block.write(f"{variable.name} = {block.value_for(variable)};")


def body(block, assigned=None):
    start = len(block.variables)
    if assigned:
        assign(block, assigned)
    if not assigned or block.program.chance(0.3):
        block.statements(1)
    use_the_rest(block, start)


def access(block):
    use(block, block.find("Value") or new_pointer(block))


def definition(block):
    shape = block.pointer_shape()
    if block.program.is_c or block.program.chance(0.75):
        new_pointer(block, shape)
    elif is_plain_data(shape) and block.program.chance(0.5):
        slot = block.spell("alloca", block.type(shape.inner))
        block.declare("Value", shape, slot, "llvm::AllocaInst *")
    else:
        block.declare("Value", shape, block.pointer(shape), "auto *")


def access_on_the_spot(block):
    shape = block.pointer_shape()
    consume(block, block.pointer(shape), shape)


def current_code(block):
    """Accesses that name their type already, and must stay as they are."""
    shape = block.data_shape()
    name = block.read(block.declare("Type", shape, block.type(shape)))
    slot = block.declare("Value", pointer_to(shape), block.spell("alloca", name))
    block.write(block.spell("store", block.spell("default value", name), slot.name) + ";")
    block.write(block.spell("typed load", name, slot.name) + ";")


def clear(block):
    variable = block.find("Value", lambda each: each.shape.inner.kind != "function")
    if not variable:
        return False
    zero = block.spell("default value", block.spell("pointee", block.read(variable)))
    return block.write(block.spell("store", zero, variable.name) + ";")


def spill(block):
    variable = block.find("Value") or new_pointer(block)
    value = block.spell("alloca", block.spell("type of", block.read(variable)))
    slot = block.declare("Value", pointer_to(variable.shape), value)
    block.write(block.spell("store", variable.name, slot.name) + ";")


def merge(block):
    shape = pointer_to(block.data_shape())
    name = block.read(block.declare("Type", shape.inner, block.type(shape.inner)))
    first, second = (
        block.read(block.declare("Value", shape, block.spell("alloca", name))) for _ in range(2)
    )
    if block.program.chance(0.5):
        block.declare("Value", shape, block.spell("select", first, second))
        return
    phi_type = block.program.pick([block.spell("type of", first), block.spell("pointer", name)])
    declared_as = None if block.program.is_c else "llvm::PHINode *"
    phi = block.declare("Value", shape, block.spell("phi", phi_type), declared_as)
    block.write(*(block.spell("incoming", phi.name, each) + ";" for each in (first, second)))


def argument(block):
    """The parameter of a function that is made on the spot."""
    shape = pointer_to(block.data_shape())
    parameters = block.listed("Type", block.type(shape))
    function = block.spell("declare", block.spell("function", block.spell("i64"), parameters))
    name = block.program.local_name("Fn")
    is_c = block.program.is_c
    block.write(f"{'LLVMValueRef ' if is_c else 'llvm::Function *'}{name} = {function};")
    block.declare("Value", shape, f"LLVMGetParam({name}, 0)" if is_c else f"{name}->getArg(0)")


def reassignment(block):
    variable = writable(block)
    use(block, variable)
    assign(block, variable)
    use(block, variable)


def branch(block):
    with block.nested(f"if ({block.condition()})"):
        body(block)
        if block.jumps and block.program.chance(0.3):
            block.write(block.program.pick(block.jumps))


def declare_unset(block):
    """Declared, but out of scope for the productions until each path has set it."""
    initial = block.program.pick([None, block.spell("null")])
    block.declare("Value", block.pointer_shape(), initial)
    return block.variables.pop()


def branches_that_define(block):
    variable = declare_unset(block)
    for opening in (f"if ({block.condition()})", "else"):
        with block.nested(opening):
            body(block, variable)
    block.add(variable)


def branch_that_overrides(block):
    variable = writable(block, block.program.pick(["Value", "Value", "Type"]))
    value = block.value_for(variable)
    block.write(f"if ({block.condition()})", f"  {variable.name} = {value};")
    use(block, variable)


def switch(block):
    variable = declare_unset(block)
    values = [block.value_for(variable) for _ in range(3)]
    with block.nested(f"switch ({block.reach['Flags']} % 4)"):
        for label, value in zip(["case 0:", "case 1: case 2:", "default:"], values, strict=True):
            block.write(label, f"  {variable.name} = {value};")
            if block.program.chance(0.9):
                block.write("  break;")
    block.add(variable)


def loop(block):
    carried = writable(block) if block.program.chance(0.4) else None
    count = block.program.local_name("Round")
    opening, closing = block.program.pick(
        [
            (f"for (unsigned {count} = 0; {count} < {block.reach['Flags']} % 3; ++{count})", "}"),
            (f"for (int {count} = 0; {count} < 2; {count}++)", "}"),
            ("while (choose())", "}"),
            ("do", "} while (choose());"),
        ]
    )
    with block.nested(opening, closing, [*block.jumps, "break;", "continue;"]):
        start = len(block.variables)
        if carried:
            use(block, carried)
            use_the_rest(block, start)
        body(block, carried)
    if carried:
        use(block, carried)


def descent(block):
    """A pointer that some paths move into a part of its pointee, so that its shape varies."""
    shape = pointer_to(block.program.pick([PAIR, record(ROW, PAIR), record(PAIR, PAIR)]))
    name = block.read(block.declare("Value", shape, block.pointer(shape)))
    block.variables.pop()
    inner = block.spell("field", name, 1)
    with block.nested(f"if ({block.condition()})"):
        if block.program.chance(0.3):
            inner = block.read(block.declare("Value", pointer_to(shape.inner.parts[1]), inner))
        block.write(f"{name} = {inner};", block.spell("load", name) + ";")
    block.write(block.spell("load", name) + ";")


def checked_assignment(block):
    variable = declare_unset(block)
    failure = block.program.pick(block.jumps) or "abort();"
    block.write(f"if (!({variable.name} = {block.value_for(variable)}))", f"  {failure}")
    block.add(variable)


def checked_by_macro(block):
    def define():
        name = f"SET_OR_DIE_{block.program.tag}"
        block.program.macros.append(
            f"#define {name}(target, value) \\\n"
            "  do { \\\n    if (!((target) = (value))) \\\n      abort(); \\\n  } while (0)"
        )
        return name

    variable = declare_unset(block)
    value = fresh_pointer(block, variable.shape)
    block.write(f"{block.program.once('set or die', define)}({variable.name}, {value});")
    block.add(variable)


def local_lambda(block):
    if block.program.is_c:
        return False
    name = block.program.local_name("Emit")
    with block.nested(f"auto {name} = [&]()", "};", jumps=["return;"]):
        body(block)
    block.statements(1)
    return block.write(f"{name}();")


def effect(block):
    block.write(f"{block.note()};")


STATEMENTS = {
    access: 20,
    definition: 30,
    access_on_the_spot: 4,
    current_code: 3,
    clear: 4,
    spill: 3,
    merge: 4,
    argument: 2,
    reassignment: 4,
    branch: 7,
    branches_that_define: 5,
    branch_that_overrides: 3,
    switch: 2,
    loop: 5,
    descent: 2,
    checked_assignment: 4,
    checked_by_macro: 1,
    local_lambda: 3,
    effect: 3,
}
