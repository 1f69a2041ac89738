"""A block of statements while it is being written, and the variables that are in its scope."""

import re
from contextlib import contextmanager
from dataclasses import dataclass, replace

from .shapes import DATA, FUNCTIONS, SPACES, Shape, pointer_to

REPEATABLE = re.compile(r'[\w>.\-\[\]"]+|\(\*\w+\)')
MAX_DEPTH = 3


@dataclass(frozen=True)
class Grammar:
    """Weighted productions. One that does not apply writes nothing, and returns False.

    The first of each table always applies and ends the recursion.
    """

    types: dict
    pointers: dict
    statements: dict
    spans_project: bool = False


@dataclass(frozen=True)
class Variable:
    """Holds a `Type` of this shape, or a `Value` whose type has it."""

    name: str
    sort: str
    shape: Shape
    is_writable: bool = True


class Block:
    def __init__(self, program, reach, variables, is_method=False):
        self.program = program
        self.reach = reach
        self.variables = list(variables)
        self.is_method = is_method
        self.lines = []
        self.indent = "  "
        self.unused = []
        self.jumps = []
        self.needs_context = False

    def spell(self, operation, *operands):
        templates = self.program.spellings[operation]
        if operands and not REPEATABLE.fullmatch(str(operands[0])):
            templates = [each for each in templates if each.count("{0}") == 1]
        template = self.program.pick(templates)
        self.needs_context |= "{Ctx}" in template
        return template.format(*operands, **self.reach)

    def write(self, *lines):
        self.lines += [line if line[0] == "#" else self.indent + line for line in lines]

    def declare(self, sort, shape, value, declared_as=None):
        """A variable of the plain class can take any value of its shape; others are not written."""
        stems = ["Ty", "ElemTy"] if sort == "Type" else ["Slot", "Addr", "Ptr"]
        name = self.program.local_name(self.program.pick(stems))
        self.write(f"{declared_as or self.spell(sort)}{name}{f' = {value}' if value else ''};")
        return self.add(Variable(name, sort, shape, not declared_as))

    def add(self, variable):
        self.variables.append(variable)
        self.unused.append(variable)
        return variable

    def read(self, variable):
        self.unused[:] = [each for each in self.unused if each != variable]
        return variable.name

    def find(self, sort, wanted=lambda _: True):
        found = [each for each in self.variables if each.sort == sort and wanted(each)]
        return self.program.pick([each for each in found if each in self.unused] or found)

    def listed(self, sort, *items):
        """An array argument."""
        braces = f"{{{', '.join(items)}}}"
        if not self.program.is_c:
            return braces
        if self.program.chance(0.25):
            return f"({self.spell(sort).strip()}[]){braces}"
        name = self.program.local_name("List")
        self.write(f"{self.spell(sort)}{name}[] = {braces};")
        return name

    def condition(self):
        bit = self.program.pick([1, 2, 4])
        return "choose()" if self.program.chance(0.25) else f"{self.reach['Flags']} & {bit}"

    def note(self):
        return f"note({self.program.random.randrange(100)})"

    def data_shape(self):
        return self.program.draw(DATA)

    def pointer_shape(self):
        pointee = self.program.draw(DATA | FUNCTIONS)
        return pointer_to(pointee, 0 if pointee in FUNCTIONS else self.program.draw(SPACES))

    def produce(self, table, *arguments):
        program = self.program
        program.depth += 1
        result = False
        while result is False:
            production = program.draw(table) if program.depth <= MAX_DEPTH else next(iter(table))
            result = production(self, *arguments)
        program.depth -= 1
        return result

    def type(self, shape):
        """An expression. Statements that it needs are written first."""
        return self.produce(self.program.grammar.types, shape)

    def pointer(self, shape):
        return self.produce(self.program.grammar.pointers, shape)

    def value_for(self, variable):
        value = (self.type if variable.sort == "Type" else self.pointer)(variable.shape)
        return self.value_for(variable) if value == variable.name else value

    def statements(self, most):
        for _ in range(self.program.random.randint(1, most)):
            self.produce(self.program.grammar.statements)

    @contextmanager
    def nested(self, opening, closing="}", jumps=None):
        """A scope in braces. `jumps` are the statements by which it may be left."""
        outer = self.variables, self.indent, self.jumps
        self.write(f"{opening} {{".lstrip())
        self.variables = list(self.variables)
        self.indent += "  "
        self.jumps = self.jumps if jumps is None else jumps
        yield
        self.unused[:] = [each for each in self.unused if each in outer[0]]
        self.variables, self.indent, self.jumps = outer
        self.write(closing)

    def freeze(self, variable):
        frozen = replace(variable, is_writable=False)
        self.variables = [frozen if each == variable else each for each in self.variables]
        return frozen
