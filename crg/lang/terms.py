"""Terms: the language-neutral expressions that facts are made of.

A term is a tuple that starts with its form. Tuples are cheap to build, compare and store.

    ("unknown",) ("nothing",) ("literal",)
    ("def", slot)                    a definition in the same file
    ("name", name)                   a name that the file does not bind
    ("implicit", member, otherwise)  a bare name: that member of the receiver, if it has one
    ("module", source)               an imported module
    ("whole", source)                what `require` gives for it
    ("member", object, name)
    ("field", object, name)          the field of that name, or else the member
    ("nested", object, name)         the member of that name, if it is a type
    ("overload", callee, arguments)  those of its overloads that suit the arguments
    ("call", callee, arguments)
    ("apply", base, arguments)       base[arguments]: a generic type, or a subscript
    ("instance", type)               a value of that type
    ("typeof", value)                the type of that value
    ("self", class) ("super", class)
    ("either", terms)
    ("prefer", first, second)        the first, unless nothing is known of it
    ("guard", type)                  the result of a function that tests for that type
    ("guarded", call, otherwise)     a value that has passed the call, should that be such a test
    ("sequence", item) ("channel", item) ("mapping", key, value) ("tuple", terms)
    ("record", ((name, term), ...))
    ("function", parameters, result)
    ("variable", name, bound)        a type variable
    ("item", t) ("key", t) ("entry", t) ("index", t, n) ("enter", t) ("await", t)
    ("argument", callee, place)      what the callee expects at that position or keyword
    ("parameter", function, n)       what such a function receives
    ("fixture", name, slot, test)    a test's parameter; slot is its class or the file
    ("mention", text, form)          a name or a path in a document
"""

import marshal
from collections.abc import Iterable
from typing import Final

from crg.lang.facts import Term

UNKNOWN: Final[Term] = ("unknown",)
NOTHING: Final[Term] = ("nothing",)
LITERAL: Final[Term] = ("literal",)
SEPARATOR: Final = "::"  # comes before each word of a qualified name, however it was written

# Replacing names by their values can double a term at each step; past this size it is unknown.
MAX_SIZE: Final = 12_000  # bytes


def either(terms: Iterable[Term]) -> Term:
    distinct: dict[Term, None] = {}
    for term in terms:
        if term[0] == "either":
            distinct.update(dict.fromkeys(term[1]))
        elif term is not NOTHING:
            distinct[term] = None
    if len(distinct) > 1:
        return ("either", tuple(distinct))
    return next(iter(distinct), NOTHING)


def derive(form: str, base: Term, *rest: object) -> Term:
    """A term built on `base`, which says no more than `base` does if that is unknown."""
    return UNKNOWN if base is UNKNOWN else (form, base, *rest)


def member_of(holder: Term, path: str) -> Term:
    for name in path.split("."):
        holder = derive("member", holder, name)
    return holder


def bounded(term: Term) -> Term:
    # Version 2 writes a shared part out each time, and measures far faster than a walk would.
    return term if len(marshal.dumps(term, 2)) <= MAX_SIZE else UNKNOWN


def as_form(form: str, term: Term) -> Term:
    """The same name, looked up as a `member` or a `nested` type and not as a field."""
    if term[0] == "implicit":
        return ("implicit", as_form(form, term[1]), as_form(form, term[2]))
    return (form, *term[1:]) if term[0] == "field" else term


def path_of(term: Term) -> str | None:
    """The qualified name that a term spells, if it starts with a name that the file leaves free."""
    if term[0] == "implicit":
        return path_of(term[2])
    if term[0] in ("member", "field", "nested"):
        return (start := path_of(term[1])) and start + SEPARATOR + term[2]
    return SEPARATOR + term[1] if term[0] == "name" else None


def root(term: Term) -> Term:
    """What a chain of members starts from."""
    while term[0] == "member":
        term = term[1]
    return term
