import json

import goldbit
import numpy as np
import pytest


def write_model(path):
    """`main` adds x to a constant and negates that; it is exported as `serve`."""
    tensors = [
        {"name": "x", "shape": [1, 2], "shape_signature": [-1, 2]},
        {"name": "c", "shape": [2], "buffer": 1},
        {"name": "sum", "shape": [1, 2], "shape_signature": [-1, 2]},
        {"name": "y", "shape": [1, 2], "shape_signature": [-1, 2]},
    ]
    operators = [{"inputs": [0, 1], "outputs": [2]}, {"opcode_index": 1, "inputs": [2], "outputs": [3]}]
    signature = {
        "signature_key": "serve",
        "inputs": [{"name": "in", "tensor_index": 0}],
        "outputs": [{"name": "out", "tensor_index": 3}],
    }
    model = {
        "version": 3,
        "operator_codes": [{"builtin_code": "ADD"}, {"builtin_code": "NEG"}],
        "subgraphs": [{"tensors": tensors, "inputs": [0], "outputs": [3], "operators": operators}],
        "buffers": [{}, {"data": list(np.float32([10, 20]).tobytes())}],
        "signature_defs": [signature],
    }
    path.write_text(json.dumps(model))
    return path


def test_the_usual_script(tmp_path):
    interpreter = goldbit.Interpreter(
        model_path=str(write_model(tmp_path / "m.json")), experimental_preserve_all_tensors=True
    )
    interpreter.allocate_tensors()
    (source,) = interpreter.get_input_details()
    assert (source["name"], source["dtype"], source["shape"].tolist(), source["shape_signature"].tolist()) == (
        "x",
        np.float32,
        [1, 2],
        [-1, 2],
    )
    assert [tensor["name"] for tensor in interpreter.get_tensor_details()] == ["x", "c", "sum", "y"]
    assert interpreter.get_tensor(1).tolist() == [10, 20]

    interpreter.resize_tensor_input(source["index"], [2, 2])
    interpreter.allocate_tensors()
    assert interpreter.get_output_details()[0]["shape"].tolist() == [2, 2]
    with pytest.raises(ValueError, match="float64"):
        interpreter.set_tensor(0, np.ones((2, 2)))
    interpreter.set_tensor(0, np.float32([[1, 2], [3, 4]]))
    interpreter.invoke()
    assert interpreter.get_tensor(2).tolist() == [[11, 22], [13, 24]]
    assert interpreter.get_tensor(3).tolist() == [[-11, -22], [-13, -24]]


def test_signatures(tmp_path):
    interpreter = goldbit.Interpreter(model_path=write_model(tmp_path / "m.json"))
    assert interpreter.get_signature_list() == {"serve": {"inputs": ["in"], "outputs": ["out"]}}
    assert (
        interpreter.get_signature_runner()(**{"in": np.zeros((3, 2), np.float32)})["out"].tolist() == [[-10, -20]] * 3
    )


def test_recurrent_state_lasts_until_it_is_reset(examples):
    interpreter = goldbit.Interpreter(
        model_content=(examples.parent / "conformance/tfl/models/bidirectional.tflite").read_bytes()
    )
    interpreter.allocate_tensors()
    for source in interpreter.get_input_details():
        interpreter.set_tensor(source["index"], np.ones(source["shape"], source["dtype"]))

    def step():
        interpreter.invoke()
        return interpreter.get_tensor(interpreter.get_output_details()[0]["index"]).tolist()

    first, second = step(), step()
    interpreter.reset_all_variables()
    assert second != first == step()
