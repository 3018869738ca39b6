//! `tfr`: ops that are defined by a function of other ops.
//!
//! Inside such a function types are only known at run time. A `!tfr.tensor_list` is a tuple, and a `!tfr.attr` opaque.

use std::collections::HashMap;
use std::sync::Arc;

use kernels::reused::Reused;

use crate::error::{ensure, invalid, unsupported};
use crate::eval::Context;
use crate::eval::op::{BOUNDARY, OpDef, Operand, Prepare, Prepared, Role, Scope, Step};
use crate::ir::{Attribute, Attributes, Function, Module, Op, Type};
use crate::ops;
use crate::ops::common::control::{Body, pure};
use crate::tensor::{Element, Spec};
use crate::{DType, Result, Tensor, Value};

pub(super) const OPS: &[OpDef] = &[
    OpDef::terminator("tfr.return"),
    OpDef::general("tfr.build_list", |op| pure(op, op.operand_count(), build_list)),
    OpDef::general("tfr.call", call).reads(&["callee"]),
    OpDef::general("tfr.cast", cast),
    OpDef::general("tfr.constant", |op| Ok(Step::Constant(vec![wrap(op.attr("value")?)]))).reads(&["value"]),
    OpDef::general("tfr.constant_tensor", constant_tensor),
    OpDef::general("tfr.equal", |op| pure(op, 2, equal)),
    OpDef::general("tfr.get_element", |op| pure(op, 2, get_element)),
    OpDef::general("tfr.get_element_type", |op| pure(op, 1, get_element_type)),
    OpDef::general("tfr.get_length", |op| {
        pure(op, 1, |list| Ok(Tensor::scalar(DType::I64, items(&list[0])?.len()).into()))
    }),
    OpDef::general("tfr.quant_qparam", quant_qparam),
    OpDef::general("tfr.quant_raw_data", |op| pure(op, 1, |operands| raw_data(&operands[0]))),
];

/// A decomposition may read stored integers, so it runs on the declared types in every mode.
static COMPOSITE: OpDef = OpDef::new("tfr.composite", decompose).role(Role::Storage).checks_attributes();

/// The row that runs `name` through the module's `tfr.func` for it, if there is one.
pub(in crate::ops) fn composite(module: &Module, name: &str) -> Option<&'static OpDef> {
    definition(module, &function_name(name)).filter(|function| function.is_tfr).map(|_| &COMPOSITE)
}

fn definition<'m>(module: &'m Module, name: &str) -> Option<&'m Function> {
    module.find(name).map(|index| &module.functions[index]).filter(|function| function.entry().is_some())
}

/// `tf.AddV2` is `tf__add_v2`.
fn function_name(op: &str) -> String {
    let spelled = |letter: char| match letter {
        '.' => "_".to_owned(),
        'A'..='Z' => format!("_{}", letter.to_ascii_lowercase()),
        _ => letter.to_string(),
    };
    op.chars().map(spelled).collect()
}

/// What a parameter or a result of a `tfr.func` stands for. The words are those in its `<…>`.
#[derive(Clone)]
enum Slot {
    Tensor(Vec<String>),
    List(Vec<String>),
    Attribute { name: String, default: Option<Attribute>, ty: Type },
}

impl Slot {
    fn new(ty: &Type, attributes: Option<&Attributes>) -> Slot {
        let text = ty.to_string();
        let (head, rest) = text.split_once('<').unwrap_or((&text, ""));
        let words = rest.split([',', '>', ' ']).filter(|word| !word.is_empty()).map(str::to_owned).collect();
        let attribute = |key: &str| attributes.and_then(|attributes| attributes.get(key));
        match head {
            "!tfr.tensor" | "tensor" => Slot::Tensor(words),
            "!tfr.tensor_list" => Slot::List(words),
            _ => Slot::Attribute {
                name: attribute("tfr.name").and_then(Attribute::as_str).unwrap_or_default().to_owned(),
                default: attribute("tfr.default").cloned(),
                ty: ty.clone(),
            },
        }
    }

    fn parameters(function: &Function) -> Vec<Slot> {
        function.inputs.iter().enumerate().map(|(at, ty)| Slot::new(ty, function.input_attributes.get(at))).collect()
    }

    /// The attributes that the parameter names: itself, or those that give its type and its length.
    fn attributes(&self) -> &[String] {
        match self {
            Slot::Tensor(words) | Slot::List(words) => words,
            Slot::Attribute { name, .. } => std::slice::from_ref(name),
        }
    }

    /// The value of an attribute parameter: that in `attributes`, or else its default.
    fn bind(&self, attributes: &Attributes) -> Result<Value> {
        let Slot::Attribute { name, default, ty } = self else { return Err(invalid!("a tensor argument is missing")) };
        let given =
            attributes.get(name).or(default.as_ref()).ok_or_else(|| invalid!("attribute `{name}` is missing"))?;
        let Some(spec) = ty.spec() else { return Ok(wrap(given)) };
        let number = given.to_tensor().ok_or_else(|| invalid!("expected attribute `{name}` to be of type {ty}"))??;
        Ok(Tensor::from_values(spec, number.values())?.into())
    }
}

fn wrap(attribute: &Attribute) -> Value {
    Value::Opaque(Arc::new(attribute.clone()))
}

fn unwrap(value: &Value) -> Result<Attribute> {
    let attribute = match value {
        Value::Opaque(any) => any.downcast_ref::<Attribute>().cloned(),
        Value::Tensor(tensor) if tensor.shape().is_empty() => Some(match tensor.dtype() {
            DType::Bool => Attribute::Bool(tensor.bytes() != [0]),
            dtype if dtype.is_float() => Attribute::Float(tensor.get(0).to_f64(), dtype),
            dtype => Attribute::Int(tensor.get(0).to_i64(), dtype),
        }),
        Value::Tensor(tensor) => Some(Attribute::dense(tensor.clone())),
        Value::Tuple(items) => Some(Attribute::Array(items.iter().map(unwrap).collect::<Result<_>>()?)),
        _ => None,
    };
    attribute.ok_or_else(|| invalid!("expected an attribute, found {value}"))
}

fn items(value: &Value) -> Result<&[Value]> {
    if let Value::Tuple(items) = value { Ok(items) } else { Err(invalid!("expected a list, found {value}")) }
}

/// Prepares an op of the table whose types are only known now.
pub(super) fn prepare_now(
    context: &Context,
    name: &str,
    operands: &[Operand],
    results: Vec<Type>,
    attributes: Attributes,
) -> Result<Prepared> {
    let module = Module::default();
    let function = Function::default();
    let outer = Op::default();
    let scope = Scope { table: &ops::Table, module: &module, function: &function, options: context.options() };
    Prepare::new(scope, &BOUNDARY, &outer, Vec::new(), Vec::new()).nested_typed(name, operands, results, attributes)
}

fn evaluate(
    context: &mut Context,
    name: &str,
    operands: &[Value],
    results: Vec<Type>,
    attributes: Attributes,
) -> Result<Reused<Value>> {
    let known: Vec<_> = operands.iter().map(Operand::current).collect();
    let prepared = prepare_now(context, name, &known, results, attributes);
    prepared.and_then(|prepared| prepared.evaluate_in(context, operands)).map_err(|error| error.about(name))
}

/// Gives a tensor the type `ty`: a `tf.Cast` between plain types, and otherwise the same data.
fn retype(context: &mut Context, mut value: Value, ty: &Type) -> Result<Value> {
    if let (Some(tensor), Some(to)) = (value.as_tensor(), ty.element())
        && to.quant.is_none()
        && to.dtype != tensor.dtype()
    {
        value = evaluate(context, "tf.Cast", &[raw_data(&value)?], vec![ty.clone()], Attributes::default())?[0].clone();
    }
    value.conform(ty, true).map(|()| value)
}

fn decompose(op: &mut Prepare) -> Result<Step> {
    let name = function_name(&op.ir().name);
    let parameters = definition(op.module(), &name).map(Slot::parameters).unwrap_or_default();
    op.check_attributes(&parameters.iter().flat_map(Slot::attributes).map(String::as_str).collect::<Vec<_>>())?;
    let body = Body::function(op, &name)?;
    let attributes = op.ir().attributes.clone();
    let declared = op.declared.clone();
    let tensors = parameters.iter().filter(|slot| matches!(slot, Slot::Tensor(_))).count();
    let lists = parameters.iter().filter(|slot| matches!(slot, Slot::List(_))).count();
    let rest = op.operand_count().checked_sub(tensors).filter(|&rest| lists > 0 || rest == 0);
    let rest = rest.ok_or_else(|| invalid!("@{name} takes {tensors} tensors, found {}", op.operand_count()))?;
    if lists > 1 {
        return Err(unsupported!("@{name} takes several lists, which is not supported"));
    }
    for spec in declared.iter().map_while(Type::spec) {
        op.result(spec.shape())?;
    }
    Ok(Step::general(move |context, operands| {
        let mut operands = operands.iter().cloned();
        let argument = |slot: &Slot| match slot {
            Slot::Tensor(_) => Ok(operands.next().unwrap_or_default()),
            Slot::List(_) => Ok(Value::Tuple(operands.by_ref().take(rest).collect())),
            Slot::Attribute { .. } => slot.bind(&attributes),
        };
        let returned = body.run(context, &parameters.iter().map(argument).collect::<Result<Vec<_>>>()?)?;
        let results: Vec<_> =
            returned.iter().flat_map(|value| items(value).unwrap_or(std::slice::from_ref(value))).collect();
        ensure!(
            results.len() == declared.len(),
            "@{name} gives {} tensors, expected {}",
            results.len(),
            declared.len()
        );
        results
            .into_iter()
            .zip(&declared)
            .map(|(value, ty)| retype(context, value.clone(), ty))
            .collect::<Result<Vec<_>>>()
    }))
}

fn call(op: &mut Prepare) -> Result<Step> {
    let callee: &str = op.attr("callee")?;
    let (signature, target) = match definition(op.module(), callee) {
        Some(function) => (function, Target::Function(Body::function(op, callee)?)),
        None => {
            let row = ops::all().find(|row| row.name.starts_with("tf.") && function_name(row.name) == callee);
            let row =
                row.ok_or_else(|| unsupported!("@{callee} has no body, and is no op that goldbit can evaluate"))?;
            let index = op.module().find(&format!("{callee}_"));
            let signature = &op.module().functions[index.ok_or_else(|| invalid!("@{callee}_ is not declared"))?];
            (signature, Target::Op(row.name, signature.results.iter().map(|ty| Slot::new(ty, None)).collect()))
        }
    };
    let parameters = Slot::parameters(signature);
    let given = op.operand_count();
    let most = parameters.len();
    ensure!(given <= most, "@{callee} takes {most} arguments, found {given}");
    let defaults =
        parameters[given..].iter().map(|slot| slot.bind(&Attributes::default())).collect::<Result<Vec<_>>>()?;
    Ok(Step::general(move |context, operands| {
        let arguments = [operands, &defaults].concat();
        match &target {
            Target::Function(body) => body.run(context, &arguments),
            Target::Op(name, results) => Binding::new(&parameters, &arguments)?.run(context, name, results),
        }
    }))
}

enum Target {
    Function(Body),
    /// An op of the table, with its declared results.
    Op(&'static str, Vec<Slot>),
}

/// The arguments of a call, sorted into an op's operands and attributes.
#[derive(Default)]
struct Binding<'s> {
    operands: Vec<Value>,
    attributes: Attributes,
    /// What the words of the signature stand for, such as `T` and `N`.
    elements: HashMap<&'s str, Vec<Element>>,
}

impl<'s> Binding<'s> {
    fn new(parameters: &'s [Slot], arguments: &[Value]) -> Result<Binding<'s>> {
        let mut binding = Binding::default();
        for (slot, argument) in parameters.iter().zip(arguments) {
            let (words, operands) = match slot {
                Slot::Tensor(words) => (words, std::slice::from_ref(argument)),
                Slot::List(words) => (words, items(argument)?),
                Slot::Attribute { name, .. } => {
                    binding.attributes.insert(name, unwrap(argument)?);
                    continue;
                }
            };
            let elements: Vec<_> =
                operands.iter().filter_map(|value| Some(value.as_tensor()?.spec().element().clone())).collect();
            words.iter().for_each(|word| _ = binding.elements.entry(word).or_insert_with(|| elements.clone()));
            binding.operands.extend_from_slice(operands);
        }
        Ok(binding)
    }

    /// The element types that a word stands for: an attribute, those of operands, or a fixed one such as `i32_`.
    fn elements(&self, word: &str) -> Result<Vec<Element>> {
        let attribute = self.attributes.get(word).map(|given| given.as_array().unwrap_or(std::slice::from_ref(given)));
        let given = attribute.and_then(|types| types.iter().map(|ty| ty.as_type()?.element()).collect());
        let fixed = || Some(vec![DType::named(word.strip_suffix('_')?)?.into()]);
        let found = given.or_else(|| self.elements.get(word).cloned()).or_else(fixed).filter(|found| !found.is_empty());
        found.ok_or_else(|| invalid!("nothing says which type `{word}` is"))
    }

    fn result_elements(&self, slot: &Slot) -> Result<Vec<Element>> {
        match slot {
            Slot::Tensor(words) if words.len() == 1 => Ok(self.elements(&words[0])?[..1].to_vec()),
            Slot::List(words) if words.len() == 1 => self.elements(&words[0]),
            Slot::List(words) if words.len() == 2 => {
                let count = self
                    .attributes
                    .optional(&words[0])?
                    .map_or_else(|| self.elements(&words[0]).map(|all| all.len()), Ok)?;
                ensure!(count <= usize::from(u16::MAX), "a list of {count} results is too long");
                Ok(vec![self.elements(&words[1])?[0].clone(); count])
            }
            _ => Err(invalid!("the declaration does not say the types of its results")),
        }
    }

    fn run(self, context: &mut Context, name: &str, slots: &[Slot]) -> Result<Reused<Value>> {
        let groups = slots.iter().map(|slot| self.result_elements(slot)).collect::<Result<Vec<_>>>()?;
        let types = groups.iter().flatten().cloned().map(Type::unranked).collect();
        let mut results = evaluate(context, name, &self.operands, types, self.attributes)?.into_iter();
        let regroup = |(slot, group): (&Slot, &Vec<Element>)| match slot {
            Slot::List(_) => Value::Tuple(results.by_ref().take(group.len()).collect()),
            _ => results.next().unwrap_or_default(),
        };
        Ok(slots.iter().zip(&groups).map(regroup).collect())
    }
}

fn build_list(operands: &[Value]) -> Result<Value> {
    ensure!(operands.iter().all(|item| items(item).is_err()), "a list cannot hold a list");
    Ok(Value::Tuple(operands.into()))
}

fn equal(operands: &[Value]) -> Result<Value> {
    Ok(Tensor::scalar(DType::Bool, unwrap(&operands[0])? == unwrap(&operands[1])?).into())
}

fn get_element(operands: &[Value]) -> Result<Value> {
    let list = items(&operands[0])?;
    let index = unwrap(&operands[1])?.as_int().unwrap_or(-1);
    let item = usize::try_from(index).ok().and_then(|index| list.get(index));
    item.cloned().ok_or_else(|| invalid!("index {index} is out of range for a list of {}", list.len()))
}

fn get_element_type(operands: &[Value]) -> Result<Value> {
    Ok(wrap(&Attribute::Type(Type::Scalar(operands[0].tensor()?.spec().element().clone().into()))))
}

fn cast(op: &mut Prepare) -> Result<Step> {
    op.check_arity(1, 1)?;
    let ty = op.result_type(0)?.clone();
    Ok(Step::general(move |context, operands| Ok(vec![retype(context, operands[0].clone(), &ty)?])))
}

/// A number becomes a scalar, and an array of numbers a vector.
fn constant_tensor(op: &mut Prepare) -> Result<Step> {
    pure(op, 1, |operands| {
        let attribute = unwrap(&operands[0])?;
        let number = |item: &Attribute| item.to_tensor().unwrap_or_else(|| Err(invalid!("expected numbers")));
        let Some(items) = attribute.as_array() else { return Ok(number(&attribute)?.into()) };
        let numbers = items.iter().map(number).collect::<Result<Vec<_>>>()?;
        let spec = Spec::new([numbers.len()], numbers.first().map_or(DType::I32, Tensor::dtype));
        Ok(Tensor::from_values(spec, numbers.iter().flat_map(Tensor::values))?.into())
    })
}

fn raw_data(value: &Value) -> Result<Value> {
    match value {
        Value::Tuple(items) => Ok(Value::Tuple(items.iter().map(raw_data).collect::<Result<_>>()?)),
        _ => value.tensor().map(|tensor| tensor.stored().into()),
    }
}

fn quant_qparam(op: &mut Prepare) -> Result<Step> {
    op.check_arity(1, 2)?;
    Ok(Step::general(|_, operands| {
        let quant = operands[0].tensor()?.quantization();
        let quant = quant.ok_or_else(|| invalid!("expected a quantized tensor, found {}", operands[0]))?;
        let shape = if quant.scales.len() == 1 { vec![] } else { vec![quant.scales.len()] };
        let scales = Tensor::from_values(Spec::new(shape.clone(), DType::F32), quant.scales.iter().copied())?;
        let zero_points = Tensor::from_values(Spec::new(shape, DType::I32), quant.zero_points.iter().copied())?;
        Ok(vec![scales.into(), zero_points.into()])
    }))
}
