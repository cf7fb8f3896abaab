//! Gets PTX from stock LLVM and from libNVVM.

use std::fs;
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
    command.args((!name.starts_with("numba/")).then_some("-nvvm-latest"));
    run(command.args(&unit.files), b"")
}
