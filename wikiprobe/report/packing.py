"""Where the circles and dots of the map stand. Nothing here is random, so one wiki always gives one picture."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Point = complex  # x is its real part, and y its imaginary part.

_WIDTH_TO_HEIGHT = 1.7
_FILLED = 0.64  # It is the share of the picture that the circles cover.
_ROUNDS = 120
_SPOTS_ACROSS = 200
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def pack(radii: Sequence[float], links: Sequence[tuple[int, int]]) -> list[Point]:
    """Give each circle in turn the free spot that is nearest to where its links draw it."""
    areas = math.pi * np.square(radii)
    half_height = math.sqrt(areas.sum() / _FILLED / _WIDTH_TO_HEIGHT) / 2
    wished = _spread(areas, links) * half_height
    # The margin is wide enough to leave a free spot for any circle.
    steps = np.linspace(-1, 1, _SPOTS_ACROSS) * (half_height * _WIDTH_TO_HEIGHT + 4 * max(radii))
    spots = (steps + 1j * steps[:, None]).ravel()
    room = np.full(len(spots), np.inf)
    centres: list[Point] = []
    for radius, wish in zip(radii, wished):
        centres.append(complex(spots[np.argmin(np.where(room >= radius, np.abs(spots - wish), np.inf))]))
        room = np.minimum(room, np.abs(spots - centres[-1]) - radius)
    return centres


def _spread(areas: NDArray[np.float64], links: Sequence[tuple[int, int]]) -> NDArray[np.complex128]:
    """Move each circle towards those that it is linked with, and even them out again, over and over."""

    def evenly(values: NDArray[np.float64]) -> NDArray[np.float64]:
        order = np.argsort(values.round(9), kind="stable")
        values[order] = (2 * np.cumsum(areas[order]) - areas[order]) / areas.sum() - 1
        return values

    itself = [(number, number) for number in range(len(areas))]
    ends, others = np.array([*itself, *links, *((b, a) for a, b in links)]).T
    start = np.array(sunflower(len(areas)))
    x, y = start.real, start.imag
    for _ in range(_ROUNDS):
        x, y = (one + np.bincount(ends, one[others]) / np.bincount(ends) for one in (x, y))
        x = evenly(x)
        y = evenly(y - x * (x @ y) / (x @ x or 1))  # Otherwise all would end up on one diagonal.
    # The corners are rounded off.
    return np.asarray(_WIDTH_TO_HEIGHT * x * np.sqrt(1 - y**2 / 4) + 1j * y * np.sqrt(1 - x**2 / 4))


def sunflower(dots: int) -> list[Point]:
    """Spread dots evenly over a disc of radius `sqrt(dots)`, from its middle outwards."""
    turns = (complex(math.cos(number * _GOLDEN_ANGLE), math.sin(number * _GOLDEN_ANGLE)) for number in range(dots))
    points = [math.sqrt(number + 0.5) * turn for number, turn in enumerate(turns)]
    middle = sum(points) / dots
    return [point - middle for point in points]
