"""Writes whole functions, and calls of them."""

from dataclasses import dataclass

from .block import Block, Variable
from .expressions import use_the_rest

CPP_REACH = {"B": "B", "M": "M", "N": "N", "Flags": "Flags", "Ctx": "B.getContext()"}
C_REACH = {"B": "builder", "M": "module", "N": "n", "Flags": "flags", "Ctx": "context"}
CPP_PARAMETERS = ["llvm::IRBuilder<> &{B}", "llvm::Module &{M}", "llvm::Value *{N}"]
C_PARAMETERS = ["LLVMBuilderRef {B}", "LLVMModuleRef {M}", "LLVMValueRef {N}"]


@dataclass(frozen=True)
class Function:
    name: str
    is_method: bool

    def call(self, block, *arguments):
        if self.is_method:
            common = ["gen"] if block.program.is_c else []
        else:
            common = [block.reach[key] for key in ("B", "M", "N", "Flags")]
        return f"{self.name}({', '.join([*common, *arguments])})"


def generator_class(program):
    return f"Generator_{program.tag}"


def reach_of(program, is_method):
    """How a function names its builder and the rest: as parameters, or as the generator's."""
    if not is_method:
        return C_REACH if program.is_c else CPP_REACH
    if program.is_c:
        return {key: f"gen->{name}_{program.tag}" for key, name in C_REACH.items()}
    names = {key: f"{name}_{program.tag}" for key, name in CPP_REACH.items()}
    return names | {"Ctx": f"{names['M']}.getContext()"}


def common_parameters(program, reach):
    templates = [*(C_PARAMETERS if program.is_c else CPP_PARAMETERS), "unsigned {Flags}"]
    return [each.format(**reach) for each in templates]


def start(program, is_method):
    variables = program.globals + (program.fields if is_method else [])
    return Block(program, reach_of(program, is_method), variables, is_method)


def parameter(block, sort, shape):
    """Brings a parameter into scope. Returns it with its declaration."""
    name = block.program.local_name("ArgTy" if sort == "Type" else "Arg")
    return block.add(Variable(name, sort, shape)), block.spell(sort) + name


def parameter_list(block, parameters):
    if not block.is_method:
        parameters = [*common_parameters(block.program, block.reach), *parameters]
    elif block.program.is_c:
        parameters = [f"struct {generator_class(block.program)} *gen", *parameters]
    return f"({', '.join(parameters)})"


def braced(block):
    text = "\n".join(block.lines)
    if block.program.is_c and not block.is_method and block.needs_context:
        text = f"  LLVMContextRef context = LLVMGetModuleContext(module);\n{text}"
    return f"{{\n{text}\n}}"


def finish(block, name, result="void ", parameters=()):
    """Adds the function to the program. A parameter may have a default argument."""
    program = block.program
    declared = f"{result}{name}{parameter_list(block, parameters)};"
    plain = parameter_list(block, [each.split(" = ")[0] for each in parameters])
    if block.is_method and not program.is_c:
        program.members.append(declared)
        head = f"{result}{generator_class(program)}::{name}{plain}"
    elif program.is_split:
        program.declarations.append(declared)
        head = f"{result}{name}{plain}"
    else:
        head = f"static {declared[:-1]}"
    program.definitions.append(f"{head} {braced(block)}")
    return Function(name, block.is_method)


def procedure_body(block, most):
    """The statements of a function with no result."""
    block.jumps = ["goto fail;" if block.program.is_c else "return;"]
    block.statements(most)
    use_the_rest(block)
    if any("goto fail;" in line for line in block.lines):
        block.write("return;", "fail:", f"{block.note()};")
