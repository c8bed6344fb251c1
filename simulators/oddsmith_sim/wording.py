"""The little English that messages and names need."""

import re
from collections.abc import Iterable

_NO_ARTICLE = re.compile(r"(the|an?|one|no) |(red|blue|green|yellow|black|white|nobody|you)$")


def counted(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or f'{one}s'}"


def plural(name: str) -> str:
    """Of a designer's name for a thing. One that is no plain English word is left as it is."""
    if not re.search(r"[a-z]$", name) or re.search(r"([^su]s|men)$", name):
        return name
    if found := re.search(r"(?:(?<=[eo]l)f|(?<=dwar)f|(?<=thie)f|(?<=kni)fe)$", name, re.IGNORECASE):
        return name[: found.start()] + "ves"
    if re.search(r"(?<!hu)(?<!sha)(?<!ro)(?<!talis)(?<!ca[iy])(?<!ger)man$", name, re.IGNORECASE):
        return name[:-2] + "en"
    if re.search(r"[^aeiou]y$", name):
        return name[:-1] + "ies"
    return name + ("es" if re.search(r"(s|x|z|ch|sh)$", name) else "s")


def singular(name: str) -> str:
    return re.sub(r"(?<![su])s$|(?<=tch|nch|rch)es$|(?<=sh|ss|ox)es$", "", re.sub(r"ies$", "y", name))


def definite(name: str) -> str:
    """As a sentence has a designer's name for someone: "the cop", but "Ann", "orc 2" and "red"."""
    name = name.replace("_", " ")
    return "the " * (name[:1].islower() and not (name[-1].isdigit() or _NO_ARTICLE.match(name))) + name


def possessive(name: str) -> str:
    return name + ("'" if name.endswith("s") else "'s")


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves "HP" and a user's names as they are."""
    return text[:1].upper() + text[1:]


def listed(names: Iterable[str], most: int | None = None, last: str = "and") -> str:
    """As `a, b and c`, or with a `most` of 3, `a, b and 7 more`."""
    parts = list(names)
    if most is not None and len(parts) > most:
        parts[most - 1 :] = [f"{len(parts) - most + 1:,} more"]
    comma = "; " if any(", " in part for part in parts) else ", "
    return f"{comma.join(parts[:-1])}{comma.strip(', ')} {last} {parts[-1]}" if parts[1:] else "".join(parts)
