"""Rewrites the golden vectors in this folder from PyTorch, NumPy and ONNX Runtime.

It needs torch, numpy, ml_dtypes, onnx and onnxruntime, and an x86 CPU with AVX2 or better.
"""

from collections.abc import Callable, Iterator
from pathlib import Path

import ml_dtypes
import numpy as np
import onnx
import onnxruntime
import torch

DTYPES = {
    "f16": (np.float16, torch.float16),
    "bf16": (ml_dtypes.bfloat16, torch.bfloat16),
    "f32": (np.float32, torch.float32),
    "f64": (np.float64, torch.float64),
    "u8": (np.uint8, torch.uint8),
    "i8": (np.int8, torch.int8),
    "i16": (np.int16, torch.int16),
    "i32": (np.int32, torch.int32),
    "i64": (np.int64, torch.int64),
}
NAMES = {np.dtype(types[0]): name for name, types in DTYPES.items()}
FLOATS = ("f16", "bf16", "f32", "f64")

# PyTorch rounds the tail of a tensor differently from its whole vectors, so leave no tail.
LENGTH = 64

rng = np.random.default_rng(0)


def is_float(array: np.ndarray) -> bool:
    return NAMES[array.dtype] in FLOATS


def values(name: str, *shape: int) -> np.ndarray:
    """Moderate values, then arbitrary bit patterns, then the edges of the dtype."""
    dtype = np.dtype(DTYPES[name][0])
    count = int(np.prod(shape))
    result = np.frombuffer(rng.bytes(count * dtype.itemsize), dtype).copy()
    if name in FLOATS:
        info = ml_dtypes.finfo(dtype)
        edges = [
            0.0,
            -0.0,
            2.5,
            2.675,
            np.inf,
            np.nan,
            info.max,
            info.smallest_subnormal,
        ]
        moderate = count * 3 // 4
        result[:moderate] = rng.normal(size=moderate) * 10 ** rng.uniform(-1, 2, moderate)
        if count >= LENGTH:
            result[-len(edges) :] = rng.permutation(np.array(edges, np.float64))
    return result.reshape(shape)


def literal(array: np.ndarray, exact_nans: bool = True) -> str:
    """The notation of tests/support/literal.h."""

    def nested(part: np.ndarray) -> str:
        if part.ndim > 0:
            return "[" + ",".join(nested(part[i, ...]) for i in range(len(part))) + "]"
        if not is_float(part):
            return str(part)
        if not exact_nans and np.isnan(part):
            return "nan"
        return f"#{int(part.view(f'u{part.itemsize}')):x}"

    return f"{NAMES[array.dtype]} {nested(array)}"


def to_torch(array: np.ndarray) -> torch.Tensor:
    dtype = DTYPES[NAMES[array.dtype]][1]
    return torch.frombuffer(bytearray(array.tobytes()), dtype=dtype).reshape(array.shape)


def from_torch(tensor: torch.Tensor) -> np.ndarray:
    dtype = next(types[0] for types in DTYPES.values() if types[1] == tensor.dtype)
    return tensor.reshape(-1).view(torch.uint8).numpy().view(dtype).reshape(tensor.shape)


def inputs(**arrays: np.ndarray) -> Iterator[str]:
    yield ""
    for name, array in arrays.items():
        yield f"{name} {literal(array)}"


def answer(recipe: str, scalar: float, result: np.ndarray) -> str:
    """aclop's arithmetic writes only one NaN, where the peers write many."""
    return f"{recipe} {scalar!r} {literal(result, exact_nans=False)}"


def factors(array: np.ndarray) -> tuple[float, ...]:
    return (1, -0.3) if is_float(array) else (3,)


def addcmul() -> Iterator[str]:
    for name in DTYPES:
        s, a, b = (values(name, LENGTH if name in FLOATS else 8) for _ in range(3))
        yield from inputs(self=s, tensor1=a, tensor2=b)
        for v in factors(s):
            yield answer("stepwise", v, s + a * b * s.dtype.type(v))
            result = torch.addcmul(to_torch(s), to_torch(a), to_torch(b), value=v)
            yield answer("torch", v, from_torch(result))
    yield from promotions()


def promotions() -> Iterator[str]:
    """Each pair of dtypes, with and without rank 0, on values that no recipe rounds."""
    for first in DTYPES:
        s = np.array([3], DTYPES[first][0])
        yield from inputs(self=s, tensor1=s)
        for second in DTYPES:
            for b in (np.array([5], DTYPES[second][0]), np.array(5, DTYPES[second][0])):
                result = torch.addcmul(to_torch(s), to_torch(s), to_torch(b))
                yield f"tensor2 {literal(b)}"
                yield answer("torch", 1, from_torch(result))


def without_negative_zero(array: np.ndarray) -> np.ndarray:
    return np.where(array == 0, array.dtype.type(0), array)


def add_relu() -> Iterator[str]:
    for name in DTYPES:
        s, o = (values(name, LENGTH if name in FLOATS else 8) for _ in range(2))
        yield from inputs(self=s, other=o)
        for alpha in factors(s):
            stepwise = np.maximum(s + o * s.dtype.type(alpha), s.dtype.type(0))
            yield answer("stepwise", alpha, without_negative_zero(stepwise))
            result = torch.relu(torch.add(to_torch(s), to_torch(o), alpha=alpha))
            yield answer("torch", alpha, without_negative_zero(from_torch(result)))


def numpy_round(x: np.ndarray, decimals: int) -> np.ndarray:
    """bf16 is not one of NumPy's own types, and np.round keeps its power of ten in float32."""
    if x.dtype != ml_dtypes.bfloat16:
        return np.round(x, decimals)
    p = x.dtype.type(10.0 ** abs(decimals))
    return np.rint(x * p) / p if decimals >= 0 else np.rint(x / p) * p


def round_() -> Iterator[str]:
    for name in FLOATS:
        x = values(name, LENGTH)
        yield from inputs(self=x)
        for decimals in (-22, -1, 0, 2, 5, 22):
            yield answer("stepwise", decimals, numpy_round(x, decimals))
            yield answer(
                "torch",
                decimals,
                from_torch(torch.round(to_torch(x), decimals=decimals)),
            )


def gather_elements(data: np.ndarray, index: np.ndarray, axis: int) -> np.ndarray:
    def port(name: str, array: np.ndarray) -> onnx.ValueInfoProto:
        element = onnx.helper.np_dtype_to_tensor_dtype(array.dtype)
        return onnx.helper.make_tensor_value_info(name, element, None)

    node = onnx.helper.make_node("GatherElements", ["data", "index"], ["result"], axis=axis)
    ports = [port("data", data), port("index", index)]
    graph = onnx.helper.make_graph([node], "gather", ports, [port("result", data)])
    opsets = [onnx.helper.make_opsetid("", 13)]
    model = onnx.helper.make_model(graph, opset_imports=opsets, ir_version=8)
    session = onnxruntime.InferenceSession(model.SerializeToString())
    return session.run(None, {"data": data, "index": index})[0]


def gather() -> Iterator[str]:
    for name in ("u8", "f16", "f32", "i64"):
        data = values(name, 3, 4, 5)
        yield from inputs(self=data)
        for axis, index_type in (
            (0, np.int64),
            (1, np.int32),
            (2, np.int64),
            (-2, np.int64),
        ):
            shape = [2, 4, 3]
            shape[axis] = 6
            extent = data.shape[axis]
            index = rng.integers(-extent, extent, shape).astype(index_type)
            yield f"index {literal(index)}"
            yield f"reference {axis} {literal(gather_elements(data, index, axis))}"


def main() -> None:
    np.seterr(all="ignore")
    peers = (torch, np, ml_dtypes, onnxruntime)
    versions = ", ".join(f"{peer.__name__} {peer.__version__}" for peer in peers)
    files: dict[str, Callable[[], Iterator[str]]] = {
        "addcmul": addcmul,
        "add_relu": add_relu,
        "round": round_,
        "gather": gather,
    }
    for name, lines in files.items():
        text = "\n".join([f"# Written by generate.py with {versions}.", *lines(), ""])
        Path(__file__).with_name(f"{name}.txt").write_text(text)


if __name__ == "__main__":
    main()
