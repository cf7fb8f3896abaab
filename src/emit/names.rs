//! Gives every symbol a name that PTX can spell.
//!
//! A new name depends only on the old one, so that modules compiled apart still link. It gets a
//! number only where another symbol has it already.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use crate::llvm::{Global, Module};
use crate::unit::Unit;

/// Words of PTX, and names that ptxas or LLVM define themselves.
const RESERVED: &[&str] =
    &["_", "$", "WARP_SZ", "function_name", "inlined_at", "A7", "func_retval0"];
/// The same, when a number follows.
const RESERVED_STEMS: &[&str] = &["param", "retval", "__local_depot", "prototype_"];

pub fn make_legal(unit: &Unit) {
    let module = unit.module;
    let is_illegal = |symbol: &Global| {
        !symbol.name_bytes().starts_with(b"llvm.") && !is_legal(module, symbol.name_bytes())
    };
    let mut illegal: Vec<_> = module.symbols().filter(is_illegal).collect();
    // Other modules expect a visible symbol's plain new name, so those choose first.
    illegal.sort_by_key(|symbol| symbol.is_local());
    let mut numbers = FxHashMap::<String, u32>::default();
    for symbol in illegal {
        let original = symbol.name().into_owned();
        let stem = escape(symbol.name_bytes());
        let number = numbers.entry(stem.clone()).or_default();
        let mut name = stem.clone();
        while module.symbol(&name).is_some() || !is_legal(module, name.as_bytes()) {
            *number += 1;
            name = format!("{stem}${number}");
        }
        symbol.set_name(&name);
        if symbol.as_function().is_some_and(|function| function.is_kernel()) {
            unit.report.warn(format!("kernel `{original}` is named `{name}` in the PTX"));
        }
        unit.original_names.borrow_mut().insert(name, original);
    }
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$'
}

fn is_legal(module: &Module, name: &[u8]) -> bool {
    if !name.iter().all(|&byte| is_name_byte(byte)) || name.first().is_none_or(u8::is_ascii_digit) {
        return false;
    }
    let name = std::str::from_utf8(name).expect("ASCII");
    let stem = name.trim_end_matches(|last: char| last.is_ascii_digit());
    let is_parameter =
        || stem.strip_suffix("_param_").is_some_and(|function| module.function(function).is_some());
    let is_numbered = stem.len() < name.len() && (RESERVED_STEMS.contains(&stem) || is_parameter());
    !is_numbered && !RESERVED.contains(&name) && !name.starts_with("$L__")
}

/// A dot becomes `_$_`, as in LLVM and libNVVM, and another byte its hex digits in `_$…_`.
fn escape(name: &[u8]) -> String {
    // A first byte of 1 only tells LLVM not to add a platform's prefix.
    let name = name.strip_prefix(b"\x01").unwrap_or(name);
    let mut escaped = String::from(match name {
        [] => "__unnamed",
        [b'0'..=b'9', ..] | [b'$', b'L', b'_', b'_', ..] => "_$",
        _ => "",
    });
    for &byte in name {
        match byte {
            b'.' => escaped.push_str("_$_"),
            _ if is_name_byte(byte) => escaped.push(byte.into()),
            _ => write!(escaped, "_${byte:02x}_").expect("a string can be written"),
        }
    }
    escaped
}
