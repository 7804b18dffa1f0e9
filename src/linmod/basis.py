"""Q, the design matrix turned into orthonormal columns: X @ r_inverse.

Within a cell, Q spans no more directions than Z has columns. So it is held in narrow pieces, and
each cell has a *turn*, with orthonormal rows, that takes its pieces to Q's full width.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import linalg

from linmod import qr
from linmod.cells import Cells, Piece


@dataclass(frozen=True)
class Basis:
    cells: Cells
    solution: qr.Solution
    weights: np.ndarray | None = None
    stored: list[Piece] | None = None

    def store(self) -> "Basis":
        """The same basis with its pieces worked out once, for using it many times."""
        return replace(self, stored=list(self.pieces()))

    @cached_property
    def _factors(self) -> tuple[np.ndarray, np.ndarray]:
        """For each cell, its turn, and the triangle that takes Z to its pieces; both transposed."""
        return np.linalg.qr(self.cells.narrowed(self.solution.r_inverse).mT)

    def pieces(self) -> Iterator[Piece]:
        if self.stored is not None:
            yield from self.stored
            return
        for cell, rows, z in self.cells.pieces():
            q = (self._factors[1][cell] @ z.T).T if self.cells.by else self.solution.rotate(z)
            yield cell, rows, q if self.weights is None else q * np.sqrt(self.weights[rows, None])

    def squared_lengths(self) -> np.ndarray:
        """For training rows these are the leverages. A turn changes no length."""
        return self.cells.gather((rows, qr.row_sums_of_squares(q)) for _, rows, q in self.pieces())

    def times(self, effects: np.ndarray) -> np.ndarray:
        """Q @ effects."""
        own = effects @ self._factors[0] if self.cells.by else effects[None]
        return self.cells.gather((rows, q @ own[cell]) for cell, rows, q in self.pieces())

    def effects(self, values: np.ndarray) -> np.ndarray:
        """Q.T @ values."""
        own = np.zeros((self.cells.count, self._width))
        for cell, rows, q in self.pieces():
            own[cell] += values[rows] @ q
        return np.einsum("cjk,ck->j", self._factors[0], own) if self.cells.by else own[0]

    def cross_products(self, rescaled: Iterable[tuple[int, np.ndarray]]) -> np.ndarray:
        """Q.T @ Q for pieces whose rows have been rescaled or left out, each with its cell."""
        own = qr.cross_products(rescaled, self.cells.count, self._width)
        if not self.cells.by:
            return own[0]
        turns = self._factors[0].mT
        return linalg.blas.dgemm(1, np.concatenate(turns), np.concatenate(own @ turns), trans_a=1)

    @property
    def _width(self) -> int:
        return self._factors[1].shape[1] if self.cells.by else self.solution.rank
