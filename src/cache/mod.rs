//! The result cache. Nothing that goes wrong here is an error: it costs a compile.

mod disk;
mod key;
mod memory;

use std::path::PathBuf;
use std::time::Instant;

pub use disk::{seal, unseal};
pub use key::{BUILD, file_identity};

use crate::diagnostic::Result;
use crate::{Input, Options, Output, Phase, Toolkit, wire};

/// Where results are kept for later compiles.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Caching {
    /// In the folder that `LLPTX_CACHE_DIR` names; nowhere if it is not set.
    #[default]
    FromEnvironment,
    /// Nowhere.
    Off,
    /// In the [`Compiler`](crate::Compiler).
    Memory,
    /// In the compiler, and in this folder for other processes.
    Folder(PathBuf),
}

type Key = blake3::Hash;

#[derive(Default)]
pub struct Cache {
    memory: memory::Memory,
}

impl Cache {
    pub fn get_or_make(
        &self,
        toolkit: &Toolkit,
        inputs: &[Input],
        options: &Options,
        make: impl FnOnce() -> Result<Output>,
    ) -> Result<Output> {
        let folder = match &options.cache {
            Caching::FromEnvironment => match std::env::var_os("LLPTX_CACHE_DIR") {
                Some(folder) if !folder.is_empty() => Some(folder.into()),
                _ => return make(),
            },
            Caching::Off => return make(),
            Caching::Memory => None,
            Caching::Folder(folder) => Some(folder.clone()),
        };
        let start = Instant::now();
        let Some(key) = key::of(toolkit, inputs, options) else { return make() };
        let disk = folder.map(|folder| disk::Disk::new(&folder, options.cache_size));

        let known = self.memory.get(&key).or_else(|| {
            let entry = disk.as_ref()?.get(&key)?;
            Some(self.memory.put(key, entry, options.cache_size))
        });
        if let Some(Ok(output)) = known.and_then(|entry| wire::decode(&entry)) {
            let phases = vec![Phase { name: "cache".into(), time: start.elapsed() }];
            return Ok(Output { cached: true, phases, ..output });
        }
        let mut result = make();
        if result.is_ok() {
            let entry = self.memory.put(key, wire::encode(&mut result), options.cache_size);
            if let Some(Err(error)) = disk.map(|disk| disk.put(&key, &entry)) {
                tracing::debug!(%error, "the result was not saved in the cache");
            }
        }
        result
    }
}
