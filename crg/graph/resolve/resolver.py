"""Evaluates terms. An unknown receiver stays unknown: nothing here matches by name alone."""

from collections.abc import Callable, Iterator
from typing import Any, Final

from crg.graph.resolve import library, naming
from crg.graph.resolve.members import Members
from crg.graph.resolve.mentions import mentioned
from crg.graph.resolve.namespaces import Namespaces
from crg.graph.resolve.signatures import parameter_at
from crg.graph.resolve.types import Types
from crg.graph.resolve.values import (
    LITERAL,
    NOTHING,
    UNKNOWN,
    ClassOf,
    Container,
    Doubt,
    External,
    Function,
    Instance,
    Method,
    Record,
    Substitution,
    Super,
    TypeVariable,
    Value,
    Values,
    is_known,
    substitute,
    unify,
    union,
    variables_in,
)
from crg.graph.resolve.world import Definition, File, World
from crg.lang.facts import EXPORTS, Key, Term, Trait
from crg.lang.spec import Spec


class Resolver:
    def __init__(self, world: World) -> None:
        self.world = world
        self.types = Types(self)
        self.holders: dict[int, tuple[Values, File, Term]] | None = None  # while a file is linked
        self.namespaces = Namespaces(self)
        self.members = Members(self)

    def named(self, term: Term, file: File) -> Values:
        """What `term` names. A variable or property stands for itself, not for its value."""
        return _FORMS[term[0]](self, file, *term[1:])

    def holder(self, term: Term, file: File) -> Values:
        """`named`, for what longer terms are built on. Its lookups are noted once for the file."""
        if self.holders is None or self.world.under_way:
            return self.named(term, file)
        # Equal terms of a file are mostly one object. It is kept, so that its id stays its own.
        known = self.holders.get(id(term))
        if known is None or known[1] is not file:
            known = self.holders[id(term)] = _FORMS[term[0]](self, file, *term[1:]), file, term
        return known[0]

    def value(self, term: Term, file: File) -> Values:
        return self.settle(self.named(term, file))

    def settle(self, values: Values) -> Values:
        """Replace variables and properties by what they hold."""
        if len(values) == 1:
            return self._settle(values[0])
        return union(map(self._settle, values))

    def _settle(self, value: Value) -> Values:
        if isinstance(value, Definition) and value.kind == "Variable":
            return self.held(value)
        if isinstance(value, Method) and value.function.traits & Trait.PROPERTY:
            return substitute(self.held(value.function), dict(value.known))
        return UNKNOWN if value is Doubt.MISSING else (value,)

    def held(self, definition: Definition) -> Values:
        """What a variable holds or a function returns."""
        return self.world.remember(NOTHING, self._held, definition)

    def _held(self, definition: Definition) -> Values:
        term = definition.get(Key.VALUE)
        return self.value(term, definition.file) if term else UNKNOWN

    def callables(self, values: Values, spec: Spec) -> Iterator[Value]:
        """The functions and classes that calling `values` runs."""
        for value in self.settle(values):
            if isinstance(value, TypeVariable):
                yield from self.callables(value.bound, spec)
            elif isinstance(value, Super):
                yield from map(ClassOf, self.types.bases(value.of)[:1])
            elif isinstance(value, (Instance, Record)):
                yield from self._called_instance(value, spec)
            else:
                yield value

    def _called_instance(self, value: Instance | Record, spec: Spec) -> Values:
        found = self.members.protocol(value, "call", spec) or self.members.of(value, Key.CALL, spec)
        ancestors = self.types.lineage(value) if isinstance(value, Instance) else ()
        callable_ones = (v for v in (*found, *ancestors) if isinstance(v, Method | Function))
        return tuple(callable_ones)[:1] or UNKNOWN

    def result(
        self, callees: Values, arguments: tuple[Term, ...] = (), file: File | None = None
    ) -> Values:
        """What calling gives. `arguments` are terms of `file`, evaluated only if they matter."""
        return union([self._result(callee, arguments, file) for callee in callees])

    def _result(self, callee: Value, arguments: tuple[Term, ...], file: File | None) -> Values:
        def given() -> list[Values]:
            return [self.value(argument, file) for argument in arguments] if file else []

        known: Substitution = {}
        match callee:
            case Definition(is_type=True):
                return self._constructed(callee, given)
            case Definition() | Method():
                function = callee.function if isinstance(callee, Method) else callee
                known = dict(callee.known) if isinstance(callee, Method) else {}
                result = self.held(function)
                if not result and function.file.spec.extensions and function.name[:1].isupper():
                    return (Instance(function),)  # a constructor function
            case External(_, Function(_, result)) | Function(_, result):
                pass
            case External() if file:
                return library.called(
                    callee, given, lambda v: self.iterated(v, "item", file), file.spec
                )
            case ClassOf(instance):
                return (instance,)
            case _:
                return UNKNOWN
        if arguments and any(name not in known for name in variables_in(result)):
            for place, values in enumerate(given()):
                unify(self.expected(callee, place), values, known)
        return substitute(result, known)

    def _constructed(self, kind: Definition, given: Callable[[], list[Values]]) -> Values:
        if kind.traits & Trait.ALIAS:
            return self.types.applied(kind, (), kind.file)
        names, known = self.types.variables(kind), {}  # type: tuple[str, ...], Substitution
        for place, values in enumerate(given() if names else ()):
            unify(self.expected(kind, place), values, known)
        arguments = tuple(known.get(name, UNKNOWN) for name in names) if known else ()
        return (Instance(kind, arguments),)

    def constructors(self, instance: Value) -> Values:
        while isinstance(instance, TypeVariable) and instance.bound:
            instance = instance.bound[0]
        if isinstance(instance, Instance):
            spec = instance.of.file.spec
            for name in spec.constructors:
                found = self.members.of(instance, name, spec)
                if any(isinstance(value, Method) for value in found):
                    return found
        return ()

    def expected(self, callee: Value, place: int | str) -> Values:
        """The declared type of the parameter at that position or keyword."""
        match callee:
            case Definition(is_type=True) | ClassOf():
                made = callee.instance if isinstance(callee, ClassOf) else Instance(callee)
                return union(self.expected(found, place) for found in self.constructors(made))
            case Definition() | Method():
                function = callee.function if isinstance(callee, Method) else callee
                declared = self.value(parameter_at(callee, place), function.file)
                return substitute(
                    declared, dict(callee.known) if isinstance(callee, Method) else {}
                )
            case External(_, Function(parameters)) | Function(parameters):
                if isinstance(place, int) and place < len(parameters):
                    return parameters[place]
        return UNKNOWN

    def iterated(self, values: Values, how: str, file: File) -> Values:
        def one(value: Value) -> Values:
            if isinstance(value, Container):
                return library.iterated(value, how)
            if iterate := self.members.protocol(value, "iterate", file.spec):
                value = (self.result(iterate) or UNKNOWN)[0]
                if step := self.members.protocol(value, "next", file.spec):
                    return self.result(step)
            container = self._container(value)
            return library.iterated(container, how) if container else UNKNOWN

        return union(map(one, values))

    def _container(self, value: Value) -> Container | None:
        if isinstance(value, TypeVariable) and value.bound:
            value = value.bound[0]
        ancestors = self.types.lineage(value) if isinstance(value, Instance) else (value,)
        return next((v for v in ancestors if isinstance(v, Container) and v.form != "marker"), None)

    def indexed(self, value: Value, position: int | None, file: File) -> Values:
        if getter := self.members.protocol(value, "index", file.spec):
            return self.result(getter)
        if not (container := self._container(value)):
            # `v, ok := m[k]` takes a value that is no tuple apart.
            return (value,) if position == 0 and file.spec.structural else UNKNOWN
        if container.form == "tuple" and position is not None:
            return container.parts[position] if position < len(container.parts) else UNKNOWN
        return library.element(container)


# How each form of term is evaluated. The forms are listed in crg.lang.terms.


def _definition(r: Resolver, file: File, slot: int) -> Values:
    found = file.definition(slot)
    return (found,) if found else UNKNOWN


def _whole(r: Resolver, file: File, source: str) -> Values:
    return union(
        r.named(whole, module)
        if isinstance(module, File) and (whole := module.get(EXPORTS, Key.WHOLE))
        else (module,)
        for module in naming.module(r, file, source)
    )


def _call(r: Resolver, file: File, callee: Term, arguments: tuple[Term, ...]) -> Values:
    if (named := r.holder(callee, file)) is UNKNOWN:
        return UNKNOWN
    return r.result(tuple(r.callables(named, file.spec)), arguments, file)


def _apply(r: Resolver, file: File, base: Term, arguments: tuple[Term, ...]) -> Values:
    def one(value: Value) -> Values:
        is_generic = isinstance(value, External) and value.name in file.spec.types
        function = value.function if isinstance(value, Method) else value
        if not is_generic and not isinstance(function, Definition):
            return r.indexed(value, None, file)
        given = tuple(r.types.instances(argument, file) for argument in arguments)
        if isinstance(function, Definition) and function.is_function:
            known = value.known if isinstance(value, Method) else ()
            return (Method(function, (*known, *zip(function.variables, given, strict=False))),)
        return tuple(map(ClassOf, r.types.applied(value, given, file)))

    return union(map(one, r.value(base, file)))


def _prefer(r: Resolver, file: File, first: Term, second: Term) -> Values:
    values = r.value(first, file)
    if values and Doubt.UNKNOWN not in values:
        return values
    return union((tuple(v for v in values if v is not Doubt.UNKNOWN), r.value(second, file)))


def _guarded(r: Resolver, file: File, test: Term, otherwise: Term) -> Values:
    shown = (v.parts[0] for v in r.value(test, file) if type(v) is Container and v.form == "guard")
    found = union(shown)
    return found if is_known(found) else r.named(otherwise, file)


def _enter(r: Resolver, file: File, manager: Term) -> Values:
    def one(value: Value) -> Values:
        if isinstance(value, Container):
            return library.element(value)
        found = r.members.protocol(value, "enter", file.spec)
        return r.result(found) if found else (value,)

    return union(map(one, r.value(manager, file)))


def _await(r: Resolver, file: File, pending: Term) -> Values:
    return union(
        v.parts[0] if isinstance(v, Container) and v.form in ("promise", "channel") else (v,)
        for v in r.value(pending, file)
    )


def _argument(r: Resolver, file: File, callee: Term, place: int | str) -> Values:
    return union(r.expected(v, place) for v in r.callables(r.named(callee, file), file.spec))


def _parameter(r: Resolver, file: File, function: Term, place: int) -> Values:
    callees = r.callables(r.named(function, file), file.spec)
    found = union(r.expected(v, place) for v in callees if isinstance(v, Function | Method))
    return found or UNKNOWN


def _fixture(r: Resolver, file: File, name: str, slot: int, asker: int) -> Values:
    return (
        union(
            r.iterated(r.held(found), "item", file)
            if found.traits & Trait.GENERATOR
            else r.held(found)
            for found in r.members.fixture(name, slot, asker, file)
            if isinstance(found, Definition)
        )
        or UNKNOWN
    )


def _container(form: str) -> Callable[..., Values]:
    def build(r: Resolver, file: File, *parts: Any) -> Values:
        terms = parts[0] if form == "tuple" else parts
        return (Container(tuple(r.value(term, file) for term in terms), form),)

    return build


def _looped(how: str) -> Callable[..., Values]:
    return lambda r, file, term: r.iterated(r.value(term, file), how, file)


_FORMS: Final[dict[str, Callable[..., Values]]] = {
    "unknown": lambda r, file: UNKNOWN,
    "nothing": lambda r, file: (),
    "literal": lambda r, file: LITERAL,
    "def": _definition,
    "name": lambda r, file, name: r.members.free(name, file),
    "implicit": naming.implicit,
    "field": naming.field,
    "nested": naming.nested,
    "overload": naming.overload,
    "module": naming.module,
    "whole": _whole,
    "member": naming.member,
    "call": _call,
    "apply": _apply,
    "instance": lambda r, file, kind: r.types.instances(kind, file),
    "typeof": lambda r, file, term: tuple(map(ClassOf, r.value(term, file))),
    "self": lambda r, file, of: union(map(r.types.receiver, r.named(of, file))),
    "super": lambda r, file, of: tuple(
        Super(v) for v in r.named(of, file) if isinstance(v, Definition)
    ),
    "either": lambda r, file, options: union(r.named(option, file) for option in options),
    "prefer": _prefer,
    "guarded": _guarded,
    **{form: _container(form) for form in ("sequence", "channel", "mapping", "tuple", "guard")},
    "record": lambda r, file, members: (Record(file, members),),
    "function": lambda r, file, parameters, result: (
        Function(tuple(r.value(p, file) for p in parameters), r.value(result, file)),
    ),
    "variable": lambda r, file, name, bound: (
        TypeVariable(name, r.world.remember(UNKNOWN, r.value, bound, file)),
    ),
    **{how: _looped(how) for how in ("item", "key", "entry")},
    "index": lambda r, file, term, n: union(r.indexed(v, n, file) for v in r.value(term, file)),
    "enter": _enter,
    "await": _await,
    "argument": _argument,
    "parameter": _parameter,
    "fixture": _fixture,
    "mention": lambda r, file, text, form: mentioned(file, text, form),
}
