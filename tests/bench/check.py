"""Times `aclop addcmul --check` on 16 million f16 elements against a NumPy script.

Run it as `python tests/bench/check.py BUILD_FOLDER`. Each figure is the best of three whole processes.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

SHAPE = (4000, 4000)
PEER = """
import numpy as np
s, a, b = (np.load(name + ".npy").astype(np.float32) for name in "sab")
dump = np.fromfile("dump.bin", np.float16).reshape(s.shape)
print(np.isclose(dump, s + a * b * np.float32(0.3), rtol=1e-3, atol=1e-5).all())
"""


def dumps(s: np.ndarray, a: np.ndarray, b: np.ndarray) -> dict[str, np.ndarray]:
    stepwise = s + a * b * np.float16(0.3)
    wide = s.astype(np.float32) + a.astype(np.float32) * b * np.float32(np.float16(0.3))
    row_ends = stepwise.copy()
    row_ends[:, -6:] = 0
    return {
        "follows a recipe": stepwise,
        "exactly rounded": s.astype(np.float64) + a.astype(np.float64) * b * 0.3,
        "row ends unwritten": row_ends,
        "all zeros": np.zeros(SHAPE),
        "noise": np.random.default_rng(0).uniform(-1, 1, SHAPE),
        "truncating cast": (wide.view(np.uint32) & 0xFFFFE000).view(np.float32),
        "wrong scalar": s + a * b * np.float16(0.7),
        "shifted": np.roll(stepwise, 3_000_001),
        "transposed": stepwise.T,
    }


def seconds(command: list[str], folder: Path) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        times.append(time.perf_counter() - start)
        if run.stderr:
            sys.exit(run.stderr)
    return min(times)


def main(build: Path, folder: Path) -> None:
    operands = np.random.default_rng(1).uniform(-1, 1, (3, *SHAPE)).astype(np.float16)
    for name, operand in zip("sab", operands, strict=True):
        np.save(folder / name, operand)
    check = [
        str(build / "aclop"),
        *["addcmul", "s.npy", "a.npy", "b.npy", "--value", "0.3", "--check", "dump.bin"],
    ]
    for name, dump in dumps(*operands).items():
        dump.astype(np.float16).tofile(folder / "dump.bin")
        own, peer = seconds(check, folder), seconds([sys.executable, "-c", PEER], folder)
        print(f"{name:20} {own * 1e3:5.0f} ms, NumPy {peer * 1e3:5.0f} ms: {peer / own:.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]).resolve(), Path(scratch))
