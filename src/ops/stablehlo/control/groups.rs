//! Which processes a collective op joins.

use std::collections::HashSet;

use kernels::reused::Reused;
use kernels::strided::{for_each_index, strides};

use super::grid::{Process, Size};
use crate::error::{ensure, invalid, unsupported};
use crate::eval::op::{Prepare, Record};
use crate::ir::{Attribute, Attributes};
use crate::limits::check_rank;
use crate::tensor::check_memory;
use crate::{Result, Tensor};

pub(super) const CHANNEL_HANDLE: Record = Record { name: "channel_handle", fields: &["handle", "type"] };

/// What the numbers in a group count, by the names of the specification.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Strategy {
    CrossReplica,
    CrossPartition,
    CrossReplicaAndPartition,
    FlattenedIds,
}

pub(super) struct Groups {
    pub channel: i64,
    pub strategy: Strategy,
    /// No lists stand for one that holds every number.
    pub lists: Vec<Vec<usize>>,
}

/// The `handle` of the op's `channel_handle`, or 0.
pub(super) fn channel(op: &Prepare) -> Result<i64> {
    op.attr_opt::<&Attributes>("channel_handle")?.map_or(Ok(0), |handle| handle.or("handle", 0))
}

impl Groups {
    /// The op's `replica_groups`. `with_channel` is its strategy when it has a channel but no global ids.
    pub fn of(op: &Prepare, with_channel: Strategy) -> Result<Groups> {
        let lists = match op.attr::<&Attribute>("replica_groups")? {
            Attribute::Record(_, fields) => mesh_groups(op, fields)?,
            _ => rows(op, "replica_groups")?,
        };
        let mut seen = HashSet::new();
        for id in lists.iter().flatten() {
            ensure!(seen.insert(id), "replica_groups has {id} twice");
        }
        Groups::new(op, lists, with_channel)
    }

    /// The op's `source_target_pairs`.
    pub fn pairs(op: &Prepare) -> Result<Groups> {
        let lists = rows(op, "source_target_pairs")?;
        ensure!(lists.iter().all(|pair| pair.len() == 2), "expected source_target_pairs to hold pairs of ids");
        for (side, name) in ["source", "target"].into_iter().enumerate() {
            let distinct: HashSet<_> = lists.iter().map(|pair| pair[side]).collect();
            ensure!(distinct.len() == lists.len(), "source_target_pairs has a {name} twice");
        }
        Groups::new(op, lists, Strategy::CrossPartition)
    }

    fn new(op: &Prepare, lists: Vec<Vec<usize>>, with_channel: Strategy) -> Result<Groups> {
        let channel = channel(op)?;
        let has_global_ids = op.attr_or("use_global_device_ids", false)?;
        ensure!(channel > 0 || !has_global_ids, "use_global_device_ids needs a positive channel, found {channel}");
        let strategy = match (channel > 0, has_global_ids) {
            (false, _) => Strategy::CrossReplica,
            (true, false) => with_channel,
            (true, true) => Strategy::FlattenedIds,
        };
        Ok(Groups { channel, strategy, lists })
    }

    /// Checks that the groups are of one size, and gives it if it does not depend on the grid.
    pub fn uniform_size(&self) -> Result<Option<usize>> {
        let size = self.lists.first().map(Vec::len);
        ensure!(self.lists.iter().all(|list| Some(list.len()) == size), "expected replica_groups of one size");
        Ok(size.filter(|_| self.strategy != Strategy::CrossReplicaAndPartition))
    }

    /// The groups, as ids of processes, that `process` is a member of.
    pub fn around(&self, process: &Process) -> Result<Reused<Reused<usize>>> {
        let Size { replicas, partitions } = process.size();
        let replica = process.id / partitions;
        let partition = process.id % partitions;
        let (own, count, counted) = match self.strategy {
            Strategy::CrossReplica | Strategy::CrossReplicaAndPartition => (replica, replicas, "replicas"),
            Strategy::CrossPartition => (partition, partitions, "partitions"),
            Strategy::FlattenedIds => (process.id, replicas * partitions, "processes"),
        };
        if let Some(id) = self.lists.iter().flatten().find(|&&id| id >= count) {
            return Err(invalid!("id {id} is out of range for a grid of {count} {counted}"));
        }
        let members = |list: &[usize]| match self.strategy {
            Strategy::CrossReplica => list.iter().map(|id| id * partitions + partition).collect(),
            Strategy::CrossPartition => list.iter().map(|id| replica * partitions + id).collect(),
            Strategy::CrossReplicaAndPartition => {
                (0..partitions).flat_map(|partition| list.iter().map(move |id| id * partitions + partition)).collect()
            }
            Strategy::FlattenedIds => list.into(),
        };
        if self.lists.is_empty() {
            return Ok(Reused::filled(members(&(0..count).collect::<Reused<_>>()), 1));
        }
        Ok(self.lists.iter().filter(|list| list.contains(&own)).map(|list| members(list)).collect())
    }
}

/// A matrix of ids, in which -1 pads the shorter rows.
fn rows(op: &Prepare, name: &str) -> Result<Vec<Vec<usize>>> {
    let matrix: Tensor = op.attr(name)?;
    let is_matrix = matrix.shape().len() == 2 && matrix.dtype().is_integer();
    ensure!(is_matrix, "expected {name} to be a matrix of integers, found {}", matrix.spec());
    let id = |&id: &i64| usize::try_from(id).map_err(|_| invalid!("{name} has the negative id {id}"));
    let ids = matrix.to_i64s();
    ids.chunks(matrix.shape()[1].max(1)).map(|row| row.iter().filter(|&&id| id != -1).map(id).collect()).collect()
}

/// The groups of a `#stablehlo.replica_group_mesh_axes`: devices that differ only along its axes.
fn mesh_groups(op: &Prepare, fields: &Attributes) -> Result<Vec<Vec<usize>>> {
    let mut mesh: Option<&Attribute> = fields.get("mesh");
    if let Some(name) = mesh.and_then(Attribute::as_str) {
        let is_named = |attributes: &&Attributes| attributes.get("sym_name").and_then(Attribute::as_str) == Some(name);
        let symbol = op.module().globals.iter().map(|global| &global.attributes).find(is_named);
        mesh = symbol.and_then(|symbol| symbol.get("stablehlo.mesh").or(symbol.get("mesh")));
    }
    let mesh = mesh.and_then(Attribute::as_dict).ok_or_else(|| unsupported!("the mesh is not a #stablehlo.mesh"))?;
    let axes = records(mesh, "axes")?;
    let joined = records(fields, "axes")?;
    check_rank(axes.len())?;
    let sizes = axes.iter().map(|axis| axis.required("size")).collect::<Result<Vec<usize>>>()?;
    let count = sizes.iter().fold(1usize, |count, &size| count.saturating_mul(size));
    check_memory(count.saturating_mul(size_of::<Vec<usize>>() * 4), "the mesh")?;
    let devices: Vec<usize> =
        mesh.optional("device_ids")?.filter(|ids: &Vec<_>| !ids.is_empty()).unwrap_or_else(|| (0..count).collect());
    ensure!(count > 0 && devices.len() == count, "the mesh has sizes {sizes:?}, but {} devices", devices.len());

    let mut inner = Vec::new();
    for reference in joined {
        if reference.get("sub_axis_info").is_some() {
            return Err(unsupported!("sub-axes of a mesh are not supported"));
        }
        let axis = axes.iter().position(|axis| axis.get("name") == reference.get("name"));
        inner.push(
            axis.filter(|axis| !inner.contains(axis)).ok_or_else(|| invalid!("expected distinct axes of the mesh"))?,
        );
    }
    let order: Vec<usize> = (0..axes.len()).filter(|axis| !inner.contains(axis)).chain(inner.iter().copied()).collect();
    let steps = strides(&sizes);
    let mut ordered = Vec::new();
    for_each_index(&order.iter().map(|&axis| sizes[axis]).collect::<Vec<_>>(), |index| {
        ordered.push(devices[index.iter().zip(&order).map(|(at, &axis)| at * steps[axis]).sum::<usize>()]);
    });
    Ok(ordered.chunks(inner.iter().map(|&axis| sizes[axis]).product()).map(<[usize]>::to_vec).collect())
}

fn records<'a>(fields: &'a Attributes, name: &str) -> Result<Vec<&'a Attributes>> {
    let items: &[Attribute] = fields.or(name, &[][..])?;
    items.iter().map(|item| item.as_dict().ok_or_else(|| invalid!("expected `{name}` to hold records"))).collect()
}
