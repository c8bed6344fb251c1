"""Puts a report in its folder whole or not at all, and touches no file but its own.

A hidden list in the folder holds the name and digest of each file that was written there.
"""

import hashlib
import os
import re
import tempfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ..errors import BadInput

LEDGER = ".oddsmith-report"
PAGES = ("index.html", "report.md", "summary.md", "results.json")
_ENTRY = re.compile(
    rf"^([0-9a-f]{{64}})  ({'|'.join(map(re.escape, PAGES))}|pictures/[a-z0-9-]+\.png)$", re.M
)

Entries = set[tuple[str, str]]


def check_folder(folder: Path, names: Collection[str] = PAGES) -> None:
    """Refuse a folder that cannot be written to, or in which another's file has one of the `names`."""
    with _plainly(folder):
        there = next(place for place in (folder, *folder.absolute().parents) if os.path.lexists(place))
        if not there.is_dir():
            raise BadInput(f"{there}: it is a file. The report needs a folder.")
        if not os.access(there, os.W_OK):
            raise BadInput(f"{there}: the folder cannot be written to.")
        written = _ledger(folder)
        for name in names:
            if os.path.lexists(folder / name) and not _is_ours(folder, name, written):
                raise BadInput(
                    f"{folder / name}: it is not from an earlier report, or has been edited since, so it is "
                    "left alone. Move it, or choose another folder."
                )


def publish(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write the files, and remove those of the last report that this one lacks."""
    check_folder(folder, files)
    with _plainly(folder):
        before, after = _ledger(folder), {(_digest(name, data), name) for name, data in files.items()}
        stale = {name for _, name in before if name not in files and _is_ours(folder, name, before)}
        (folder / "pictures").mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".oddsmith-", dir=folder) as scratch, ExitStack() as undo:
            # The list has both reports while they change places, so that even a power cut disowns neither.
            steps: list[tuple[str, bytes | None]] = [
                (LEDGER, _as_text(before | after)),
                *sorted(files.items(), key=lambda file: file[0] in PAGES),
                *((name, None) for name in sorted(stale)),
                (LEDGER, _as_text(after)),
            ]
            drafts = [Path(scratch, str(place)) for place in range(len(steps))]
            for draft, (_, data) in zip(drafts, steps, strict=True):
                if data is not None:
                    draft.write_bytes(data)
            for draft, (name, data) in zip(drafts, steps, strict=True):
                path, kept = folder / name, draft.with_suffix(".old")
                if path.exists():
                    path.replace(kept)
                    undo.callback(kept.replace, path)
                if data is not None:
                    draft.replace(path)
                    undo.callback(path.unlink)
            undo.pop_all()


@contextmanager
def _plainly(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"{error.filename or folder}: cannot write the report: {error.strerror}.") from None


def _digest(name: str, data: bytes) -> str:
    # Git may change the line ends of a committed report.
    return hashlib.sha256(data.replace(b"\r\n", b"\n") if name in PAGES else data).hexdigest()


def _ledger(folder: Path) -> Entries:
    file = folder / LEDGER
    return set(_ENTRY.findall(file.read_text("utf-8", "replace"))) if file.exists() else set()


def _as_text(entries: Entries) -> bytes:
    return "".join(f"{digest}  {name}\n" for digest, name in sorted(entries, key=lambda e: e[::-1])).encode()


def _is_ours(folder: Path, name: str, written: Entries) -> bool:
    path = folder / name
    return path.is_file() and not path.is_symlink() and (_digest(name, path.read_bytes()), name) in written
