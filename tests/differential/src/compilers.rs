//! Compiles a program with llptx and with its peers.

use std::fmt;
use std::sync::LazyLock;

use anyhow::{Context, Result};
use llptx::{Input, OptLevel, Options};
use ptx_sim::launch::{Launch, Outcome};

use crate::peers;
use crate::programs::{Program, Unit};

#[derive(Clone, Copy, PartialEq)]
pub enum Compiler {
    Llptx(OptLevel),
    Stock,
    LibNvvm,
}

/// What a peer cannot compile. Any other failure of a peer fails the tests.
const BEYOND_PEERS: &[(&str, Compiler)] = &[
    // `printf`.
    ("samples/hello", Compiler::Stock),
    ("samples/hello", Compiler::LibNvvm),
    // Both load 16 bytes at a time from a variable that they align to 8.
    ("samples/polynomial", Compiler::Stock),
    ("samples/polynomial", Compiler::LibNvvm),
    // `llvm.exp`, `llvm.sin` and their kin.
    ("samples/sigmoid", Compiler::Stock),
    ("samples/sigmoid", Compiler::LibNvvm),
    ("rust/fir_iterators", Compiler::Stock),
    ("rust/fir_iterators", Compiler::LibNvvm),
    // Conversion of `i128` to `double`.
    ("samples/wide_product", Compiler::Stock),
    ("rust/primes_u128", Compiler::Stock),
    // The float literals of LLVM 24.
    ("triton/softmax_llvm24", Compiler::Stock),
    // Intrinsics that only NVVM has.
    ("numba/warp_reduce", Compiler::Stock),
];

impl fmt::Display for Compiler {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Llptx(OptLevel::O3) => f.pad("llptx"),
            Self::Llptx(level) => f.pad(&format!("llptx -{level:?}")),
            Self::Stock => f.pad("stock"),
            Self::LibNvvm => f.pad("libNVVM"),
        }
    }
}

/// A program's PTX, one text for each unit.
pub struct Build {
    pub compiler: Compiler,
    pub texts: Vec<String>,
}

impl Build {
    pub fn run(&self, name: &str, launch: &Launch) -> Result<Outcome> {
        let texts: Vec<&str> = self.texts.iter().map(String::as_str).collect();
        launch.run_linked(&texts).with_context(|| format!("{name}, from {}", self.compiler))
    }
}

/// Compiles with llptx at each of `levels`, then with the peers that can.
pub fn builds(program: &Program, levels: &[OptLevel]) -> Result<Vec<Build>> {
    let ours = levels.iter().map(|&level| Compiler::Llptx(level));
    let peers = [Compiler::Stock, Compiler::LibNvvm].into_iter();
    let peers = peers.filter(|&peer| !BEYOND_PEERS.contains(&(&program.name, peer)));
    let build = |compiler| {
        let texts = program.units.iter().map(|unit| compile(compiler, &program.name, unit));
        let texts = texts.collect::<Result<_>>();
        Ok(Build {
            compiler,
            texts: texts.with_context(|| format!("{compiler} fails on {}", program.name))?,
        })
    };
    ours.chain(peers).map(build).collect()
}

pub fn llptx(inputs: &[Input], options: &Options) -> Result<String> {
    static COMPILER: LazyLock<llptx::Compiler> = LazyLock::new(llptx::Compiler::new);
    Ok(COMPILER.compile(inputs, options)?.ptx().into())
}

fn compile(compiler: Compiler, name: &str, unit: &Unit) -> Result<String> {
    let Compiler::Llptx(level) = compiler else { return peers::compile(compiler, name, unit) };
    let options = Options::new(unit.arch.parse()?)
        .opt_level(level)
        .relocatable(unit.relocatable)
        .ftz(unit.has_option("-ftz=1"))
        .approx_div(unit.has_option("-prec-div=0"))
        .approx_sqrt(unit.has_option("-prec-sqrt=0"));
    llptx(&unit.files.iter().map(Input::from_file).collect::<Result<Vec<_>, _>>()?, &options)
}
