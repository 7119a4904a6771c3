"""A text file that one process adds to or replaces, and that notices if any other touches it."""

import os
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO, cast

from freecell_service.batch import BatchError
from freecell_service.batch.sweep_formats import encoding_of

if sys.platform != "win32":
    import fcntl


class GuardedFile:
    """The lock keeps other sweeps out. Editors ignore it, so each write first looks for their work."""

    def __init__(self, path: Path) -> None:
        self.name = os.fsencode(path).decode(errors="replace")
        if path.exists() and not path.is_file():
            raise BatchError(f"{self.name} is not a regular file: leave out --output and redirect the output")
        self._path = path
        with path.open("a+b") as file:
            file.seek(0)
            self._encoding = encoding_of(file.read(4))
        self._take()

    def append(self, text: str) -> None:
        """Hands the text to the operating system, so that it outlives a crash of this process."""
        self.check()
        self.stream.write(text)
        self.stream.flush()
        self.size += self._size_of(text)

    def drop_end(self, text: str) -> None:
        self.check()
        self.size -= self._size_of(text)
        self.stream.truncate(self.size)

    def replace(self, lines: Iterable[str]) -> None:
        """Whatever happens, the file is either as it was or all new. `lines` may read from `stream`."""
        target = self._path.resolve()
        draft = target.with_name(f".{target.name}.draft")
        try:
            with self._open(draft, "w") as copy:
                shutil.copymode(target, draft)
                copy.writelines(lines)
                copy.flush()
                os.fsync(copy.fileno())
            self.check()
            self.stream.close()  # Windows replaces no open file
            try:
                draft.replace(target)
            finally:
                self._take()
        finally:
            draft.unlink(missing_ok=True)

    def check(self) -> None:
        try:
            now = self._path.stat()
        except FileNotFoundError:
            raise self.meddled_with("removed") from None
        if not os.path.samestat(now, self._taken) or now.st_size != self.size:
            raise self.meddled_with("changed")

    def meddled_with(self, how: str) -> BatchError:
        return BatchError(f"another program {how} {self.name} during the sweep")

    def _take(self) -> None:
        self.stream = self._open(self._path, "a+")
        if sys.platform != "win32":
            try:
                fcntl.flock(self.stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError as error:
                self.stream.close()
                raise BatchError(f"another sweep is writing {self.name}") from error
        self._taken = os.fstat(self.stream.fileno())
        self.size = self._taken.st_size

    def _open(self, path: Path, mode: str) -> TextIO:
        return cast(TextIO, path.open(mode, encoding=self._encoding, errors="surrogateescape", newline=""))

    def _size_of(self, text: str) -> int:
        return len(text.encode(self._encoding, "surrogateescape"))
