"""A warm interpreter that forks once for each sheet. It never runs a subject's code itself."""

from __future__ import annotations

import gc
import json
import os
import select
import signal
import sys
import time
import types
import warnings
from typing import Any, BinaryIO, NoReturn

from actuate import ROW_MARK, Row, actuate

# Loaded once here rather than in every fork.
PRELOADED = ("bisect", "collections", "copy", "functools", "heapq", "itertools", "operator", "string", "typing")
MAX_PRINTED = 16 << 10
MAX_REPORT = 64 << 20
# A sheet may wait this many times as long as it has computed, for a busy machine.
LOAD_ALLOWANCE = 30
# Seconds to wait for a fork. A harness that has forked before gives up soon, as its successor gets a fresh limit.
FIRST_PATIENCE, LATER_PATIENCE = 240, 2
# Also wait for children that were started with another exit signal.
ALL_CHILDREN = 0x40000000 if sys.platform == "linux" else 0


class Printed:
    """Collects the start of what each row prints, however much that is."""

    def __init__(self, rows: int) -> None:
        self.rows = rows
        self.texts = [b""]
        self.held = b""

    def feed(self, data: bytes, final: bool = False) -> None:
        *ended, rest = (self.held + data).split(ROW_MARK, self.rows - len(self.texts))
        split = len(rest) if final else max(0, len(rest) - len(ROW_MARK) + 1)
        self.held = rest[split:]
        for number, part in enumerate([*ended, rest[:split]]):
            if number:
                self.texts.append(b"")
            self.texts[-1] += part[: MAX_PRINTED + 1 - len(self.texts[-1])]

    def text(self, row: int) -> str:
        data = self.texts[row] if row < len(self.texts) else b""
        return data[:MAX_PRINTED].decode(errors="replace") + ("…" if len(data) > MAX_PRINTED else "")


def cpu_seconds(pid: int) -> float:
    try:
        return time.clock_gettime((~pid << 3) | 2)  # Linux's clock id for a process
    except OSError:
        return 0.0


def end_everything() -> NoReturn:
    os.kill(0, signal.SIGKILL)
    os._exit(1)


def fork_patiently(server: Server) -> int:
    """Fork, outwaiting another worker's subject that has used up a shared limit on processes."""
    deadline = time.monotonic() + server.patience
    server.patience = LATER_PATIENCE
    while True:
        try:
            return os.fork()
        except BlockingIOError:
            if time.monotonic() > deadline:
                raise
        if select.select([server.requests], [], [], 0.02)[0]:
            end_everything()


def parse_row(line: bytes | bytearray) -> Row:
    """Keep only flat fields, since the subject can write here too."""
    return {key: field for key, field in json.loads(line).items() if isinstance(field, (str, int))}


class Fork:
    """One sheet's process, watched until it exits or has waited too long."""

    def __init__(self, server: Server, code: types.CodeType, request: Row) -> None:
        self.server = server
        self.request = request
        self.printed = Printed(len(request["rows"]))
        self.reported = bytearray()
        self.output, output = os.pipe()
        self.report, report = os.pipe()
        self.pid = fork_patiently(server)
        if self.pid == 0:
            signal.set_wakeup_fd(-1)
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            os.dup2(output, 1)
            os.dup2(output, 2)
            for descriptor in (output, self.output, self.report, *server.private):
                os.close(descriptor)
            actuate(code, request, report)
        os.close(output)
        os.close(report)

    def read(self, descriptor: int) -> bool:
        data = os.read(descriptor, 1 << 16)
        if descriptor == self.output:
            self.printed.feed(data)
        elif descriptor == self.report and len(self.reported) < MAX_REPORT:
            self.reported += data
        return bool(data)

    def wait(self) -> tuple[int, Any] | None:
        """Return the exit status and resource usage, or None when the wall clock runs out."""
        requests = self.server.requests.fileno()
        watched = [self.output, self.report, self.server.wakeup, requests]
        deadline = time.monotonic() + self.request["wall_seconds"]
        while True:
            left = deadline - time.monotonic()
            if left <= 0:
                left += LOAD_ALLOWANCE * cpu_seconds(self.pid)
                if left <= 0:
                    return None
            for descriptor in select.select(watched, [], [], left)[0]:
                if descriptor == requests:
                    end_everything()  # only its end can arrive before the reply
                if not self.read(descriptor):
                    watched.remove(descriptor)
                if descriptor == self.server.wakeup:
                    pid, status, usage = os.wait4(self.pid, os.WNOHANG)
                    if pid:
                        return status, usage

    def drain(self) -> None:
        for descriptor in (self.output, self.report):
            for _ in range(32):  # more than a pipe holds, for a child that still writes
                if not select.select([descriptor], [], [], 0)[0] or not self.read(descriptor):
                    break
            os.close(descriptor)
        self.printed.feed(b"", final=True)

    def ending(self, ended: tuple[int, Any] | None) -> Row:
        """Return the result of the rows that the process did not report."""
        if ended is None:
            return {"outcome": "timeout"}
        if len(self.reported) >= MAX_REPORT:
            return {"outcome": "crash", "value": f"its results exceed {MAX_REPORT >> 20} MiB"}
        status, usage = ended
        if os.WIFEXITED(status):
            return {"outcome": "crash", "value": f"exit {os.WEXITSTATUS(status)}"}
        number = os.WTERMSIG(status)
        if number == signal.SIGPROF or usage.ru_utime + usage.ru_stime > self.request["cpu_seconds"]:
            return {"outcome": "timeout"}
        return {"outcome": "crash", "value": f"signal {number} ({signal.strsignal(number)})"}

    def reply(self) -> Row:
        ended = self.wait()
        self.drain()
        rows: list[Row] = []
        try:
            for line in self.reported.split(b"\n")[:-1][: len(self.request["rows"])]:
                rows.append(parse_row(line))
        except (ValueError, AttributeError, RecursionError, MemoryError):
            rows.append({"outcome": "crash", "value": "it wrote to the harness's descriptor"})
        if len(rows) < len(self.request["rows"]):
            rows.append(self.ending(ended))
        for number, row in enumerate(rows):
            row["printed"] = self.printed.text(number)
        peak = ended[1].ru_maxrss // (1024 if sys.platform == "darwin" else 1) if ended else 0
        return {"rows": rows, "peak_kb": peak, "spent": ended is None or left_something()}


def left_something() -> bool:
    """Report whether the sheet left a process or a file, which only a restart clears."""
    try:
        os.waitpid(-1, os.WNOHANG | ALL_CHILDREN)
    except ChildProcessError:
        try:
            return bool(os.listdir()) or not os.getcwd()
        except OSError:
            pass
    return True


class Server:
    """Answers each line of JSON on standard input with one on standard output."""

    def __init__(self) -> None:
        self.requests: BinaryIO = os.fdopen(os.dup(0), "rb")
        self.replies: BinaryIO = os.fdopen(os.dup(1), "wb")
        null = os.open(os.devnull, os.O_RDWR)
        os.dup2(null, 0)
        os.dup2(null, 1)
        self.wakeup, waker = os.pipe()
        os.set_blocking(waker, False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.set_wakeup_fd(waker, warn_on_full_buffer=False)
        self.private = (self.requests.fileno(), self.replies.fileno(), null, self.wakeup, waker)
        self.patience = FIRST_PATIENCE
        self.code: types.CodeType | str = "no source was sent"

    def send(self, reply: Row) -> None:
        self.replies.write(json.dumps(reply).encode() + b"\n")
        self.replies.flush()

    def load(self, source: str) -> None:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                self.code = compile(source, "subject.py", "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError, OverflowError) as error:
            self.code = f"{type(error).__name__}: {error}"

    def serve(self) -> None:
        self.send({"rows": []})
        for line in self.requests:
            request = json.loads(line)
            if "source" in request:
                self.load(request["source"])
            if isinstance(self.code, str):
                self.send({"rows": [{"outcome": "compile-error", "value": self.code}]})
            else:
                self.send(Fork(self, self.code, request).reply())


def main() -> None:
    for name in PRELOADED:
        __import__(name)
    del sys.argv[1:]
    for name in ("adapt", "capture", "actuate", "serve"):
        del sys.modules[name]  # a subject may have modules of these names
    server = Server()
    gc.freeze()
    try:
        server.serve()
    except BrokenPipeError:
        pass
    end_everything()
