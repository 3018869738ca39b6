//! Modules, functions, ops and values.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::{Attributes, Location, Place, Source, Type};

/// A value's position in its function's `values`. Regions share the numbering, so they capture by id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ValueId(pub usize);

#[derive(Clone, Debug)]
pub(crate) struct ValueInfo {
    pub ty: Type,
    /// Without the `%`, as in `0`, `cst` or `3#1`; in a flatbuffer, the tensor's name.
    pub name: String,
    /// The tensor's index in its flatbuffer subgraph.
    pub tensor_index: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Op {
    /// With its dialect, as in `tfl.add`.
    pub name: String,
    pub operands: Vec<ValueId>,
    pub results: Vec<ValueId>,
    pub attributes: Attributes,
    pub regions: Vec<Region>,
    pub location: Location,
}

impl Op {
    /// Visits this op and then those in its regions.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Op)) {
        visit(self);
        self.regions.iter().for_each(|region| region.walk(visit));
    }
}

/// Ops in order. The last one is the terminator, whose operands are the block's results.
#[derive(Clone, Debug, Default)]
pub(crate) struct Block {
    pub arguments: Vec<ValueId>,
    pub ops: Vec<Arc<Op>>,
}

impl Block {
    /// The operands of the terminator.
    pub fn returned(&self) -> &[ValueId] {
        self.ops.last().map_or(&[], |terminator| &terminator.operands)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Region {
    pub blocks: Vec<Block>,
}

impl Region {
    /// A region that runs one op, and ends with a `terminator` that returns its results.
    pub fn of_op(arguments: Vec<ValueId>, op: Op, terminator: &str) -> Region {
        let end = Op {
            name: terminator.into(),
            operands: op.results.clone(),
            location: op.location.clone(),
            ..Op::default()
        };
        Block { arguments, ops: vec![Arc::new(op), Arc::new(end)] }.into()
    }

    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Op)) {
        self.blocks.iter().flat_map(|block| &block.ops).for_each(|op| op.walk(visit));
    }
}

impl From<Block> for Region {
    fn from(block: Block) -> Region {
        Region { blocks: vec![block] }
    }
}

/// The names under which a flatbuffer exports a subgraph, each with the position of its argument or result.
#[derive(Clone, Debug, Default)]
pub(crate) struct Signature {
    pub key: String,
    pub inputs: Vec<(String, usize)>,
    pub outputs: Vec<(String, usize)>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Function {
    pub name: String,
    /// A `tfr.func`, which defines an op instead of being an entry point.
    pub is_tfr: bool,
    pub is_private: bool,
    pub inputs: Vec<Type>,
    pub results: Vec<Type>,
    /// One for each input, or none at all.
    pub input_attributes: Vec<Attributes>,
    /// One for each result, or none at all.
    pub result_attributes: Vec<Attributes>,
    pub attributes: Attributes,
    /// A declaration has no blocks.
    pub body: Region,
    pub values: Vec<ValueInfo>,
    pub signatures: Vec<Signature>,
    pub location: Location,
}

impl Function {
    pub fn add_value(&mut self, ty: Type, name: impl Into<String>) -> ValueId {
        self.values.push(ValueInfo { ty, name: name.into(), tensor_index: None });
        ValueId(self.values.len() - 1)
    }

    pub fn value(&self, id: ValueId) -> &ValueInfo {
        &self.values[id.0]
    }

    pub fn entry(&self) -> Option<&Block> {
        self.body.blocks.first()
    }

    /// The ops of the body, without those in regions.
    pub fn ops(&self) -> impl Iterator<Item = &Op> {
        self.entry().into_iter().flat_map(|block| &block.ops).map(|op| &**op)
    }

    /// The op of the body that gives each value.
    pub fn producers(&self) -> HashMap<ValueId, &Op> {
        self.ops().flat_map(|op| op.results.iter().map(move |&id| (id, op))).collect()
    }

    pub fn arguments(&self) -> &[ValueId] {
        self.entry().map_or(&[], |block| &block.arguments)
    }

    pub fn returned(&self) -> &[ValueId] {
        self.entry().map_or(&[], |block| block.returned())
    }
}

/// One chunk of a text file, or a whole binary file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Module {
    pub source: Arc<Source>,
    pub attributes: Attributes,
    pub functions: Vec<Function>,
    /// The ops beside the functions, such as `tf_saved_model.global_tensor`.
    pub globals: Vec<Arc<Op>>,
    /// In a flatbuffer the shapes of results do not bind: LiteRT computes them anew, and files hold stale ones.
    /// The first function is then also the default one.
    pub is_flatbuffer: bool,
    /// The part of the source's text that the module was parsed from, with its aliases and resources.
    pub chunk: Option<Range<usize>>,
    /// Built on the first look-up.
    pub symbols: OnceLock<HashMap<String, usize>>,
    /// Likewise.
    pub op_names: OnceLock<HashSet<String>>,
}

impl Module {
    /// The position of the function called `name`.
    pub fn find(&self, name: &str) -> Option<usize> {
        let index =
            || self.functions.iter().enumerate().rev().map(|(at, function)| (function.name.clone(), at)).collect();
        self.symbols.get_or_init(index).get(name).copied()
    }

    /// Whether any function has an op called `name`.
    pub fn has_op(&self, name: &str) -> bool {
        let index = || {
            let mut names = HashSet::new();
            self.functions.iter().for_each(|function| function.body.walk(&mut |op| _ = names.insert(op.name.as_str())));
            names.into_iter().map(String::from).collect()
        };
        self.op_names.get_or_init(index).contains(name)
    }

    pub fn place(&self, location: &Location) -> Place {
        self.source.place(location.clone())
    }
}
