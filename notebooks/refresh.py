"""Execute the notebooks in place: all of them, or those named, as in `refresh.py tour wills`."""

import base64
import io
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode
from PIL import Image
from traitlets.config import Config

FOLDER = Path(__file__).parent
AT_ONCE = 3
"""Much of a notebook's time goes on one core: starting, and drawing."""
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
    """A message, or the blank that a progress bar leaves."""
    if output.output_type == "stream":
        return bool(output.name == "stderr")
    return set(output.data) == {"text/plain"} and not output.data["text/plain"].strip()


def _still(output: NotebookNode) -> NotebookNode:
    data = output.get("data", {})
    data.pop(WIDGET, None)
    if "text/html" in data:
        data.pop("text/plain", None)
    if "image/png" in data:
        data["image/png"] = _smaller(data["image/png"])
    return output


def _smaller(png: str) -> str:
    """A chart has few colours, and takes a third of the room with a palette."""
    picture, file = Image.open(io.BytesIO(base64.b64decode(png))), io.BytesIO()
    picture.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE).save(file, "png", optimize=True)
    return base64.b64encode(file.getvalue()).decode()


def refresh(file: Path) -> str:
    notebook = nbformat.read(file, as_version=4)  # type: ignore[no-untyped-call]
    warnings = [message for message in execute(notebook) if "warning" in message.lower()]
    nbformat.write(notebook, file)  # type: ignore[no-untyped-call]
    return f"{file.name}\n{''.join(warnings)}"


def main(names: list[str]) -> None:
    files = [FOLDER / f"{name}.ipynb" for name in names] or sorted(FOLDER.glob("*.ipynb"), reverse=True)
    with ThreadPoolExecutor(AT_ONCE) as pool:
        for told in pool.map(refresh, files):
            print(told, end="", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
