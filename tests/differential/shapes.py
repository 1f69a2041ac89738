"""The outline of an LLVM type: enough to know which operations are valid on it.

Many types have one shape. So a variable may be given any value of its shape, on any path, and the
program stays valid while its pointees vary.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Shape:
    kind: str
    parts: tuple["Shape", ...] = ()
    space: int = 0

    @property
    def inner(self):
        return self.parts[0]


def pointer_to(shape, space=0):
    return Shape("pointer", (shape,), space)


def record(*fields):
    return Shape("record", fields)


SCALAR = Shape("scalar")
ROW = Shape("array", (SCALAR,))
PAIR = record(SCALAR, SCALAR)
DATA = {
    SCALAR: 50,
    ROW: 9,
    PAIR: 12,
    record(SCALAR, pointer_to(SCALAR)): 6,
    record(ROW, PAIR): 3,
    Shape("array", (PAIR,)): 2,
    pointer_to(SCALAR): 6,
    pointer_to(SCALAR, 1): 1,
    pointer_to(PAIR): 3,
}
FUNCTIONS = {Shape("function", (SCALAR,)): 6, Shape("function", (pointer_to(SCALAR),)): 2}
SPACES = {0: 92, 1: 5, 3: 3}
