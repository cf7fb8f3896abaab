//! Every generic operation over every type that it takes, on four architectures. ptxas must accept
//! each, and the simulator must compute what LLVM's constant folder does.

mod atomics;
mod floats;
mod integers;
mod layouts;
mod operation;
mod scalar;
mod vectors;

use libtest_mimic::Trial;
use llptx::{Input, OptLevel, Options, Verify};

use crate::support::COMPILER;

#[derive(Clone, Copy)]
pub struct Setting {
    arch: &'static str,
    level: OptLevel,
    /// The vector width that is tried beside scalars.
    lanes: usize,
}

const SETTINGS: [Setting; 4] = [
    Setting { arch: "sm_75", level: OptLevel::O3, lanes: 3 },
    Setting { arch: "sm_80", level: OptLevel::O0, lanes: 2 },
    Setting { arch: "sm_90a", level: OptLevel::O3, lanes: 4 },
    Setting { arch: "sm_100", level: OptLevel::O3, lanes: 2 },
];

impl Setting {
    fn compile(self, ir: &str) -> Result<llptx::Output, String> {
        let options =
            Options::new(self.arch.parse().unwrap()).opt_level(self.level).verify(Verify::On);
        COMPILER
            .compile(&[Input::new("sweep.ll", ir.as_bytes())], &options)
            .map_err(|error| format!("{}: {error}", self.arch))
    }
}

pub fn trials() -> Vec<Trial> {
    let families = [integers::families, floats::families, atomics::families, vectors::families];
    let operations = families.into_iter().flat_map(|families| families());
    let trials = operations.map(|(name, family)| {
        Trial::test(format!("sweep::{name}"), move || Ok(operation::check(&family)?))
    });
    trials.chain(layouts::trials()).collect()
}

/// A seeded stream of bits (SplitMix64).
pub struct Random(u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    fn below(&mut self, limit: usize) -> usize {
        self.next() as usize % limit
    }
}
