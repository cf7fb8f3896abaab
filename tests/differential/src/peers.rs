//! Gets PTX from stock LLVM and from libNVVM.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::compilers::Compiler;
use crate::programs::Unit;
use crate::tools::{cuda, fingerprint, llvm, project, run, scratch};

const LIBDEVICE: &str = "nvvm/libdevice/libdevice.10.bc";
const LIBNVVM: &str = "lib/libnvvm.so.4";
const NVVM_SCRIPT: &str = "tests/differential/nvvm.py";

/// The peers take half a minute over the corpus, so their PTX is kept until something changes.
pub fn compile(peer: Compiler, name: &str, unit: &Unit) -> Result<String> {
    let tools = [cuda(LIBNVVM)?, cuda(LIBDEVICE)?, llvm("llc")?.get_program().into()];
    let dates = tools.iter().map(|file| file.metadata()?.modified());
    let sources = unit.files.iter().cloned().chain([project(NVVM_SCRIPT)]).map(fs::read);
    let key = fingerprint((
        (unit, include_str!("peers.rs")),
        dates.collect::<Result<Vec<_>, _>>()?,
        sources.collect::<Result<Vec<_>, _>>()?,
    ));
    let folder = scratch("peers")?;
    let path = folder.join(format!("{}.{peer}.{key}.ptx", name.replace('/', "-")));
    if !path.exists() {
        let ptx = if peer == Compiler::Stock { stock(name, unit)? } else { libnvvm(name, unit)? };
        let file = tempfile::NamedTempFile::new_in(folder)?;
        // `, debug` stops ptxas from optimising, so the peers' users delete it.
        fs::write(&file, String::from_utf8(ptx)?.replace(", debug\n", "\n"))?;
        file.persist(&path)?;
    }
    Ok(fs::read_to_string(path)?)
}

fn stock(name: &str, unit: &Unit) -> Result<Vec<u8>> {
    let mut flags = vec!["-O3", "-mtriple=nvptx64-nvidia-cuda", "-mattr=+ptx88"];
    flags.extend(name.starts_with("triton/").then_some("-nvptx-short-ptr"));
    flags.extend(match unit.has_option("-prec-div=0") {
        true => {
            &["-nvptx-prec-divf32=0", "-nvptx-prec-sqrtf32=0", "-nvvm-reflect-add=__CUDA_FTZ=1"][..]
        }
        false => &["-nvvm-reflect-add=__CUDA_PREC_SQRT=1", "-nvvm-reflect-add=__CUDA_PREC_DIV=1"],
    });
    let (cpu, import) = (format!("-mcpu={}", unit.arch), ["--only-needed", "--internalize", "-"]);
    let linked = run(llvm("llvm-link")?.args(&unit.files), b"")?;
    let linked = run(llvm("llvm-link")?.args(import).arg(cuda(LIBDEVICE)?), &linked)?;
    let optimized = run(llvm("opt")?.args(&flags).arg(&cpu), &linked)?;
    run(llvm("llc")?.args(&flags).args([&cpu, "-fp-contract=fast"]), &optimized)
}

fn libnvvm(name: &str, unit: &Unit) -> Result<Vec<u8>> {
    let mut command = Command::new("python3");
    command.args([project(NVVM_SCRIPT), cuda(LIBNVVM)?, cuda(LIBDEVICE)?]);
    command.arg(unit.arch.replace("sm_", "-arch=compute_")).args(&unit.options);
    // Only numba writes libNVVM's own dialect.
    if name.starts_with("numba/") {
        return run(command.args(&unit.files), b"");
    }
    run(command.args(["-nvvm-latest", "/dev/stdin"]), with_nvvm_header(&unit.files[0])?.as_bytes())
}

/// Gives modern IR the layout, the triple and the version that libNVVM insists on.
fn with_nvvm_header(file: &Path) -> Result<String> {
    let text = match file.extension().is_some_and(|it| it == "bc") {
        true => String::from_utf8(run(&mut llvm("llvm-dis")?, &fs::read(file)?)?)?,
        false => fs::read_to_string(file)?,
    };
    let mut lines = vec![
        "target datalayout = \"e-p:64:64:64-p3:32:32:32-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64\
         -i128:128:128-f32:32:32-f64:64:64-f128:128:128-v16:16:16-v32:32:32-v64:64:64-v128:128:128\
         -n16:32:64-a:8:8\"",
        "target triple = \"nvptx64-nvidia-cuda\"",
    ];
    lines.extend(text.lines().filter(|line| !line.starts_with("target ")));
    if !text.contains("!nvvmir.version") {
        lines.extend(["!nvvmir.version = !{!9999999}", "!9999999 = !{i32 2, i32 0, i32 3, i32 2}"]);
    }
    Ok(lines.join("\n"))
}
