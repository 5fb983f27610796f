"""Migrates the pickles of earlier releases."""

from typing import Any

from . import _core
from ._frames import spell
from ._layout import Layout, unused


def from_0_2(state: dict[str, Any]) -> dict[str, Any]:
    """Such a pickle holds the rows and the operator, so it is fitted again."""
    state = {"categorical": None, "missing": None, "decimal": None} | state
    used, names = state.pop("_used", None), [str(name) for name in state.pop("_names", [])]
    target_name, options = state.pop("_target_name", None), state.pop("_options", None)
    if "_fit" not in state:
        return state
    (target, given, weight), model = state.pop("_fit")
    columns = {unused(target_name, names): target} | dict(zip(names, given, strict=True))
    if weight is not None:
        columns[unused("sample_weight", list(columns))] = weight
    levels = [
        [] if known is None else [spell(level) for level in known] for known in state["levels_"]
    ]
    _, target_type, bounds = options
    fitted = _core.TableModel.fit_typed(
        list(columns), list(columns.values()), levels, target_type, bounds, model
    )
    width = state["n_features_in_"]
    layout = Layout(names, used, width, named="feature_names_in_" in state, is_table=width > 1)
    return state | {"_fitted": _core.JointModel(fitted), "_layout": layout, "notes_": []}
