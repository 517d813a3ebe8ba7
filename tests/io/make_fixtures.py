"""Has NumPy and PyTorch write the files in data/, which tests/io and tests/cli read.

Run it as `python tests/io/make_fixtures.py`. The files are committed, so testing needs
no Python.
"""

import struct
import warnings
import zipfile
from pathlib import Path

import ml_dtypes
import numpy as np
import safetensors.torch
import torch

DATA = Path(__file__).parent / "data"
NAMES = ["bool", "u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "f16", "bf16", "f32", "f64"]
TYPES = ["?", "u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", ml_dtypes.bfloat16, "f4", "f8"]
ONE_TO_SIX = np.arange(1, 7).reshape(2, 3)


def save(name: str, array: np.ndarray, version: tuple[int, int] | None = None) -> None:
    with (DATA / f"{name}.npy").open("wb") as file:
        np.lib.format.write_array(file, array, version)


def save_with_header(name: str, header: str) -> None:
    """For layouts that today's NumPy reads but no longer writes."""
    path = DATA / f"{name}.npy"
    start = np.lib.format.magic(1, 0) + struct.pack("<H", len(header))
    path.write_bytes(start + header.encode() + ONE_TO_SIX.astype("<f4").tobytes())
    with warnings.catch_warnings(action="ignore"):
        assert np.array_equal(np.load(path), ONE_TO_SIX)


def layouts() -> None:
    for name, dtype in zip(NAMES, TYPES, strict=True):
        array = ONE_TO_SIX.astype(dtype)
        save(name, array)
        if name in ("i16", "bf16", "f32", "u64"):
            save(f"{name}_big", array.astype(array.dtype.newbyteorder(">")))
    f32, bf16 = ONE_TO_SIX.astype("f4"), ONE_TO_SIX.astype(ml_dtypes.bfloat16)
    save("version2", f32, (2, 0))
    save("version3", f32, (3, 0))
    save("fortran", np.asfortranarray(f32))
    save("fortran_big_3d", np.asfortranarray(np.arange(1, 25, dtype=">f8").reshape(2, 3, 4)))
    save("bf16_void", bf16.view("V2"))
    save("bf16_as_u16", bf16.view("u2"))
    save("scalar", np.array(1, "f8"))
    save("vector", f32.ravel())
    save("empty", np.zeros((2, 0, 3), "i4"))
    save("empty_long_header", np.zeros((0, 1000, 1000, 1000, 1000, 1000, 100, 10), "u1"))
    save_with_header("python2", "{'descr': '<f4', 'fortran_order': False, 'shape': (2L, 3L), }\n")
    save_with_header("reordered", '{"shape":(2,3,),\n"fortran_order":False,u"descr":u"<f4"}')
    f32.tofile(DATA / "f32.bin")


def refusals() -> None:
    save("object", np.array([1, "a"], object))
    save("structured", np.zeros(2, [("x", "f4"), ("y", "i4")]))
    save("complex", np.zeros(2, "c8"))
    save("string", np.array(["a", "b"]))
    save("datetime", np.zeros(2, "M8[s]"))
    save("rank9", np.zeros((1,) * 9, "f4"))


def numpy_archives() -> None:
    f32 = ONE_TO_SIX.astype("f4")
    np.savez(DATA / "archive.npz", x=ONE_TO_SIX)
    np.savez_compressed(DATA / "compressed.npz", x=ONE_TO_SIX)
    odd = {"out:0": f32.astype("f2"), "out[0]": f32.astype("i1"), "a/b#c": f32.astype("u1")}
    fortran = np.asfortranarray(f32.astype(">f8"))
    np.savez(DATA / "several.npz", out=f32, fortran=fortran, text=np.array(["a"]), **odd)
    with (DATA / "several.npy").open("wb") as file:
        for array in (f32, fortran, ONE_TO_SIX):
            np.save(file, array)
    # With its limit at 0, zipfile writes the records of an archive of more than 4 GiB.
    limit, zipfile.ZIP64_LIMIT = zipfile.ZIP64_LIMIT, 0
    np.savez(DATA / "zip64.npz", first=ONE_TO_SIX, second=f32)
    zipfile.ZIP64_LIMIT = limit


def torch_archives() -> None:
    def write(name: str, value: object, **options: object) -> None:
        torch.save(value, DATA / f"{name}.pt", **options)

    t = torch.tensor(ONE_TO_SIX, dtype=torch.float32)
    dtypes = [getattr(torch, np.dtype(dtype).name) for dtype in TYPES]
    each = {name: t.to(dtype, copy=True) for name, dtype in zip(NAMES, dtypes, strict=True)}
    each |= {"f8": t.to(torch.float8_e4m3fn), "c64": t.to(torch.complex64)}
    write("dtypes", each)
    safetensors.torch.save_file(each, DATA / "dtypes.safetensors", {"note": 'a "b"\n\\'})
    safetensors.torch.save_file({"fc.weight": t}, DATA / "one.safetensors")
    write("bf16", each["bf16"])
    write("parameter", torch.nn.Parameter(t), pickle_protocol=4)

    base = torch.arange(24, dtype=torch.int16).reshape(2, 3, 4)
    tagged, tagged_parameter = t.clone(), torch.nn.Parameter(t)
    tagged.tags = tagged_parameter.tags = ["a", 1.5, None]
    views = {"permuted": base.permute(2, 0, 1)[1:3], "stepped": base[1, ::2, 1::2], 7: t}
    views |= {"expanded": base[0, 1, :2].expand(3, 2), "windows": base[1, 0].unfold(0, 3, 1)}
    views |= {"scalar": base[1, 2, 3], "empty": base[:, 3:], "vast": base[0, 0, 1].expand(2**40)}
    views |= {"tagged": tagged, "tagged_parameter": tagged_parameter}
    write("views", views | {"negated": t._neg_view(), "rank9": t.reshape((6,) + (1,) * 8)})
    layer = torch.nn.Linear(3, 2)
    layer.load_state_dict({"weight": t, "bias": t[0, :2]})
    write("state_dict", layer.state_dict())

    write("module", layer)
    write("nested", {"grad": t, "model": {"weight": t}})
    write("step", {"grad": t, "step": 3})
    write("list", [t, t])
    write("sparse", t.to_sparse())
    write("legacy", t, _use_new_zipfile_serialization=False)


def device_dumps() -> None:
    random = np.random.default_rng(3)
    s, a, b = (random.normal(size=(8, 64)).astype("f2") for _ in range(3))
    index = random.integers(0, 64, (8, 5), "i4")
    for name, array in {"self": s, "a": a, "b": b, "index": index}.items():
        save(name, array)
    save("index_negative", index - 64)
    by_numpy = s + a * b * np.float16(0.3)
    by_torch = torch.addcmul(*map(torch.from_numpy, (s, a, b)), value=0.3).numpy()
    by_numpy.tofile(DATA / "addcmul_numpy.bin")
    by_torch.tofile(DATA / "addcmul_torch.bin")
    by_torch[5, 17] += 1
    by_torch.tofile(DATA / "addcmul_corrupt.bin")
    save("addcmul_f64", s.astype("f8") + a.astype("f8") * b.astype("f8") * 0.3)
    save("add_relu_numpy", np.maximum(s + a * np.float16(-0.7), 0) + np.float16(0))
    save("round_numpy", np.round(s, 1))
    save("gather_numpy", np.take_along_axis(s, index, 1))
    save("norms", np.array([1, 2, 1, 2, 1, 2, 1, 6000, 2e4, 2e6, np.nan, 0.1], "f4"))
    save("levels", np.array([0, 0, 0, 0, 0, 0, 0, 2, 2, 1, 1, 0], "i4"))
    save("specials", np.array([[1, np.nan, np.inf], [-np.inf, 5, 6]], "f4"))


def splitmix64(state: int, position: int) -> int:
    z = (state + (position + 1) * 0x9E3779B97F4A7C15) % 2**64
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
    return z ^ z >> 31


def generated() -> None:
    """The sequence that docs/inputs.md defines, in Python's exact integers."""
    draws = [splitmix64(splitmix64(7, 0), i) for i in range(1100)]
    shares = np.array([draw >> 11 for draw in draws], "f8") / 2**53
    save("seed7_f32", (-4 * (1 - shares) + 3 * shares).astype("f4"))
    save("seed7_i64", np.array([-(2**62) + (d * (2**63 + 5) >> 64) for d in draws[:40]], "i8"))


if __name__ == "__main__":
    DATA.mkdir(exist_ok=True)
    layouts()
    refusals()
    numpy_archives()
    torch_archives()
    device_dumps()
    generated()
