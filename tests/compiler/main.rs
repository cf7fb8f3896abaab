//! The compiler's tests, in one program because each program links LLVM.

mod cases;
mod cli;
mod embedding;
mod library;
mod occupancy;
mod offload;
mod properties;
mod runtime;
mod samples;
mod support;
mod sweep;

fn main() {
    let trials = [
        cases::trials,
        cli::trials,
        embedding::trials,
        library::trials,
        offload::trials,
        occupancy::trials,
        properties::trials,
        runtime::trials,
        samples::trials,
        sweep::trials,
    ];
    let trials = trials.into_iter().flat_map(|trials| trials()).collect();
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit();
}
