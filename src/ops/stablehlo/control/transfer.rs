//! Tokens, and the transfers that they put in order.

use super::grid::{Process, Route};
use super::groups::{CHANNEL_HANDLE, channel};
use crate::error::ensure;
use crate::eval::op::{OpDef, Prepare, Step};
use crate::ir::Type;
use crate::ops::common::control::check_types;
use crate::{Result, Value};

pub(super) const OPS: &[OpDef] = &[
    OpDef::general("stablehlo.after_all", |op| after(op, 0)),
    OpDef::general("stablehlo.create_token", |op| op.check_arity(0, 1).and_then(|()| after(op, 0))),
    OpDef::general("stablehlo.infeed", |op| receive(op, Route::Infeed)).harmless(&["infeed_config", "layout"]),
    OpDef::general("stablehlo.outfeed", outfeed).harmless(&["outfeed_config"]),
    OpDef::general("stablehlo.recv", |op| receive(op, Route::Channel(channel(op)?)))
        .records(&[CHANNEL_HANDLE])
        .harmless(&["is_host_transfer", "source_target_pairs"]),
    OpDef::general("stablehlo.send", send)
        .records(&[CHANNEL_HANDLE])
        .harmless(&["is_host_transfer", "source_target_pairs"]),
];

/// Gives a token. Every operand from the position `first` on is one too.
fn after(op: &Prepare, first: usize) -> Result<Step> {
    let tokens = op.operand_types().split_off(first);
    check_types(op, "the last operands", &tokens, &vec![Type::Token; tokens.len()])?;
    check_types(op, "the results", &op.declared, &[Type::Token])?;
    Ok(Step::Constant(vec![Value::Token]))
}

/// How many values come before the token.
fn sent_count(op: &Prepare) -> Result<usize> {
    ensure!(op.operand_count() > 0, "expected a token as the last operand");
    after(op, op.operand_count() - 1)?;
    Ok(op.operand_count() - 1)
}

fn outfeed(op: &mut Prepare) -> Result<Step> {
    let count = sent_count(op)?;
    Ok(Step::general(move |context, operands| {
        context.send_out("the outfeed", &operands[..count]);
        Ok([Value::Token])
    }))
}

/// As in the reference, only the channel pairs a `send` with a `recv`, even for a host transfer.
fn send(op: &mut Prepare) -> Result<Step> {
    let count = sent_count(op)?;
    let channel = channel(op)?;
    let destination = format!("channel {channel}");
    Ok(Step::general(move |context, operands| {
        context.send_out(&destination, &operands[..count]);
        Process::of(context).send(Route::Channel(channel), &operands[..count]);
        Ok([Value::Token])
    }))
}

fn receive(op: &Prepare, route: Route) -> Result<Step> {
    check_types(op, "the operands", &op.operand_types(), &[Type::Token])?;
    ensure!(op.declared.last() == Some(&Type::Token), "expected a token as the last result");
    Ok(Step::general(move |context, _| {
        context.collect_values(|context, received| {
            Process::of(context).receive(context, route, received)?;
            received.push(Value::Token);
            Ok(())
        })
    }))
}
