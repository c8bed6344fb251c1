"""Reading a user's files, and writing ours whole or not at all."""

import math
import os
import re
import unicodedata
import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, TypeAlias

import charset_normalizer

from .errors import BadInput

Stamp: TypeAlias = tuple[int, ...] | None

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_READ: ContextVar[dict[Path, Stamp]] = ContextVar("read")


def stamp(path: Path) -> Stamp:
    """Something that changes whenever the file is saved. None if there is no file."""
    try:
        found = path.stat()
    except (OSError, ValueError):
        return None
    return found.st_mtime_ns, found.st_ctime_ns, found.st_size, found.st_ino


@contextmanager
def noting(read: dict[Path, Stamp]) -> Iterator[None]:
    """Put in `read` each file that this block reads or looks for, as it was just before."""
    token = _READ.set(read)
    try:
        yield
    finally:
        _READ.reset(token)
        _READ.get({}).update(read)


def looked_for(path: Path) -> None:
    _READ.get({}).setdefault(path, stamp(path))


def read_bytes(path: Path, most_bytes: int) -> bytes:
    looked_for(path)
    try:
        with path.open("rb") as file:
            raw = file.read(most_bytes + 1)
    except (OSError, ValueError) as error:
        raise BadInput(f"{path}: cannot read it: {getattr(error, 'strerror', error)}.") from None
    if len(raw) > most_bytes:
        raise BadInput(f"{path}: it is larger than the limit of {most_bytes // 2**20} MB.")
    return raw


def read_text(path: Path, most_bytes: int) -> str:
    """A text file as editors and spreadsheets save it."""
    raw = read_bytes(path, most_bytes)
    readings = charset_normalizer.from_bytes(raw, cp_isolation=_ENCODINGS, threshold=math.inf)
    # Valid UTF-8 is UTF-8. Ranked by how much they look like prose, "−1" would lose to "âˆ’1".
    text = max(readings, key=lambda reading: "utf_8" in reading.could_be_from_charset, default=None)
    if text is None or "\0" in str(text):
        raise BadInput(f"{path}: it is not a text file, whatever its name says. Save it as text, in UTF-8.")
    return unicodedata.normalize("NFC", str(text))


def unfenced(text: str) -> str:
    """A text without the ``` lines that it was pasted with. The other lines keep their numbers."""
    return re.sub(r"\A```\w*(?=[\r\n])|(?<=[\r\n])```(?=\s*\Z)", "", text)


def guard(cell: Any) -> Any:
    """A leading apostrophe keeps a spreadsheet from running a CSV cell as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unguard(cell: Any) -> Any:
    return cell[1:] if isinstance(cell, str) and cell.startswith("'") and _FORMULA.match(cell) else cell


def check_output(path: Path, suffixes: Collection[str]) -> None:
    """Refuse, before any work, a file that could not be written after it."""
    if path.suffix.lower() not in suffixes:
        raise BadInput(f"{path}: the name must end in {', '.join(suffixes)}.")
    if not path.parent.is_dir():
        raise BadInput(f"{path}: there is no folder {path.parent}. Make it first, or choose another.")
    if path.is_dir():
        raise BadInput(f"{path}: it is a folder. Name a file.")
    if not os.access(path.parent, os.W_OK):
        raise BadInput(f"{path}: the folder {path.parent} cannot be written to.")


def check_unread(path: Path) -> None:
    """Refuse to put a result in the place of a file that it was worked out from, in a `noting` block."""
    if stamp(path) and any(stamp(read) and path.samefile(read) for read in _READ.get({})):
        raise BadInput(f"{path}: this command reads that file, and would write over it. Name another.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` only once it is whole."""
    target = path.resolve()
    draft = target.with_name(f".oddsmith-{uuid.uuid4().hex[:12]}{path.suffix.lower()}")
    try:
        yield draft
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        raise BadInput(f"{path}: cannot write it: {error.strerror or error}.") from None
    finally:
        draft.unlink(missing_ok=True)
