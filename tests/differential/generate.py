"""The files of the program with a given number. The same number always gives the same text."""

from itertools import count, islice

from . import caches, expressions, functions, helpers, statements, traps
from .block import Grammar, Variable
from .functions import common_parameters, generator_class, reach_of
from .program import Program
from .shapes import SCALAR, pointer_to

LOCAL = Grammar(expressions.TYPES, expressions.POINTERS, statements.STATEMENTS | traps.TRAPS)
PROJECT = Grammar(
    LOCAL.types | helpers.TYPES,
    LOCAL.pointers | helpers.POINTERS,
    LOCAL.statements | helpers.STATEMENTS | caches.STATEMENTS,
    spans_project=True,
)
PROFILES = {"local": LOCAL, "project": PROJECT}


def plan_state(block):
    """The declaration of a member or global, and the variables that it holds."""
    program = block.program
    kind = program.draw({"Frame": 4, "WordTy": 2, "CachedPtrTy": 3, "Table": 3})
    name = program.name(kind)
    if kind == "Table":
        is_map = not program.is_c and program.chance(0.7)
        sort = block.spell("Value")
        declaration = f"std::map<std::string, {sort}> {name}" if is_map else f"{sort}{name}[2]"
        keys = ['"x"', '"y"'] if is_map else [0, 1]
        return declaration, [Variable(f"{name}[{k}]", "Value", pointer_to(SCALAR)) for k in keys]
    sort = "Value" if kind == "Frame" else "Type"
    shape = block.data_shape() if kind == "WordTy" else block.pointer_shape()
    return block.spell(sort) + name, [Variable(name, sort, shape)]


def set_up_state(program, is_method):
    """A function that gives each member and global its first value."""
    block = functions.start(program, is_method)
    for _ in range(program.pick([1, 2, 2])):
        declaration, variables = plan_state(block)
        is_member = is_method and program.chance(0.85)
        if is_member:
            program.members.append(f"{declaration};" if program.is_c else f"{declaration} = {{}};")
        elif program.is_split:
            program.declarations.append(f"extern {declaration};")
            program.definitions.append(f"{declaration};")
        else:
            program.declarations.append(f"static {declaration};")
        for variable in variables:
            if is_member and program.is_c:
                variable = Variable(f"gen->{variable.name}", variable.sort, variable.shape)
            statements.assign(block, variable)
            block.variables.append(variable)
            (program.fields if is_member else program.globals).append(variable)
    expressions.use_the_rest(block)
    return functions.finish(block, program.name("setUp"))


def run_generator_object(entry, steps):
    """Declares the class that holds the builder and the members, and runs its methods."""
    program, name = entry.program, generator_class(entry.program)
    reach = reach_of(program, is_method=True)
    reach = {key: value.removeprefix("gen->") for key, value in reach.items()}
    members = [f"{each};" for each in common_parameters(program, reach)]
    values = [entry.reach[key] for key in ("B", "M", "N", "Flags")]
    if program.is_c:
        members.append(f"LLVMContextRef {reach['Ctx']};")
        values.append("LLVMGetModuleContext(module)")
        values = [f".{field} = {each}" for field, each in zip(reach.values(), values, strict=True)]
    body = "".join(f"  {member}\n" for member in members + program.members)
    program.declarations.insert(0, f"struct {name} {{\n{body}}};")
    entry.write(f"struct {name} state = {{{', '.join(values)}}};")
    for step in steps:
        entry.write(f"{step.name}(&state);" if program.is_c else f"state.{step.name}();")


def write_project(entry):
    program = entry.program
    is_method = program.chance(0.6)
    steps = [set_up_state(program, is_method)] if program.chance(0.65) else []
    block = functions.start(program, is_method)
    # What was set up is there to be used.
    block.unused += block.variables
    functions.procedure_body(block, 3)
    steps.append(functions.finish(block, program.name("emitBody")))
    if is_method:
        run_generator_object(entry, steps)
    else:
        entry.write(*(f"{step.call(entry)};" for step in steps))


def profile_of(number):
    return list(PROFILES)[number % len(PROFILES)]


def numbered(first, total, profile=None):
    numbers = (each for each in count(first) if profile in (None, profile_of(each)))
    return list(islice(numbers, total))


def generate(number):
    program = Program(number, PROFILES[profile_of(number)])
    entry = functions.start(program, is_method=False)
    if program.grammar.spans_project:
        write_project(entry)
    else:
        statements.definition(entry)
        functions.procedure_body(entry, 4)
    linkage = "" if program.is_c else 'extern "C" '
    head = f"{linkage}void run_{program.tag}{functions.parameter_list(entry, [])}"
    program.definitions.append(f"{head} {functions.braced(entry)}")
    return program.tag, program.files()
