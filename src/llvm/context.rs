//! The context that owns a compile's IR, and the failures that LLVM reports in it.

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::sync::Once;

use llvm_sys::LLVMDiagnosticSeverity::{LLVMDSError, LLVMDSWarning};
use llvm_sys::core::*;
use llvm_sys::prelude::*;
use llvm_sys::target::*;

use super::Types;
use super::convert::{FromC, Message};
use super::shim::{self, Bytes, Sink, Status};

/// An error from LLVM, in its own words.
#[derive(Debug)]
pub struct Failure {
    pub message: String,
    /// LLVM gave up midway. The context and all in it must not be used again, and are leaked.
    pub fatal: bool,
}

#[derive(Default)]
struct Inbox {
    errors: RefCell<Vec<String>>,
    warnings: RefCell<Vec<String>>,
}

pub struct Context {
    pub(super) raw: LLVMContextRef,
    inbox: Box<Inbox>,
    poisoned: Cell<bool>,
}

// SAFETY: LLVM ties a context to no thread, and all that it owns borrows it.
unsafe impl Send for Context {}

pub(super) fn initialize() {
    static ONCE: Once = Once::new();
    // SAFETY: these write LLVM's registries, once, before anything reads them.
    ONCE.call_once(|| unsafe {
        shim::llptx_catch_fatal_errors();
        LLVMInitializeNVPTXTargetInfo();
        LLVMInitializeNVPTXTarget();
        LLVMInitializeNVPTXTargetMC();
        LLVMInitializeNVPTXAsmPrinter();
        super::host::llptx_list_host_target();
    });
}

extern "C" fn receive(info: LLVMDiagnosticInfoRef, inbox: *mut c_void) {
    // SAFETY: `inbox` is the context's own, and `info` lives for this call.
    let (inbox, severity) = unsafe { (&*inbox.cast::<Inbox>(), LLVMGetDiagInfoSeverity(info)) };
    let list = match severity {
        LLVMDSError => &inbox.errors,
        LLVMDSWarning => &inbox.warnings,
        _ => return,
    };
    let Message(text) = ffi!(LLVMGetDiagInfoDescription(info));
    list.borrow_mut().push(text.trim_end().to_owned());
}

/// Runs a shim function that writes its error to a sink.
pub(super) fn checked(call: impl FnOnce(&Sink) -> Status) -> Result<(), Failure> {
    match shim::collect(call) {
        (_, Status::Done) => Ok(()),
        (message, status) => Err(Failure {
            message: String::from_utf8_lossy(&message).trim_end().to_owned(),
            fatal: status == Status::Fatal,
        }),
    }
}

impl Context {
    pub fn new() -> Self {
        initialize();
        let inbox = Box::<Inbox>::default();
        // SAFETY: the inbox is boxed, and outlives the context. Without a handler LLVM would exit.
        let raw = unsafe {
            let raw = LLVMContextCreate();
            let state = std::ptr::from_ref(&*inbox).cast_mut().cast();
            LLVMContextSetDiagnosticHandler(raw, Some(receive), state);
            raw
        };
        Self { raw, inbox, poisoned: Cell::new(false) }
    }

    pub fn types(&self) -> Types<'_> {
        // SAFETY: the handle borrows this context.
        unsafe { Types::from_c(self.raw) }
    }

    /// Naming values costs time, but the text parser needs the names.
    pub fn keep_value_names(&self, keep: bool) {
        ffi!(LLVMContextSetDiscardValueNames(self.raw, !keep))
    }

    pub fn take_warnings(&self) -> Vec<String> {
        self.inbox.warnings.take()
    }

    pub fn is_poisoned(&self) -> bool {
        self.poisoned.get()
    }

    /// As [`checked`], for work in this context: an error sent to its handler fails too.
    pub(super) fn checked(&self, call: impl FnOnce(&Sink) -> Status) -> Result<(), Failure> {
        assert!(!self.is_poisoned(), "a context was used after a fatal error");
        let result = checked(call);
        let fatal = result.as_ref().is_err_and(|failure| failure.fatal);
        self.poisoned.set(fatal);
        let errors = self.inbox.errors.take();
        if errors.is_empty() { result } else { Err(Failure { message: errors.join("\n"), fatal }) }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        if !self.is_poisoned() {
            ffi!(LLVMContextDispose(self.raw))
        }
    }
}

/// A C++ or Rust symbol as its source spells it; any other name is returned as it is.
pub fn demangle(name: &str) -> String {
    // SAFETY: both arguments outlive the call.
    let (text, ()) = shim::collect(|sink| unsafe { shim::llptx_demangle(Bytes::new(name), sink) });
    String::from_utf8_lossy(&text).into_owned()
}
