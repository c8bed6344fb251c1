"""The widget that `explore` returns."""

import os
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

import ipywidgets as widgets
import pandas as pd

from oddsmith_sim.engine import BadInput, Scenario, framed, join_path
from oddsmith_sim.scenario import parameters_at
from oddsmith_sim.wording import capitalised

from ..analyses.estimates import paired
from ..analyses.weights import Weighing, weights
from ..execution.measures import headline, measures_of
from ..execution.sampling import Effort, Sample
from ..execution.values import settings_in_words, spelling, vary_options
from ..execution.workers import Workers
from ..io.loading import source_of
from ..render.cells import in_notebook, running_shell
from ..render.retyping import in_python
from .controls import AS_THEY_ARE, control_at, value_of
from .effort import Halt, affordable
from .guard import FigureGuard
from .keeping import command_for, free_name, next_name, notes_kept, save_new
from .panel import panel

CHOSEN_PATHS = 6
MOST_METRICS = 12


class _Played(NamedTuple):
    changes: Mapping[str, Any]
    result: pd.DataFrame
    html: str


class Explorer(widgets.VBox):  # type: ignore[misc]
    """The controls are its only state: `changes`, `scenario` and `result` are all read from them."""

    def __init__(
        self,
        start: Scenario,
        paths: Sequence[str],
        metric: str | None,
        trials: int | None,
        seed: int,
        threads: int | None,
    ) -> None:
        self.start = start
        self._trials, self._seed, self._threads = trials, seed, threads
        self._metrics = list(dict.fromkeys([headline(start, metric).name, *measures_of(start)]))
        self._halt, self._showing = Halt(), threading.RLock()
        if not all(isinstance(path, str) for path in paths):
            raise BadInput('give each path as a text of its own: explore(scenario, "PATH", "PATH=1..5").')
        varied = vary_options(paths, "the path")
        _refuse_overlaps(start, list(varied))
        self.controls = {spelling(start, path): control_at(start, path, varied[path]) for path in varied}
        self._affordable = affordable(start, self._halt)
        if not paths:
            self.controls = {path: control_at(start, path) for path in self._usual_paths(metric)}
        self._at_start = {path: value_of(control) for path, control in self.controls.items()}
        self._first_values = {control: control.value for control in self.controls.values()}
        self._guard = FigureGuard(self.controls.values())
        self._played = self._play({}, self._halt)
        self.display = widgets.HTML(self._guard.guarded(self._played.html, self._guard.positions()))
        rows = self._played.html.count("<tr>")
        self.display.layout.min_height = f"{3 * rows + 5}em"  # or the page would jump at each move
        super().__init__(self._laid_out())
        self.add_class(self._guard.name)

    def _usual_paths(self, metric: str | None) -> list[str]:
        trials = min(2000, self._affordable)
        weighed = weights(self.start, metric, trials=trials, seed=self._seed, threads=self._threads)
        stats = (Weighing.of(weighed).moving() or list(weighed["path"].unique()))[:CHOSEN_PATHS]
        return [*stats, *(join_path(["tactics", side.name]) for side in self.start.simulator.sides)]

    def _laid_out(self) -> list[Any]:
        cells = []
        for path, control in self.controls.items():
            control.observe(self._redraw, "value")
            parameter = self.start.parameter(path)
            about, label = escape(f"{path}: {parameter.about}"), escape(capitalised(parameter.label))
            cells += [widgets.HTML(framed(f'<span title="{about}">{label}</span>')), control]
        grid = widgets.Layout(grid_template_columns="max-content max-content", grid_gap="0 1em")
        self.reset_button = widgets.Button(description="Start again")
        self.stop_button = widgets.Button(description="Stop", layout=widgets.Layout(display="none"))
        self.save_button = widgets.Button(description="Save as a scenario")
        self.file_name, self.saved = widgets.Text(free_name("explored")), widgets.HTML()
        self.reset_button.on_click(self._reset)
        self.stop_button.on_click(self._stop_or_go_on)
        self.save_button.on_click(self._save)
        buttons = widgets.HBox([self.save_button, self.file_name, self.stop_button])
        controls = widgets.GridBox(cells, layout=grid)
        return [controls, self.reset_button, buttons, self.saved, self.display, *self._guard.echoes]

    @property
    def changes(self) -> dict[str, Any]:
        """What the controls have changed, as `Scenario.set` takes it."""
        now = {path: value_of(control) for path, control in self.controls.items()}
        moved = {path: to for path, to in now.items() if to not in (self._at_start[path], AS_THEY_ARE)}
        return self._held(moved) | moved

    def _held(self, moved: Mapping[str, Any]) -> dict[str, Any]:
        """A value that follows others, as a cap on turns does, must stay where its own control is."""
        held = {}
        with suppress(BadInput):
            scenario = self.start.set(moved)
            for path, shown in self._at_start.items():
                if path not in moved and shown is not AS_THEY_ARE:
                    with suppress(BadInput):  # as of a named value in a tactic that is no longer played
                        was, now = self.start.parameter(path).value, scenario.parameter(path).value
                        if now != was and not isinstance(now, Mapping):
                            held[path] = was
        return held

    @property
    def scenario(self) -> Scenario:
        """As the controls are set. If the game refuses that, so does this."""
        return self.start.set(self.changes)

    @property
    def result(self) -> pd.DataFrame:
        """Its comparison with the starting point, with the columns of `compare`."""
        played, changes = self._played, self.changes
        if played.changes != changes:
            played = self._played = self._play(changes, Halt())
        return played.result

    def save(self, file: str | os.PathLike[str]) -> Path:
        """Write the `scenario` to a new file. One that is already there is refused."""
        return save_new(self.scenario, source_of(self.start), file)

    def _save(self, clicked: Any) -> None:
        try:
            with notes_kept() as notes:
                file = self.save(self.file_name.value)
        except BadInput as error:
            self.saved.value = _alert("Not saved:", str(error))
        else:
            command = escape(command_for(self.scenario, file))
            where = escape(f"{file.name}, in {file.absolute().parent}")
            noted = "".join(f"<br><small>{escape(capitalised(note))}</small>" for note in notes)
            self.saved.value = framed(f"Saved as {where}. To play it: <code>{command}</code>{noted}")
            self.file_name.value = next_name(file)

    def _reset(self, clicked: Any) -> None:
        self._show("", self._halt)
        for control, value in self._first_values.items():
            control.unobserve(self._redraw, "value")
            control.value = value
            control.observe(self._redraw, "value")
        self._redraw(clicked)

    def _stop_or_go_on(self, clicked: Any) -> None:
        if self._halt.is_set:
            self._redraw(clicked)
        else:
            self._stop(self._halt)

    def _stop(self, halt: Halt) -> None:
        with self._showing:
            self._show(_alert("Stopped.", "This setting has no figures yet."), halt, "Play it")
            halt.is_set = True

    def _redraw(self, event: Any) -> None:
        with self._showing:
            self._halt.is_set, self._halt = True, Halt()
            self.saved.value = ""
            self._show("<p>Playing...</p>", self._halt, "Stop")
        setting = self.changes, self._guard.positions(), self._halt
        if _is_in_a_cell():
            self._answer(*setting)
        else:  # the kernel must stay free to hear of the next move, or of Stop
            threading.Thread(target=self._answer, args=setting, daemon=True).start()

    def _answer(self, changes: Mapping[str, Any], positions: Sequence[Any], halt: Halt) -> None:
        try:
            played = self._played = self._play(changes, halt)
        except BadInput as error:
            self._show(self._guard.guarded(_alert("This cannot be played.", str(error)), positions), halt)
        except KeyboardInterrupt:
            self._stop(halt)
        except Exception as error:  # a widget has no cell to show it
            self._show(_alert("This failed.", f"{type(error).__name__}: {error}"), halt)
        else:
            self._show(self._guard.guarded(played.html, positions), halt)

    def _show(self, html: str, halt: Halt, button: str = "") -> None:
        """Unless the run that `halt` belongs to has been stopped, or overtaken."""
        with self._showing:
            if not halt.is_set:
                self.display.value = html
                self.stop_button.description = button
                self.stop_button.layout.display = None if button else "none"

    def _play(self, changes: Mapping[str, Any], halt: Halt) -> _Played:
        scenario = self.start.set(changes)
        trials = self._trials
        if trials is None:
            trials = min(self._affordable, affordable(scenario, halt)) if changes else self._affordable
        columns = measures_of(scenario)
        names = [self._metrics[0], *(name for name in self._metrics[1:] if name in columns)][:MOST_METRICS]
        sample = Sample(scenario, names, seed=self._seed, against=self.start)
        Effort(trials).spend([sample], Workers(self._threads, pace=halt))
        result = pd.DataFrame([paired(sample, name, len(names)) for name in names])
        words = settings_in_words((self.start.parameter(path), to) for path, to in changes.items())
        return _Played(changes, result, panel(sample, list(result["verdict"]), words))

    def __repr__(self) -> str:
        return "Run this cell to get the sliders and menus."


def _is_in_a_cell() -> bool:
    """As against answering the browser. A program that sets a control goes on once it has its figures."""
    if in_notebook() and running_shell().kernel.get_parent().get("msg_type") == "comm_msg":
        return False
    return threading.current_thread() is threading.main_thread()


def _alert(lead: str, message: str) -> str:
    first, _, rest = escape(in_python(message)).partition("\n")  # the rest may point at a place in a formula
    pointing = f'<pre style="line-height:1.3">{rest}</pre>' * bool(rest)
    return framed(f'<div role="alert"><p><b>{lead}</b> {first}</p>{pointing}</div>')


def _refuse_overlaps(scenario: Scenario, paths: Sequence[str]) -> None:
    owners: dict[str, str] = {}
    for path in paths:
        for found in parameters_at(scenario, path):
            if (owner := owners.setdefault(found.edge or found.path, path)) != path:
                raise BadInput(f"{owner} and {path} both set {found.label}. Keep one.")
