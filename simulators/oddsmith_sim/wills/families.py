"""The options of an army that can be ranked."""

from collections.abc import Mapping

from ..engine import Changes
from ..engine.names import find
from .scenario import MAX_MORALE, MAX_UNITS, Force, Wills


def _army(scenario: Wills, who: str | None) -> tuple[str, Force]:
    side = find(who or "red", ("red", "blue"), "army")
    return side, getattr(scenario, side)


def armies(scenario: Wills, who: str | None) -> Mapping[str, Changes]:
    """About the same total morale, as many timid units or a few steady ones."""
    side, force = _army(scenario, who)
    most = min(scenario.test_die.most, MAX_MORALE)
    options = {}
    for morale in sorted({force.morale, *range(max(1, most // 5), most + 1, max(1, most // 10))}):
        units = round(force.units * force.morale / morale) if morale != force.morale else force.units
        if 1 <= units <= MAX_UNITS:
            options[f"{units} units of morale {morale}"] = {f"{side}.units": units, f"{side}.morale": morale}
    return options


def upgrades(scenario: Wills, who: str | None) -> Mapping[str, Changes]:
    """More units, steadier units or a better commander."""
    side, force = _army(scenario, who)
    options: dict[str, Changes] = {"no upgrade": {}}
    for key, most in (("units", MAX_UNITS), ("morale", MAX_MORALE), ("commander", MAX_MORALE)):
        for step in (1, 2, 4):
            if (raised := getattr(force, key) + step) <= most:
                options[f"{key} +{step}"] = {f"{side}.{key}": raised}
    return options


def wants_less(scenario: Wills, family: str, who: str | None) -> list[str]:
    side, _ = _army(scenario, who)
    enemy = "blue" if side == "red" else "red"
    own = [f"{side}_destroyed", f"{side}_fled"]
    return [*own, f"{enemy}_wins", f"{enemy}_clashes_won", "draw", "timeout", "turns"]
