//! libNVVM's options.

use std::ffi::CStr;

use llptx::{Arch, DebugInfo, LaunchBounds, OptLevel, Options, PtxVersion};

pub const GENERATE_LTO: &CStr = c"-gen-lto";

/// Only virtual architectures are taken.
pub fn arch(name: &str) -> Option<Arch> {
    name.parse().ok().filter(|_| name.starts_with("compute_"))
}

/// The error is a line for the log.
pub fn parse(words: &[&CStr]) -> Result<Options, String> {
    // libNVVM leaves undefined symbols to the linker, and keeps the lines that a module has.
    let mut options =
        Options::default().relocatable(true).debug_info(DebugInfo::Lines).check_nvvm_version(true);
    let mut given: Vec<String> = Vec::new();
    for word in words.iter().map(|word| word.to_string_lossy()) {
        let (name, value) =
            word.split_once('=').map_or((&*word, None), |(name, value)| (name, Some(value)));
        apply(&mut options, name, value)
            .ok_or_else(|| format!("{word} is an unsupported option"))?;
        if value.is_some() {
            if given.iter().any(|earlier| earlier == name) {
                return Err(format!("{name} defined more than once"));
            }
            given.push(name.into());
        }
    }
    // `-ptx-version-target` concerns only Blackwell and later.
    options.ptx_version = options.ptx_version.filter(|_| options.arch.number() >= 100);
    options.ptx_version = options.ptx_version.map(|version| version.min(options.arch.newest_ptx()));
    Ok(options)
}

fn apply(options: &mut Options, name: &str, value: Option<&str>) -> Option<()> {
    let number = || value?.parse::<u32>().ok();
    let flag = || number().filter(|&number| number <= 1).map(|number| number == 1);
    let levels = [OptLevel::O0, OptLevel::O1, OptLevel::O2, OptLevel::O3];
    match (name, value) {
        ("-arch", Some(name)) => options.arch = arch(name)?,
        ("-opt", _) => options.opt_level = *levels.get(number()? as usize)?,
        ("-g", None) => options.debug_info = DebugInfo::Full,
        ("-ftz", _) => options.ftz = flag()?,
        ("-fma", _) => options.fma = flag()?,
        ("-prec-div", _) => options.approx_div = !flag()?,
        ("-prec-sqrt", _) => options.approx_sqrt = !flag()?,
        // LLVM's own threshold is process-wide, so all that can be chosen is whether to use it.
        ("-jump-table-density", _) => options.jump_tables = number()? <= 100,
        ("-ptx-version-target", _) => options.ptx_version = Some(PtxVersion::at_most(number()?)),
        ("-split-compile", _) => options.threads = number()? as usize,
        ("-maxreg", _) => {
            let bounds = LaunchBounds {
                max_registers: Some(number()?).filter(|&most| most > 0),
                ..Default::default()
            };
            options.launch_bounds.insert("*".into(), bounds);
        }
        ("-nvvm-latest" | "-numba-debug" | "-generate-line-info" | "--device-c", None) => {}
        _ => return None,
    }
    Some(())
}
