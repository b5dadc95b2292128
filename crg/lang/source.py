"""Reads source files however they were saved, and refuses those that are not worth parsing."""

import codecs
import re
from typing import Final

MAX_BYTES: Final = 2 * 1024 * 1024
MAX_DEPTH: Final = 1000
MINIFIED_LINE: Final = 1000  # the mean length of a line, in a file of at least ten such lines

_MARKS: Final = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_CODING_LINE: Final = re.compile(rb"(?:[^\n]*\n)??[ \t\f]*#[^\n]*?coding[:=][ \t]*([-\w.]+)")


class LeftOutError(Exception):
    """The file stays out of the graph, for the reason given."""


def encoding_of(data: bytes) -> str:
    """A codec that can decode `data`."""
    for codec in _likely_codecs(data):
        try:
            data.decode(codec).encode()
        except (LookupError, ValueError):
            continue
        return codec
    return "latin-1"


def _likely_codecs(data: bytes) -> list[str]:
    likely = [codec for mark, codec in _MARKS if data.startswith(mark)]
    head = data[:400]
    if declared := _CODING_LINE.match(head):
        likely.append(declared[1].decode())
    # UTF-16 without a mark shows as a zero in every other byte.
    for codec, half in (("utf-16-le", head[1::2]), ("utf-16-be", head[::2])):
        if half.count(0) * 2 > len(half):
            likely.append(codec)
    return [*likely, "utf-8", "cp1252"]


def decode(data: bytes) -> str:
    """The text of a file. Its lines end in LF or CRLF, so counting LF gives line numbers."""
    text = data.decode(encoding_of(data))
    return text if "\n" in text else text.replace("\r", "\n")


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise LeftOutError(f"larger than {MAX_BYTES >> 20} MiB")


def parsable(data: bytes) -> bytes:
    """The file as the parser wants it: UTF-8 with LF."""
    check_size(len(data))
    text = decode(data).replace("\r\n", "\n")
    if "\0" in text[:1000]:
        raise LeftOutError("binary")
    return text.encode()


def is_minified(text: bytes) -> bool:
    return len(text) > MINIFIED_LINE * max(10, text.count(b"\n"))
