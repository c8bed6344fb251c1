"""Puts the digest of a file's bytes into the file, where its readers pass over it.

It goes wherever the file goes, and an edit either breaks it or drops it.
"""

import hashlib
import re
import zlib

EDITED = "it has been edited since Oddsmith saved it, so it is left alone"
_DIGEST = re.compile(rb"oddsmith-sha256:[0-9a-f]{64}")


def sealed(raw: bytes, suffix: str) -> bytes:
    """Of a PNG, SVG, HTML, PDF or Parquet file."""
    at = {
        ".png": 33,  # after the header
        ".pdf": raw.rfind(b"startxref"),
        ".parquet": -8 - int.from_bytes(raw[-8:-4], "little"),  # before the footer
    }.get(suffix.lower(), len(raw))
    return raw[:at] + _seal(_digest(raw), suffix) + raw[at:]


def is_intact(raw: bytes, suffix: str) -> bool | None:
    """None if it has no seal."""
    found = _DIGEST.search(raw)
    return found and found[0] == _digest(raw.replace(_seal(found[0], suffix), b""))


def _digest(raw: bytes) -> bytes:
    # git may change an SVG's line ends.
    return b"oddsmith-sha256:" + hashlib.sha256(raw.replace(b"\r\n", b"\n")).hexdigest().encode()


def _seal(digest: bytes, suffix: str) -> bytes:
    chunk = b"tEXtComment\0" + digest
    return {
        ".png": (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4),
        ".pdf": b"%" + digest + b"\n",
        **dict.fromkeys((".svg", ".html", ".htm", ".md"), b"<!-- " + digest + b" -->"),
    }.get(suffix.lower(), digest)
