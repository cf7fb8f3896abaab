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
    let is_volatile = !is_atomic && !call.operand(3).is_zero();
    if let Some(bytes) = bytes.as_int().filter(|bytes| (0..LOOP_FROM).contains(bytes) && !is_atomic)
    {
        return (!is_volatile).then(|| straight(b, call, action, bytes as u64))?;
    }
    let unit = if is_atomic { call.operand(3).as_int()? as u64 } else { widest_unit(call, action) };

    let ty = unit_type(b, unit);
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
    if !is_atomic && unit > 1 && !rest.is_zero() {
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

/// How many bytes one access can move.
fn widest_unit(call: Call, action: Action) -> u64 {
    let alignment = |index| call.attributes(Slot::Parameter(index)).number("align").unwrap_or(1);
    let unit = match action {
        Action::Fill => alignment(0),
        Action::Copy => alignment(0).min(alignment(1)),
        // The bytes after the last whole unit would have to go first or last, by direction.
        Action::Move => alignment(0)
            .min(alignment(1))
            .min(1 << call.operand(2).as_int().map_or(0, i64::trailing_zeros).min(8)),
    };
    unit.min(WIDEST)
}

fn unit_type<'c>(b: &Rewriter<'_, 'c>, bytes: u64) -> Type<'c> {
    if bytes > 8 { b.types.int(32).vector(bytes as u32 / 4) } else { b.types.int(bytes as u32 * 8) }
}

/// A short copy in 16-byte accesses, where LLVM would use 8. All loads come first, as a move needs.
fn straight<'c>(
    b: &Rewriter<'_, 'c>,
    call: Call<'c>,
    action: Action,
    bytes: u64,
) -> Option<Outcome<'c>> {
    if widest_unit(call, action) < WIDEST || !bytes.is_multiple_of(WIDEST) {
        return None;
    }
    let ty = unit_type(b.at(call.instruction()), WIDEST);
    let places = |index| {
        (0..bytes)
            .step_by(WIDEST as usize)
            .map(move |offset| b.offset(call.operand(index), b.i64(offset as i64)))
    };
    let values: Vec<_> = match action {
        Action::Fill => vec![repeated(b, call.operand(1), ty); (bytes / WIDEST) as usize],
        _ => places(1).map(|from| b.load(ty, from, WIDEST as u32).value()).collect(),
    };
    for (value, to) in values.into_iter().zip(places(0)) {
        b.store(value, to, WIDEST as u32);
    }
    Some(Outcome::Erase)
}

fn repeated<'c>(b: &Rewriter<'_, 'c>, byte: Value<'c>, ty: Type<'c>) -> Value<'c> {
    let word = b.mul(b.resize(byte, ty.scalar(), false), ty.scalar().int(0x0101_0101_0101_0101));
    ty.lanes().map_or(word, |lanes| b.vector(&vec![word; lanes as usize]))
}
