//! One worker process, from the host's side.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use super::Request;
use crate::cache::BUILD;
use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::llvm::loader::{BINARY, WORKER_NAME};
use crate::llvm::signals::Shield;
use crate::stop::{Stop, TICK};
use crate::{Error, Output, wire};

/// An error may leak memory and a library is never freed, so a worker is replaced in time.
const MOST_ERRORS: u32 = 200;
const MOST_LIBRARIES: usize = 64;

pub enum Fault {
    /// A limit or a cancellation, or no worker could be started.
    Stopped(Error),
    /// With how the process ended.
    Died(String),
}

pub struct Worker {
    pub memory_limit: Option<u64>,
    child: Child,
    socket: UnixStream,
    /// The process that started it. A fork of that one must leave the worker alone.
    owner: u32,
    libraries: HashSet<String>,
    errors: u32,
}

impl Worker {
    pub fn start(
        host: Option<&[OsString]>,
        memory_limit: Option<u64>,
        stop: Stop,
    ) -> std::result::Result<Self, Fault> {
        let failed = |why: String| {
            let message = format!("a worker process cannot be started: {why}");
            Fault::Stopped(Diagnostic::new(Kind::Toolkit, message).into())
        };
        let (child, socket, _folder) = spawn(host).map_err(|error| failed(error.to_string()))?;
        let (owner, libraries) = (std::process::id(), HashSet::new());
        let mut worker = Self { memory_limit, child, socket, owner, libraries, errors: 0 };
        match worker.talk(stop, |line| wire::receive(line)) {
            Ok(build) if build == BUILD.as_bytes() => Ok(worker),
            Ok(_) => Err(failed("llptx was replaced on disk since it was loaded".into())),
            Err(Fault::Died(how)) => Err(failed(format!("it ended at once ({how})"))),
            Err(stopped) => Err(stopped),
        }
    }

    pub fn ask(
        &mut self,
        request: &Request,
        stop: Stop,
    ) -> std::result::Result<Result<Output>, Fault> {
        let request = request.encode(&mut self.libraries);
        let reply = self.talk(stop, |line| {
            wire::send(&mut *line, &request)?;
            wire::receive(line)
        })?;
        let result = wire::decode(&reply).ok_or_else(|| Fault::Died("a garbled reply".into()))?;
        self.errors += u32::from(result.is_err());
        Ok(result)
    }

    pub fn is_usable(&mut self) -> bool {
        self.owner == std::process::id() && matches!(self.child.try_wait(), Ok(None))
    }

    pub fn is_worn(&self) -> bool {
        self.errors >= MOST_ERRORS || self.libraries.len() >= MOST_LIBRARIES
    }

    fn talk<T>(
        &mut self,
        stop: Stop,
        exchange: impl FnOnce(&mut Line) -> io::Result<T>,
    ) -> std::result::Result<T, Fault> {
        let _shield = Shield::raise();
        let mut line = Line { worker: self, stop, stopped: None };
        let answer = exchange(&mut line).and_then(|answer| line.look_up().map(|()| answer));
        let stopped = line.stopped;
        answer.map_err(|_| {
            let how = self.end();
            stopped.map_or(Fault::Died(how), Fault::Stopped)
        })
    }

    fn check_memory(&self) -> Result {
        let Some(limit) = self.memory_limit else { return Ok(()) };
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id()));
        let peak = status.ok().and_then(|status| {
            status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<u64>().ok()
        });
        if peak.is_some_and(|kibibytes| kibibytes << 10 > limit) {
            let message = format!("the compile went over its memory limit of {limit} bytes");
            return Err(Diagnostic::new(Kind::Memory, message).into());
        }
        Ok(())
    }

    /// Returns how the process ended. One that is dying already keeps its own cause.
    fn end(&mut self) -> String {
        if self.is_usable() {
            let _ = self.child.kill();
        }
        self.child.wait().map_or_else(|error| error.to_string(), |status| status.to_string())
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        if self.owner == std::process::id() {
            self.end();
        }
    }
}

/// Also returns the shared library's folder, which must stay open until the worker has started.
fn spawn(host: Option<&[OsString]>) -> io::Result<(Child, UnixStream, Option<File>)> {
    let mut folder = None;
    let mut command = match BINARY.library.as_deref() {
        None => {
            let mut command = Command::new("/proc/self/exe");
            command.env_remove("LD_PRELOAD");
            command
        }
        Some(library) => {
            // Should the library fail to load, this reads no commands and ends.
            let idle = ["/bin/sh", "-c", ":"].map(OsString::from);
            let words = host.filter(|words| !words.is_empty()).unwrap_or(&idle);
            let mut command = Command::new(&words[0]);
            command.args(&words[1..]).env("LD_PRELOAD", library);
            // `LD_PRELOAD` cannot spell a path with these.
            if library.to_string_lossy().contains([' ', ':', '$']) {
                let open = folder.insert(File::open(library.with_file_name("."))?).as_raw_fd();
                let alias = PathBuf::from(format!("/proc/{}/fd/{open}", std::process::id()));
                command.env("LD_PRELOAD", alias.join(library.file_name().unwrap_or_default()));
            }
            command
        }
    };
    let (socket, theirs) = UnixStream::pair()?;
    socket.set_read_timeout(Some(TICK))?;
    socket.set_write_timeout(Some(TICK))?;
    command
        .arg0(WORKER_NAME)
        .stdin(OwnedFd::from(theirs))
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    // In a group of its own, it does not get the Ctrl-C that the host may survive.
    Ok((command.process_group(0).spawn()?, socket, folder))
}

/// The socket, watched: a wait on it ends when the compile must stop.
struct Line<'a> {
    worker: &'a Worker,
    stop: Stop<'a>,
    stopped: Option<Error>,
}

impl Line<'_> {
    fn look_up(&mut self) -> io::Result<()> {
        self.stopped = self.stop.check().and_then(|()| self.worker.check_memory()).err();
        if self.stopped.is_some() { Err(io::ErrorKind::Other.into()) } else { Ok(()) }
    }

    fn wait_for(&mut self, mut transfer: impl FnMut() -> io::Result<usize>) -> io::Result<usize> {
        use io::ErrorKind::{Interrupted, WouldBlock};
        loop {
            match transfer() {
                Err(error) if matches!(error.kind(), WouldBlock | Interrupted) => self.look_up()?,
                done => return done,
            }
        }
    }
}

impl Read for Line<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut socket = &self.worker.socket;
        self.wait_for(|| socket.read(buffer))
    }
}

impl Write for Line<'_> {
    /// A plain write to a dead worker would raise `SIGPIPE` in the host.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let socket = &self.worker.socket;
        self.wait_for(|| Ok(rustix::net::send(socket, bytes, rustix::net::SendFlags::NOSIGNAL)?))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
