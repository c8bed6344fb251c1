"""Execute the notebooks in place: all of them, or those named, as in `refresh.py tour wills`."""

import base64
import io
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode
from PIL import Image
from traitlets.config import Config

FOLDER = Path(__file__).parent
WIDGET = "application/vnd.jupyter.widget-view+json"


def execute(notebook: NotebookNode) -> list[str]:
    """Run every cell, and keep only what reads well without a kernel. Returns what went to stderr."""
    config = Config(KernelManager={"transport_encryption": "auto"})
    NotebookClient(notebook, config=config, record_timing=False).execute()
    notebook.metadata.pop("widgets", None)
    notebook.metadata.language_info = {"name": "python"}
    messages: list[str] = []
    for cell in notebook.cells:
        if cell.cell_type == "code":
            messages += [output.text for output in cell.outputs if output.get("name") == "stderr"]
            cell.outputs = [_still(output) for output in cell.outputs if not _is_passing(output)]
    return messages


def _is_passing(output: NotebookNode) -> bool:
    """A message, a progress bar, or the blank that one leaves."""
    if output.output_type == "stream":
        return bool(output.name == "stderr")
    return output.data["text/plain"].strip() in ("Output()", "")


def _still(output: NotebookNode) -> NotebookNode:
    data = output.get("data", {})
    data.pop(WIDGET, None)
    if "image/png" in data:
        data["image/png"] = _smaller(data["image/png"])
    return output


def _smaller(png: str) -> str:
    """A chart has few colours, and takes a third of the room with a palette."""
    picture, file = Image.open(io.BytesIO(base64.b64decode(png))), io.BytesIO()
    picture.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE).save(file, "png", optimize=True)
    return base64.b64encode(file.getvalue()).decode()


def main(names: list[str]) -> None:
    for file in [FOLDER / f"{name}.ipynb" for name in names] or sorted(FOLDER.glob("*.ipynb")):
        print(file.name, flush=True)
        notebook = nbformat.read(file, as_version=4)  # type: ignore[no-untyped-call]
        sys.stderr.writelines(execute(notebook))
        nbformat.write(notebook, file)  # type: ignore[no-untyped-call]


if __name__ == "__main__":
    main(sys.argv[1:])
