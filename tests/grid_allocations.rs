//! A loop of collectives allocates nothing. Each device has a thread, so the count is that of the whole process, and
//! this file has one test.

use std::alloc::System;

use goldbit::{Options, Program, Tensor};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// Every device ends each iteration with the greatest of their rows.
const PROGRAM: &str = r#"
    !row = tensor<3xf32>
    !all = tensor<9xf32>
    func.func @main(%a: !row, %b: !row, %c: !row, %steps: tensor<i32>) -> !row {
      %0:3 = "interpreter.run_parallel"(%a, %steps, %b, %steps, %c, %steps)
        {programs = [[@device], [@device], [@device]]}
        : (!row, tensor<i32>, !row, tensor<i32>, !row, tensor<i32>) -> (!row, !row, !row)
      return %0#2 : !row
    }
    func.func private @device(%first: !row, %steps: tensor<i32>) -> !row {
      %zero = stablehlo.constant dense<0> : tensor<i32>
      %one = stablehlo.constant dense<1> : tensor<i32>
      %r:2 = stablehlo.while(%i = %zero, %x = %first) : tensor<i32>, !row cond {
        %more = stablehlo.compare LT, %i, %steps : (tensor<i32>, tensor<i32>) -> tensor<i1>
        stablehlo.return %more : tensor<i1>
      } do {
        %greatest = "stablehlo.all_reduce"(%x) ({ ^bb0(%p: tensor<f32>, %q: tensor<f32>):
          %s = stablehlo.maximum %p, %q : tensor<f32>
          stablehlo.return %s : tensor<f32>
        }) {replica_groups = dense<[[0, 1, 2]]> : tensor<1x3xi64>} : (!row) -> !row
        %gathered = "stablehlo.all_gather"(%greatest)
          {all_gather_dim = 0 : i64, replica_groups = dense<[[2, 0, 1]]> : tensor<1x3xi64>} : (!row) -> !all
        %share = "stablehlo.reduce_scatter"(%gathered) ({ ^bb0(%p: tensor<f32>, %q: tensor<f32>):
          stablehlo.return %q : tensor<f32>
        }) {scatter_dimension = 0 : i64, replica_groups = dense<[[0, 1, 2]]> : tensor<1x3xi64>} : (!all) -> !row
        %passed = "stablehlo.collective_permute"(%share)
          {source_target_pairs = dense<[[0, 1], [1, 2]]> : tensor<2x2xi64>} : (!row) -> !row
        %mixed = "stablehlo.all_to_all"(%passed) {split_dimension = 0 : i64, concat_dimension = 0 : i64,
          split_count = 3 : i64, replica_groups = dense<[[0, 1, 2]]> : tensor<1x3xi64>} : (!row) -> !row
        %back = "stablehlo.all_to_all"(%mixed) {split_dimension = 0 : i64, concat_dimension = 0 : i64,
          split_count = 3 : i64, replica_groups = dense<[[0, 1, 2]]> : tensor<1x3xi64>} : (!row) -> !row
        %y = "stablehlo.collective_broadcast"(%back) {replica_groups = dense<[[1, 0, 2]]> : tensor<1x3xi64>}
          : (!row) -> !row
        %next = stablehlo.add %i, %one : tensor<i32>
        stablehlo.return %next, %y : tensor<i32>, !row
      }
      return %r#1 : !row
    }"#;

#[test]
fn more_iterations_of_collectives_allocate_no_more() {
    let program = Program::from_bytes("grid.mlir", PROGRAM.as_bytes()).unwrap();
    let mut session = program.function(None).unwrap().plan(&Options::default()).unwrap().session();
    let row = |values: [f32; 3]| Tensor::from_slice(&[3], &values).unwrap();
    let [_, few, many] = [20, 20, 220].map(|steps: i32| {
        let steps = Tensor::from_slice(&[], &[steps]).unwrap();
        let arguments = [row([1.0, 8.0, 3.0]), row([4.0, 5.0, 6.0]), row([7.0, 2.0, 0.0]), steps].map(Into::into);
        let region = Region::new(ALLOCATOR);
        let results = session.run(&arguments).unwrap();
        let change = region.change();
        assert_eq!(*results[0].tensor().unwrap(), row([7.0, 8.0, 6.0]));
        change.allocations + change.reallocations
    });
    assert!(few > 0);
    // What it takes to start the threads varies by a few. One allocation in an iteration would make 200.
    assert!(many < few + 50, "{few} and {many}");
}
