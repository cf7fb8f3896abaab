//! OpenMP and OpenCL. The programs are in `tests/offload/`, and clang compiles them here.

mod compared;
mod host;
mod images;
mod opencl;
mod openmp;
mod overloads;

use std::path::{Path, PathBuf};

use libtest_mimic::Trial;

use crate::support::in_project;

pub fn trials() -> Vec<Trial> {
    let all = [
        compared::trials,
        images::trials,
        opencl::trials,
        opencl::checked,
        openmp::trials,
        openmp::programs_run,
        overloads::trials,
    ];
    all.into_iter().flat_map(|trials| trials()).collect()
}

fn source(name: &str) -> PathBuf {
    in_project("tests/offload").join(name)
}

/// The programs of a folder, in order.
fn programs(folder: &str) -> Vec<PathBuf> {
    let mut files: Vec<_> =
        source(folder).read_dir().unwrap().map(|it| it.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension != "h"));
    files.sort();
    assert!(!files.is_empty());
    files
}

/// A trial that fails by panicking.
fn trial(group: &str, file: &Path, variant: &str, test: impl FnOnce() + Send + 'static) -> Trial {
    let name = format!("{group}::{}::{variant}", file.file_stem().unwrap().display());
    Trial::test(name, || {
        test();
        Ok(())
    })
}
