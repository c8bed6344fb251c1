"""A chart for each of our frames. Each takes `ax=`, returns what it drew on, and never simulates."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
