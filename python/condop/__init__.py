"""The distribution of one column, the target, given others."""

from . import _core
from ._estimator import ConditionalDensity
from ._filter import assimilate
from ._operators import Bound, NeuralOperator, bounds, exact

__all__ = ["Bound", "ConditionalDensity", "NeuralOperator", "assimilate", "bounds", "exact"]
__version__ = _core.version
