"""Who may call, under which name, and how often. No message here may quote a key."""

import hashlib
import re
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from freecell_service import text_files
from freecell_service.core.calls.errors import Reason, RefusalError, rate_limited
from freecell_service.settings import SettingError

UNNAMED = "unnamed"
MAX_KEYS = 1000
SHORTEST_KEY = 16
"""So that a file that is read while it is being written yields no key that could be guessed."""
MAX_FILE_BYTES = 2**20

_KEY = re.compile(f"[!-~]{{{SHORTEST_KEY},1000}}")
_OPTION = re.compile(r"name=[\w.-]{1,64}|rate=(?!0*\.?0*$)[0-9]{0,9}\.?[0-9]{1,9}", re.ASCII)
_SECRET = secrets.token_bytes()


@dataclass
class Caller:
    """One key. Several may share a name."""

    digest: bytes = b""
    name: str = UNNAMED
    rate: float | None = None
    """Calls a second."""
    _paid_until: float = field(default=0.0, compare=False)

    def count_call(self) -> None:
        """Raises unless the rate allows one more. A second's worth may come at once."""
        if self.rate:
            now, interval = time.monotonic(), 1 / self.rate
            paid_until = max(self._paid_until, now) + interval
            if (too_early := paid_until - (now + max(1, interval))) > 1e-9:
                raise rate_limited(self.rate, too_early)
            self._paid_until = paid_until


class Callers:
    def __init__(self, path: Path | None) -> None:
        """Without a file, anyone may call. Raises `SettingError`."""
        self._path, self._anyone = path, Caller()
        self._by_digest: dict[bytes, Caller] = {}
        self.names = {UNNAMED}
        self.reload()

    def reload(self) -> None:
        """Raises `SettingError`, and then changes nothing. A key that stays the same keeps its count."""
        if self._path:
            try:
                read, known = _read(self._path), self._by_digest
            except (OSError, SettingError) as error:
                cause = error.strerror if isinstance(error, OSError) else error
                raise SettingError(f"--api-keys-file {self._path}: {cause}") from None
            self._by_digest = {key: known[key] if known.get(key) == new else new for key, new in read.items()}
            self.names = {caller.name for caller in read.values()}

    def identify(self, header: Callable[[str], str | None]) -> Caller:
        """Keys are looked up by a secret digest, so the time that this takes tells nothing of them."""
        if not self._path:
            return self._anyone
        scheme, _, key = (header("authorization") or "").partition(" ")
        if scheme.lower() != "bearer":
            raise RefusalError(
                Reason.UNAUTHENTICATED, "this server needs a key: send authorization: Bearer KEY"
            )
        if (caller := self._by_digest.get(_digest(key.strip()))) is None:
            raise RefusalError(Reason.UNAUTHENTICATED, "this server does not know the key")
        return caller

    def check_still_known(self, caller: Caller) -> None:
        if self._path and caller.digest not in self._by_digest:
            raise RefusalError(Reason.UNAUTHENTICATED, "the key has been withdrawn")


def _read(path: Path) -> dict[bytes, Caller]:
    with path.open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise SettingError(f"it is over the limit of {MAX_FILE_BYTES:,} bytes")
    callers: dict[bytes, Caller] = {}
    for number, line in enumerate(text_files.decode(data).splitlines(), 1):
        if (words := line.split()) and not words[0].startswith("#"):
            caller = _caller(number, *words)
            if callers.setdefault(caller.digest, caller) != caller:
                raise SettingError(f"line {number}: an earlier line gives this key another name or rate")
    if not 1 <= len(callers) <= MAX_KEYS:
        raise SettingError(f"it has {len(callers):,} keys: give 1 to {MAX_KEYS:,}, a key a line")
    return callers


def _caller(line: int, key: str, *words: str) -> Caller:
    if not _KEY.fullmatch(key) or _OPTION.fullmatch(key):
        raise SettingError(
            f"line {line}: it must start with a key: {SHORTEST_KEY} to 1,000 ASCII characters, no spaces"
        )
    options = dict(word.split("=") for word in words if _OPTION.fullmatch(word))
    if len(options) != len(words) or options.get("name") == key:
        raise SettingError(
            f"line {line}: a key has no spaces, and after it may come only name=NAME (up to 64 letters, "
            "digits, dots and dashes, and not the key itself) and rate=N (above zero), each once"
        )
    rate = float(options["rate"]) if "rate" in options else None
    return Caller(_digest(key), options.get("name", UNNAMED), rate)


def _digest(key: str) -> bytes:
    return hashlib.blake2b(key.encode(errors="replace"), key=_SECRET).digest()
