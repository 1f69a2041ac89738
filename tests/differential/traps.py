"""Productions that change a pointer or its type where a careless reader would not look."""

from . import functions
from .block import Variable
from .expressions import fresh_pointer, from_integer, is_plain_data, use, use_the_rest
from .shapes import SCALAR, pointer_to
from .statements import body, writable


def victim(block):
    """A variable to write, and a pointer that shows whether the write was understood."""
    if block.program.chance(0.6):
        variable = writable(block)
        return variable, variable
    shape = block.data_shape()
    source = block.declare("Type", shape, block.type(shape))
    if block.program.chance(0.5):
        value = block.spell("alloca", block.read(source))
    else:
        raw = fresh_pointer(block, pointer_to(SCALAR))
        value = block.spell("cast", raw, block.spell("pointer", block.read(source)))
    return source, block.declare("Value", pointer_to(shape), value)


def trap(write):
    """Makes a production from one way to write `value` to `variable`."""

    def production(block):
        variable, witness = victim(block)
        write(block, variable, block.value_for(variable))
        use(block, witness)
        if variable != witness:
            use(block, variable)

    return production


def in_cpp(production):
    return lambda block: not block.program.is_c and production(block)


def directly(block, variable, value):
    block.write(f"{variable.name} = {value};")


def through_pointer(block, variable, value):
    alias = block.program.local_name("Where")
    block.write(f"{block.spell(variable.sort)}*{alias} = &{variable.name};", f"*{alias} = {value};")
    block.variables.append(Variable(f"(*{alias})", variable.sort, variable.shape))


def through_reference(block, variable, value):
    alias = block.program.local_name("Same")
    declared_as = block.program.pick([block.spell(variable.sort), "auto "])
    block.write(f"{declared_as}&{alias} = {variable.name};", f"{alias} = {value};")
    block.variables.append(Variable(alias, variable.sort, variable.shape))


def through_out_parameter(block, variable, value):
    helper = functions.start(block.program, is_method=False)
    by_reference = not block.program.is_c and block.program.chance(0.6)
    sort = block.spell(variable.sort)
    helper.write(f"if ({helper.condition()})", f"  {'' if by_reference else '*'}out = with;")
    parameters = [f"{sort}{'&' if by_reference else '*'}out", f"{sort}with"]
    function = functions.finish(helper, block.program.name("replace"), parameters=parameters)
    block.write(function.call(block, f"{'' if by_reference else '&'}{variable.name}", value) + ";")


def by_swap(block, variable, value):
    other = block.declare(variable.sort, variable.shape, value)
    block.write(f"std::swap({variable.name}, {block.read(other)});")


def in_lambda(block, variable, value):
    name = block.program.local_name("Change")
    block.write(f"auto {name} = [&] {{ {variable.name} = {value}; }};")
    use(block, variable)
    block.write(f"if ({block.condition()})", f"  {name}();")


def after_capture(block, variable, value):
    name = block.program.local_name("Later")
    is_copied = variable.name.isidentifier() and block.program.chance(0.5)
    captures = f"&, {variable.name}" if is_copied else "&"
    with block.nested(f"auto {name} = [{captures}]()", "};", jumps=[]):
        start = len(block.variables)
        use(block, block.freeze(variable))
        use_the_rest(block, start)
    block.write(f"{variable.name} = {value};", f"{name}();")


def in_macro(block, variable, value):
    name = f"RESET_{block.program.name('m')}"
    block.program.macros.append(f"#define {name}(with) {variable.name} = (with)")
    block.write(f"{name}({value});")


def in_short_circuit(block, variable, value):
    operator = block.program.pick(["&&", "||"])
    test = f"({block.condition()}) {operator} ({variable.name} = {value})"
    block.write(f"if ({test})", f"  {block.note()};")


def in_loop_header(block, variable, value):
    count = block.program.local_name("Round")
    with block.nested(f"for (int {count} = 0; {count} < 2; ++{count}, {variable.name} = {value})"):
        use(block, variable)


def skipped_by_goto(block, variable, value):
    label = block.program.local_name("done")
    block.write(f"if ({block.condition()})", f"  goto {label};", f"{variable.name} = {value};")
    block.write(f"{label}:", f"{block.note()};")


def before_goto_back(block, variable, value):
    label = block.program.local_name("again")
    with block.nested(f"{label}:"):
        use(block, variable)
    block.write(f"{variable.name} = {value};", "if (choose())", f"  goto {label};")


def skipped_by_throw(block, variable, value):
    with block.nested("try"):
        block.write(f"if ({block.condition()})", "  throw 1;", f"{variable.name} = {value};")
    with block.nested("catch (int)"):
        use(block, variable)


def in_one_configuration(block, variable, value):
    test = block.program.pick(["#ifdef", "#ifndef"])
    block.write(f"{test} WIDE_SLOTS", f"{variable.name} = {value};", "#endif")


def in_shadow(block, variable, value):
    """Writes a namesake, and not the variable."""
    if not variable.name.isidentifier():
        return directly(block, variable, value)
    other = block.declare(variable.sort, variable.shape, value)
    with block.nested(""):
        block.write(f"{block.spell(variable.sort)}{variable.name} = {block.read(other)};")
        use(block, variable)
        body(block)
    return None


def cursor(block):
    """The expression that names the type gives another one each time."""
    table, index = block.program.local_name("Types"), block.program.local_name("Next")
    types = ", ".join(block.type(SCALAR) for _ in range(3))
    block.write(f"{block.spell('Type')}{table}[] = {{{types}}};", f"int {index} = 0;")
    for _ in range(2):
        block.declare("Value", pointer_to(SCALAR), block.spell("alloca", f"{table}[{index}++]"))


def varying_space(block):
    near, far = (from_integer(block, pointer_to(SCALAR, space)) for space in (0, 3))
    name = block.program.local_name("Raw")
    block.write(f"{block.spell('Value')}{name} = {near};")
    block.write(f"if ({block.condition()})", f"  {name} = {far};")
    shape = pointer_to(block.data_shape())
    block.declare("Value", shape, block.spell("cast across spaces", name, block.type(shape)))


def taken_name(block):
    """The obvious name for a pointer's type belongs to another type."""
    shape = block.pointer_shape()
    pointer = block.declare("Value", shape, block.pointer(shape))
    name = pointer.name + block.program.pick(["_type", "_ty"] if block.program.is_c else ["Ty"])
    block.write(f"{block.spell('Type')}{name} = {block.spell('scalar')};")
    block.add(Variable(name, "Type", SCALAR))
    block.write(f"if ({block.condition()})", f"  {pointer.name} = {from_integer(block, shape)};")


def compared_types(block):
    """No edit keeps this meaning, so it must be reported."""
    variable = block.find("Value", lambda each: is_plain_data(each.shape))
    if not variable:
        return False
    test = f"{block.spell('type of', variable.name)} == {block.spell('byte pointer', 0)}"
    return block.write(f"if ({test})", f"  {block.note()};")


WRITES = [
    *(directly, through_pointer, through_out_parameter, in_macro, in_short_circuit),
    *(in_loop_header, skipped_by_goto, before_goto_back, in_one_configuration, in_shadow),
]
CPP_WRITES = [through_reference, by_swap, in_lambda, after_capture, skipped_by_throw]
TRAPS = (
    {trap(write): 0.6 for write in WRITES}
    | {in_cpp(trap(write)): 0.6 for write in CPP_WRITES}
    | {cursor: 0.5, varying_space: 0.6, taken_name: 0.5, compared_types: 0.2}
)
