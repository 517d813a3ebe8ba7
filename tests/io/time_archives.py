"""Times loading one tensor from 1 GiB archives, against each format's own reader.

    python tests/io/time_archives.py build/aclop FOLDER

It writes 5 GiB to the folder, unless the files are there already. Each time is the best of three
with the file in the page cache. aclop's is that of the whole of `aclop show`.
"""

import subprocess
import sys
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np
import safetensors.torch
import torch


def write(folder: Path) -> None:
    base = np.random.default_rng(0).random((4096, 4096), dtype="f4")
    arrays = {f"t{i}": base + i for i in range(16)}
    tensors = {name: torch.from_numpy(array) for name, array in arrays.items()}
    np.savez(folder / "many.npz", **arrays)
    torch.save(tensors, folder / "many.pt")
    safetensors.torch.save_file(tensors, folder / "many.safetensors")
    whole = np.concatenate(list(arrays.values()))
    np.savez(folder / "one.npz", x=whole)
    torch.save(torch.from_numpy(whole), folder / "one.pt")


def copy_of_tensor(path: Path) -> torch.Tensor:
    with safetensors.safe_open(path, "pt") as file:
        return file.get_tensor("t9").clone()


def report(command: str, source: Path, peer: Callable[[Path], object]) -> None:
    words = [command, "show", str(source)]
    path = Path(str(source).partition("#")[0])
    ours, theirs = (
        min(timeit.repeat(action, number=1, repeat=3))
        for action in (lambda: subprocess.check_output(words), lambda: peer(path))
    )
    measured = subprocess.run(["time", "-f", "%M", *words], capture_output=True, check=True)
    print(
        f"{source.name:22}{ours * 1e3:7.0f} ms   peer {theirs * 1e3:6.0f} ms"
        f"   ratio {ours / theirs:5.2f}   peak {int(measured.stderr) / 1024:7.1f} MiB"
    )


if __name__ == "__main__":
    aclop, files = sys.argv[1], Path(sys.argv[2])
    torch.set_num_threads(1)
    if not (files / "one.pt").exists():
        write(files)
    report(aclop, files / "many.npz#t9", lambda path: np.load(path)["t9"])
    report(aclop, files / "many.pt#t9", lambda path: torch.load(path)["t9"])
    report(aclop, files / "many.safetensors#t9", copy_of_tensor)
    report(aclop, files / "one.npz", lambda path: np.load(path)["x"])
    report(aclop, files / "one.pt", torch.load)
