//! Fused maps, bands and views keep every bit, on shapes that are large enough for them.

use goldbit::{DType, Tensor};
use proptest::prelude::{Just, Strategy, any, prop};

use crate::passes::{ELEMENTS, argument, assert_same_bits, run_in_little_memory, run_int8, tensor_type};
use crate::properties::check;

/// Rows that are shorter than a tile, as long, and longer, under every kind of broadcast.
#[test]
fn fused_maps_keep_every_bit_over_many_tiles() {
    let sizes = (1..4usize, prop::sample::select(&[1, 2, 37]), prop::sample::select(&[1, 5, 96, 700, 3100]));
    let ops = prop::collection::vec(any::<[u8; 3]>(), 2..12);
    check(100, (prop::sample::select(ELEMENTS), sizes, ops), |((element, dtype), (a, b, c), ops)| {
        let shape = [a, if c > 1000 { b.min(2) } else { b }, c];
        let [full, flags, wide] = [element, "i1", "f64"].map(|element| tensor_type(&shape, element));
        let masked = |mask: usize| (0..3).map(|axis| if mask >> axis & 1 == 1 { shape[axis] } else { 1 }).collect();
        let shapes: Vec<Vec<usize>> = (0..8).map(masked).collect();
        let mut lines = vec![format!("%v0 = stablehlo.negate %x7 : {full}")];
        for (last, op) in ops.iter().enumerate() {
            let [kind, mask, back] = op.map(usize::from);
            let source = tensor_type(&shapes[mask % 8], element);
            let earlier = back % (last + 1);
            let next = last + 1;
            lines.push(format!(
                "%b{next} = stablehlo.broadcast_in_dim %x{}, dims = [0, 1, 2] : ({source}) -> {full}",
                mask % 8
            ));
            lines.push(match kind % 5 {
                0 => format!("%v{next} = stablehlo.subtract %b{next}, %v{last} : {full}"),
                1 => format!("%v{next} = stablehlo.multiply %v{last}, %b{next} : {full}"),
                2 => format!("%v{next} = stablehlo.add %v{last}, %v{earlier} : {full}"),
                3 => format!(
                    "%less{next} = stablehlo.compare LT, %v{last}, %b{next} : ({full}, {full}) -> {flags}
                     %v{next} = stablehlo.select %less{next}, %b{next}, %v{earlier} : {flags}, {full}"
                ),
                _ => format!(
                    "%wide{next} = stablehlo.convert %v{last} : ({full}) -> {wide}
                     %square{next} = stablehlo.multiply %wide{next}, %wide{next} : {wide}
                     %v{next} = stablehlo.convert %square{next} : ({wide}) -> {full}"
                ),
            });
        }
        let declare = |(mask, shape): (usize, &Vec<usize>)| format!("%x{mask}: {}", tensor_type(shape, element));
        let text = format!(
            "func.func @main({}) -> ({full}, {full}) {{\n{}\nreturn %v{}, %v{} : {full}, {full}\n}}",
            shapes.iter().enumerate().map(declare).collect::<Vec<_>>().join(", "),
            lines.join("\n"),
            ops.len() / 2,
            ops.len()
        );
        assert_same_bits(&text, dtype, &shapes);
    });
}

/// Writes a function line by line, and knows the shape of each value.
struct Lines {
    element: &'static str,
    lines: Vec<String>,
    arguments: Vec<Vec<usize>>,
}

#[derive(Clone)]
struct Named {
    name: String,
    shape: Vec<usize>,
}

impl Lines {
    fn new(element: &'static str) -> Lines {
        Lines { element, lines: Vec::new(), arguments: Vec::new() }
    }

    fn ty(&self, shape: &[usize]) -> String {
        tensor_type(shape, self.element)
    }

    fn argument(&mut self, shape: &[usize]) -> Named {
        self.arguments.push(shape.to_vec());
        Named { name: format!("%x{}", self.arguments.len() - 1), shape: shape.to_vec() }
    }

    /// `op` is the text up to the types, in which each `#` stands for the next operand.
    fn op(&mut self, op: &str, operands: &[&Named], shape: &[usize]) -> Named {
        let name = format!("%v{}", self.lines.len());
        let op = operands.iter().fold(op.to_string(), |op, operand| op.replacen('#', &operand.name, 1));
        let types: Vec<_> = operands.iter().map(|operand| self.ty(&operand.shape)).collect();
        self.lines.push(format!("{name} = stablehlo.{op} : ({}) -> {}", types.join(", "), self.ty(shape)));
        Named { name, shape: shape.to_vec() }
    }

    fn reduce(&mut self, body: &str, operand: &Named, axes: &[usize]) -> Named {
        let start = self.argument(&[]);
        let kept: Vec<usize> = (0..operand.shape.len()).filter(|axis| !axes.contains(axis)).collect();
        let shape: Vec<usize> = kept.iter().map(|&axis| operand.shape[axis]).collect();
        let op = format!("reduce(# init: #) applies stablehlo.{body} across dimensions = {axes:?}");
        self.op(&op, &[operand, &start], &shape)
    }

    fn broadcast(&mut self, operand: &Named, axes: &[usize], shape: &[usize]) -> Named {
        self.op(&format!("broadcast_in_dim #, dims = {axes:?}"), &[operand], shape)
    }

    /// A value of `shape` that is an argument after a slice, a reshape and a transpose by `order`.
    fn viewed(&mut self, shape: &[usize], order: &[usize], [start, step]: [usize; 2]) -> Named {
        let mut stored = vec![0; shape.len()];
        for (&size, &axis) in shape.iter().zip(order) {
            stored[axis] = size;
        }
        let rows = stored[0];
        let row: usize = stored[1..].iter().product();
        let whole = self.argument(&[start + rows, 2 * start + step * row]);
        let bounds = format!("[{start}:{}, {start}:{}:{step}]", start + rows, start + step * row);
        let sliced = self.op(&format!("slice # {bounds}"), &[&whole], &[rows, row]);
        let reshaped = self.op("reshape #", &[&sliced], &stored);
        self.op(&format!("transpose #, dims = {order:?}"), &[&reshaped], shape)
    }

    fn text(&self, returned: &[&Named]) -> String {
        let declare = |(number, shape): (usize, &Vec<usize>)| format!("%x{number}: {}", self.ty(shape));
        let arguments: Vec<_> = self.arguments.iter().enumerate().map(declare).collect();
        let names: Vec<_> = returned.iter().map(|value| &*value.name).collect();
        let types = returned.iter().map(|value| self.ty(&value.shape)).collect::<Vec<_>>().join(", ");
        format!(
            "func.func @main({}) -> ({types}) {{\n{}\nreturn {} : {types}\n}}",
            arguments.join(", "),
            self.lines.join("\n"),
            names.join(", ")
        )
    }
}

const BATCHED: &str = "dot_general #, #, batching_dims = [0] x [0], contracting_dims = [2] x [1]";

/// A product of some kind, and then maps and reductions along rows, along columns and through reshapes.
#[test]
fn bands_keep_every_bit() {
    let shapes = prop::sample::select(&[[6, 50, 130], [3, 67, 260], [1, 210, 190], [40, 2, 700], [900, 8, 5]]);
    let ops = prop::collection::vec(any::<[u8; 2]>(), 1..7);
    check(60, (prop::sample::select(ELEMENTS), shapes, 0..4, ops), |((element, dtype), shape, start, ops)| {
        let [a, b, c] = shape;
        let mut lines = Lines::new(element);
        let first = match start {
            0 => lines.argument(&shape),
            1 => {
                let factors = [lines.argument(&[a, b, 9]), lines.argument(&[a, 9, c])];
                lines.op(BATCHED, &factors.each_ref(), &shape)
            }
            2 => {
                let factors = [lines.argument(&[a, b, 9]), lines.argument(&[9, c])];
                lines.op("dot_general #, #, contracting_dims = [2] x [0]", &factors.each_ref(), &shape)
            }
            _ => {
                let factors = [lines.argument(&[a, b + 1, 3]), lines.argument(&[2, 3, c])];
                let op = "convolution(#, #) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} \
                          {batch_group_count = 1 : i64, feature_group_count = 1 : i64}";
                lines.op(op, &factors.each_ref(), &shape)
            }
        };
        let mut values = vec![first];
        let mut small = None;
        for [kind, variant] in ops.iter().map(|op| op.map(usize::from)) {
            let last = values[values.len() - 1].clone();
            let earlier = values[variant % values.len()].clone();
            let (summed, kept): (&[usize], &[usize]) = match variant % 4 {
                0 => (&[1, 2], &[0]),
                1 => (&[1], &[0, 2]),
                _ => (&[2], &[0, 1]),
            };
            let other = match kind % 5 {
                0 | 1 => {
                    let folded = lines.reduce(["add", "maximum"][kind % 5], &earlier, summed);
                    let negated = lines.op("negate #", &[&folded], &folded.shape);
                    small = Some(folded);
                    lines.broadcast(&negated, kept, &shape)
                }
                2 => {
                    let parameter = lines.argument(&summed.iter().map(|&axis| shape[axis]).collect::<Vec<_>>());
                    lines.broadcast(&parameter, summed, &shape)
                }
                3 => {
                    let flat = lines.op("reshape #", &[&earlier], &[a * b, c]);
                    let magnitudes = lines.op("abs #", &[&flat], &flat.shape);
                    lines.op("reshape #", &[&magnitudes], &shape)
                }
                _ => earlier,
            };
            values.push(lines.op(["add #, #", "multiply #, #"][variant / 4 % 2], &[&last, &other], &shape));
        }
        let mut returned = vec![&values[values.len() - 1], &values[usize::from(ops[0][1]) % values.len()]];
        returned.extend(&small);
        assert_same_bits(&lines.text(&returned), dtype, &lines.arguments);
    });
}

/// The scores take 4 MB, and neither they nor their exponentials are ever built whole.
#[test]
fn a_product_and_a_softmax_run_in_bands() {
    let shape = [16, 256, 256];
    let mut lines = Lines::new("f32");
    let factors = [lines.argument(&[16, 256, 2]), lines.argument(&[16, 2, 256])];
    let scores = lines.op(BATCHED, &factors.each_ref(), &shape);
    let greatest = lines.reduce("maximum", &scores, &[2]);
    let greatest = lines.broadcast(&greatest, &[0, 1], &shape);
    let lowered = lines.op("subtract #, #", &[&scores, &greatest], &shape);
    let exponentials = lines.op("exponential #", &[&lowered], &shape);
    let sums = lines.reduce("add", &exponentials, &[2]);
    let arguments: Vec<_> = lines.arguments.iter().map(|shape| argument(shape, DType::F32, 0)).collect();
    run_in_little_memory(&lines.text(&[&sums]), &arguments, 5 << 20);
}

fn orders(rank: usize) -> impl Strategy<Value = Vec<usize>> {
    Just((0..rank).collect::<Vec<_>>()).prop_shuffle()
}

/// Shapes that are large enough for the tuned kernels, in every order of their axes.
#[test]
fn a_product_reads_through_views() {
    let rows = prop::sample::select(&[1usize, 3, 20]);
    let view = || (orders(3), 0..3usize, 1..3usize);
    check(100, (prop::sample::select(ELEMENTS), rows, view(), view()), |((element, dtype), rows, left, right)| {
        let mut lines = Lines::new(element);
        let lhs = lines.viewed(&[2, rows, 17], &left.0, [left.1, left.2]);
        let rhs = lines.viewed(&[2, 17, 33], &right.0, [right.1, right.2]);
        let product = lines.op(BATCHED, &[&lhs, &rhs], &[2, rows, 33]);
        assert_same_bits(&lines.text(&[&product]), dtype, &lines.arguments);
    });
}

const INT8: &str = "!quant.uniform<i8:f32, 0.05>";
const OFFSET_INT8: &str = "!quant.uniform<i8:f32, 0.05:3>";

#[test]
fn a_batch_matmul_reads_through_views() {
    let kinds = prop::sample::select(&[
        ("tfl.batch_matmul", "f32", DType::F32),
        ("tfl.batch_matmul", "bf16", DType::BF16),
        ("tfl.batch_matmul", INT8, DType::I8),
        ("tfl.batch_matmul", OFFSET_INT8, DType::I8),
        ("tf.BatchMatMulV2", "f32", DType::F32),
        ("tf.BatchMatMulV2", "bf16", DType::BF16),
    ]);
    let size = || prop::sample::select(&[1usize, 3, 20]);
    let view = || (orders(3), 0..3usize, 1..3usize);
    let cases = (kinds, [size(), size(), size()], [1..3usize, 1..3], any::<[bool; 2]>(), view(), view());
    check(300, cases, |(kind, [rows, depth, columns], [x_count, y_count], [adj_x, adj_y], left, right)| {
        let (name, element, dtype) = kind;
        let mut lines = Lines::new(element);
        let x_shape = if adj_x { [x_count, depth, rows] } else { [x_count, rows, depth] };
        let y_shape = if adj_y { [y_count, columns, depth] } else { [y_count, depth, columns] };
        let x = lines.viewed(&x_shape, &left.0, [left.1, left.2]);
        let y = lines.viewed(&y_shape, &right.0, [right.1, right.2]);
        let op = format!("batch_matmul(#, #) {{adj_x = {adj_x}, adj_y = {adj_y}}}");
        let product = lines.op(&op, &[&x, &y], &[x_count.max(y_count), rows, columns]);
        let text = lines.text(&[&product]).replace("stablehlo.batch_matmul", &format!("{name:?}"));
        assert_same_bits(&text, dtype, &lines.arguments);
    });
}

#[test]
fn other_products_of_matrices_read_through_views() {
    let kinds = prop::sample::select(&[
        ("\"tfl.fully_connected\"(#, #)", "f32", DType::F32),
        ("\"tf.MatMul\"(#, #) {transpose_b = true}", "f32", DType::F32),
        ("\"tf.Einsum\"(#, #) {equation = \"ik,jk->ij\"}", "f32", DType::F32),
        ("stablehlo.dot_general #, #, contracting_dims = [1] x [1]", INT8, DType::I8),
    ]);
    let size = || prop::sample::select(&[1usize, 3, 20]);
    let view = || (orders(2), 0..3usize, 1..3usize);
    check(200, (kinds, [size(), size(), size()], view(), view()), |(kind, [rows, depth, columns], left, right)| {
        let (op, element, dtype) = kind;
        let mut lines = Lines::new(element);
        let x = lines.viewed(&[rows, depth], &left.0, [left.1, left.2]);
        let y = lines.viewed(&[columns, depth], &right.0, [right.1, right.2]);
        let product = lines.op(&format!("PRODUCT{op}"), &[&x, &y], &[rows, columns]);
        assert_same_bits(&lines.text(&[&product]).replace("stablehlo.PRODUCT", ""), dtype, &lines.arguments);
    });
}

/// The zero point of the left side has each arithmetic go over that operand once more.
#[test]
fn a_quantized_product_reads_through_views_in_each_arithmetic() {
    let text = format!(
        "!x = tensor<24x24x{OFFSET_INT8}>
        !w = tensor<24x24x{INT8}>
        func.func @main(%x: !x) -> !x {{
          %w = stablehlo.uniform_quantize %x : (!x) -> !w
          %lhs = stablehlo.transpose %x, dims = [1, 0] : (!x) -> !x
          %rhs = stablehlo.transpose %w, dims = [1, 0] : (!w) -> !w
          %0 = stablehlo.dot_general %lhs, %rhs, contracting_dims = [1] x [0] : (!x, !w) -> !x
          return %0 : !x
        }}"
    );
    let [exact, lowered] = ["reference", "stablehlo-interpreter"].map(|profile| run_int8(&text, profile, &[24, 24]));
    assert_ne!(exact, lowered);
}

/// A layer of tfl from `!x` to `!y`, with a residual and an activation. Only flags are returned.
fn layer_and_maps(op: &str, [element, stored]: [&str; 2], [input, weights, result]: [&[usize]; 3]) -> String {
    let count: usize = weights.iter().product();
    let suffix = if stored == "f32" { ".25" } else { "" };
    let numbers: Vec<_> = (0..count).map(|at| format!("{}{suffix}", (at * 7 % 11) as i32 - 5)).collect();
    let flat = tensor_type(&[count], stored);
    let constant = match stored {
        "f32" => format!("arith.constant dense<[{}]> : {flat}", numbers.join(", ")),
        _ => format!(
            "\"tfl.pseudo_qconst\"() {{value = dense<[{}]> : tensor<{count}xi8>}} : () -> {flat}",
            numbers.join(", ")
        ),
    };
    format!(
        r#"!x = {}
        !w = {}
        !y = {}
        !flags = {}
        func.func @main(%x: !x, %residual: !y) -> !flags {{
          %none = "tfl.no_value"() {{value}} : () -> none
          %flat = {constant}
          %w = stablehlo.reshape %flat : ({flat}) -> !w
          %0 = {op} : (!x, !w, none) -> !y
          %1 = "tfl.add"(%0, %residual) {{fused_activation_function = "NONE"}} : (!y, !y) -> !y
          %2 = "tfl.hard_swish"(%1) : (!y) -> !y
          %3 = "tfl.less"(%2, %residual) : (!y, !y) -> !flags
          return %3 : !flags
        }}"#,
        tensor_type(input, element),
        tensor_type(weights, stored),
        tensor_type(result, element),
        tensor_type(result, "i1"),
    )
}

/// The result of the layer is never built whole, in floats, in integers, or with quantized weights.
#[test]
fn a_layer_of_tfl_runs_in_bands_with_the_maps_after_it() {
    let window = "{padding = \"SAME\", stride_h = 1 : i32, stride_w = 1 : i32, dilation_h_factor = 1 : i32, \
                  dilation_w_factor = 1 : i32, fused_activation_function = \"NONE\"";
    let image = [2, 61, 130, 32];
    let layers = [
        ("\"tfl.fully_connected\"(%x, %w, %none)".into(), [&[15_001, 5][..], &[32, 5], &[15_001, 32]]),
        (format!("\"tfl.conv_2d\"(%x, %w, %none) {window}}}"), [&[2, 61, 130, 2], &[32, 3, 3, 2], &image]),
        (
            format!("\"tfl.depthwise_conv_2d\"(%x, %w, %none) {window}, depth_multiplier = 1 : i32}}"),
            [&image, &[1, 3, 3, 32], &image],
        ),
    ];
    for (op, shapes) in layers {
        for (types, dtype) in [(["f32"; 2], DType::F32), ([OFFSET_INT8, INT8], DType::I8), (["f32", INT8], DType::F32)]
        {
            let text = layer_and_maps(&op, types, shapes);
            let arguments = [shapes[0].to_vec(), shapes[2].to_vec()];
            assert_same_bits(&text, dtype, &arguments);
            // A hybrid convolution quantizes whole images, and there are only two.
            if types[0] == "f32" && (types[1] == "f32" || shapes[0].len() == 2) {
                let arguments = arguments.map(|shape| argument(&shape, dtype, 0));
                run_in_little_memory(&text, &arguments, 2_100_000);
            }
        }
    }
}

#[test]
fn a_convolution_reads_through_views() {
    let view = || (orders(3), 0..3usize, 1..3usize);
    check(
        100,
        (
            prop::sample::select([ELEMENTS, &[(INT8, DType::I8), (OFFSET_INT8, DType::I8)]].concat()),
            1..3usize,
            view(),
            view(),
        ),
        |((element, dtype), groups, left, right)| {
            let mut lines = Lines::new(element);
            let input = lines.viewed(&[2, 9, 6], &left.0, [left.1, left.2]);
            let filter = lines.viewed(&[3, 6 / groups, 8], &right.0, [right.1, right.2]);
            let op = format!(
                "convolution(#, #) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {{}} \
             {{batch_group_count = 1 : i64, feature_group_count = {groups} : i64}}"
            );
            let result = lines.op(&op, &[&input, &filter], &[2, 7, 8]);
            assert_same_bits(&lines.text(&[&result]), dtype, &lines.arguments);
        },
    );
}

/// Each view of the weights would take 4 MB.
#[test]
fn the_views_before_a_product_are_not_built() {
    let mut lines = Lines::new("f32");
    let vector = lines.argument(&[4, 1, 500]);
    let weights = lines.viewed(&[4, 500, 500], &[1, 2, 0], [1, 1]);
    let product = lines.op(BATCHED, &[&vector, &weights], &[4, 1, 500]);
    let ones = |shape: &Vec<usize>| Tensor::from_slice(shape, &vec![1f32; shape.iter().product()]).unwrap().into();
    let arguments: Vec<_> = lines.arguments.iter().map(ones).collect();
    let results = run_in_little_memory(&lines.text(&[&product]), &arguments, 5 << 20);
    assert_eq!(*results[0].tensor().unwrap(), Tensor::from_slice(&[4, 1, 500], &[500f32; 2000]).unwrap());
}
