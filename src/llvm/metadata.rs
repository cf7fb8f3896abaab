//! Metadata on functions and modules.

use llvm_sys::LLVMModuleFlagBehavior::LLVMModuleFlagBehaviorOverride;
use llvm_sys::core::*;

use super::convert::{FromC, ToC};
use super::{Function, Module, Value};

impl<'c> Value<'c> {
    /// The operands of a metadata node.
    pub fn as_metadata_node(self) -> Option<Vec<Option<Value<'c>>>> {
        let node: Option<Value> = ffi!(LLVMIsAMDNode(self));
        let count: u32 = ffi!(LLVMGetMDNodeNumOperands(node?));
        let mut operands = vec![None; count as usize];
        // SAFETY: the list is as long as LLVM says, and `Option<Value>` is a nullable pointer.
        unsafe { LLVMGetMDNodeOperands(self.to_c(), operands.as_mut_ptr().cast()) };
        Some(operands)
    }
}

impl<'c> Function<'c> {
    /// The operands of the node that is attached as `!kind`.
    pub fn metadata(self, kind: &str) -> Option<Vec<Option<Value<'c>>>> {
        let types = self.ty().types();
        let kind: u32 = ffi!(LLVMGetMDKindIDInContext(types, kind.as_bytes(), kind.len() as u32));
        let mut count = 0;
        // SAFETY: the entries are read within their count, and freed once.
        let node = unsafe {
            let entries = LLVMGlobalCopyAllMetadata(self.to_c(), &mut count);
            let found =
                (0..count as u32).find(|&at| LLVMValueMetadataEntriesGetKind(entries, at) == kind);
            let node = found.map(|at| LLVMValueMetadataEntriesGetMetadata(entries, at));
            LLVMDisposeValueMetadataEntries(entries);
            Value::from_c(LLVMMetadataAsValue(types.to_c(), node?))
        };
        node.as_metadata_node()
    }
}

impl Module<'_> {
    pub fn has_named_metadata(&self, name: &str) -> bool {
        // SAFETY: the name is read within its length.
        !unsafe { LLVMGetNamedMetadata(self.raw, name.as_ptr().cast(), name.len()) }.is_null()
    }

    /// Adds an empty list, unless there is one of that name.
    pub fn add_named_metadata(&self, name: &str) {
        // SAFETY: the name is copied.
        unsafe { LLVMGetOrInsertNamedMetadata(self.raw, name.as_ptr().cast(), name.len()) };
    }

    /// Adds a module flag, unless there is one of that name.
    pub fn add_integer_flag(&self, name: &str, value: i64) {
        let (key, value) = (name.as_ptr().cast(), self.types().int(32).int(value));
        // SAFETY: the name is copied, and the value is a constant of the module's context.
        unsafe {
            if LLVMGetModuleFlag(self.raw, key, name.len()).is_null() {
                let value = LLVMValueAsMetadata(value.to_c());
                LLVMAddModuleFlag(self.raw, LLVMModuleFlagBehaviorOverride, key, name.len(), value);
            }
        }
    }
}
