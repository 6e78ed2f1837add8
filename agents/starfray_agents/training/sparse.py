"""Two sparse products, with their gradients.

Five in six of an observation's fields are 0, and nineteen in twenty of the actions are illegal.
Passing over those saves about a third of the time of training on a CPU.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from starfray.jit.arrays import array_loop


class Entries(NamedTuple):
    """The cells of a matrix that are not 0."""

    rows: np.ndarray
    columns: np.ndarray
    values: np.ndarray

    @classmethod
    def ones(cls, rows: np.ndarray, columns: np.ndarray) -> Entries:
        return cls(rows, columns, np.ones(len(rows), np.float32))

    def transposed(self) -> Entries:
        return Entries(self.columns, self.rows, self.values)


def times(matrix: Entries, table: Tensor, height: int) -> Tensor:
    """The product of a sparse matrix with so many rows, and a dense one."""
    if table.is_cpu:
        return _Times.apply(matrix, table, height)
    rows, columns, values = (torch.from_numpy(each).to(table.device) for each in matrix)
    scaled = table[columns] * values[:, None]
    return table.new_zeros(height, table.shape[1]).index_add(0, rows, scaled)


def picked(table: Tensor, rows: np.ndarray) -> Tensor:
    return times(Entries.ones(np.arange(len(rows)), rows), table, len(rows))


def dots(left: Tensor, rows: np.ndarray, right: Tensor, columns: np.ndarray) -> Tensor:
    """These cells of `left @ right.T`."""
    if left.is_cpu:
        return _Dots.apply(left, rows, right, columns)
    return (left[rows] * right[columns]).sum(dim=1)


class _Times(torch.autograd.Function):
    @staticmethod
    def forward(memo: Any, matrix: Entries, table: Tensor, height: int) -> Tensor:
        memo.matrix, memo.height = matrix, len(table)
        return _product(matrix, table, height)

    @staticmethod
    def backward(memo: Any, *gradients: Tensor) -> tuple[None, Tensor, None]:
        return None, _product(memo.matrix.transposed(), gradients[0], memo.height), None


class _Dots(torch.autograd.Function):
    @staticmethod
    def forward(memo: Any, left: Tensor, rows: np.ndarray, right: Tensor, columns: Any) -> Tensor:
        memo.save_for_backward(left, right)
        memo.cells, result = (rows, columns), torch.empty(len(rows))
        _fill_dots(result.numpy(), _plain(left), rows, _plain(right), columns)
        return result

    @staticmethod
    def backward(memo: Any, *gradients: Tensor) -> tuple[Tensor, None, Tensor, None]:
        (left, right), (rows, columns) = memo.saved_tensors, memo.cells
        matrix = Entries(rows, columns, _plain(gradients[0]))
        by_right = _product(matrix.transposed(), left, len(right))
        return _product(matrix, right, len(left)), None, by_right, None


def _plain(tensor: Tensor) -> np.ndarray:
    return tensor.detach().contiguous().numpy()


def _product(matrix: Entries, table: Tensor, height: int) -> Tensor:
    result = torch.zeros(height, table.shape[1])
    _add_product(result.numpy(), *matrix, _plain(table))
    return result


@array_loop
def _add_product(result: Any, rows: Any, columns: Any, values: Any, table: Any) -> None:
    for entry in range(len(values)):
        row, column, value = np.uint64(rows[entry]), np.uint64(columns[entry]), values[entry]
        for unit in range(table.shape[1]):
            result[row, unit] += value * table[column, unit]


@array_loop
def _fill_dots(result: Any, left: Any, rows: Any, right: Any, columns: Any) -> None:
    for entry in range(len(result)):
        row, column, total = np.uint64(rows[entry]), np.uint64(columns[entry]), np.float32(0)
        for unit in range(left.shape[1]):
            total += left[row, unit] * right[column, unit]
        result[entry] = total
