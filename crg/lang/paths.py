"""Finds the uses in paths like `a.b.c(…)`, which are nine in ten of a file's.

The steps of a path come one after another, and the same text after the same term means the same.
So most steps cost one lookup, and their nodes are never taken apart.
"""

from typing import Final

from tree_sitter import Node

from crg.lang.bindings import Binder
from crg.lang.facts import Arguments, Term, Use
from crg.lang.scopes import Scope
from crg.lang.terms import LITERAL, UNKNOWN

# The terms that can mean a definition.
NAMING: Final = frozenset({"def", "member", "name", "implicit", "field", "nested"})

# A name, its size in bytes, its term, whether it is a use though not called, and the steps
# known to follow it, by their text.
Step = tuple[str, int, Term, bool, dict[bytes, "Step"]]


class Paths:
    def __init__(self, binder: Binder, terms: dict[Term, Term]) -> None:
        self.e, self.syntax, self.scopes = binder.e, binder.syntax, binder.scopes
        self.spec = binder.spec
        self._terms = terms  # equal terms become one object
        self._after: dict[Term, tuple[Term, dict[bytes, Step]]] = {}
        self._receivers = binder.receivers - self.scopes.file.names.keys()
        self._everywhere: dict[bytes, Step] = {}  # the names that mean the same in all scopes
        self._here: dict[bytes, Step] = {}  # the others, in the stretch of text being read

    def uses(self, called: dict[int, Arguments | None], taken: set[int]) -> list[Use]:
        """Takes out of `called` the calls that it finds. `taken` names have their use already."""
        source, values, bare_calls = self.syntax.source, self.e.values, self.spec.bare_calls
        here, everywhere, plain = self._here, self._everywhere, self.syntax.plain
        uses: list[Use] = []
        low = high = slot = path_start = path_end = -1
        following: dict[bytes, Step] = {}
        for node in self.syntax.steps:
            start, end = node.byte_range
            if not low < end <= high:
                low, high, scope = self.scopes.stretch(end - 1)
                slot = scope.owner.slot
                here.clear()
            if start != path_start:
                written = source[start:end]
                step = everywhere.get(written) or here.get(written) or self._first(node, written, scope)
            elif not (step := following.get(written := source[path_end:end])):
                if node.type not in plain:
                    continue  # two patterns can capture one name
                step = self._next(node, written, term, following)
            name, size, term, is_use, following = step
            path_start, path_end = start, end
            if bare_calls and node.type in bare_calls:
                if start not in taken and self.e.is_call(name, start):
                    called[end] = (0, ())
            else:
                values[node.id] = term
            if end in called:
                row, column = node.end_point
                uses.append(("CALLS", slot, row + 1, column - size, name, term, called.pop(end)))
            elif is_use and end - size not in taken:
                row, column = node.end_point
                uses.append(("REFERENCES", slot, row + 1, column - size, name, term, ""))
        return uses

    def _first(self, node: Node, written: bytes, scope: Scope) -> Step:
        if b"." in written and node.type in self.syntax.plain:
            return self._member(node)
        name, position = written.decode(), node.start_byte
        known: dict[bytes, Step] | None = self._everywhere
        is_use = name not in self._receivers
        if not (term := self.e.everywhere(name, position)):
            term, is_local = self.e.within(scope, name, position)
            settled = scope.settled.get(name)
            known = self._here if settled and position >= settled[0] else None
            # A local is not what it holds: that was mentioned when it was assigned.
            is_use = is_use and not is_local
        is_use = is_use and not (term[0] == "name" and name in self.spec.builtins)
        step = self._step(name, len(written), term, is_use)
        if known is not None:
            known[written] = step
        return step

    def _next(self, node: Node, written: bytes, holder: Term, known: dict[bytes, Step]) -> Step:
        name = written[1:].decode()
        if written[:1] != b"." or not name.isidentifier():
            return self._member(node)
        term = UNKNOWN if holder is UNKNOWN else ("member", holder, name)
        step = known[written] = self._step(name, len(written) - 1, term, True)
        return step

    def _member(self, node: Node) -> Step:
        """A member of anything but the step before it."""
        parts = self.syntax.plain[node.type].parts(node)
        start, end = parts["name"][0].byte_range
        name, holder = self.syntax.source[start:end].decode(), self.e.value(parts["object"][0])
        return self._step(name, end - start, UNKNOWN if holder is UNKNOWN else ("member", holder, name), True)

    def _step(self, name: str, size: int, term: Term, is_use: bool) -> Step:
        term, following = self._after.setdefault(term, (term, {}))
        return name, size, term, is_use and term[0] in NAMING and term[1] is not LITERAL, following
