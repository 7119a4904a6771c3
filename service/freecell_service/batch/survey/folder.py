"""A survey's folder. Its shards are its only state: what they do not cover is still to do.

Only the process that holds the lock writes here. So workers need no shared disk, and a task that outlives a
crashed survey cannot double a deal. Parquet readers skip the lock and the draft, as hidden files.
"""

import itertools
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import locket

from freecell_service.batch import BatchError
from freecell_service.batch.deal_sets import Deals
from freecell_service.batch.store import OnProgress
from freecell_service.batch.survey.shards import Shard, Terms, read_shard, shard_name
from freecell_service.batch.tally import Tally

_HIDDEN = (".", "_")


@contextmanager
def open_folder(path: Path, deals: range, terms: Terms, on_progress: OnProgress) -> Iterator["Folder"]:
    path.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            if _visible(path) and not any(path.glob("*.parquet")):
                raise BatchError("it holds other files; give a new or empty folder")
            stack.enter_context(locket.lock_file(path / ".lock", timeout=0))
            folder = Folder(path, deals, terms, on_progress)
        except locket.LockError:
            raise BatchError(f"another survey is writing {path}") from None
        except BatchError as error:
            raise BatchError(f"cannot add to {path}: {error}") from error
        yield folder


class Folder:
    def __init__(self, path: Path, deals: range, terms: Terms, on_progress: OnProgress) -> None:
        self.tally = Tally(Deals([deals]))
        self._path = path
        names = [name for name in _visible(path) if name.endswith(".parquet")]
        covered = []
        for index, name in enumerate(names, 1):
            shard, counts = read_shard(path / name, terms, deals)
            covered.append((shard.start, shard.stop, name))
            self.tally.counts += counts
            on_progress(index, len(names))
        for (_, stop, name), (start, _, other) in itertools.pairwise(sorted(covered)):
            if start < stop:
                raise BatchError(f"both {name} and {other} hold deal {start}; move one away")
        self.missing = Deals([deals]) - Deals(range(start, stop) for start, stop, _ in covered)

    def add(self, shard: Shard) -> int:
        """Whatever happens, the shard is there whole or not at all."""
        draft = self._path / ".draft"
        with draft.open("wb") as file:
            file.write(shard.content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self._path / shard_name(shard.deals))
        self.tally.counts += shard.counts
        return len(shard.deals)


def _visible(folder: Path) -> list[str]:
    return [path.name for path in folder.iterdir() if not path.name.startswith(_HIDDEN)]
