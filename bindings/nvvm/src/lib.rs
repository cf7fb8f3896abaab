//! llptx behind the interface of NVIDIA's libNVVM.

mod options;

use std::ffi::{CStr, c_char, c_int};
use std::sync::{LazyLock, Mutex};

use llptx::{Compiler, Input, Library};

static COMPILER: LazyLock<Compiler> = LazyLock::new(Compiler::new);

/// Clients add the same libdevice to every program.
static LIBRARIES: Mutex<Vec<(Vec<u8>, Library)>> = Mutex::new(Vec::new());

const SUCCESS: c_int = 0;
const INVALID_INPUT: c_int = 4;
const INVALID_OPTION: c_int = 7;
const COMPILATION: c_int = 9;

#[derive(Default)]
pub struct Program {
    modules: Vec<Input<'static>>,
    libraries: Vec<Library>,
    result: String,
}

#[unsafe(no_mangle)]
extern "C" fn nvvmCreateProgram(program: &mut *mut Program) -> c_int {
    *program = Box::into_raw(Box::default());
    SUCCESS
}

#[unsafe(no_mangle)]
extern "C" fn nvvmDestroyProgram(program: &mut Option<Box<Program>>) -> c_int {
    *program = None;
    SUCCESS
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nvvmAddModuleToProgram(
    program: &mut Program,
    bytes: *const u8,
    size: usize,
    _name: *const c_char,
) -> c_int {
    // SAFETY: the caller passes `size` bytes.
    program
        .modules
        .push(Input::new("<unnamed>", unsafe { std::slice::from_raw_parts(bytes, size) }.to_vec()));
    SUCCESS
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nvvmLazyAddModuleToProgram(
    program: &mut Program,
    bytes: *const u8,
    size: usize,
    _name: *const c_char,
) -> c_int {
    // SAFETY: the caller passes `size` bytes.
    let bytes = unsafe { std::slice::from_raw_parts(bytes, size) };
    let mut known = LIBRARIES.lock().expect("no panic under the lock");
    if !known.iter().any(|(source, _)| source == bytes) {
        let Ok(library) = COMPILER.library(&Input::new("<unnamed>", bytes)) else {
            return INVALID_INPUT;
        };
        *known = vec![(bytes.to_vec(), library)];
    }
    program.libraries.push(known[0].1.clone());
    SUCCESS
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nvvmCompileProgram(
    program: &mut Program,
    count: c_int,
    words: *const *const c_char,
) -> c_int {
    // SAFETY: the caller passes `count` C strings.
    let words = (0..count as usize)
        .map(|index| unsafe { CStr::from_ptr(*words.add(index)) }.to_string_lossy());
    let Some(options) = options::parse(words) else { return INVALID_OPTION };
    let Ok(output) =
        COMPILER.compile(&program.modules, &options.libraries(program.libraries.clone()))
    else {
        return COMPILATION;
    };
    program.result = output.ptx().to_owned() + "\0";
    SUCCESS
}

#[unsafe(no_mangle)]
extern "C" fn nvvmGetCompiledResultSize(program: &Program, size: &mut usize) -> c_int {
    *size = program.result.len();
    SUCCESS
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nvvmGetCompiledResult(program: &Program, buffer: *mut u8) -> c_int {
    // SAFETY: the caller's buffer has the size that was reported.
    unsafe { buffer.copy_from_nonoverlapping(program.result.as_ptr(), program.result.len()) };
    SUCCESS
}
