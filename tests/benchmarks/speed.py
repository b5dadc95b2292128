"""Times whole crg processes on a copy of a git repository.

    python tests/benchmarks/speed.py PATH --edit django/utils/text.py --target get_object_or_404

`--copies 10` adds a column for ten copies in one repository, and `--peer PROGRAM` one for
CodeGraph. The columns take turns, so that a slow spell of the machine hits them all.
An edit appends one function to a Python file and runs the hook that clients run, guard included.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

CRG = [sys.executable, "-P", "-m", "crg"]
GIT = ["git", "-c", "user.name=crg", "-c", "user.email=crg@example.com", "-c", "gc.auto=0"]
ROUNDS = 9


class Tool(NamedTuple):
    data: str  # the folder that it writes
    build: list[str]
    hook: list[str]
    update: list[str]
    callers: list[str]


class Copy:
    def __init__(self, source: Path, root: Path, copies: int, tool: Tool) -> None:
        self.root, self.tool = root, tool
        self.seconds: list[float] = []  # of each build
        self.peak = 0  # bytes, of all the processes of a build together
        self.first = root if copies == 1 else root / "copy0"
        for number in range(copies):
            folder = root if copies == 1 else root / f"copy{number}"
            shutil.copytree(source, folder, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        for command in ("init -q", "add -A", "commit -qm copy"):
            self.time(*GIT, *command.split())

    def time(self, *command: str, stdin: str = "") -> float:
        start = time.perf_counter()
        subprocess.run(
            command, cwd=self.root, input=stdin.encode(), capture_output=True, check=True
        )
        return time.perf_counter() - start

    def build(self) -> None:
        shutil.rmtree(self.root / self.tool.data, ignore_errors=True)
        command = self.tool.build
        start, quiet = time.perf_counter(), subprocess.DEVNULL
        process = psutil.Popen(command, cwd=self.root, stdin=quiet, stdout=quiet, stderr=quiet)
        while True:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                self.peak = max(self.peak, sum(member.memory_info().rss for member in family))
            with suppress(psutil.TimeoutExpired):
                if process.wait(0.5):  # looking more often would take time from the build
                    sys.exit(f"{command} failed")
                self.seconds.append(time.perf_counter() - start)
                return

    def edit(self, path: str) -> float:
        with open(self.first / path, "a") as file:
            file.write(f"\n\ndef added_{time.time_ns()}():\n    return len('a')\n")
        event = {
            "hook_event_name": "PostToolUse",
            "session_id": "speed",
            "cwd": str(self.root),
            "tool_name": "Edit",
            "tool_input": {"file_path": str(self.first / path)},
        }
        return self.time(*self.tool.hook, stdin=json.dumps(event))

    def megabytes(self) -> float:
        return sum(path.stat().st_size for path in (self.root / self.tool.data).rglob("*")) / 1e6


def measure(copies: list[Copy], edited: str, builds: int) -> dict[str, list[float]]:
    def medians(run: Callable[[Copy], float]) -> list[float]:
        rounds = [[run(copy) for copy in copies] for _ in range(ROUNDS)]
        return list(map(statistics.median, zip(*rounds, strict=True)))

    for copy in copies * builds:
        copy.build()
    return {
        "Build, s": [statistics.median(copy.seconds) for copy in copies],
        "Quickest build, s": [min(copy.seconds) for copy in copies],
        "Slowest build, s": [max(copy.seconds) for copy in copies],
        "Peak memory, MB": [copy.peak / 1e6 for copy in copies],
        "Size on disk, MB": [copy.megabytes() for copy in copies],
        "One edit, s": medians(lambda copy: copy.edit(edited)),
        "Update with no change, s": medians(lambda copy: copy.time(*copy.tool.update)),
        "Callers, s": medians(lambda copy: copy.time(*copy.tool.callers)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("source", type=Path)
    parser.add_argument("--edit", required=True, help="the Python file to append to")
    parser.add_argument("--target", required=True, help="the function whose callers to ask for")
    parser.add_argument("--copies", type=int, default=1)
    parser.add_argument("--builds", type=int, default=3)
    parser.add_argument("--peer", help="the codegraph program")
    args = parser.parse_args()
    ours = ["build"], ["hook-update"], ["update"], ["query", "callers_of", args.target]
    crg = Tool(".code-review-graph", *([*CRG, *words] for words in ours))
    wanted = [(1, crg)]
    if args.peer:
        theirs = ["init"], ["sync"], ["sync"], ["callers", args.target]
        wanted.append((1, Tool(".codegraph", *([args.peer, *words] for words in theirs))))
    if args.copies > 1:
        wanted.append((args.copies, crg))
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(HOME=folder, DO_NOT_TRACK="1")
        copies = [Copy(args.source, Path(folder, str(n)), *each) for n, each in enumerate(wanted)]
        table = measure(copies, args.edit, args.builds)
    for work, figures in table.items():
        print(f"| {work} |", " | ".join(f"{figure:.3g}" for figure in figures), "|")


if __name__ == "__main__":
    main()
