"""A Monte-Carlo balance analyzer for tabletop games. `__init__.pyi` lists the public names.

Each is imported on first use, so that a command loads only the libraries that it needs.
"""

import sys
from types import FunctionType

import lazy_loader

_imported, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    found = _imported(name)
    if isinstance(found, FunctionType):
        from .render.retyping import speaking_python

        found = globals()[name] = speaking_python(found)
    return found


if "IPython" in sys.modules:
    from .notebook.mistakes import shorten_errors

    shorten_errors()
