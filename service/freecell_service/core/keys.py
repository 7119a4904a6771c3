"""Who may call. No message here may quote a key."""

import hashlib
import hmac
import json
import re
from pathlib import Path

from freecell_service.core.calls.errors import Reason, RefusalError
from freecell_service.settings import SettingError

MAX_KEYS = 1000
MAX_FILE_BYTES = 2**20

_KEY = re.compile(r"[!-~]{1,1000}")


class Keys:
    def __init__(self, path: Path) -> None:
        """Raises `SettingError`, since a server that cannot tell its callers apart must not start."""
        try:
            self._digests = list(map(_digest, _read(path)))
        except (OSError, SettingError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise SettingError(f"--api-keys-file {path}: {cause}") from None

    def check(self, authorization: str | None) -> None:
        """Digests have one length, and all are compared, so the time taken tells nothing of the keys."""
        scheme, _, key = (authorization or "").partition(" ")
        if scheme.lower() != "bearer":
            raise RefusalError(
                Reason.UNAUTHENTICATED, "this server needs a key: send authorization: Bearer KEY"
            )
        offered = _digest(key.strip())
        if not sum(hmac.compare_digest(offered, digest) for digest in self._digests):
            raise RefusalError(Reason.UNAUTHENTICATED, "this server does not know the key")


def _read(path: Path) -> list[str]:
    with path.open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise SettingError(f"it is over the limit of {MAX_FILE_BYTES:,} bytes")
    keys = []
    for number, line in enumerate(
        map(str.strip, data.decode(json.detect_encoding(data), "replace").splitlines()), 1
    ):
        if line and not line.startswith("#"):
            if not _KEY.fullmatch(line):
                raise SettingError(f"line {number}: a key is up to 1,000 ASCII characters, without spaces")
            keys.append(line)
    if not 1 <= len(keys) <= MAX_KEYS:
        raise SettingError(f"it has {len(keys):,} keys: give 1 to {MAX_KEYS:,}, a key a line")
    return keys


def _digest(key: str) -> bytes:
    return hashlib.sha256(key.encode(errors="replace")).digest()
