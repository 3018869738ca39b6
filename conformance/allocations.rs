//! Checks that a case allocates nothing once it has run a few times, as in the body of a loop.

use std::path::Path;

use goldbit::jobs::{Feeder, Inputs};
use goldbit::{Mode, Options, Profile, Program};

use super::{Case, Result, write_npz};

/// What a program may allocate for, by a part of a name in its text. `docs/performance.md` has the same list.
const EXEMPT: &[&str] = &[
    // Strings, and new lists, maps and entries.
    "!tf_type.string",
    "EmptyTensorList",
    "LookupTableInsertV2",
    "TensorListFromTensor",
    "TensorListReserve",
    "TensorListScatter",
    "TensorListSplit",
    "TensorMapInsert",
    // Text, and values that are kept for a check.
    "interpreter.print",
    "check.expect_serialized_eq",
    // Threads.
    "interpreter.run_parallel",
    "sdy.manual_computation",
    // Ops that are prepared in each call.
    "tfr.",
];

pub fn check(case: &Case, scratch: &Path) -> Result<()> {
    let program = Program::load(case.program(scratch)?)?;
    let text = program.to_mlir()?;
    if EXEMPT.iter().any(|exempt| text.contains(exempt)) {
        return Ok(());
    }
    let arguments = scratch.join("repeated.npz");
    write_npz(&arguments, &case.recorded("step0")?)?;
    // Only this thread's allocations are counted, so it gets no help.
    let alone = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    for profile in case.get("profiles").unwrap_or("").split_whitespace().map(Some).chain([None]) {
        let options = options(case, profile)?;
        let count = alone.install(|| allocations(&program, &options, &Inputs::file(&arguments)))?;
        if count > 0 {
            return Err(format!("{}: repeated calls allocate {count} times", profile.unwrap_or("default")).into());
        }
    }
    Ok(())
}

fn options(case: &Case, profile: Option<&str>) -> Result<Options> {
    let mut options = Options::default();
    let flags: Vec<&str> = case.get("flags").unwrap_or("").split_whitespace().collect();
    match flags[..] {
        [] => {}
        ["--profile", name] => options.profile = Profile::load(name)?,
        ["--mode", "simulated"] => options.mode = Mode::Simulated,
        ["--max-iterations", count] => options.max_iterations = count.parse()?,
        _ => return Err(format!("the count of allocations does not know the flags {flags:?}").into()),
    }
    if let Some(name) = profile {
        options.profile = Profile::load(name)?;
    }
    Ok(options)
}

fn allocations(program: &Program, options: &Options, inputs: &Inputs) -> goldbit::Result<u64> {
    let plan = program.function(None)?.plan(options)?;
    // Two copies take turns, so that weights among the arguments are packed in each call.
    let copies = [Feeder::new(&plan).step(inputs)?, Feeder::new(&plan).step(inputs)?];
    let mut session = plan.session();
    let mut run = |calls| copies.iter().cycle().take(calls).try_for_each(|arguments| session.run(arguments).map(drop));
    run(6)?;
    let mut repeated = Ok(());
    let count = allocation_counter::measure(|| repeated = run(4)).count_total;
    repeated.map(|()| count)
}
