//! Links modules into one.

use std::mem::ManuallyDrop;

use super::shim::*;
use super::{Failure, Module};

/// Holds on to its destination's metadata, so drop it before the module is optimised.
pub struct Linker<'m, 'c> {
    raw: Opaque,
    destination: &'m Module<'c>,
}

impl<'m, 'c> Linker<'m, 'c> {
    pub fn new(destination: &'m Module<'c>) -> Self {
        // SAFETY: the linker borrows the module.
        Self { raw: unsafe { llptx_linker_new(destination.raw) }, destination }
    }

    /// Moves `source` in: all of it, or only what the destination needs. Returns the names of the
    /// symbols that came, in no fixed order.
    pub fn link(&self, source: Module<'c>, only_needed: bool) -> Result<Vec<Vec<u8>>, Failure> {
        let context = self.destination.context;
        assert!(std::ptr::eq(context, source.context));
        let source = ManuallyDrop::new(source);
        let mut names = Vec::new();
        with_sink(
            |name| names.push(name.to_vec()),
            // SAFETY: both modules are of one context, and the shim frees the source.
            |linked| {
                context.checked(|error| unsafe {
                    llptx_link(self.raw, source.raw, only_needed, linked, error)
                })
            },
        )?;
        Ok(names)
    }
}

impl Drop for Linker<'_, '_> {
    fn drop(&mut self) {
        if !self.destination.context.is_poisoned() {
            ffi!(llptx_linker_free(self.raw))
        }
    }
}
