//! The programs to run: the samples, and the corpus in `../shared` when it is there.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ptx_sim::launch::Launch;

use crate::tools::{files, project, stem};

/// Modules that are compiled together.
#[derive(Clone, Hash)]
pub struct Unit {
    pub files: Vec<PathBuf>,
    pub arch: String,
    /// As libNVVM takes them, besides the architecture.
    pub options: Vec<String>,
    pub relocatable: bool,
}

#[derive(Clone)]
pub struct Program {
    /// Such as `cuda/saxpy`.
    pub name: String,
    /// Their PTX is linked when it is loaded.
    pub units: Vec<Unit>,
    /// The folder of its launch files.
    launch_folder: PathBuf,
}

impl Unit {
    pub fn single(file: PathBuf, arch: &str) -> Self {
        Self { files: vec![file], arch: arch.into(), options: Vec::new(), relocatable: false }
    }

    pub fn has_option(&self, option: &str) -> bool {
        self.options.iter().any(|it| it == option)
    }
}

impl Program {
    /// Those called `NAME.toml` and `NAME-ANYTHING.toml`, with their names. There must be one.
    pub fn launches(&self) -> Result<Vec<(String, Launch)>> {
        let (family, name) = self.name.split_once('/').context("a name has a family")?;
        let mut launches = Vec::new();
        for path in files(&self.launch_folder, "toml")? {
            let stem = stem(&path);
            if stem.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
            {
                let launch = Launch::read(&path).with_context(|| path.display().to_string())?;
                launches.push((format!("{family}/{stem}"), launch));
            }
        }
        ensure!(!launches.is_empty(), "{} has no {name}.toml", self.launch_folder.display());
        Ok(launches)
    }
}

/// The programs whose names contain `filter`.
pub fn all(filter: &str) -> Result<Vec<Program>> {
    let mut programs = samples()?;
    let corpus = project("../shared/corpus");
    if corpus.exists() {
        for folder in files(&project("tests/launches/corpus"), "")? {
            programs.extend(family(&corpus.join(stem(&folder)), &folder)?);
        }
    } else {
        eprintln!("note: there is no corpus in {}", corpus.display());
    }
    programs.retain(|program| program.name.contains(filter));
    Ok(programs)
}

fn samples() -> Result<Vec<Program>> {
    let sample = |file: PathBuf| {
        let ptx = fs::read_to_string(file.with_extension("ptx"))?;
        let target = ptx.lines().find_map(|line| line.strip_prefix(".target ")?.split(',').next());
        Ok(Program {
            name: format!("samples/{}", stem(&file)),
            units: vec![Unit::single(file, target.context("a sample's PTX has a target")?)],
            launch_folder: project("tests/launches/samples"),
        })
    };
    files(&project("ptx-samples"), "ll")?.into_iter().map(sample).collect()
}

/// Reads a manifest. Rows whose files differ only after the first dot make one program.
fn family(folder: &Path, launch_folder: &Path) -> Result<impl Iterator<Item = Program>> {
    let manifest = fs::read_to_string(folder.join("manifest.tsv"))?;
    let mut lines = manifest.lines().map(|line| line.split('\t'));
    let columns = lines.next().context("the manifest is empty")?;
    let mut programs = BTreeMap::<String, Vec<Unit>>::new();
    for cells in lines {
        let row: HashMap<&str, &str> = columns.clone().zip(cells).collect();
        let options = row.get("nvvm_options").unwrap_or(&"").split_whitespace();
        let name = row["file"].split('.').next().unwrap_or_default();
        programs.entry(format!("{}/{name}", stem(folder))).or_default().push(Unit {
            files: row["file"].split(',').map(|file| folder.join(file)).collect(),
            arch: row["arch"].into(),
            options: options.filter(|it| !it.starts_with("-arch")).map(String::from).collect(),
            relocatable: row["relocatable"] == "yes",
        });
    }
    let program = |(name, units)| Program { name, units, launch_folder: launch_folder.into() };
    Ok(programs.into_iter().map(program))
}
