//! `nvvmProgram`

use std::ffi::CStr;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use llptx::{Compiler, Diagnostic, Error, Input, Kind, Library};

use crate::status::Status;
use crate::{nvidia, options};

static COMPILER: LazyLock<Compiler> = LazyLock::new(Compiler::new);

/// Clients add the same libdevice to every program, so the latest lazy modules are kept.
static RECENT: Mutex<Vec<Arc<Lazy>>> = Mutex::new(Vec::new());
const MOST_RECENT: usize = 8;

pub struct Lazy {
    pub input: Input<'static>,
    library: OnceLock<Result<Library, Error>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Verify,
    Compile,
}

#[derive(Default)]
pub struct Program {
    pub modules: Vec<Input<'static>>,
    pub lazy_modules: Vec<Arc<Lazy>>,
    /// Both are empty, or as the client gets them: text has its final NUL.
    pub result: Vec<u8>,
    pub log: Vec<u8>,
}

fn copy(name: &str, bytes: &[u8]) -> Result<Input<'static>, Status> {
    let mut copy = Vec::new();
    copy.try_reserve_exact(bytes.len()).map_err(|_| Status::OutOfMemory)?;
    copy.extend_from_slice(bytes);
    Ok(Input::new(name.to_owned(), copy))
}

impl Program {
    pub fn add(&mut self, name: &str, bytes: &[u8]) -> Result<(), Status> {
        copy(name, bytes).map(|input| self.modules.push(input))
    }

    pub fn add_lazily(&mut self, name: &str, bytes: &[u8]) -> Result<(), Status> {
        let recent = || RECENT.lock().unwrap_or_else(PoisonError::into_inner);
        let known = recent().clone();
        let known = known.into_iter().find(|it| it.input.name == name && it.input.bytes == bytes);
        let lazy = match known {
            Some(lazy) => lazy,
            None => Arc::new(Lazy { input: copy(name, bytes)?, library: OnceLock::new() }),
        };
        let mut recent = recent();
        recent.retain(|other| !Arc::ptr_eq(other, &lazy));
        recent.truncate(MOST_RECENT - 1);
        recent.insert(0, lazy.clone());
        self.lazy_modules.push(lazy);
        Ok(())
    }

    /// `words` is `None` if the caller's array cannot be read.
    pub fn run(&mut self, step: Step, words: Option<&[&CStr]>) -> Status {
        self.log.clear();
        if step == Step::Compile {
            self.result.clear();
        }
        let status = llptx::protected(|| self.try_to(step, words));
        status.unwrap_or_else(|error| {
            self.record(&error.diagnostics);
            match error.kind() {
                Kind::Version => Status::IrVersionMismatch,
                Kind::Memory => Status::OutOfMemory,
                Kind::Cancelled => Status::Cancelled,
                _ if step == Step::Verify => Status::InvalidIr,
                _ => Status::Compilation,
            }
        })
    }

    pub fn refuse_option(&mut self, why: &str) -> Status {
        self.log = format!("libnvvm : error: {why}\0").into();
        Status::InvalidOption
    }

    fn try_to(&mut self, step: Step, words: Option<&[&CStr]>) -> Result<Status, Error> {
        if self.modules.is_empty() {
            return Ok(Status::NoModuleInProgram);
        }
        let Some(words) = words else {
            return Ok(self.refuse_option("an option is a null pointer"));
        };
        if words.contains(&options::GENERATE_LTO) {
            return Ok(nvidia::run(self, step, words));
        }
        let mut options = match options::parse(words) {
            Ok(options) => options,
            Err(why) => return Ok(self.refuse_option(&why)),
        };
        for lazy in &self.lazy_modules {
            options
                .libraries
                .push(lazy.library.get_or_init(|| COMPILER.library(&lazy.input)).clone()?);
        }
        if step == Step::Verify {
            // The version of the PTX does not matter to the IR.
            COMPILER.check(&self.modules, &options.ptx_version(None))?;
        } else {
            let output = COMPILER.compile(&self.modules, &options)?;
            self.record(&output.warnings);
            self.result = [output.bytes(), b"\0"].concat();
        }
        Ok(Status::Success)
    }

    fn record(&mut self, diagnostics: &[Diagnostic]) {
        let lines = diagnostics.iter().map(|diagnostic| format!("{diagnostic}\n"));
        self.log = (lines.collect::<String>().replace('\0', " ") + "\0").into();
    }
}
