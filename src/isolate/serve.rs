//! The worker's side. Its standard input is a socket to the host.

use std::collections::BTreeMap;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::sync::Mutex;

use rustix::event::{PollFd, PollFlags, poll};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::request::Head;
use crate::cache::BUILD;
use crate::diagnostic::Result;
use crate::llvm::loader::exit_at_once;
use crate::protect::lock;
use crate::task::Task;
use crate::{Compiler, Input, Library, Options, Output, Toolkit, protected, wire};

/// What the host has sent, by hash.
static LIBRARIES: Mutex<BTreeMap<String, Library>> = Mutex::new(BTreeMap::new());

/// A library is written as its hash.
impl Serialize for Library {
    fn serialize<S: Serializer>(&self, out: S) -> std::result::Result<S::Ok, S::Error> {
        self.hash().serialize(out)
    }
}

/// Only a worker process can read a library back from its hash.
impl<'de> Deserialize<'de> for Library {
    fn deserialize<D: Deserializer<'de>>(input: D) -> std::result::Result<Self, D::Error> {
        let known = lock(&LIBRARIES).get(&String::deserialize(input)?).cloned();
        known.ok_or_else(|| serde::de::Error::custom("an unknown library"))
    }
}

/// Returns when the host has gone.
pub fn serve() {
    let _ = rustix::thread::set_name(c"llptx-worker");
    // A compile that never ends must not outlive the host.
    std::thread::spawn(|| {
        let socket = io::stdin();
        while poll(&mut [PollFd::new(&socket, PollFlags::RDHUP)], None).is_err() {}
        exit_at_once()
    });
    let _: io::Result<()> = (|| {
        let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
        wire::send(&socket, BUILD.as_bytes())?;
        let mut compiler = None;
        loop {
            let request = wire::receive(&socket)?;
            wire::send(&socket, &wire::encode(&mut protected(|| answer(&request, &mut compiler))))?;
        }
    })();
}

fn answer(request: &[u8], compiler: &mut Option<Compiler>) -> Result<Output> {
    const SAME_BUILD: &str = "the host is the same build";
    let parts = wire::split(request).expect(SAME_BUILD);
    let head: Head<Task> = serde_json::from_slice(parts[0]).expect(SAME_BUILD);
    let compiler = compiler.get_or_insert_with(|| {
        let libdevice = head.libdevice.map(Into::into);
        Compiler::with_toolkit(Toolkit::default().with_ptxas(None).with_libdevice(libdevice))
    });
    let (inputs, libraries) = parts[2..].split_at(head.input_names.len());
    for ((name, hash), &bitcode) in head.libraries.into_iter().zip(libraries) {
        let library = compiler.library(&Input::new(name, bitcode))?;
        lock(&LIBRARIES).insert(hash, library);
    }
    let options: Options = serde_json::from_slice(parts[1]).expect(SAME_BUILD);
    let inputs =
        head.input_names.into_iter().zip(inputs).map(|(name, &bytes)| Input::new(name, bytes));
    head.task.run_here(compiler, &inputs.collect::<Vec<_>>(), &options)
}
