"""A page for a rulebook, as HTML that prints well or as Markdown. A user's text stays text in both."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

from .markdown import as_markdown
from .tables import TextTable
from .wording import printable

STYLE = """
@page { margin: 18mm 16mm }
body { font: 10.5pt/1.4 Georgia, "Times New Roman", serif; color: #111; background: #fff; max-width: 178mm;
  margin: 0 auto; overflow-wrap: anywhere }
@media screen { body { padding: 12mm 5mm } }
h1 { font-size: 22pt; line-height: 1.15; margin: 0 0 3mm; padding-bottom: 2mm; border-bottom: 2pt solid }
h2 { font-size: 13pt; margin: 6mm 0 2mm; break-after: avoid }
h3 { font-size: 11.5pt; margin: 0 0 1mm; padding-bottom: .5mm; border-bottom: .5pt solid; display: flex;
  justify-content: space-between; gap: 3mm }
h3 span { white-space: nowrap }
p { margin: 0 0 2mm }
.tables { display: flex; flex-wrap: wrap; gap: 0 10mm; align-items: flex-start }
table { border-collapse: collapse; margin: 1mm 0 3mm; font-variant-numeric: lining-nums tabular-nums }
th, td { padding: .8mm 3mm; text-align: left; vertical-align: top; border-bottom: .4pt solid #bbb;
  overflow-wrap: break-word }
th { border-bottom: 1pt solid #111; vertical-align: bottom }
tr, article, section:last-of-type { break-inside: avoid }
.n { text-align: right; white-space: nowrap } th.n { white-space: normal; max-width: 21mm }
.cards { display: grid; grid-template-columns: 1fr 1fr; gap: 3mm }
article { border: .6pt solid #111; padding: 2mm 3mm; font-size: 9.5pt }
article p { margin: 0 0 .7mm }
.small { font-size: 8.5pt; color: #333 } .small h2 { font-size: 11pt } .small p { margin-bottom: 1mm }
"""


class Paragraph(NamedTuple):
    lead: str
    """In bold. It may be empty."""
    text: str


class StatBlock(NamedTuple):
    name: str
    cost: str
    lines: Sequence[Paragraph]


@dataclass(frozen=True)
class PagePart:
    heading: str = ""
    above: Sequence[Paragraph] = ()
    tables: Sequence[TextTable] = ()
    blocks: Sequence[StatBlock] = ()
    is_small: bool = False


@dataclass(frozen=True)
class RulesPage:
    title: str
    parts: Sequence[PagePart]

    def html(self) -> str:
        head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
        lines = [f'<!doctype html>\n<html lang="en">\n<head>{head}<title>{_text(self.title)}</title>']
        lines += [f"<style>{STYLE}</style></head>\n<body>", f"<h1>{_text(self.title)}</h1>"]
        return "\n".join(
            [*lines, *(line for part in self.parts for line in _html(part)), "</body>\n</html>\n"]
        )

    def markdown(self) -> str:
        blocks = (block for part in self.parts for block in _markdown(part))
        return "\n\n".join([f"# {as_markdown(self.title)}", *blocks]) + "\n\n"


def _text(text: str) -> str:
    return escape(printable(text))


def _html(part: PagePart) -> Iterator[str]:
    def paragraph(each: Paragraph) -> str:
        return f"<p>{f'<b>{_text(each.lead)}</b> ' * bool(each.lead)}{_text(each.text)}</p>"

    def row(cells: Sequence[str], table: TextTable, tag: str) -> str:
        kinds = (' class="n"' * (place in table.numbers) for place in range(len(cells)))
        texts = (f"<{tag}{kind}>{_text(cell)}</{tag}>" for kind, cell in zip(kinds, cells, strict=True))
        return f"<tr>{''.join(texts)}</tr>"

    yield '<section class="small">' if part.is_small else "<section>"
    if part.heading:
        yield f"<h2>{_text(part.heading)}</h2>"
    yield from map(paragraph, part.above)
    if len(part.tables) > 1:
        yield '<div class="tables">'
    for table in part.tables:
        yield f"<table><thead>{row(table.header, table, 'th')}</thead><tbody>"
        yield from (row(cells, table, "td") for cells in table.rows)
        yield "</tbody></table>"
    yield "</div>" * (len(part.tables) > 1) + '<div class="cards">' * bool(part.blocks)
    for block in part.blocks:
        heading = f"<h3>{_text(block.name)} <span>{_text(block.cost)}</span></h3>"
        yield f"<article>{heading}{''.join(map(paragraph, block.lines))}</article>"
    yield "</div>" * bool(part.blocks) + "</section>"


def _markdown(part: PagePart) -> Iterator[str]:
    def paragraph(each: Paragraph) -> str:
        return (f"**{as_markdown(each.lead)}** " * bool(each.lead) + as_markdown(each.text)).strip()

    def row(cells: Sequence[str]) -> str:
        return f"| {' | '.join(map(as_markdown, cells))} |"

    if part.heading:
        yield f"## {as_markdown(part.heading)}"
    yield from map(paragraph, part.above)
    for table in part.tables:
        rule = "".join("|--:" if place in table.numbers else "|---" for place in range(len(table.header)))
        yield "\n".join([row(table.header), f"{rule}|", *map(row, table.rows)])
    for block in part.blocks:
        yield f"### {as_markdown(block.name)} ({as_markdown(block.cost)})"
        yield from map(paragraph, block.lines)
