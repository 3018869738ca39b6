//! `sdy.manual_computation`, which `shard_map` becomes: its body runs once for each device, on that device's shards.
//!
//! Only the manual axes split tensors. Devices that differ along the other axes do the same work.

use kernels::reused::Reused;
use kernels::strided::{for_each_index, ravel, unravel};

use super::grid::{MAX_PROCESSES, Process, Queue, Route, Size, run_all};
use crate::error::{ensure, invalid, limit, unsupported};
use crate::eval::Context;
use crate::eval::op::{Prepare, Step, Target};
use crate::import::mlir::shardy::{self, MeshRef, Sharding};
use crate::ir::Attribute;
use crate::limits::check_rank;
use crate::ops::common::control::Body;
use crate::ops::common::control::parts::{cut, join};
use crate::{Result, Tensor, Value};

/// No op can name this channel.
const RESULTS_CHANNEL: i64 = i64::MIN;

#[derive(PartialEq)]
struct Mesh {
    names: Vec<String>,
    sizes: Vec<usize>,
    /// The id of the process at each position, in row-major order.
    devices: Vec<usize>,
}

/// For each axis of a tensor, the manual axes of the mesh that split it, from major to minor.
type Split = Vec<Vec<usize>>;

struct Computation {
    mesh: Mesh,
    manual_axes: Vec<usize>,
    operands: Vec<Split>,
    results: Vec<Split>,
}

pub(super) fn manual_computation(op: &mut Prepare) -> Result<Step> {
    let body = Body::region(op, 0)?;
    let operands = shardy::read_shardings(op.attr("in_shardings")?)?;
    let results = shardy::read_shardings(op.attr("out_shardings")?)?;
    op.check_arity(operands.len(), results.len())?;
    let fits = body.inputs.len() == operands.len() && body.results.len() == results.len();
    ensure!(fits, "expected the body to take {} values and to give {}", operands.len(), results.len());
    let names = shardy::read_manual_axes(op.attr("manual_axes")?)?;
    let mut meshes = operands.iter().chain(&results).map(|sharding| Mesh::of(op, &sharding.mesh));
    let mesh = match meshes.next() {
        Some(mesh) => mesh?,
        None if names.is_empty() => Mesh::new(&shardy::Mesh { axes: Vec::new(), device_ids: Vec::new() })?,
        None => return Err(unsupported!("it has manual axes, but no operand or result that names their mesh")),
    };
    for other in meshes {
        ensure!(other? == mesh, "expected all its shardings to have one mesh");
    }
    let manual_axes = names.iter().map(|name| mesh.axis(name)).collect::<Result<Vec<_>>>()?;
    let splits = |shardings: &[Sharding]| -> Result<_> {
        shardings.iter().map(|sharding| mesh.split(sharding, &manual_axes)).collect()
    };
    let computation = Computation { operands: splits(&operands)?, results: splits(&results)?, mesh, manual_axes };
    Ok(Step::general(move |context, operands| match Process::of(context) {
        process if process.is_forked => computation.run_nested(context, &process, operands),
        _ => computation.run(context, operands),
    }))
}

impl Computation {
    fn run(&self, context: &mut Context, operands: &[Value]) -> Result<Reused<Value>> {
        let size = Size { replicas: 1, partitions: self.mesh.devices.len() };
        let mut shards = vec![Vec::new(); size.partitions];
        for (id, shards) in shards.iter_mut().enumerate() {
            self.cut_shards(context, id, operands, shards)?;
        }
        let results = {
            let body = context.detached_region(0)?;
            run_all(context, size, Queue::default(), |id, fork| body(fork, &shards[id]))?
        };
        self.assemble(context, &vec![0; self.mesh.sizes.len()], |id| &results[id])
    }

    /// Within another, every device already runs. Those that differ only along the manual axes share their results.
    fn run_nested(&self, context: &mut Context, process: &Process, operands: &[Value]) -> Result<Reused<Value>> {
        let Size { replicas, partitions } = process.size();
        if replicas != 1 || partitions != self.mesh.devices.len() {
            return Err(unsupported!("its mesh is not that of the grid that it runs in"));
        }
        let mut origin = self.mesh.position(process.id);
        for &axis in &self.manual_axes {
            origin[axis] = 0;
        }
        let group = self.mesh.devices_along(&origin, &self.manual_axes);
        let route = |from, to| Route::Collective { from, to, channel: RESULTS_CHANNEL };
        context.with_spare_values(|context, values| {
            self.cut_shards(context, process.id, operands, values)?;
            context.run(&Target::Region(0), values)?;
            for &to in &group {
                process.send(route(process.id, to), values);
            }
            context.recycle(values.drain(..));
            let mut places = Reused::filled(0..0, partitions);
            for &from in &group {
                let start = values.len();
                process.receive(context, route(from, process.id), values)?;
                places[from] = start..values.len();
            }
            self.assemble(context, &origin, |id| &values[places[id].clone()])
        })
    }

    /// Appends a device's part of each operand to `shards`.
    fn cut_shards(&self, context: &mut Context, id: usize, operands: &[Value], shards: &mut Vec<Value>) -> Result<()> {
        let position = self.mesh.position(id);
        for (operand, split) in operands.iter().zip(&self.operands) {
            let Some(mut shard) = operand.as_tensor().cloned() else {
                shards.push(operand.clone());
                continue;
            };
            check_split(&shard, split)?;
            for (dimension, axes) in split.iter().enumerate() {
                for &axis in axes {
                    let size = shard.shape()[dimension];
                    let count = self.mesh.sizes[axis];
                    ensure!(size % count == 0, "a size of {size} cannot be shared among {count} devices");
                    let start = position[axis] * (size / count);
                    let part = cut(context, &shard, dimension, start..start + size / count)?;
                    context.recycle([std::mem::replace(&mut shard, part).into()]);
                }
            }
            shards.push(shard.into());
        }
        Ok(())
    }

    /// Joins the results of the devices. Along an axis that does not split a result, the one at `origin` gives it.
    fn assemble<'r>(
        &self,
        context: &mut Context,
        origin: &[usize],
        results_of: impl Fn(usize) -> &'r [Value],
    ) -> Result<Reused<Value>> {
        let whole = |(result, split): (usize, &Split)| {
            let shard = |id: usize| results_of(id).get(result).ok_or_else(|| invalid!("the devices run different ops"));
            let devices = self.mesh.devices_along(origin, &split.iter().flatten().copied().collect::<Reused<_>>());
            match shard(devices[0])? {
                Value::Tensor(first) => check_split(first, split)?,
                other => return Ok(other.clone()),
            }
            let mut parts =
                devices.into_iter().map(|id| shard(id)?.tensor().cloned()).collect::<Result<Reused<_>>>()?;
            for (dimension, axes) in split.iter().enumerate().rev().filter(|(_, axes)| !axes.is_empty()) {
                let count = axes.iter().map(|&axis| self.mesh.sizes[axis]).product();
                let joined = parts.chunks(count).map(|row| join(context, row, dimension)).collect::<Result<_>>()?;
                context.recycle(std::mem::replace(&mut parts, joined).into_iter().map(Value::Tensor));
            }
            Ok(parts[0].clone().into())
        };
        self.results.iter().enumerate().map(whole).collect()
    }
}

fn check_split(tensor: &Tensor, split: &Split) -> Result<()> {
    ensure!(tensor.shape().len() == split.len(), "a sharding of {} axes does not fit {}", split.len(), tensor.spec());
    Ok(())
}

impl Mesh {
    fn of(op: &Prepare, mesh: &MeshRef) -> Result<Mesh> {
        let name = match mesh {
            MeshRef::Inline(mesh) => return Mesh::new(mesh),
            MeshRef::Named(name) => name,
        };
        let mut meshes = op.module().globals.iter().filter(|global| global.name == "sdy.mesh");
        let found = meshes.find(|mesh| mesh.attributes.get("sym_name").and_then(Attribute::as_str) == Some(name));
        let found = found.ok_or_else(|| invalid!("@{name} is not a mesh of this module"))?;
        Mesh::new(&shardy::read_mesh(found.attributes.required("mesh")?)?)
    }

    fn new(written: &shardy::Mesh) -> Result<Mesh> {
        check_rank(written.axes.len())?;
        let (names, sizes): (Vec<_>, Vec<_>) = written.axes.iter().cloned().unzip();
        let count = sizes.iter().fold(1usize, |count, &size| count.saturating_mul(size));
        ensure!(count > 0, "the mesh has no devices");
        if count > MAX_PROCESSES {
            return Err(limit!("a mesh of {count} devices is past the limit of {MAX_PROCESSES}"));
        }
        // A mesh without axes names the one device that runs, whichever that is.
        if written.device_ids.is_empty() || sizes.is_empty() {
            return Ok(Mesh { names, sizes, devices: (0..count).collect() });
        }
        let mut sorted = written.device_ids.clone();
        sorted.sort_unstable();
        ensure!(sorted.into_iter().eq(0..count), "expected device_ids to hold each number below {count} once");
        Ok(Mesh { names, sizes, devices: written.device_ids.clone() })
    }

    fn axis(&self, name: &str) -> Result<usize> {
        self.names.iter().position(|known| known == name).ok_or_else(|| invalid!("the mesh has no axis {name:?}"))
    }

    fn split(&self, sharding: &Sharding, manual_axes: &[usize]) -> Result<Split> {
        for (position, axis) in manual_axes.iter().enumerate() {
            ensure!(!manual_axes[..position].contains(axis), "a manual axis is named twice");
        }
        if !sharding.unreduced.is_empty() {
            return Err(unsupported!("unreduced axes are not supported"));
        }
        check_rank(sharding.dimensions.len())?;
        let mut split = vec![Vec::new(); sharding.dimensions.len()];
        for (dimension, references) in sharding.dimensions.iter().enumerate() {
            for reference in references {
                let axis = self.axis(&reference.name)?;
                if manual_axes.contains(&axis) {
                    let is_new = split.iter().all(|axes| !axes.contains(&axis));
                    ensure!(
                        is_new && !reference.is_sub_axis,
                        "the manual axis {:?} is used twice or in part",
                        reference.name
                    );
                    split[dimension].push(axis);
                }
            }
        }
        Ok(split)
    }

    fn position(&self, id: usize) -> Reused<usize> {
        unravel(&self.sizes, self.devices.iter().position(|&device| device == id).unwrap_or_default())
    }

    /// The devices that differ from `origin` only along `axes`, of which the last varies fastest.
    fn devices_along(&self, origin: &[usize], axes: &[usize]) -> Reused<usize> {
        let mut position = Reused::from(origin);
        let mut devices = Reused::new();
        for_each_index(&axes.iter().map(|&axis| self.sizes[axis]).collect::<Reused<_>>(), |index| {
            for (&axis, &at) in axes.iter().zip(index) {
                position[axis] = at;
            }
            devices.push(self.devices[ravel(&self.sizes, &position)]);
        });
        devices
    }
}
