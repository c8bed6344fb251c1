from .outcomes import distributions as distributions
from .outcomes import run as run
from .style import save as save
from .views import show as show
