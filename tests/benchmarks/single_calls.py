"""NumPy's side of the arrays-large cases, with the arguments and output of SingleCalls.java."""

import statistics
import sys
import timeit
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
Case = Callable[[Matrix, Matrix], object]

SIDE = 1000
random = np.random.default_rng(1)


def softmax(x: Matrix) -> Matrix:
    powers: Matrix = np.exp(x - x.max(axis=1, keepdims=True))
    powers /= powers.sum(axis=1, keepdims=True)
    return powers


CASES: dict[str, Case] = {
    "addi": lambda x, y: np.add(x, y, out=x),
    "add": lambda x, y: x + y,
    "addi-transposed": lambda x, y: np.add(x, y.T, out=x),
    "muli-scalar": lambda x, y: np.multiply(x, -1, out=x),
    "addi-row": lambda x, y: np.add(x, y[0], out=x),
    "exp": lambda x, y: np.exp(x),
    "tanh": lambda x, y: np.tanh(x),
    "softmax": lambda x, y: softmax(x),
    "sum": lambda x, y: x.sum(),
    "sum-0": lambda x, y: x.sum(axis=0),
    "std-1": lambda x, y: x.std(axis=1, ddof=1),
    "argmax-1": lambda x, y: x.argmax(axis=1),
    "distance": lambda x, y: np.linalg.norm(x - y),
    "compare": lambda x, y: x > y,
    "cast-half": lambda x, y: x.astype(np.float16),
    "concat": lambda x, y: np.concatenate((x, y), axis=1),
    "slice-dup": lambda x, y: x[:, 1:].copy(),
    "randn": lambda x, y: random.standard_normal((SIDE, SIDE), dtype=np.float32),
}


def median_nanoseconds(call: Case) -> float:
    x, y = (random.random((SIDE, SIDE), dtype=np.float32) - 0.5 for _ in range(2))
    timer = timeit.Timer(lambda: call(x, y))
    calls = max(1, int(0.025 / min(timer.repeat(5, 1))))
    return statistics.median(timer.repeat(7, calls)) / calls * 1e9


for case, call in CASES.items():
    name = f"arrays-large/{SIDE}x{SIDE}.{case}"
    if name.startswith(tuple(sys.argv[1:]) or ""):
        print(f"{name}\t{median_nanoseconds(call):.3f}")
