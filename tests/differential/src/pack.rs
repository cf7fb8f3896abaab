//! Writes the folder that `tests/gpu/run.py` runs on a GPU: the PTX of every compiler, the bytes of
//! each launch, and the simulator's results.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use llptx::OptLevel;
use ptx_sim::launch::{Comparison, Launch, read_text};
use serde_json::{Value, json};

use crate::compilers::{Build, builds};
use crate::programs::Program;
use crate::tools::{files, fingerprint, project};

const MOST_BYTES: usize = 60_000_000;
/// That of CUDA 12.8. A driver refuses PTX newer than itself, even if it uses nothing new.
const PTX_VERSION: &str = ".version 8.7";

/// Files named after their contents, so that each is stored once.
#[derive(Default)]
struct Store(BTreeMap<String, Vec<u8>>);

impl Store {
    fn add(&mut self, bytes: &[u8]) -> String {
        let name = format!("data/{}", fingerprint(bytes));
        self.0.entry(name.clone()).or_insert_with(|| bytes.into());
        name
    }

    fn add_ptx(&mut self, text: &str) -> String {
        let lines =
            text.lines().map(|line| if line.starts_with(".version") { PTX_VERSION } else { line });
        self.add(lines.flat_map(|line| [line, "\n"]).collect::<String>().as_bytes())
    }
}

/// Returns the size of what it wrote.
pub fn write(programs: &[Program], folder: &Path) -> Result<usize> {
    let (mut store, mut plans) = (Store::default(), Vec::new());
    for program in programs {
        let builds = builds(program, &[OptLevel::O3])?;
        for (name, launch) in program.launches()? {
            if launch.simulator_only.is_none() {
                plans.push(plan(&name, &program.units[0].arch, &launch, &builds, &mut store)?);
            }
        }
    }
    store.0.insert("plans.json".into(), serde_json::to_vec(&plans)?);
    for script in files(&project("tests/gpu"), "py")? {
        store.0.insert(
            script.file_name().unwrap_or_default().display().to_string(),
            fs::read(&script)?,
        );
    }
    let size = store.0.values().map(Vec::len).sum();
    ensure!(size < MOST_BYTES, "the folder would take {size} bytes");
    fs::create_dir_all(folder.join("data"))?;
    store.0.iter().try_for_each(|(name, bytes)| fs::write(folder.join(name), bytes))?;
    Ok(size)
}

/// The first build is the one that the simulator runs.
fn plan(
    name: &str,
    arch: &str,
    launch: &Launch,
    builds: &[Build],
    store: &mut Store,
) -> Result<Value> {
    let outcome = builds[0].run(name, launch)?;
    let linked = launch.link.iter().map(|path| read_text(path)).collect::<Result<Vec<_>, _>>()?;
    let mut modules = Vec::new();
    for build in builds {
        let ptx: Vec<_> =
            build.texts.iter().chain(&linked).map(|text| store.add_ptx(text)).collect();
        modules.push(json!({ "compiler": build.compiler.to_string(), "ptx": ptx }));
    }
    let mut buffers = Vec::new();
    for (name, buffer) in launch.buffers.iter().chain(&launch.variables) {
        let image = buffer.initial(name)?.unwrap_or_default();
        let mut bytes = outcome.initial[name].clone();
        bytes[..image.bytes.len()].copy_from_slice(&image.bytes);
        buffers.push(json!({
            "name": name,
            "variable": launch.variables.contains_key(name),
            "initial": { "file": store.add(&bytes), "pointers": image.pointers },
            "element": buffer.element,
            "tolerance": buffer.tolerance,
            "outliers": buffer.outliers,
            // Addresses differ from the simulator's.
            "compare": if image.pointers.is_empty() { buffer.compare } else { Comparison::Never },
        }));
    }
    let mut calls = Vec::new();
    for call in &outcome.calls {
        let contents = call.contents.iter().map(|(name, bytes)| (name, store.add(bytes)));
        let expected: BTreeMap<_, _> = contents.collect();
        calls.push(json!({
            "kernel": call.kernel,
            "grid": call.geometry.grid,
            "block": call.geometry.block,
            "cluster": call.geometry.cluster,
            "shared": call.geometry.dynamic_shared,
            "parameters": { "file": store.add(&call.parameters.bytes), "pointers": call.parameters.pointers },
            "expected": expected,
        }));
    }
    Ok(
        json!({ "name": name, "arch": arch, "modules": modules, "buffers": buffers, "calls": calls }),
    )
}
