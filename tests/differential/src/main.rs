//! Commands around the differential tests.

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use differential::{pack, programs, random, table};
use llptx::OptLevel;

#[derive(Parser)]
enum Command {
    /// Prints the instructions that llptx's, stock LLVM's and libNVVM's code execute
    Counts {
        /// Takes only the programs whose names contain this
        #[arg(default_value = "")]
        filter: String,
        /// llptx's optimisation level
        #[arg(short = 'O', default_value_t = 3, value_parser = clap::value_parser!(u8).range(..=3))]
        level: u8,
    },
    /// Writes a folder that runs the launches on a GPU
    Pack {
        folder: PathBuf,
        /// Takes only the programs whose names contain this
        #[arg(default_value = "")]
        filter: String,
    },
    /// Prints a random program, with a launch that expects the host's results
    Random { seed: u64 },
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Counts { filter, level } => {
            let levels = [OptLevel::O0, OptLevel::O1, OptLevel::O2, OptLevel::O3];
            // The samples are tiny, and would only blur the corpus's means.
            let (samples, corpus): (Vec<_>, Vec<_>) =
                programs::all(&filter)?.into_iter().partition(|it| it.name.starts_with("samples/"));
            let programs = if corpus.is_empty() { samples } else { corpus };
            table::print(&programs, levels[usize::from(level)])?;
        }
        Command::Pack { folder, filter } => {
            let size = pack::write(&programs::all(&filter)?, &folder)?;
            println!(
                "wrote {:.1} MB; on the GPU's machine, run `python3 run.py` in that folder",
                size as f64 / 1e6
            );
        }
        Command::Random { seed } => print!("{}", random::test_case(seed)?),
    }
    Ok(())
}
