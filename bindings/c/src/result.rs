//! A result, and the functions that read it. Each form is made when it is first asked for.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::sync::OnceLock;

use llptx::{Diagnostic, Error, Output, protected};

use crate::views::*;

/// What a call produced, or why it failed.
pub struct llptx_result {
    inner: Result<Output, Error>,
    ptx: OnceLock<CString>,
    header: OnceLock<CString>,
    log: OnceLock<CString>,
    json: OnceLock<CString>,
    views: OnceLock<Views>,
}

impl llptx_result {
    pub(crate) fn new(inner: Result<Output, Error>) -> Box<Self> {
        let [ptx, header, log, json] = Default::default();
        Box::new(Self { inner, ptx, header, log, json, views: OnceLock::new() })
    }

    fn output(&self) -> Option<&Output> {
        self.inner.as_ref().ok()
    }

    fn diagnostics(&self) -> &[Diagnostic] {
        self.inner.as_ref().map_or_else(|error| &error.diagnostics, |output| &output.warnings)
    }
}

fn text(
    result: Option<&llptx_result>,
    slot: fn(&llptx_result) -> &OnceLock<CString>,
    write: fn(&llptx_result) -> Option<String>,
) -> *const c_char {
    let Some(result) = result else { return c"".as_ptr() };
    let write = || c_string(protected(|| Ok(write(result))).ok().flatten().unwrap_or_default());
    slot(result).get_or_init(write).as_ptr()
}

fn list<T>(items: Option<&[T]>, count: Option<&mut MaybeUninit<usize>>) -> *const T {
    let items = items.unwrap_or_default();
    if let Some(count) = count {
        count.write(items.len());
    }
    if items.is_empty() { std::ptr::null() } else { items.as_ptr() }
}

fn views(result: Option<&llptx_result>) -> Option<&Views> {
    result.map(|it| it.views.get_or_init(|| Views::new(it.output(), it.diagnostics())))
}

/// `LLPTX_OK`, or the kind of the first error.
#[unsafe(no_mangle)]
pub extern "C" fn llptx_result_status(result: Option<&llptx_result>) -> llptx_kind {
    match result.map(|result| &result.inner) {
        Some(Ok(_)) => llptx_kind::LLPTX_OK,
        Some(Err(error)) => error.kind().into(),
        None => llptx_kind::LLPTX_USAGE,
    }
}

/// The PTX; with "--emit=ir", the IR. Each text is empty where there is none, and never null.
#[unsafe(no_mangle)]
pub extern "C" fn llptx_result_ptx(result: Option<&llptx_result>) -> *const c_char {
    text(result, |it| &it.ptx, |it| Some(it.output()?.ptx().into()))
}

/// The C header of a CUDA or HIP object.
#[unsafe(no_mangle)]
pub extern "C" fn llptx_result_header(result: Option<&llptx_result>) -> *const c_char {
    text(result, |it| &it.header, |it| it.output()?.header.clone())
}

/// The diagnostics as the command prints them.
#[unsafe(no_mangle)]
pub extern "C" fn llptx_result_log(result: Option<&llptx_result>) -> *const c_char {
    text(
        result,
        |it| &it.log,
        |it| Some(it.diagnostics().iter().map(|one| format!("{one}\n")).collect()),
    )
}

/// What "--emit=json" prints; after a failure, `{"diagnostics": [...]}`.
#[unsafe(no_mangle)]
pub extern "C" fn llptx_result_json(result: Option<&llptx_result>) -> *const c_char {
    let write = |result: &llptx_result| match &result.inner {
        Ok(output) => Some(output.to_json()),
        Err(error) => serde_json::to_string(error).ok(),
    };
    text(result, |it| &it.json, write)
}

/// What "--emit" asked for, with no final NUL. Each list is null where it is empty.
#[unsafe(no_mangle)]
pub extern "C" fn llptx_result_bytes(
    result: Option<&llptx_result>,
    size: Option<&mut MaybeUninit<usize>>,
) -> *const u8 {
    list(result.and_then(llptx_result::output).map(Output::bytes), size)
}

/// The errors, or after a success the warnings and remarks.
#[unsafe(no_mangle)]
pub extern "C" fn llptx_result_diagnostics(
    result: Option<&llptx_result>,
    count: Option<&mut MaybeUninit<usize>>,
) -> *const llptx_diagnostic {
    list(views(result).map(|views| &*views.diagnostics), count)
}

#[unsafe(no_mangle)]
pub extern "C" fn llptx_result_kernels(
    result: Option<&llptx_result>,
    count: Option<&mut MaybeUninit<usize>>,
) -> *const llptx_kernel {
    list(views(result).map(|views| &*views.kernels), count)
}

/// The variables that the host or other modules can name.
#[unsafe(no_mangle)]
pub extern "C" fn llptx_result_variables(
    result: Option<&llptx_result>,
    count: Option<&mut MaybeUninit<usize>>,
) -> *const llptx_variable {
    list(views(result).map(|views| &*views.variables), count)
}

/// What a later link must supply.
#[unsafe(no_mangle)]
pub extern "C" fn llptx_result_undefined(
    result: Option<&llptx_result>,
    count: Option<&mut MaybeUninit<usize>>,
) -> *const llptx_symbol {
    list(views(result).map(|views| &*views.undefined), count)
}

/// With "--report", what each kernel costs on each architecture.
#[unsafe(no_mangle)]
pub extern "C" fn llptx_result_resources(
    result: Option<&llptx_result>,
    count: Option<&mut MaybeUninit<usize>>,
) -> *const llptx_resources {
    list(views(result).map(|views| &*views.resources), count)
}

/// Whether the result came from the cache.
#[unsafe(no_mangle)]
pub extern "C" fn llptx_result_is_cached(result: Option<&llptx_result>) -> bool {
    result.and_then(llptx_result::output).is_some_and(|output| output.cached)
}

#[unsafe(no_mangle)]
pub extern "C" fn llptx_result_free(result: Option<Box<llptx_result>>) {
    drop(result);
}
