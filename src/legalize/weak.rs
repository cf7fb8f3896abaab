//! Linkage that depends on a later link, when there is none.

use crate::diagnostic::Result;
use crate::llvm::Linkage;
use crate::target::{DRIVER_FUNCTIONS, space};
use crate::unit::Unit;

pub fn resolve(unit: &Unit) -> Result {
    for symbol in unit.module.symbols() {
        match symbol.linkage() {
            Linkage::ExternalWeak => {
                let is_supplied =
                    symbol.space() == space::SHARED || DRIVER_FUNCTIONS.contains(&&*symbol.name());
                if unit.options.relocatable || is_supplied {
                    // PTX has no weak reference, so the link must define it.
                    symbol.set_linkage(Linkage::External);
                } else {
                    symbol.replace_uses(symbol.ty().zero());
                    symbol.erase();
                }
            }
            // The body here is as good as the one elsewhere, which may never come.
            Linkage::AvailableExternally => match symbol.as_variable() {
                Some(variable) if unit.options.relocatable => {
                    variable.clear_initializer();
                    variable.set_linkage(Linkage::External);
                }
                _ => symbol.set_linkage(Linkage::LinkOnceOdr),
            },
            _ => {}
        }
    }
    Ok(())
}
