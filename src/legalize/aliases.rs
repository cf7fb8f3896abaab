//! Aliases. PTX has them only for some device functions, so each use gets the target itself.

use crate::diagnostic::{Result, quoted};
use crate::llvm::{Global, Linkage, ValueKind};
use crate::unit::Unit;

pub fn resolve(unit: &Unit) -> Result {
    for alias in unit.module.aliases().filter(|alias| alias.kind() == ValueKind::Alias) {
        let (name, linkage) = (alias.name().into_owned(), alias.linkage());
        let is_visible =
            !alias.is_local() && !matches!(linkage, Linkage::LinkOnceAny | Linkage::LinkOnceOdr);
        let mut target = alias.operand(0);
        while target.kind() == ValueKind::Alias {
            target = target.operand(0);
        }
        let mut whole = target;
        while whole.expression() == Some(crate::llvm::Opcode::AddrSpaceCast) {
            whole = whole.operand(0);
        }
        let heir = whole.as_global().filter(|_| is_visible).and_then(heir_of);
        // A later link may replace a weak alias, and must then reach its uses.
        let stays_replaceable = unit.options.relocatable && alias.is_interposable();
        alias.replace_uses(
            heir.filter(|_| stays_replaceable)
                .map_or(target, |heir| heir.constant_pointer(alias.ty())),
        );
        alias.erase();
        match heir {
            Some(heir) => {
                heir.set_name(&name);
                heir.set_linkage(linkage);
            }
            None if is_visible => {
                let owner = quoted(&target.underlying_object().name());
                unit.report.warn(format!(
                    "PTX gives a variable one name: the host finds {} only through {owner}",
                    quoted(&name)
                ));
            }
            None => {}
        }
    }
    Ok(())
}

/// The symbol that takes over the name of a visible alias of `target`.
fn heir_of(target: Global<'_>) -> Option<Global<'_>> {
    if target.is_local() { Some(target) } else { Some(target.as_function()?.duplicate().global()) }
}
