//! A kernel that is called like a function. PTX cannot call an entry, so it gets a copy to call.

use crate::diagnostic::Result;
use crate::llvm::{Linkage, Slot};
use crate::unit::Unit;

pub fn redirect(unit: &Unit) -> Result {
    let called: Vec<_> =
        unit.module.kernels().filter(|kernel| !kernel.call_sites().is_empty()).collect();
    // All are copied first, so that the calls inside the copies are redirected too.
    let copies: Vec<_> = called.iter().map(|kernel| kernel.duplicate()).collect();
    for (kernel, copy) in called.into_iter().zip(copies) {
        copy.set_name(&format!("{}$body", kernel.name()));
        copy.set_convention(0);
        copy.set_linkage(Linkage::Internal);
        for (index, _) in (0..).zip(copy.parameters()) {
            copy.attributes(Slot::Parameter(index)).remove_string("nvvm.grid_constant");
        }
        kernel.call_sites().into_iter().for_each(|call| call.set_callee(copy.value()));
        if kernel.is_local() {
            kernel.keep();
        }
    }
    Ok(())
}
