"""Productions for types and pointers within one function, and the sites that consume a pointer."""

from .block import REPEATABLE
from .shapes import SCALAR, pointer_to


def spelled_type(block, shape):
    program = block.program
    if shape == SCALAR:
        return block.spell("scalar")
    if shape.parts == (SCALAR,) and shape.kind == "pointer" and program.chance(0.15):
        return block.spell("byte pointer", shape.space)
    parts = [block.type(part) for part in shape.parts]
    if shape.kind == "pointer":
        return pointer_type(block, parts[0], shape.space)
    if shape.kind == "array":
        return block.spell("array", parts[0], program.pick([2, 4, 16]))
    if shape.kind == "function":
        return block.spell("function", parts[0], block.listed("Type", block.spell("i64")))
    is_named = not program.is_c and program.chance(0.25)
    return block.spell("named record" if is_named else "record", block.listed("Type", *parts))


def pointer_type(block, pointee, space):
    return block.spell("pointer in space" if space else "pointer", pointee, space)


def known_type(block, shape):
    variable = block.find("Type", lambda each: each.shape == shape)
    return block.read(variable) if variable else False


def named_type(block, shape):
    return block.read(block.declare("Type", shape, spelled_type(block, shape)))


def asked_type(block, shape):
    if variable := block.find("Value", lambda each: each.shape.inner == shape):
        return block.spell("pointee", block.read(variable))
    variable = block.find("Type", lambda each: each.shape == pointer_to(shape))
    return block.spell("element", block.read(variable)) if variable else False


def either_type(block, shape):
    return f"({block.condition()} ? {spelled_type(block, shape)} : {spelled_type(block, shape)})"


def type_with_effect(block, shape):
    return f"({block.note()}, {block.type(shape)})"


def type_from_macro(block, shape):
    if shape != SCALAR:
        return False
    name = block.program.name("Word").upper().replace("_P", "_p")
    block.program.macros.append(f"#define {name} {block.spell('scalar')}")
    return name


def fresh_pointer(block, shape):
    if shape.space:
        return from_integer(block, shape)
    kind = "declare" if shape.inner.kind == "function" else "alloca"
    return block.spell(kind, block.type(shape.inner))


def is_plain_data(shape):
    return not shape.space and shape.inner.kind != "function"


def global_pointer(block, shape):
    return is_plain_data(shape) and block.spell("global", block.type(shape.inner))


def from_integer(block, shape):
    return block.spell("from integer", block.type(shape))


def known_pointer(block, shape):
    variable = block.find("Value", lambda each: each.shape == shape)
    return block.read(variable) if variable else False


def cast_pointer(block, shape):
    source = block.find("Value") or block.declare(
        "Value", pointer_to(SCALAR), fresh_pointer(block, pointer_to(SCALAR))
    )
    kind = "cast" if source.shape.space == shape.space else "cast across spaces"
    return block.spell(kind, block.read(source), block.type(shape))


def offset_pointer(block, shape):
    return shape.inner.kind != "function" and block.spell("offset", block.pointer(shape))


def either_pointer(block, shape):
    first, second = (block.declare("Value", shape, block.pointer(shape)) for _ in range(2))
    return f"({block.condition()} ? {block.read(first)} : {block.read(second)})"


def step(block, pointer, shape):
    """One site on the pointer, and the shape of its result."""
    pointee = shape.inner
    if pointee.kind == "function":
        if not REPEATABLE.fullmatch(pointer):
            pointer = block.read(block.declare("Value", shape, pointer))
        return block.spell("call", pointer), pointee.inner
    if block.program.chance(0.12):
        return block.spell("offset", pointer), shape
    if pointee.kind == "record" and block.program.chance(0.9):
        index = block.program.pick([0, 1])
        return block.spell("field", pointer, index), pointer_to(pointee.parts[index], shape.space)
    if pointee.kind == "array":
        indices = block.listed("Value", block.spell("zero"), block.reach["N"])
        return block.spell("index", pointer, indices), pointer_to(pointee.inner, shape.space)
    return block.spell("load", pointer), pointee


def consume(block, value, shape):
    """Follows a pointer through a chain of sites, down to a value that is not one."""
    while shape.kind == "pointer":
        value, shape = step(block, value, shape)
        if shape.kind == "pointer" and block.program.chance(0.7):
            value = block.read(block.declare("Value", shape, value))
    block.write(f"{value};")


def use(block, variable):
    name = block.read(variable)
    if variable.sort == "Value":
        consume(block, name, variable.shape)
    elif variable.shape.kind == "pointer":
        consume(block, block.spell("from integer", name), variable.shape)
    else:
        kind = "declare" if variable.shape.kind == "function" else "alloca"
        slot = block.declare("Value", pointer_to(variable.shape), block.spell(kind, name))
        use(block, slot)


def use_the_rest(block, since=0):
    """Real code has no idle variables, and an idle one could hide a wrong type."""
    for variable in block.variables[since:]:
        if variable in block.unused:
            use(block, variable)


TYPES = {
    spelled_type: 45,
    known_type: 60,
    named_type: 25,
    asked_type: 5,
    type_from_macro: 3,
    either_type: 2,
    type_with_effect: 1,
}
POINTERS = {
    fresh_pointer: 50,
    known_pointer: 12,
    cast_pointer: 18,
    global_pointer: 7,
    from_integer: 5,
    offset_pointer: 5,
    either_pointer: 2,
}
