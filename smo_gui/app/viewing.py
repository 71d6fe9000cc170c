"""Which view of the points the user has chosen."""

from dataclasses import dataclass
from functools import cached_property

from smo_gui.data.dataset import Floats, Indices
from smo_gui.data.points import Points
from smo_gui.language import tr
from smo_gui.picture.slices import Axes, Slice, typical_row
from smo_gui.svm.assessment.importance import most_telling


def usual_view(points: Points) -> str:
    return "margin" if points.all.X.shape[1] > 2 else "data"


@dataclass(frozen=True, eq=False)
class Slicer:
    """Cuts one set of points. What does not depend on the cut is worked out once."""

    points: Points

    @cached_property
    def usual_axes(self) -> Axes:
        data = self.points.training
        if data.X.shape[1] == 1:
            return 0, None
        if data.X.shape[1] == 2 or not len(data):
            return 0, 1
        first, second, *_ = most_telling(data)
        return first, second

    @cached_property
    def _typical(self) -> Floats:
        return typical_row(self.points.training)

    def cut(self, axes: Axes, selection: Indices | None = None) -> Slice:
        """Through the selected row, if there is just one."""
        if self.points.is_planar:
            return Slice(self.usual_axes)
        data, row, name = self.points.all, self._typical, None
        if selection is not None and len(selection) == 1:
            row, name = data.X[selection[0]], row_name(self.points, int(selection[0]))
        return Slice.through(row, self._typical, data, axes, name)


def row_name(points: Points, row: int) -> str:
    data = points.all
    if data.ids is None or not data.ids[row]:
        return tr("point {number}", number=row + 1)
    return str(data.ids[row]) if data.schema.id_name else tr("line {number}", number=data.ids[row])
