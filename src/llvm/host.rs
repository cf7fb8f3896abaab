//! Host modules: LLVM's offload wrapper, and object files for this machine.

use llvm_sys::prelude::{LLVMModuleRef, LLVMValueRef};

use super::convert::ToC;
use super::shim::{Bytes, Sink, Status, collect};
use super::{Failure, Module, Variable};
use crate::Runtime;

unsafe extern "C" {
    pub(super) fn llptx_list_host_target();
    fn llptx_wrap(
        module: LLVMModuleRef,
        runtime: Runtime,
        images: *const Bytes,
        count: usize,
        entries: LLVMValueRef,
        error: &Sink,
    ) -> Status;
    fn llptx_write_host_object(module: LLVMModuleRef, object: &Sink, error: &Sink) -> Status;
    fn llptx_write_offload_binary(image: Bytes, triple: Bytes, arch: Bytes, binary: &Sink);
}

impl<'c> Module<'c> {
    /// Embeds `images`, and registers them and the array `entries` when the program starts.
    pub fn wrap(
        &self,
        runtime: Runtime,
        images: &[Vec<u8>],
        entries: Variable<'c>,
    ) -> Result<(), Failure> {
        assert!(images.len() == 1 || runtime == Runtime::OpenMp && !images.is_empty());
        let images: Vec<_> = images.iter().map(Bytes::new).collect();
        // SAFETY: the module is alive, and copies the images.
        self.context.checked(|error| unsafe {
            llptx_wrap(self.raw, runtime, images.as_ptr(), images.len(), entries.to_c(), error)
        })
    }

    /// Compiles a module that [`wrap`](Self::wrap) has made.
    pub fn to_host_object(&self) -> Result<Vec<u8>, Failure> {
        // SAFETY: the module is alive.
        let (object, result) = collect(|object| {
            self.context
                .checked(|error| unsafe { llptx_write_host_object(self.raw, object, error) })
        });
        result.map(|()| object)
    }
}

/// An ELF image in the container that libomptarget expects.
pub fn offload_binary(image: &[u8], triple: &str, arch: &str) -> Vec<u8> {
    let [image, triple, arch] = [image, triple.as_bytes(), arch.as_bytes()].map(Bytes::new);
    // SAFETY: the arguments outlive the call.
    collect(|binary| unsafe { llptx_write_offload_binary(image, triple, arch, binary) }).0
}
