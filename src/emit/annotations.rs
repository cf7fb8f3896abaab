//! What `!nvvm.annotations` says about variables. LLVM has made attributes of the rest.

use rustc_hash::FxHashSet;

use crate::llvm::{Module, Value, Variable};

pub struct Annotations<'c> {
    managed: FxHashSet<Value<'c>>,
    handles: FxHashSet<Value<'c>>,
}

impl<'c> Annotations<'c> {
    pub fn of(module: &Module<'c>) -> Self {
        let mut found = Self { managed: FxHashSet::default(), handles: FxHashSet::default() };
        for entry in module.named_metadata(c"nvvm.annotations") {
            let Some((Some(symbol), pairs)) = entry.split_first() else { continue };
            for key in pairs.iter().flatten().filter_map(|key| key.as_metadata_string()) {
                match key {
                    b"managed" => found.managed.insert(*symbol),
                    b"texture" | b"surface" | b"sampler" => found.handles.insert(*symbol),
                    _ => false,
                };
            }
        }
        found
    }

    pub fn is_managed(&self, variable: Variable<'c>) -> bool {
        self.managed.contains(&variable.value())
    }

    /// Whether this is a texture, surface or sampler reference.
    pub fn is_handle(&self, variable: Variable<'c>) -> bool {
        self.handles.contains(&variable.value())
    }
}
