//! PTX's atomic instructions, in the sequences of NVIDIA's atomics ABI.

use super::Scope;
use crate::legalize::Rewriter;
use crate::llvm::{Instruction, Opcode, Ordering, Predicate, RmwOp, Type, TypeKind, Value};
use crate::target::space;

/// PTX's memory model came with sm_70. Before it, `membar` around a plain access does the same.
fn has_memory_model(b: &Rewriter) -> bool {
    b.unit.target.has(70, 60)
}

pub fn fence<'c>(b: &Rewriter<'_, 'c>, ordering: Ordering, scope: Scope) -> Value<'c> {
    let text = match scope {
        Scope::Thread => String::new(),
        Scope::Device if !has_memory_model(b) => "membar.gl;".into(),
        _ if !has_memory_model(b) => format!("membar.{};", scope.name()),
        _ => format!(
            "fence.{}.{};",
            if ordering == Ordering::SeqCst { "sc" } else { "acq_rel" },
            scope.name()
        ),
    };
    b.asm(&text, "~{memory}", b.types.void(), &[])
}

#[derive(Clone, Copy)]
pub struct Atom<'r, 'a, 'c> {
    pub b: &'r Rewriter<'a, 'c>,
    pub pointer: Value<'c>,
    pub ordering: Ordering,
    pub scope: Scope,
}

impl<'c> Atom<'_, '_, 'c> {
    /// Builds `access` between the fences that its ordering needs.
    pub fn fenced(&self, opcode: Opcode, access: impl FnOnce() -> Value<'c>) -> Value<'c> {
        use Ordering::*;
        let is_old = !has_memory_model(self.b);
        if self.ordering == SeqCst || is_old && matches!(self.ordering, Release | AcqRel) {
            fence(self.b, self.ordering, self.scope);
        }
        let value = access();
        if is_old && opcode != Opcode::Store && matches!(self.ordering, Acquire | AcqRel | SeqCst) {
            fence(self.b, self.ordering, self.scope);
        }
        value
    }

    /// One instruction on `bits` bits, with `strongest` as the semantics of `seq_cst`.
    fn emit(
        &self,
        opcode: &str,
        strongest: &str,
        operation: &str,
        bits: u32,
        inputs: &[Value<'c>],
    ) -> Value<'c> {
        let b = self.b;
        let semantics = match self.ordering {
            Ordering::Acquire => "acquire",
            Ordering::Release => "release",
            Ordering::AcqRel => "acq_rel",
            Ordering::SeqCst => strongest,
            _ => "relaxed",
        };
        let qualifiers = match opcode {
            _ if has_memory_model(b) => format!(".{semantics}.{}", self.scope.name()),
            "atom" if b.unit.target.has(60, 50) => format!(".{}", self.scope.name()),
            "atom" => String::new(),
            _ => ".volatile".into(),
        };
        let space = match self.pointer.ty().address_space() {
            Some(space::GLOBAL) => ".global",
            Some(space::SHARED) => ".shared",
            Some(space::CLUSTER) => ".shared::cluster",
            _ => "",
        };
        let register = |bits| match bits {
            ..=16 => "h",
            32 => "r",
            64 => "l",
            _ => "q",
        };
        let word = b.types.int(bits.max(16));
        let arguments: Vec<_> = [self.pointer]
            .into_iter()
            .chain(inputs.iter().map(|&value| b.resize(b.as_int(value), word, false)))
            .collect();
        let constraint = |value: &Value| {
            if value.as_int().is_some() && !operation.contains('f') {
                "n"
            } else {
                register(b.layout().bits(value.ty()) as u32)
            }
        };
        let constraints: String =
            arguments.iter().map(|value| format!("{},", constraint(value))).collect();
        let (operands, output, result) = match opcode {
            "st" => ("[$0], $1".into(), String::new(), b.types.void()),
            _ => (
                ["$0", "[$1]", "$2", "$3"][..=arguments.len()].join(", "),
                format!("={},", register(bits)),
                word,
            ),
        };
        let text = format!("{opcode}{qualifiers}{space}.{operation} {operands};");
        let value = b.asm(&text, &format!("{output}{constraints}~{{memory}}"), result, &arguments);
        if opcode == "st" { value } else { b.resize(value, b.types.int(bits), false) }
    }

    fn bits(&self, ty: Type) -> u32 {
        self.b.layout().bits(ty) as u32
    }

    pub fn load(&self, ty: Type<'c>) -> Value<'c> {
        let bits = self.bits(ty);
        self.b.reinterpret(self.emit("ld", "acquire", &format!("b{bits}"), bits, &[]), ty)
    }

    pub fn store(&self, value: Value<'c>) -> Value<'c> {
        let bits = self.bits(value.ty());
        self.emit("st", "release", &format!("b{bits}"), bits, &[value])
    }

    fn atom(&self, operation: &str, inputs: &[Value<'c>]) -> Value<'c> {
        let ty = inputs[0].ty();
        self.b.reinterpret(self.emit("atom", "acquire", operation, self.bits(ty), inputs), ty)
    }

    /// The old value, where one `atom` does the whole operation.
    pub fn native(&self, instruction: Instruction<'c>) -> Option<Value<'c>> {
        let (b, operand) = (self.b, instruction.operand(1));
        let (ty, target) = (operand.ty(), b.unit.target);
        let bits = self.bits(ty);
        if instruction.opcode() == Opcode::CmpXchg {
            return (bits >= 32)
                .then(|| self.atom(&format!("cas.b{bits}"), &[operand, instruction.operand(2)]));
        }
        let op = instruction.rmw_op();
        if matches!(op, RmwOp::FAdd | RmwOp::FSub) {
            let name = match (ty.scalar().kind(), ty.lanes()) {
                (TypeKind::Float, None) => "f32",
                (TypeKind::Double, None) if target.has(60, 50) => "f64",
                (TypeKind::Half, None) if target.has(70, 63) => "noftz.f16",
                (TypeKind::BFloat, None) if target.has(90, 78) => "noftz.bf16",
                _ => return None,
            };
            return Some(self.atom(
                &format!("add.{name}"),
                &[if op == RmwOp::FSub { b.negate_float(operand) } else { operand }],
            ));
        }
        let name = match op {
            RmwOp::Xchg if bits >= 32 => "exch.b",
            _ if bits != 32 && !(bits == 64 && target.has(32, 31)) => return None,
            RmwOp::Add | RmwOp::Sub => "add.u",
            RmwOp::And => "and.b",
            RmwOp::Or => "or.b",
            RmwOp::Xor => "xor.b",
            RmwOp::Max => "max.s",
            RmwOp::Min => "min.s",
            RmwOp::UMax => "max.u",
            RmwOp::UMin => "min.u",
            RmwOp::IncWrap if bits == 32 => "inc.u",
            RmwOp::DecWrap if bits == 32 => "dec.u",
            _ => return None,
        };
        Some(self.atom(
            &format!("{name}{bits}"),
            &[if op == RmwOp::Sub { b.negate(operand) } else { operand }],
        ))
    }

    /// Builds a compare-and-swap loop before `next` that stores `update` of the old value, and
    /// returns the old value. A small value is swapped within the 32-bit word that holds it.
    pub fn retry(
        &self,
        next: Instruction<'c>,
        ty: Type<'c>,
        update: impl Fn(Value<'c>) -> Value<'c>,
    ) -> Value<'c> {
        let (b, bits) = (self.b, self.bits(ty));
        let (word, part) = (b.types.int(bits.max(32)), b.types.int(bits));
        let (mut whole, mut shift) = (*self, word.zero());
        if bits < 32 {
            let byte = b.and(b.resize(b.as_int(self.pointer), word, false), word.int(3));
            (whole.pointer, shift) =
                (b.offset(self.pointer, b.negate(byte)), b.shl(byte, word.int(3)));
        }
        let extract = |value| {
            b.reinterpret(
                b.resize(if bits < 32 { b.lshr(value, shift) } else { value }, part, false),
                ty,
            )
        };
        let place = |value| b.shl(b.resize(value, word, false), shift);
        let guess = Atom { ordering: Ordering::Relaxed, ..whole }.load(word);
        let mut old = guess;
        b.repeat(next, guess, |expected| {
            old = extract(expected);
            let mut new = b.as_int(update(old));
            if bits < 32 {
                new = b.or(b.and(expected, b.not(place(part.int(-1)))), place(new));
            }
            let found = whole.atom(&format!("cas.b{}", bits.max(32)), &[expected, new]);
            (found, b.compare(Predicate::Ne, found, expected))
        });
        old
    }
}
