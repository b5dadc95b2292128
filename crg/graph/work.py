"""The two jobs of a build, parsing and linking, and the processes that share them.

The workers are plain subprocesses. `multiprocessing` would run the caller's main script again
in each of them, and forking is not safe in the server, which has threads.
"""

import gc
import marshal
import os
import sqlite3
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final

from crg.errors import CrgError
from crg.graph import discover, store
from crg.graph.link import Linker, Links
from crg.graph.writer import FileRows, StoredFacts
from crg.lang import spec
from crg.lang.extract import extract, left_out

if TYPE_CHECKING:
    from subprocess import Popen

Job = tuple[int, str]  # a file's id and path
FILES_PER_WORKER: Final = 60  # fewer are done before a process would have started
MAX_WORKERS: Final = 16  # more would only wait for the one writer
_BATCH: Final = 16  # files in a row for one worker; neighbours need the same facts
_AHEAD: Final = 8  # batches per worker that may wait for the writer; bounds the memory


def parse(root: Path, jobs: list[Job]) -> Iterator[FileRows]:
    for file_id, path in jobs:
        try:
            stamp, digest, data = discover.read(f"{root}/{path}")
        except OSError as error:
            facts = left_out(path, f"cannot be read: {error.strerror}")
            yield FileRows.of(file_id, path, discover.UNSETTLED, b"", facts)
        else:
            yield FileRows.of(file_id, path, stamp, digest, extract(path, data))


def link(linker: Linker, facts: StoredFacts, jobs: list[Job]) -> Iterator[Links]:
    return (linker.link(path, facts.uses(path)) for _, path in jobs)


def link_here(db: sqlite3.Connection, jobs: list[Job]) -> Iterator[Links]:
    facts = StoredFacts(db)
    return link(Linker(facts), facts, jobs)


class Workers:
    """A process per core, or none when there is little to do. Results come in order."""

    def __init__(self, files: int) -> None:
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
        count = min(cores, files // FILES_PER_WORKER, MAX_WORKERS)
        self.processes = [_start() for _ in range(count)] if count > 1 else []

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, *_: object) -> None:
        for process in self.processes:
            with suppress(OSError), process:
                process.kill()

    def parse(self, root: Path, jobs: list[Job]) -> Iterator[FileRows]:
        if not self.processes:
            return parse(root, jobs)
        return map(FileRows._make, self._share("parse", root, jobs))

    def link(self, database: Path, db: sqlite3.Connection, jobs: list[Job]) -> Iterator[Links]:
        """Link from the facts that are committed in `database`."""
        if not self.processes:
            return link_here(db, jobs)
        return map(Links._make, self._share("link", database, jobs))

    def _share(self, task: str, place: Path, jobs: list[Job]) -> Iterator[Any]:
        """Each batch goes to whichever worker is free."""
        from concurrent.futures import Future, ThreadPoolExecutor
        from queue import SimpleQueue

        free: SimpleQueue[Popen[bytes]] = SimpleQueue()
        for process in self.processes:
            free.put(process)
        languages = spec.declarations()

        def run(batch: list[Job]) -> bytes:
            process = free.get()
            try:
                _send(process.stdin, (task, str(place), languages, batch))
                return _receive(process.stdout)
            finally:
                free.put(process)

        threads = ThreadPoolExecutor(len(self.processes))
        running: deque[Future[bytes]] = deque()
        try:
            for start in range(0, len(jobs), _BATCH):
                running.append(threads.submit(run, jobs[start : start + _BATCH]))
                if len(running) > _AHEAD * len(self.processes):
                    yield from marshal.loads(running.popleft().result())
            while running:
                yield from marshal.loads(running.popleft().result())
        except (EOFError, OSError):
            raise CrgError(
                "a worker process died, perhaps for lack of memory. The graph is unchanged. "
                f"List generated files in {discover.IGNORE_FILE} and try again."
            ) from None
        finally:
            threads.shutdown(wait=False, cancel_futures=True)


def _start() -> "Popen[bytes]":
    import subprocess

    code = f"import sys; sys.path = {sys.path!a}; from {__name__} import serve; serve()"
    pipe = subprocess.PIPE
    return subprocess.Popen([sys.executable, "-S", "-P", "-c", code], stdin=pipe, stdout=pipe)


def _send(stream: Any, value: Any) -> None:
    message = marshal.dumps(value)
    stream.write(len(message).to_bytes(4) + message)
    stream.flush()


def _receive(stream: Any) -> bytes:
    return bytes(stream.read(int.from_bytes(stream.read(4))))


def serve() -> None:
    """A worker's life. However its parent ends, the pipes close, and that ends the worker."""
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    gc.freeze()
    gc.set_threshold(1_000_000, 10, 10)
    linking: tuple[Linker, StoredFacts] | None = None  # kept, with all that it has resolved
    with suppress(EOFError, OSError):
        while True:
            task, place, languages, jobs = marshal.loads(_receive(sys.stdin.buffer))
            spec.declare(languages)
            if task == "link" and not linking:
                facts = StoredFacts(store.open_file(Path(place), "immutable=1"))
                linking = Linker(facts), facts
                gc.disable()  # all that it would look through is still needed
            done = link(*linking, jobs) if linking else parse(Path(place), jobs)
            _send(sys.stdout.buffer, [tuple(result) for result in done])
    os._exit(0)
