//! Tells what an input is by its content, and names the near misses.

use memchr::memmem;

use super::Input;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::llvm::{Failure, Span};

pub enum Format {
    Module,
    Archive,
}

pub fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(b"BC\xC0\xDE") || bytes.starts_with(b"\xDE\xC0\x17\x0B")
}

impl Format {
    pub fn of(input: &Input) -> Result<Self> {
        const CUDA_MACHINE: [u8; 2] = 190u16.to_le_bytes();
        let what = match &*input.bytes {
            [b'!', b'<', b'a', b'r', b'c', b'h', b'>', b'\n', ..] => return Ok(Self::Archive),
            [b'!', b'<', b't', b'h', b'i', b'n', b'>', b'\n', ..] => {
                "a thin archive, which only names its members"
            }
            elf @ [0x7F, b'E', b'L', b'F', ..] if elf.get(18..20) == Some(&CUDA_MACHINE) => {
                "a cubin, which is already compiled"
            }
            [0x7F, b'E', b'L', b'F', ..] => "an ELF object, which is already compiled",
            [0x50, 0xED, 0x55, 0xBA, ..] => "a fatbin, which is already compiled",
            [0x03, 0x02, 0x23, 0x07, ..] => "SPIR-V",
            [0x1F, 0x8B, ..] => "compressed with gzip",
            text if text.trim_ascii().is_empty() => "empty",
            _ => return Ok(Self::Module),
        };
        let error = Diagnostic::invalid(format!("{} is {what}", input.name));
        Err(error.help("llptx reads LLVM IR: text, bitcode, or an archive of bitcode").into())
    }
}

/// The error for text that LLVM's parser refused.
pub fn unparsable(source: &Source, failure: Failure, at: Span) -> Diagnostic {
    let starts_line = |start: &str| {
        source.text.starts_with(start.as_bytes())
            || memmem::find(&source.text, format!("\n{start}").as_bytes()).is_some()
    };
    let name = &source.name;
    if starts_line(".version ") && starts_line(".target ") {
        return Diagnostic::invalid(format!("{name} is PTX, not LLVM IR"))
            .help("`llptx verify` checks PTX");
    }
    let is_ir = ["define ", "declare ", "target "].into_iter().any(starts_line);
    if !is_ir && (starts_line("#include") || memmem::find(&source.text, b"__global__").is_some()) {
        return Diagnostic::invalid(format!("{name} is CUDA or C source, not LLVM IR"))
            .help("make IR with `clang++ -x cuda --cuda-device-only -S -emit-llvm`");
    }
    if failure.fatal {
        return Diagnostic::invalid(format!("{name} cannot be parsed: {}", failure.message));
    }
    Diagnostic::invalid(failure.message).at(source.locate(at))
}
