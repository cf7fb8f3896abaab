//! The commands that only print: `targets`, `doctor`, `completions` and `man`.

use clap::CommandFactory;

use super::arguments::Arguments;
use super::files::Destination;
use crate::{Arch, Error, PtxVersion, Toolkit};

pub fn targets() -> Result<(), Error> {
    let row = |arch: Arch| {
        let reach = match arch.name().chars().last() {
            Some('a') => "this GPU only",
            Some('f') => "this GPU's family",
            _ => "this GPU and later ones",
        };
        let default = if arch == Arch::default() { " (default)" } else { "" };
        format!(
            "{arch:9}PTX {} to {}  runs on {reach}{default}\n",
            arch.oldest_ptx(),
            arch.newest_ptx()
        )
    };
    Destination::Standard.write(Arch::all().map(row).collect::<String>().as_bytes())
}

pub fn doctor(toolkit: &Toolkit) -> Result<(), Error> {
    let ptxas = match toolkit.ptxas().map(|ptxas| (ptxas.path().display(), ptxas.newest_ptx())) {
        Some((path, Ok(_))) => path.to_string(),
        Some((_, Err(error))) => format!("unusable: {}", error.diagnostics[0].message),
        None => format!("not found, so the output is not checked\n           {}", Toolkit::INSTALL),
    };
    let libdevice = toolkit.libdevice().map_or_else(
        || {
            format!(
                "not found, so math functions such as `sin` do not compile\n           {}",
                Toolkit::INSTALL
            )
        },
        |path| path.display().to_string(),
    );
    let (version, ptx) =
        (env!("CARGO_PKG_VERSION"), toolkit.newest_ptx().unwrap_or(PtxVersion::NEWEST));
    let report = format!(
        "llptx      {version}, with LLVM 22\nptxas      {ptxas}\nlibdevice  {libdevice}\nPTX        {ptx} by default\n"
    );
    Destination::Standard.write(report.as_bytes())
}

pub fn completions(shell: clap_complete::Shell) -> Result<(), Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "llptx", &mut script);
    Destination::Standard.write(&script)
}

pub fn man() -> Result<(), Error> {
    let mut page = Vec::new();
    clap_mangen::Man::new(Arguments::command()).render(&mut page).expect("memory can be written");
    Destination::Standard.write(&page)
}
