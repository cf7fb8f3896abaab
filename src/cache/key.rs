//! A hash of all that a result depends on.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::LazyLock;

use super::Key;
use crate::llvm::loader::BINARY;
use crate::{Input, Options, Toolkit};

/// Tells this build of llptx from every other.
pub static BUILD: LazyLock<String> = LazyLock::new(|| match BINARY.build_id {
    [] => file_identity(BINARY.library.as_deref().unwrap_or("/proc/self/exe".as_ref())),
    id => blake3::hash(id).to_string(),
});

static LIBCLC: LazyLock<Option<String>> =
    LazyLock::new(|| crate::link::find_libclc().map(|path| file_identity(&path)));

/// Changes whenever the file does, without the cost of reading it.
pub fn file_identity(path: &Path) -> String {
    let facts = path.metadata().map(|file| {
        (file.dev(), file.ino(), file.len(), file.modified().ok(), file.ctime(), file.ctime_nsec())
    });
    format!("{:?}", facts.ok())
}

/// `None` if the result depends on something that the key cannot cover.
pub fn of(toolkit: &Toolkit, inputs: &[Input], options: &Options) -> Option<Key> {
    let reads_a_file = |flag: &String| {
        ["optf", "options-file", "apply-controls"].iter().any(|name| flag.contains(name))
    };
    if options.ptxas_flags.iter().any(reads_a_file) {
        return None;
    }
    let ptxas = toolkit.ptxas().map(|ptxas| file_identity(ptxas.path()));
    // Libraries are written as their hashes.
    let settings =
        (&*BUILD, ptxas, toolkit.libdevice_identity(), &*LIBCLC, options.clone().threads(0usize));
    let mut hasher = blake3::Hasher::new();
    let mut add = |part: &[u8]| {
        hasher.update(&part.len().to_le_bytes()).update(part);
    };
    add(&serde_json::to_vec(&settings).ok()?);
    for input in inputs {
        add(input.name.as_bytes());
        add(&input.bytes);
    }
    Some(hasher.finalize())
}
