//! A row of the op table.

use super::{AttributeNames, DomainFn, Numerics, Prepare, Record, Step, Unimplemented};
use crate::Result;
use crate::eval::AnyRule;

/// Checks an op, declares its results, does all one-time work, and returns the step to run.
pub(crate) type PrepareFn = fn(&mut Prepare) -> Result<Step>;

/// What the evaluator needs to know of an op, above all to run it in the float and simulated modes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// The modes give it dequantized operands, and ask for float results.
    Compute,
    /// Ends a block. It is never prepared.
    Terminator,
    /// Its results are made in their declared types, and converted for the mode.
    Constant,
    /// Quantize, dequantize or requantize: in the modes only the conversions around it remain.
    Quantize,
    /// Passes its first operand through in float mode.
    FakeQuant,
    /// Records a range. Its `prepare` looks at the mode itself.
    Stats,
    /// Sees stored integers, so it always runs on its declared types.
    Storage,
}

pub(crate) struct OpDef {
    pub name: &'static str,
    pub prepare: PrepareFn,
    pub attributes: AttributeNames,
    pub checks_attributes: bool,
    pub role: Role,
    pub numerics: Numerics,
    pub domain: DomainFn,
    pub loops: bool,
    pub general: bool,
    pub assigns: bool,
    pub replaces: bool,
    pub strided: bool,
    pub viewing: Viewing,
    pub state: &'static [usize],
    pub constants_are_state: bool,
    pub bias: Option<[usize; 3]>,
    pub rules: &'static [&'static dyn AnyRule],
}

/// Which views an op reads.
///
/// With some types it first converts or scans all of the source. It then takes only a view of a good share of that.
#[derive(Clone, Copy)]
pub(crate) enum Viewing {
    Never,
    /// Those of its second operand, if all its tensors are f32.
    F32Weights,
    /// It goes over the source unless all its tensors are f32.
    F32,
    /// It goes over the source if a type is quantized.
    Unquantized,
    /// It always goes over the source.
    Scanned,
}

impl OpDef {
    /// An op that is prepared once the shapes of its operands are known: when planning, or else at run time.
    pub const fn new(name: &'static str, prepare: PrepareFn) -> OpDef {
        OpDef {
            name,
            prepare,
            attributes: AttributeNames::NONE,
            checks_attributes: false,
            role: Role::Compute,
            numerics: Numerics::Rounded,
            domain: |_| None,
            loops: false,
            general: false,
            assigns: false,
            replaces: false,
            strided: false,
            viewing: Viewing::Never,
            state: &[],
            constants_are_state: true,
            bias: None,
            rules: &[],
        }
    }

    /// An op that takes values of any kind and shape, such as a call, a loop or a read of a variable.
    /// It is prepared when planning, from declared types, and the modes leave it alone.
    pub const fn general(name: &'static str, prepare: PrepareFn) -> OpDef {
        OpDef { general: true, ..OpDef::new(name, prepare) }
    }

    pub const fn terminator(name: &'static str) -> OpDef {
        OpDef::general(name, |_| Ok(Step::forward([]))).role(Role::Terminator)
    }

    /// The attributes that `prepare` may read.
    pub const fn reads(mut self, names: &'static [&'static str]) -> OpDef {
        self.attributes.read = names;
        self
    }

    /// As [`OpDef::reads`], for attributes that have named fields.
    pub const fn records(mut self, records: &'static [Record]) -> OpDef {
        self.attributes.records = records;
        self
    }

    /// The attributes that cannot change a result: hints, and what the types already say.
    pub const fn harmless(mut self, names: &'static [&'static str]) -> OpDef {
        self.attributes.harmless = names;
        self
    }

    /// The attributes that are refused as unsupported, unless they have their defaults.
    pub const fn unimplemented(mut self, attributes: &'static [Unimplemented]) -> OpDef {
        self.attributes.unimplemented = attributes;
        self
    }

    /// The op stands for another, which decides its attributes. Unless any will do, `prepare` checks them with
    /// [`Prepare::check_attributes`].
    pub const fn checks_attributes(self) -> OpDef {
        OpDef { checks_attributes: true, ..self }
    }

    /// The op changes a resource variable, so one call can differ from the next.
    pub const fn assigns(self) -> OpDef {
        OpDef { assigns: true, ..self }
    }

    /// As [`OpDef::assigns`], for an op whose second operand becomes the value of the variable in its first.
    pub const fn replaces(self) -> OpDef {
        OpDef { assigns: true, replaces: true, ..self }
    }

    /// Whether the op carries anything from one call to the next.
    pub fn is_stateful(&self) -> bool {
        self.assigns || !self.state.is_empty()
    }

    pub const fn role(self, role: Role) -> OpDef {
        OpDef { role, ..self }
    }

    pub const fn numerics(self, numerics: Numerics) -> OpDef {
        OpDef { numerics, ..self }
    }

    /// What the op asks of its operands, when they are drawn.
    pub const fn domain(self, domain: DomainFn) -> OpDef {
        OpDef { domain, ..self }
    }

    /// The op repeats a body for as long as a condition holds, which is its first region if it has regions.
    pub const fn loops(self) -> OpDef {
        OpDef { loops: true, ..self }
    }

    /// The op reads every operand through [`Prepare::stored_shape`], so a broadcast before it need not be built.
    pub const fn strided(self) -> OpDef {
        OpDef { strided: true, ..self }
    }

    /// On these types the op reads every operand through [`Prepare::start`] and [`Prepare::strides`], so the
    /// transposes, slices and reshapes before it need not be built.
    pub const fn viewing(self, viewing: Viewing) -> OpDef {
        OpDef { viewing, ..self }
    }

    /// The operands that the op updates. Its step has one more output for each that is present, of the same type.
    pub const fn state(self, operands: &'static [usize]) -> OpDef {
        OpDef { state: operands, ..self }
    }

    /// As [`OpDef::state`], but only a flatbuffer's variable tensors are updated, and constants keep their values.
    pub const fn variables(self, operands: &'static [usize]) -> OpDef {
        OpDef { state: operands, constants_are_state: false, ..self }
    }

    /// The positions from which the modes find the scale of a plain integer bias.
    pub const fn bias(self, input: usize, weights: usize, bias: usize) -> OpDef {
        OpDef { bias: Some([input, weights, bias]), ..self }
    }

    /// Every rule of a profile that the op may read.
    pub const fn rules(self, rules: &'static [&'static dyn AnyRule]) -> OpDef {
        OpDef { rules, ..self }
    }
}
