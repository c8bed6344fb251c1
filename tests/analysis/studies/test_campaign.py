"""What the views of campaign find."""

import re

import oddsmith

CAMPAIGN = oddsmith.load("campaign")


def test_what_the_views_find():
    snowball = oddsmith.show(CAMPAIGN, "snowball", 3000).set_index(["battles", "after_round"])
    assert snowball["low"]["as played", 4] > snowball["high"]["coin tosses", 4]
    assert snowball["low"]["coin tosses", 0] < 0.27
    assert oddsmith.show(CAMPAIGN, "underdogs", 3000)["low"][0] > 0.05
    assert oddsmith.show(CAMPAIGN, "prizes", 1000)["territory"][0] == "mountains"
    found, given, idle = oddsmith.show(CAMPAIGN, "spies")["mean"]
    assert given > found > idle == 0


def test_a_realms_share_is_in_per_cent_and_is_not_called_a_chance(command):
    metrics = "--metric", "leader_share", "--metric", "leader_share > 0.35"
    out = command("run", "campaign", *metrics, "--trials", 300).out
    assert re.search(r"all territories is 2\d% to 3\d% in nine campaigns of ten, and 3\d.\d% on average", out)
    assert re.search(r"0\.35 .*\d% .* of campaigns", out)
