//! Constrained floating-point intrinsics. A GPU has no traps, flags or dynamic rounding mode, so
//! each is its plain operation, or the instruction with the rounding that it names.

use super::{Outcome, Rewriter};
use crate::diagnostic::Diagnostic;
use crate::llvm::{Instruction, Opcode, Slot, TypeKind, Value};

const OPCODES: &[(&str, Opcode)] = &[
    ("fadd", Opcode::FAdd),
    ("fsub", Opcode::FSub),
    ("fmul", Opcode::FMul),
    ("fdiv", Opcode::FDiv),
    ("frem", Opcode::FRem),
    ("fptosi", Opcode::FPToSI),
    ("fptoui", Opcode::FPToUI),
    ("sitofp", Opcode::SIToFP),
    ("uitofp", Opcode::UIToFP),
    ("fptrunc", Opcode::FPTrunc),
    ("fpext", Opcode::FPExt),
];

/// In the order of their bits.
const PREDICATES: &[&str] = &[
    "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult",
    "ule", "une",
];

pub fn relax<'c>(b: &Rewriter<'_, 'c>, instruction: Instruction<'c>) -> Option<Outcome<'c>> {
    let call = instruction.as_call()?;
    let full_name = call.intrinsic()?;
    let name = full_name
        .strip_prefix("llvm.experimental.constrained.")
        .or((full_name == "llvm.fptrunc.round").then_some("fptrunc"))?;
    let (operands, ty): (Vec<_>, _) =
        (call.arguments().into_iter().filter(|value| value.ty().is_sized()).collect(), call.ty());
    let words: Vec<_> = call
        .arguments()
        .into_iter()
        .filter_map(Value::as_metadata_string)
        .map(String::from_utf8_lossy)
        .collect();
    call.function().attributes(Slot::Function).remove("strictfp");
    b.at(instruction);

    let rounding = words
        .iter()
        .find_map(|word| word.strip_prefix("round."))
        .filter(|mode| !matches!(*mode, "dynamic" | "tonearest"));
    if let Some(mode) = rounding.filter(|_| name != "frem") {
        return Some(directed(b, instruction, name, mode).unwrap_or_else(|| {
            Diagnostic::unsupported(format!("`{full_name}` on `{ty}` cannot round {mode} on a GPU"))
                .into()
        }));
    }
    // Only the explicit forms keep ptxas from fusing a product and a sum.
    if let Some(exact) = matches!(name, "fadd" | "fsub" | "fmul")
        .then(|| directed(b, instruction, name, "tonearest"))
        .flatten()
    {
        return Some(exact);
    }
    let opcode = OPCODES.iter().find(|(known, _)| *known == name).map(|&(_, opcode)| opcode);
    Some(Outcome::Replace(match (opcode, &operands[..]) {
        (Some(opcode), &[left, right]) => b.binary(opcode, left, right),
        (Some(opcode), _) => b.cast(opcode, operands[0], ty),
        _ if name.starts_with("fcmp") => b.compare_floats(
            PREDICATES.iter().position(|known| *known == words[0])? as u32,
            operands[0],
            operands[1],
        ),
        _ if matches!(name, "powi" | "ldexp") => {
            b.intrinsic(&format!("llvm.{name}"), &[ty, operands[1].ty()], &operands)
        }
        _ if ty != operands[0].ty() => {
            b.intrinsic(&format!("llvm.{name}"), &[ty, operands[0].ty()], &operands)
        }
        _ => b.apply(&format!("llvm.{name}"), &operands),
    }))
}

fn directed<'c>(
    b: &Rewriter<'_, 'c>,
    instruction: Instruction<'c>,
    name: &str,
    mode: &str,
) -> Option<Outcome<'c>> {
    let mode = match mode {
        "tonearest" => "rn",
        "towardzero" => "rz",
        "downward" => "rm",
        "upward" => "rp",
        _ => return None,
    };
    let register = |value: Value| match value.ty().scalar().kind() {
        TypeKind::Half if name == "fptrunc" => Some(("f16", "h")),
        TypeKind::Float => Some(("f32", "f")),
        TypeKind::Double => Some(("f64", "d")),
        _ => None,
    };
    let ((to, output), (from, input)) =
        (register(instruction.value())?, register(instruction.operand(0))?);
    let (opcode, count) = match name {
        "fadd" | "fsub" | "fmul" | "fdiv" => (format!("{}.{mode}.{to}", &name[1..]), 2),
        "fma" | "fmuladd" => (format!("fma.{mode}.{to}"), 3),
        "sqrt" => (format!("sqrt.{mode}.{to}"), 1),
        "fptrunc" => (format!("cvt.{mode}.{to}.{from}"), 1),
        _ => return None,
    };
    let text = format!("{opcode} {};", ["$0", "$1", "$2", "$3"][..=count].join(", "));
    let constraints = format!("={output}{}", format!(",{input}").repeat(count));
    Some(b.per_lane(instruction, |operands, ty| b.asm(&text, &constraints, ty, &operands[..count])))
}
