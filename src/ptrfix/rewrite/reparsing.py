"""Parse the versions of one declaration, reusing what its edits leave as it was."""

from tree_sitter import Node, Tree

from ptrfix.cpp.parsing import syntax
from ptrfix.rewrite.edits import Patch

_NO_POINT = (0, 0)  # nothing here asks a node for its row or column


class Reparser:
    def __init__(self) -> None:
        self._trees: dict[bytes, Tree] = {}  # by the text that each stands for

    def parse(self, code: bytes) -> Node:
        earlier = self._trees.get(code)
        tree = syntax.parser().parse(code, earlier) if earlier else None
        # How the parser recovers from an error depends on what it reuses.
        if tree is None or tree.root_node.has_error:
            tree = syntax.parser().parse(code)
        if not tree.root_node.has_error:
            self._trees[code] = tree
        return tree.root_node

    def expect(self, patch: Patch) -> None:
        """Get ready for the patched texts. Any other text is parsed afresh."""
        self._trees = {patch.apply(code): _edited(t, patch) for code, t in self._trees.items()}


def _edited(tree: Tree, patch: Patch) -> Tree:
    tree = tree.copy()
    for start, end, text in reversed(patch.edits):
        tree.edit(start, end, start + len(text), _NO_POINT, _NO_POINT, _NO_POINT)
    return tree
