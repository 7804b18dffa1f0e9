"""Arithmetic on a design matrix, which saves work where many rows share their categories.

A *cell* is the rows with one combination of levels. Within a cell every dummy is a constant, so
each column of X is a multiple of one of the few columns, Z, that are left when the categories
are struck out of the formula. In `y ~ x * g`, with three levels of g, Z is just 1 and x:

    column of X          1   x   g[b]   g[c]   x:g[b]   x:g[c]
    its source in Z      1   x    1      1       x        x
    its multiple, g = b  1   1    1      0       1        0

So the work for each row is done on Z, and X's full width is met only once for each cell. With few
rows that gains nothing. Then no category is struck out, there is one cell, and Z is X.
"""

import bisect
import itertools
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from linmod import qr
from linmod.design.layout import Block
from linmod.design.matrix import DesignMatrix, multiply
from linmod.design.variables import Categorical
from linmod.messages import progress

# Cells pay when Z is this much narrower than X, and the average cell has this many rows for each
# column of Z, and this many of X's numbers.
NARROWER = 0.6
ROWS_PER_COLUMN = 10
NUMBERS_PER_CELL = 2_000

Rows = slice | np.ndarray
Piece = tuple[int, Rows, np.ndarray]  # a cell, some of its rows, and a matrix for those rows


@dataclass(frozen=True)
class Cells:
    """A design matrix, divided up by the levels of some of its variables."""

    x: DesignMatrix
    by: tuple[int, ...]

    def __reduce__(self) -> Any:
        """Leave what is cached out of a pickle."""
        return Cells, (self.x, self.by)

    @cached_property
    def _levels(self) -> list[int]:
        return [self.x.design.variables[i].width(reduced=False) for i in self.by]

    @property
    def count(self) -> int:
        return math.prod(self._levels)

    @cached_property
    def of_row(self) -> np.ndarray:
        """Each row's cell, as the smallest kind of integer, which sorts fastest."""
        cell = np.zeros(self.x.n, np.min_scalar_type(self.count))
        for i, levels in zip(self.by, self._levels, strict=True):
            cell = cell * levels + self.x.values[i].astype(cell.dtype)
        return cell

    def _struck(self, block: Block) -> Block:
        return tuple((i, reduced) for i, reduced in block if i not in self.by)

    @cached_property
    def _blocks_of_z(self) -> list[Block]:
        return list(dict.fromkeys(map(self._struck, self.x.design.all_blocks)))

    @cached_property
    def z(self) -> DesignMatrix:
        return self.x.with_blocks(self._blocks_of_z) if self.by else self.x

    @cached_property
    def sources(self) -> np.ndarray:
        """For each column of X, the column of Z that it is a multiple of."""
        design, sources = self.x.design, []
        widths = map(design.block_width, self._blocks_of_z)
        starts = dict(zip(self._blocks_of_z, itertools.accumulate(widths, initial=0), strict=False))
        for block in design.all_blocks:
            in_x = [design.variables[i].width(reduced) for i, reduced in block]
            in_z = [1 if i in self.by else width for (i, _), width in zip(block, in_x, strict=True)]
            own = np.arange(math.prod(in_z)).reshape(in_z, order="F")
            sources.append(starts[self._struck(block)] + np.broadcast_to(own, in_x).ravel("F"))
        return np.concatenate(sources)

    @cached_property
    def multiples(self) -> np.ndarray:
        """For each cell, what multiple of its source each column of X is."""
        levels = dict(zip(self.by, np.indices(self._levels).reshape(-1, self.count), strict=True))

        def part(i: int, reduced: bool) -> np.ndarray:
            variable = self.x.design.variables[i]
            if i in levels:
                return variable.encode(levels[i], reduced)
            return np.ones((variable.width(reduced), 1))

        every_cell = np.ones((1, self.count))
        blocks = self.x.design.all_blocks
        return np.vstack([multiply([every_cell, *itertools.starmap(part, b)]) for b in blocks]).T

    def narrowed(self, table: np.ndarray) -> np.ndarray:
        """For each cell, the table by which to multiply Z to get X @ table."""
        owned = (self.sources == source for source in range(self.z.design.width))
        return np.stack([self.multiples[:, own] @ table[own] for own in owned], axis=1)

    @cached_property
    def _sorted(self) -> tuple[np.ndarray, DesignMatrix, list[int]]:
        """The rows in order of their cells, Z in that order, and where each cell ends."""
        order = np.argsort(self.of_row, kind="stable")
        cells = np.arange(self.count, dtype=self.of_row.dtype)
        return order, self.z.take(order), self.of_row.searchsorted(cells, "right", order).tolist()

    def pieces(self, task: str = "") -> Iterator[Piece]:
        """Z, in pieces that each lie within one cell. A named task shows its progress."""
        slices = progress(self.z.slices(), task) if task else self.z.slices()
        if not self.by:
            yield from ((0, rows, self.z[rows]) for rows in slices)
            return
        order, z, ends = self._sorted
        for rows in slices:
            written, start = z[rows], rows.start
            while start < rows.stop:
                cell = bisect.bisect(ends, start)
                stop = min(ends[cell], rows.stop)
                yield cell, order[start:stop], written[start - rows.start : stop - rows.start]
                start = stop

    def gather(self, parts: Iterable[tuple[Rows, np.ndarray]]) -> np.ndarray:
        """A number for each row, in the data's order, from those for each piece's rows."""
        result = np.empty(self.x.n)
        for rows, values in parts:
            result[rows] = values
        return result

    def times(self, coefficients: np.ndarray) -> np.ndarray:
        """X @ coefficients."""
        own = self.narrowed(coefficients) if self.by else coefficients[None]
        return self.gather((rows, z @ own[cell]) for cell, rows, z in self.pieces())

    def factorise(self, y: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
        """R for [X y], with each row scaled by the root of its weight."""
        width = self.z.design.width + 1
        triangles = [np.zeros((width, width), order="F") for _ in range(self.count)]
        for cell, rows, z in self.pieces("Fitting"):
            piece = np.empty((len(z), width), order="F")
            piece[:, :-1], piece[:, -1] = z, y[rows]
            if weights is not None:
                piece *= np.sqrt(weights[rows, None])
            triangles[cell] = qr.absorb(triangles[cell], piece)
        if not self.by:
            return triangles[0]
        # A cell's triangle has the same sums of products as its rows, so it can take their place.
        widened = np.array(triangles)[..., [*self.sources, -1]]
        widened[..., :-1] *= self.multiples[:, None]
        return qr.triangle(widened.reshape(self.count * width, -1))


def into_cells(x: DesignMatrix) -> Cells:
    """Divide by as many categories as will pay, taking those with most levels first."""
    by, width = _categories(x), x.design.width
    best = Cells(x, ())
    for taken in range(1, len(by) + 1):
        cells = Cells(x, by[:taken])
        rows = x.n / cells.count
        if rows < ROWS_PER_COLUMN or rows * width < NUMBERS_PER_CELL:
            break
        if cells.z.design.width <= min(NARROWER * width, rows / ROWS_PER_COLUMN):
            best = cells
    return best


def _categories(x: DesignMatrix) -> tuple[int, ...]:
    variables = x.design.variables
    found = [i for i, variable in enumerate(variables) if isinstance(variable, Categorical)]
    return tuple(sorted(found, key=lambda i: -variables[i].width(reduced=False)))


def group_sums(x: DesignMatrix, groups: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The weighted sum of each group's rows of X."""
    size, start = groups.max() + 1, 0
    sums = np.empty((x.design.width, size))
    for block in x.design.all_blocks:  # one at a time, which keeps the cells few
        own = x.with_blocks([block])
        cells = Cells(own, _categories(own))
        pairs = np.intp(size) * cells.of_row + groups if cells.by else groups
        for source, column in enumerate(cells.z.block(cells.z.design.all_blocks[0])):
            totals = np.bincount(pairs, weights * column, cells.count * size).reshape(-1, size)
            if cells.by:
                columns = np.flatnonzero(cells.sources == source)
                sums[start + columns] = sparse.csr_array(cells.multiples.T[columns]) @ totals
            else:
                sums[start + source] = totals
        start += own.design.width
    return sums.T
