//! Launch bounds, which are attributes of free text. LLVM aborts on some and misreads others.

use crate::diagnostic::{Diagnostic, Result, quoted};
use crate::llvm::Slot;
use crate::unit::Unit;

/// Each attribute, with the most numbers that it takes.
const ATTRIBUTES: &[(&str, usize)] = &[
    ("nvvm.maxntid", 3),
    ("nvvm.reqntid", 3),
    ("nvvm.cluster_dim", 3),
    ("nvvm.minctasm", 1),
    ("nvvm.maxnreg", 1),
    ("nvvm.maxclusterrank", 1),
];

/// Leaves only decimal numbers with commas between them.
pub fn normalize(unit: &Unit) -> Result {
    for function in unit.module.definitions() {
        let attributes = function.attributes(Slot::Function);
        for &(key, most) in ATTRIBUTES {
            let Some(text) = attributes.string(key).map(String::from_utf8_lossy) else { continue };
            let numbers: Option<Vec<_>> = text.split(',').map(number).collect();
            match numbers.filter(|numbers| numbers.len() <= most) {
                // CUDA writes 0 for no bound, and PTX leaves it out.
                Some(numbers) if most == 1 && numbers == [0] => attributes.remove_string(key),
                Some(numbers) => {
                    let words: Vec<_> = numbers.iter().map(u32::to_string).collect();
                    attributes.add_string(key, &words.join(","));
                }
                None => {
                    let wanted = if most == 1 { "a number" } else { "one to three numbers" };
                    let name = quoted(&function.name());
                    let message = format!("`{key}` of {name} is {text:?}, and must be {wanted}");
                    unit.report.at_symbol(function.global(), Diagnostic::invalid(message));
                }
            }
        }
    }
    unit.report.stop_on_errors()
}

/// As LLVM reads one: hexadecimal after `0x`, and octal after `0`.
fn number(text: &str) -> Option<u32> {
    let text = text.trim();
    let (digits, radix) = match text.strip_prefix("0x") {
        Some(digits) => (digits, 16),
        None => (text, if text.starts_with('0') { 8 } else { 10 }),
    };
    u32::from_str_radix(digits, radix).ok()
}
