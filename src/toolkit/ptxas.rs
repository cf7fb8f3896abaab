//! Runs NVIDIA's assembler.

use std::io::Write;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::process::{self, Finished, Unfinished};
use super::ptx::Header;
use crate::cache::file_identity;
use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::signals::Shield;
use crate::stop::Stop;
use crate::{Error, Kind, Options, PtxVersion};

/// The name that ptxas knows its input by. No user's text reaches its command line as a file name.
pub const INPUT: &str = "module.ptx";
const OUTPUT: &str = "module.cubin";
/// For a question that needs no work.
const ANSWER_TIME: Duration = Duration::from_secs(10);

/// NVIDIA's assembler.
#[derive(Debug)]
pub struct Ptxas {
    path: PathBuf,
    abilities: OnceLock<Result<Abilities>>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Abilities {
    /// In tenths.
    newest_ptx: u32,
    architectures: Vec<String>,
}

/// What ptxas made of some PTX.
pub struct Assembly {
    pub log: String,
    /// `None` if it refused.
    pub cubin: Option<Vec<u8>>,
}

impl Ptxas {
    /// The program at `path`. It is not run until needed.
    pub fn new(path: PathBuf) -> Self {
        Self { path, abilities: OnceLock::new() }
    }

    /// Where the program is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The newest PTX that both this ptxas and LLVM know.
    pub fn newest_ptx(&self) -> Result<PtxVersion> {
        let options = Options::default();
        self.introduce(&options, Stop::new(&options))
    }

    fn error(&self, problem: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::new(Kind::Toolkit, format!("{} {problem}", self.path.display()))
    }

    /// Runs ptxas in `folder`. A crash is an error, and a refusal is not.
    fn run(
        &self,
        words: &[&str],
        folder: &Path,
        patience: Duration,
        stop: Stop,
    ) -> Result<Finished> {
        let finished = std::path::absolute(&self.path).map_err(Unfinished::from).and_then(|path| {
            let mut command = Command::new(path);
            command.args(words).current_dir(folder);
            tracing::debug!("running {command:?}");
            process::run(command, patience, stop)
        });
        Err(Error::from(match finished {
            Ok(finished) if finished.status.code().is_some() => return Ok(finished),
            Ok(Finished { status, log }) => log
                .lines()
                .rev()
                .take(3)
                .fold(self.error(format!("crashed ({status})")), Diagnostic::note),
            Err(Unfinished::Stopped(error)) => return Err(error),
            Err(Unfinished::Failed(error)) => self.error(format!("cannot be run: {error}")),
            Err(Unfinished::Hung) => self
                .error(format!("seems to hang: it was stopped after a timeout of {patience:?}"))
                .help("if it needs longer, raise `--ptxas-timeout`"),
        }))
    }

    /// Asking takes longer than a small compile, so the answer is kept in the user's cache folder.
    fn abilities(&self, options: &Options, stop: Stop) -> Result<&Abilities> {
        if let Some(known) = self.abilities.get() {
            return known.as_ref().map_err(Clone::clone);
        }
        let note = self.note_path();
        let recall = |note| serde_json::from_slice(&std::fs::read(note).ok()?).ok();
        let answer = match note.as_ref().and_then(recall) {
            Some(recalled) => Ok(recalled),
            None => self
                .ask(ANSWER_TIME.min(options.ptxas_timeout), stop)
                .inspect(|answer| drop(note.map(|note| save(&note, answer)))),
        };
        match answer {
            // A compile that was stopped has learnt nothing.
            Err(error) if error.kind() != Kind::Toolkit => Err(error),
            answer => self.abilities.get_or_init(|| answer).as_ref().map_err(Clone::clone),
        }
    }

    /// As [`newest_ptx`](Self::newest_ptx), within a compile's limits.
    pub(crate) fn introduce(&self, options: &Options, stop: Stop) -> Result<PtxVersion> {
        Ok(PtxVersion::at_most(self.abilities(options, stop)?.newest_ptx))
    }

    fn note_path(&self) -> Option<PathBuf> {
        let identity = blake3::hash(file_identity(&self.path).as_bytes()).to_hex();
        let cache = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
        let cache = cache.filter(|folder| folder.is_absolute());
        let cache = cache.or(std::env::home_dir().map(|home| home.join(".cache")))?;
        Some(cache.join(format!("llptx/ptxas-{}.json", &identity[..32])))
    }

    /// Only CUDA 13 has `--list-version` and `--list-arch`; every release answers these.
    fn ask(&self, patience: Duration, stop: Stop) -> Result<Abilities> {
        let answer = |words| self.run(words, "/".as_ref(), patience, stop).map(|it| it.log);
        let stranger = |log: &str| {
            let error = self.error("is not ptxas: it does not answer as ptxas does");
            log.lines()
                .take(1)
                .fold(error, |error, line| error.note(format!("it said: {line:.200}")))
        };
        let refusal = answer(&["--input-as-string", ".version 99.9"])?;
        let newest = refusal
            .split_once("current version is '")
            .and_then(|(_, rest)| rest.split_once('\'')?.0.replace('.', "").parse().ok());
        let newest_ptx = newest.ok_or_else(|| stranger(&refusal))?;
        let help = answer(&["--help"])?;
        let names = help.split('\'').filter(|word| Header::number_of(word).is_some());
        Ok(Abilities { newest_ptx, architectures: names.map(Into::into).collect() })
    }

    /// The `-arch` for this PTX, or why there is none. Portable PTX for a GPU that ptxas has
    /// dropped can still be checked for a later one, unless the choice must be `exact`.
    pub(super) fn choose_arch(
        &self,
        header: &Header,
        exact: bool,
    ) -> std::result::Result<&str, String> {
        let known = self.abilities.get().and_then(|known| known.as_ref().ok());
        let Abilities { newest_ptx, architectures } = known.expect("introduced");
        let (arch, path) = (&header.arch, self.path.display());
        let wanted = Header::number_of(arch);
        let is_portable = |name: &str| name.ends_with(|last: char| last.is_ascii_digit());
        let later = architectures
            .iter()
            .filter(|name| is_portable(name) && Header::number_of(name) > wanted);
        let later = later.min_by_key(|name| Header::number_of(name));
        let is_dropped = architectures.iter().all(|name| Header::number_of(name) > wanted);
        let version = |tenths: u32| format!("{}.{}", tenths / 10, tenths % 10);
        match (architectures.iter().find(|&name| name == arch), later) {
            _ if header.is_32_bit => Err("ptxas no longer assembles 32-bit PTX".into()),
            (None, None) => Err(format!("{path} is too old for {arch}")),
            _ if *newest_ptx < header.version => Err(format!(
                "{path} is too old for {arch} with PTX {}: it reads up to PTX {}",
                version(header.version),
                version(*newest_ptx)
            )),
            (Some(known), _) => Ok(known),
            (_, Some(later)) if !exact && is_portable(arch) => Ok(later),
            _ if is_dropped => Err(format!("{path} no longer supports {arch}")),
            _ => Err(format!("{path} does not know {arch}")),
        }
    }

    pub(super) fn assemble(
        &self,
        ptx: &[u8],
        flags: &[&str],
        options: &Options,
        stop: Stop,
    ) -> Result<Assembly> {
        let _shield = Shield::raise();
        let no_room = |error| {
            Diagnostic::new(
                Kind::Toolkit,
                format!("cannot write a temporary file for ptxas: {error}"),
            )
        };
        let private = std::fs::Permissions::from_mode(0o700);
        let folder = tempfile::Builder::new().prefix("llptx-").permissions(private).tempdir();
        let folder = folder.map_err(no_room)?;
        std::fs::write(folder.path().join(INPUT), ptx).map_err(no_room)?;
        let words = [&[INPUT, "-o", OUTPUT], flags].concat();
        let Finished { status, log } =
            self.run(&words, folder.path(), options.ptxas_timeout, stop)?;
        let cubin =
            status.success().then(|| std::fs::read(folder.path().join(OUTPUT)).unwrap_or_default());
        // ptxas does not notice a full disk.
        if cubin.as_ref().is_some_and(|cubin| !is_whole(cubin)) {
            return Err(self.error("reported no error, but wrote no whole cubin").into());
        }
        Ok(Assembly { log, cubin })
    }
}

fn is_whole(cubin: &[u8]) -> bool {
    use object::read::elf::FileHeader;
    object::elf::FileHeader64::<object::LittleEndian>::parse(cubin).is_ok_and(|header| {
        let endian = object::LittleEndian;
        header.section_headers(endian, cubin).is_ok()
            && header.program_headers(endian, cubin).is_ok()
    })
}

fn save(note: &Path, abilities: &Abilities) -> std::io::Result<()> {
    let _shield = Shield::raise();
    let folder = note.parent().expect("a file in a folder");
    std::fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&serde_json::to_vec(abilities)?)?;
    file.persist(note).map(drop).map_err(|failure| failure.error)
}
