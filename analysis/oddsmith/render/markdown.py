"""Puts a user's text into Markdown, where it stays text."""

import re

from .wording import printable

# An underscore within a word, as in most paths, is no markup.
_MARKDOWN = re.compile(r"[\\`*\[\]|~$#@]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.|^[-+=](?!\d)")


def as_markdown(text: object) -> str:
    """A text on one line, with nothing in it that Markdown or HTML would obey."""
    line = _MARKDOWN.sub(r"\\\g<0>", " ".join(printable(str(text)).split()))
    line = re.sub(r"^(\d+)([.)])(?!\S)", r"\1\\\2", line)  # as a numbered list begins
    return line.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
