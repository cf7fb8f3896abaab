//! What a worker is sent: a head in JSON, the options, each input, and each library that it lacks.

use std::collections::HashSet;
use std::ffi::OsString;

use serde::{Deserialize, Serialize};

use crate::diagnostic::Result;
use crate::task::Task;
use crate::{Compiler, Input, Library, Options, wire};

#[derive(Serialize, Deserialize)]
pub struct Head<T> {
    pub task: T,
    pub libdevice: Option<OsString>,
    pub input_names: Vec<String>,
    /// The name and hash of each library that follows.
    pub libraries: Vec<(String, String)>,
}

pub struct Request<'a> {
    task: &'a Task,
    libdevice: Option<OsString>,
    inputs: &'a [Input<'a>],
    options: Options,
}

impl<'a> Request<'a> {
    pub fn new(
        task: &'a Task,
        compiler: &Compiler,
        inputs: &'a [Input],
        options: &Options,
    ) -> Result<Self> {
        // The worker has no toolkit of its own to ask.
        let options = options.clone().ptx_version(compiler.target(options)?.ptx);
        let libdevice = compiler.toolkit().libdevice().and_then(|it| std::path::absolute(it).ok());
        Ok(Self { task, libdevice: libdevice.map(Into::into), inputs, options })
    }

    /// `sent` holds the hashes of the libraries that the worker has.
    pub fn encode(&self, sent: &mut HashSet<String>) -> Vec<u8> {
        let new: Vec<&Library> =
            self.options.all_libraries().filter(|it| sent.insert(it.hash().into())).collect();
        let head = Head {
            task: self.task,
            libdevice: self.libdevice.clone(),
            input_names: self.inputs.iter().map(|input| input.name.to_string()).collect(),
            libraries: new.iter().map(|it| (it.name().into(), it.hash().into())).collect(),
        };
        let json = [serde_json::to_vec(&head), serde_json::to_vec(&self.options)];
        let json = json.map(|part| part.expect("plain data"));
        let inputs = self.inputs.iter().map(|input| &*input.bytes);
        let parts = json.iter().map(Vec::as_slice).chain(inputs);
        wire::join(&parts.chain(new.iter().map(|library| library.bitcode())).collect::<Vec<_>>())
    }
}
