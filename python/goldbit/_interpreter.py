"""A stand-in for LiteRT's `Interpreter`."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from goldbit import _arrays, _native
from goldbit._errors import InvalidError, UnsupportedError
from goldbit._program import AnyPath, Program, Session, load, settings

_PROFILE_OF_RESOLVER = {
    "BUILTIN_REF": "reference",
    "BUILTIN_WITHOUT_DEFAULT_DELEGATES": "optimized",
    "BUILTIN": "xnnpack",
}


class _Subgraph:
    """The tensors and the session of one subgraph."""

    def __init__(self, program: Program, description: dict[str, Any], options: str, keep_all: bool):
        self.program, self.options, self.keep_all = program, options, keep_all
        self.function = program._native.function(description["name"]).resizable()
        self.inputs: list[int] = description["inputs"]
        self.outputs: list[int] = description["outputs"]
        self.tensors: dict[int, dict[str, Any]] = {tensor["index"]: tensor for tensor in description["tensors"]}
        self.values: dict[int, NDArray[Any]] = {}
        self.session: Session | None = None
        self.resized = False

    def tensor(self, index: int) -> dict[str, Any]:
        if index not in self.tensors:
            raise InvalidError(f"no op of the model uses a tensor {index}")
        return self.tensors[index]

    def details(self, index: int) -> dict[str, Any]:
        tensor = self.tensor(index)
        scales, zero_points = np.array(tensor["scales"], np.float32), np.array(tensor["zero_points"], np.int32)
        return {
            "name": tensor["name"],
            "index": index,
            "shape": np.array(tensor["shape"], np.int32),
            "shape_signature": np.array(tensor["shape_signature"], np.int32),
            "dtype": _arrays.DTYPES[tensor["dtype"]].type,
            "quantization": (float(scales[0]), int(zero_points[0])) if len(scales) == 1 else (0.0, 0),
            "quantization_parameters": {
                "scales": scales,
                "zero_points": zero_points,
                "quantized_dimension": tensor["quantized_dimension"],
                "block_size": 0,
            },
            "sparsity_parameters": {},
        }

    def new_session(self, keep_all: bool) -> Session:
        return Session(self.program, _native.Runner(self.function, self.options, keep_all))

    def arguments(self) -> list[NDArray[Any]]:
        """An input that was never set is zero."""
        blank = ((index, self.tensors[index]) for index in self.inputs if index not in self.values)
        self.values |= {index: np.zeros(tensor["shape"], _arrays.DTYPES[tensor["dtype"]]) for index, tensor in blank}
        return [self.values[index] for index in self.inputs]

    def run(self, session: Session) -> dict[int, NDArray[Any]]:
        results = dict(zip(self.outputs, session.run(*self.arguments()), strict=True))
        numbered = {
            int(name[6:]): value
            for name, value in session.intermediates.items()
            if name[:6] == "tensor" and name[6:].isdigit()
        }
        values = {index: value for index, value in (numbered | results).items() if index in self.tensors}
        for index, value in values.items():
            self.tensors[index]["shape"] = list(value.shape)
        return values

    def allocate(self) -> Session:
        self.session = self.session or self.new_session(self.keep_all)
        return self.session

    def resize(self, index: int, shape: Sequence[int]) -> None:
        if list(shape) != self.tensor(index)["shape"]:
            self.tensors[index]["shape"], self.resized = [int(size) for size in shape], True
            self.values.pop(index, None)

    def set(self, index: int, value: Any) -> None:
        tensor, array = self.tensor(index), np.array(value)
        if index not in self.inputs:
            raise UnsupportedError(f"tensor {index} is not an input, and only inputs can be set")
        dtype = _arrays.DTYPES[tensor["dtype"]]
        if array.dtype != dtype and not (dtype.kind == "S" and array.dtype.kind in "SUO"):
            raise InvalidError(f"cannot set tensor {index} ({tensor['name']}): got {array.dtype}, expected {dtype}")
        if list(array.shape) != tensor["shape"]:
            raise InvalidError(f"cannot set tensor {index}: got shape {list(array.shape)}, expected {tensor['shape']}")
        self.values[index] = array


class Interpreter:
    """LiteRT's `Interpreter`, with the bits of its reference kernels unless a `profile` or a resolver type is given.

    `num_threads` changes no result and is accepted for compatibility; `RAYON_NUM_THREADS` sets the process's threads.
    """

    def __init__(
        self,
        model_path: AnyPath | None = None,
        model_content: bytes | None = None,
        experimental_delegates: Sequence[Any] | None = None,
        num_threads: int | None = None,
        experimental_op_resolver_type: Any = None,
        experimental_preserve_all_tensors: bool = False,
        *,
        profile: AnyPath | None = None,
    ):
        if (model_path is None) == (model_content is None):
            raise InvalidError("give either model_path or model_content")
        if experimental_delegates:
            raise UnsupportedError("delegates are not supported; `profile` chooses whose arithmetic to follow")
        program = load(model_content if model_path is None else model_path)
        options = settings(
            profile or _PROFILE_OF_RESOLVER.get(getattr(experimental_op_resolver_type, "name", ""), "reference")
        )
        described = json.loads(program._native.describe())
        if not described or not described[0]["tensors"]:
            raise InvalidError(f"{program.name} is not a TFLite model")
        exported = [function for function in described if function["signatures"] or function is described[0]]
        subgraphs = [_Subgraph(program, function, options, experimental_preserve_all_tensors) for function in exported]
        self._subgraphs, self._main = subgraphs, subgraphs[0]
        # The subgraphs share their variables, which the one that ran last holds.
        self._holder = self._main
        self._signatures = {
            signature["key"]: SignatureRunner(self, subgraph, signature)
            for function, subgraph in zip(exported, subgraphs, strict=True)
            for signature in function["signatures"]
        }

    def allocate_tensors(self) -> None:
        self._main.allocate()
        if self._main.resized:
            # Shapes come from evaluation, so a throwaway run finds them.
            self._main.resized = False
            try:
                self._main.run(self._main.new_session(True))
            except InvalidError:
                pass  # Zeros need not be valid inputs. `invoke` reports what is really wrong.

    def get_input_details(self) -> list[dict[str, Any]]:
        return [self._main.details(index) for index in self._main.inputs]

    def get_output_details(self) -> list[dict[str, Any]]:
        return [self._main.details(index) for index in self._main.outputs]

    def get_tensor_details(self) -> list[dict[str, Any]]:
        return [self._main.details(index) for index in sorted(self._main.tensors)]

    def resize_tensor_input(self, input_index: int, tensor_size: Sequence[int], strict: bool = False) -> None:
        signature = self._main.tensor(input_index)["shape_signature"]
        if strict and (
            len(signature) != len(tensor_size)
            or any(size not in (-1, new) for size, new in zip(signature, tensor_size, strict=True))
        ):
            raise InvalidError(
                f"a strict resize may change only the -1 sizes of {signature}, but asks for {list(tensor_size)}"
            )
        self._main.resize(input_index, tensor_size)

    def set_tensor(self, tensor_index: int, value: Any) -> None:
        self._main.set(tensor_index, value)

    def invoke(self) -> None:
        self._invoke(self._main)

    def _invoke(self, subgraph: _Subgraph) -> None:
        session = subgraph.allocate()
        if subgraph is not self._holder:
            session._runner.exchange_resources(self._holder.allocate()._runner)
            self._holder = subgraph
        subgraph.values |= subgraph.run(session)

    def get_tensor(self, tensor_index: int) -> NDArray[Any]:
        main = self._main
        if main.tensor(tensor_index)["constant"] and tensor_index not in main.values:
            main.values |= {
                index: value
                for index, value in main.run(main.new_session(True)).items()
                if main.tensors[index]["constant"]
            }
        main.arguments()
        if tensor_index not in main.values:
            raise InvalidError(
                f"tensor {tensor_index} has no value: call invoke(), and for an intermediate one "
                "pass experimental_preserve_all_tensors=True"
            )
        return main.values[tensor_index].copy()

    def reset_all_variables(self) -> None:
        for subgraph in self._subgraphs:
            if subgraph.session:
                # As in LiteRT, this resets the state of recurrent ops, and keeps resource variables.
                old = subgraph.session._runner
                subgraph.session.reset()
                subgraph.session._runner.exchange_resources(old)

    def get_signature_list(self) -> dict[str, dict[str, list[str]]]:
        return {
            key: {"inputs": sorted(runner._inputs), "outputs": sorted(runner._outputs)}
            for key, runner in self._signatures.items()
        }

    def get_signature_runner(self, signature_key: str | None = None) -> "SignatureRunner":
        key = next(iter(self._signatures)) if signature_key is None and len(self._signatures) == 1 else signature_key
        if key not in self._signatures:
            raise InvalidError(f"choose a signature from {list(self._signatures)}")
        return self._signatures[key]


class SignatureRunner:
    """Calls one signature with arrays by name."""

    def __init__(self, interpreter: Interpreter, subgraph: _Subgraph, signature: dict[str, Any]):
        self._interpreter, self._subgraph = interpreter, subgraph
        self._inputs: dict[str, int] = {name: subgraph.inputs[position] for name, position in signature["inputs"]}
        self._outputs: dict[str, int] = {name: subgraph.outputs[position] for name, position in signature["outputs"]}

    def __call__(self, /, **arrays: Any) -> dict[str, NDArray[Any]]:
        if arrays.keys() != self._inputs.keys():
            raise InvalidError(f"the signature takes {sorted(self._inputs)}, but got {sorted(arrays)}")
        for name, array in arrays.items():
            self._subgraph.resize(self._inputs[name], np.shape(array))
            self._subgraph.set(self._inputs[name], array)
        self._interpreter._invoke(self._subgraph)
        return {name: self._subgraph.values[index].copy() for name, index in self._outputs.items()}

    def get_input_details(self) -> dict[str, dict[str, Any]]:
        return {name: self._subgraph.details(index) for name, index in self._inputs.items()}

    def get_output_details(self) -> dict[str, dict[str, Any]]:
        return {name: self._subgraph.details(index) for name, index in self._outputs.items()}
