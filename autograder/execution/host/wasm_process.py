"""A Deno process that runs one submission after another, and is reset between them.

Its pipes carry frames: a 32-bit header, and that many bytes. The header 0 requests a reset, or
reports one. The header -1 reports a taint (see wasm_checkpoint.mjs). Since it is written before
the submission reaches JavaScript, nothing that the submission does can take it back.
"""

import io
import shutil
import struct
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, cast

from autograder.core.limits import Limits
from autograder.execution.host import wasm_runtime

_HEADER = struct.Struct("<i")
_RESET_HEADER = 0
_RESET_TIMEOUT_SECONDS = 2


class WasmProcess:
    """Runs the script in `runtime` under `limits`, with a scratch directory in `directory`."""

    def __init__(self, runtime: Path, directory: str, limits: Limits) -> None:
        self.scratch = Path(tempfile.mkdtemp(dir=directory))
        arguments = ["serve", str(limits.memory_mb), str(limits.file_mb)]
        prepare_child = None
        # A grading worker is killed with no cleanup. The signal would also follow a thread's exit.
        if sys.platform == "linux" and threading.current_thread() is threading.main_thread():
            from autograder.execution.prctl import set_parent_death_signal

            prepare_child = set_parent_death_signal
        with (self.scratch / "errors.txt").open("wb") as log:
            self.popen = subprocess.Popen(
                [*wasm_runtime.build_deno_command(), *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=runtime,
                env=wasm_runtime.build_deno_environment(self.scratch),
                preexec_fn=prepare_child,
            )
        self._stdin, self._stdout = cast("IO[bytes]", self.popen.stdin), self.popen.stdout
        self._is_tainted, self._remaining_bytes = False, 0
        if self._read_header() != _RESET_HEADER:
            log_text = (self.scratch / "errors.txt").read_text("utf-8", "replace")
            raise ChildProcessError(f"Deno exited with code {self.kill()}: {log_text[:300]}")

    def open_streams(self) -> tuple[IO[bytes], IO[bytes]]:
        """Return one submission's requests and replies. Closing them leaves the pipes open."""
        return io.BufferedWriter(_PayloadStream(self)), io.BufferedReader(_PayloadStream(self))

    def write_frame(self, payload: bytes) -> None:
        """Send `payload`. An empty one requests a reset."""
        self._stdin.write(_HEADER.pack(len(payload)) + payload)
        self._stdin.flush()

    def read_payload(self, max_bytes: int) -> bytes:
        """Return up to `max_bytes` of the replies, or b"" at their end."""
        assert self._stdout
        self._remaining_bytes = self._remaining_bytes or self._read_header() or 0
        payload = self._stdout.read(min(max_bytes, self._remaining_bytes))
        self._remaining_bytes -= len(payload)
        return payload

    def reset(self) -> bool:
        """Try to restore the checkpoint, and return whether the process may be reused."""
        if self._is_tainted or self._remaining_bytes:
            return False
        timer = threading.Timer(_RESET_TIMEOUT_SECONDS, self.popen.kill)
        timer.start()
        try:
            self.write_frame(b"")
            is_reset = self._read_header() == _RESET_HEADER and not self._is_tainted
        except OSError:
            is_reset = False
        finally:
            has_timed_out = timer.finished.is_set()
            timer.cancel()
            timer.join()
        return is_reset and not has_timed_out

    def kill(self) -> int:
        """Kill the process, delete its files, and return its exit code."""
        self.popen.kill()
        with suppress(OSError), self.popen:  # Closes the pipes.
            pass
        exit_code = self.popen.wait()
        shutil.rmtree(self.scratch, ignore_errors=True)
        return exit_code

    def _read_header(self) -> int | None:
        """Return the next header that is not a taint, or None if the process has exited."""
        assert self._stdout
        while len(data := self._stdout.read(_HEADER.size)) == _HEADER.size:
            if (header := int(_HEADER.unpack(data)[0])) >= 0:
                return header
            self._is_tainted = True
        return None


class _PayloadStream(io.RawIOBase):
    def __init__(self, process: WasmProcess) -> None:
        self._process = process

    def readable(self) -> bool:
        return True

    def writable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        payload = self._process.read_payload(len(buffer))
        buffer[: len(payload)] = payload
        return len(payload)

    def write(self, data: Any) -> int:
        self._process.write_frame(bytes(data))
        return len(data)
