//! Puts an OpenCL module in NVPTX's terms.
//!
//! SPIR has other address spaces, calling conventions and opaque types. On either target `constant`
//! becomes global memory, since a host can pass a kernel no other. LLVM cannot change a value's
//! type, so the module is printed, respelled and read again.

use super::{MARK, is_opencl, narrow_pointers};
use crate::diagnostic::{Result, Source};
use crate::llvm::Module;
use crate::read::DEFAULT_LAYOUT;
use crate::target::space;

const SPIR_CONSTANT: u32 = 2;
const SPIR_GENERIC: u32 = 4;

/// Returns the text to read in place of `module`, or else leaves it ready.
pub fn retarget(name: &str, module: &Module, source: Option<&Source>) -> Result<Option<Source>> {
    let triple = module.triple();
    let machine = triple.split('-').next().unwrap_or("");
    let is_spir = matches!(machine, "spir" | "spir64" | "spirv32" | "spirv64");
    let is_nvptx = matches!(machine, "nvptx" | "nvptx64")
        && (triple.ends_with("nvcl") || triple.ends_with("nvidiacl") || is_opencl(module));
    if !is_spir && !is_nvptx {
        return Ok(None);
    }
    if !machine.ends_with("64") {
        narrow_pointers::check(name, module)?;
    }
    module.add_named_metadata(MARK);
    let layout = if machine == "nvptx64" { module.layout_text() } else { DEFAULT_LAYOUT.into() };
    module.set_target("nvptx64-nvidia-cuda", &layout);
    let has_constant =
        |source: &Source| memchr::memmem::find(&source.text, b"addrspace(4)").is_some();
    if !is_spir && source.is_some_and(|source| !has_constant(source)) {
        return Ok(None);
    }
    let mut text = Respelling { is_spir }.apply(&module.to_text()).into_bytes();
    text.push(0);
    Ok(Some(Source { name: format!("{name} (retargeted)"), text }))
}

struct Respelling {
    is_spir: bool,
}

impl Respelling {
    fn space(&self, number: u32) -> u32 {
        match (self.is_spir, number) {
            (true, SPIR_CONSTANT) | (false, space::CONSTANT) => space::GLOBAL,
            (true, SPIR_GENERIC) => space::GENERIC,
            _ => number,
        }
    }

    fn apply(&self, mut rest: &str) -> String {
        let mut text = String::with_capacity(rest.len());
        while !rest.is_empty() {
            match take(&mut rest) {
                "spir_kernel" => text += "ptx_kernel",
                "spir_func" => {}
                "addrspacecast" if self.is_idle_cast(rest) => text += "bitcast",
                "addrspace" => text += &format!("addrspace({})", self.space(number(&mut rest))),
                "target" if rest.starts_with("(\"spirv.") => {
                    let in_global = ["Image", "Sampler", "Pipe"];
                    let is_global = in_global.iter().any(|kind| rest[8..].starts_with(kind));
                    text += if is_global { "ptr addrspace(1)" } else { "ptr" };
                    rest = rest.split_once(')').map_or("", |(_, after)| after);
                }
                token => text += token,
            }
        }
        text
    }

    /// Whether the cast whose operands start `rest` is to be within one space.
    fn is_idle_cast(&self, mut rest: &str) -> bool {
        let mut depth = -i32::from(rest.starts_with(" ("));
        let from = self.next_pointer_space(&mut { rest });
        while !rest.is_empty() {
            match take(&mut rest) {
                "(" => depth += 1,
                ")" => depth -= 1,
                "to" if depth == 0 => break,
                _ => {}
            }
        }
        from == self.next_pointer_space(&mut rest)
    }

    fn next_pointer_space(&self, rest: &mut &str) -> u32 {
        while !rest.is_empty() && take(rest) != "ptr" {}
        let stated = rest.strip_prefix(" addrspace");
        self.space(stated.map_or(space::GENERIC, |mut after| number(&mut after)))
    }
}

/// Takes `(N)`.
fn number(rest: &mut &str) -> u32 {
    let [_, digits, _] = [(); 3].map(|()| take(rest));
    digits.parse().expect("LLVM prints a number here")
}

/// Takes a word with its sigil, a string, a comment or one character.
fn take<'t>(rest: &mut &'t str) -> &'t str {
    let is_word = |c: char| c.is_ascii_alphanumeric() || "_.$-@%!#".contains(c);
    let length = match rest.chars().next() {
        None => Some(0),
        Some('"') => rest[1..].find('"').map(|end| end + 2),
        Some(';') => rest.find('\n'),
        Some(first) if is_word(first) => rest.find(|c| !is_word(c)),
        Some(first) => Some(first.len_utf8()),
    };
    let mut length = length.unwrap_or(rest.len());
    // A label may have any name.
    length += usize::from(rest[length..].starts_with(':'));
    let (token, after) = rest.split_at(length);
    *rest = after;
    token
}
