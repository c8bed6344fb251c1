"""The zombie game as its first edition played it, for figures that no tuning of a tactic may move."""

import json

FIRST_EDITION = {
    "tactics.party": "nearest",
    "rulings.blind": "harmless",
    "assumed.finish_off": False,
    "assumed.turned_attack": False,
}
SET_FIRST_EDITION = [
    word for path, value in FIRST_EDITION.items() for word in ("--set", f"{path}={str(value).lower()}")
]
FIRST_EDITION_LINES = "".join(f"{path} = {json.dumps(value)}\n" for path, value in FIRST_EDITION.items())
