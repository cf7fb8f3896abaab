//! Vector intrinsics that the code generator lacks or gets wrong, a lane at a time.

use super::{Outcome, Rewriter};
use crate::llvm::{Instruction, Opcode, Predicate, Slot, Value};

pub fn intrinsic<'c>(b: &Rewriter<'_, 'c>, instruction: Instruction<'c>) -> Option<Outcome<'c>> {
    let call = instruction.as_call()?;
    let name = call.intrinsic()?.strip_prefix("llvm.")?;
    if matches!(name, "bswap" | "canonicalize") && call.ty().lanes().is_some() {
        return Some(
            b.per_lane(instruction, |operands, _| b.apply(&format!("llvm.{name}"), operands)),
        );
    }
    let name = name.strip_prefix("experimental.")?;
    let arguments = call.arguments();
    let count = arguments.iter().find_map(|argument| argument.ty().lanes())?;
    let indices = || (0..count).map(|index| b.i32(index.into()));
    let gather =
        |lane: &dyn Fn(Value<'c>) -> Value<'c>| b.vector(&indices().map(lane).collect::<Vec<_>>());
    b.at(instruction);
    Some(Outcome::Replace(match (name, &arguments[..]) {
        ("vector.compress", &[vector, mask, rest]) => {
            let append = |(packed, next), index| {
                let is_on = b.lane(mask, index);
                let longer = b.with_lane(packed, b.lane(vector, index), next);
                (b.select(is_on, longer, packed), b.add(next, b.resize(is_on, next.ty(), false)))
            };
            indices().fold((rest, b.i32(0)), append).0
        }
        ("vector.extract.last.active", &[vector, mask, none]) => indices()
            .fold(none, |last, index| b.select(b.lane(mask, index), b.lane(vector, index), last)),
        ("vp.reverse", &[vector, _, length]) => {
            gather(&|index| b.lane(vector, b.sub(b.sub(length, b.i32(1)), index)))
        }
        ("vp.splice", &[first, second, offset, _, length, _]) => gather(&|index| {
            let at = b
                .add(if offset.as_int() < Some(0) { b.add(length, offset) } else { offset }, index);
            b.select(
                b.compare(Predicate::Ult, at, length),
                b.lane(first, at),
                b.lane(second, b.sub(at, length)),
            )
        }),
        (
            "vp.strided.load" | "vp.strided.store",
            &[ref stored @ .., start, stride, mask, length],
        ) => {
            let step = |index| {
                b.binary(
                    Opcode::Mul,
                    b.resize(stride, b.types.int(64), true),
                    b.resize(index, b.types.int(64), false),
                )
            };
            let pointers = gather(&|index| b.offset(start, step(index)));
            let mask = b.and(mask, gather(&|index| b.compare(Predicate::Ult, index, length)));
            let access = match *stored {
                [value] => b.intrinsic(
                    "llvm.masked.scatter",
                    &[value.ty(), pointers.ty()],
                    &[value, pointers, mask],
                ),
                _ => b.intrinsic(
                    "llvm.masked.gather",
                    &[call.ty(), pointers.ty()],
                    &[pointers, mask, call.ty().poison()],
                ),
            };
            access
                .as_call()?
                .attributes(Slot::Parameter(stored.len() as u32))
                .add_number("align", 1);
            access
        }
        _ => return None,
    }))
}
