"""The errors that a user can mend. Each is shown as one message, with no traceback."""


class BadInput(ValueError):
    """Something that the user gave cannot be used; the message says where, and how to mend it."""


class RuleError(BadInput):
    """A mistake in a game's own code, reported at its line."""


class Misfit(BadInput):
    """A fault in a scenario. Raise it in a validator, with the keys from that model to the fault."""

    def __init__(self, problem: str, *keys: str | int) -> None:
        super().__init__(problem, *keys)
        self.problem = problem
        self.keys = keys

    def __str__(self) -> str:
        from .paths import join_path

        return f"{join_path(self.keys)}: {self.problem}" if self.keys else self.problem
