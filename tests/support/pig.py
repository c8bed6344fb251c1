"""Pig to 100, solved. A policy says whether to hold, by own score, the other's score and the turn's total."""

import re

import numpy as np

GOAL = 100
OWN, OTHER, TOTAL = np.ogrid[:GOAL, :GOAL, :GOAL]
HOLD_AT_20 = np.broadcast_to(TOTAL >= 20, (GOAL,) * 3)


def turns(holds):
    """The chance of banking each number of points."""
    reached, banked = np.zeros((2, GOAL, GOAL, GOAL + 6))
    reached[..., 0] = 1
    for total in range(GOAL):
        stops = (holds[..., total] & (total > 0)) | (OWN[..., 0] + total >= GOAL)
        rolls = reached[..., total] * ~stops
        banked[..., total] += reached[..., total] * stops
        banked[..., 0] += rolls / 6
        reached[..., total + 2 : total + 7] += rolls[..., None] / 6
    banked[..., GOAL:] = reached[..., GOAL:]
    return banked


def chances(first, second):
    """For each, the chance of winning as its turn begins, by its own score and the other's."""
    banked, wins = (turns(first), turns(second)), np.zeros((2, GOAL, 2 * GOAL + 6))
    points = np.arange(1, GOAL + 6)
    for both in range(2 * GOAL - 2, -1, -1):
        a = np.arange(max(0, both - GOAL + 1), min(both, GOAL - 1) + 1)
        b = both - a
        (on_a, stays_a), (on_b, stays_b) = (
            (
                (banked[who][i, j, 1:] * (1 - wins[1 - who][j[:, None], i[:, None] + points])).sum(1),
                banked[who][i, j, 0],
            )
            for who, i, j in ((0, a, b), (1, b, a))
        )
        wins[0][a, b] = (on_a + stays_a * (1 - on_b - stays_b)) / (1 - stays_a * stays_b)
        wins[1][b, a] = on_b + stays_b * (1 - wins[0][a, b])
    return wins


def first_wins(first, second):
    return chances(first, second)[0][0, 0]


def best_reply(second=None):
    """By policy iteration. Against itself, it is optimal play."""
    holds = HOLD_AT_20
    for _ in range(30):
        theirs = chances(holds, holds if second is None else second)[1]
        holding, worth = 1 - theirs[OTHER, OWN + TOTAL], np.ones((GOAL, GOAL, GOAL + 6))
        better = np.zeros((GOAL,) * 3, bool)
        for total in range(GOAL - 1, 0, -1):
            rolling = (holding[..., 0] + worth[..., total + 2 : total + 7].sum(-1)) / 6
            better[..., total] = holding[..., total] > rolling + 1e-12
            worth[..., total] = np.maximum(holding[..., total], rolling)
        if np.array_equal(better, holds):
            return holds
        holds = better
    raise AssertionError("it does not settle")


def policy(scenario, side):
    """Of a tactic that the search wrote, read without the engine."""

    def score(name, option):
        if name == "hold_at_20":
            return HOLD_AT_20 * (option == "hold")
        tactic = scenario.to_data()["playbook"][name]
        names = {
            "own": OWN,
            "other": OTHER,
            "total": TOTAL,
            "option": option,
            "where": np.where,
            "max": np.maximum,
        }
        python = re.sub(r"\bif\(", "where(", tactic["move"]).replace("option = ", "option == ")
        return eval(python, names | {"usual": score(tactic["like"], option)})

    name = scenario.tactics[side]
    return np.broadcast_to(score(name, "hold") > score(name, "roll"), (GOAL,) * 3)
