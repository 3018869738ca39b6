//! The process grid of `interpreter.run_parallel` and `sdy.manual_computation`.
//!
//! Each process has a thread, but only one runs at a time: it goes on until it ends or has to wait for a message,
//! and then hands over to the next. So every run takes the same course, and a deadlock is seen at once.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use crate::error::{ensure, invalid, limit, unsupported};
use crate::eval::op::{OpDef, Prepare, Step};
use crate::eval::{Context, Fork};
use crate::ir::{Attribute, Part};
use crate::ops::common::control::{Body, check_types};
use crate::tensor::{Pool, Spec};
use crate::{DType, Error, Result, Value};

pub(super) const OPS: &[OpDef] = &[
    OpDef::general("interpreter.run_parallel", run_parallel).reads(&["infeed", "programs"]),
    OpDef::general("stablehlo.partition_id", |op| identifier(op, |process| process.id % process.size().partitions)),
    OpDef::general("stablehlo.replica_id", |op| identifier(op, |process| process.id / process.size().partitions)),
];

pub(super) const MAX_PROCESSES: usize = 1024;
/// Room for calls nested to the limit.
const STACK_BYTES: usize = 16 << 20;

#[derive(Clone, Copy)]
pub(crate) struct Size {
    pub replicas: usize,
    pub partitions: usize,
}

/// A queue of messages.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Route {
    /// Between two members of a group.
    Collective {
        from: usize,
        to: usize,
        channel: i64,
    },
    /// From any `send` to any `recv`.
    Channel(i64),
    Infeed,
}

/// Messages in the order in which they were sent.
#[derive(Default)]
pub(super) struct Queue {
    /// How many of the values each has.
    lengths: VecDeque<usize>,
    values: VecDeque<Value>,
}

impl Queue {
    fn push(&mut self, message: &[Value]) {
        self.lengths.push_back(message.len());
        self.values.extend(message.iter().cloned());
    }
}

struct Grid {
    size: Size,
    state: Mutex<State>,
    /// Each process waits on its own.
    turns: Vec<Condvar>,
}

struct State {
    running: usize,
    ended: Vec<bool>,
    /// How many turns have been given up since a message last moved.
    idle_turns: usize,
    queues: HashMap<Route, Queue>,
    /// Goes round with the turn, since a value that was sent may die in another process than the one that made it.
    pool: Pool,
    failure: Option<Error>,
}

/// A session's place in its grid. Outside `run_parallel` it is alone in a grid of its own.
#[derive(Clone)]
pub(super) struct Process {
    /// `replica * partitions + partition`
    pub id: usize,
    grid: Arc<Grid>,
    pub is_forked: bool,
}

impl Default for Process {
    fn default() -> Process {
        Process { id: 0, grid: Grid::new(Size { replicas: 1, partitions: 1 }), is_forked: false }
    }
}

impl Grid {
    fn new(size: Size) -> Arc<Grid> {
        let count = size.replicas * size.partitions;
        let state = State {
            running: 0,
            ended: vec![false; count],
            idle_turns: 0,
            queues: HashMap::new(),
            pool: Pool::default(),
            failure: None,
        };
        Arc::new(Grid { size, state: Mutex::new(state), turns: (0..count).map(|_| Condvar::new()).collect() })
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn hand_over(&self, state: &mut State) {
        let count = state.ended.len();
        if let Some(next) = (1..=count).map(|step| (state.running + step) % count).find(|&id| !state.ended[id]) {
            state.running = next;
            self.turns[next].notify_one();
        }
    }

    /// Waits for the turn of process `id`, or for any to fail.
    fn wait<'g>(&self, state: MutexGuard<'g, State>, id: usize) -> Result<MutexGuard<'g, State>> {
        let waited = self.turns[id].wait_while(state, |state| state.running != id && state.failure.is_none());
        let state = waited.unwrap_or_else(PoisonError::into_inner);
        state.failure.clone().map_or(Ok(state), Err)
    }

    fn fail(&self, error: Error) {
        self.lock().failure.get_or_insert(error);
        self.turns.iter().for_each(Condvar::notify_one);
    }
}

impl Process {
    pub fn of(context: &mut Context) -> Process {
        context.state::<Process>().clone()
    }

    pub fn size(&self) -> Size {
        self.grid.size
    }

    pub fn send(&self, route: Route, message: &[Value]) {
        let mut state = self.grid.lock();
        state.queues.entry(route).or_default().push(message);
        state.idle_turns = 0;
    }

    /// Appends the values of the next message to `received`.
    pub fn receive(&self, context: &mut Context, route: Route, received: &mut Vec<Value>) -> Result<()> {
        let mut state = self.grid.lock();
        loop {
            if let Some(queue) = state.queues.get_mut(&route)
                && let Some(length) = queue.lengths.pop_front()
            {
                received.extend(queue.values.drain(..length));
                state.idle_turns = 0;
                return Ok(());
            }
            if !self.is_forked {
                return Err(unsupported!("nothing can feed it outside `interpreter.run_parallel`"));
            }
            ensure!(route != Route::Infeed, "the infeed queue is empty");
            state.idle_turns += 1;
            ensure!(
                state.idle_turns <= state.ended.len(),
                "deadlock: process {} waits for a value that none sends",
                self.id
            );
            context.swap_pool(&mut state.pool);
            self.grid.hand_over(&mut state);
            state = self.grid.wait(state, self.id)?;
            context.swap_pool(&mut state.pool);
        }
    }

    fn run(self, mut fork: Fork, program: impl FnOnce(&mut Fork) -> Result<Vec<Value>>) -> Vec<Value> {
        *fork.state() = self.clone();
        let turn = self.grid.wait(self.grid.lock(), self.id).map(drop);
        turn.and_then(|()| program(&mut fork)).unwrap_or_else(|error| {
            self.grid.fail(error);
            Vec::new()
        })
    }
}

/// Ends a process however its thread ends, so that the others never wait for it.
struct Exit<'g>(&'g Grid, usize);

impl Drop for Exit<'_> {
    fn drop(&mut self) {
        let mut state = self.0.lock();
        state.ended[self.1] = true;
        self.0.hand_over(&mut state);
    }
}

fn functions(op: &Prepare, names: &Attribute) -> Result<Vec<Body>> {
    let wrong = || invalid!("expected a list of functions");
    names
        .as_array()
        .ok_or_else(wrong)?
        .iter()
        .map(|name| Body::function(op, name.as_str().ok_or_else(wrong)?))
        .collect()
}

fn run_parallel(op: &mut Prepare) -> Result<Step> {
    let rows = op.attr::<&[Attribute]>("programs")?.iter().map(|row| functions(op, row)).collect::<Result<Vec<_>>>()?;
    let size = Size { replicas: rows.len(), partitions: rows.first().map_or(0, Vec::len) };
    let is_grid = size.partitions > 0 && rows.iter().all(|row| row.len() == size.partitions);
    ensure!(is_grid, "expected `programs` to have rows of one length, which is not 0");
    let programs: Vec<Body> = rows.into_iter().flatten().collect();
    if programs.len() > MAX_PROCESSES {
        return Err(limit!("a grid of {} processes is past the limit of {MAX_PROCESSES}", programs.len()));
    }
    let inputs: Vec<_> = programs.iter().flat_map(|program| program.inputs.clone()).collect();
    let results: Vec<_> = programs.iter().flat_map(|program| program.results.clone()).collect();
    check_types(op, "the arguments of the programs", &op.operand_types(), &inputs)?;
    check_types(op, "the results of the programs", &results, &op.declared)?;
    let infeed = op.attr_opt("infeed")?.map_or(Ok(Vec::new()), |names| functions(op, names))?;

    Ok(Step::general(move |context, operands| {
        if Process::of(context).is_forked {
            return Err(unsupported!("a process cannot start a grid of its own"));
        }
        let mut fed = Queue::default();
        for (index, source) in infeed.iter().enumerate() {
            context.enter(Part::Branch(index));
            fed.push(&source.run(context, &[])?);
        }
        let mut rest = operands;
        let arguments: Vec<_> =
            programs.iter().map(|program| rest.split_off(..program.inputs.len()).unwrap_or_default()).collect();
        let results = run_all(context, size, fed, |id, fork| programs[id].run_in(fork, arguments[id]))?;
        Ok(results.concat())
    }))
}

/// Runs `program` with the id of each process of a new grid, and gives the results of each.
pub(super) fn run_all(
    context: &Context,
    size: Size,
    infeed: Queue,
    program: impl Fn(usize, &mut Fork) -> Result<Vec<Value>> + Sync,
) -> Result<Vec<Vec<Value>>> {
    let grid = &Grid::new(size);
    grid.lock().queues.insert(Route::Infeed, infeed);
    let program = &program;
    let results = thread::scope(|scope| {
        let mut threads = Vec::new();
        for id in 0..size.replicas * size.partitions {
            let process = Process { id, grid: grid.clone(), is_forked: true };
            let fork = context.fork();
            let started = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                let _exit = Exit(grid, id);
                process.run(fork, |fork| program(id, fork))
            });
            match started {
                Ok(thread) => threads.push(thread),
                Err(cause) => grid.fail(limit!("cannot start a process: {cause}")),
            }
        }
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    let state = grid.lock();
    if let Some(failure) = &state.failure {
        return Err(failure.clone());
    }
    let is_delivered = state.queues.iter().all(|(route, queue)| *route == Route::Infeed || queue.lengths.is_empty());
    ensure!(is_delivered, "deadlock: a process sends a value that none receives");
    Ok(results)
}

fn identifier(op: &mut Prepare, read: fn(&Process) -> usize) -> Result<Step> {
    op.check_arity(0, 1)?;
    op.result_like(&Spec::new([], DType::U32))?;
    Ok(Step::general(move |context, _| {
        let id = read(&Process::of(context));
        Ok([context.scalar(DType::U32, id)?])
    }))
}
