//! Runs a tool that may hang or crash, and leaves nothing of it behind.

use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};

use crate::Error;
use crate::llvm::signals::Shield;
use crate::stop::{Stop, TICK};

/// What a tool prints after this is dropped.
const MOST_OUTPUT: usize = 64 << 20;

pub struct Finished {
    pub status: ExitStatus,
    /// Standard output and standard error together.
    pub log: String,
}

pub enum Unfinished {
    Failed(io::Error),
    Hung,
    Stopped(Error),
}

impl From<io::Error> for Unfinished {
    fn from(error: io::Error) -> Self {
        Self::Failed(error)
    }
}

/// Kills the tool, and what a wrapper script has started, unless it has ended.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        if let Ok(None) = self.0.try_wait() {
            let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
            let _ = self.0.wait();
        }
    }
}

pub fn run(mut command: Command, patience: Duration, stop: Stop) -> Result<Finished, Unfinished> {
    let _shield = Shield::raise();
    // Unlike a pipe, a socket can be read with a timeout.
    let (mut socket, theirs) = UnixStream::pair()?;
    socket.set_read_timeout(Some(TICK))?;
    command
        .stdin(Stdio::null())
        .stdout(OwnedFd::from(theirs.try_clone()?))
        .stderr(OwnedFd::from(theirs));
    let mut running = Running(command.process_group(0).spawn()?);
    drop(command);

    let (start, mut log, mut buffer) = (Instant::now(), Vec::new(), [0; 4096]);
    // A process closes its files just before it ends.
    let mut pause = Duration::from_micros(20);
    loop {
        stop.check().map_err(Unfinished::Stopped)?;
        if start.elapsed() > patience {
            return Err(Unfinished::Hung);
        }
        match socket.read(&mut buffer) {
            Ok(0) => match running.0.try_wait()? {
                Some(status) => {
                    return Ok(Finished { status, log: String::from_utf8_lossy(&log).into() });
                }
                None => {
                    std::thread::sleep(pause);
                    pause = TICK.min(pause + pause / 4);
                }
            },
            Ok(count) if log.len() < MOST_OUTPUT => log.extend(&buffer[..count]),
            _ => {}
        }
    }
}
