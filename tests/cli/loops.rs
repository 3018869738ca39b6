//! The body of a loop allocates nothing, and its values go round as they are written.

use goldbit::{DType, ErrorKind, Options, Tensor, Value};

use crate::passes::{argument, assert_same_bits, load, run_in_little_memory};

/// A decoder in small: a layer's weights from a stack, a cache, attention's sums, a scatter and a stack of results.
const DECODER: &str = r#"
    func.func @main(%layers: tensor<4x16x16xT>, %w: tensor<16x16xT>, %start: tensor<3x16xT>, %old: tensor<64x16xT>)
        -> (tensor<3x16xT>, tensor<64x16xT>, tensor<64x16xT>) {
      %zero = stablehlo.constant dense<0> : tensor<i32>
      %one = stablehlo.constant dense<1> : tensor<i32>
      %four = stablehlo.constant dense<4> : tensor<i32>
      %steps = stablehlo.constant dense<STEPS> : tensor<i32>
      %nothing = stablehlo.constant dense<0.0> : tensor<T>
      %r:5 = stablehlo.while(%i = %zero, %all = %layers, %x = %start, %cache = %old, %table = %old)
          : tensor<i32>, tensor<4x16x16xT>, tensor<3x16xT>, tensor<64x16xT>, tensor<64x16xT> cond {
        %more = stablehlo.compare LT, %i, %steps : (tensor<i32>, tensor<i32>) -> tensor<i1>
        stablehlo.return %more : tensor<i1>
      } do {
        %number = stablehlo.remainder %i, %four : tensor<i32>
        %slice = stablehlo.dynamic_slice %all, %number, %zero, %zero, sizes = [1, 16, 16]
          : (tensor<4x16x16xT>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<1x16x16xT>
        %layer = stablehlo.reshape %slice : (tensor<1x16x16xT>) -> tensor<16x16xT>
        %y = stablehlo.dot_general %x, %layer, contracting_dims = [1] x [1] : (tensor<3x16xT>, tensor<16x16xT>) -> tensor<3x16xT>
        %z = func.call @dense(%y, %w) : (tensor<3x16xT>, tensor<16x16xT>) -> tensor<3x16xT>
        %written = stablehlo.dynamic_update_slice %cache, %z, %i, %zero
          : (tensor<64x16xT>, tensor<3x16xT>, tensor<i32>, tensor<i32>) -> tensor<64x16xT>
        %scores = stablehlo.dot_general %written, %z, contracting_dims = [1] x [1]
          : (tensor<64x16xT>, tensor<3x16xT>) -> tensor<64x3xT>
        %sums = stablehlo.reduce(%scores init: %nothing) applies stablehlo.add across dimensions = [0]
          : (tensor<64x3xT>, tensor<T>) -> tensor<3xT>
        %spread = stablehlo.broadcast_in_dim %sums, dims = [0] : (tensor<3xT>) -> tensor<3x16xT>
        %scaled = stablehlo.divide %z, %spread : tensor<3x16xT>
        %indices = stablehlo.broadcast_in_dim %number, dims = [] : (tensor<i32>) -> tensor<3x1xi32>
        %added = "stablehlo.scatter"(%table, %indices, %scaled) <{scatter_dimension_numbers = #stablehlo.scatter<
            update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
          ^bb0(%a: tensor<T>, %b: tensor<T>):
            %sum = stablehlo.add %a, %b : tensor<T>
            stablehlo.return %sum : tensor<T>
        }) : (tensor<64x16xT>, tensor<3x1xi32>, tensor<3x16xT>) -> tensor<64x16xT>
        %next = stablehlo.add %i, %one : tensor<i32>
        stablehlo.return %next, %all, %scaled, %written, %added
          : tensor<i32>, tensor<4x16x16xT>, tensor<3x16xT>, tensor<64x16xT>, tensor<64x16xT>
      }
      return %r#2, %r#3, %r#4 : tensor<3x16xT>, tensor<64x16xT>, tensor<64x16xT>
    }
    func.func private @dense(%x: tensor<3x16xT>, %w: tensor<16x16xT>) -> tensor<3x16xT> {
      %turned = stablehlo.transpose %w, dims = [1, 0] : (tensor<16x16xT>) -> tensor<16x16xT>
      %y = stablehlo.dot_general %x, %turned, contracting_dims = [1] x [0] : (tensor<3x16xT>, tensor<16x16xT>) -> tensor<3x16xT>
      %z = stablehlo.add %x, %y : tensor<3x16xT>
      return %z : tensor<3x16xT>
    }"#;

#[derive(Clone, Copy)]
enum Sums {
    AlongColumns,
    AlongRows,
}

fn decoder(element: &str, sums: Sums, steps: usize) -> String {
    let text = match sums {
        Sums::AlongColumns => DECODER.into(),
        Sums::AlongRows => DECODER
            .replace("%written, %z, contracting", "%z, %written, contracting")
            .replace(
                "(tensor<64x16xT>, tensor<3x16xT>) -> tensor<64x3xT>",
                "(tensor<3x16xT>, tensor<64x16xT>) -> tensor<64x3xT>",
            )
            .replace("64x3xT", "3x64xT")
            .replace("dimensions = [0]", "dimensions = [1]"),
    };
    text.replace("T>", &format!("{element}>")).replace("STEPS", &steps.to_string())
}

fn decoder_shapes() -> [Vec<usize>; 4] {
    [vec![4, 16, 16], vec![16, 16], vec![3, 16], vec![64, 16]]
}

/// A sum along columns needs tensors, so only the one along rows leaves a loop that runs on bytes.
const CASES: [(&str, DType, Sums); 4] = [
    ("f32", DType::F32, Sums::AlongColumns),
    ("f32", DType::F32, Sums::AlongRows),
    ("bf16", DType::BF16, Sums::AlongColumns),
    ("bf16", DType::BF16, Sums::AlongRows),
];

#[test]
fn a_decoder_keeps_every_bit() {
    for (element, dtype, sums) in CASES {
        for steps in [0, 1, 9] {
            assert_same_bits(&decoder(element, sums, steps), dtype, &decoder_shapes());
        }
    }
}

#[test]
fn more_iterations_allocate_no_more() {
    for (element, dtype, sums) in CASES {
        let arguments = decoder_shapes().map(|shape| argument(&shape, dtype, 0));
        // The first run leaves the thread its working space.
        let [_, few, many] = [20, 20, 200].map(|steps| {
            let mut session = load(&decoder(element, sums, steps)).plan(&Options::default()).unwrap().session();
            allocation_counter::measure(|| _ = session.run(&arguments).unwrap()).count_total
        });
        assert!(few > 0);
        assert_eq!(few, many, "{element}");
    }
}

/// Bodies of a loop from `%x` to `%y`, in which `!f` is the type of both and `!s` that of one element.
const BODIES: &[&str] = &[
    r#"%pair = stablehlo.tuple %x, %i : tuple<!f, tensor<i32>>
    %y = stablehlo.get_tuple_element %pair[0] : (tuple<!f, tensor<i32>>) -> !f"#,
    r#"%y = "stablehlo.sort"(%x) ({ ^bb0(%a: !s, %b: !s):
      %less = stablehlo.compare LT, %a, %b : (!s, !s) -> tensor<i1>
      stablehlo.return %less : tensor<i1>
    }) : (!f) -> !f"#,
    r#"%y = "stablehlo.sort"(%x) ({ ^bb0(%a: !s, %b: !s):
      %size = stablehlo.abs %a : !s
      %less = stablehlo.compare LT, %size, %b : (!s, !s) -> tensor<i1>
      stablehlo.return %less : tensor<i1>
    }) : (!f) -> !f"#,
    r#"%y, %where = "chlo.top_k"(%x) {k = 8 : i64} : (!f) -> (!f, tensor<8x8xi32>)"#,
    r#"%start = stablehlo.convert %i : (tensor<i32>) -> !s
    %norms = "stablehlo.reduce"(%x, %start) ({ ^bb0(%a: !s, %b: !s):
      %size = stablehlo.abs %b : !s
      %sum = stablehlo.add %a, %size : !s
      stablehlo.return %sum : !s
    }) {dimensions = array<i64: 1>} : (!f, !s) -> tensor<8xf32>
    %y = stablehlo.broadcast_in_dim %norms, dims = [0] : (tensor<8xf32>) -> !f"#,
    r#"%codes = stablehlo.uniform_quantize %x : (!f) -> !q
    %product = stablehlo.dot_general %codes, %fixed, contracting_dims = [1] x [0] : (!q, !w) -> !q
    %curved = stablehlo.tanh %product : !q
    %y = stablehlo.uniform_dequantize %curved : (!q) -> !f"#,
    r#"%half = "tf.Cast"(%x) : (!f) -> tensor<8x8xbf16>
    %square = "tf.MatMul"(%half, %half) : (tensor<8x8xbf16>, tensor<8x8xbf16>) -> tensor<8x8xbf16>
    %wide = "tf.Cast"(%square) : (tensor<8x8xbf16>) -> !f
    %y = "tf.Softmax"(%wide) : (!f) -> !f"#,
    r#"%cache = "tfl.var_handle"() {container = "", shared_name = "cache"} : () -> tensor<!tf_type.resource>
    "tfl.assign_variable"(%cache, %x) : (tensor<!tf_type.resource>, !f) -> ()
    %y = "tfl.read_variable"(%cache) : (tensor<!tf_type.resource>) -> !f"#,
    r#"%codes = "tfl.quantize"(%x) : (!f) -> !q
    %scores = "tfl.batch_matmul"(%codes, %codes) {adj_y = true} : (!q, !q) -> !q
    %y = "tfl.dequantize"(%scores) : (!q) -> !f"#,
    r#"%image = stablehlo.reshape %x : (!f) -> tensor<1x8x8xf32>
    %filter = stablehlo.reshape %x : (!f) -> tensor<1x8x8xf32>
    %sums = stablehlo.convolution(%image, %filter) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {}
      {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
      : (tensor<1x8x8xf32>, tensor<1x8x8xf32>) -> tensor<1x8x8xf32>
    %y = stablehlo.reshape %sums : (tensor<1x8x8xf32>) -> !f"#,
    r#"%table = "tf.VarHandleOp"() : () -> tensor<!tf_type.resource>
    %rows = stablehlo.iota dim = 0 : tensor<8xi32>
    "tf.AssignVariableOp"(%table, %x) : (tensor<!tf_type.resource>, !f) -> ()
    "tf.AssignSubVariableOp"(%table, %first) : (tensor<!tf_type.resource>, !f) -> ()
    %y = "tf.ResourceGather"(%table, %rows) : (tensor<!tf_type.resource>, tensor<8xi32>) -> !f"#,
];

#[test]
fn ops_with_bodies_conversions_or_state_allocate_nothing_in_a_loop() {
    for body in BODIES {
        let arguments = [argument(&[8, 8], DType::F32, 0)];
        let [_, few, many] = [20, 20, 200].map(|steps| {
            let text = format!(
                "!s = tensor<f32>
                !f = tensor<8x8xf32>
                !q = tensor<8x8x!quant.uniform<i8:f32, 0.1:3>>
                !w = tensor<8x8x!quant.uniform<i8:f32, 0.01>>
                func.func @main(%first: !f) -> !f {{
                  %zero = stablehlo.constant dense<0> : tensor<i32>
                  %one = stablehlo.constant dense<1> : tensor<i32>
                  %steps = stablehlo.constant dense<{steps}> : tensor<i32>
                  %fixed = stablehlo.uniform_quantize %first : (!f) -> !w
                  %r:2 = stablehlo.while(%i = %zero, %x = %first) : tensor<i32>, !f cond {{
                    %more = stablehlo.compare LT, %i, %steps : (tensor<i32>, tensor<i32>) -> tensor<i1>
                    stablehlo.return %more : tensor<i1>
                  }} do {{
                    {body}
                    %next = stablehlo.add %i, %one : tensor<i32>
                    stablehlo.return %next, %y : tensor<i32>, !f
                  }}
                  return %r#1 : !f
                }}"
            );
            let mut session = load(&text).plan(&Options::default()).unwrap().session();
            allocation_counter::measure(|| _ = session.run(&arguments).unwrap()).count_total
        });
        assert!(few > 0);
        assert_eq!(few, many, "{body}");
    }
}

/// A loop that adds the last item of a list to each in turn. The list that it starts from is read afterwards.
const LIST: &str = r#"
    !list = tensor<!tf_type.variant<tensor<2xi32>>>
    !row = tensor<2xi32>
    !int = tensor<i32>
    func.func @main(%rows: tensor<3x2xi32>, %steps: !int) -> (tensor<3x2xi32>, tensor<3x2xi32>) {
      %shape = stablehlo.constant dense<[2]> : tensor<1xi32>
      %zero = stablehlo.constant dense<0> : !int
      %one = stablehlo.constant dense<1> : !int
      %first = "tf.TensorListFromTensor"(%rows, %shape) : (tensor<3x2xi32>, tensor<1xi32>) -> !list
      %r:2 = stablehlo.while(%i = %zero, %list = %first) : !int, !list cond {
        %more = stablehlo.compare LT, %i, %steps : (!int, !int) -> tensor<i1>
        stablehlo.return %more : tensor<i1>
      } do {
        %length = "tf.TensorListLength"(%list) : (!list) -> !int
        %at = stablehlo.remainder %i, %length : !int
        %all = "tf.TensorListStack"(%list, %shape) : (!list, tensor<1xi32>) -> tensor<3x2xi32>
        %last = stablehlo.slice %all [2:3, 0:2] : (tensor<3x2xi32>) -> tensor<1x2xi32>
        %step = stablehlo.reshape %last : (tensor<1x2xi32>) -> !row
        %item = "tf.TensorListGetItem"(%list, %at, %shape) : (!list, !int, tensor<1xi32>) -> !row
        %sum = stablehlo.add %item, %step : !row
        %changed = "tf.TensorListSetItem"(%list, %at, %sum) : (!list, !int, !row) -> !list
        %next = stablehlo.add %i, %one : !int
        stablehlo.return %next, %changed : !int, !list
      }
      %before = "tf.TensorListStack"(%first, %shape) : (!list, tensor<1xi32>) -> tensor<3x2xi32>
      %after = "tf.TensorListStack"(%r#1, %shape) : (!list, tensor<1xi32>) -> tensor<3x2xi32>
      return %before, %after : tensor<3x2xi32>, tensor<3x2xi32>
    }"#;

#[test]
fn a_list_is_changed_in_place_unless_something_else_holds_it() {
    let rows = |values: [i32; 6]| Tensor::from_slice(&[3, 2], &values).unwrap();
    let first = rows([1, 2, 3, 4, 10, 20]);
    let arguments = |steps: i32| [first.clone().into(), Tensor::from_slice(&[], &[steps]).unwrap().into()];
    let mut session = load(LIST).plan(&Options::default()).unwrap().session();
    let results = session.run(&arguments(4)).unwrap();
    assert_eq!(*results[0].tensor().unwrap(), first);
    assert_eq!(*results[1].tensor().unwrap(), rows([31, 62, 13, 24, 20, 40]));

    let [_, few, many] = [20, 20, 200].map(|steps| {
        let arguments = arguments(steps);
        allocation_counter::measure(|| _ = session.run(&arguments).unwrap()).count_total
    });
    assert!(few > 0);
    assert_eq!(few, many);
}

/// The values change places, one is returned twice, and the condition gives one of them as it is.
const SHUFFLE: &str = "
    func.func @main(%x: tensor<2xi32>, %y: tensor<2xi32>) -> (tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) {
      %true = stablehlo.constant dense<true> : tensor<i1>
      %limit = stablehlo.constant dense<50> : tensor<i32>
      %r:4 = stablehlo.while(%go = %true, %a = %x, %b = %y, %c = %x) : tensor<i1>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32> cond {
        stablehlo.return %go : tensor<i1>
      } do {
        %sum = stablehlo.add %a, %c : tensor<2xi32>
        %head = stablehlo.slice %sum [0:1] : (tensor<2xi32>) -> tensor<1xi32>
        %first = stablehlo.reshape %head : (tensor<1xi32>) -> tensor<i32>
        %more = stablehlo.compare LT, %first, %limit : (tensor<i32>, tensor<i32>) -> tensor<i1>
        stablehlo.return %more, %b, %sum, %b : tensor<i1>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>
      }
      return %r#1, %r#2, %r#3 : tensor<2xi32>, tensor<2xi32>, tensor<2xi32>
    }";

#[test]
fn values_change_places_and_the_limit_counts_iterations() {
    let pair = |values: [i32; 2]| Tensor::from_slice(&[2], &values).unwrap();
    let arguments: [Value; 2] = [pair([10, 1]).into(), pair([3, 2]).into()];
    let run = |max_iterations| {
        let mut options = Options::default();
        options.max_iterations = max_iterations;
        load(SHUFFLE).plan(&options).unwrap().session().run_owned(&arguments)
    };
    let results: Vec<_> = run(5).unwrap().iter().map(|result| result.tensor().unwrap().clone()).collect();
    assert_eq!(results, [[12, 8], [80, 8], [12, 8]].map(pair));
    assert_eq!(run(4).unwrap_err().kind(), ErrorKind::Limit);
}

/// A layer's weights would take 4 MB.
#[test]
fn a_slice_of_what_a_loop_does_not_change_is_not_copied() {
    let text = "
        func.func @main(%layers: tensor<1000001xf32>, %x: tensor<f32>) -> tensor<f32> {
          %zero = stablehlo.constant dense<0> : tensor<i32>
          %one = stablehlo.constant dense<1> : tensor<i32>
          %r:2 = stablehlo.while(%i = %zero, %sum = %x) : tensor<i32>, tensor<f32> cond {
            %more = stablehlo.compare LE, %i, %one : (tensor<i32>, tensor<i32>) -> tensor<i1>
            stablehlo.return %more : tensor<i1>
          } do {
            %a = stablehlo.dynamic_slice %layers, %i, sizes = [1000000] : (tensor<1000001xf32>, tensor<i32>) -> tensor<1000000xf32>
            %b = stablehlo.dynamic_slice %layers, %i, sizes = [1000000] : (tensor<1000001xf32>, tensor<i32>) -> tensor<1000000xf32>
            %some = stablehlo.reduce(%a init: %sum) applies stablehlo.add across dimensions = [0]
              : (tensor<1000000xf32>, tensor<f32>) -> tensor<f32>
            %more = stablehlo.reduce(%b init: %some) applies stablehlo.add across dimensions = [0]
              : (tensor<1000000xf32>, tensor<f32>) -> tensor<f32>
            %next = stablehlo.add %i, %one : tensor<i32>
            stablehlo.return %next, %more : tensor<i32>, tensor<f32>
          }
          return %r#1 : tensor<f32>
        }";
    let layers = [vec![0f32], vec![1.0; 1_000_000]].concat();
    let arguments = [Tensor::from_slice(&[1_000_001], &layers), Tensor::from_slice(&[], &[5f32])];
    let results = run_in_little_memory(text, &arguments.map(|tensor| tensor.unwrap().into()), 5 << 20);
    assert_eq!(*results[0].tensor().unwrap(), Tensor::from_slice(&[], &[4_000_003f32]).unwrap());
}
