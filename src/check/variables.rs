//! Variables that PTX cannot declare or initialise, and constant memory's limit.

use crate::Kind;
use crate::diagnostic::{Diagnostic, quoted};
use crate::image::{Image, MOST_BYTES, Problem};
use crate::llvm::Variable;
use crate::target::{Target, space};
use crate::unit::Unit;

pub fn check(unit: &Unit) {
    for variable in unit.module.variables() {
        if let Some(error) = problem(unit, variable) {
            unit.report.at_symbol(variable.global(), error);
        }
    }
    let size = |variable: &Variable| unit.module.layout().size(variable.value_type());
    let constants = || {
        unit.module
            .variables()
            .filter(|variable| variable.space() == space::CONSTANT && !variable.is_declaration())
    };
    let total = constants().map(|variable| size(&variable)).fold(0, u64::saturating_add);
    if let Some(largest) = constants().max_by_key(size).filter(|_| total > Target::CONSTANT_LIMIT) {
        let message = format!(
            "the module has {total} bytes of constant memory, and the limit is {}",
            Target::CONSTANT_LIMIT
        );
        let error = Diagnostic::new(Kind::Limit, message).note(largest_of(unit, constants()));
        unit.report.at_symbol(
            largest.global(),
            error.help("move large tables to global memory, address space 1"),
        );
    }
}

/// Names the few variables that take the most.
pub fn largest_of<'c>(
    unit: &Unit<'_, 'c>,
    variables: impl IntoIterator<Item = Variable<'c>>,
) -> String {
    let mut sized: Vec<_> = variables
        .into_iter()
        .map(|variable| (unit.module.layout().size(variable.value_type()), variable))
        .collect();
    sized.sort_by_key(|&(size, _)| std::cmp::Reverse(size));
    let named = sized
        .iter()
        .take(5)
        .map(|(size, variable)| format!("{} takes {size} bytes", quoted(&variable.name())));
    named.collect::<Vec<_>>().join(", ")
}

fn problem<'c>(unit: &Unit<'_, 'c>, variable: Variable<'c>) -> Option<Diagnostic> {
    let refuse =
        |problem: &str| Diagnostic::unsupported(format!("{} {problem}", quoted(&variable.name())));
    if variable.is_thread_local() {
        return Some(
            refuse("is thread-local, and PTX has no such variables")
                .help("keep it on the stack, or index an array by thread"),
        );
    }
    if space::of_variables(variable.space()).is_none() {
        let problem =
            format!("is in address space {}, where PTX has no variables", variable.space());
        return Some(
            refuse(&problem).help("use 1 for global, 3 for shared or 4 for constant memory"),
        );
    }
    let initializer = variable.initializer().filter(|value| !value.is_undefined())?;
    if variable.space() == space::SHARED {
        let error = refuse("is in shared memory, which cannot have an initial value");
        return (unit.module.layout().size(initializer.ty()) > 0)
            .then(|| error.help("make it `undef`, and fill it in the kernel before a barrier"));
    }
    Some(match Image::of(unit.module, initializer).err()? {
        Problem::Inexpressible(part) => refuse("has an initial value that PTX cannot express")
            .note(format!("the value holds `{:.200}`", part.to_string()))
            .help("PTX takes numbers, functions, and addresses in global or constant memory plus a number; compute the rest in a kernel"),
        Problem::TooLarge => {
            let error = refuse(&format!("has initial values past its first {} MiB", MOST_BYTES >> 20));
            Diagnostic { kind: Kind::Limit, ..error.help("copy them from the host after loading the module") }
        }
    })
}
