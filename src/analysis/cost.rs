//! What calls cost: time for the whole, and work, bytes and time for each op.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::eval::op::{Inputs, Prepared, Step};
use crate::eval::{Flow, Observer, Site};
use crate::ir::{Attribute, ValueId};
use crate::{EntryPoint, Options, Plan, Result, Tensor, Value};

/// The times of whole calls.
#[derive(Serialize, Deserialize)]
#[non_exhaustive]
pub struct Timing {
    /// How many calls were timed.
    pub runs: usize,
    pub min_seconds: f64,
    pub median_seconds: f64,
}

/// Times calls for about `seconds`, after one that warms up.
pub(crate) fn time_calls(plan: &Plan, arguments: &[Value], seconds: Duration) -> Result<Timing> {
    let mut session = plan.session();
    session.run(arguments)?;
    let began = Instant::now();
    let mut times = Vec::new();
    while times.is_empty() || began.elapsed() < seconds {
        let start = Instant::now();
        session.run(arguments)?;
        times.push(start.elapsed().as_secs_f64());
    }
    times.sort_by(f64::total_cmp);
    Ok(Timing { runs: times.len(), min_seconds: times[0], median_seconds: times[times.len() / 2] })
}

/// One op of the text in one scope, summed over the times that it runs in a call.
#[derive(Clone, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OpCost {
    /// As in `stablehlo.add`.
    pub op: String,
    /// The function that holds the op.
    pub function: String,
    /// The label of its first result.
    pub value: String,
    /// That value's path, in the first of the calls that have this scope. An op inside a reducer has none.
    pub path: Option<String>,
    /// What its author calls this part of the model. It may be empty.
    #[serde(default)]
    pub scope: String,
    /// The line of the author's source, as in `model.py:31`.
    pub origin: Option<String>,
    /// The line in the file that was loaded, if that is text.
    pub line: Option<usize>,
    /// How often it ran.
    pub calls: u64,
    /// Multiply-accumulates.
    pub macs: u64,
    /// Read and written.
    pub bytes: u64,
    pub bytes_read: u64,
    pub bytes_written: u64,
    /// Without the ops in its regions and callees.
    pub seconds: f64,
    /// The slow general path that it takes, if it has no tuned one for its types.
    pub untuned: Option<String>,
    /// Its `tac.device`, or its function's.
    pub device: Option<String>,
    /// Its `tac.inference_type`, or its function's.
    pub inference_type: Option<String>,
}

/// The sums of several ops.
#[derive(Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Total {
    /// How many ops, each counted once however often it ran.
    pub ops: u64,
    /// Multiply-accumulates.
    pub macs: u64,
    /// Read and written.
    pub bytes: u64,
    pub seconds: f64,
}

/// The bytes that ops on one device read from ops on another.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Transfer {
    pub from: String,
    pub to: String,
    pub bytes: u64,
}

/// One evaluation of an op: its position in `ops`, and seconds from the start of the call.
#[non_exhaustive]
pub struct Span {
    pub op: usize,
    pub start: f64,
    pub length: f64,
}

/// How the ops that read or overwrite only a part of an operand are measured.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Traffic {
    /// They take all of it, and write a new tensor.
    AsWritten,
    /// They read only that part, and update in place if nothing reads the old value again.
    AsPlanned,
}

#[derive(Default)]
pub(crate) struct Costs {
    pub ops: Vec<OpCost>,
    pub transfers: Vec<Transfer>,
    pub spans: Vec<Span>,
}

impl Costs {
    /// Each op's time is its best over the calls that fit in `seconds`.
    pub fn measure(
        entry: &EntryPoint,
        options: &Options,
        arguments: &[Value],
        seconds: Duration,
        traffic: Traffic,
    ) -> Result<Costs> {
        let mut session = entry.plan(&options.observed())?.session();
        let mut call = || -> Result<Costs> {
            let mut meter = Meter::new(traffic);
            session.observe(arguments, &mut meter)?;
            let transfers = meter.crossings.into_iter().map(|((from, to), bytes)| Transfer { from, to, bytes });
            Ok(Costs { transfers: transfers.collect(), ..meter.costs })
        };
        let began = Instant::now();
        let mut best = call()?;
        loop {
            let mut next = call()?;
            if next.ops.len() == best.ops.len() {
                next.ops
                    .iter_mut()
                    .zip(&best.ops)
                    .for_each(|(next, best)| next.seconds = next.seconds.min(best.seconds));
            }
            if began.elapsed() >= seconds {
                return Ok(next);
            }
            best = next;
        }
    }
}

/// The sums of the ops for each value of `key`.
pub(crate) fn totals(ops: &[OpCost], key: impl Fn(&OpCost) -> Option<&str>) -> BTreeMap<String, Total> {
    let mut totals: BTreeMap<String, Total> = BTreeMap::new();
    for cost in ops {
        if let Some(key) = key(cost) {
            let total = totals.entry(key.into()).or_default();
            total.ops += 1;
            total.macs += cost.macs;
            total.bytes += cost.bytes;
            total.seconds += cost.seconds;
        }
    }
    totals
}

/// A trace of a long loop holds only its first evaluations.
const MAX_SPANS: usize = 1 << 20;

/// An op that has begun and not ended.
struct Running {
    start: Instant,
    /// The seconds that the ops in its bodies took.
    inner: f64,
    runs_body_by_element: bool,
}

struct Meter {
    traffic: Traffic,
    began: Instant,
    costs: Costs,
    /// Positions in `costs.ops`, by the op's address and its scope, since a function serves several layers.
    rows: HashMap<(usize, String), usize>,
    open: Vec<Running>,
    /// The devices that hold a value of a function, the one that computed it first.
    homes: HashMap<(usize, ValueId), Vec<String>>,
    crossings: BTreeMap<(String, String), u64>,
}

impl Meter {
    fn new(traffic: Traffic) -> Meter {
        let (costs, rows, open, homes, crossings) = Default::default();
        Meter { traffic, began: Instant::now(), costs, rows, open, homes, crossings }
    }

    fn row(&mut self, site: &Site) -> usize {
        let attribution = site.attribution();
        *self.rows.entry((std::ptr::from_ref(site.op).addr(), attribution.scope.clone())).or_insert_with(|| {
            let tag = |name| {
                site.op
                    .attributes
                    .get(name)
                    .or(site.function.attributes.get(name))
                    .and_then(Attribute::as_str)
                    .map(String::from)
            };
            let first = site.op.results.first().filter(|_| site.route.has_paths());
            self.costs.ops.push(OpCost {
                op: site.op.name.clone(),
                function: site.function.name.clone(),
                value: site.op.results.first().map_or(String::new(), |&id| site.function.label(id)),
                path: first.map(|&id| site.value(id).path().merged().to_string()),
                line: site.module.place(&site.op.location).line(),
                scope: attribution.scope,
                origin: attribution.line.map(|line| line.to_string()),
                device: tag("tac.device"),
                inference_type: tag("tac.inference_type"),
                ..OpCost::default()
            });
            self.costs.ops.len() - 1
        })
    }

    fn track_devices(&mut self, site: &Site, device: &str, operands: &Inputs) {
        let function = std::ptr::from_ref(site.function).addr();
        for (position, &id) in site.op.operands.iter().enumerate() {
            if let Some(homes) =
                self.homes.get_mut(&(function, id)).filter(|homes| homes.iter().all(|home| home != device))
            {
                *self.crossings.entry((homes[0].clone(), device.into())).or_default() += size(operands.value(position));
                homes.push(device.into());
            }
        }
        self.homes.extend(site.op.results.iter().map(|&id| ((function, id), vec![device.into()])));
    }
}

fn size(value: &Value) -> u64 {
    value.as_tensor().map_or(0, |tensor| bytes_of(tensor, tensor.len()))
}

/// The bytes of some of a tensor's elements on a device, which packs the integers that are narrower than a byte.
fn bytes_of(tensor: &Tensor, elements: usize) -> u64 {
    let bits = if tensor.dtype().is_integer() { tensor.dtype().bits() as usize } else { 8 * tensor.dtype().width() };
    (elements * bits).div_ceil(8) as u64
}

/// The bytes that a slice or a gather leaves of the operand that it takes its elements from.
fn unread(prepared: &Prepared, operands: &Inputs, results: &[Value]) -> u64 {
    let position = if matches!(prepared.step, Step::View(_) | Step::Excerpt(_)) { Some(0) } else { prepared.table };
    let source = position.and_then(|position| operands.get(position));
    let Some((source, result)) = source.zip(results.first().and_then(Value::as_tensor)) else { return 0 };
    bytes_of(source, source.len().saturating_sub(result.len()))
}

impl Observer for Meter {
    fn reads_operands(&self) -> bool {
        self.traffic == Traffic::AsWritten
    }

    fn before(&mut self, _: &Site) {
        self.open.push(Running { start: Instant::now(), inner: 0.0, runs_body_by_element: false });
    }

    fn after(&mut self, site: &Site, operands: &Inputs, results: &mut [Value]) -> Result<Flow> {
        let Some(Running { start, inner, runs_body_by_element }) = self.open.pop() else { return Ok(Flow::Continue) };
        let length = start.elapsed().as_secs_f64();
        if let Some(prepared) = site.prepared {
            let row = self.row(site);
            let cost = &mut self.costs.ops[row];
            cost.calls += 1;
            if cost.untuned.is_none() {
                let by_element = runs_body_by_element || !site.route.has_paths();
                cost.untuned =
                    if by_element { Some("body run for each element") } else { prepared.untuned }.map(String::from);
            }
            cost.macs += prepared.macs;
            cost.seconds += (length - inner).max(0.0);
            // An op that runs other ops moves nothing itself.
            if inner == 0.0 {
                let mut read: u64 = operands.values().map(size).sum();
                if self.traffic == Traffic::AsPlanned {
                    read -= unread(prepared, operands, results);
                }
                let is_in_place =
                    matches!(&prepared.step, Step::Update(update) if operands.get(update.overwritten).is_none());
                cost.bytes_read += read;
                cost.bytes_written += if is_in_place { read } else { results.iter().map(size).sum() };
                cost.bytes = cost.bytes_read + cost.bytes_written;
            }
            if let Some(device) = cost.device.clone() {
                self.track_devices(site, &device, operands);
            }
            if self.costs.spans.len() < MAX_SPANS {
                self.costs.spans.push(Span { op: row, start: (start - self.began).as_secs_f64(), length });
            }
        }
        if let Some(outer) = self.open.last_mut() {
            outer.inner += start.elapsed().as_secs_f64();
            outer.runs_body_by_element |= !site.route.has_paths();
        }
        Ok(Flow::Continue)
    }
}
