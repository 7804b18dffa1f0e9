"""Least squares by QR factorisation.

Write [X y] = QR, where Q has orthonormal columns and R is a small upper triangle. Q only rotates
the data, which changes no sum of squares, so regressing R's last column on any of its other
columns gives the same coefficients and the same SSE as doing so on all the rows. After one pass
over the data, every question about a subset of the columns is a question about R.

Products inside a loop go through scipy's BLAS, not numpy's `@`: each library has its own threads,
and taking turns between them is slow.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg

# A column is redundant when the earlier ones explain all but this share of its length.
REDUNDANT = 1e-10
UNDETERMINED = 1e-7


def absorb(r: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """R for the rows that `r` stands for, and these too. Both may be overwritten."""
    panel = min(len(r), 8 if len(r) < 64 else 24)
    return linalg.lapack.dtpqrt(0, panel, r, rows, overwrite_a=True, overwrite_b=True)[0]


def triangle(rows: np.ndarray) -> np.ndarray:
    """A square R, however few the rows. They may be overwritten."""
    return absorb(np.zeros((rows.shape[1],) * 2, order="F"), rows)


def cross_products(parts: Iterable[tuple[int, np.ndarray]], count: int, width: int) -> np.ndarray:
    """For each of `count` numbered matrices that arrive in parts, matrix.T @ matrix."""
    upper = np.zeros((count, width, width))
    for number, rows in parts:
        if len(rows):  # BLAS refuses an empty matrix
            upper[number] += linalg.blas.dsyrk(1, rows, trans=1)
    return upper + np.triu(upper, 1).mT


def row_sums_of_squares(q: np.ndarray) -> np.ndarray:
    """For rows of Q, these are the leverages."""
    return np.einsum("ij,ij->i", q, q)


@dataclass(frozen=True)
class Solution:
    """The regression of y on some columns of X."""

    full: np.ndarray  # R for all of [X y]
    kept: list[int]  # the columns that were not redundant
    r: np.ndarray  # R for those columns and y

    @property
    def rank(self) -> int:
        return len(self.kept)

    @property
    def effects(self) -> np.ndarray:
        """Squared, these are the sums of squares that each kept column adds in its turn."""
        return self.r[:-1, -1]

    @property
    def sse(self) -> float:
        return float(self.r[-1, -1] ** 2)

    @cached_property
    def redundant(self) -> list[int]:
        return sorted(set(range(len(self.full) - 1)) - set(self.kept))

    def _spread_out(self, kept_rows: np.ndarray) -> np.ndarray:
        """A row for every column of X, with zeros for the redundant ones."""
        result = np.zeros((len(self.full) - 1, *kept_rows.shape[1:]))
        result[self.kept] = kept_rows
        return result

    @cached_property
    def coefficients(self) -> np.ndarray:
        return self._spread_out(linalg.solve_triangular(self.r[:-1, :-1], self.effects))

    @cached_property
    def r_inverse(self) -> np.ndarray:
        """X @ r_inverse is Q, and r_inverse @ r_inverse.T is the inverse of X'X."""
        return self._spread_out(self._kept_inverse)

    @cached_property
    def _kept_inverse(self) -> np.ndarray:
        return linalg.solve_triangular(self.r[:-1, :-1], np.eye(self.rank))

    def rotate(self, x: np.ndarray) -> np.ndarray:
        """x @ r_inverse, in half the time since that is a triangle. It may overwrite x."""
        kept = x[:, self.kept] if self.redundant else x
        return linalg.blas.dtrmm(1, self._kept_inverse, kept, side=1, overwrite_b=True)

    @cached_property
    def _dependencies(self) -> np.ndarray:
        """For each redundant column, the combination of columns that is zero in every row."""
        r = triangle(self.full[:, self.kept + self.redundant])[: self.rank]
        recipes = linalg.solve_triangular(r[:, : self.rank], r[:, self.rank :])
        return np.eye(len(self.full) - 1)[:, self.redundant] - self._spread_out(recipes)

    def determines(self, x: np.ndarray, n: int) -> np.ndarray:
        """Whether each new row obeys the redundancies of the `n` training rows.

        If it doesn't, its prediction depends on which column happened to be left out.
        """
        if not self.redundant:
            return np.ones(len(x), bool)
        typical = np.linalg.norm(self.full[:, :-1], axis=0) / np.sqrt(n)
        size = (np.abs(x) + typical) @ np.abs(self._dependencies)
        return np.all(np.abs(x @ self._dependencies) <= UNDETERMINED * size, axis=1)


def solve(full: np.ndarray, columns: Sequence[int] | None = None) -> Solution:
    """Regress y on these columns, in order, leaving out any that adds nothing to those before."""
    lengths = np.linalg.norm(full, axis=0)
    kept = [j for j in (range(len(full) - 1) if columns is None else columns) if lengths[j] > 0]
    r = full if kept == list(range(len(full) - 1)) else triangle(full[:, [*kept, -1]])
    while (weak := np.abs(r.diagonal()[:-1]) < REDUNDANT * lengths[kept]).any():
        first = int(weak.argmax())  # the diagonal after it means nothing until it is gone
        del kept[first]
        r = linalg.qr_delete(np.eye(len(r)), r, first, which="col")[1][:-1]
    return Solution(full, kept, r)
