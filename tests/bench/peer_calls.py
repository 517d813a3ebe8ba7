"""Each benchmark case as PyTorch, NumPy and ONNX Runtime compute it, on the same memory."""

from collections.abc import Callable
from dataclasses import dataclass

import ml_dtypes
import numpy as np
import onnxruntime
import torch
from onnx import helper, numpy_helper

Call = Callable[[], object]


@dataclass
class Case:
    op: str
    form: str
    inputs: list[np.ndarray]
    out: np.ndarray | None
    scalar: int
    threads: int

    @property
    def target(self) -> np.ndarray | None:
        return {"out": self.out, "inplace": self.inputs[0], "plain": None}[self.form]


def as_torch(array: np.ndarray | None) -> torch.Tensor | None:
    if array is None:
        return None
    if array.dtype == ml_dtypes.bfloat16:
        return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(array)


def with_torch(case: Case) -> Call:
    x, *rest = map(as_torch, case.inputs)
    out, k = as_torch(case.target), case.scalar

    def saturating() -> torch.Tensor:
        most = torch.finfo(x.dtype).max
        product = torch.mul(*rest, out=out).clamp_(-most, most).mul_(k).clamp_(-most, most)
        return product.add_(x).clamp_(-most, most)

    return {
        "addcmul": lambda: torch.addcmul(x, *rest, value=k, out=out),
        "saturating": saturating,
        "add_relu": lambda: torch.add(x, *rest, alpha=k, out=out).relu_(),
        "round": lambda: torch.round(x, decimals=k, out=out) if k else torch.round(x, out=out),
        "gather": lambda: torch.gather(x, k, *rest, out=out),
        "copy": lambda: out.copy_(x),
        "norm": lambda: torch.linalg.vector_norm(x),
    }[case.op]


def with_fused_torch(case: Case) -> Call:
    """PyTorch's private one-pass add_relu, which is quicker where it applies."""
    x, other = map(as_torch, case.inputs)
    out, k = as_torch(case.target), case.scalar
    return {"add_relu": lambda: torch._add_relu(x, other, alpha=k, out=out)}[case.op]


def with_numpy(case: Case) -> Call:
    x, *rest = case.inputs
    out, k = case.target, case.scalar
    scale, zero = np.array(k).astype(x.dtype), x.dtype.type(0)
    spare = np.empty_like(x) if case.form == "inplace" else out

    def addcmul() -> np.ndarray:
        product = np.multiply(*rest, out=spare)
        product *= scale
        return np.add(x, product, out=product if out is None else out)

    def add_relu() -> np.ndarray:
        total = np.add(x, rest[0] if k == 1 else rest[0] * scale, out=out)
        return np.maximum(total, zero, out=total)

    def copy() -> np.ndarray:
        np.copyto(out, x, casting="unsafe")
        return out

    return {
        "addcmul": addcmul,
        "add_relu": add_relu,
        "round": lambda: np.round(x, k, out=None if x.dtype.kind == "i" else out),
        "gather": lambda: np.take_along_axis(x, rest[0], k),
        "copy": copy,
        "norm": lambda: np.linalg.norm(x),
    }[case.op]


def onnx_nodes(case: Case, x: list[str]) -> list:
    node = helper.make_node
    if case.op == "addcmul":
        return [
            node("Mul", x[1:], ["p"]),
            node("Mul", ["p", "k"], ["q"]),
            node("Add", [x[0], "q"], ["y"]),
        ]
    if case.op == "add_relu":
        scaling = [] if case.scalar == 1 else [node("Mul", [x[1], "k"], ["p"])]
        addend = "p" if scaling else x[1]
        return [*scaling, node("Add", [x[0], addend], ["q"]), node("Relu", ["q"], ["y"])]
    if case.op == "round" and case.scalar == 0:
        return [node("Round", x, ["y"])]
    if case.op == "round":
        return [
            node("Mul", [x[0], "k"], ["p"]),
            node("Round", ["p"], ["q"]),
            node("Div", ["q", "k"], ["y"]),
        ]
    return {"gather": [node("GatherElements", x, ["y"], axis=case.scalar)]}[case.op]


def densify(name: str, array: np.ndarray) -> tuple[np.ndarray, list]:
    """ONNX has no strides, so a view becomes a dense input and the nodes that rebuild it."""
    if array.flags.c_contiguous:
        return array, [helper.make_node("Identity", [name], [f"{name}_view"])]
    if 0 in array.strides:
        shape = helper.make_node("Constant", [], ["shape"], value_ints=array.shape)
        return array[:, :1], [shape, helper.make_node("Expand", [name, "shape"], [f"{name}_view"])]
    order = np.argsort(array.strides)[::-1]
    undo = np.argsort(order).tolist()
    return array.transpose(order), [
        helper.make_node("Transpose", [name], [f"{name}_view"], perm=undo)
    ]


def describe(name: str, array: np.ndarray) -> object:
    kind = helper.np_dtype_to_tensor_dtype(array.dtype)
    return helper.make_tensor_value_info(name, kind, array.shape)


def with_onnxruntime(case: Case) -> Call:
    feeds, nodes = {}, []
    for i, array in enumerate(case.inputs):
        feeds[f"x{i}"], view = densify(f"x{i}", array)
        nodes += view
    if not all(array.flags.c_contiguous for array in [*feeds.values(), case.out]):
        raise ValueError("ONNX cannot express this layout")
    nodes += onnx_nodes(case, [f"{name}_view" for name in feeds])
    k = np.array(10.0**case.scalar if case.op == "round" else case.scalar).astype(case.out.dtype)
    graph = helper.make_graph(
        nodes,
        case.op,
        [describe(*feed) for feed in feeds.items()],
        [describe("y", case.out)],
        [numpy_helper.from_array(k, "k")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 21)], ir_version=10)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = case.threads
    options.log_severity_level = 4
    # A pool that spins between runs would take a core from whoever is timed next.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    if case.form == "plain":
        return lambda: session.run(None, feeds)[0]
    binding = session.io_binding()
    for name, array in feeds.items():
        binding.bind_cpu_input(name, array)
    out = case.target
    binding.bind_output("y", "cpu", 0, out.dtype, out.shape, out.ctypes.data)
    return lambda: session.run_with_iobinding(binding) or out


PEERS: list[tuple[str, Callable[[Case], Call]]] = [
    ("torch", with_torch),
    ("torch", with_fused_torch),
    ("numpy", with_numpy),
    ("ort", with_onnxruntime),
]
