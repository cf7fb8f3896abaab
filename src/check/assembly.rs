//! Inline assembly whose constraints are not PTX's. ptxas judges the text.

use crate::diagnostic::{Diagnostic, quoted};
use crate::llvm::{Call, Type, TypeKind, Value};
use crate::unit::Unit;

const HELP: &str = "PTX's constraints are b (predicate), c and h (16 bits), r and f (32), l and d (64), q (128) and n (constant)";

pub fn problem(unit: &Unit, call: Call) -> Option<Diagnostic> {
    let (text, constraints) = call.callee().as_inline_asm()?;
    let constraints = String::from_utf8_lossy(constraints);
    let operands: Vec<_> =
        constraints.split(',').filter(|code| !code.is_empty() && !code.starts_with('~')).collect();
    let (ty, mut results, mut arguments) = (call.ty(), 0.., call.arguments().into_iter());
    let fault = operands.iter().find_map(|&constraint| {
        let code = constraint.trim_start_matches(['=', '&', '*', '%']);
        if constraint.starts_with('=') && !constraint.contains('*') {
            let index = results.next()?;
            return mismatch(
                unit,
                code,
                if ty.is(TypeKind::Struct) { ty.member(index) } else { ty },
                None,
            );
        }
        let argument = arguments.next()?;
        mismatch(unit, code, argument.ty(), Some(argument))
            .filter(|_| !constraint.contains('*') || code.starts_with('{'))
    });
    let fault = fault.or_else(|| missing_operand(text, operands.len()))?;
    Some(
        Diagnostic::unsupported(format!(
            "inline assembly in {} {fault}",
            quoted(&call.function().name())
        ))
        .help(HELP),
    )
}

fn mismatch(unit: &Unit, code: &str, ty: Type, input: Option<Value>) -> Option<String> {
    let is_odd = |bits| !matches!(bits, 1 | 8 | 16 | 32 | 64 | 128);
    let is_number = ty.scalar().bits().is_some() && !ty.is(TypeKind::ScalableVector);
    if is_number
        && !matches!(code, "n" | "i")
        && [ty, ty.scalar()].map(|ty| unit.module.layout().bits(ty)).into_iter().any(is_odd)
    {
        return Some(format!("has an operand of type `{ty}`, which fills no register"));
    }
    let register_bits = match code {
        "b" => 1,
        "c" | "h" => 16,
        "r" | "f" => 32,
        "l" | "N" | "d" => 64,
        "q" if unit.target.has(70, 83) => 128,
        "q" => return Some("has the constraint `q`, which needs sm_70 and PTX 8.3".into()),
        "n" | "i" if input.is_some_and(Value::is_constant) => return None,
        "n" | "i" => return Some(format!("needs a constant for its constraint `{code}`")),
        _ if code.bytes().all(|byte| byte.is_ascii_digit()) => return None,
        // One of several choices, or a constraint of every target: LLVM decides.
        _ if code.bytes().all(|byte| b"bchrflNdqnimXFEs|".contains(&byte)) => return None,
        _ => return Some(format!("has the constraint `{code}`, which PTX does not have")),
    };
    let fits =
        ty.is_sized() && !ty.is_aggregate() && unit.module.layout().bits(ty) <= register_bits;
    (!fits)
        .then(|| format!("puts `{ty}` in the {register_bits}-bit register of constraint `{code}`"))
}

fn missing_operand(text: &[u8], count: usize) -> Option<String> {
    let text = String::from_utf8_lossy(text);
    let references = text.split("$$").flat_map(|part| part.split('$').skip(1));
    let numbers = references.filter_map(|rest| {
        rest.trim_start_matches('{').split(|mark: char| !mark.is_ascii_digit()).next()?.parse().ok()
    });
    numbers
        .into_iter()
        .find(|&number: &usize| number >= count)
        .map(|number| format!("uses operand ${number}, and has {count} operands"))
}
