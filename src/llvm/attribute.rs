//! Attributes of functions and of calls, through one interface.

use llvm_sys::LLVMOpaqueAttributeRef;
use llvm_sys::core::*;

use super::convert::{ToC, borrowed};
use super::{Call, Function, Type, Value};

handle!(Attribute(LLVMOpaqueAttributeRef));

/// What an attribute is attached to.
#[derive(Clone, Copy)]
pub enum Slot {
    Function,
    Result,
    Parameter(u32),
}

/// The attributes in one slot of a function or a call.
#[derive(Clone, Copy)]
pub struct Attributes<'c> {
    owner: Value<'c>,
    on_call: bool,
    index: u32,
}

impl<'c> Function<'c> {
    pub fn attributes(self, slot: Slot) -> Attributes<'c> {
        Attributes::new(self.value(), false, slot)
    }

    pub fn has(self, attribute: &str) -> bool {
        self.attributes(Slot::Function).has(attribute)
    }
}

impl<'c> Call<'c> {
    /// The call's own attributes, without those of its callee.
    pub fn attributes(self, slot: Slot) -> Attributes<'c> {
        Attributes::new(self.value(), true, slot)
    }
}

/// Calls whichever of two C functions suits the owner.
macro_rules! either {
    ($self:ident, $on_function:ident, $on_call:ident $(, $argument:expr)*) => {
        if $self.on_call {
            ffi!($on_call($self.owner, $self.index $(, $argument)*))
        } else {
            ffi!($on_function($self.owner, $self.index $(, $argument)*))
        }
    };
}

/// LLVM finds a kind by comparing names, so each thread asks once.
fn kind(name: &str) -> u32 {
    use std::cell::RefCell;
    thread_local!(static KINDS: RefCell<rustc_hash::FxHashMap<Box<str>, u32>> = RefCell::default());
    KINDS.with_borrow_mut(|kinds| {
        kinds.get(name).copied().unwrap_or_else(|| {
            let kind = ffi!(LLVMGetEnumAttributeKindForName(name.as_bytes(), name.len()));
            assert!(kind != 0, "`{name}` is no attribute");
            kinds.insert(name.into(), kind);
            kind
        })
    })
}

impl<'c> Attributes<'c> {
    fn new(owner: Value<'c>, on_call: bool, slot: Slot) -> Self {
        let index = match slot {
            Slot::Function => u32::MAX,
            Slot::Result => 0,
            Slot::Parameter(position) => position + 1,
        };
        Self { owner, on_call, index }
    }

    fn get(self, name: &str) -> Option<Attribute<'c>> {
        either!(self, LLVMGetEnumAttributeAtIndex, LLVMGetCallSiteEnumAttribute, kind(name))
    }

    fn insert(self, attribute: Attribute<'c>) {
        either!(self, LLVMAddAttributeAtIndex, LLVMAddCallSiteAttribute, attribute)
    }

    pub fn has(self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// The value of an attribute such as `align`.
    pub fn number(self, name: &str) -> Option<u64> {
        self.get(name).map(|attribute| ffi!(LLVMGetEnumAttributeValue(attribute)))
    }

    pub fn by_value_type(self) -> Option<Type<'c>> {
        self.get("byval").map(|attribute| ffi!(LLVMGetTypeAttributeValue(attribute)))
    }

    pub fn string(self, key: &str) -> Option<&'c [u8]> {
        let (key, size) = (key.as_bytes(), key.len() as u32);
        let found: Option<Attribute> =
            either!(self, LLVMGetStringAttributeAtIndex, LLVMGetCallSiteStringAttribute, key, size);
        // SAFETY: attributes live with the context.
        found.map(|attribute| unsafe {
            borrowed(|size| {
                let mut length = 0;
                let text = LLVMGetStringAttributeValue(attribute.to_c(), &mut length);
                *size = length as usize;
                text
            })
        })
    }

    pub fn add(self, name: &str) {
        self.add_number(name, 0);
    }

    pub fn add_number(self, name: &str, value: u64) {
        self.insert(ffi!(LLVMCreateEnumAttribute(self.owner.ty().types(), kind(name), value)));
    }

    pub fn add_by_value_type(self, ty: Type<'c>) {
        self.insert(ffi!(LLVMCreateTypeAttribute(ty.types(), kind("byval"), ty)));
    }

    pub fn add_string(self, key: &str, value: &str) {
        let (types, key, value) = (self.owner.ty().types(), key.as_bytes(), value.as_bytes());
        let (key_size, value_size) = (key.len() as u32, value.len() as u32);
        self.insert(ffi!(LLVMCreateStringAttribute(types, key, key_size, value, value_size)));
    }

    pub fn remove(self, name: &str) {
        either!(self, LLVMRemoveEnumAttributeAtIndex, LLVMRemoveCallSiteEnumAttribute, kind(name))
    }

    pub fn remove_string(self, key: &str) {
        let (key, size) = (key.as_bytes(), key.len() as u32);
        either!(
            self,
            LLVMRemoveStringAttributeAtIndex,
            LLVMRemoveCallSiteStringAttribute,
            key,
            size
        )
    }

    pub fn copy_from(self, source: Attributes<'c>) {
        let count: u32 =
            either!(source, LLVMGetAttributeCountAtIndex, LLVMGetCallSiteAttributeCount);
        let mut all: Vec<Option<Attribute>> = vec![None; count as usize];
        let slots: *mut *mut LLVMOpaqueAttributeRef = all.as_mut_ptr().cast();
        let () = either!(source, LLVMGetAttributesAtIndex, LLVMGetCallSiteAttributes, slots);
        all.into_iter().flatten().for_each(|attribute| self.insert(attribute));
    }
}
