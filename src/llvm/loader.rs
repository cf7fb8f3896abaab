//! The executable or shared library that holds llptx, as the dynamic loader sees it.
//!
//! A worker process is a fresh load of that same file. A constructor takes the process over before
//! its `main`, so isolation needs no second program and no help from the host.

use std::ffi::{CStr, OsStr, c_char, c_int, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::LazyLock;

/// The `argv[0]` of a worker.
pub const WORKER_NAME: &str = "llptx-worker";

type Constructor = unsafe extern "C" fn(c_int, *const *const c_char, *const *const c_char);

#[used]
#[unsafe(link_section = ".init_array")]
static ON_LOAD: Constructor = on_load;

pub struct Binary {
    /// `None` when llptx is part of the executable.
    pub library: Option<PathBuf>,
    /// The linker's hash of the file; empty if it wrote none.
    pub build_id: &'static [u8],
    constructors: &'static [Constructor],
}

pub static BINARY: LazyLock<Binary> = LazyLock::new(|| {
    let mut found: Option<Binary> = None;
    // SAFETY: `visit` gets the pointer that it expects.
    unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut found).cast()) };
    found.expect("this code is loaded")
});

unsafe extern "C" fn visit(info: *mut libc::dl_phdr_info, _: usize, found: *mut c_void) -> c_int {
    const INIT_ARRAY: usize = 25;
    const INIT_ARRAY_SIZE: usize = 27;
    /// The end of a build ID's note header: its type, then its owner.
    const BUILD_ID: &[u8] = b"\x03\0\0\0GNU\0";
    // SAFETY: the loader describes mapped segments, and ours stay mapped while this code runs.
    unsafe {
        let info = &*info;
        let headers = std::slice::from_raw_parts(info.dlpi_phdr, info.dlpi_phnum.into());
        let segments = |kind| {
            let headers = headers.iter().filter(move |header| header.p_type == kind);
            headers
                .map(|header| ((info.dlpi_addr + header.p_vaddr) as usize, header.p_memsz as usize))
        };
        let here = &raw const ON_LOAD as usize;
        if !segments(libc::PT_LOAD).any(|(start, size)| (start..start + size).contains(&here)) {
            return 0;
        }
        let build_id = segments(libc::PT_NOTE).find_map(|(start, size)| {
            let notes = std::slice::from_raw_parts(start as *const u8, size);
            Some(&notes[memchr::memmem::find(notes, BUILD_ID)? + BUILD_ID.len()..])
        });
        let dynamic = |tag| {
            let mut entries = segments(libc::PT_DYNAMIC).flat_map(|(start, size)| {
                std::slice::from_raw_parts(
                    start as *const [usize; 2],
                    size / size_of::<[usize; 2]>(),
                )
            });
            entries.find(|entry| entry[0] == tag).map(|entry| entry[1])
        };
        let constructors = dynamic(INIT_ARRAY).zip(dynamic(INIT_ARRAY_SIZE)).map(|(at, size)| {
            let first = (info.dlpi_addr as usize + at) as *const Constructor;
            std::slice::from_raw_parts(first, size / size_of::<Constructor>())
        });
        let name = OsStr::from_bytes(CStr::from_ptr(info.dlpi_name).to_bytes());
        *found.cast() = Some(Binary {
            library: std::path::absolute(name).ok(),
            build_id: build_id.unwrap_or_default(),
            constructors: constructors.unwrap_or_default(),
        });
        1
    }
}

unsafe extern "C" fn on_load(count: c_int, words: *const *const c_char, env: *const *const c_char) {
    // The host may change its folder later, and a library's name may be relative.
    let binary = &*BINARY;
    // SAFETY: glibc passes `main`'s arguments. A worker has one thread yet, and each constructor
    // runs once, because this one never returns to the loader.
    unsafe {
        let is_worker = count > 0 && CStr::from_ptr(*words).to_bytes() == WORKER_NAME.as_bytes();
        if !is_worker {
            return;
        }
        // A set-user-ID host must not lend its rights to whoever picks that name.
        if libc::getauxval(libc::AT_SECURE) != 0 {
            exit_at_once();
        }
        // LLVM's constructors come after this one.
        let later = binary
            .constructors
            .iter()
            .filter(|&slot| std::ptr::from_ref(slot).addr() > (&raw const ON_LOAD).addr());
        later.for_each(|constructor| constructor(count, words, env));
    }
    crate::isolate::serve();
    exit_at_once()
}

/// Ends the process without running destructors, which other threads may still need.
pub fn exit_at_once() -> ! {
    // SAFETY: this only ends the process.
    unsafe { libc::_exit(0) }
}
