//! Hands `-gen-lto` to NVIDIA's library, since LTO IR is a closed format.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use std::sync::LazyLock;

use llptx::Toolkit;

use crate::program::{Program, Step};
use crate::status::Status;

type Handle = *mut c_void;
type Add = unsafe extern "C" fn(Handle, *const u8, usize, *const c_char) -> c_int;
type Run = unsafe extern "C" fn(Handle, c_int, *const *const c_char) -> c_int;
/// The function for a text's size, then that for the text.
type Fetch = (
    unsafe extern "C" fn(Handle, &mut usize) -> c_int,
    unsafe extern "C" fn(Handle, *mut u8) -> c_int,
);

struct Nvidia {
    create: unsafe extern "C" fn(&mut Handle) -> c_int,
    destroy: unsafe extern "C" fn(&mut Handle) -> c_int,
    add: Add,
    add_lazily: Add,
    verify: Run,
    compile: Run,
    result: Fetch,
    log: Fetch,
}

static NVIDIA: LazyLock<Option<Nvidia>> =
    LazyLock::new(|| Toolkit::libnvvm_candidates().find_map(open));

/// # Safety
/// `F` is the function's pointer type.
unsafe fn function<F>(library: *mut c_void, name: &CStr) -> Option<F> {
    // SAFETY: the library is open, and the caller names the type.
    unsafe {
        let address = libc::dlsym(library, name.as_ptr());
        (!address.is_null()).then(|| std::mem::transmute_copy(&address))
    }
}

fn open(path: PathBuf) -> Option<Nvidia> {
    let path = CString::new(path.into_os_string().into_vec()).ok()?;
    // SAFETY: the library stays loaded, and the types are those of `nvvm.h`.
    unsafe {
        let library = libc::dlopen(path.as_ptr(), libc::RTLD_NOW | libc::RTLD_LOCAL);
        if library.is_null() {
            return None;
        }
        // Only NVIDIA's has this. A user may have put llptx in its place.
        function::<*const c_void>(library, c"__nvvmHandle")?;
        Some(Nvidia {
            create: function(library, c"nvvmCreateProgram")?,
            destroy: function(library, c"nvvmDestroyProgram")?,
            add: function(library, c"nvvmAddModuleToProgram")?,
            add_lazily: function(library, c"nvvmLazyAddModuleToProgram")?,
            verify: function(library, c"nvvmVerifyProgram")?,
            compile: function(library, c"nvvmCompileProgram")?,
            result: (
                function(library, c"nvvmGetCompiledResultSize")?,
                function(library, c"nvvmGetCompiledResult")?,
            ),
            log: (
                function(library, c"nvvmGetProgramLogSize")?,
                function(library, c"nvvmGetProgramLog")?,
            ),
        })
    }
}

pub fn run(program: &mut Program, step: Step, words: &[&CStr]) -> Status {
    let Some(nvidia) = &*NVIDIA else {
        return program.refuse_option(
            "-gen-lto needs NVIDIA's libNVVM, which was not found; llptx writes PTX. \
             In numba-cuda, pass `lto=False`",
        );
    };
    let words: Vec<_> = words.iter().map(|word| word.as_ptr()).collect();
    let modules = program.modules.iter().map(|input| (input, nvidia.add));
    let modules =
        modules.chain(program.lazy_modules.iter().map(|lazy| (&lazy.input, nvidia.add_lazily)));
    let mut handle = std::ptr::null_mut();
    // SAFETY: the calls follow `nvvm.h`, and each buffer has the size that was reported.
    unsafe {
        let mut code = (nvidia.create)(&mut handle);
        if code != 0 {
            return Status::from_code(code);
        }
        for (input, add) in modules {
            let name = CString::new(&*input.name).unwrap_or_default();
            code = code.max(add(handle, input.bytes.as_ptr(), input.bytes.len(), name.as_ptr()));
        }
        if code == 0 {
            let run = if step == Step::Verify { nvidia.verify } else { nvidia.compile };
            code = run(handle, words.len() as c_int, words.as_ptr());
        }
        let fetch = |(measure, copy): Fetch| {
            let mut size = 0;
            measure(handle, &mut size);
            let mut bytes = vec![0; size.max(1)];
            copy(handle, bytes.as_mut_ptr());
            bytes
        };
        program.log = fetch(nvidia.log);
        if step == Step::Compile {
            program.result = fetch(nvidia.result);
        }
        (nvidia.destroy)(&mut handle);
        Status::from_code(code)
    }
}
