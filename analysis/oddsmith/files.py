"""Reading a user's files, and writing ours whole or not at all."""

import os
import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

import charset_normalizer

from .errors import BadInput


def read_bytes(path: Path, most_bytes: int) -> bytes:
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
    text = charset_normalizer.from_bytes(
        raw, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0
    ).best()
    if text is None:
        raise BadInput(f"{path}: it is not a text file. Save it as UTF-8.")
    return str(text)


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
