//! Signal handlers. Only the command installs them; in a library, nothing here has any effect.

use std::ffi::{CString, c_char, c_int};
use std::os::unix::ffi::OsStringExt;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicI32, AtomicPtr, AtomicUsize};

const CRASHES: [c_int; 6] =
    [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE, libc::SIGABRT, libc::SIGTRAP];
const INTERRUPTS: [c_int; 3] = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP];

static SHIELDS: AtomicUsize = AtomicUsize::new(0);
static PENDING: AtomicI32 = AtomicI32::new(0);
/// The arguments and the environment for `execve`.
static RESTART: [AtomicPtr<*const c_char>; 2] = [const { AtomicPtr::new(std::ptr::null_mut()) }; 2];

/// While one exists, Ctrl-C waits, so that its holder can remove a file or a child process.
pub struct Shield(());

impl Shield {
    pub fn raise() -> Self {
        // The process is about to end, once those who are tidying have done so.
        while SHIELDS.fetch_add(1, SeqCst) == 0 && is_interrupted() {
            drop(Self(()));
        }
        Self(())
    }
}

impl Drop for Shield {
    fn drop(&mut self) {
        if SHIELDS.fetch_sub(1, SeqCst) == 1 && is_interrupted() {
            die_of(PENDING.load(SeqCst));
        }
    }
}

pub fn is_interrupted() -> bool {
    PENDING.load(SeqCst) != 0
}

fn die_of(signal: c_int) {
    // SAFETY: both calls are allowed in a handler, and touch no memory of ours.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}

fn handle(signal: c_int, handler: extern "C" fn(c_int)) {
    // SAFETY: all zeros is an empty action, and the handlers make only signal-safe calls.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        // `nohup` and a shell's background jobs ignore signals on purpose.
        if action.sa_sigaction != libc::SIG_IGN {
            action.sa_sigaction = handler as usize;
            action.sa_flags = libc::SA_ONSTACK | libc::SA_NODEFER | libc::SA_RESTART;
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
    }
}

/// Makes Ctrl-C and its kin respect [`Shield`]s, and a file-size limit an error of the write.
pub fn defer_interrupts() {
    extern "C" fn interrupted(signal: c_int) {
        PENDING.store(signal, SeqCst);
        if SHIELDS.load(SeqCst) == 0 {
            die_of(signal);
        }
    }
    extern "C" fn ignore(_: c_int) {}
    INTERRUPTS.into_iter().for_each(|signal| handle(signal, interrupted));
    handle(libc::SIGXFSZ, ignore);
}

/// After a crash, nothing in this process can be trusted to report it. So it starts over, with
/// the environment variable `mark` set.
pub fn restart_on_crash(mark: &str) {
    extern "C" fn crashed(signal: c_int) {
        let [arguments, environment] =
            RESTART.each_ref().map(|list| list.load(SeqCst).cast_const());
        // SAFETY: both lists were leaked before this handler was installed.
        unsafe { libc::execve(c"/proc/self/exe".as_ptr(), arguments, environment) };
        die_of(signal);
    }
    fn leak(words: impl Iterator<Item = Vec<u8>>) -> *mut *const c_char {
        let words = words.flat_map(CString::new).map(|word| word.into_raw().cast_const());
        words.chain([std::ptr::null()]).collect::<Vec<_>>().leak().as_mut_ptr()
    }
    let variables = std::env::vars_os().chain([(mark.into(), "1".into())]);
    let assign = |(name, value): (std::ffi::OsString, std::ffi::OsString)| {
        [name.into_vec(), value.into_vec()].join(&b'=')
    };
    RESTART[0].store(leak(std::env::args_os().map(OsStringExt::into_vec)), SeqCst);
    RESTART[1].store(leak(variables.map(assign)), SeqCst);

    // A stack overflow leaves the handler no room on the thread's own stack.
    let room = std::mem::ManuallyDrop::new(Vec::<u8>::with_capacity(64 << 10));
    let stack = libc::stack_t { ss_sp: room.as_ptr() as _, ss_flags: 0, ss_size: room.capacity() };
    // SAFETY: the memory is never freed or otherwise used.
    unsafe { libc::sigaltstack(&stack, std::ptr::null_mut()) };
    CRASHES.into_iter().for_each(|signal| handle(signal, crashed));
}
