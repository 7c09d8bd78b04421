"""PyTorch's and cuBLAS's side of GpuCalls.java, on the first GPU and timed in the same way.

The arguments are the power of two of the length, and the seconds for each case. A line of output
has a peer, a case and nanoseconds, or else says why a peer is left out.
"""

import ctypes
import importlib
import random
import statistics
import sys
import time
from array import array
from collections.abc import Callable
from ctypes import byref, c_float, c_int, c_size_t, c_uint64, c_void_p
from functools import partial

Call = Callable[[], object]

ROUNDS = 5
POWER = int(sys.argv[1])
LENGTH = 1 << POWER
SECONDS = float(sys.argv[2])


def median_nanoseconds(call: Call, finish: Call) -> float:
    def each(calls: int) -> float:
        start = time.perf_counter_ns()
        for _ in range(calls):
            call()
        finish()
        return (time.perf_counter_ns() - start) / calls

    def fitting(seconds: float, nanoseconds: float) -> int:
        return max(1, int(seconds * 1e9 / nanoseconds))

    each(1)
    warm = each(fitting(SECONDS / 2, each(1)))
    return statistics.median(each(fitting(SECONDS / ROUNDS, warm)) for _ in range(ROUNDS))


def report(peer: str, cases: dict[str, Call], finish: Call) -> None:
    for name, call in cases.items():
        print(f"{peer}\t{name}\t{median_nanoseconds(call, finish):.1f}", flush=True)


def time_pytorch() -> None:
    torch = importlib.import_module("torch")
    if not torch.cuda.is_available():
        raise OSError("this PyTorch has no CUDA device")
    x, y, z = (torch.rand(LENGTH, dtype=torch.float32, device="cuda").sub_(0.5) for _ in range(3))
    matrix = z.view(1 << POWER // 2, -1)
    row = y[: matrix.shape[1]]
    cases: dict[str, Call] = {
        "level1/dot": lambda: torch.dot(x, y).item(),
        "level1/axpy": lambda: y.add_(x, alpha=1e-3),
        "level1/scal": lambda: x.mul_(-1),
        "level1/copy": lambda: z.copy_(x),
        "level1/nrm2": lambda: torch.linalg.vector_norm(x).item(),
        "level1/asum": lambda: torch.linalg.vector_norm(x, ord=1).item(),
        "elementwise/add": lambda: torch.add(x, y, out=z),
        "elementwise/mul-scalar": lambda: torch.mul(x, 0.5, out=z),
        "elementwise/exp": lambda: torch.exp(x, out=z),
        "elementwise/tanh": lambda: torch.tanh(x, out=z),
        "elementwise/addi-row": lambda: matrix.add_(row),
        "reductions/sum": lambda: x.sum().item(),
        "reductions/max": lambda: x.max().item(),
        "reductions/argmax": lambda: x.argmax().item(),
        "reductions/std": lambda: x.std().item(),
        "reductions/sum-0": lambda: matrix.sum(dim=0),
        "reductions/sum-1": lambda: matrix.sum(dim=1),
    }
    report("PyTorch", cases, torch.cuda.synchronize)


def load(*names: str) -> ctypes.CDLL:
    for name in names:
        try:
            return ctypes.CDLL(name)
        except OSError:
            continue
    raise OSError(f"none of {', '.join(names)} can be loaded")


def checked(library: ctypes.CDLL, function: str, *arguments: object) -> None:
    status = getattr(library, function)(*arguments)
    if status != 0:
        raise OSError(f"{function} failed with status {status}")


def random_vector(driver: Callable[..., None]) -> c_uint64:
    """The device's address of LENGTH floats, which repeat a random tile."""
    tile = array("f", (random.random() - 0.5 for _ in range(min(LENGTH, 1 << 18))))
    source, size = c_void_p(tile.buffer_info()[0]), tile.itemsize * len(tile)
    vector = c_uint64()
    driver("cuMemAlloc_v2", byref(vector), c_size_t(tile.itemsize * LENGTH))
    for start in range(vector.value, vector.value + tile.itemsize * LENGTH, size):
        driver("cuMemcpyHtoDAsync_v2", c_uint64(start), source, c_size_t(size), None)
    driver("cuCtxSynchronize")
    return vector


def time_cublas() -> None:
    # A cuBLAS that came with PyTorch is found by its name, once PyTorch has loaded it.
    blas = partial(checked, load("libcublas.so.13", "libcublas.so.12", "libcublas.so"))
    driver = partial(checked, load("libcuda.so.1", "libcuda.so"))
    device, context, handle = c_int(), c_void_p(), c_void_p()
    driver("cuInit", 0)
    driver("cuDeviceGet", byref(device), 0)
    driver("cuDevicePrimaryCtxRetain", byref(context), device)
    driver("cuCtxSetCurrent", context)
    blas("cublasCreate_v2", byref(handle))
    x, y, z = (random_vector(driver) for _ in range(3))

    def routine(name: str, *arguments: object) -> Call:
        return partial(blas, f"cublas{name}_v2", handle, LENGTH, *arguments)

    def number(value: float) -> object:
        return byref(c_float(value))

    # Scalars are on the host, so a routine that returns one waits for it, as ours do.
    cases = {
        "level1/dot": routine("Sdot", x, 1, y, 1, number(0)),
        "level1/axpy": routine("Saxpy", number(1e-3), x, 1, y, 1),
        "level1/scal": routine("Sscal", number(-1), x, 1),
        "level1/copy": routine("Scopy", x, 1, z, 1),
        "level1/swap": routine("Sswap", x, 1, y, 1),
        "level1/rot": routine("Srot", x, 1, y, 1, number(0.6), number(0.8)),
        "level1/nrm2": routine("Snrm2", x, 1, number(0)),
        "level1/asum": routine("Sasum", x, 1, number(0)),
        "level1/iamax": routine("Isamax", x, 1, byref(c_int())),
    }
    report("cuBLAS", cases, partial(driver, "cuCtxSynchronize"))


try:
    time_pytorch()
    sys.modules["torch"].cuda.empty_cache()
except (ImportError, OSError, RuntimeError) as error:
    print(f"PyTorch is left out: {error}")
try:
    time_cublas()
except (AttributeError, OSError) as error:
    print(f"cuBLAS is left out: {error}")
