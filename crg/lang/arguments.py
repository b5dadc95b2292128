"""Counts the arguments of calls."""

import re
from bisect import bisect_left
from typing import Final

from tree_sitter import Node

from crg.lang.facts import Arguments
from crg.lang.syntax import Syntax

_COUNTS: Final = [(count, ()) for count in range(32)]  # shared, so stored once per file


class Counter:
    def __init__(self, syntax: Syntax) -> None:
        self.syntax, matches, source = syntax, syntax.matches, syntax.source
        self._spread = {node.id for _, node, _ in matches["spread"]}
        places = [node.start_byte for _, node, _ in (*matches["keyword"], *matches["spread"])]
        for mark in syntax.spec.comments:
            places += [found.start() for found in re.finditer(re.escape(mark.encode()), source)]
        # Where there may be a keyword, a spread or a comment. Elsewhere, children are counted.
        self._irregular = sorted([*places, len(source)])

    def count(self, given: Node, start: int, end: int) -> Arguments | None:
        if self._irregular[bisect_left(self._irregular, start)] >= end:
            count = given.named_child_count
            return _COUNTS[count] if count < len(_COUNTS) else (count, ())
        if given.id in self._spread:
            return None
        count, keywords, shapes = 0, [], self.syntax.shapes
        for argument in given.named_children:
            identity = argument.id
            if identity in self._spread:
                return None
            if (shape := shapes.get(identity)) and shape[0] == "keyword":
                keywords.append(self.syntax.text(shape[1]["name"][0]))
            elif not argument.is_extra:
                count += 1
        return count, tuple(keywords)
