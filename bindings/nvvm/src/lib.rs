//! llptx behind the interface of NVIDIA's libNVVM, which `nvvm.h` describes.
//!
//! A pointer is null or valid as that header says, which is the reason for each `unsafe`.

#![allow(non_snake_case)]

mod nvidia;
mod options;
mod program;
mod status;

use std::ffi::{CStr, c_char, c_int};
use std::mem::MaybeUninit;

use program::{Program, Step};
use status::Status;

type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;

fn give<T>(out: Out<T>, value: T) -> Status {
    if let Some(out) = out {
        out.write(value);
    }
    Status::Success
}

#[unsafe(no_mangle)]
extern "C" fn nvvmGetErrorString(code: c_int) -> *const c_char {
    Status::name(code).as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn nvvmVersion(major: Out<c_int>, minor: Out<c_int>) -> Status {
    give(major, 2);
    give(minor, 0)
}

#[unsafe(no_mangle)]
extern "C" fn nvvmIRVersion(
    major: Out<c_int>,
    minor: Out<c_int>,
    debug_major: Out<c_int>,
    debug_minor: Out<c_int>,
) -> Status {
    for (out, number) in
        [major, minor, debug_major, debug_minor].into_iter().zip(llptx::NVVM_IR_VERSION)
    {
        give(out, number);
    }
    Status::Success
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nvvmLLVMVersion(arch: *const c_char, major: Out<c_int>) -> Status {
    // SAFETY: a C string or null.
    match unsafe { string(arch) }.and_then(|arch| options::arch(arch.to_str().ok()?)) {
        Some(_) => give(major, 22),
        None => Status::InvalidInput,
    }
}

#[unsafe(no_mangle)]
extern "C" fn nvvmCreateProgram(program: Out<Box<Program>>) -> Status {
    if program.is_none() { Status::InvalidProgram } else { give(program, Box::default()) }
}

#[unsafe(no_mangle)]
extern "C" fn nvvmDestroyProgram(program: Option<&mut Option<Box<Program>>>) -> Status {
    program.and_then(Option::take).map_or(Status::InvalidProgram, |_| Status::Success)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nvvmAddModuleToProgram(
    program: Option<&mut Program>,
    bytes: *const u8,
    size: usize,
    name: *const c_char,
) -> Status {
    // SAFETY: the caller's promise.
    unsafe { add(program, bytes, size, name, Program::add) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nvvmLazyAddModuleToProgram(
    program: Option<&mut Program>,
    bytes: *const u8,
    size: usize,
    name: *const c_char,
) -> Status {
    // SAFETY: the caller's promise.
    unsafe { add(program, bytes, size, name, Program::add_lazily) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nvvmCompileProgram(
    program: Option<&mut Program>,
    count: c_int,
    options: *const *const c_char,
) -> Status {
    // SAFETY: the caller's promise.
    unsafe { run(program, Step::Compile, count, options) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nvvmVerifyProgram(
    program: Option<&mut Program>,
    count: c_int,
    options: *const *const c_char,
) -> Status {
    // SAFETY: the caller's promise.
    unsafe { run(program, Step::Verify, count, options) }
}

#[unsafe(no_mangle)]
extern "C" fn nvvmGetCompiledResultSize(program: Option<&Program>, size: Out<usize>) -> Status {
    program.map_or(Status::InvalidProgram, |program| give(size, or_empty(&program.result).len()))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nvvmGetCompiledResult(program: Option<&Program>, buffer: *mut u8) -> Status {
    // SAFETY: the buffer has the size that was reported.
    program.map_or(Status::InvalidProgram, |program| unsafe { copy_out(&program.result, buffer) })
}

#[unsafe(no_mangle)]
extern "C" fn nvvmGetProgramLogSize(program: Option<&Program>, size: Out<usize>) -> Status {
    program.map_or(Status::InvalidProgram, |program| give(size, or_empty(&program.log).len()))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nvvmGetProgramLog(program: Option<&Program>, buffer: *mut u8) -> Status {
    // SAFETY: the buffer has the size that was reported.
    program.map_or(Status::InvalidProgram, |program| unsafe { copy_out(&program.log, buffer) })
}

unsafe fn string<'a>(text: *const c_char) -> Option<&'a CStr> {
    // SAFETY: a C string or null.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) })
}

unsafe fn add(
    program: Option<&mut Program>,
    bytes: *const u8,
    size: usize,
    name: *const c_char,
    add: fn(&mut Program, &str, &[u8]) -> Result<(), Status>,
) -> Status {
    let Some(program) = program else { return Status::InvalidProgram };
    if bytes.is_null() || size == 0 || size > isize::MAX as usize {
        return Status::InvalidInput;
    }
    // SAFETY: `size` bytes, and a C string or null.
    let (bytes, name) = unsafe { (std::slice::from_raw_parts(bytes, size), string(name)) };
    let name = name.filter(|name| !name.is_empty()).unwrap_or(c"<unnamed>");
    add(program, &name.to_string_lossy(), bytes).err().unwrap_or(Status::Success)
}

unsafe fn run(
    program: Option<&mut Program>,
    step: Step,
    count: c_int,
    words: *const *const c_char,
) -> Status {
    let Some(program) = program else { return Status::InvalidProgram };
    // SAFETY: `count` C strings.
    let word = |index| (!words.is_null()).then(|| unsafe { string(*words.add(index)) })?;
    let words = usize::try_from(count)
        .ok()
        .and_then(|count| (0..count).map(word).collect::<Option<Vec<_>>>());
    program.run(step, words.as_deref())
}

fn or_empty(text: &[u8]) -> &[u8] {
    if text.is_empty() { b"\0" } else { text }
}

unsafe fn copy_out(text: &[u8], buffer: *mut u8) -> Status {
    let text = or_empty(text);
    if !buffer.is_null() {
        // SAFETY: the buffer has that much room.
        unsafe { buffer.copy_from_nonoverlapping(text.as_ptr(), text.len()) };
    }
    Status::Success
}
