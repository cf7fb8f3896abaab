//! Branches, calls, and instructions that only tune the hardware.

use super::decoder::{Decoded, Decoder, nothing, per_lane};
use super::operands::elements;
use crate::error::Fault;
use crate::exec::code::{Action, Call, Callee, Class};
use crate::load::{Binding, Slot, Symbol};
use crate::syntax::Operand;
use crate::types::{Space, Type};

fn name<'a>(operand: &Operand<'a>) -> Decoded<&'a str> {
    match *operand {
        Operand::Name(name, 0) => Ok(name),
        _ => Err(format!("{operand:?} is not a name")),
    }
}

pub fn branch(d: &mut Decoder) -> Decoded<Action> {
    d.ignore(&["uni", "idx"]);
    let index = if d.name == "brx" { Some(d.source(Type::B32)?) } else { None };
    let label = name(d.operand()?)?;
    let targets = d.scope.labels(label).ok_or_else(|| format!("`{label}` is not defined"))?;
    Ok(Action::Branch { targets, index })
}

/// A list of parameter variables, if that comes next.
fn slots(d: &mut Decoder) -> Decoded<Vec<Slot>> {
    if !matches!(d.peek(), Some(Operand::List(_))) {
        return Ok(Vec::new());
    }
    let slots = elements(d.operand()?).iter().map(|operand| match d.binding(name(operand)?)? {
        Binding::Frame(Space::Param, slot) => Ok(slot),
        _ => Err("only `.param` variables can be passed".into()),
    });
    slots.collect()
}

pub fn call(d: &mut Decoder) -> Decoded<Action> {
    d.ignore(&["uni"]);
    let (results, target, arguments) = (slots(d)?, d.operand()?, slots(d)?);
    let callee = if let Binding::Symbol(Symbol::Function(index)) = d.binding(name(target)?)? {
        d.scope.note_call(Some(index));
        Callee::Direct(index)
    } else {
        let _prototype = d.operand()?;
        d.scope.note_call(None);
        Callee::Indirect(d.source_of(target, Type::B64)?)
    };
    Ok(Action::Call(Box::new(Call { caller: d.function, callee, arguments, results })))
}

pub fn stop(d: &mut Decoder) -> Decoded<Action> {
    d.ignore(&["uni"]);
    Ok(match d.name {
        "ret" => Action::Return(d.function),
        "exit" => Action::Exit,
        _ => per_lane(|_, _| Err(Fault::Trap)),
    })
}

/// Fences order nothing that is not in order here already, and there are no caches.
pub fn hint(d: &mut Decoder) -> Decoded<Action> {
    d.ignore_the_rest();
    if d.name == "nanosleep" {
        d.class = Class::Poll;
    }
    Ok(nothing())
}
