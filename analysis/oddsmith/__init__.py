"""A Monte-Carlo balance analyzer for tabletop games. `__init__.pyi` lists the public names.

Each is imported on first use, so that a command loads only the libraries that it needs.
"""

import sys

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

if "IPython" in sys.modules:
    from .notebook.mistakes import shorten_errors

    shorten_errors()
