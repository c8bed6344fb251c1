"""DataFrames that read well in a notebook. Anything made from one is a plain DataFrame."""

from html import escape

import pandas as pd

from oddsmith_sim.engine.display import framed, html_table

from .intervals import Estimate
from .wording import figures

SHOWN_ROWS = 12


class Summary(pd.DataFrame):
    """Of `run` or `summarize`: shown in words, as the command prints it."""

    def cells(self) -> list[tuple[str, str, str, str]]:
        """Each metric's label, mean, interval and name."""
        rows = []
        for metric, row in self.iterrows():
            mean, low, high = figures(Estimate(row["mean"], row["low"], row["high"]), row["is_chance"])
            rows.append((row["label"], mean + "%" * row["is_chance"], f"{low} to {high}", str(metric)))
        return rows

    def _repr_html_(self) -> str | None:
        if list(self.columns) != ["mean", "low", "high", "label", "is_chance"]:  # the user has changed it
            return pd.DataFrame(self).to_html()
        played = f"{self.attrs.get('trials', 0):,} {escape(self.attrs.get('noun', 'trials'))}"
        timed_out = f" <b>{self.attrs['timed_out']:,} timed out.</b>" if self.attrs.get("timed_out") else ""
        table = html_table(["", "average", "likely range", "metric"], self.cells())
        return framed(f"{table}<small>{played}. A likely range is a 95% interval.{timed_out}</small>")


class Answer(pd.DataFrame):
    """Of an analysis: its title and findings, then its table."""

    def _repr_html_(self) -> str | None:
        findings = "".join(f"<li>{escape(finding)}</li>" for finding in self.attrs.get("findings", ()))
        cut = len(self) > SHOWN_ROWS
        table = pd.DataFrame(self).to_html(
            max_rows=SHOWN_ROWS, show_dimensions=cut, float_format="{:.4g}".format
        )
        return framed(f"<p><b>{escape(self.attrs.get('title', ''))}</b></p><ul>{findings}</ul>{table}")
