"""Hides figures in the browser as soon as a control leaves the setting that they are for.

Python hears of a move late if it is busy, and never if it has gone. So the browser copies each control's
position into a hidden element, and the figures come with a style that hides them unless those match.
"""

import uuid
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

import ipywidgets as widgets
import traitlets


class _Echo(widgets.Button):  # type: ignore[misc]
    """A style can see its tooltip."""

    tooltip = traitlets.Any("").tag(sync=True)


class FigureGuard:
    def __init__(self, controls: Iterable[Any]) -> None:
        self.name = f"oddsmith-{uuid.uuid4().hex[:12]}"
        """The class of the box that holds the controls, the figures and the `echoes`."""
        self._watched = [(each, "index" if each.has_trait("index") else "value") for each in controls]
        self.echoes = [_Echo(layout=widgets.Layout(display="none")) for _ in self._watched]
        for place, (source, echo) in enumerate(zip(self._watched, self.echoes, strict=True)):
            echo.add_class(f"echo-{place}")
            widgets.jsdlink(source, (echo, "tooltip"))

    def positions(self) -> list[Any]:
        return [getattr(*each) for each in self._watched]

    def guarded(self, figures: str, positions: Sequence[Any]) -> str:
        moved = [
            f'.echo-{place}[title]:not([title=""], [title="{_as_the_browser_writes(position)}"])'
            for place, position in enumerate(positions)
        ]
        box = f".{self.name}:has({', '.join([*moved, '.noUi-active'])})"  # the last is a slider in the hand
        return (
            f"<style>{box} .figures {{visibility:hidden}} {box} .waiting {{display:block !important}}</style>"
            '<p class="waiting" style="display:none;position:absolute">Waiting to play this setting...</p>'
            f'<div class="figures">{figures}</div>'
        )


def _as_the_browser_writes(position: Any) -> str:
    if isinstance(position, str):
        return "".join(f"\\{ord(letter):06x}" for letter in position)
    if isinstance(position, bool):
        return str(position).lower()
    if position == int(position):
        return str(int(position))
    return format(Decimal(repr(position)), "f" if abs(position) >= 1e-6 else "e")
