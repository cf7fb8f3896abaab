//! libNVVM's options.

use llptx::{DebugInfo, OptLevel, Options};

pub fn parse(words: impl Iterator<Item = impl AsRef<str>>) -> Option<Options> {
    // libNVVM leaves undefined symbols to the linker, and keeps the lines that a module has.
    let mut options = Options::default().relocatable(true).debug_info(DebugInfo::Lines);
    for word in words {
        match word.as_ref().split_once('=').unwrap_or((word.as_ref(), "")) {
            ("-arch", arch) => options.arch = arch.parse().ok()?,
            ("-opt", "0") => options.opt_level = OptLevel::O0,
            ("-opt", "1") => options.opt_level = OptLevel::O1,
            ("-opt", "2") => options.opt_level = OptLevel::O2,
            ("-opt", "3") => options.opt_level = OptLevel::O3,
            ("-g", "") => options.debug_info = DebugInfo::Full,
            ("-ftz", flag @ ("0" | "1")) => options.ftz = flag == "1",
            ("-fma", flag @ ("0" | "1")) => options.fma = flag == "1",
            ("-prec-div", flag @ ("0" | "1")) => options.approx_div = flag == "0",
            ("-prec-sqrt", flag @ ("0" | "1")) => options.approx_sqrt = flag == "0",
            ("-nvvm-latest" | "-numba-debug" | "-generate-line-info", "") => {}
            _ => return None,
        }
    }
    Some(options)
}
