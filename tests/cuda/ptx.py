"""Compiles the CUDA kernels to PTX, or checks the committed PTX.

Each native/cuda/kernels/NAME.cu gives native/cuda/ptx/NAME.ptx. NVRTC and ptxas come from the
wheels in requirements.txt, so neither a toolkit nor a GPU is needed.
"""

import argparse
import ctypes
import functools
import re
import subprocess
import sys
import sysconfig
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

CRATE = Path(__file__).resolve().parents[2] / "native" / "cuda"
WHEELS = Path(sysconfig.get_path("platlib")) / "nvidia"
OPTIONS = ["--gpu-architecture=compute_75", "--fmad=false", "--std=c++17"]
JOBS = 2


class Failure(Exception):
    """A fault in the kernels or their PTX, with the text to show."""


@functools.cache
def nvrtc() -> ctypes.CDLL:
    folder = WHEELS / "cuda_nvrtc" / "lib"
    # NVRTC opens this by name, and finds it only if it is loaded already.
    ctypes.CDLL(str(folder / "libnvrtc-builtins.so.12.0"))
    return ctypes.CDLL(str(folder / "libnvrtc.so.12"))


def call(function: str, *arguments: object) -> None:
    if status := nvrtc()[function](*arguments):
        raise Failure(f"{function} failed with status {status}")


def strings(values: list[str]) -> ctypes.Array[ctypes.c_char_p]:
    return (ctypes.c_char_p * len(values))(*(value.encode() for value in values))


def fetch(function: str, program: ctypes.c_void_p) -> str:
    size = ctypes.c_size_t()
    call(f"{function}Size", program, ctypes.byref(size))
    text = ctypes.create_string_buffer(size.value)
    call(function, program, text)
    return text.value.decode()


def compile_module(source: Path) -> str:
    """The module's PTX. NVRTC is given texts and bare names, so no path can reach the output."""
    headers = sorted(path for path in source.parent.iterdir() if path.suffix in (".cuh", ".inc"))
    program = ctypes.c_void_p()
    call(
        "nvrtcCreateProgram",
        ctypes.byref(program),
        source.read_bytes(),
        source.name.encode(),
        len(headers),
        strings([header.read_text("utf-8") for header in headers]),
        strings([header.name for header in headers]),
    )
    try:
        status = nvrtc().nvrtcCompileProgram(program, len(OPTIONS), strings(OPTIONS))
        log = fetch("nvrtcGetProgramLog", program).strip()
        if status or log:
            raise Failure(f"{source.name} has errors or warnings:\n{log}")
        # The stand-in driver reads the module's name from this line.
        heading = f"// Compiled from {source.name} by `make ptx`.\n"
        return heading + shorten(fetch("nvrtcGetPTX", program))
    finally:
        call("nvrtcDestroyProgram", ctypes.byref(program))


def shorten(ptx: str) -> str:
    """Drops comments, padding and the unused constants that NVRTC adds to every module.

    The kernels have no strings that this could harm, and ptxas would miss a constant in use.
    """
    ptx = re.sub(r"//.*|^\.global .* _ZN\w+2nv6target.*", "", ptx, flags=re.MULTILINE)
    lines = (" ".join(line.split()) for line in ptx.splitlines())
    return "".join(line.replace(", ", ",") + "\n" for line in lines if line)


def assemble(ptx: Path, architecture: str) -> str:
    """Returns what ptxas says of each kernel's registers and spills."""
    with TemporaryDirectory() as scratch:
        ptxas = WHEELS / "cuda_nvcc" / "bin" / "ptxas"
        options = [f"--gpu-name={architecture}", "--warning-as-error", "--verbose"]
        result = subprocess.run(
            [str(ptxas), *options, f"--output-file={scratch}/cubin", str(ptx)],
            capture_output=True,
            text=True,
            check=False,
        )
    if result.returncode:
        raise Failure(f"ptxas refuses {ptx.name} for {architecture}:\n{result.stderr}")
    return result.stderr


def refresh(crate: Path, modules: list[str], write: bool) -> list[Path]:
    """Compares the PTX with its sources, or rewrites what differs. Returns the modules' files."""
    names = modules or sorted(source.stem for source in crate.glob("kernels/*.cu"))
    files = [crate / "ptx" / f"{name}.ptx" for name in names]
    with ProcessPoolExecutor(JOBS) as pool:
        texts = pool.map(compile_module, [crate / "kernels" / f"{name}.cu" for name in names])
        changed = {
            file: text
            for file, text in zip(files, texts, strict=True)
            if not file.exists() or file.read_text() != text
        }
    stale = [] if modules else [file for file in crate.glob("ptx/*") if file not in files]
    if not write and (changed or stale):
        outdated = ", ".join(file.name for file in [*changed, *stale])
        raise Failure(f"Out of date: {outdated}. Run `make ptx`.")
    for file, text in changed.items():
        file.parent.mkdir(exist_ok=True)
        file.write_text(text)
    for file in stale:
        file.unlink()
    return files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["write", "check"])
    parser.add_argument("modules", nargs="*", help="only these, named without .cu")
    parser.add_argument("--crate", type=Path, default=CRATE, help="the folder with kernels and ptx")
    parser.add_argument("--architectures", default="sm_75,sm_90", help="what check assembles for")
    parser.add_argument("--usage", action="store_true", help="check prints registers and spills")
    arguments = parser.parse_args()

    files = refresh(arguments.crate, arguments.modules, write=arguments.action == "write")
    if arguments.action == "check":
        jobs = [(file, name) for file in files for name in arguments.architectures.split(",")]
        with ThreadPoolExecutor(JOBS) as pool:
            for usage in pool.map(lambda job: assemble(*job), jobs):
                if arguments.usage:
                    print(usage, end="")


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(str(failure))
