//! Where a CUDA toolkit may be.

use std::env;
use std::path::{Path, PathBuf};

use crate::llvm::loader::BINARY;

/// The files at these paths below each toolkit's root.
pub fn find(relative: &'static [&'static str]) -> impl Iterator<Item = PathBuf> {
    let paths = roots().flat_map(|root| relative.iter().map(move |path| root.join(path)));
    paths.filter(|path| path.is_file()).inspect(|found| tracing::debug!(?found))
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn search_path() -> Vec<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .filter(|folder| folder.is_absolute())
        .collect()
}

fn prefix_of(program: &Path) -> Option<PathBuf> {
    Some(program.parent()?.parent()?.to_owned())
}

/// In the order of search. A later place is looked at only when the earlier ones fail.
fn roots() -> impl Iterator<Item = PathBuf> {
    let places: [fn() -> Vec<PathBuf>; 5] = [
        || ["CUDA_HOME", "CUDA_PATH"].into_iter().filter_map(variable).collect(),
        || {
            let programs = search_path().into_iter().map(|folder| folder.join("ptxas"));
            programs.filter_map(|ptxas| prefix_of(&ptxas.canonicalize().ok()?)).collect()
        },
        wheels,
        || variable("CONDA_PREFIX").into_iter().collect(),
        || {
            vec![
                "/usr/local/cuda".into(),
                "/usr/lib/nvidia-cuda-toolkit".into(),
                "/usr/lib/cuda".into(),
            ]
        },
    ];
    places.into_iter().flat_map(|place| place())
}

/// The folders of NVIDIA's wheels, in every Python environment that seems to be in use.
fn wheels() -> Vec<PathBuf> {
    let program = env::current_exe().ok();
    let home = variable("HOME");
    let on_path = search_path()
        .into_iter()
        .map(|folder| folder.join("python3"))
        .filter(|python| python.exists());
    let mut prefixes: Vec<_> =
        ["VIRTUAL_ENV", "CONDA_PREFIX"].into_iter().filter_map(variable).collect();
    // A virtual environment's `python` is a link, which `current_exe` has followed.
    let as_called = env::args_os().next().map(PathBuf::from).filter(|path| path.is_absolute());
    prefixes.extend(as_called.iter().chain(&program).filter_map(|path| prefix_of(path)));
    for prefix in on_path.filter_map(|python| prefix_of(&python)) {
        // pyenv's `python3` only forwards to one of its versions.
        prefixes.extend(children(&prefix.join("versions")));
        prefixes.push(prefix);
    }
    prefixes.extend(home.map(|home| home.join(".local")).into_iter().chain(["/usr/local".into()]));

    // `scripts/setup` installs into the checkout, above `target/release/`.
    let library = BINARY.library.as_ref();
    let mut checkout =
        library.into_iter().chain(&program).flat_map(|program| program.ancestors().skip(1));
    let checkout = checkout
        .find_map(|folder| folder.ends_with("target").then(|| folder.with_file_name(".toolkit")));
    let libraries = prefixes.iter().flat_map(|prefix| children(&prefix.join("lib")));
    let pythons = libraries.filter(|folder| {
        folder.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"python3"))
    });
    let packages =
        pythons.flat_map(|python| ["site-packages", "dist-packages"].map(|name| python.join(name)));
    // The Python package lies beside NVIDIA's.
    let beside = library.and_then(|library| prefix_of(library));
    let all = beside.into_iter().chain(checkout).chain(packages);
    all.flat_map(|folder| ["nvidia/cu13", "nvidia/cuda_nvcc"].map(|name| folder.join(name)))
        .collect()
}

fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort_by(|one, other| other.cmp(one));
    paths
}
