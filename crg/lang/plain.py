"""Patterns marked `.plain` say no more than which field of a node holds which part.

The parts of most calls, members and collections are never asked for. So such a pattern is cut
down to one capture, or to none, and its parts are read from the node when they are needed.
"""

import re
from typing import Final, NamedTuple

from tree_sitter import Language, Node

_PATTERN: Final = re.compile(r"^([(\[](?:.|\n )*) @(\w+)\.plain$", re.MULTILINE)
_TYPE: Final = re.compile(r"\((\w+)")
_PART: Final = re.compile(r"(\w+): \[?\((\w+)\)\?? @(\w+)")
# These are taken as the last child: by its field, an aliased node gives that of an inner one.
_LAST: Final = {"call": "arguments", "member": "name"}


class Plain(NamedTuple):
    role: str
    fields: dict[str, tuple[int, str]]  # part -> its field, and the type that it must have or "_"

    def parts(self, node: Node) -> dict[str, list[Node]]:
        found = {}
        for part, (field, kind) in self.fields.items():
            child = node.child_by_field_id(field) if field else node.child(node.child_count - 1)
            if child and (kind == "_" or kind == child.type):
                found[part] = [child]
        return found


def unmarked(query: str) -> str:
    return _PATTERN.sub(r"\1 @\2", query)


def shorten(query: str, language: Language) -> tuple[str, dict[str, Plain]]:
    """The query with its plain patterns cut down, and those patterns by node type."""
    found: dict[str, Plain] = {}

    def short(pattern: re.Match[str]) -> str:
        body, role = pattern.groups()
        parts = {part: (field, held) for field, held, part in _PART.findall(body)}
        ids = {part: (language.field_id_for_name(f) or 0, t) for part, (f, t) in parts.items()}
        if last := _LAST.get(role):
            ids[last] = 0, parts[last][1]
        kinds = _TYPE.findall(body)[: 1 if parts else None]
        found.update(dict.fromkeys(kinds, Plain(role, ids)))
        if role == "call":
            return f"({kinds[0]} {parts['arguments'][0]}: (_) @call.plain)"
        # Naming its last field makes a member come after all that it is a member of.
        return f"({kinds[0]} {parts['name'][0]}: (_)) @use" if role == "member" else ""

    return _PATTERN.sub(short, query), found
