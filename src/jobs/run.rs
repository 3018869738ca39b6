//! Evaluating one function on inputs from files, and writing what it gives. For tensors in memory, a
//! [`Session`](crate::Session) is enough.
//!
//! ```
//! use goldbit::Program;
//! use goldbit::jobs::run::{Request, run};
//!
//! let mut request = Request::new(Program::load("examples/dense.mlir")?.function(None)?);
//! request.inputs.literals.push("0.5".into());
//! request.until = Some("%hidden".into());
//! let report = run(&request)?;
//! assert_eq!(report.results[0].1.shape(), [4, 3]);
//! # Ok::<(), goldbit::Error>(())
//! ```

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::Inputs;
use crate::analysis::arguments::flatten;
use crate::analysis::dump;
use crate::analysis::nonfinite::Finder;
pub use crate::analysis::nonfinite::{NonFinite, Stop, Survey};
use crate::analysis::target::Target;
use crate::error::ensure;
use crate::eval::op;
use crate::eval::recording::{Keep, Recording};
use crate::eval::{Flow, Site};
use crate::io::{self, Guard, OutputFolder, TensorOutput};
use crate::{EntryPoint, Options, Plan, Result, Selection, Tensor, Value};

/// What to run, and which files to write. Each may replace only goldbit's earlier output of its kind.
#[derive(Clone)]
#[non_exhaustive]
pub struct Request {
    /// The function to run.
    pub function: EntryPoint,
    /// Its arguments, for one step or several.
    pub inputs: Inputs,
    /// The profile, the mode, the seed and the limits.
    pub options: Options,
    /// Stop at the value with this name or path, and give it as the result.
    pub until: Option<String>,
    /// Stop at the first op that makes a NaN, or an infinity from finite operands.
    pub stop_at_nan: bool,
    /// A file for the last step's results.
    pub output: Option<PathBuf>,
    /// A file for the last step's arguments, drawn ones included. It is written before the run.
    pub save_inputs: Option<PathBuf>,
    /// A folder for the values of the last step, with an `index.csv`.
    pub dump: Option<PathBuf>,
    /// The values inside calls and loops that the dump has too.
    pub selection: Selection,
}

impl Request {
    /// One step on drawn arguments, which writes nothing.
    pub fn new(function: EntryPoint) -> Request {
        Request {
            function,
            inputs: Inputs::default(),
            options: Options::default(),
            until: None,
            stop_at_nan: false,
            output: None,
            save_inputs: None,
            dump: None,
            selection: Selection::default(),
        }
    }
}

/// What the last step gave.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report {
    /// The function's symbol.
    pub name: String,
    /// The tensors by the names that files give them: `result0`, and `result1/0` for an item of a tuple or a list.
    pub results: Vec<(String, Tensor)>,
    /// The op at which `stop_at_nan` ended the run, which then has no results.
    pub stop: Option<Stop>,
}

impl Report {
    /// The status that the command line exits with; 0 is success.
    pub fn exit_status(&self) -> u8 {
        self.stop.is_some().into()
    }
}

/// Runs each step in turn.
pub fn run(request: &Request) -> Result<Report> {
    let _progress = request.options.on_progress.task("running", None);
    let outputs = Outputs::vet(request)?;
    let target = request.until.as_ref().map(|name| Target::find(&request.function, name)).transpose()?;
    let mut options = request.options.clone();
    options.observed = outputs.dump.is_some() || request.stop_at_nan || target.is_some();
    let mut plan = target.as_ref().map_or(request.function.clone(), Target::shortened).plan(&options)?;
    let steps = request.inputs.arguments(&plan)?;
    if let Some((file, last)) = outputs.arguments.as_ref().zip(steps.last()) {
        file.write(&flatten("arg", last)?)?;
    }
    // The shortened function returns an argument by itself.
    let target = target.filter(|target| !target.is_argument());
    if let Some(target) = target.as_ref().filter(|_| steps.len() > 1) {
        plan = target.entry_for(steps.len()).plan(&options)?;
    }

    let Ended { recording, stop } = run_steps(request, &plan, &steps, target.as_ref())?;
    if let Some(folder) = &outputs.dump {
        if stop.is_none() {
            request.selection.check(recording.iter().map(|recorded| &recorded.at))?;
        }
        folder.replace(|scratch| dump::write(scratch, &recording))?;
    }
    let results = flatten("result", &recording.results)?;
    if let Some(file) = outputs.results.as_ref().filter(|_| stop.is_none()) {
        file.write(&results)?;
    }
    Ok(Report { name: request.function.name().into(), results, stop })
}

/// The step in which a run ended.
#[derive(Default)]
struct Ended {
    /// It has values only for a dump.
    recording: Recording,
    stop: Option<Stop>,
}

fn run_steps(request: &Request, plan: &Plan, steps: &[Vec<Value>], target: Option<&Target>) -> Result<Ended> {
    let mut session = plan.session();
    let mut finder = request.stop_at_nan.then(Finder::default);
    let mut ended = Ended::default();
    for (step, arguments) in steps.iter().enumerate() {
        let is_last = step + 1 == steps.len();
        ended = Ended::default();
        if !plan.options().observed || (!is_last && finder.is_none()) {
            ended.recording.results = session.run(arguments)?.to_vec();
            continue;
        }
        if let Some(finder) = &mut finder {
            finder.begin_step(step, arguments);
        }
        let mut watch = target.filter(|_| is_last).map(Target::watch);
        let mut reached = None;
        let results =
            session.observe(arguments, &mut |site: &Site, operands: &op::Inputs, results: &mut [Value]| {
                if request.dump.is_some() {
                    ended.recording.add(Keep::Selected(&request.selection), site, operands, results)?;
                }
                ended.stop = finder.as_mut().and_then(|finder| finder.see(site, operands, results));
                reached = watch.as_mut().and_then(|watch| watch.see(site, operands, results));
                Ok(if ended.stop.is_some() || reached.is_some() { Flow::Stop } else { Flow::Continue })
            })?;
        if ended.stop.is_some() {
            break;
        }
        ended.recording.results = match (reached, watch) {
            // As any result does, it has its declared type in every mode.
            (Some(reached), _) => vec![plan.convert(reached.value.clone(), &reached.at.info().ty)?],
            (None, Some(watch)) => return Err(watch.missed()),
            (None, None) => results.to_vec(),
        };
    }
    Ok(ended)
}

struct Outputs {
    dump: Option<OutputFolder>,
    arguments: Option<TensorOutput>,
    results: Option<TensorOutput>,
}

impl Outputs {
    fn vet(request: &Request) -> Result<Outputs> {
        let mut guard = Guard::default();
        request.function.protect(&mut guard);
        request.inputs.protect(&mut guard);
        let dump = request.dump.as_deref().map(|folder| guard.folder(folder, earlier_dump(folder)?)).transpose()?;
        let mut tensors = |path: &Option<PathBuf>, format| {
            path.as_deref().map(|path| TensorOutput::new(&mut guard, path, format)).transpose()
        };
        let arguments = tensors(&request.save_inputs, &io::ARGUMENTS)?;
        let results = tensors(&request.output, &io::RESULTS)?;
        Ok(Outputs { dump, arguments, results })
    }
}

/// The files that an earlier dump left in `folder`: its index, and those that it lists.
fn earlier_dump(folder: &Path) -> Result<Vec<PathBuf>> {
    let index = folder.join("index.csv");
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let present = io::array_files(folder);
    if !io::head(&index).starts_with("file,op,name,type,scale,zero_point") {
        // Other tensors would be taken for the dump's own.
        let foreign = if index.exists() { Some(&index) } else { present.first() };
        let name = foreign.map(|file| file.display().to_string()).unwrap_or_default();
        ensure!(foreign.is_none(), "not writing {}: it has {name}, and is no earlier dump", folder.display());
        return Ok(Vec::new());
    }
    let text = io::read_text(&index)?;
    let rows = csv::Reader::from_reader(text.as_bytes()).into_records().flatten();
    let listed: HashSet<PathBuf> = rows.map(|row| folder.join(&row[0])).collect();
    Ok(present.into_iter().filter(|file| listed.contains(file)).chain([index]).collect())
}
