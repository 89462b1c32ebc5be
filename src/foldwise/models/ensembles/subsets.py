"""The edited subsets from which an ensemble's members learn."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils._param_validation import StrOptions

from foldwise.models.base import Labels
from foldwise.models.editing.base import Editor, Grid
from foldwise.models.editing.reward_punishment import ReducedRewardPunishmentEditor, RewardPunishmentEditor
from foldwise.models.editing.weighted_prototypes import WeightedPrototypeEditor
from foldwise.models.ensembles.base import seed_from
from foldwise.models.table import Table

EDITORS = {
    "reduced": ReducedRewardPunishmentEditor,
    "full": RewardPunishmentEditor,
    "weighted": WeightedPrototypeEditor,
}
EDITING_CONSTRAINTS: dict[str, Any] = {"editor": [StrOptions(set(EDITORS)), Editor, None], "grid": [dict, list, None]}


def edited_subsets(
    editor: Editor | str | None, grid: Grid | None, table: Table, labels: Labels, random: np.random.Generator
) -> np.ndarray:
    """A mask of rows per grid point or, without an editor, one mask of all the rows."""
    if editor is None:
        if grid is not None:
            raise ValueError('grid varies the parameters of an editor; give one too, such as editor="reduced".')
        return np.ones((1, len(table)), bool)
    own = EDITORS[editor]() if isinstance(editor, str) else clone(editor)
    if own.random_state is None:
        own.random_state = seed_from(random)
    return own.subsets(table, labels, grid)


def with_votes(masks: Iterable[np.ndarray], merge: bool) -> list[tuple[np.ndarray, int]]:
    """Each mask's rows and its number of votes. If `merge`, a repeated mask is listed once."""
    found: dict[bytes | int, tuple[np.ndarray, int]] = {}
    for position, mask in enumerate(masks):
        key = np.packbits(mask).tobytes() if merge else position
        rows, votes = found.get(key) or (np.flatnonzero(mask), 0)
        found[key] = rows, votes + 1
    return list(found.values())
