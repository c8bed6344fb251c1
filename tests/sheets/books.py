"""Small files for the tests of sheets."""

from pathlib import Path

from openpyxl import Workbook


def write(name, text, encoding="utf-8"):
    Path(name).parent.mkdir(exist_ok=True, parents=True)
    Path(name).write_bytes(text.encode(encoding))
    return str(name)


def workbook(name, merge=None, **tabs):
    book = Workbook()
    book.remove(book.active)
    for title, rows in tabs.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        if merge:
            sheet.merge_cells(merge)
    book.save(name)
    return str(name)
