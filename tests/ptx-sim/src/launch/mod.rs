//! Launches as data: a TOML description of buffers and kernel calls, and what they must give.
//!
//! ```
//! let launch: ptx_sim::launch::Launch = r#"
//!     buffers.out = { type = "u8", expect = [42] }
//!     launch = [{ kernel = "store", args = ["out", 42] }]
//! "#.parse()?;
//! launch.run(
//!     ".entry store(.param .u64 out, .param .u8 value) {
//!          .reg .b64 %rd<2>;
//!          ld.param.u64 %rd0, [out];
//!          ld.param.u8 %rd1, [value];
//!          st.global.u8 [%rd0], %rd1;
//!      }",
//! )?;
//! # Ok::<(), ptx_sim::launch::LaunchError>(())
//! ```

mod compare;
mod data;
mod run;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::Deserialize;

pub use data::{Argument, Buffer, Comparison, Element, Image, Pointer};
pub use run::{Call, Contents, Outcome};

/// The contents of a launch file. `docs/simulator.md` describes each key.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Launch {
    #[serde(default)]
    pub buffers: BTreeMap<String, Buffer>,
    /// Global and constant variables of the module.
    #[serde(default)]
    pub variables: BTreeMap<String, Buffer>,
    /// Surfaces, by their handles.
    #[serde(default)]
    pub surfaces: BTreeMap<String, Buffer>,
    #[serde(rename = "launch")]
    pub steps: Vec<Step>,
    /// PTX files that define what the module leaves undefined.
    #[serde(default)]
    pub link: Vec<PathBuf>,
    /// Why this runs only in the simulator, if so.
    pub simulator_only: Option<String>,
}

/// One entry of `[[launch]]`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    /// A name, or a pattern with `*`. Every kernel that matches is launched.
    pub kernel: String,
    #[serde(default)]
    pub grid: Vec<u32>,
    #[serde(default)]
    pub block: Vec<u32>,
    pub cluster: Option<Vec<u32>>,
    /// Dynamic shared memory, in bytes.
    #[serde(default)]
    pub shared: usize,
    #[serde(default)]
    pub args: Vec<Argument>,
    /// A pattern with `*` for what the kernel prints. Without one, the text is compared.
    pub prints: Option<String>,
    /// Part of the message of the fault that the kernel must end with.
    pub fault: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum LaunchError {
    #[error("cannot read {}: {source}", path.display())]
    Read { path: PathBuf, source: std::io::Error },
    #[error(transparent)]
    Toml(#[from] Box<toml::de::Error>),
    /// The description makes no sense, or does not fit the module.
    #[error("{0}")]
    Invalid(String),
    #[error(transparent)]
    Device(#[from] crate::Error),
    /// A result is not the expected one, or not that of the other module.
    #[error("{0}")]
    Mismatch(String),
}

impl FromStr for Launch {
    type Err = LaunchError;

    fn from_str(text: &str) -> Result<Self, LaunchError> {
        Ok(toml::from_str(text).map_err(Box::new)?)
    }
}

impl Launch {
    /// Parses the lines of `text` that start with `marker`, so that a test can carry its launch.
    pub fn from_comments(text: &str, marker: &str) -> Result<Self, LaunchError> {
        let lines: Vec<_> = text.lines().filter_map(|line| line.strip_prefix(marker)).collect();
        lines.join("\n").parse()
    }

    /// Reads a launch file. Its `link` paths are relative to it.
    pub fn read(path: &Path) -> Result<Self, LaunchError> {
        let mut launch: Self = read_text(path)?.parse()?;
        launch.link.iter_mut().for_each(|file| *file = path.with_file_name(&file));
        Ok(launch)
    }
}

pub fn read_text(path: &Path) -> Result<String, LaunchError> {
    std::fs::read_to_string(path).map_err(|source| LaunchError::Read { path: path.into(), source })
}
