//! Bytes to verified modules.

pub mod archive;
pub mod dialect;
mod format;
pub mod limits;
mod target;

use std::borrow::Cow;
use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;
use format::Format;
pub use format::is_bitcode;
pub use target::{DEFAULT_LAYOUT, adopt_layout};

use crate::diagnostic::{Diagnostic, Report, Result, Source};
use crate::llvm::{Context, Failure, Global, Linkage, Module, bitcode_producer};
use crate::{DebugInfo, Kind, Options};

/// One module as text or bitcode, or an archive of bitcode. Its content tells which.
#[derive(Clone, Debug)]
pub struct Input<'a> {
    /// What diagnostics call it.
    pub name: Cow<'a, str>,
    pub bytes: Cow<'a, [u8]>,
}

impl<'a> Input<'a> {
    pub fn new(name: impl Into<Cow<'a, str>>, bytes: impl Into<Cow<'a, [u8]>>) -> Self {
        Self { name: name.into(), bytes: bytes.into() }
    }

    pub fn from_file(path: impl AsRef<std::path::Path>) -> std::result::Result<Self, crate::Error> {
        let name = path.as_ref().display().to_string();
        limits::check_size(&name, path.as_ref().metadata().map_or(0, |file| file.len()))?;
        match std::fs::read(path) {
            Ok(bytes) => Ok(Self::new(name, bytes)),
            Err(error) => Err(Diagnostic::invalid(format!("cannot read {name}: {error}")).into()),
        }
    }
}

/// A module, with the name of the input that held it.
pub type Named<'c> = (String, Module<'c>);

/// Reads every input, and reports the faults of all.
pub fn inputs<'c>(
    context: &'c Context,
    inputs: &'c [Input],
    options: &Options,
    report: &Report,
) -> Result<Vec<Named<'c>>> {
    if inputs.is_empty() {
        return Err(Diagnostic::new(Kind::Usage, "there is no input").into());
    }
    let mut modules = Vec::new();
    // numba-cuda adds a function's module again for each of its callers.
    let mut repeatable = rustc_hash::FxHashSet::default();
    for input in inputs {
        if repeatable.contains(&input.bytes) {
            continue;
        }
        let start = modules.len();
        let read = members(input).and_then(|members| {
            members.into_iter().try_for_each(|(name, bytes)| {
                let module = module(context, &name, bytes, options.debug_info, report)?;
                modules.push((name, module));
                Ok(())
            })
        });
        if start > 0 && read.is_ok() && modules[start..].iter().all(|(_, it)| is_repeatable(it)) {
            repeatable.insert(&input.bytes);
        }
        read.err()
            .into_iter()
            .flat_map(|error| error.diagnostics)
            .for_each(|error| report.add(error));
        if context.is_poisoned() {
            break;
        }
    }
    context.keep_value_names(options.emit == crate::Emit::Ir);
    report.stop_on_errors().map(|()| modules)
}

/// Whether linking a second copy would change nothing.
fn is_repeatable(module: &Module) -> bool {
    let merges = |symbol: Global| symbol.is_link_once() || symbol.linkage() == Linkage::Common;
    module.assembly().is_empty()
        && module.symbols().all(|it| it.is_declaration() || it.is_local() || merges(it))
}

fn members<'a>(input: &'a Input) -> Result<Vec<(String, &'a [u8])>> {
    limits::check_size(&input.name, input.bytes.len() as u64)?;
    match Format::of(input)? {
        Format::Archive => archive::bitcode_members(input),
        Format::Module => Ok(vec![(input.name.to_string(), &*input.bytes)]),
    }
}

fn module<'c>(
    context: &'c Context,
    name: &str,
    bytes: &'c [u8],
    debug: DebugInfo,
    report: &Report,
) -> Result<Module<'c>> {
    let mut spans = Vec::new();
    let (module, source) = if is_bitcode(bytes) {
        let module = Module::open(context, bytes, DEFAULT_LAYOUT)
            .and_then(|module| module.load_all().map(|()| module));
        (module.map_err(|failure| unreadable_bitcode(name, bytes, failure))?, None)
    } else {
        let mut source = Source { name: name.to_owned(), text: decode(bytes) };
        limits::check_text(name, &source.text)?;
        let mut parse = |text: &[u8]| {
            Module::parse(
                context,
                text,
                DEFAULT_LAYOUT,
                report.tracks_places().then_some(&mut spans),
            )
        };
        let mut parsed = parse(&source.text);
        if parsed.as_ref().is_err_and(|(failure, _)| !failure.fatal)
            && let Some(translated) = dialect::translate(&source.text)
        {
            parsed = parse(&translated);
            source.text = translated;
        }
        (parsed.map_err(|(failure, at)| format::unparsable(&source, failure, at))?, Some(source))
    };
    let (module, source) = match crate::offload::opencl::retarget(name, &module, source.as_ref())? {
        Some(source) => {
            spans.clear();
            let spans = report.tracks_places().then_some(&mut spans);
            let parsed = Module::parse(context, &source.text, DEFAULT_LAYOUT, spans);
            (
                parsed.map_err(|(failure, at)| format::unparsable(&source, failure, at))?,
                Some(source),
            )
        }
        None => (module, source),
    };
    target::settle(name, &module)?;
    verify(name, &module, if report.tracks_places() { DebugInfo::Full } else { debug }, report)?;
    report.track(&module, source, spans);
    keep_kernels(&module);
    Ok(module)
}

/// Text as the parser takes it: UTF-8 or other bytes, no byte-order mark, and a final NUL.
pub fn decode(bytes: &[u8]) -> Vec<u8> {
    let mut text = Vec::with_capacity(bytes.len() + 1);
    let mut decoder =
        DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    decoder.read_to_end(&mut text).expect("memory can be read");
    text.push(0);
    text
}

pub fn unreadable_bitcode(name: &str, bytes: &[u8], failure: Failure) -> Diagnostic {
    let producer = bitcode_producer(bytes);
    let major =
        producer.strip_prefix("LLVM").and_then(|version| version.split('.').next()?.parse().ok());
    if major > Some(22u32) {
        let message = format!(
            "{name} is bitcode from LLVM {}, and llptx reads up to LLVM 22",
            &producer[4..]
        );
        return Diagnostic::invalid(message)
            .note(failure.message)
            .help("give llptx the module as text");
    }
    Diagnostic::invalid(format!("{name} is cut-off or damaged bitcode")).note(failure.message)
}

/// Also drops the debug information that was not asked for, which then needs no verifying.
fn verify(name: &str, module: &Module, debug: DebugInfo, report: &Report) -> Result {
    const DEBUG_VERSION: u32 = 3;
    let version = module.debug_version();
    let has_debug_info = version != 0 || module.has_debug_info();
    if has_debug_info && (debug == DebugInfo::None || version != DEBUG_VERSION) {
        module.strip_debug_info();
    }
    let valid_debug_info = module.verify().map_err(|failure| {
        let mut lines = failure.message.lines().map(str::trim);
        let error =
            Diagnostic::invalid(format!("{name} is not valid IR: {}", lines.next().unwrap_or("")));
        lines.take(6).fold(error, Diagnostic::note)
    })?;
    if has_debug_info && debug != DebugInfo::None && !(valid_debug_info && version == DEBUG_VERSION)
    {
        report.warn(format!(
            "the debug information of {name} is invalid or of another version, and is ignored"
        ));
    }
    if !valid_debug_info {
        module.strip_debug_info();
    }
    Ok(())
}

/// The host finds a kernel by name, so one that nothing in the IR uses is still needed.
fn keep_kernels(module: &Module) {
    for kernel in module.kernels() {
        match kernel.linkage() {
            Linkage::LinkOnceAny => kernel.set_linkage(Linkage::WeakAny),
            Linkage::LinkOnceOdr => kernel.set_linkage(Linkage::WeakOdr),
            Linkage::Internal | Linkage::Private if kernel.is_unused() => kernel.keep(),
            _ => {}
        }
    }
}
