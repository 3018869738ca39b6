//! What the ops that use an argument ask of its values.

use std::collections::HashMap;
use std::sync::Arc;

use crate::Quantization;
use crate::ir::{Attribute, Function, Module, Op, Type, ValueId};

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Need {
    #[default]
    Any,
    NonZero,
    Positive,
    /// From 0 up to this bound.
    Below(i64),
    /// 0, 1, 2, …: a permutation, distinct axes, or sorted segments.
    Ascending,
    /// These values in turn, such as a shape.
    Exactly(Vec<i64>),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Domain {
    pub need: Need,
    /// The steps that a float is about to be rounded to.
    pub grid: Option<Arc<Quantization>>,
}

impl Domain {
    fn narrow(&mut self, other: Domain) {
        let strictness = |need: &Need| match need {
            Need::Any => (0, 0),
            Need::NonZero => (1, 0),
            Need::Positive => (2, 0),
            Need::Below(bound) => (3, -bound),
            Need::Ascending => (4, 0),
            Need::Exactly(_) => (5, 0),
        };
        if strictness(&other.need) > strictness(&self.need) {
            self.need = other.need;
        }
        self.grid = other.grid.or(self.grid.take());
    }
}

/// An op's name without dialect, case, underscores or version, so that one row serves `tfl.floor_div` and `tf.FloorDiv`.
fn stem(name: &str) -> String {
    let name = name.split_once('.').unwrap_or_default().1.replace('_', "").to_lowercase();
    let versionless = ["v2", "v3"].iter().find_map(|version| name.strip_suffix(version));
    versionless.unwrap_or(&name).into()
}

/// Ops whose first result holds the values of their first operand.
const CARRIERS: &[&str] = &[
    "reshape",
    "transpose",
    "squeeze",
    "expanddims",
    "cast",
    "convert",
    "identity",
    "broadcast",
    "broadcastto",
    "broadcastindim",
    "dynamicbroadcastindim",
    "slice",
    "stridedslice",
    "tile",
    "reverse",
    "dequantize",
    "quantize",
    "stats",
    "qcast",
    "dcast",
];

pub(crate) fn moves_values(op: &str) -> bool {
    CARRIERS.contains(&stem(op).as_str())
}

/// The domain of each input of `function`.
pub(super) fn of_arguments(module: &Module, function: &Function) -> Vec<Domain> {
    Finder { module, done: HashMap::new(), depth: 0 }.arguments(function)
}

struct Finder<'a> {
    module: &'a Module,
    done: HashMap<usize, Vec<Domain>>,
    depth: usize,
}

impl Finder<'_> {
    fn arguments(&mut self, function: &Function) -> Vec<Domain> {
        let mut ops = Vec::new();
        function.body.walk(&mut |op| ops.push(op));
        let mut domains = vec![Domain::default(); function.values.len()];
        // Users come after what they use, so one pass from the end sees every result's domain complete.
        for op in ops.into_iter().rev() {
            let (stem, callee) = (stem(&op.name), self.callee(op));
            let is_joined = matches!(stem.as_str(), "concatenate" | "concatenation" | "pack");
            for (position, operand) in op.operands.iter().enumerate() {
                let mut domain = callee.get(position).cloned().unwrap_or_default();
                if let Some(result) =
                    op.results.first().filter(|_| is_joined || (position == 0 && moves_values(&op.name)))
                {
                    domain.narrow(domains[result.0].clone());
                }
                let need = Use { function, op }.need(&stem, position).unwrap_or_default();
                domain.narrow(Domain { need, grid: grid(function, op, &stem).filter(|_| position == 0) });
                domains[operand.0].narrow(domain);
            }
        }
        function.arguments().iter().map(|argument| domains[argument.0].clone()).collect()
    }

    fn callee(&mut self, op: &Op) -> Vec<Domain> {
        let name =
            ["callee", "decomposition", "f", "_entry_function"].iter().find_map(|key| op.attributes.get(key)?.as_str());
        let Some(index) = name.and_then(|name| self.module.find(name)).filter(|_| self.depth < 16) else {
            return Vec::new();
        };
        if !self.done.contains_key(&index) {
            self.done.insert(index, Vec::new());
            self.depth += 1;
            let domains = self.arguments(&self.module.functions[index]);
            self.depth -= 1;
            self.done.insert(index, domains);
        }
        self.done[&index].clone()
    }
}

/// The steps that `op` rounds its first operand to.
fn grid(function: &Function, op: &Op, stem: &str) -> Option<Arc<Quantization>> {
    let float = |name| op.attributes.get(name).and_then(Attribute::as_float);
    let range = match stem {
        "quantize" | "uniformquantize" | "qcast" => return function.value(*op.results.first()?).ty.element()?.quant,
        "stats" => <[f64; 2]>::try_from(op.attributes.get("layerStats")?.to_floats()?).ok()?.into(),
        _ if stem.starts_with("fakequant") => (float("min")?, float("max")?),
        _ => return None,
    };
    let bits = ["bitsNum", "num_bits"].iter().find_map(|name| op.attributes.get(name)?.as_int()).unwrap_or(8);
    Quantization::covering(&[range], bits.try_into().ok()?, false, None).ok().map(Arc::new)
}

struct Use<'a> {
    function: &'a Function,
    op: &'a Op,
}

impl Use<'_> {
    fn ty(&self, value: Option<&ValueId>) -> Option<&Type> {
        Some(&self.function.value(*value?).ty)
    }

    fn dims(&self, value: Option<&ValueId>) -> Option<Vec<i64>> {
        Some(self.ty(value)?.as_tensor()?.dims.as_ref()?.iter().map(|size| size.unwrap_or(2) as i64).collect())
    }

    fn operand(&self, position: usize) -> Option<Vec<i64>> {
        self.dims(self.op.operands.get(position))
    }

    fn result(&self) -> Option<Vec<i64>> {
        self.dims(self.op.results.first())
    }

    /// Indices that are valid along every axis of a shape that has room for more than one.
    fn within(shape: Option<Vec<i64>>) -> Need {
        Need::Below(shape.into_iter().flatten().min().unwrap_or(1).max(1))
    }

    /// Combines the sizes of the result and of the first operand, axis by axis.
    fn growth(&self, combine: impl Fn(i64, i64) -> Vec<i64>) -> Option<Need> {
        Some(Need::Exactly(
            self.result()?.into_iter().zip(self.operand(0)?).flat_map(|(to, from)| combine(to, from)).collect(),
        ))
    }

    /// An order of the first operand's axes that gives the result's shape.
    fn permutation(&self) -> Option<Vec<i64>> {
        let mut unused: Vec<_> = self.operand(0)?.into_iter().zip(0..).collect();
        let take = |size| unused.iter().position(|axis| axis.0 == size).map(|position| unused.remove(position).1);
        self.result()?.into_iter().map(take).collect()
    }

    fn need(&self, stem: &str, position: usize) -> Option<Need> {
        let is_hlo = self.op.name.contains("hlo.");
        let element = self.ty(self.op.operands.get(position))?.element()?;
        let is_integer = element.dtype.is_integer() && element.quant.is_none();
        let stem = if self.op.name.starts_with("chlo.") { stem.trim_start_matches("broadcast") } else { stem };
        Some(match (stem, position) {
            ("div" | "divide" | "realdiv" | "floordiv" | "floormod" | "remainder" | "mod" | "truncatediv", 1)
            | ("reciprocal", 0) => Need::NonZero,
            ("sqrt" | "rsqrt" | "log" | "logplusone" | "log1p" | "pow" | "power", 0)
            | ("batchnorminference" | "fusedbatchnorm", 4) => Need::Positive,
            ("range", 2) => Need::Positive,
            _ if !is_integer => return None,
            ("pow" | "power", 1) => Need::Below(4),
            ("shiftleft" | "shiftrightlogical" | "shiftrightarithmetic" | "rightshift" | "leftshift", 1) => {
                Need::Below(element.dtype.bits().into())
            }
            ("gather", 1) if !is_hlo => {
                let (shape, axis) = (self.operand(0)?, self.op.attributes.get("axis").and_then(Attribute::as_int));
                axis.and_then(|axis| shape.get(axis.checked_rem_euclid(shape.len() as i64)? as usize))
                    .map_or(Use::within(self.operand(0)), |&size| Need::Below(size))
            }
            ("gather" | "dynamicgather" | "scatter", 1) if is_hlo => {
                let numbers = ["dimension_numbers", "scatter_dimension_numbers"]
                    .iter()
                    .find_map(|key| self.op.attributes.get(key)?.as_dict())?;
                let axes = ["start_index_map", "scatter_dims_to_operand_dims"]
                    .iter()
                    .find_map(|key| numbers.get(key)?.to_ints())?;
                let (shape, sizes) = (
                    self.operand(0)?,
                    self.op.attributes.get("slice_sizes").and_then(Attribute::to_ints).unwrap_or_default(),
                );
                let room = |axis: usize| {
                    Some(shape.get(axis)?.saturating_sub(sizes.get(axis).map_or(0, |size| (*size).max(1) - 1)))
                };
                Use::within(axes.into_iter().map(|axis| room(axis as usize)).collect())
            }
            ("gathernd" | "tensorscatteradd" | "tensorscatterupdate" | "torchindexselect" | "inplaceupdate", 1) => {
                Use::within(self.operand(0))
            }
            ("embeddinglookup", 0) => Need::Below(*self.operand(1)?.first()?),
            ("scatternd" | "sparsetodense", 0) => Use::within(self.result()),
            ("unsortedsegmentsum" | "unsortedsegmentprod" | "unsortedsegmentmax" | "unsortedsegmentmin", 1) => {
                Need::Below(*self.result()?.first()?)
            }
            ("unsortedsegmentsum" | "unsortedsegmentprod" | "unsortedsegmentmax" | "unsortedsegmentmin", 2) => {
                Need::Exactly(self.result()?.get(..1)?.into())
            }
            ("onehot", 0) | ("dynamicslice", 1..) | ("dynamicupdateslice" | "xladynamicupdateslice", 2..) => {
                Need::Below(4)
            }
            ("reshape" | "dynamicreshape" | "broadcastto" | "dynamicbroadcastindim" | "sparsetodense", 1)
            | (
                "fill"
                | "dynamiciota"
                | "transposeconv"
                | "conv3dtranspose"
                | "conv2dbackpropinput"
                | "randomuniform"
                | "randomstandardnormal",
                0,
            )
            | ("slice" | "scatternd" | "stridedslice" | "realdynamicslice", 2) => Need::Exactly(self.result()?),
            ("resizebilinear" | "resizenearestneighbor", 1) => Need::Exactly(self.result()?.get(1..3)?.into()),
            ("topk" | "onehot", 1) => Need::Exactly(vec![*self.result()?.last()?]),
            ("transpose", 1) => self.permutation().map_or(Need::Ascending, Need::Exactly),
            ("tile", 1) => self.growth(|to, from| vec![to / from.max(1)])?,
            ("pad" | "mirrorpad", 1) if !is_hlo => {
                self.growth(|to, from| vec![(to - from) / 2, to - from - (to - from) / 2])?
            }
            ("slice" | "stridedslice" | "realdynamicslice", 1) => Need::Below(1),
            ("stridedslice" | "realdynamicslice", 3) | ("spacetobatchnd" | "batchtospacend", 1) => {
                Need::Exactly(vec![1])
            }
            (
                "segmentsum" | "reverse" | "sum" | "mean" | "prod" | "min" | "max" | "any" | "all" | "argmax"
                | "argmin" | "cumsum" | "expanddims",
                1,
            )
            | ("reducemax" | "reducemin" | "reduceprod" | "reduceany" | "reduceall", 1)
            | ("split", 0)
            | ("splitv", 2) => Need::Ascending,
            _ => return None,
        })
    }
}
