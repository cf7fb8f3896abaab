//! Reading inputs, and writing an output whole or not at all.

use std::fs::{self, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use crate::llvm::signals::Shield;
use crate::{Diagnostic, Error, Input, Kind};

pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn read(path: &Path) -> Result<Input<'static>, Error> {
    if !is_standard(path) {
        return Input::from_file(path);
    }
    let mut bytes = Vec::new();
    match io::stdin().read_to_end(&mut bytes) {
        Ok(_) => Ok(Input::new("<stdin>", bytes)),
        Err(error) => {
            Err(Diagnostic::new(Kind::Invalid, format!("cannot read standard input: {error}"))
                .into())
        }
    }
}

pub enum Destination {
    Standard,
    File(PathBuf),
}

impl Destination {
    /// The path that was asked for, or else the first input with another extension.
    pub fn choose<'a>(
        asked: Option<&Path>,
        first_input: &Path,
        extension: &str,
        mut sources: impl Iterator<Item = &'a PathBuf>,
    ) -> Result<Self, Error> {
        if is_standard(asked.unwrap_or(first_input)) {
            return Ok(Self::Standard);
        }
        let path = asked.map_or_else(|| first_input.with_extension(extension), Path::to_owned);
        let identity = |path: &Path| {
            fs::metadata(path)
                .ok()
                .filter(fs::Metadata::is_file)
                .map(|file| (file.dev(), file.ino()))
        };
        let readable = |source: &'a PathBuf| {
            if is_standard(source) { Path::new("/dev/stdin") } else { source }
        };
        if identity(&path)
            .is_some_and(|output| sources.any(|source| identity(readable(source)) == Some(output)))
        {
            // The likeliest way here is `llptx kernel.ptx`.
            let is_ptx = asked.is_none() && extension == "ptx";
            let message = format!(
                "the output {} is also an input{}",
                path.display(),
                if is_ptx { ": llptx reads LLVM IR, not PTX" } else { "" }
            );
            return Err(Diagnostic::new(Kind::Invalid, message)
                .help("name another output with `-o`")
                .into());
        }
        Ok(Self::File(path))
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Standard => None,
            Self::File(path) => Some(path),
        }
    }

    pub fn write(&self, bytes: &[u8]) -> Result<(), Error> {
        let (result, name) = match self {
            Self::Standard => (
                io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
                "standard output".into(),
            ),
            Self::File(path) => (replace(path, bytes), path.display().to_string()),
        };
        match result {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Diagnostic::new(Kind::Toolkit, format!("cannot write {name}: {error}")).into())
            }
            _ => Ok(()),
        }
    }
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    // Renaming over a device or a pipe would remove it.
    if existing.as_ref().is_some_and(|file| !file.is_file()) {
        return fs::write(path, bytes);
    }
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
    let _shield = Shield::raise();
    let mut file = tempfile::Builder::new()
        .prefix(".llptx")
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder)?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.write_all(bytes)?;
    file.persist(&path).map(drop).map_err(|failure| failure.error)
}
