// MLIR's own dialects and IREE's. No runtime here takes them, so each case follows the same program in StableHLO.

// case: arith_integers_in_stablehlo
// peer: xla
// input: [7, -7, 7, -128, 100, 6]
// input: [2, 2, -2, -3, 100, -3]
// input: [0, 1, 2, 7, 3, 4]
func.func @main(%a: tensor<6xi8>, %b: tensor<6xi8>, %n: tensor<6xi8>) -> (tensor<6xi8>, tensor<6xi8>, tensor<6xi8>, tensor<6xi8>, tensor<6xi8>, tensor<6xi8>, tensor<6xi8>, tensor<6xi8>, tensor<6xi8>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi8>, tensor<6xf32>, tensor<6xi32>, tensor<6xi32>, tensor<6xf32>, tensor<6xi16>, tensor<6xi16>, tensor<6xi1>, tensor<6xi8>) {
  %ua = stablehlo.bitcast_convert %a : (tensor<6xi8>) -> tensor<6xui8>
  %ub = stablehlo.bitcast_convert %b : (tensor<6xi8>) -> tensor<6xui8>
  %udivui = stablehlo.divide %ua, %ub : tensor<6xui8>
  %divui = stablehlo.bitcast_convert %udivui : (tensor<6xui8>) -> tensor<6xi8>
  %uremui = stablehlo.remainder %ua, %ub : tensor<6xui8>
  %remui = stablehlo.bitcast_convert %uremui : (tensor<6xui8>) -> tensor<6xi8>
  %umaxui = stablehlo.maximum %ua, %ub : tensor<6xui8>
  %maxui = stablehlo.bitcast_convert %umaxui : (tensor<6xui8>) -> tensor<6xi8>
  %uminui = stablehlo.minimum %ua, %ub : tensor<6xui8>
  %minui = stablehlo.bitcast_convert %uminui : (tensor<6xui8>) -> tensor<6xi8>
  %shli = stablehlo.shift_left %a, %n : tensor<6xi8>
  %shrsi = stablehlo.shift_right_arithmetic %a, %n : tensor<6xi8>
  %shrui = stablehlo.shift_right_logical %a, %n : tensor<6xi8>
  %sitofp = stablehlo.convert %a : (tensor<6xi8>) -> tensor<6xf32>
  %fb = stablehlo.convert %b : (tensor<6xi8>) -> tensor<6xf32>
  %ratio = stablehlo.divide %sitofp, %fb : tensor<6xf32>
  %fceil = stablehlo.ceil %ratio : tensor<6xf32>
  %ceil = stablehlo.convert %fceil : (tensor<6xf32>) -> tensor<6xi8>
  %ffloor = stablehlo.floor %ratio : tensor<6xf32>
  %floor = stablehlo.convert %ffloor : (tensor<6xf32>) -> tensor<6xi8>
  %eq = stablehlo.compare EQ, %a, %b : (tensor<6xi8>, tensor<6xi8>) -> tensor<6xi1>
  %ne = stablehlo.compare NE, %a, %b : (tensor<6xi8>, tensor<6xi8>) -> tensor<6xi1>
  %slt = stablehlo.compare LT, %a, %b : (tensor<6xi8>, tensor<6xi8>) -> tensor<6xi1>
  %sle = stablehlo.compare LE, %a, %b : (tensor<6xi8>, tensor<6xi8>) -> tensor<6xi1>
  %sgt = stablehlo.compare GT, %a, %b : (tensor<6xi8>, tensor<6xi8>) -> tensor<6xi1>
  %sge = stablehlo.compare GE, %a, %b : (tensor<6xi8>, tensor<6xi8>) -> tensor<6xi1>
  %ult = stablehlo.compare LT, %ua, %ub : (tensor<6xui8>, tensor<6xui8>) -> tensor<6xi1>
  %ule = stablehlo.compare LE, %ua, %ub : (tensor<6xui8>, tensor<6xui8>) -> tensor<6xi1>
  %ugt = stablehlo.compare GT, %ua, %ub : (tensor<6xui8>, tensor<6xui8>) -> tensor<6xi1>
  %uge = stablehlo.compare GE, %ua, %ub : (tensor<6xui8>, tensor<6xui8>) -> tensor<6xi1>
  %select = stablehlo.select %ult, %a, %b : tensor<6xi1>, tensor<6xi8>
  %extsi = stablehlo.convert %a : (tensor<6xi8>) -> tensor<6xi32>
  %extui = stablehlo.convert %ua : (tensor<6xui8>) -> tensor<6xi32>
  %uitofp = stablehlo.convert %ua : (tensor<6xui8>) -> tensor<6xf32>
  %index_cast = stablehlo.convert %a : (tensor<6xi8>) -> tensor<6xi16>
  %index_castui = stablehlo.convert %ua : (tensor<6xui8>) -> tensor<6xi16>
  %one = stablehlo.constant dense<1> : tensor<6xi8>
  %low = stablehlo.and %a, %one : tensor<6xi8>
  %odd = stablehlo.convert %low : (tensor<6xi8>) -> tensor<6xi1>
  %mask = stablehlo.negate %low : tensor<6xi8>
  return %divui, %remui, %maxui, %minui, %shli, %shrsi, %shrui, %ceil, %floor, %eq, %ne, %slt, %sle, %sgt, %sge, %ult, %ule, %ugt, %uge, %select, %sitofp, %extsi, %extui, %uitofp, %index_cast, %index_castui, %odd, %mask : tensor<6xi8>, tensor<6xi8>, tensor<6xi8>, tensor<6xi8>, tensor<6xi8>, tensor<6xi8>, tensor<6xi8>, tensor<6xi8>, tensor<6xi8>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi8>, tensor<6xf32>, tensor<6xi32>, tensor<6xi32>, tensor<6xf32>, tensor<6xi16>, tensor<6xi16>, tensor<6xi1>, tensor<6xi8>
}

// -----
// case: arith_integers
// like: arith_integers_in_stablehlo
func.func @main(%a: tensor<6xi8>, %b: tensor<6xi8>, %n: tensor<6xi8>) -> (tensor<6xi8>, tensor<6xi8>, tensor<6xi8>, tensor<6xi8>, tensor<6xi8>, tensor<6xi8>, tensor<6xi8>, tensor<6xi8>, tensor<6xi8>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi8>, tensor<6xf32>, tensor<6xi32>, tensor<6xi32>, tensor<6xf32>, tensor<6xi16>, tensor<6xi16>, tensor<6xi1>, tensor<6xi8>) {
  %divui = arith.divui %a, %b : tensor<6xi8>
  %remui = arith.remui %a, %b : tensor<6xi8>
  %maxui = arith.maxui %a, %b : tensor<6xi8>
  %minui = arith.minui %a, %b : tensor<6xi8>
  %shli = arith.shli %a, %n overflow<none> : tensor<6xi8>
  %shrsi = arith.shrsi %a, %n : tensor<6xi8>
  %shrui = arith.shrui %a, %n : tensor<6xi8>
  %ceil = arith.ceildivsi %a, %b : tensor<6xi8>
  %floor = arith.floordivsi %a, %b : tensor<6xi8>
  %eq = arith.cmpi eq, %a, %b : tensor<6xi8>
  %ne = arith.cmpi ne, %a, %b : tensor<6xi8>
  %slt = arith.cmpi slt, %a, %b : tensor<6xi8>
  %sle = arith.cmpi sle, %a, %b : tensor<6xi8>
  %sgt = arith.cmpi sgt, %a, %b : tensor<6xi8>
  %sge = arith.cmpi sge, %a, %b : tensor<6xi8>
  %ult = arith.cmpi ult, %a, %b : tensor<6xi8>
  %ule = arith.cmpi ule, %a, %b : tensor<6xi8>
  %ugt = arith.cmpi ugt, %a, %b : tensor<6xi8>
  %uge = arith.cmpi uge, %a, %b : tensor<6xi8>
  %select = arith.select %ult, %a, %b : tensor<6xi1>, tensor<6xi8>
  %sitofp = arith.sitofp %a : tensor<6xi8> to tensor<6xf32>
  %extsi = arith.extsi %a : tensor<6xi8> to tensor<6xi32>
  %extui = arith.extui %a : tensor<6xi8> to tensor<6xi32>
  %uitofp = arith.uitofp %a : tensor<6xi8> to tensor<6xf32>
  %index_cast_wide = arith.index_cast %a : tensor<6xi8> to tensor<6xindex>
  %index_cast = arith.index_cast %index_cast_wide : tensor<6xindex> to tensor<6xi16>
  %index_castui_wide = arith.index_castui %a : tensor<6xi8> to tensor<6xindex>
  %index_castui = arith.index_cast %index_castui_wide : tensor<6xindex> to tensor<6xi16>
  %odd = arith.trunci %a : tensor<6xi8> to tensor<6xi1>
  %mask = arith.extsi %odd : tensor<6xi1> to tensor<6xi8>
  return %divui, %remui, %maxui, %minui, %shli, %shrsi, %shrui, %ceil, %floor, %eq, %ne, %slt, %sle, %sgt, %sge, %ult, %ule, %ugt, %uge, %select, %sitofp, %extsi, %extui, %uitofp, %index_cast, %index_castui, %odd, %mask : tensor<6xi8>, tensor<6xi8>, tensor<6xi8>, tensor<6xi8>, tensor<6xi8>, tensor<6xi8>, tensor<6xi8>, tensor<6xi8>, tensor<6xi8>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi8>, tensor<6xf32>, tensor<6xi32>, tensor<6xi32>, tensor<6xf32>, tensor<6xi16>, tensor<6xi16>, tensor<6xi1>, tensor<6xi8>
}

// -----
// case: arith_floats_in_stablehlo
// peer: xla
// input: [1, 2, 3, nan, -0.0, inf]
// input: [2, 2, 1, 1, 0, nan]
// input: [0.1, 200.7, 3.5, 255, 0, 127.9]
func.func @main(%a: tensor<6xf32>, %b: tensor<6xf32>, %c: tensor<6xf32>) -> (tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xf64>, tensor<6xf16>, tensor<6xi32>, tensor<6xi8>, tensor<6xf32>, tensor<6xi32>) {
  %eq = stablehlo.compare EQ, %a, %b : (tensor<6xf32>, tensor<6xf32>) -> tensor<6xi1>
  %gt = stablehlo.compare GT, %a, %b : (tensor<6xf32>, tensor<6xf32>) -> tensor<6xi1>
  %ge = stablehlo.compare GE, %a, %b : (tensor<6xf32>, tensor<6xf32>) -> tensor<6xi1>
  %lt = stablehlo.compare LT, %a, %b : (tensor<6xf32>, tensor<6xf32>) -> tensor<6xi1>
  %le = stablehlo.compare LE, %a, %b : (tensor<6xf32>, tensor<6xf32>) -> tensor<6xi1>
  %ne = stablehlo.compare NE, %a, %b : (tensor<6xf32>, tensor<6xf32>) -> tensor<6xi1>
  %one = stablehlo.or %lt, %gt : tensor<6xi1>
  %ord = stablehlo.or %le, %gt : tensor<6xi1>
  %ueq = stablehlo.not %one : tensor<6xi1>
  %ugt = stablehlo.not %le : tensor<6xi1>
  %uge = stablehlo.not %lt : tensor<6xi1>
  %ult = stablehlo.not %ge : tensor<6xi1>
  %ule = stablehlo.not %gt : tensor<6xi1>
  %uno = stablehlo.not %ord : tensor<6xi1>
  %extf = stablehlo.convert %c : (tensor<6xf32>) -> tensor<6xf64>
  %truncf = stablehlo.convert %c : (tensor<6xf32>) -> tensor<6xf16>
  %fptosi = stablehlo.convert %c : (tensor<6xf32>) -> tensor<6xi32>
  %unsigned = stablehlo.convert %c : (tensor<6xf32>) -> tensor<6xui8>
  %fptoui = stablehlo.bitcast_convert %unsigned : (tensor<6xui8>) -> tensor<6xi8>
  %negf = stablehlo.negate %c : tensor<6xf32>
  %bits = stablehlo.bitcast_convert %c : (tensor<6xf32>) -> tensor<6xi32>
  return %eq, %gt, %ge, %lt, %le, %ne, %one, %ord, %ueq, %ugt, %uge, %ult, %ule, %uno, %extf, %truncf, %fptosi, %fptoui, %negf, %bits : tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xf64>, tensor<6xf16>, tensor<6xi32>, tensor<6xi8>, tensor<6xf32>, tensor<6xi32>
}

// -----
// case: arith_floats
// like: arith_floats_in_stablehlo
func.func @main(%a: tensor<6xf32>, %b: tensor<6xf32>, %c: tensor<6xf32>) -> (tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xf64>, tensor<6xf16>, tensor<6xi32>, tensor<6xi8>, tensor<6xf32>, tensor<6xi32>) {
  %eq = arith.cmpf oeq, %a, %b : tensor<6xf32>
  %gt = arith.cmpf ogt, %a, %b : tensor<6xf32>
  %ge = arith.cmpf oge, %a, %b : tensor<6xf32>
  %lt = arith.cmpf olt, %a, %b : tensor<6xf32>
  %le = arith.cmpf ole, %a, %b : tensor<6xf32>
  %ne = arith.cmpf une, %a, %b : tensor<6xf32>
  %one = arith.cmpf one, %a, %b : tensor<6xf32>
  %ord = arith.cmpf ord, %a, %b : tensor<6xf32>
  %ueq = arith.cmpf ueq, %a, %b : tensor<6xf32>
  %ugt = arith.cmpf ugt, %a, %b : tensor<6xf32>
  %uge = arith.cmpf uge, %a, %b : tensor<6xf32>
  %ult = arith.cmpf ult, %a, %b : tensor<6xf32>
  %ule = arith.cmpf ule, %a, %b : tensor<6xf32>
  %uno = arith.cmpf uno, %a, %b : tensor<6xf32>
  %extf = arith.extf %c : tensor<6xf32> to tensor<6xf64>
  %truncf = arith.truncf %c : tensor<6xf32> to tensor<6xf16>
  %fptosi = arith.fptosi %c : tensor<6xf32> to tensor<6xi32>
  %fptoui = arith.fptoui %c : tensor<6xf32> to tensor<6xi8>
  %negf = arith.negf %c fastmath<none> : tensor<6xf32>
  %bits = arith.bitcast %c : tensor<6xf32> to tensor<6xi32>
  return %eq, %gt, %ge, %lt, %le, %ne, %one, %ord, %ueq, %ugt, %uge, %ult, %ule, %uno, %extf, %truncf, %fptosi, %fptoui, %negf, %bits : tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xf64>, tensor<6xf16>, tensor<6xi32>, tensor<6xi8>, tensor<6xf32>, tensor<6xi32>
}

// -----
// case: shapes_in_stablehlo
// peer: xla
func.func @main(%a: tensor<2x3xf32>, %b: tensor<3xf32>) -> (tensor<2x3xf32>, tensor<7xi32>, tensor<3xi1>) {
  %0 = stablehlo.broadcast_in_dim %b, dims = [1] : (tensor<3xf32>) -> tensor<2x3xf32>
  %sum = stablehlo.add %a, %0 : tensor<2x3xf32>
  %sizes = stablehlo.constant dense<[6, 2, 3, 2, 13, 3, 2]> : tensor<7xi32>
  %facts = stablehlo.constant dense<[true, false, false]> : tensor<3xi1>
  return %sum, %sizes, %facts : tensor<2x3xf32>, tensor<7xi32>, tensor<3xi1>
}

// -----
// case: shapes
// like: shapes_in_stablehlo
func.func @main(%a: tensor<2x3xf32>, %b: tensor<3xf32>) -> (tensor<2x3xf32>, tensor<7xi32>, tensor<3xi1>) {
  %x = tensor.cast %a : tensor<2x3xf32> to tensor<?x?xf32>
  %sa = shape.shape_of %x : tensor<?x?xf32> -> tensor<2xindex>
  %sb = shape.shape_of %b : tensor<3xf32> -> tensor<1xindex>
  %known = shape.const_shape [2, 3] : tensor<2xindex>
  %other = shape.const_shape [4] : tensor<1xindex>
  %fits = shape.is_broadcastable %sa, %sb : tensor<2xindex>, tensor<1xindex>
  %fits_other = shape.is_broadcastable %sa, %other : tensor<2xindex>, tensor<1xindex>
  %same = shape.shape_eq %sa, %sb : tensor<2xindex>, tensor<1xindex>
  cf.assert %fits, "the shapes must fit"
  %w0 = shape.cstr_broadcastable %sa, %sb : tensor<2xindex>, tensor<1xindex>
  %w1 = shape.cstr_eq %sa, %known : tensor<2xindex>, tensor<2xindex>
  %w2 = shape.cstr_require %fits, "the shapes must fit"
  %w3 = shape.const_witness true
  %w = shape.assuming_all %w0, %w1, %w2, %w3
  %dynamic = shape.assuming %w -> (tensor<?x?xf32>) {
    %both = shape.broadcast %sa, %sb : tensor<2xindex>, tensor<1xindex> -> tensor<2xindex>
    %any = shape.any %both, %known : tensor<2xindex>, tensor<2xindex> -> tensor<2xindex>
    %extents = shape.to_extent_tensor %any : tensor<2xindex> -> tensor<2xindex>
    %0 = stablehlo.dynamic_broadcast_in_dim %b, %extents, dims = [1] : (tensor<3xf32>, tensor<2xindex>) -> tensor<?x?xf32>
    %1 = stablehlo.add %x, %0 : tensor<?x?xf32>
    shape.assuming_yield %1 : tensor<?x?xf32>
  }
  %sum = tensor.cast %dynamic : tensor<?x?xf32> to tensor<2x3xf32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = shape.num_elements %sa : tensor<2xindex> -> index
  %rank = shape.rank %sa : tensor<2xindex> -> index
  %columns = shape.get_extent %sa, %c1 : tensor<2xindex>, index -> index
  %rows = shape.dim %x, %c0 : tensor<?x?xf32>, index -> index
  %twelve = shape.mul %count, %rows : index, index -> index
  %size = shape.index_to_size %twelve
  %one = shape.const_size 1
  %more = shape.add %size, %one : !shape.size, !shape.size -> !shape.size
  %thirteen = shape.size_to_index %more : !shape.size
  %dim = tensor.dim %x, %c1 : tensor<?x?xf32>
  %axes = tensor.rank %x : tensor<?x?xf32>
  %all = tensor.from_elements %count, %rank, %columns, %rows, %thirteen, %dim, %axes : tensor<7xindex>
  %sizes = arith.index_cast %all : tensor<7xindex> to tensor<7xi32>
  %facts = tensor.from_elements %fits, %fits_other, %same : tensor<3xi1>
  return %sum, %sizes, %facts : tensor<2x3xf32>, tensor<7xi32>, tensor<3xi1>
}

// -----
// case: tensors_in_stablehlo
// peer: xla
func.func @main(%a: tensor<2x3xf32>) -> (tensor<3x2xf32>, tensor<3x2xf32>) {
  %0 = stablehlo.slice %a [1:2, 2:3] : (tensor<2x3xf32>) -> tensor<1x1xf32>
  %splat = stablehlo.broadcast_in_dim %0, dims = [0, 1] : (tensor<1x1xf32>) -> tensor<3x2xf32>
  %c0 = stablehlo.constant dense<0> : tensor<i32>
  %c1 = stablehlo.constant dense<1> : tensor<i32>
  %put = stablehlo.dynamic_update_slice %a, %0, %c0, %c1 : (tensor<2x3xf32>, tensor<1x1xf32>, tensor<i32>, tensor<i32>) -> tensor<2x3xf32>
  %turned = stablehlo.reshape %put : (tensor<2x3xf32>) -> tensor<3x2xf32>
  return %splat, %turned : tensor<3x2xf32>, tensor<3x2xf32>
}

// -----
// case: tensors
// like: tensors_in_stablehlo
func.func @main(%a: tensor<2x3xf32>) -> (tensor<3x2xf32>, tensor<3x2xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %item = tensor.extract %a[%c1, %c2] : tensor<2x3xf32>
  %splat = tensor.splat %item : tensor<3x2xf32>
  %put = tensor.insert %item into %a[%c0, %c1] : tensor<2x3xf32>
  %flat = tensor.collapse_shape %put [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
  %tall = tensor.expand_shape %flat [[0, 1]] output_shape [6, %c1] : tensor<6xf32> into tensor<6x?xf32>
  %like = tensor.empty(%c2) : tensor<3x?xf32>
  %shape = shape.shape_of %like : tensor<3x?xf32> -> tensor<2xindex>
  %turned = tensor.reshape %tall(%shape) : (tensor<6x?xf32>, tensor<2xindex>) -> tensor<3x2xf32>
  return %splat, %turned : tensor<3x2xf32>, tensor<3x2xf32>
}

// -----
// case: scf_in_stablehlo
// peer: xla
func.func @main(%a: tensor<3xi32>) -> (tensor<3xi32>, tensor<3xi32>, tensor<3xi32>) {
  %k4 = stablehlo.constant dense<4> : tensor<3xi32>
  %k8 = stablehlo.constant dense<8> : tensor<3xi32>
  %counted = stablehlo.multiply %a, %k4 : tensor<3xi32>
  %doubled = stablehlo.multiply %a, %k8 : tensor<3xi32>
  %chosen = stablehlo.negate %a : tensor<3xi32>
  return %counted, %doubled, %chosen : tensor<3xi32>, tensor<3xi32>, tensor<3xi32>
}

// -----
// case: scf
// like: scf_in_stablehlo
func.func @main(%a: tensor<3xi32>) -> (tensor<3xi32>, tensor<3xi32>, tensor<3xi32>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c7 = arith.constant 7 : index
  %counted = scf.for %i = %c1 to %c7 step %c2 iter_args(%sum = %a) -> (tensor<3xi32>) {
    %next = stablehlo.add %sum, %a : tensor<3xi32>
    scf.yield %next : tensor<3xi32>
  }
  %doubled, %last = scf.while (%n = %c1, %x = %a) : (index, tensor<3xi32>) -> (tensor<3xi32>, index) {
    %more = arith.cmpi slt, %n, %c7 : index
    scf.condition(%more) %x, %n : tensor<3xi32>, index
  } do {
  ^bb0(%x: tensor<3xi32>, %n: index):
    %twice = arith.muli %n, %c2 : index
    %y = stablehlo.add %x, %x : tensor<3xi32>
    scf.yield %twice, %y : index, tensor<3xi32>
  }
  %past = arith.cmpi sgt, %last, %c7 : index
  %short = arith.cmpi slt, %last, %c7 : index
  scf.if %short {
    cf.assert %past, "this branch is not taken"
  }
  %chosen = scf.if %past -> (tensor<3xi32>) {
    %0 = scf.index_switch %last -> tensor<3xi32>
    case 7 {
      scf.yield %a : tensor<3xi32>
    }
    case 8 {
      %1 = scf.execute_region -> tensor<3xi32> {
        %2 = stablehlo.negate %a : tensor<3xi32>
        scf.yield %2 : tensor<3xi32>
      }
      scf.yield %1 : tensor<3xi32>
    }
    default {
      scf.yield %doubled : tensor<3xi32>
    }
    scf.yield %0 : tensor<3xi32>
  } else {
    scf.yield %a : tensor<3xi32>
  }
  return %counted, %doubled, %chosen : tensor<3xi32>, tensor<3xi32>, tensor<3xi32>
}

// -----
// case: constraint_fails
// error: 2 do not broadcast
func.func @main(%a: tensor<2xf32>, %b: tensor<3xf32>) -> tensor<2xf32> {
  %sa = shape.shape_of %a : tensor<2xf32> -> tensor<1xindex>
  %sb = shape.shape_of %b : tensor<3xf32> -> tensor<1xindex>
  %w = shape.cstr_broadcastable %sa, %sb : tensor<1xindex>, tensor<1xindex>
  return %a : tensor<2xf32>
}

// -----
// case: index_outside
// error: 2 outside the shape
func.func @main(%a: tensor<2xf32>) -> f32 {
  %c2 = arith.constant 2 : index
  %0 = tensor.extract %a[%c2] : tensor<2xf32>
  return %0 : f32
}

// -----
// case: iree_checks
// check: 0
func.func @test() {
  %a = util.unfoldable_constant dense<[100.0, 1.0]> : tensor<2xf32>
  check.expect_almost_eq_const(%a, dense<[101.0, 1.0]> : tensor<2xf32>, atol 0.0, rtol 0.01) : tensor<2xf32>
  check.expect_almost_eq(%a, %a, atol 0.0) : tensor<2xf32>
  interpreter.print %a : tensor<2xf32>
  %open = flow.tensor.dynamic_constant dense<[1, 2]> : tensor<2xi32> -> tensor<?xi32>
  %b = tensor.cast %open : tensor<?xi32> to tensor<2xi32>
  check.expect_eq_const(%b, dense<[1, 2]> : tensor<2xi32>) : tensor<2xi32>
  check.expect_all_true(%b) : tensor<2xi32>
  %one = util.unfoldable_constant 1 : i32
  %zero = util.unfoldable_constant 0 : i32
  check.expect_true(%one) : i32
  check.expect_false(%zero) : i32
  return
}

// -----
// case: iree_past_the_tolerance
// check: 1
func.func @test() {
  %a = util.unfoldable_constant dense<[100.0, 1.0]> : tensor<2xf32>
  check.expect_almost_eq_const(%a, dense<[101.0, 1.0]> : tensor<2xf32>, atol 0.0, rtol 0.009) : tensor<2xf32>
  return
}

// -----
// case: iree_not_all_true
// check: 1
func.func @test() {
  %a = util.unfoldable_constant dense<[1, 0]> : tensor<2xi32>
  check.expect_all_true(%a) : tensor<2xi32>
  return
}

// -----
// case: negation
// peer: xla
func.func @main(%a: tensor<2xf32>) -> tensor<2xf32> {
  %0 = stablehlo.negate %a : tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----
// case: beside_foreign_syntax
// like: negation
memref.global "private" constant @table : memref<2xf32> = dense<1.0>
ml_program.global private mutable @count(dense<0> : tensor<i32>)
  : tensor<i32>
func.func @foreign(%a: tensor<2xf32>) -> tensor<2xf32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%a : tensor<2xf32>) {
  ^bb0(%x: f32):  // }
    linalg.yield %x : f32
  } -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
func.func @main(%a: tensor<2xf32>) -> tensor<2xf32> {
  %0 = stablehlo.negate %a : tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----
// case: reaches_foreign_syntax
// error: 3 linalg.generic
memref.global "private" constant @table : memref<2xf32> = dense<1.0>
ml_program.global private mutable @count(dense<0> : tensor<i32>)
  : tensor<i32>
func.func @foreign(%a: tensor<2xf32>) -> tensor<2xf32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%a : tensor<2xf32>) {
  ^bb0(%x: f32):  // }
    linalg.yield %x : f32
  } -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
func.func @main(%a: tensor<2xf32>) -> tensor<2xf32> {
  %0 = call @foreign(%a) : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----
// case: func_ops_without_their_dialect
// error: 3 func.constant
func.func private @nothing() {
  return
}
func.func @main(%a: tensor<2xf32>) -> tensor<2xf32> {
  %f = constant @nothing : () -> ()
  call_indirect %f() : () -> ()
  return %a : tensor<2xf32>
}

// -----
// case: assertion_after_foreign_syntax
// check: 3
memref.global "private" constant @table : memref<2xf32> = dense<1.0>
ml_program.global private mutable @count(dense<0> : tensor<i32>)
  : tensor<i32>
func.func @foreign() -> tensor<2xf32> {
  %a = stablehlo.constant dense<1.0> : tensor<2xf32>
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%a : tensor<2xf32>) {
  ^bb0(%x: f32):  // }
    linalg.yield %x : f32
  } -> tensor<2xf32>
  check.expect_eq %0, %a : tensor<2xf32>
  return %0 : tensor<2xf32>
}
func.func @passes() {
  %a = stablehlo.constant dense<1.0> : tensor<f32>
  check.expect_eq %a, %a : tensor<f32>
  return
}

// -----
// case: hlo_text
// error: 2 lowered.as_text()
HloModule negation

ENTRY main {
  a = f32[2] parameter(0)
  ROOT b = f32[2] negate(a)
}

// -----
// case: branch_between_blocks
// error: 3 branches between blocks are not supported
func.func @main(%a: tensor<2xf32>) -> tensor<2xf32> {
  cf.br ^next(%a : tensor<2xf32>)
^next(%b: tensor<2xf32>):
  return %b : tensor<2xf32>
}
