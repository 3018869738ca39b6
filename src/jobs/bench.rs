//! Timing whole calls of a function, and each of its ops.
//!
//! ```
//! use std::time::Duration;
//!
//! use goldbit::Program;
//! use goldbit::jobs::bench::{Request, bench};
//!
//! let mut request = Request::new(Program::load("examples/dense.mlir")?.function(None)?);
//! request.duration = Duration::from_millis(10);
//! let report = bench(&request)?;
//! assert_eq!(report.by_op["tfl.fully_connected"].ops, 2);
//! # Ok::<(), goldbit::Error>(())
//! ```

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use kernels::simd::Isa;
use serde::{Deserialize, Serialize};

use super::Inputs;
use crate::analysis::cost::{Costs, Traffic, time_calls, totals};
pub use crate::analysis::cost::{OpCost, Span, Timing, Total};
use crate::io::Guard;
use crate::{EntryPoint, Error, Options, Result, io};

/// What to time.
#[derive(Clone)]
#[non_exhaustive]
pub struct Request {
    /// The function to call.
    pub function: EntryPoint,
    /// The arguments of every call.
    pub inputs: Inputs,
    /// The profile, the mode, the seed and the limits.
    pub options: Options,
    /// How long to time whole calls. Timing each op takes a quarter more.
    pub duration: Duration,
    /// A file with an earlier report as JSON, to show the change from.
    pub baseline: Option<PathBuf>,
}

impl Request {
    /// One second of calls on drawn arguments.
    pub fn new(function: EntryPoint) -> Request {
        let duration = Duration::from_secs(1);
        Request { function, inputs: Inputs::default(), options: Options::default(), duration, baseline: None }
    }

    /// Notes the files that it reads.
    pub fn protect(&self, guard: &mut Guard) {
        self.function.protect(guard);
        self.inputs.protect(guard);
        if let Some(path) = &self.baseline {
            guard.reads(path);
        }
    }
}

/// The times of one function.
#[derive(Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// The function's symbol.
    #[serde(default)]
    pub name: String,
    /// Of whole calls.
    #[serde(flatten)]
    pub timing: Timing,
    /// The instruction set of the kernels.
    pub isa: String,
    /// How many threads the kernels had.
    pub threads: usize,
    /// The sums of `ops` for each op name.
    #[serde(default)]
    pub by_op: BTreeMap<String, Total>,
    /// Their sums for each of the author's scopes, cut at the depth that gives few enough to read.
    #[serde(default)]
    pub by_scope: BTreeMap<String, Total>,
    /// In the order in which they first end.
    pub ops: Vec<OpCost>,
    /// The best time of the baseline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline_min_seconds: Option<f64>,
    /// The report that the request named.
    #[serde(skip)]
    pub baseline: Option<Box<Report>>,
    /// Each evaluation of an op in one call.
    #[serde(skip)]
    pub spans: Vec<Span>,
}

/// Times calls, without loading and planning, and then each op as it is written.
pub fn bench(request: &Request) -> Result<Report> {
    let _progress = request.options.on_progress.task("timing", None);
    let baseline = request.baseline.as_deref().map(read_report).transpose()?;
    let plan = request.function.plan(&request.options)?;
    let arguments = request.inputs.one_step(&plan)?;
    let timing = time_calls(&plan, &arguments, request.duration)?;
    // The second plan packs the weights again.
    drop(plan);
    let costs =
        Costs::measure(&request.function, &request.options, &arguments, request.duration / 4, Traffic::AsPlanned)?;
    Ok(Report {
        name: request.function.name().into(),
        timing,
        isa: Isa::active().name().into(),
        threads: rayon::current_num_threads(),
        by_op: totals(&costs.ops, |cost| Some(&cost.op)),
        by_scope: by_scope(&costs.ops),
        ops: costs.ops,
        baseline_min_seconds: baseline.as_ref().map(|old| old.timing.min_seconds),
        baseline: baseline.map(Box::new),
        spans: costs.spans,
    })
}

fn read_report(path: &Path) -> Result<Report> {
    let mut report: Report = serde_json::from_str(&io::read_text(path)?)
        .map_err(|error| Error::file(path, format_args!("not the output of `bench --json`: {error}")))?;
    report.by_op = totals(&report.ops, |cost| Some(&cost.op));
    Ok(report)
}

/// Cuts the scopes at the greatest depth that leaves few enough of them, but never above the first that has two.
fn by_scope(ops: &[OpCost]) -> BTreeMap<String, Total> {
    const FEW: usize = 32;
    let deepest = ops.iter().map(|cost| cost.scope.split_terminator('/').count()).max().unwrap_or(0);
    if deepest == 0 {
        return BTreeMap::new();
    }
    let count_at = |depth: usize| {
        let scopes = ops.iter().map(|cost| outer_scope(&cost.scope, depth));
        scopes.filter(|scope| !scope.is_empty()).collect::<HashSet<_>>().len()
    };
    let depth = (1..deepest).find(|&depth| count_at(depth) > 1 && count_at(depth + 1) > FEW).unwrap_or(deepest);
    totals(ops, |cost| Some(outer_scope(&cost.scope, depth)))
}

/// The first `depth` parts of a scope.
fn outer_scope(scope: &str, depth: usize) -> &str {
    scope.match_indices('/').nth(depth - 1).map_or(scope, |(end, _)| &scope[..end])
}
