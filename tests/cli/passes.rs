//! The passes over a plan keep every bit: random programs give the same with them and without.

use goldbit::{DType, EntryPoint, ErrorKind, Options, Profile, Program, Tensor, Value};
use proptest::prelude::{any, prop};

use crate::properties::check;

/// Writes a function of values that all have one shape, so that any can be an operand of any op.
struct Writer {
    element: &'static str,
    lines: Vec<String>,
    /// The names of the values of the full shape.
    values: Vec<String>,
    functions: Vec<String>,
}

const SIDE: usize = 3;

/// The axes that a broadcast may come from. The last pair also transposes.
const SOURCES: [&[usize]; 7] = [&[], &[0], &[1], &[2], &[0, 2], &[1, 2], &[2, 0]];

impl Writer {
    fn ty(&self, rank: usize) -> String {
        format!("tensor<{}{}>", format!("{SIDE}x").repeat(rank), self.element)
    }

    fn define(&mut self, op: String) -> String {
        let name = format!("%v{}", self.lines.len());
        self.lines.push(format!("{name} = {op}"));
        name
    }

    /// A constant of `rank` whose elements all differ.
    fn constant(&mut self, rank: usize, seed: usize) -> String {
        let count = SIDE.pow(rank as u32);
        let flat = format!("tensor<{count}x{}>", self.element);
        let suffix = if self.element == "i32" { "" } else { ".3" };
        let numbers: Vec<_> = (0..count).map(|at| format!("{}{suffix}", (seed + 5 * at) as i32 % 29 - 9)).collect();
        let name = self.define(format!("stablehlo.constant dense<[{}]> : {flat}", numbers.join(", ")));
        self.define(format!("stablehlo.reshape {name} : ({flat}) -> {}", self.ty(rank)))
    }

    fn broadcast(&mut self, source: &str, axes: &[usize]) -> String {
        let types = format!("({}) -> {}", self.ty(axes.len()), self.ty(3));
        self.define(format!("stablehlo.broadcast_in_dim {source}, dims = {axes:?} : {types}"))
    }

    /// Adds an op on recent values.
    fn add(&mut self, [kind, first, second, variant]: [usize; 4]) {
        let recent = |back: usize| self.values[self.values.len() - 1 - back % self.values.len().min(4)].clone();
        let a = recent(first);
        let b = recent(second);
        let [scalar, matrix, full] = [0, 2, 3].map(|rank| self.ty(rank));
        let axes = SOURCES[variant % SOURCES.len()];
        let value = match kind % 22 {
            0 => self.constant(3, variant),
            1 | 2 => {
                let source = self.constant(axes.len(), first);
                self.broadcast(&source, axes)
            }
            3 => self.broadcast(&format!("%rank{}", axes.len()), axes),
            4..=6 => {
                let name = ["add", "subtract", "multiply", "divide", "maximum"][variant % 5];
                self.define(format!("stablehlo.{name} {a}, {b} : {full}"))
            }
            7 => {
                let flags = format!("tensor<{SIDE}x{SIDE}x{SIDE}xi1>");
                let less = self.define(format!("stablehlo.compare LT, {a}, {b} : ({full}, {full}) -> {flags}"));
                self.define(format!("stablehlo.select {less}, {b}, {a} : {flags}, {full}"))
            }
            8 => self.define(format!("stablehlo.transpose {a}, dims = [2, 0, 1] : ({full}) -> {full}")),
            9 => {
                let start = self.constant(0, variant);
                let sums = self.define(format!(
                    "stablehlo.reduce({a} init: {start}) applies stablehlo.add across dimensions = [1] : \
                     ({full}, {scalar}) -> {matrix}"
                ));
                self.broadcast(&sums, &[0, 2])
            }
            10 => {
                let weights = self.constant(2, variant);
                let types = format!("({full}, {matrix}) -> {full}");
                self.define(format!("stablehlo.dot_general {a}, {weights}, contracting_dims = [2] x [0] : {types}"))
            }
            11 => self.computed_broadcast(axes),
            12 => self.update(&a, variant),
            13 => self.repeat(&a, &b),
            14 | 15 => self.call(&a, &b, [first, second, variant]),
            16 => self.stack(&a, &b),
            17 => self.branch(&a, &b, variant),
            18 | 19 => self.transposed_product(&a, &b, [first, variant]),
            20 => {
                let narrow = format!("tensor<{SIDE}x{SIDE}x{SIDE}x{}>", ["f16", "i8", self.element][variant % 3]);
                let there = self.define(format!("stablehlo.convert {a} : ({full}) -> {narrow}"));
                self.define(format!("stablehlo.convert {there} : ({narrow}) -> {full}"))
            }
            _ => {
                let suffix = if self.element == "i32" { "" } else { ".7" };
                self.define(format!("stablehlo.constant dense<{variant}{suffix}> : {full}"))
            }
        };
        self.values.push(value);
    }

    /// A broadcast whose shape is only known once it is folded.
    fn computed_broadcast(&mut self, axes: &[usize]) -> String {
        let negative = self.define(format!("stablehlo.constant dense<-{SIDE}> : tensor<3xi32>"));
        let shape = self.define(format!("stablehlo.negate {negative} : tensor<3xi32>"));
        let open = format!("tensor<?x?x?x{}>", self.element);
        let rank = axes.len();
        let types = format!("({}, tensor<3xi32>) -> {open}", self.ty(rank));
        let value =
            self.define(format!("stablehlo.dynamic_broadcast_in_dim %rank{rank}, {shape}, dims = {axes:?} : {types}"));
        self.define(format!("stablehlo.add {value}, {value} : ({open}, {open}) -> {}", self.ty(3)))
    }

    fn update(&mut self, operand: &str, at: usize) -> String {
        let index = self.define(format!("stablehlo.constant dense<{}> : tensor<i32>", at % SIDE));
        let item = format!("tensor<1x1x1x{}>", self.element);
        let update = self.define(format!("stablehlo.reshape %rank0 : ({}) -> {item}", self.ty(0)));
        let full = self.ty(3);
        self.define(format!(
            "stablehlo.dynamic_update_slice {operand}, {update}, {index}, {index}, {index} : \
             ({full}, {item}, tensor<i32>, tensor<i32>, tensor<i32>) -> {full}"
        ))
    }

    /// Calls the last function again, or a new one of three ops, which may be calls too.
    fn call(&mut self, a: &str, b: &str, [first, second, variant]: [usize; 3]) -> String {
        let [scalar, vector, matrix, full] = [0, 1, 2, 3].map(|rank| self.ty(rank));
        if self.functions.is_empty() || variant % 3 > 0 {
            let values = vec!["%a".into(), "%rank3".into()];
            let functions = std::mem::take(&mut self.functions);
            let mut callee = Writer { element: self.element, lines: Vec::new(), values, functions };
            // Each level of calls has smaller numbers, and 0 is no call.
            for kind in [first, second, variant] {
                callee.add([kind, second / 2, variant / 2, first / 2]);
            }
            self.functions = callee.functions;
            self.functions.push(format!(
                "func.func private @f{}(%a: {full}, %rank0: {scalar}, %rank1: {vector}, %rank2: {matrix}, %rank3: {full})
                   -> ({full}, {full}) {{\n{}\nreturn {}, {} : {full}, {full}\n}}",
                self.functions.len(),
                callee.lines.join("\n"),
                callee.values[4],
                callee.values[first % 5],
            ));
        }
        let name = format!("%v{}", self.lines.len());
        self.lines.push(format!(
            "{name}:2 = func.call @f{}({a}, %rank0, %rank1, %rank2, {b}) : \
             ({full}, {scalar}, {vector}, {matrix}, {full}) -> ({full}, {full})",
            self.functions.len() - 1
        ));
        self.values.push(format!("{name}#1"));
        format!("{name}#0")
    }

    /// A scan that overwrites each row of `start`. It carries `rows` unchanged, and part of its body is invariant.
    fn stack(&mut self, start: &str, rows: &str) -> String {
        let [zero, one, end] =
            [0, 1, SIDE].map(|n| self.define(format!("stablehlo.constant dense<{n}> : tensor<i32>")));
        let full = self.ty(3);
        let row = format!("tensor<1x{SIDE}x{SIDE}x{}>", self.element);
        let indices = "tensor<i32>, tensor<i32>, tensor<i32>";
        let name = format!("%v{}", self.lines.len());
        self.lines.push(format!(
            "{name}:3 = stablehlo.while(%all = {start}, %i = {zero}, %rows = {rows}) : {full}, tensor<i32>, {full} cond {{
               %more = stablehlo.compare LT, %i, {end} : (tensor<i32>, tensor<i32>) -> tensor<i1>
               stablehlo.return %more : tensor<i1>
             }} do {{
               %turned = stablehlo.transpose %rows, dims = [1, 0, 2] : ({full}) -> {full}
               %fixed = stablehlo.multiply %turned, %rank3 : {full}
               %mixed = stablehlo.subtract %fixed, %all : {full}
               %row = stablehlo.dynamic_slice %mixed, {one}, {zero}, {zero}, sizes = [1, {SIDE}, {SIDE}]
                 : ({full}, {indices}) -> {row}
               %next = stablehlo.dynamic_update_slice %all, %row, %i, {zero}, {zero} : ({full}, {row}, {indices}) -> {full}
               %j = stablehlo.add %i, {one} : tensor<i32>
               stablehlo.return %next, %j, %rows : {full}, tensor<i32>, {full}
             }}"
        ));
        self.values.push(format!("{name}#2"));
        format!("{name}#0")
    }

    /// Each branch updates a value that it captures.
    fn branch(&mut self, a: &str, b: &str, variant: usize) -> String {
        let scalar = self.ty(0);
        let limit = self.constant(0, variant);
        let less = self.define(format!("stablehlo.compare LT, %rank0, {limit} : ({scalar}, {scalar}) -> tensor<i1>"));
        let full = self.ty(3);
        let [then, otherwise] = [a, b].map(|captured| {
            let first = self.lines.len();
            let updated = self.update(captured, variant);
            let lines: Vec<_> = self.lines[first..].iter_mut().map(std::mem::take).collect();
            format!("{{\n{}\nstablehlo.return {updated} : {full}\n}}", lines.join("\n"))
        });
        self.define(format!("\"stablehlo.if\"({less}) ({then}, {otherwise}) : (tensor<i1>) -> {full}"))
    }

    fn transposed_product(&mut self, a: &str, b: &str, variants: [usize; 2]) -> String {
        const PERMUTATIONS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        let full = self.ty(3);
        let [lhs, rhs] = [(a, variants[0]), (b, variants[1])].map(|(operand, variant)| {
            self.define(format!(
                "stablehlo.transpose {operand}, dims = {:?} : ({full}) -> {full}",
                PERMUTATIONS[variant % 6]
            ))
        });
        self.define(format!(
            "stablehlo.dot_general {lhs}, {rhs}, batching_dims = [0] x [1], contracting_dims = [2] x [0] : \
             ({full}, {full}) -> {full}"
        ))
    }

    /// A loop of two iterations, whose body captures `term`.
    fn repeat(&mut self, start: &str, term: &str) -> String {
        let [zero, one] = [0, 1].map(|n| self.define(format!("stablehlo.constant dense<{n}> : tensor<i32>")));
        let full = self.ty(3);
        let name = format!("%v{}", self.lines.len());
        self.lines.push(format!(
            "{name}:2 = stablehlo.while(%sum = {start}, %i = {zero}) : {full}, tensor<i32> cond {{
               %two = stablehlo.add {one}, {one} : tensor<i32>
               %more = stablehlo.compare LT, %i, %two : (tensor<i32>, tensor<i32>) -> tensor<i1>
               stablehlo.return %more : tensor<i1>
             }} do {{
               %next = stablehlo.add %sum, {term} : {full}
               %j = stablehlo.add %i, {one} : tensor<i32>
               stablehlo.return %next, %j : {full}, tensor<i32>
             }}"
        ));
        format!("{name}#0")
    }
}

/// The function has an argument of each rank up to 3. It returns every third value, and the last.
fn program(element: &'static str, ops: &[[usize; 4]]) -> String {
    let mut writer = Writer { element, lines: Vec::new(), values: vec!["%rank3".into()], functions: Vec::new() };
    for &op in ops {
        writer.add(op);
    }
    let arguments: Vec<_> = (0..=3).map(|rank| format!("%rank{rank}: {}", writer.ty(rank))).collect();
    let returned: Vec<_> = writer.values.iter().rev().step_by(3).cloned().collect();
    let types = vec![writer.ty(3); returned.len()].join(", ");
    format!(
        "func.func @main({}) -> ({types}) {{\n{}\nreturn {} : {types}\n}}\n{}",
        arguments.join(", "),
        writer.lines.join("\n"),
        returned.join(", "),
        writer.functions.join("\n")
    )
}

/// Its bytes make numbers of moderate size and of both signs.
pub(crate) fn argument(shape: &[usize], dtype: DType, seed: usize) -> Value {
    const PERIOD: usize = 23;
    let element = |at: usize| {
        let bits = (((seed + 7 * at + shape.len()) % PERIOD) as f32 * 0.37 - 4.0).to_le_bytes();
        if dtype.width() == 1 { vec![(bits[1] as i8 >> 3) as u8] } else { bits[4 - dtype.width()..].to_vec() }
    };
    let len: usize = shape.iter().product();
    let bytes = (0..PERIOD).flat_map(element).collect::<Vec<u8>>().repeat(len.div_ceil(PERIOD));
    Tensor::from_bytes(shape, dtype, &bytes[..len * dtype.width()]).unwrap().into()
}

pub(crate) fn load(text: &str) -> EntryPoint {
    Program::from_bytes("f.mlir", text.as_bytes()).unwrap().function(Some("main")).unwrap()
}

pub(crate) fn assert_same_bits(text: &str, dtype: DType, shapes: &[Vec<usize>]) {
    let entry = load(text);
    let mut with_passes = entry.plan(&Options::default()).unwrap().session();
    let mut as_written = entry.plan_observed(&Options::default()).unwrap().session();
    // The later calls run on reused buffers, and the second of the same arguments on weights that are kept packed.
    for (seed, calls) in [(0, 2), (15, 1)] {
        let draw = || shapes.iter().map(|shape| argument(shape, dtype, seed)).collect::<Vec<_>>();
        let expected = as_written.run(&draw()).unwrap();
        let arguments = draw();
        for _ in 0..calls {
            let found = with_passes.run(&arguments).unwrap();
            assert_eq!(found.len(), expected.len());
            for (found, expected) in found.iter().zip(expected) {
                assert_eq!(found.tensor().unwrap(), expected.tensor().unwrap(), "{text}");
            }
        }
    }
}

pub(crate) const ELEMENTS: &[(&str, DType)] = &[("f32", DType::F32), ("bf16", DType::BF16), ("i32", DType::I32)];

#[test]
fn passes_keep_every_bit() {
    let ops = prop::collection::vec(any::<[u8; 4]>(), 1..24);
    check(300, (prop::sample::select(ELEMENTS), ops), |((element, dtype), ops)| {
        let text = program(element, &ops.iter().map(|op| op.map(usize::from)).collect::<Vec<_>>());
        assert_same_bits(&text, dtype, &[0, 1, 2, 3].map(|rank| vec![SIDE; rank]));
    });
}

pub(crate) fn tensor_type(shape: &[usize], element: &str) -> String {
    format!("tensor<{}{element}>", shape.iter().map(|size| format!("{size}x")).collect::<String>())
}

/// Runs both plans under a profile, on one argument of every int8 in turn, and returns the results that they agree on.
pub(crate) fn run_int8(text: &str, profile: &str, shape: &[usize]) -> Vec<Tensor> {
    let entry = load(text);
    let mut options = Options::default();
    options.profile = Profile::load(profile).unwrap();
    let bytes: Vec<u8> = (0..shape.iter().product()).map(|at: usize| (at * 37) as u8).collect();
    let arguments = [Tensor::from_bytes(shape, DType::I8, &bytes).unwrap().into()];
    let [found, expected] = [entry.plan(&options), entry.plan_observed(&options)].map(|plan| {
        let results = plan.unwrap().session().run_owned(&arguments).unwrap();
        results.iter().map(|result| result.tensor().unwrap().clone()).collect::<Vec<_>>()
    });
    assert_eq!(found, expected);
    found
}

/// The optimized add rounds otherwise after the last whole vector, which is that of a row only if it broadcasts itself.
#[test]
fn an_add_that_rounds_by_position_keeps_its_rows() {
    let text = r#"
        !all = tensor<300x15x!quant.uniform<i8:f32, 0.05:3>>
        !row = tensor<15x!quant.uniform<i8:f32, 0.03:-20>>
        !rows = tensor<300x15x!quant.uniform<i8:f32, 0.03:-20>>
        !sum = tensor<300x15x!quant.uniform<i8:f32, 0.1:7>>
        func.func @main(%x: !all) -> (!sum, !sum) {
          %row = "tfl.pseudo_qconst"() {qtype = !row, value = dense<[9, -80, 3, 44, 5, -6, 71, 8, 90, 1, 2, 33, -4, 5, 60]> : tensor<15xi8>} : () -> !row
          %shape = arith.constant dense<[300, 15]> : tensor<2xi32>
          %rows = "tfl.broadcast_to"(%row, %shape) : (!row, tensor<2xi32>) -> !rows
          %0 = "tfl.add"(%x, %row) {fused_activation_function = "NONE"} : (!all, !row) -> !sum
          %1 = "tfl.add"(%x, %rows) {fused_activation_function = "NONE"} : (!all, !rows) -> !sum
          return %0, %1 : !sum, !sum
        }"#;
    let results = run_int8(text, "optimized", &[300, 15]);
    assert_ne!(results[0], results[1]);
}

/// XNNPACK takes only stored weights, and leaves computed ones to LiteRT's kernel, which rounds otherwise.
#[test]
fn folded_weights_do_not_choose_the_kernel() {
    let text = r#"
        !x = tensor<2000x2x!quant.uniform<i8:f32, 1.0>>
        !w = tensor<2x2x!quant.uniform<i8<-127:127>:f32, 0.5>>
        !y = tensor<2000x2x!quant.uniform<i8:f32, 3.0>>
        func.func @main(%x: !x) -> (!y, !y) {
          %none = "tfl.no_value"() {value} : () -> none
          %w = "tfl.pseudo_qconst"() {qtype = !w, value = dense<[[1, 2], [2, -1]]> : tensor<2x2xi8>} : () -> !w
          %order = arith.constant dense<[1, 0]> : tensor<2xi32>
          %same = "tfl.transpose"(%w, %order) : (!w, tensor<2xi32>) -> !w
          %0 = "tfl.fully_connected"(%x, %w, %none) : (!x, !w, none) -> !y
          %1 = "tfl.fully_connected"(%x, %same, %none) : (!x, !w, none) -> !y
          return %0, %1 : !y, !y
        }"#;
    let results = run_int8(text, "xnnpack", &[2000, 2]);
    assert_ne!(results[0], results[1]);
    assert_eq!(results[1], run_int8(text, "optimized", &[2000, 2])[1]);
}

/// Runs two steps within `max_memory`, which is too little for the plan without passes. Returns the last results.
pub(crate) fn run_in_little_memory(text: &str, arguments: &[Value], max_memory: u64) -> Vec<Value> {
    let entry = load(text);
    let mut options = Options::default();
    options.max_memory = max_memory;
    let mut as_written = entry.plan_observed(&options).unwrap().session();
    assert_eq!(as_written.run(arguments).unwrap_err().kind(), ErrorKind::Limit);
    let mut session = entry.plan(&options).unwrap().session();
    session.run(arguments).unwrap();
    session.run(arguments).unwrap().to_vec()
}

/// The buffer goes round a loop, into calls, and into a branch. For its large constant, `@put` is inlined only once.
#[test]
fn a_carried_value_is_updated_in_place() {
    let text = r#"
        func.func @main(%x: tensor<1xf32>) -> tensor<4xf32> {
          %zero = stablehlo.constant dense<0> : tensor<i32>
          %one = stablehlo.constant dense<1> : tensor<i32>
          %three = stablehlo.constant dense<3> : tensor<i32>
          %start = stablehlo.broadcast_in_dim %x, dims = [0] : (tensor<1xf32>) -> tensor<1000000xf32>
          %r:2 = stablehlo.while(%all = %start, %i = %zero) : tensor<1000000xf32>, tensor<i32> cond {
            %more = stablehlo.compare LT, %i, %three : (tensor<i32>, tensor<i32>) -> tensor<i1>
            stablehlo.return %more : tensor<i1>
          } do {
            %same = func.call @put(%all, %zero) : (tensor<1000000xf32>, tensor<i32>) -> tensor<1000000xf32>
            %next = func.call @put(%same, %i) : (tensor<1000000xf32>, tensor<i32>) -> tensor<1000000xf32>
            %j = stablehlo.add %i, %one : tensor<i32>
            stablehlo.return %next, %j : tensor<1000000xf32>, tensor<i32>
          }
          %head = stablehlo.slice %r#0 [0:4] : (tensor<1000000xf32>) -> tensor<4xf32>
          return %head : tensor<4xf32>
        }
        func.func private @put(%all: tensor<1000000xf32>, %i: tensor<i32>) -> tensor<1000000xf32> {
          %large = stablehlo.constant dense<0> : tensor<1100000xi8>
          %r = "stablehlo.case"(%i) ({
            stablehlo.return %all : tensor<1000000xf32>
          }, {
            %float = stablehlo.convert %i : (tensor<i32>) -> tensor<f32>
            %item = stablehlo.reshape %float : (tensor<f32>) -> tensor<1xf32>
            %new = stablehlo.dynamic_update_slice %all, %item, %i
              : (tensor<1000000xf32>, tensor<1xf32>, tensor<i32>) -> tensor<1000000xf32>
            stablehlo.return %new : tensor<1000000xf32>
          }) : (tensor<i32>) -> tensor<1000000xf32>
          return %r : tensor<1000000xf32>
        }"#;
    let results = run_in_little_memory(text, &[Tensor::from_slice(&[1], &[9f32]).unwrap().into()], 7 << 20);
    assert_eq!(*results[0].tensor().unwrap(), Tensor::from_slice(&[4], &[9f32, 1.0, 2.0, 9.0]).unwrap());
}

/// The variable is filled, and then two of its elements are set. A value that was read before keeps its own.
#[test]
fn a_variable_is_updated_in_place_unless_its_old_value_is_read_again() {
    let program = |shown: &str| {
        let update = |number: usize| {
            format!(
                r#"%at{number} = arith.constant dense<[{number}]> : tensor<1xi32>
                %old{number} = "tfl.read_variable"(%cache) : (!handle) -> !all
                %new{number} = "tfl.dynamic_update_slice"(%old{number}, %item, %at{number})
                  : (!all, tensor<1xf32>, tensor<1xi32>) -> !all
                "tfl.assign_variable"(%cache, %new{number}) : (!handle, !all) -> ()"#
            )
        };
        format!(
            r#"!handle = tensor<!tf_type.resource>
            !all = tensor<1000000xf32>
            func.func @main(%x: tensor<1xf32>) -> tensor<3xf32> {{
              %cache = "tfl.var_handle"() {{container = "", shared_name = "cache"}} : () -> !handle
              "tfl.assign_variable"(%cache, %x) : (!handle, tensor<1xf32>) -> ()
              %start = stablehlo.broadcast_in_dim %x, dims = [0] : (tensor<1xf32>) -> !all
              "tfl.assign_variable"(%cache, %start) : (!handle, !all) -> ()
              %item = stablehlo.negate %x : tensor<1xf32>
              {}
              {}
              %last = "tfl.read_variable"(%cache) : (!handle) -> !all
              %head = stablehlo.slice {shown} [0:3] : (!all) -> tensor<3xf32>
              return %head : tensor<3xf32>
            }}"#,
            update(0),
            update(1)
        )
    };
    let arguments = [Tensor::from_slice(&[1], &[9f32]).unwrap().into()];
    let results = run_in_little_memory(&program("%last"), &arguments, 6 << 20);
    assert_eq!(*results[0].tensor().unwrap(), Tensor::from_slice(&[3], &[-9f32, -9.0, 9.0]).unwrap());

    let mut session = load(&program("%old1")).plan(&Options::default()).unwrap().session();
    let results = session.run(&arguments).unwrap();
    assert_eq!(*results[0].tensor().unwrap(), Tensor::from_slice(&[3], &[-9f32, 9.0, 9.0]).unwrap());
}

#[test]
fn an_error_in_an_inlined_function_keeps_its_place() {
    let text = r#"func.func @main(%x: tensor<i32>) -> tensor<i32> {
          %0 = func.call @checked(%x) : (tensor<i32>) -> tensor<i32>
          return %0 : tensor<i32>
        }
        func.func private @checked(%x: tensor<i32>) -> tensor<i32> {
          check.expect_eq_const %x, dense<1> : tensor<i32>
          return %x : tensor<i32>
        }"#;
    let entry = load(text);
    let arguments = [Tensor::from_slice(&[], &[2i32]).unwrap().into()];
    let [found, expected] = [entry.plan(&Options::default()), entry.plan_observed(&Options::default())]
        .map(|plan| plan.unwrap().session().run(&arguments).unwrap_err().to_string());
    assert_eq!(found, expected);
    assert!(found.contains("f.mlir:6:"), "{found}");
}

/// The broadcast and the result together would pass the limit.
#[test]
fn a_broadcast_that_only_maps_read_is_not_built() {
    let text = "
        func.func @main(%x: tensor<f32>) -> tensor<4096x4096xi1> {
          %0 = stablehlo.broadcast_in_dim %x, dims = [] : (tensor<f32>) -> tensor<4096x4096xf32>
          %1 = stablehlo.compare EQ, %0, %0 : (tensor<4096x4096xf32>, tensor<4096x4096xf32>) -> tensor<4096x4096xi1>
          return %1 : tensor<4096x4096xi1>
        }";
    run_in_little_memory(text, &[Tensor::from_slice(&[], &[1f32]).unwrap().into()], 70 << 20);
}
