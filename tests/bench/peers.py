"""Times aclop beside PyTorch, NumPy and ONNX Runtime, in turn, on the same arrays.

Prints a Markdown table of the fastest peer's time over aclop's.
"""

import argparse
import ctypes
import itertools
import os
import time
from pathlib import Path
from statistics import geometric_mean, median

# Idle workers would otherwise spin through the next contender's turn. PyTorch reads this on import.
os.environ.setdefault("KMP_BLOCKTIME", "1")

import ml_dtypes
import numpy as np
import torch
from peer_calls import PEERS, Call, Case

ROUNDS = 9
DTYPES = ["?", "u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", ml_dtypes.bfloat16, "f4", "f8"]


class Tensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("dtype", ctypes.c_int),
        ("rank", ctypes.c_int),
        ("shape", ctypes.c_int64 * 8),
        ("strides", ctypes.c_int64 * 8),
        ("names_and_storage", ctypes.c_void_p * 9),
    )

    def as_array(self) -> np.ndarray | None:
        if not self.data:
            return None
        dtype = np.dtype(DTYPES[self.dtype])
        first = np.frombuffer(
            (ctypes.c_char * dtype.itemsize).from_address(self.data), f"u{dtype.itemsize}"
        )
        strides = [stride * dtype.itemsize for stride in self.strides[: self.rank]]
        return np.lib.stride_tricks.as_strided(first, self.shape[: self.rank], strides).view(dtype)


class Setup(ctypes.Structure):
    """The start of bench_setup in cases.h, and room for the rest."""

    _fields_ = (
        ("op", ctypes.c_char_p),
        ("form", ctypes.c_char_p),
        ("input_count", ctypes.c_int),
        ("inputs", Tensor * 3),
        ("out", Tensor),
        ("scalar", ctypes.c_double),
        ("rest", Tensor * 3),
    )

    def as_case(self, threads: int) -> Case:
        inputs = [tensor.as_array() for tensor in self.inputs[: self.input_count]]
        op, form = self.op.decode(), self.form.decode()
        return Case(op, form, inputs, self.out.as_array(), int(self.scalar), threads)


def time_round(call: Call) -> float:
    """Seconds a call once the caches have settled: calls for 10 ms, then as many again, timed."""
    start, calls = time.perf_counter(), 0
    while time.perf_counter() - start < 10e-3:
        call()
        calls += 1
    start = time.perf_counter()
    for _ in range(calls):
        call()
    return (time.perf_counter() - start) / calls


def agrees(result: object, expected: np.ndarray) -> bool:
    values = result.double().numpy() if isinstance(result, torch.Tensor) else result
    return np.allclose(np.asarray(values, "f8"), expected, rtol=0.05, atol=0.5)


def working_peers(case: Case, ours: Call) -> list[tuple[str, Call]]:
    """The peers that take this case and, where it can be checked, give about aclop's result."""
    ours()
    checkable = case.form == "out" and case.out is not None and case.out.size < 2_000_000
    expected = case.out.astype("f8") if checkable else None
    peers = []
    for name, make_call in PEERS:
        try:
            call = make_call(case)
            result = call()
        except Exception:  # noqa: BLE001, S112 - each peer has its own way to refuse a case
            continue
        if checkable and not agrees(result, expected):
            raise RuntimeError(f"{name} computes something else for {case.op}")
        peers.append((name, call))
    return peers


def race(case: Case, ours: Call, copy: Call) -> tuple[float, float, float, str]:
    """Median seconds for aclop, the copy and the fastest peer, and that peer's name."""
    trials = [(time_round(call), name, call) for name, call in working_peers(case, ours)]
    best = min(seconds for seconds, _, _ in trials)
    contenders = [(name, call) for seconds, name, call in trials if seconds < 2.5 * best]
    calls = [ours, copy, *(call for _, call in contenders)]
    rounds = [[time_round(call) for call in calls] for _ in range(ROUNDS)]
    ours_time, copy_time, *peer_times = map(median, zip(*rounds, strict=True))
    return (
        ours_time,
        copy_time,
        *min(zip(peer_times, (name for name, _ in contenders), strict=True)),
    )


def time_case(
    module: ctypes.CDLL, args: argparse.Namespace, number: int, size: int
) -> tuple[float, float, float, str]:
    setup = Setup()
    pointer = ctypes.byref(setup)
    module.bench_prepare(args.suite.encode(), number, ctypes.c_int64(size), args.threads, pointer)
    run, copy = module.bench_run, module.bench_copy
    times = race(setup.as_case(args.threads), lambda: run(pointer), lambda: copy(pointer))
    module.bench_release(pointer)
    return times


def case_names(module: ctypes.CDLL, suite: str) -> list[str]:
    module.bench_name.restype = ctypes.c_bool
    name = ctypes.create_string_buffer(64)
    numbers = itertools.takewhile(
        lambda n: module.bench_name(suite.encode(), n, name), itertools.count()
    )
    return [name.value.decode() for _ in numbers]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the CMake build folder")
    parser.add_argument("--suite", choices=["main", "wide"], default="main")
    parser.add_argument("--filter", default="", help="only cases whose name has this text")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--sizes", type=int, nargs="+", default=[50_000, 1_000_000, 10_000_000])
    parser.add_argument("--times", action="store_true", help="also give microseconds")
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    module = ctypes.CDLL(str(args.build.resolve() / "tests/bench/libaclop_bench_cases.so"))
    torch.set_num_threads(args.threads)
    np.seterr(all="ignore")
    print("| Case |", " | ".join(f"{size:,}" for size in args.sizes), "|")
    print("|---|" + "---|" * len(args.sizes))
    speedups, limits = [], []
    for number, name in enumerate(case_names(module, args.suite)):
        if args.filter not in name:
            continue
        cells = []
        for size in args.sizes:
            ours, copy, peer, peer_name = time_case(module, args, number, size)
            speedups.append(peer / ours)
            limits.append(peer / copy)
            times = f" ({ours * 1e6:.1f}, peer {peer * 1e6:.1f}, copy {copy * 1e6:.1f})"
            cells.append(f"{peer / ours:.2f} {peer_name}{times if args.times else ''}")
        print(f"| {name} |", " | ".join(cells), "|", flush=True)
    print(
        f"\nGeometric mean {geometric_mean(speedups):.2f}; a memcpy's is {geometric_mean(limits):.2f}."
    )
    print(
        f"Lowest {min(speedups):.2f}; {sum(s < 1 for s in speedups)} of {len(speedups)} are behind."
    )


if __name__ == "__main__":
    main()
