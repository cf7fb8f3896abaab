//! `memcpy`, `memmove` and `memset` as loops. LLVM's own move one byte a round, whatever the
//! alignment, and it has none for the element-wise atomic forms.

use super::{Outcome, Rewriter};
use crate::llvm::{Call, Instruction, Predicate, Slot, Type, Value};
use crate::target::space;

/// Below this many bytes, LLVM writes straight-line code.
const LOOP_FROM: i64 = 128;
const WIDEST: u64 = 16;

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Copy,
    Move,
    Fill,
}

pub fn lower<'c>(b: &Rewriter<'_, 'c>, instruction: Instruction<'c>) -> Option<Outcome<'c>> {
    let call = instruction.as_call()?;
    let name = call.intrinsic()?.strip_prefix("llvm.mem")?;
    let (action, form) = name.split_once('.').unwrap_or((name, ""));
    let action = match action {
        "cpy" => Action::Copy,
        "move" => Action::Move,
        _ => Action::Fill,
    };
    let bytes = call.operand(2);
    let is_atomic = form.ends_with("atomic");
    let unit =
        if is_atomic { call.operand(3).as_int()? as u64 } else { widest_unit(call, action)? };
    let is_volatile = !is_atomic && !call.operand(3).is_zero();

    let word = b.types.int(unit.min(8) as u32 * 8);
    let ty = if unit > 8 { word.vector(unit as u32 / 8) } else { word };
    let (length, step) = (bytes.ty(), bytes.ty().int(unit as i64));
    let whole = b.at(instruction).and(bytes, length.int(-(unit as i64)));
    let filling = (action == Action::Fill).then(|| repeated(b, call.operand(1), ty));
    let sweep = |is_backwards: bool, next: Instruction<'c>| {
        b.repeat(next, length.zero(), |done| {
            let following = b.add(done, step);
            let offset = b.resize(
                if is_backwards { b.sub(whole, following) } else { done },
                b.types.int(64),
                false,
            );
            let value = filling.unwrap_or_else(|| {
                let load = b.load(ty, b.offset(call.operand(1), offset), unit as u32);
                load.set_volatile(is_volatile);
                load.value()
            });
            b.store(value, b.offset(call.operand(0), offset), unit as u32)
                .set_volatile(is_volatile);
            (following, b.compare(Predicate::Ne, following, whole))
        });
        b.bool(true)
    };
    let in_order = |next: Instruction<'c>| {
        if action != Action::Move {
            return sweep(false, next);
        }
        let [to, from] =
            [0, 1].map(|index| b.reinterpret(call.operand(index), b.types.pointer(space::GENERIC)));
        b.choose(next, b.compare(Predicate::Ugt, to, from), sweep)
    };
    match whole.as_int() {
        Some(0) => {}
        Some(_) => drop(in_order(instruction)),
        None => {
            let any = b.compare(Predicate::Ne, whole, length.zero());
            b.choose(instruction, any, |any, next| if any { in_order(next) } else { b.bool(true) });
        }
    }

    let rest = b.and(bytes, length.int(unit as i64 - 1));
    if !is_atomic && !rest.is_zero() {
        let past = |index| b.offset(call.operand(index), b.resize(whole, b.types.int(64), false));
        let source = if action == Action::Fill { call.operand(1) } else { past(1) };
        let tail = b.duplicate(instruction, &[(0, past(0)), (1, source), (2, rest)]).as_call()?;
        for (slot, name) in [0, 1].into_iter().flat_map(|index| {
            ["align", "dereferenceable"].map(|name| (Slot::Parameter(index), name))
        }) {
            tail.attributes(slot).remove(name);
        }
    }
    Some(Outcome::Erase)
}

/// How many bytes a round can move, if that is more than one and a loop is called for.
fn widest_unit(call: Call, action: Action) -> Option<u64> {
    let bytes = call.operand(2).as_int();
    let alignment = |index| call.attributes(Slot::Parameter(index)).number("align").unwrap_or(1);
    let unit = match action {
        Action::Fill => alignment(0),
        Action::Copy => alignment(0).min(alignment(1)),
        // The bytes after the last whole unit would have to go first or last, by direction.
        Action::Move => alignment(0).min(alignment(1)).min(1 << bytes?.trailing_zeros().min(8)),
    };
    (unit > 1 && bytes.is_none_or(|bytes| bytes >= LOOP_FROM)).then_some(unit.min(WIDEST))
}

fn repeated<'c>(b: &Rewriter<'_, 'c>, byte: Value<'c>, ty: Type<'c>) -> Value<'c> {
    let word = b.mul(b.resize(byte, ty.scalar(), false), ty.scalar().int(0x0101_0101_0101_0101));
    ty.lanes().map_or(word, |lanes| b.vector(&vec![word; lanes as usize]))
}
