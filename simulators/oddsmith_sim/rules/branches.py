"""What compiled and plain rules agree on when every roll is followed.

A choice is the face of a die, the total of a `roll` or the side of a `chance`, counted from 0. A script is
the choices that lead from the start of a trial to a `position`. A branch is one way for the dice to fall
from there.
"""

MARKED, ENDED, LOST = 1, 2, 3
"""How a branch stops: at the next position, at the end of the trial, or where it is too rare to follow."""

RAREST = 1e-20
CHOICES_A_BRANCH = 4096
"""A branch that is rarer, or longer, is lost. So a die may be rolled again without limit."""

PROBED_CHOICES = 40
"""A probe plays on from a branch's position, to the first that comes after so many choices."""

RECORDS_DEEP = 2
"""A record in a position counts with the records in its fields, but not with those in theirs."""
