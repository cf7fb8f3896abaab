//! One run of ptxas gives the verdict, the costs and the cubin.

use std::time::Instant;

use super::ptx::{Header, PtxLine};
use super::ptxas::Assembly;
use super::{Toolkit, messages};
use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::stop::Stop;
use crate::{Error, Input, Options, Output, Phase, Verify, resources};

/// Checks a compile's PTX as the options ask. `trace` leads PTX lines back to the IR.
pub fn verify_output(
    toolkit: &Toolkit,
    output: &mut Output,
    options: &Options,
    stop: Stop,
    trace: impl FnOnce(Vec<PtxLine>) -> Vec<Diagnostic>,
) -> Result {
    if options.verify == Verify::Off && !options.needs_ptxas() {
        return Ok(());
    }
    let start = Instant::now();
    let header = Header::of(&output.text).expect("LLVM prints a header");
    assemble(toolkit, output, ("<generated PTX>", &header), options, stop, trace)?;
    output.phases.push(Phase { name: "ptxas".into(), time: start.elapsed() });
    Ok(())
}

pub fn verify_text(toolkit: &Toolkit, ptx: &Input, options: &Options) -> Result<Output> {
    // libNVVM and NVRTC count a final NUL in their results.
    let text = String::from_utf8_lossy(&ptx.bytes).trim_end_matches('\0').to_owned();
    let header = Header::of(&text).ok_or_else(|| {
        let message =
            format!("{} is not PTX: it does not begin with `.version` and `.target`", ptx.name);
        Diagnostic::invalid(message).help("LLVM IR is compiled and checked by `llptx FILE`")
    })?;
    let mut output = Output { text, ..Output::default() };
    output.arch = header.arch.clone();
    output.ptx_version = header.version.to_string().parse().ok();
    let options = options.clone().verify(Verify::On);
    let name_the_file = |mut error: Error| {
        for diagnostic in error.diagnostics.iter_mut().filter(|it| it.location.is_none()) {
            diagnostic.notes.push(format!("in {}", ptx.name));
        }
        error
    };
    assemble(toolkit, &mut output, (&ptx.name, &header), &options, Stop::new(&options), |_| {
        Vec::new()
    })
    .map_err(name_the_file)?;
    Ok(output)
}

fn assemble(
    toolkit: &Toolkit,
    output: &mut Output,
    (name, header): (&str, &Header),
    options: &Options,
    stop: Stop,
    trace: impl FnOnce(Vec<PtxLine>) -> Vec<Diagnostic>,
) -> Result {
    let choice = match toolkit.ptxas() {
        None => Err(format!("there is no ptxas; {}", Toolkit::INSTALL)),
        Some(ptxas) => {
            ptxas.introduce(options, stop)?;
            ptxas.choose_arch(header, options.needs_ptxas()).map(|arch| (ptxas, arch))
        }
    };
    let (ptxas, arch) = match choice {
        Ok(choice) => choice,
        Err(obstacle) if options.verify == Verify::On || options.needs_ptxas() => {
            let verb = if options.needs_ptxas() { "assembled" } else { "checked" };
            return Err(Diagnostic::new(
                Kind::Toolkit,
                format!("the PTX cannot be {verb}: {obstacle}"),
            )
            .into());
        }
        Err(obstacle) => {
            let message = format!("the PTX was not checked: {obstacle}");
            output.warnings.push(Diagnostic::new(Kind::Warning, message));
            return Ok(());
        }
    };

    let has_lines = || memchr::memmem::find(output.text.as_bytes(), b"\t.loc\t").is_some();
    let wants_cubin = options.emit.needs_cubin();
    let ours = [
        (true, "-arch"),
        (true, arch),
        (options.relocatable, "-c"),
        (options.needs_resources(), "-v"),
        (wants_cubin && header.has_debug, "-g"),
        (wants_cubin && !header.has_debug && has_lines(), "-lineinfo"),
    ];
    let users = options.ptxas_flags.iter().map(String::as_str);
    let verbose = users.clone().any(|flag| flag == "-v" || flag == "--verbose");
    let flags: Vec<_> =
        ours.into_iter().filter_map(|(on, flag)| on.then_some(flag)).chain(users).collect();
    let Assembly { log, cubin } = ptxas.assemble(output.text.as_bytes(), &flags, options, stop)?;

    let mut diagnostics = messages::diagnostics(&log, name, &output.text, verbose, trace);
    let Some(cubin) = cubin else {
        if !diagnostics.first().is_some_and(|first| first.kind.is_error()) {
            let error = Diagnostic::new(Kind::Toolkit, "ptxas failed without naming an error");
            diagnostics.insert(0, log.lines().take(10).fold(error, Diagnostic::note));
        }
        return Err(Error { diagnostics });
    };
    output.warnings.append(&mut diagnostics);
    output.verified = true;
    if wants_cubin {
        output.binary = cubin;
    }
    if options.needs_resources() {
        output.resources = resources::measure(&log, &output.text, arch, options)?;
    }
    Ok(())
}
