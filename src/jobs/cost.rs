//! Counting the work, the bytes and the time of each op and device.
//!
//! ```
//! use goldbit::Program;
//! use goldbit::jobs::cost::{Request, cost};
//!
//! let report = cost(&Request::new(Program::load("examples/dense.mlir")?))?;
//! assert_eq!(report.functions[0].by_op["tfl.fully_connected"].macs, 4 * 4 * 3 + 4 * 3 * 2);
//! # Ok::<(), goldbit::Error>(())
//! ```

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;

use super::{Inputs, Status, broken_chunks};
use crate::analysis::cost::{Costs, Traffic, totals};
pub use crate::analysis::cost::{OpCost, Total, Transfer};
use crate::analysis::outcome::exit_status;
use crate::{EntryPoint, Error, Options, Program, Result};

/// How long each function is called, for the best time of each op.
const TIMING: Duration = Duration::from_millis(20);

/// What to count.
#[derive(Clone)]
#[non_exhaustive]
pub struct Request {
    /// The program.
    pub program: Program,
    /// Only this function, instead of every public one.
    pub function: Option<String>,
    /// The arguments of one call.
    pub inputs: Inputs,
    /// The profile, the mode, the seed and the limits.
    pub options: Options,
    /// A function that cannot be evaluated fails the whole.
    pub strict: bool,
}

impl Request {
    /// Every public function, on drawn arguments.
    pub fn new(program: Program) -> Request {
        Request { program, function: None, inputs: Inputs::default(), options: Options::default(), strict: false }
    }
}

/// The costs of a program's functions.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Report {
    /// In file order.
    pub functions: Vec<FunctionCost>,
    /// Why chunks of the file did not parse.
    #[serde(skip)]
    pub errors: Vec<Error>,
    #[serde(skip)]
    strict: bool,
}

impl Report {
    /// The status that the command line exits with; 0 is success.
    pub fn exit_status(&self) -> u8 {
        let statuses = self.functions.iter().map(|function| function.status);
        exit_status(statuses.chain(self.errors.iter().map(Status::of)), self.strict)
    }
}

/// The costs of one call of a function.
#[derive(Serialize)]
#[non_exhaustive]
pub struct FunctionCost {
    /// The function's symbol.
    pub name: String,
    /// Whether it ran.
    pub status: Status,
    /// Why not, if it did not.
    pub message: String,
    /// In the order in which they first end.
    pub ops: Vec<OpCost>,
    /// The bytes that cross between devices.
    pub transfers: Vec<Transfer>,
    /// The sums of `ops` for each op name.
    pub by_op: BTreeMap<String, Total>,
    /// Their sums for each `tac.device`.
    pub by_device: BTreeMap<String, Total>,
    /// Their sums for each `tac.inference_type`.
    pub by_inference_type: BTreeMap<String, Total>,
}

/// Runs each function, and counts what its ops do.
pub fn cost(request: &Request) -> Result<Report> {
    let _progress = request.options.on_progress.task("counting", None);
    let function = request.function.as_deref();
    let entries = request.program.selected(function)?;
    Ok(Report {
        functions: entries.iter().map(|entry| function_cost(entry, request)).collect(),
        errors: broken_chunks(&request.program, function),
        strict: request.strict,
    })
}

fn function_cost(entry: &EntryPoint, request: &Request) -> FunctionCost {
    let (status, message, costs) = match measure(entry, request) {
        Ok(costs) => (Status::Passed, String::new(), costs),
        Err(error) => (Status::of(&error), error.to_string(), Costs::default()),
    };
    FunctionCost {
        name: entry.name().into(),
        status,
        message,
        by_op: totals(&costs.ops, |cost| Some(&cost.op)),
        by_device: totals(&costs.ops, |cost| cost.device.as_deref()),
        by_inference_type: totals(&costs.ops, |cost| cost.inference_type.as_deref()),
        ops: costs.ops,
        transfers: costs.transfers,
    }
}

fn measure(entry: &EntryPoint, request: &Request) -> Result<Costs> {
    let arguments = request.inputs.one_step(&entry.plan(&request.options)?)?;
    Costs::measure(entry, &request.options, &arguments, TIMING, Traffic::AsWritten)
}
