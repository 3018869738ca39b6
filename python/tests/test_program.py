import os
import pickle
import signal
import threading

import goldbit
import ml_dtypes
import numpy as np
import pytest

COUNTER = """module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "n", value = dense<0> : tensor<i32>} : () -> ()
  func.func @main(%x: tensor<i32>, %n: tensor<!tf_type.resource> {tf_saved_model.bound_input = @n}) -> tensor<i32> {
    "tf.AssignAddVariableOp"(%n, %x) : (tensor<!tf_type.resource>, tensor<i32>) -> ()
    %total = "tf.ReadVariableOp"(%n) : (tensor<!tf_type.resource>) -> tensor<i32>
    return %total : tensor<i32>
  }
}"""

ENDLESS = """func.func @main() {
  stablehlo.while() cond {
    %0 = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %0 : tensor<i1>
  } do {
    stablehlo.return
  }
  return
}"""


def unary(op, element):
    ty = f"tensor<2x{element}>"
    return f'func.func @main(%x: {ty}) -> {ty} {{\n  %0 = "{op}"(%x) : ({ty}) -> {ty}\n  return %0 : {ty}\n}}'


@pytest.mark.parametrize(
    ("element", "dtype"),
    [
        ("f32", np.float32),
        ("bf16", ml_dtypes.bfloat16),
        ("f8E4M3FN", ml_dtypes.float8_e4m3fn),
        ("i4", np.int8),
        ("complex<f64>", np.complex128),
    ],
)
def test_arrays_keep_their_types(element, dtype):
    (result,) = goldbit.load(unary("stablehlo.negate", element)).run(np.array([1, -3], dtype))
    assert result.dtype == dtype and result.tolist() == [-1, 3]


def test_strings():
    assert goldbit.load(unary("tf.Identity", "!tf_type.string")).run(["é", ""])[0].tolist() == ["é".encode(), b""]


def test_paths_text_bytes_and_pickles_agree(examples, samples):
    path = examples / "dense.mlir"
    expected = goldbit.load(path).run(samples[0])
    for program in map(goldbit.load, [str(path), path.read_text(), path.read_bytes()]):
        np.testing.assert_array_equal(pickle.loads(pickle.dumps(program)).run(samples[0]), expected)
    assert not np.array_equal(goldbit.load(path).run(samples[0], mode="float"), expected)


def test_sessions_keep_state_and_values():
    program = goldbit.load(COUNTER)
    session = program.session(intermediates=True)
    assert [session.run(5)[0], session.run(6)[0], session.intermediates["total"]] == [5, 11, 11]
    session.reset()
    assert [session.run(1)[0], program.run(2)[0], program.run(2)[0]] == [1, 2, 2]


def test_errors_have_the_source_line():
    with pytest.raises(goldbit.UnsupportedError, match=r'%0 = "my.op"') as caught:
        goldbit.load(unary("my.op", "f32")).run()
    assert caught.value.line == pickle.loads(pickle.dumps(caught.value)).line == 2
    with pytest.raises(goldbit.InvalidError, match="convert=True"):
        goldbit.load(unary("tf.Identity", "f32")).run([0.1, 1.0])
    with pytest.raises(goldbit.LimitError, match="iterations"):
        goldbit.load(ENDLESS).run(limits={"max_iterations": 10})


def test_ctrl_c_interrupts_while_other_threads_run():
    # The timer's thread can only send the signal if the run has released the GIL.
    session = goldbit.load(ENDLESS).session(limits={"max_iterations": 2**62})
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        session.run()
    signal.signal(signal.SIGINT, previous)


def test_jax_exports():
    import jax

    def function(unused, x):
        return jax.numpy.maximum(x @ x.T, 1).sum(axis=0)

    (rows,) = jax.export.symbolic_shape("rows")
    shapes = jax.ShapeDtypeStruct((), np.int32), jax.ShapeDtypeStruct((rows, 3), np.float32)
    exported = jax.export.export(jax.jit(function), platforms=("tpu", "cpu"))(*shapes)
    x = np.arange(-5, 7, dtype=np.float32).reshape(4, 3)
    np.testing.assert_array_equal(goldbit.load(exported).run(np.int32(0), x)[0], function(0, x))
