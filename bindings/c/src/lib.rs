//! llptx's C interface. The documentation of public items becomes `llptx.h`.
//!
//! A pointer is null or valid as that header says, which is the reason for each `unsafe`.

#![allow(non_camel_case_types, clippy::missing_safety_doc)]

mod result;
mod views;

use std::borrow::Cow;
use std::ffi::{CStr, OsStr, c_char};
use std::mem::MaybeUninit;
use std::os::unix::ffi::OsStrExt;

use llptx::{Cancellation, Compiler, Constant, Diagnostic, Entry, EntryKind, Error, Input};
use llptx::{Kind, Library, Options, Toolkit, protected};
use result::llptx_result;

/// Keep one: later compiles are quicker than the first.
pub struct llptx_compiler(Compiler);
/// The choices for a compile.
pub struct llptx_options(Options);
/// Device code that is read once, and linked into any compile that needs it.
pub struct llptx_library(Library);
/// Stops the compiles whose options hold it.
pub struct llptx_cancellation(Cancellation);

/// Bytes to read, such as IR as text or bitcode. They need no final NUL.
#[repr(C)]
pub struct llptx_input {
    /// What diagnostics call it; may be null.
    pub name: *const c_char,
    pub bytes: *const std::ffi::c_void,
    pub size: usize,
}

/// A symbol for `llptx_wrap_image` to register.
#[repr(C)]
pub struct llptx_entry {
    pub name: *const c_char,
    /// A variable's bytes; 0 for a kernel.
    pub size: u64,
    pub is_constant: bool,
    pub is_managed: bool,
}

type ErrorOut<'a> = Option<&'a mut MaybeUninit<Option<Box<llptx_result>>>>;

fn required<T>(value: Option<T>, what: &str) -> Result<T, Error> {
    value.ok_or_else(|| Diagnostic::new(Kind::Usage, format!("{what} is a null pointer")).into())
}

unsafe fn string<'a>(text: *const c_char) -> Option<&'a OsStr> {
    // SAFETY: a C string or null.
    (!text.is_null()).then(|| OsStr::from_bytes(unsafe { CStr::from_ptr(text) }.to_bytes()))
}

unsafe fn array<'a, T>(first: *const T, count: usize, what: &str) -> Result<&'a [T], Error> {
    if count == 0 {
        return Ok(&[]);
    }
    // SAFETY: `count` items or null.
    required((!first.is_null()).then(|| unsafe { std::slice::from_raw_parts(first, count) }), what)
}

unsafe fn borrow(input: Option<&llptx_input>) -> Result<Input<'_>, Error> {
    let input = required(input, "the input")?;
    // SAFETY: a C string or null, and `size` bytes.
    let (name, bytes) =
        unsafe { (string(input.name), array(input.bytes.cast::<u8>(), input.size, "an input")?) };
    Ok(Input::new(name.map_or("<unnamed>".into(), OsStr::to_string_lossy), bytes))
}

fn or_default(options: Option<&llptx_options>) -> Cow<'_, Options> {
    options.map_or_else(Cow::default, |options| Cow::Borrowed(&options.0))
}

fn make<T>(error: ErrorOut, work: impl FnOnce() -> Result<T, Error>) -> Option<Box<T>> {
    let (made, problem) = match protected(work) {
        Ok(made) => (Some(Box::new(made)), None),
        Err(problem) => (None, Some(llptx_result::new(Err(problem)))),
    };
    if let Some(error) = error {
        error.write(problem);
    }
    made
}

/// The version of llptx.
#[unsafe(no_mangle)]
pub extern "C" fn llptx_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// A compiler with this ptxas and this libdevice. Each that is null is looked for when needed.
///
/// Here and below, a failure returns null. If `error` is not null, it gets a result to free that
/// says why, or null after a success.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llptx_compiler_new(
    ptxas: *const c_char,
    libdevice: *const c_char,
    error: Option<&mut MaybeUninit<Option<Box<llptx_result>>>>,
) -> Option<Box<llptx_compiler>> {
    // SAFETY: C strings or null.
    let [ptxas, libdevice] = [ptxas, libdevice].map(|path| unsafe { string(path) }.map(Into::into));
    make(error, || Ok(llptx_compiler(Compiler::with_toolkit(Toolkit::at(ptxas, libdevice)?))))
}

#[unsafe(no_mangle)]
pub extern "C" fn llptx_compiler_free(compiler: Option<Box<llptx_compiler>>) {
    drop(compiler);
}

/// Options from the words of a command line, such as "--arch=sm_80" and "-O2".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llptx_options_new(
    compiler: Option<&llptx_compiler>,
    words: *const *const c_char,
    count: usize,
    error: Option<&mut MaybeUninit<Option<Box<llptx_result>>>>,
) -> Option<Box<llptx_options>> {
    make(error, || {
        // SAFETY: `count` C strings.
        let words =
            unsafe { array(words, count, "the list of words")?.iter().map(|&word| string(word)) };
        let words = required(words.collect::<Option<Vec<_>>>(), "a word")?;
        required(compiler, "the compiler")?.0.options(words).map(llptx_options)
    })
}

/// The library may be freed afterwards. These three return false if an argument is null.
#[unsafe(no_mangle)]
pub extern "C" fn llptx_options_add_library(
    options: Option<&mut llptx_options>,
    library: Option<&llptx_library>,
) -> bool {
    options
        .zip(library)
        .map(|(options, library)| options.0.libraries.push(library.0.clone()))
        .is_some()
}

/// Gives the global constant that `value` names those bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llptx_options_set_constant(
    options: Option<&mut llptx_options>,
    value: Option<&llptx_input>,
) -> bool {
    // SAFETY: the caller's promise.
    let value = unsafe { borrow(value.filter(|value| !value.name.is_null())) };
    let set = |(options, value): (&mut llptx_options, Input)| {
        options.0.constants.insert(value.name.into(), Constant::Bytes(value.bytes.into()))
    };
    options.zip(value.ok()).map(set).is_some()
}

/// This implies "--isolated". The cancellation may be freed afterwards.
#[unsafe(no_mangle)]
pub extern "C" fn llptx_options_set_cancellation(
    options: Option<&mut llptx_options>,
    cancellation: Option<&llptx_cancellation>,
) -> bool {
    options
        .zip(cancellation)
        .map(|(options, it)| options.0.cancellation = Some(it.0.clone()))
        .is_some()
}

#[unsafe(no_mangle)]
pub extern "C" fn llptx_options_free(options: Option<Box<llptx_options>>) {
    drop(options);
}

/// Reads a library. `options` may be null; if they ask for isolation, a worker reads it first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llptx_library_new(
    compiler: Option<&llptx_compiler>,
    input: Option<&llptx_input>,
    options: Option<&llptx_options>,
    error: Option<&mut MaybeUninit<Option<Box<llptx_result>>>>,
) -> Option<Box<llptx_library>> {
    make(error, || {
        // SAFETY: the caller's promise.
        let input = unsafe { borrow(input)? };
        required(compiler, "the compiler")?
            .0
            .library_for(&input, &or_default(options))
            .map(llptx_library)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn llptx_library_free(library: Option<Box<llptx_library>>) {
    drop(library);
}

#[unsafe(no_mangle)]
pub extern "C" fn llptx_cancellation_new() -> Box<llptx_cancellation> {
    Box::new(llptx_cancellation(Cancellation::new()))
}

/// Running compiles fail within milliseconds, and later ones at once.
#[unsafe(no_mangle)]
pub extern "C" fn llptx_cancel(cancellation: Option<&llptx_cancellation>) {
    cancellation.inspect(|cancellation| cancellation.0.cancel());
}

#[unsafe(no_mangle)]
pub extern "C" fn llptx_cancellation_free(cancellation: Option<Box<llptx_cancellation>>) {
    drop(cancellation);
}

/// Links and compiles `inputs`. `options` may be null. The result never is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llptx_compile(
    compiler: Option<&llptx_compiler>,
    inputs: *const llptx_input,
    count: usize,
    options: Option<&llptx_options>,
) -> Box<llptx_result> {
    llptx_result::new(protected(|| {
        // SAFETY: `count` inputs.
        let inputs = unsafe {
            array(inputs, count, "the list of inputs")?.iter().map(|it| borrow(Some(it)))
        };
        let inputs = inputs.collect::<Result<Vec<_>, _>>()?;
        required(compiler, "the compiler")?.0.compile(&inputs, &or_default(options))
    }))
}

/// Has ptxas check PTX from any source.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llptx_verify_ptx(
    compiler: Option<&llptx_compiler>,
    ptx: Option<&llptx_input>,
    options: Option<&llptx_options>,
) -> Box<llptx_result> {
    // SAFETY: the caller's promise.
    let verify = || {
        required(compiler, "the compiler")?.0.verify(&unsafe { borrow(ptx)? }, &or_default(options))
    };
    llptx_result::new(protected(verify))
}

/// Makes a host object of an image that was compiled elsewhere, as `llptx wrap` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llptx_wrap_image(
    compiler: Option<&llptx_compiler>,
    image: Option<&llptx_input>,
    entries: *const llptx_entry,
    count: usize,
    options: Option<&llptx_options>,
) -> Box<llptx_result> {
    let convert = |entry: &llptx_entry| {
        let kind = match entry.size {
            0 => EntryKind::Kernel,
            size if entry.is_managed => EntryKind::Managed(size),
            size if entry.is_constant => EntryKind::Constant(size),
            size => EntryKind::Variable(size),
        };
        // SAFETY: a C string or null.
        Ok(Entry::new(
            required(unsafe { string(entry.name) }, "an entry's name")?.to_string_lossy(),
            kind,
        ))
    };
    llptx_result::new(protected(|| {
        // SAFETY: the caller's promise.
        let (image, entries) =
            unsafe { (borrow(image)?, array(entries, count, "the list of entries")?) };
        let entries = entries.iter().map(convert).collect::<Result<Vec<_>, Error>>()?;
        required(compiler, "the compiler")?.0.wrap(&image, &entries, &or_default(options))
    }))
}
