//! Runs NVIDIA's assembler.

use std::hash::BuildHasher;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Result};
use crate::target::Target;
use crate::{Error, Kind, PtxVersion};

#[derive(Debug)]
pub struct Ptxas {
    path: PathBuf,
    abilities: OnceLock<Result<Abilities>>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Abilities {
    /// In tenths.
    newest_ptx: u32,
    architectures: Vec<u32>,
}

impl Ptxas {
    pub fn new(path: PathBuf) -> Self {
        Self { path, abilities: OnceLock::new() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The newest PTX that both this ptxas and LLVM know.
    pub fn newest_ptx(&self) -> std::result::Result<PtxVersion, Error> {
        Ok(PtxVersion::at_most(self.abilities()?.newest_ptx))
    }

    fn error(&self, problem: impl std::fmt::Display) -> Error {
        Diagnostic::new(Kind::Toolkit, format!("{} {problem}", self.path.display())).into()
    }

    /// Asking takes longer than a small compile, so the answer is kept in the user's cache folder.
    fn abilities(&self) -> Result<&Abilities> {
        let recall_or_ask = || {
            let note = self.note_path();
            let recalled = note
                .as_ref()
                .and_then(|note| serde_json::from_slice(&std::fs::read(note).ok()?).ok());
            recalled.map_or_else(
                || self.ask().inspect(|answer| drop(note.map(|note| save(&note, answer)))),
                Ok,
            )
        };
        self.abilities.get_or_init(recall_or_ask).as_ref().map_err(Clone::clone)
    }

    fn note_path(&self) -> Option<PathBuf> {
        let file = self.path.metadata().ok()?;
        let identity =
            rustc_hash::FxBuildHasher.hash_one((&self.path, file.len(), file.modified().ok()?));
        let cache = std::env::var_os("XDG_CACHE_HOME")
            .map(PathBuf::from)
            .filter(|folder| folder.is_absolute());
        Some(
            cache
                .or(std::env::home_dir().map(|home| home.join(".cache")))?
                .join(format!("llptx/ptxas-{identity:016x}.json")),
        )
    }

    fn ask(&self) -> Result<Abilities> {
        let numbers = |flag| -> Result<Vec<u32>> {
            let answer = Command::new(&self.path).arg(flag).stdin(Stdio::null()).output();
            let answer = answer.map_err(|error| self.error(format!("cannot be run: {error}")))?;
            let words = String::from_utf8_lossy(&answer.stdout).replace('.', "");
            let numbers: Vec<_> =
                words.split_whitespace().filter_map(|word| word.parse().ok()).collect();
            if numbers.is_empty() {
                Err(self.error("does not answer as ptxas does"))
            } else {
                Ok(numbers)
            }
        };
        let newest_ptx = numbers("--list-version")?.into_iter().max().expect("not empty");
        Ok(Abilities { newest_ptx, architectures: numbers("--list-arch")? })
    }

    /// The `-arch` that checks this PTX, or why none does.
    pub(super) fn choose_arch(
        &self,
        target: Target,
        ptx: &str,
    ) -> Result<std::result::Result<String, String>> {
        let Abilities { newest_ptx, architectures } = self.abilities()?;
        let (arch, path) = (target.arch, self.path.display());
        // Portable PTX for a GPU that ptxas has dropped still assembles for a later one.
        let usable = architectures.iter().filter(|&&known| {
            known == arch.number() || known > arch.number() && arch.is_portable()
        });
        Ok(match usable.min() {
            _ if ptx.contains("\n.address_size 32") => {
                Err("ptxas no longer assembles 32-bit PTX".into())
            }
            _ if *newest_ptx < target.ptx.tenths() => {
                Err(format!("{path} is too old for PTX {}", target.ptx))
            }
            None => Err(format!("{path} does not know {arch}")),
            Some(&known) if known == arch.number() => Ok(arch.to_string()),
            Some(later) => Ok(format!("sm_{later}")),
        })
    }

    pub(super) fn check(&self, ptx: &str, arch: &str, relocatable: bool) -> Result {
        let run = || {
            let folder = tempfile::tempdir()?;
            std::fs::write(folder.path().join("output.ptx"), ptx)?;
            Command::new(std::path::absolute(&self.path)?)
                .current_dir(&folder)
                .args(["-arch", arch, "output.ptx", "-o", "output.cubin"])
                .args(relocatable.then_some("-c"))
                .stdin(Stdio::null())
                .output()
        };
        let answer = run().map_err(|error| self.error(format!("cannot be run: {error}")))?;
        if answer.status.success() {
            return Ok(());
        }
        let reasons = String::from_utf8_lossy(&answer.stderr);
        Err(reasons
            .lines()
            .fold(Diagnostic::new(Kind::Toolkit, "ptxas rejected the PTX"), Diagnostic::note)
            .into())
    }
}

fn save(note: &Path, abilities: &Abilities) -> std::io::Result<()> {
    let folder = note.parent().expect("a file in a folder");
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&serde_json::to_vec(abilities)?)?;
    file.persist(note).map(drop).map_err(|failure| failure.error)
}
