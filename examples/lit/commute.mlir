// Where a real test has its compiler, such as 'stablehlo-opt --canonicalize', this one has sed.
// Swapping the operands of an add is right, and swapping those of a subtract is caught.

// RUN: goldbit diff %s --strict --exact --pass "sed 's/add %%a, %%b/add %%b, %%a/'"
// RUN: ! goldbit diff %s --pass "sed 's/subtract %%0, %%b/subtract %%b, %%0/'" > %t
// RUN: grep 'main: different' %t

func.func @main(%a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.add %a, %b : tensor<4xf32>
  %1 = stablehlo.subtract %0, %b : tensor<4xf32>
  return %1 : tensor<4xf32>
}
