"""Productions that carry a pointer or a type across functions."""

from . import functions
from .block import Variable
from .expressions import consume, is_plain_data, pointer_type, use, use_the_rest
from .functions import Function, finish, parameter
from .shapes import SCALAR, pointer_to
from .statements import assign, new_pointer


def start_helper(block):
    return functions.start(block.program, block.is_method)


def wrapper(block, stem, parameters, result):
    """A helper of one expression, which all its callers share whatever their shapes."""

    def define():
        helper = start_helper(block)
        if block.program.chance(0.3):
            helper.write(f"{helper.note()};")
        value = result(helper)
        if block.program.chance(0.4):
            helper.write(f"{helper.spell('Value')}made = {value};")
            value = "made"
        helper.write(f"return {value};")
        return finish(helper, block.program.name(stem), helper.spell("Value"), parameters)

    return block.program.once((stem, block.is_method), define)


def from_alloca_helper(block, shape):
    if not is_plain_data(shape):
        return False
    parameters = [block.spell("Type") + "type"]
    helper = wrapper(block, "makeSlot", parameters, lambda inner: inner.spell("alloca", "type"))
    return helper.call(block, block.type(shape.inner))


def from_cast_helper(block, shape):
    source = block.find("Value", lambda each: not each.shape.space)
    if shape.space or not source:
        return False

    def result(inner):
        return inner.spell("cast", "pointer", pointer_type(inner, "type", 0))

    parameters = [block.spell("Value") + "pointer", block.spell("Type") + "type"]
    helper = wrapper(block, "viewAs", parameters, result)
    return helper.call(block, block.read(source), block.type(shape.inner))


def producer_body(helper, sort, shape):
    inherited = len(helper.variables)
    make = helper.type if sort == "Type" else helper.pointer
    if helper.program.chance(0.3):
        helper.statements(1)
    if helper.program.chance(0.2):
        early = make(shape)
        helper.write(f"if ({helper.condition()})", f"  return {early};")
    result = make(shape)
    use_the_rest(helper, inherited)
    helper.write(f"return {result};")


def produced(block, sort, shape, stem):
    def define():
        helper = start_helper(block)
        producer_body(helper, sort, shape)
        return finish(helper, block.program.name(stem), helper.spell(sort))

    return block.program.once((stem, shape, block.is_method), define).call(block)


def from_emitter(block, shape):
    return produced(block, "Value", shape, "emitAddress")


def from_type_helper(block, shape):
    return produced(block, "Type", shape, "convertType")


def loadable(block):
    found = block.find("Value", lambda each: each.shape.inner.kind != "function")
    if found and block.program.chance(0.6):
        return found
    return new_pointer(block, pointer_to(block.data_shape()))


def load_each(block, load):
    for _ in range(block.program.pick([1, 2, 2])):
        variable = loadable(block)
        consume(block, load(block.read(variable)), variable.shape.inner)


def load_wrapper(block, stem="emitLoad"):
    parameters = [block.spell("Value") + "pointer"]
    return wrapper(block, stem, parameters, lambda inner: inner.spell("load", "pointer"))


def through_load_wrapper(block):
    helper = load_wrapper(block)
    load_each(block, lambda pointer: helper.call(block, pointer))


def through_two_wrappers(block):
    parameters = [block.spell("Value") + "source"]
    helper = wrapper(
        block, "emitRead", parameters, lambda inner: load_wrapper(inner).call(inner, "source")
    )
    load_each(block, lambda pointer: helper.call(block, pointer))


def through_default_argument(block):
    if block.program.is_c:
        return False

    def result(inner):
        return f"{inner.reach['B']}.CreateLoad(pointer, isVolatile, name)"

    parameters = ["llvm::Value *pointer", "bool isVolatile = false", 'const char *name = ""']
    helper = wrapper(block, "emitNamedLoad", parameters, result)
    extras = [[], ["true"], ["false", '"named"']]
    return load_each(block, lambda each: helper.call(block, each, *block.program.pick(extras)))


def through_load_macro(block):
    def define():
        name = f"LOAD_{block.program.name('m')}"
        block.program.macros.append(f"#define {name}(from) {block.spell('load', '(from)')}")
        return name

    def wrap():
        outer = f"READ_{block.program.name('m')}"
        block.program.macros.append(f"#define {outer}(source) ({name}(source))")
        return outer

    name = block.program.once(("load macro", block.is_method), define)
    used = block.program.once(("macro around", name), wrap) if block.program.chance(0.4) else name
    load_each(block, lambda pointer: f"{used}({pointer})")


def through_calling_macro(block):
    name = f"FETCH_{block.program.name('m')}"
    call = load_wrapper(block).call(block, "(from)")
    block.program.macros.append(f"#define {name}(from) {call}")
    load_each(block, lambda pointer: f"{name}({pointer})")


def shim(block, stem, parameters, emitted):
    """The name of a C++ function that lets C call a method of the builder."""
    name = f"shim_{stem}_{block.program.tag}"
    signature = f"LLVMValueRef {name}({', '.join(['LLVMBuilderRef builder', *parameters])})"
    block.program.shims[signature] = f"return wrap(unwrap(builder)->{emitted});"
    return name


def through_shim(block):
    if not block.program.is_c:
        return False
    name = shim(block, "load", ["LLVMValueRef pointer"], "CreateLoad(unwrap(pointer))")
    return load_each(block, lambda pointer: f"{name}({block.reach['B']}, {pointer})")


def from_shim(block, shape):
    if not (block.program.is_c and is_plain_data(shape)):
        return False
    if shape.inner == SCALAR and block.program.chance(0.5):
        name = shim(block, "word", [], "CreateAlloca(unwrap(builder)->getInt32Ty())")
        return f"{name}({block.reach['B']})"
    name = shim(block, "slot", ["LLVMTypeRef type"], "CreateAlloca(unwrap(type))")
    return f"{name}({block.reach['B']}, {block.type(shape.inner)})"


def consumer(program, shape, is_method):
    """A function body that works on one pointer, and that parameter's declaration."""
    helper = functions.start(program, is_method)
    _, declaration = parameter(helper, "Value", shape)
    functions.procedure_body(helper, 1)
    return helper, [declaration]


def define_consumer(block, shape):
    helper, parameters = consumer(block.program, shape, block.is_method)
    return finish(helper, block.program.name("emitUse"), parameters=parameters)


def through_consumer(block):
    variable = block.find("Value") or new_pointer(block)
    function = define_consumer(block, variable.shape)
    block.write(function.call(block, block.read(variable)) + ";")
    if block.program.chance(0.5):
        block.write(function.call(block, block.pointer(variable.shape)) + ";")


def beside_its_type(block):
    """A helper that is given a type as well, which is not always the pointee."""
    helper = start_helper(block)
    shape = block.data_shape()
    pointer, first = parameter(helper, "Value", pointer_to(shape))
    other, second = parameter(helper, "Type", shape)
    use(helper, pointer)
    use(helper, other)
    function = finish(helper, block.program.name("emitCopy"), parameters=[first, second])
    for _ in range(2):
        name = block.read(block.declare("Type", shape, block.type(shape)))
        passed = name if block.program.chance(0.8) else block.type(shape)
        block.write(function.call(block, block.spell("alloca", name), passed) + ";")


def through_recursion(block):
    helper = start_helper(block)
    shape = pointer_to(block.data_shape())
    variable, declaration = parameter(helper, "Value", shape)
    function = Function(block.program.name("walk"), block.is_method)
    use(helper, variable)
    with helper.nested("if (depth > 0)"):
        helper.write(function.call(helper, helper.pointer(shape), "depth - 1") + ";")
    finish(helper, function.name, parameters=[declaration, "int depth"])
    block.write(function.call(block, block.pointer(shape), "2") + ";")


def through_function_pointer(block):
    """The first function is also called by name, with what may be another pointee."""
    if block.is_method and not block.program.is_c:
        return False
    shape = block.pointer_shape()
    first, second = define_consumer(block, shape), define_consumer(block, shape)
    name = block.program.local_name("Handler")
    parameters = functions.parameter_list(block, [block.spell("Value") + "pointer"])
    block.write(f"void (*{name}){parameters} = {block.condition()} ? {first.name} : {second.name};")
    for function in (Function(name, block.is_method), first):
        block.write(function.call(block, block.pointer(shape)) + ";")
    return None


def through_override(block):
    program = block.program
    if program.is_c:
        return False
    shape = block.pointer_shape()
    base, derived, method = (program.name(stem) for stem in ("Node", "Leaf", "emit"))
    returns_pointer = program.chance(0.5)
    result = "llvm::Value *" if returns_pointer else "void "
    for owner, head, declaration in (
        (base, base, "virtual {};"),
        (derived, f"{derived} : {base}", "{} override;"),
    ):
        if returns_pointer:
            helper, parameters = functions.start(program, is_method=False), []
            producer_body(helper, "Value", shape)
        else:
            helper, parameters = consumer(program, shape, is_method=False)
        signature = method + functions.parameter_list(helper, parameters)
        member = declaration.format(result + signature)
        program.declarations.append(f"struct {head} {{\n  {member}\n}};")
        program.definitions.append(f"{result}{owner}::{signature} {functions.braced(helper)}")
    one, other, node = (program.local_name("Node") for _ in range(3))
    block.write(f"{base} {one};", f"{derived} {other};")
    block.write(f"{base} *{node} = {block.condition()} ? &{one} : &{other};")
    function = Function(f"{node}->{method}", is_method=False)
    if returns_pointer:
        block.declare("Value", shape, function.call(block))
    else:
        block.write(function.call(block, block.pointer(shape)) + ";")
    return None


def in_records(block):
    """Two objects of one class, each with a pointer of its own."""
    program = block.program
    record, field = program.name("Place"), program.name("Address")
    program.declarations.append(f"struct {record} {{\n  {block.spell('Value')}{field};\n}};")
    shape = pointer_to(SCALAR)
    for _ in range(program.pick([1, 2])):
        name, value = program.local_name("Place"), block.pointer(shape)
        if program.chance(0.5):
            block.write(f"struct {record} {name} = {{{value}}};")
        else:
            block.write(f"struct {record} {name};", f"{name}.{field} = {value};")
        block.add(Variable(f"{name}.{field}", "Value", shape))


def beside_a_member(block):
    """A record of a pointer and a type, which now and then get out of step."""
    program = block.program
    record, at, held = (program.name(stem) for stem in ("Typed", "At", "Held"))
    members = f"  {block.spell('Value')}{at};\n  {block.spell('Type')}{held};"
    program.declarations.append(f"struct {record} {{\n{members}\n}};")
    reader, shape = start_helper(block), pointer_to(SCALAR)
    use(reader, Variable(f"place->{at}", "Value", shape))
    read = finish(reader, program.name("emitPlace"), parameters=[f"struct {record} *place"])
    for _ in range(2):
        name, kind = program.local_name("Typed"), block.declare("Type", SCALAR, block.type(SCALAR))
        pointer = block.spell(
            "cast", block.pointer(shape), block.spell("pointer", block.read(kind))
        )
        given = kind.name if program.chance(0.85) else block.type(SCALAR)
        stores = [f"{name}.{at} = {pointer};", f"{name}.{held} = {given};"]
        if program.chance(0.4):
            block.write(f"struct {record} {name} = {{{pointer}, {given}}};")
        else:
            block.write(f"struct {record} {name};", *program.pick([stores, stores[::-1]]))
        if program.chance(0.15):
            block.write(f"if ({block.condition()})", f"  {name}.{held} = {block.type(SCALAR)};")
        block.write(read.call(block, f"&{name}") + ";")


def lasting(block):
    program = block.program
    return program.pick(program.globals + (program.fields if block.is_method else []))


def use_of_state(block):
    variable = lasting(block)
    return use(block, variable) if variable else False


def state_changed_by_call(block):
    variable = lasting(block)
    if not variable or variable.shape.kind == "function":
        return False
    helper = start_helper(block)
    assign(helper, variable)
    function = finish(helper, block.program.name("enter"))
    if variable.sort == "Type":
        witness = block.spell("alloca", variable.name), pointer_to(variable.shape)
    else:
        witness = variable.name, variable.shape
    block.declare("Value", witness[1], witness[0])
    block.write(function.call(block) + ";")
    return use(block, variable)


TYPES = {from_type_helper: 8}
POINTERS = {from_alloca_helper: 30, from_emitter: 14, from_cast_helper: 7, from_shim: 8}
STATEMENTS = {
    use_of_state: 35,
    through_load_wrapper: 14,
    through_two_wrappers: 4,
    through_default_argument: 4,
    through_load_macro: 4,
    through_calling_macro: 3,
    through_shim: 5,
    through_consumer: 12,
    beside_its_type: 2,
    through_recursion: 1.5,
    through_function_pointer: 1.5,
    through_override: 4,
    in_records: 4,
    beside_a_member: 3,
    state_changed_by_call: 3,
}
