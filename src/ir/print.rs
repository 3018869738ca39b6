//! The IR as MLIR text: functions in their usual syntax, and every other op in generic form.

use std::collections::{HashMap, HashSet};
use std::fmt::{self, Display, Formatter};

use super::types::write_list;
use super::{Attribute, Attributes, Block, Dense, DenseData, Function, Module, Op, Region, Type, ValueId};
use crate::tensor::Scalar;
use crate::tensor::text::{Nested, Notation, element};
use crate::{DType, Tensor};

/// Longer constants are written in hex, which is exact and quick to read back.
const LONGEST_LISTED: usize = 64;

/// A name as it is, if it is an identifier, and otherwise as a string.
struct Name<'a>(&'a str);

impl Name<'_> {
    fn is_bare(&self) -> bool {
        let starts_well = self.0.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        starts_well && self.0.chars().all(|c| c.is_ascii_alphanumeric() || "_.$".contains(c))
    }
}

impl Display for Name<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.is_bare() { f.write_str(self.0) } else { f.write_str(&Scalar::quote(self.0.as_bytes())) }
    }
}

impl Display for Dense {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.data {
            DenseData::Missing(text) => f.write_str(text)?,
            DenseData::Full(tensor) if tensor.spec().is_empty() => f.write_str("dense<>")?,
            DenseData::Full(tensor)
                if tensor.len() > LONGEST_LISTED && tensor.dtype().bits() >= 8 && tensor.dtype() != DType::String =>
            {
                write!(f, "dense<\"0x{}\">", hex::encode_upper(tensor.bytes()))?;
            }
            DenseData::Full(tensor) | DenseData::Splat(tensor) => {
                write!(f, "dense<{}>", Nested(tensor, Notation::Mlir))?
            }
        }
        write!(f, " : {:#}", self.ty)
    }
}

/// The entries that are not hidden by a later one of the same name.
fn visible(attributes: &Attributes) -> Vec<(&str, &Attribute)> {
    let mut seen = HashSet::new();
    let mut entries: Vec<_> = attributes.iter().rev().filter(|entry| seen.insert(entry.0)).collect();
    entries.reverse();
    entries
}

impl Display for Attributes {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("{")?;
        for (position, (name, value)) in visible(self).into_iter().enumerate() {
            write!(f, "{}{}", if position == 0 { "" } else { ", " }, Name(name))?;
            if *value != Attribute::Unit {
                write!(f, " = {value}")?;
            }
        }
        f.write_str("}")
    }
}

/// The value of a record's field, where numbers have no type and words no quotes.
fn field(value: &Attribute) -> String {
    match value {
        Attribute::Int(int, _) => int.to_string(),
        Attribute::Float(float, _) => Scalar::Float(*float).show(DType::F64),
        Attribute::Str(_) => Name(value.as_str().unwrap_or_default()).to_string(),
        Attribute::Array(items) => format!("[{}]", items.iter().map(field).collect::<Vec<_>>().join(", ")),
        other => other.to_string(),
    }
}

impl Display for Attribute {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let number = |f: &mut Formatter<'_>, tensor: Tensor| {
            write!(f, "{} : {}", Nested(&tensor, Notation::Mlir), tensor.dtype())
        };
        match self {
            Attribute::Unit => f.write_str("unit"),
            Attribute::Bool(value) => value.fmt(f),
            Attribute::Int(value, dtype) => number(f, Tensor::scalar(*dtype, *value)),
            Attribute::Float(value, dtype) => number(f, Tensor::scalar(*dtype, *value)),
            Attribute::Str(bytes) => f.write_str(&Scalar::quote(bytes)),
            Attribute::Symbol(name) => write!(f, "@{}", Name(name)),
            Attribute::Type(ty) => write!(f, "{ty:#}"),
            Attribute::Array(items) => write_list(f, "[", items, "]"),
            Attribute::DenseArray(tensor) => {
                let items: Vec<_> =
                    (0..tensor.len()).map(|at| element(tensor.dtype(), tensor.item(at), Notation::Mlir)).collect();
                write_list(
                    f,
                    &format!("array<{}{}", tensor.dtype(), if items.is_empty() { "" } else { ": " }),
                    &items,
                    ">",
                )
            }
            Attribute::Dict(entries) => entries.fmt(f),
            Attribute::Dense(dense) => dense.fmt(f),
            Attribute::Enum { dialect, kind, case } if kind == "result_accuracy_mode" => {
                write!(f, "#{dialect}.{kind}<{case}>")
            }
            Attribute::Enum { dialect, kind, case } => write!(f, "#{dialect}<{kind} {case}>"),
            Attribute::Record(name, fields) => {
                let fields: Vec<_> =
                    visible(fields).into_iter().map(|(key, value)| format!("{key} = {}", field(value))).collect();
                write_list(f, &format!("#{name}<{}", if name == "stablehlo.conv" { "raw " } else { "" }), &fields, ">")
            }
            Attribute::ConstBytes(bytes) => write!(f, "#tfl<const_bytes : \"0x{}\">", hex::encode_upper(bytes)),
            Attribute::Shape(None) => f.write_str("#tf_type.shape<*>"),
            Attribute::Shape(Some(dims)) => {
                let sizes: Vec<_> = dims.iter().map(|size| size.map_or("?".into(), |size| size.to_string())).collect();
                write!(f, "#tf_type.shape<{}>", sizes.join("x"))
            }
            Attribute::Func(name, attributes) => write!(f, "#tf_type.func<@{}, {attributes}>", Name(name)),
            Attribute::Opaque(text) => f.write_str(text),
        }
    }
}

/// Writes the ops of one function.
struct Printer<'a> {
    function: &'a Function,
    names: HashMap<ValueId, String>,
    taken: HashSet<String>,
}

impl Printer<'_> {
    fn new(function: &Function) -> Printer<'_> {
        Printer { function, names: HashMap::new(), taken: HashSet::new() }
    }

    /// A value keeps its name where MLIR allows it, and a flatbuffer's tensor its index.
    fn name(&mut self, id: ValueId) -> String {
        let own = self.function.values.get(id.0).map_or(String::new(), |value| match value.tensor_index {
            Some(index) => format!("tensor{index}"),
            None => value.name.clone(),
        });
        let is_allowed = !own.is_empty() && (own.bytes().all(|byte| byte.is_ascii_digit()) || Name(&own).is_bare());
        let name = self.names.entry(id).or_insert_with(|| {
            let spare = (self.taken.len()..).map(|number| format!("v{number}"));
            is_allowed
                .then_some(own)
                .into_iter()
                .chain(spare)
                .find(|name| self.taken.insert(name.clone()))
                .unwrap_or_default()
        });
        format!("%{name}")
    }

    fn names(&mut self, ids: &[ValueId]) -> String {
        ids.iter().map(|&id| self.name(id)).collect::<Vec<_>>().join(", ")
    }

    fn types(&self, ids: &[ValueId]) -> Vec<Type> {
        ids.iter().filter_map(|id| Some(self.function.values.get(id.0)?.ty.clone())).collect()
    }

    /// A tensor's name, as the converter keeps it.
    fn location(&self, ids: &[ValueId]) -> String {
        let named =
            ids.first().and_then(|id| self.function.values.get(id.0)).filter(|value| value.tensor_index.is_some());
        named.map_or(String::new(), |value| format!(" loc({})", Scalar::quote(value.name.as_bytes())))
    }

    fn op(&mut self, f: &mut Formatter<'_>, op: &Op, indent: usize) -> fmt::Result {
        let disguised = op.disguised(self.function);
        let op = disguised.as_ref().unwrap_or(op);
        write!(f, "{:indent$}{}{}", "", self.names(&op.results), if op.results.is_empty() { "" } else { " = " })?;
        write!(f, "{}({})", Scalar::quote(op.name.as_bytes()), self.names(&op.operands))?;
        for (position, region) in op.regions.iter().enumerate() {
            f.write_str(if position == 0 { " (" } else { ", " })?;
            self.region(f, region, indent, true)?;
        }
        f.write_str(if op.regions.is_empty() { "" } else { ")" })?;
        if !op.attributes.is_empty() {
            write!(f, " {}", op.attributes)?;
        }
        writeln!(
            f,
            " : {:#}{}",
            Type::Function(self.types(&op.operands), self.types(&op.results)),
            self.location(&op.results)
        )
    }

    fn region(&mut self, f: &mut Formatter<'_>, region: &Region, indent: usize, shows_arguments: bool) -> fmt::Result {
        f.write_str("{\n")?;
        for (number, Block { arguments, ops }) in region.blocks.iter().enumerate() {
            if number > 0 || (shows_arguments && !arguments.is_empty()) {
                let declared: Vec<_> = arguments
                    .iter()
                    .zip(self.types(arguments))
                    .map(|(&id, ty)| format!("{}: {ty:#}", self.name(id)))
                    .collect();
                writeln!(f, "{:indent$}^bb{number}({}):", "", declared.join(", "))?;
            }
            ops.iter().try_for_each(|op| self.op(f, op, indent + 2))?;
        }
        write!(f, "{:indent$}}}", "")
    }
}

fn with_attributes(ty: &Type, attributes: Option<&Attributes>) -> String {
    attributes
        .filter(|attributes| !attributes.is_empty())
        .map_or_else(|| format!("{ty:#}"), |attributes| format!("{ty:#} {attributes}"))
}

impl Display for Function {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut printer = Printer::new(self);
        let (dialect, visibility) =
            (if self.is_tfr { "tfr" } else { "func" }, if self.is_private { "private " } else { "" });
        let inputs = self.inputs.iter().enumerate().map(|(position, ty)| {
            let declared = with_attributes(ty, self.input_attributes.get(position));
            match self.entry().and_then(|block| block.arguments.get(position)) {
                Some(&id) => format!("{}: {declared}{}", printer.name(id), printer.location(&[id])),
                None => declared,
            }
        });
        write_list(
            f,
            &format!("  {dialect}.func {visibility}@{}(", Name(&self.name)),
            &inputs.collect::<Vec<_>>(),
            ")",
        )?;
        let results = self
            .results
            .iter()
            .enumerate()
            .map(|(position, ty)| with_attributes(ty, self.result_attributes.get(position)));
        write_list(f, " -> (", &results.collect::<Vec<_>>(), ")")?;
        if !self.attributes.is_empty() {
            write!(f, " attributes {}", self.attributes)?;
        }
        if self.entry().is_some() {
            f.write_str(" ")?;
            printer.region(f, &self.body, 2, false)?;
        }
        f.write_str("\n")
    }
}

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("module ")?;
        if !self.attributes.is_empty() {
            write!(f, "attributes {} ", self.attributes)?;
        }
        f.write_str("{\n")?;
        self.globals.iter().try_for_each(|op| Printer::new(&Function::default()).op(f, op, 2))?;
        self.functions.iter().try_for_each(|function| function.fmt(f))?;
        f.write_str("}\n")
    }
}
