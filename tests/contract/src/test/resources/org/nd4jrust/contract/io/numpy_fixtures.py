"""Writes numpy.zip beside this script."""

import io
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

MATRIX = np.array([[0, 1, 2], [3, 0, 100]])
CODES = ["b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"]
ORDERS: list[Literal["C", "F"]] = ["C", "F"]


def npy(array: NDArray[Any], version: tuple[int, int] | None = None) -> bytes:
    out = io.BytesIO()
    np.lib.format.write_array(out, array, version)
    return out.getvalue()


def npz(save: Callable[..., None]) -> bytes:
    out = io.BytesIO()
    save(out, **{code: MATRIX.astype(code) for code in CODES}, **OTHERS)
    return out.getvalue()


OTHERS: dict[str, NDArray[Any]] = {
    "scalar": np.array(2.5, "f4"),
    "no-rows": np.zeros((0, 3), "f4"),
    "größe": np.asfortranarray(np.arange(24).reshape(2, 3, 4).astype(">f8")),
    "limits": np.array([2**64 - 1, 2**63, 2**53 + 1], "u8"),
    "text": np.array([["naïve", ""], ["𝄞", "d e"]], order="F"),
    "text-big": np.array(["naïve", "𝄞"], ">U5"),
    "bytes": np.array([b"ab", b"c"]),
}

files = {name: npy(array) for name, array in OTHERS.items()}
for code in CODES:
    for endian, mark in [("little", "<"), ("big", ">")]:
        for order in ORDERS:
            files[f"{code}-{endian}-{order}"] = npy(MATRIX.astype(mark + code, order=order))
for major in (2, 3):
    files[f"version{major}"] = npy(MATRIX.astype("f4"), (major, 0))
files["complex"] = npy(MATRIX.astype("c8"))
files["dates"] = npy(MATRIX.astype("M8[s]"))
files["objects"] = npy(MATRIX.astype("O"))
files["extended"] = npy(np.zeros(1, "g"))
files["structured"] = npy(np.zeros(2, [("shape", "f4", (2,)), ("descr", "i4")]))
files["stored.npz"] = npz(np.savez)
files["deflated.npz"] = npz(np.savez_compressed)

with zipfile.ZipFile(Path(__file__).with_name("numpy.zip"), "w") as archive:
    for name, data in files.items():
        archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
