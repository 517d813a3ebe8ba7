"""Times loading, saving, comparing and generating against NumPy and PyTorch.

    cmake -B build-shared -DBUILD_SHARED_LIBS=ON && cmake --build build-shared
    python tests/bench/files.py build-shared [--mib 256] [--dtypes f16 f32] [SUBJECT...]

Each figure is the best of a few runs on one thread, with files in the page cache. "speed" is the
peer's time over aclop's. The command's rows give its peak memory over its tensors' size instead.
"""

import argparse
import contextlib
import ctypes
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import ml_dtypes
import numpy as np
import torch

# In the order of aclop_dtype.
DTYPES = {
    "bool": np.bool_,
    "u8": np.uint8,
    "i8": np.int8,
    "u16": np.uint16,
    "i16": np.int16,
    "u32": np.uint32,
    "i32": np.int32,
    "u64": np.uint64,
    "i64": np.int64,
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "f32": np.float32,
    "f64": np.float64,
}
COLUMNS = 4096
Action = Callable[[], object]


@dataclass
class Setting:
    library: ctypes.CDLL
    command: Path
    folder: Path
    dtype: str
    values: np.ndarray

    def call(self, function: str, *arguments: object) -> None:
        if getattr(self.library, function)(*arguments) != 0:
            raise RuntimeError(self.library.aclop_last_error().decode())

    def tensor(self, array: np.ndarray) -> ctypes.Array:
        """Wraps the array, which must outlive the result."""
        tensor, extents = struct(), ctypes.c_int64 * array.ndim
        strides = extents(*(stride // array.itemsize for stride in array.strides))
        data, code = ctypes.c_void_p(array.ctypes.data), list(DTYPES).index(self.dtype)
        self.call(
            "aclop_tensor_wrap", data, code, array.ndim, extents(*array.shape), strides, tensor
        )
        return tensor

    def make_and_free(self, function: str, *arguments: object) -> None:
        tensor = struct()
        self.call(function, *arguments, tensor)
        self.library.aclop_tensor_free(tensor)

    def report(self, name: str, ours: Action, peer: Action | float) -> None:
        seconds = best_time(ours)
        theirs = peer if isinstance(peer, float) else best_time(peer)
        print(
            f"{self.dtype:5}{name:28}{seconds * 1e3:10.3f} ms   peer {theirs * 1e3:10.3f} ms"
            f"   speed {theirs / seconds:6.2f}",
            flush=True,
        )


def struct() -> ctypes.Array:
    """Zeroed room for any of aclop's structs."""
    return (ctypes.c_uint64 * 512)()


def best_time(action: Action) -> float:
    times: list[float] = []
    while sum(times) < 0.05 or (len(times) < 5 and sum(times) < 1):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)


def random_values(dtype: str, shape: tuple[int, ...]) -> np.ndarray:
    random = np.random.default_rng(1)
    if "f" in dtype:
        return (random.random(shape, np.float32) * 2 - 1).astype(DTYPES[dtype])
    return random.integers(0, 2 if dtype == "bool" else 100, shape, DTYPES[dtype])


def time_files(setting: Setting) -> None:
    values, path = setting.values, setting.folder / "x.npy"
    tensor = setting.tensor(values)

    def load() -> None:
        setting.make_and_free("aclop_load", bytes(path))

    def save() -> None:
        setting.call("aclop_save", bytes(path), tensor)

    setting.report(
        "save, new file",
        lambda: (path.unlink(missing_ok=True), save()),
        lambda: (path.unlink(), np.save(path, values)),
    )
    setting.report("save over a file", save, lambda: np.save(path, values))
    setting.report("load", load, lambda: np.load(path))
    # aclop always gives row-major elements in the host's byte order, so the peer must too.
    np.save(path, np.asfortranarray(values))
    setting.report("load Fortran order", load, lambda: np.ascontiguousarray(np.load(path)))
    if values.itemsize > 1:
        np.save(path, values.view(values.dtype.newbyteorder(">")))
        setting.report("load big-endian", load, lambda: np.load(path).byteswap(inplace=True))
    raw = setting.folder / "x.bin"
    values.tofile(raw)
    setting.report(
        "load raw",
        lambda: setting.make_and_free("aclop_load", f"{raw}:{setting.dtype}".encode()),
        lambda: np.fromfile(raw, values.dtype),
    )


def outputs_like(expected: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    """What a device might give, from right to wholly wrong."""
    actual = expected.copy()
    bits = actual.view(f"u{actual.itemsize}")
    yield "identical", actual
    actual[-1, -1] = not expected[-1, -1]
    yield "one wrong", actual
    actual[-1, -1] = expected[-1, -1]
    bits[:, ::3] ^= 1
    yield "last bits", actual
    actual[:] = expected[:, ::-1]
    yield "all wrong", actual


def assert_close(actual: np.ndarray, expected: np.ndarray) -> None:
    def to_torch(array: np.ndarray) -> torch.Tensor:
        if array.dtype == ml_dtypes.bfloat16:
            return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
        return torch.from_numpy(array)

    with contextlib.suppress(AssertionError):
        torch.testing.assert_close(to_torch(actual), to_torch(expected))


def time_compare(setting: Setting) -> None:
    expected, rule, comparison = setting.values, struct(), struct()
    for name, actual in outputs_like(expected):
        peer = best_time(lambda actual=actual: assert_close(actual, expected))
        pair = setting.tensor(actual), setting.tensor(expected)
        every_rule = name == "last bits" and "f" in setting.dtype
        for text in ["close", "torch", "exact", "ulp=1", "ascend"] if every_rule else ["close"]:
            setting.call("aclop_rule_from_text", text.encode(), rule)
            setting.report(
                f"compare {name}, {text}",
                lambda pair=pair: setting.call("aclop_compare", *pair, rule, comparison),
                peer,
            )


def time_generate(setting: Setting) -> None:
    shape, code = setting.values.shape, list(DTYPES).index(setting.dtype)
    extents = (ctypes.c_int64 * 2)(*shape)
    setting.report(
        "generate",
        lambda: setting.make_and_free("aclop_generate", code, 2, extents, None),
        lambda: random_values(setting.dtype, shape),
    )


def time_command(setting: Setting) -> None:
    np.save(setting.folder / "x.npy", setting.values)
    np.save(setting.folder / "f.npy", np.asfortranarray(setting.values))
    addcmul = "addcmul x.npy x.npy x.npy --value 3"
    for name, line, tensors in [
        ("show", "show x.npy", 1),
        ("show Fortran order", "show f.npy", 1),
        ("addcmul -o", f"{addcmul} --numerics stepwise -o y.bin", 4),
        ("addcmul --check", f"{addcmul} --check y.bin", 5),
        ("compare", "compare y.bin x.npy", 2),
    ]:
        # GNU time measures memory: a child of this process would inherit its peak.
        words = ["time", "--quiet", "--format=%M", setting.command, *line.split()]
        start = time.perf_counter()
        done = subprocess.run(words, cwd=setting.folder, capture_output=True, check=False)
        seconds = time.perf_counter() - start
        if done.returncode > 1:
            raise RuntimeError(done.stderr.decode())
        peak = int(done.stderr) * 1024
        print(
            f"{setting.dtype:5}{'aclop ' + name:28}{seconds * 1e3:10.3f} ms   peak"
            f" {peak / 2**20:9.1f} MiB   ratio {peak / (tensors * setting.values.nbytes):6.3f}"
        )


def main() -> None:
    subjects = {
        "files": time_files,
        "compare": time_compare,
        "generate": time_generate,
        "command": time_command,
    }
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("build", type=Path, help="a shared build's folder")
    parser.add_argument("subjects", nargs="*", help=f"any of: {', '.join(subjects)}")
    parser.add_argument("--mib", type=float, default=256, help="the size of a tensor")
    parser.add_argument("--dtypes", nargs="+", choices=DTYPES, default=["f16", "f32"])
    arguments = parser.parse_intermixed_args()

    torch.set_num_threads(1)
    build = arguments.build.resolve()
    library = ctypes.CDLL(str(build / "libaclop.so"))
    library.aclop_last_error.restype = ctypes.c_char_p
    for dtype in arguments.dtypes:
        count = int(arguments.mib * 2**20) // np.dtype(DTYPES[dtype]).itemsize
        columns = min(count, COLUMNS)
        values = random_values(dtype, (count // columns, columns))
        for subject in arguments.subjects or subjects:
            with tempfile.TemporaryDirectory() as folder:
                subjects[subject](Setting(library, build / "aclop", Path(folder), dtype, values))


if __name__ == "__main__":
    main()
