"""What the values of a designer's own scenario are called, by default and when the designer names them."""

from typing import Annotated, Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oddsmith_sim.engine import Among, Model, Name, Scenario, number, option
from support import toys


class Monster(Model):
    hit_points: int = 3


class Hero(Model):
    name: Name = "Ann"
    luck: int = 1


class Room(Model):
    traps: int = 0


class Rulings(Model):
    tied_rolls: Literal["fail", "succeed"] = "fail"


class Assumed(Model):
    flee_chance: float = 0.5


class Plain(Scenario):
    """It names nothing."""

    torch_hours: int = 6
    doors_lock: bool = True
    prices: dict[Name, int] = {"long_sword": 5}
    guards: dict[Annotated[str, Among("monsters")], int] = {"cave_troll": 1}
    foes: dict[Name, int] = {"goblin": 2}
    watches: tuple[int, ...] = (1, 2)
    boss: Monster = Monster()
    monsters: dict[Name, Monster] = {"cave_troll": Monster(), "Grendel": Monster(), "mk2": Monster()}
    party: tuple[Hero, ...] = (Hero(), Hero(name="Jess"))
    rooms: tuple[Room, ...] = (Room(), Room())
    rulings: Rulings = Rulings()
    assumed: Assumed = Assumed()


class Beast(Model):
    body: int = number(3, 1, 20, "", label="{}'s Body")


class Cave(Model):
    horde: dict[Name, int] = option({"harpy": 2}, "", noun="beast", each="{names}[ in {}]")


class Named(Scenario):
    max_hp: int = number(9, 1, 20, "", label="full HP")
    boss: Monster = option(Monster(), "", label="the dragon", fields="{}'s {name}")
    bestiary: dict[Name, Beast] = option({"hulk": Beast(), "ogre": Beast()}, "", noun="beast")
    caves: tuple[Cave, ...] = (Cave(), Cave())


@pytest.mark.parametrize(
    ("path", "label"),
    [
        ("torch_hours", "torch hours"),
        ("doors_lock", "'doors lock'"),
        ("prices.long_sword", "long sword in the prices"),
        ("guards.cave_troll", "cave trolls among the guards"),
        ("foes.goblin", "goblins among the foes"),
        ("watches.2", "watch 2"),
        ("boss.hit_points", "the boss' hit points"),
        ("monsters.cave_troll.hit_points", "the cave troll's hit points"),
        ("monsters.Grendel.hit_points", "Grendel's hit points"),
        ("monsters.mk2.hit_points", "mk2's hit points"),
        ("monsters.*.hit_points", "every monster's hit points"),
        ("party.Ann.luck", "Ann's luck"),
        ("party.2.luck", "Jess' luck"),
        ("rooms.2.traps", "room 2's traps"),
        ("rooms.*.traps", "every room's traps"),
        ("rulings.tied_rolls", "the ruling on tied rolls"),
        ("assumed.flee_chance", "the assumed flee chance"),
    ],
)
def test_a_scenario_that_names_nothing_is_labelled_from_its_paths(path, label):
    assert Plain().parameter(path).label == label


class Stats(Model):
    max_hp: int = 3
    to_hit: int = 1
    inflicts: int = 1
    saves: int = 4


class Duel(Scenario):
    hero: Stats = Stats()
    red: Stats = Stats()
    attackers: int = 3
    bonus: int = 1
    needs: int = 4
    foes: dict[Name, int] = {"ghoul": 2}


@pytest.mark.parametrize(
    ("path", "label", "one"),
    [
        ("hero.max_hp", "the hero's max HP", ""),
        ("red.to_hit", "red's 'to hit'", ""),
        ("hero.inflicts", "the hero's 'inflicts'", ""),
        ("hero.saves", "the hero's saves", ""),
        ("attackers", "the number of attackers", "attacker"),
        ("bonus", "bonus", ""),
        ("needs", "needs", ""),
        ("foes.ghoul", "ghouls", "ghoul"),
    ],
)
def test_the_scenarios_own_fields_read_as_a_designer_would_say_them(path, label, one):
    found = Duel().parameter(path)
    assert (found.label, found.one) == (label, one)


def test_a_plugin_that_names_nothing_has_labels(tmp_path):
    toy, _ = toys.load(tmp_path, scenario="hand_size: int = 5")
    assert [found.label for found in toy.parameters()] == ["size", "hand size"]


@pytest.mark.parametrize(
    ("path", "label"),
    [
        ("max_hp", "full HP"),
        ("boss.hit_points", "the dragon's hit points"),
        ("bestiary.hulk.body", "the hulk's Body"),
        ("bestiary.*.body", "every beast's Body"),
        ("caves.2.horde.harpy", "harpies in cave 2"),
        ("caves.*.horde.harpy", "harpies in every cave"),
        ("caves.2.horde.*", "every beast in cave 2"),
    ],
)
def test_a_designers_own_words_are_used(path, label):
    assert Named().parameter(path).label == label


def test_the_only_entry_of_a_list_needs_no_saying():
    assert Plain(rooms=[Room()]).parameter("rooms.1.traps").label == "the traps"
    count = Named(caves=[Cave()]).parameter("caves.1.horde.harpy")
    assert (count.label, count.one) == ("harpies", "harpy")


@pytest.mark.parametrize("scenario", [Plain, Named])
def test_a_value_has_one_label_whether_listed_or_looked_up(scenario):
    for found in scenario().parameters():
        assert scenario().parameter(found.path).label == found.label


@given(
    st.lists(st.sampled_from(["{}", "{name}", "{names}", "{0}", "{", "}", "[a]", "{}'s", r"\1"]), min_size=1)
)
def test_a_users_name_stays_text(parts):
    name = "X" + "".join(parts[:8]) + "X"
    scenario = Named(bestiary={name: {}}, caves=[{"horde": {name: 1}}, {}])
    assert {f"{name}'s Body", f"{name} in cave 1"} <= {found.label for found in scenario.parameters()}
    assert f"{name}'s luck" in [found.label for found in Plain(party=[Hero(name=name)]).parameters()]
