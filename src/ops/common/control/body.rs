//! What a control op runs: one of its regions, or a function.

use std::sync::Arc;

use kernels::reused::Reused;

use super::check_types;
use crate::error::invalid;
use crate::eval::op::{Prepare, Target};
use crate::eval::{Callee, Context, Fork};
use crate::ir::{Function, Module, Type, ValueId};
use crate::{Result, Value};

pub(in crate::ops) struct Body {
    pub target: Target,
    /// What messages call it.
    name: String,
    pub inputs: Vec<Type>,
    pub results: Vec<Type>,
}

impl Body {
    pub fn region(op: &Prepare, index: usize) -> Result<Body> {
        let block = op.region(index)?;
        let types = |values: &[ValueId]| values.iter().map(|&value| op.type_of(value)).collect();
        let inputs = types(&block.arguments);
        let results = types(block.returned());
        Ok(Body { target: Target::Region(index), name: format!("region {index}"), inputs, results })
    }

    pub fn regions(op: &Prepare) -> Result<Vec<Body>> {
        (0..op.ir().regions.len()).map(|index| Body::region(op, index)).collect()
    }

    /// The function of the op's module that is called `name`.
    pub fn function(op: &Prepare, name: &str) -> Result<Body> {
        let (callee, function) = op.function_named(name)?;
        Ok(Body::calling(op, callee, function))
    }

    /// The function that the op's `attribute` names.
    pub fn named_by(op: &Prepare, attribute: &str) -> Result<Body> {
        Body::function(op, op.attr(attribute)?)
    }

    /// A function of a module that the op carries.
    pub fn embedded(op: &Prepare, module: &Arc<Module>, index: usize) -> Body {
        Body::calling(op, op.embedded_callee(module.clone(), index), &module.functions[index])
    }

    fn calling(op: &Prepare, callee: Callee, function: &Function) -> Body {
        let in_mode = |ty: &Type| op.mode().typed(ty);
        Body {
            target: Target::Function(callee),
            name: format!("@{}", function.name),
            inputs: function.inputs.iter().map(in_mode).collect(),
            results: function.results.iter().map(in_mode).collect(),
        }
    }

    /// Checks that values of these types can be passed in.
    pub fn check_inputs(&self, op: &Prepare, passed: &[Type]) -> Result<()> {
        check_types(op, &format!("the arguments of {}", self.name), passed, &self.inputs)
    }

    /// Checks that what comes out has these types.
    pub fn check_results(&self, op: &Prepare, expected: &[Type]) -> Result<()> {
        check_types(op, &format!("the results of {}", self.name), &self.results, expected)
    }

    pub fn run(&self, context: &mut Context, arguments: &[Value]) -> Result<Reused<Value>> {
        context.collect_values(|context, values| {
            values.extend_from_slice(arguments);
            context.run(&self.target, values)
        })
    }

    /// Runs a function in a session of its own.
    pub fn run_in(&self, fork: &mut Fork, arguments: &[Value]) -> Result<Vec<Value>> {
        match &self.target {
            Target::Region(_) => Err(invalid!("a region cannot run apart from its op")),
            Target::Function(callee) => fork.call(callee, arguments),
        }
    }
}
