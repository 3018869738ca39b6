//! A log of `--mlir-print-ir-after-all` as cases: one for each change that a pass made to a function.

mod dumps;
mod state;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};

pub(super) use self::dumps::is_log;
use self::dumps::{Dump, Moment};
use self::state::State;
use super::case::{Case, Obstacle};
use super::unchanged::is_unchanged;
use crate::error::{ensure, unsupported};
use crate::ir::Source;
use crate::{EntryPoint, Options, Program, Result};

/// The cases of a log in its order. `start` is the program that the tool was given, if the user has it.
pub(super) fn cases(
    log: &Arc<Source>,
    start: Option<&Program>,
    function: Option<&str>,
    options: &Options,
) -> Result<Vec<Case>> {
    let dumps = dumps::dumps(log)?;
    let programs: Vec<_> = dumps.par_iter().map(|dump| Program::from_text(log, [dump.range.clone()])).collect();
    let mut walk = Walk {
        file: &log.name,
        function: function.map(|name| name.strip_prefix('@').unwrap_or(name)),
        options,
        state: State::new(programs.iter()),
        histories: HashMap::new(),
        unread: Vec::new(),
        cases: Vec::new(),
    };
    if let Some(start) = start {
        if let Some(error) = start.errors().first() {
            return Err(error.clone());
        }
        let modules = start.modules().len();
        ensure!(modules == 1, "a log follows one module, and {} has {modules}", start.name());
        walk.state.update(start, true);
        walk.histories.extend(start.functions().map(|entry| (entry.name().into(), History::default())));
    }
    for (dump, program) in dumps.iter().zip(&programs) {
        walk.visit(dump, program);
    }
    Ok(walk.finish())
}

/// What the log has shown of one function so far.
#[derive(Default)]
struct History<'a> {
    /// The last dump that held it.
    last: Option<&'a Dump>,
    /// How often each pass has run on it.
    runs: HashMap<&'a str, usize>,
    /// Whether it has been seen twice.
    was_repeated: bool,
    has_case: bool,
    /// While it has ops that cannot be evaluated: its last form that had none, and the pass that ended that form.
    last_evaluable: Option<(EntryPoint, String)>,
}

struct Walk<'a> {
    file: &'a str,
    function: Option<&'a str>,
    options: &'a Options,
    state: State,
    histories: HashMap<String, History<'a>>,
    /// The dumps that could not be read. What their passes did shows in the next dump that can.
    unread: Vec<&'a Dump>,
    cases: Vec<Case>,
}

impl<'a> Walk<'a> {
    fn visit(&mut self, dump: &'a Dump, program: &Program) {
        if dump.moment == Moment::Failed {
            self.pass_over(dump, Obstacle::Skipped(unsupported!("the pass failed")));
        } else if let Some(error) = program.errors().first() {
            self.pass_over(dump, Obstacle::unreadable_after(error));
        } else if program.modules().len() > 1 {
            self.pass_over(dump, Obstacle::Skipped(unsupported!("the dump has several modules")));
        } else if program.modules().is_empty() && !dump.is_module {
            self.pass_over(dump, Obstacle::Skipped(unsupported!("the dump is neither a module nor a function")));
        } else {
            self.compare(dump, program);
        }
        if let Some(crash) = &dump.crash {
            let is_running = dump.moment == Moment::Before;
            let pass = if is_running { dump.pass.clone() } else { format!("the pass after {}", dump.pass) };
            let case =
                Case::nameless(self.file, Some(dump.line), Obstacle::Broken(format!("the pass crashed: {crash}")));
            self.cases.push(Case { pass: Some(pass), ..case });
        }
    }

    fn pass_over(&mut self, dump: &'a Dump, obstacle: Obstacle) {
        self.unread.push(dump);
        self.cases.push(Case { pass: Some(dump.pass.clone()), ..Case::nameless(self.file, Some(dump.line), obstacle) });
    }

    /// The functions that a dump is asked about. A pass on a module may do as it likes with private functions, but a
    /// pass on a function does not see its callers, so it must keep even a private one's results.
    fn subjects(&self, dump: &Dump, program: &Program) -> Vec<String> {
        let dumped = program.functions().map(|entry| entry.name().to_string());
        match (self.function, dump.is_module) {
            (None, true) => self.state.public(),
            (None, false) => dumped.collect(),
            (Some(function), true) => vec![function.into()],
            (Some(function), false) => {
                let needed = self.state.with_callees(function);
                dumped.filter(|name| needed.iter().any(|entry| entry.name() == name)).collect()
            }
        }
    }

    fn compare(&mut self, dump: &'a Dump, program: &Program) {
        let befores: Vec<_> = self.subjects(dump, program).iter().filter_map(|name| self.state.linked(name)).collect();
        // A lone function may change its name, as an entry point does that becomes `main`.
        let renamed = program.function(None).ok().filter(|new| befores.len() == 1 && !self.state.has(new.name()));
        self.state.update(program, dump.is_module);
        let mut compared = HashSet::new();
        for before in befores {
            compared.insert(before.name().to_string());
            let after = self.state.linked(before.name()).or_else(|| renamed.clone());
            self.step(dump, before, after);
        }
        for entry in program.functions() {
            let history = self.histories.entry(entry.name().into()).or_default();
            history.was_repeated |= compared.contains(entry.name());
            history.last = Some(dump);
            if dump.moment == Moment::After {
                *history.runs.entry(&dump.pass).or_default() += 1;
            }
        }
    }

    /// Adds the case of one function in one dump, unless the pass left it alone.
    fn step(&mut self, dump: &Dump, before: EntryPoint, after: Option<EntryPoint>) {
        let name = before.name().to_string();
        let mut pass = self.culprit(dump, &name);
        let history = self.histories.entry(name.clone()).or_default();
        let sides = match after {
            None if before.ir().is_private => return,
            None => Err(Obstacle::Broken("the function is gone".into())),
            Some(after) => {
                let mut sides = [before, after];
                if is_unchanged(&sides) {
                    return;
                }
                // Passes in a dialect that goldbit lacks are judged together, by the forms on either side of them.
                match sides.each_ref().map(|side| side.unknown_ops(self.options).is_empty()) {
                    [true, false] => history.last_evaluable = Some((sides[0].clone(), pass.clone())),
                    [false, true] => {
                        if let Some((earlier, first_pass)) = history.last_evaluable.take() {
                            sides[0] = earlier;
                            pass = format!("one of the passes from {first_pass} to {pass}");
                        }
                    }
                    _ => {}
                }
                Ok(sides)
            }
        };
        history.has_case = true;
        self.cases.push(Case { pass: Some(pass), ..self.case(name, Some(dump.line), sides) });
    }

    fn case(&self, name: String, line: Option<usize>, sides: Result<[EntryPoint; 2], Obstacle>) -> Case {
        Case { runner: None, file: self.file.into(), name, occurrence: 1, line, pass: None, sides }
    }

    /// The pass that made what `dump` shows of the function `name`.
    fn culprit(&self, dump: &Dump, name: &str) -> String {
        let history = self.histories.get(name);
        let last = history.and_then(|history| history.last);
        let runs = history.and_then(|history| history.runs.get(dump.pass.as_str()));
        let pass = match (dump.moment, last, runs) {
            (Moment::Before, Some(last), _) if last.moment == Moment::Before => last.pass.clone(),
            (Moment::Before, ..) => format!("a pass before {}", dump.pass),
            (_, _, Some(runs)) => format!("{}, run {}", dump.pass, runs + 1),
            (_, _, None) => dump.pass.clone(),
        };
        let since = self.unread.partition_point(|unread| last.is_some_and(|last| unread.line < last.line));
        match self.unread.get(since) {
            Some(unread) => format!("one of the passes from {} to {pass}", unread.pass),
            None => pass,
        }
    }

    /// Adds a case for each function that no pass changed, so that every function has a verdict.
    fn finish(mut self) -> Vec<Case> {
        for name in self.function.map_or_else(|| self.state.public(), |name| vec![name.into()]) {
            let (Some(history), Some(entry)) = (self.histories.get(&name), self.state.linked(&name)) else { continue };
            if history.has_case {
                continue;
            }
            let line = history.last.map(|dump| dump.line);
            let sides = match history.was_repeated {
                true => Ok([entry.clone(), entry]),
                false => Err(Obstacle::Skipped(unsupported!("it is seen only once, so there is nothing to compare"))),
            };
            self.cases.push(self.case(name, line, sides));
        }
        self.cases
    }
}
