"""Finds the uses in names and in paths like `a.b.c(…)`, which are nine in ten of a file's.

The same text mostly means what it meant a few lines above, so most of them cost one lookup.
"""

from typing import Final

from tree_sitter import Node

from crg.lang.bindings import Binder
from crg.lang.facts import Arguments, Term, Use
from crg.lang.scopes import Scope
from crg.lang.terms import LITERAL, UNKNOWN

# The terms that can mean a definition.
NAMING: Final = frozenset({"def", "member", "name", "implicit", "field", "nested"})

# A path's last name: its offset, the name, its term and whether it is a use even if not called.
# Then the offset, name and term of each use before it.
Path = tuple[int, str, Term, bool, tuple[tuple[int, str, Term], ...]]
Known = dict[bytes, Path]


class Paths:
    def __init__(self, binder: Binder, terms: dict[Term, Term]) -> None:
        self.e, self.syntax, self.scopes = binder.e, binder.syntax, binder.scopes
        self.spec = binder.spec
        self._terms = terms  # equal terms become one object
        self._receivers = binder.receivers - self.scopes.file.names.keys()
        self._everywhere: Known = {}  # paths that mean the same in all scopes
        self._here: Known = {}  # the others, in the stretch of text being read
        self._longer: dict[tuple[int, bool, bytes], Path] = {}

    def uses(self, called: dict[int, Arguments | None], taken: set[int]) -> list[Use]:
        """Takes out of `called` the calls that it finds. `taken` names have their use already."""
        source, values, bare_calls = self.syntax.source, self.e.values, self.spec.bare_calls
        here, everywhere, plain = self._here, self._everywhere, self.syntax.plain
        uses: list[Use] = []
        low = high = slot = previous = -1
        for node in self.syntax.steps:
            start, end = node.byte_range
            if end == previous:
                continue  # two patterns can capture one name
            if not low < end <= high:
                low, high, scope = self.scopes.stretch(end - 1)
                slot = scope.owner.slot
                here.clear()
            # A member that is a node of its own starts before the end of what it is a member of.
            token, written = node, source[start:end] if start >= previous else b"."
            previous = end
            if not (path := everywhere.get(written) or here.get(written)):
                if b"." in written and (member := plain.get(node.type)):
                    parts = member.parts(node)
                    holder, token = self.e.value(parts["object"][0]), parts["name"][0]
                    start = token.start_byte
                    path = self._followed((0, "", holder, False, ()), source[start:end], 0)
                elif end not in called and _is_variable(scope, written, start):
                    continue  # what it holds is worked out if something else asks
                else:
                    path = self._learn(source[start:end], start, scope)
            offset, name, term, is_use, before = path
            if not (bare_calls and node.type in bare_calls):
                values[node.id] = term
            elif start not in taken and self.e.is_call(name, start):
                called[end] = (0, ())
            if before or is_use or end in called:
                row, column = token.start_point
                row += 1
                for at, word, meaning in before:
                    uses.append(("REFERENCES", slot, row, column + at, word, meaning, ""))
                if end in called:
                    uses.append(("CALLS", slot, row, column + offset, name, term, called.pop(end)))
                elif is_use and start + offset not in taken:
                    uses.append(("REFERENCES", slot, row, column + offset, name, term, ""))
        return uses

    def _learn(self, written: bytes, position: int, scope: Scope) -> Path:
        word, dot, _ = written.partition(b".") if self.syntax.is_fused else (written, b"", b"")
        known: Known | None = self._here if word in self._here else self._everywhere
        if not (path := self._here.get(word) or self._everywhere.get(word)):
            path, known = self._name(word.decode(), position, scope)
            if known is not None:
                known[word] = path
        if dot:
            # What follows `self` is the same in every method of a class.
            key = id(path[2]), path[3], written
            path = self._longer.get(key) or self._longer.setdefault(key, self._followed(path, written, len(word) + 1))
            if known is not None:
                known[written] = path
        return path

    def _name(self, name: str, position: int, scope: Scope) -> tuple[Path, Known | None]:
        """Also where to keep it, if it will mean the same the next time."""
        known: Known | None = self._everywhere
        is_local = False
        if not (term := self.e.everywhere(name, position)):
            term, is_local = self.e.within(scope, name, position)
            settled = scope.settled.get(name)
            known = self._here if settled and position >= settled[0] else None
        # A local is not what it holds: that was mentioned when it was assigned.
        is_use = not is_local and name not in self._receivers and is_naming(term)
        is_use = is_use and not (term[0] == "name" and name in self.spec.builtins)
        return (0, name, self._terms.setdefault(term, term), is_use, ()), known

    def _followed(self, path: Path, written: bytes, offset: int) -> Path:
        """The path, with the members that start at `offset` in `written`."""
        for word in written[offset:].split(b"."):
            _, _, holder, is_use, before = path
            name, term = word.decode(), UNKNOWN
            if holder is not UNKNOWN:
                term = self._terms.setdefault(member := ("member", holder, name), member)
            before = (*before, path[:3]) if is_use else before
            path = offset, name, term, term is not UNKNOWN and holder is not LITERAL, before
            offset += len(word) + 1
        return path


def is_naming(term: Term) -> bool:
    return term[0] in NAMING and term[1] is not LITERAL


def _is_variable(scope: Scope, written: bytes, position: int) -> bool:
    """Whether that is surely a local variable of the function, and one with no type stated."""
    bindings = scope.form == "function" and scope.names.get(written.decode())
    if not bindings or len(bindings) > 1:
        return False
    return bindings[0].form == "value" and bindings[0].after <= position and not bindings[0].typed
