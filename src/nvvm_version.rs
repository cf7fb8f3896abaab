//! The version check that libNVVM's clients rely on.

use crate::Options;
use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::llvm::Module;

/// The newest NVVM IR that llptx reads, then its debug metadata, each as major and minor version.
pub const NVVM_IR_VERSION: [i32; 4] = [2, 0, 3, 2];

/// A module that states no version passes.
pub fn check(module: &Module, options: &Options) -> Result {
    if !options.check_nvvm_version {
        return Ok(());
    }
    for entry in module.named_metadata(c"nvvmir.version") {
        let numbers: Vec<_> = entry.into_iter().filter_map(|number| number?.as_int()).collect();
        let pairs = numbers.chunks_exact(2).zip(NVVM_IR_VERSION.chunks(2));
        for ((stated, known), what) in pairs.zip(["IR", "debug metadata"]) {
            if stated[0] != i64::from(known[0]) || stated[1] > i64::from(known[1]) {
                let message = format!(
                    "{what} version {}.{} is incompatible with the current version, {}.{}",
                    stated[0], stated[1], known[0], known[1]
                );
                let help = "update or remove `!nvvmir.version`";
                return Err(Diagnostic::new(Kind::Version, message).help(help).into());
            }
        }
    }
    Ok(())
}
