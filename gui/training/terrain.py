"""The boundary as terraces in a unit box, and how they look from a place outside it."""

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.teaching.boundary import Boundary

HEIGHT = 0.4  # of the box, whose floor is 1 x 1
PLINTH = 0.03  # under the lowest value, so that it still stands on something

_MOST_STEPS = 26  # along one axis; each is a row of polygons to paint
_SIGHT_SAMPLES = 60


@dataclass(frozen=True)
class Camera:
    """It looks at the middle of the box, without perspective. Angles are in degrees."""

    turn: float = 30.0
    tilt: float = 50.0

    def moved(self, turn: float, tilt: float) -> "Camera":
        return Camera((self.turn + turn) % 360, min(max(self.tilt + tilt, 5), 90))

    @property
    def towards(self) -> tuple[float, float]:
        """The way along the floor from the box to the camera."""
        return -math.sin(math.radians(self.turn)), -math.cos(math.radians(self.turn))

    def project(self, x: Floats, y: Floats, z: Floats) -> Floats:
        """[..., 2]: to the right of the box's middle, and down from it."""
        (along_x, along_y), tilt = self.towards, math.radians(self.tilt)
        x, y, z = np.broadcast_arrays(x - 0.5, y - 0.5, z - HEIGHT / 2)
        down = (x * along_x + y * along_y) * math.sin(tilt) - z * math.cos(tilt)
        return np.stack([y * along_x - x * along_y, down], axis=-1)


class Terrain:
    """Neighbouring cells are merged where they are alike, or where they are too many to paint."""

    def __init__(self, boundary: Boundary) -> None:
        self.boundary = boundary
        heights = self.height_of(boundary.values)
        # A change of class counts as a step even where it is no change of height.
        relief = heights + boundary.called
        kept = [_steps(relief), _steps(relief.T)]
        self.x, self.y = (
            self.share(side, boundary.plane.edges[side][kept[side]]) for side in (0, 1)
        )
        self.cells = np.ix_(*((edges[:-1] + edges[1:] - 1) // 2 for edges in kept))
        self.heights = heights[self.cells]

    def share(self, side: int, places: Floats) -> Floats:
        """Positions on one of the plane's axes, from 0 to 1."""
        axis = self.boundary.plane.axes[side]
        return (places - axis.low) / (axis.end - axis.low)

    def height_of(self, values: Floats) -> Floats:
        low, _, high = self.boundary.limits
        return PLINTH + (values - low) / (high - low) * (HEIGHT - PLINTH)

    def height_at(self, x: Floats, y: Floats) -> Floats:
        return np.asarray(self.heights[self.x[1:-1].searchsorted(x), self.y[1:-1].searchsorted(y)])

    def in_sight(self, camera: Camera, x: Floats, y: Floats, z: Floats) -> Bools:
        """Whether nothing stands between each place and the camera."""
        way = np.linspace(0.02, math.sqrt(2), _SIGHT_SAMPLES)[:, None]
        xs, ys = x + way * camera.towards[0], y + way * camera.towards[1]
        inside = (np.minimum(xs, ys) >= 0) & (np.maximum(xs, ys) <= 1)
        ray = z + way * math.tan(math.radians(min(camera.tilt, 89)))
        return np.asarray(~(inside & (self.height_at(xs, ys) > ray)).any(axis=0))

    def faces(self, camera: Camera) -> tuple[Floats, Ints, Ints]:
        """Far ones first: corners [face, 4, 2], the cell, and 0 for a top or 1 or 2 for a wall."""
        ahead = [1 if along > 0 else -1 for along in camera.towards]
        numbers = np.arange(self.heights.size).reshape(self.heights.shape)[:: ahead[0], :: ahead[1]]
        x, y, top = self.x[:: ahead[0]], self.y[:: ahead[1]], self.heights.ravel()[numbers]
        far_x, near_x, far_y, near_y = x[:-1, None], x[1:, None], y[:-1], y[1:]
        padded = np.pad(top, (0, 1))
        next_x, next_y = padded[1:, :-1], padded[:-1, 1:]
        faces = [
            [
                (far_x, far_y, top),
                (near_x, far_y, top),
                (near_x, near_y, top),
                (far_x, near_y, top),
            ],
            [
                (near_x, far_y, top),
                (near_x, near_y, top),
                (near_x, near_y, next_x),
                (near_x, far_y, next_x),
            ],
            [
                (far_x, near_y, top),
                (near_x, near_y, top),
                (near_x, near_y, next_y),
                (far_x, near_y, next_y),
            ],
        ]
        corners = np.array([[camera.project(*corner) for corner in face] for face in faces])
        i, j, kind = np.nonzero(np.stack([top > 0, top > next_x, top > next_y], axis=-1))
        return corners[2, :, i, j], numbers[i, j], kind


def _steps(relief: Floats) -> Ints:
    """The edges to keep along the first axis: all that are a step, or else evenly by the climb."""
    jumps = np.abs(np.diff(relief, axis=0)).mean(axis=1)
    steps = np.flatnonzero(jumps > 1e-12)
    if len(steps) > _MOST_STEPS:
        climb = jumps.cumsum()
        steps = climb.searchsorted((np.arange(_MOST_STEPS) + 0.5) / _MOST_STEPS * climb[-1])
    return np.unique([0, *(steps + 1), len(relief)])
