//! Symbols that nothing defines, and those that PTX cannot have.

use crate::diagnostic::{Diagnostic, quoted};
use crate::link::reflect;
use crate::llvm::{Function, Global};
use crate::target::{DRIVER_FUNCTIONS, space};
use crate::unit::{REFUSAL, Unit};
use crate::{Kind, Toolkit, graph};

/// The prefixes of other targets' intrinsics.
const FOREIGN: &[&str] = &[
    "aarch64",
    "amdgcn",
    "arm",
    "bpf",
    "dx",
    "hexagon",
    "loongarch",
    "mips",
    "ppc",
    "r600",
    "riscv",
    "s390",
    "spv",
    "ve",
    "wasm",
    "x86",
    "xcore",
];

/// Families of intrinsics that need an operating system or a language runtime.
const HOSTED: &[&str] = &[
    "asan",
    "call",
    "coro",
    "eh",
    "gcread",
    "gcroot",
    "gcwrite",
    "hwasan",
    "instrprof",
    "localescape",
    "localrecover",
    "objc",
    "preserve",
    "ptrauth",
    "seh",
    "xray",
];

pub fn check(unit: &Unit) {
    for symbol in
        unit.module.symbols().filter(|symbol| symbol.is_declaration() && !symbol.is_unused())
    {
        let problem = match symbol.as_function() {
            Some(function) if function.name_bytes().starts_with(b"llvm.") => intrinsic(function),
            _ => undefined(unit, symbol),
        };
        let Some(error) = problem.filter(|_| symbol.name_bytes() != REFUSAL.as_bytes()) else {
            continue;
        };
        match graph::first_use(symbol) {
            Some(user) => unit.report.at_instruction(user, error),
            None => unit.report.at_symbol(symbol, error),
        }
    }
    for alias in unit.module.aliases() {
        let message = format!(
            "{} is an ifunc, and no loader runs its resolver on a GPU",
            quoted(&alias.name())
        );
        unit.report.at_symbol(
            alias,
            Diagnostic::unsupported(message).help("call the chosen function directly"),
        );
    }
    for function in unit
        .module
        .definitions()
        .filter(|function| function.has("naked") || function.has_raw_code())
    {
        let message = format!(
            "{} is naked or has prefix or prologue data, which PTX cannot express",
            quoted(&function.name())
        );
        unit.report.at_symbol(function.global(), Diagnostic::unsupported(message));
    }
}

fn unanswered_reflect(name: &str) -> Option<Diagnostic> {
    reflect::FUNCTIONS.contains(&name).then(|| {
        Diagnostic::unsupported(format!("the argument of `{name}` is not a constant string"))
    })
}

fn intrinsic(function: Function) -> Option<Diagnostic> {
    let name = function.name();
    let family = name.split('.').nth(1).unwrap_or("");
    let problem = match function.intrinsic() {
        _ if FOREIGN.contains(&family) => "is an intrinsic of another target",
        None => "is not an intrinsic that LLVM 22 or NVVM IR has",
        _ if HOSTED.contains(&family) || name.starts_with("llvm.experimental.gc.") => {
            "needs a runtime that GPUs do not have"
        }
        _ => return unanswered_reflect(&name),
    };
    Some(Diagnostic::unsupported(format!("`{name}` {problem}")))
}

fn undefined(unit: &Unit, symbol: Global) -> Option<Diagnostic> {
    let name = symbol.name();
    if let Some(error) = unanswered_reflect(&name) {
        return Some(error);
    }
    let is_function = symbol.as_function().is_some();
    // Shared memory without a definition is the part that a launch sizes.
    let is_supplied = if is_function {
        DRIVER_FUNCTIONS.contains(&&*name)
    } else {
        symbol.space() == space::SHARED
    };
    let has_libdevice = || {
        unit.compiler.toolkit().libdevice().is_some()
            || unit.options.libraries.iter().any(|l| l.is_stateless())
    };
    if name.starts_with("__nv_") && !has_libdevice() {
        let message = format!("`{name}` is in libdevice, which was not found");
        return Some(
            Diagnostic::new(Kind::Toolkit, message)
                .help(format!("{}, or pass `--libdevice`", Toolkit::INSTALL)),
        );
    }
    if is_supplied || unit.options.relocatable || is_function && is_in_assembly(unit, &name) {
        return None;
    }
    let mut error = Diagnostic::invalid(format!(
        "undefined {} {}",
        if is_function { "function" } else { "variable" },
        quoted(&name)
    ));
    if crate::llvm::demangle(&name) != name {
        error = error.note(format!("its symbol is `{name}`"));
    }
    Some(match &*name {
        "__cxa_throw" | "__cxa_allocate_exception" | "_Unwind_RaiseException" => error.help("GPU code cannot throw exceptions"),
        _ => error.help("add the module that defines it, name a library with `--lib`, or leave it to a later link with `-c`"),
    })
}

fn is_in_assembly(unit: &Unit, name: &str) -> bool {
    let words = unit
        .module
        .assembly()
        .split(|&byte| !(byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$')));
    words.into_iter().any(|word| word == name.as_bytes())
}
