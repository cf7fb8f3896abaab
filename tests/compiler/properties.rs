//! llptx's own parsers on seeded mutations of real inputs. `scripts/fuzz` starts from the same ones.

use std::fs;
use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use libtest_mimic::Trial;
use llptx::fuzzing::PARSERS;
use llptx::{Caching, Input, Options, Toolkit};

use crate::support::{COMPILER, filter, in_project, llvm_tool};

const MUTATIONS: u64 = 3000;

pub fn trials() -> Vec<Trial> {
    let trial = |&(name, property): &(&'static str, llptx::fuzzing::Property)| {
        Trial::test(format!("properties::{name}"), move || {
            let seeds = seeds(name);
            if let Some(folder) = std::env::var_os("LLPTX_SEED_FOLDER") {
                save(&Path::new(&folder).join(name), &seeds);
            }
            seeds.iter().for_each(|seed| property(seed));
            (0..MUTATIONS).for_each(|seed| property(&mutate(&mut Rng::with_seed(seed), &seeds)));
            Ok(())
        })
    };
    PARSERS.iter().map(trial).collect()
}

fn save(folder: &Path, seeds: &[Vec<u8>]) {
    fs::create_dir_all(folder).unwrap();
    for (number, seed) in seeds.iter().enumerate() {
        fs::write(folder.join(format!("seed-{number}")), seed).unwrap();
    }
}

/// Replaces a few short runs by nothing, by noise or by a piece of any seed.
fn mutate(random: &mut Rng, seeds: &[Vec<u8>]) -> Vec<u8> {
    let run = |random: &mut Rng, length: usize| {
        let start = random.usize(..=length);
        start..length.min(start + random.usize(..12))
    };
    let mut bytes = random.choice(seeds).unwrap().clone();
    for _ in 0..random.usize(1..5) {
        let (place, other) = (run(random, bytes.len()), random.choice(seeds).unwrap());
        let replacement = match random.u8(..3) {
            0 => Vec::new(),
            1 => place.clone().map(|_| random.u8(..)).collect(),
            _ => other[run(random, other.len())].to_vec(),
        };
        bytes.splice(place, replacement);
    }
    bytes
}

fn seeds(parser: &str) -> Vec<Vec<u8>> {
    let folder = tempfile::tempdir().unwrap();
    let (folder, read) = (folder.path(), |path| fs::read_to_string(in_project(path)).unwrap());
    match parser {
        "dialects" => read("tests/cases/dialects.ll").split("; ---").map(Into::into).collect(),
        "options" => OPTIONS.iter().map(|words| words.replace(' ', "\n").into()).collect(),
        "ptxas" => {
            let good = read("ptx-samples/saxpy.ptx");
            let bad = good.replace("\tret;", "\t.loc 1 2 3\n\tret.u8;") + ".file 1 \"a.cu\"\n";
            [good, bad].into_iter().map(|ptx| with_log(folder, ptx)).collect()
        }
        "cache" => vec![cache_entry(folder, &read("ptx-samples/saxpy.ll"))],
        _ => ["gnu", "bsd"].into_iter().map(|format| archive(folder, format)).collect(),
    }
}

const OPTIONS: &[&str] = &[
    "--arch sm_80,sm_90a -O2 --ptx-version 8.4 --emit fatbin --fma=off --atomics=relaxed",
    "-mcpu=sm_75 -mattr=+ptx70 -march=nvptx64 -Xptxas -v,-O2 --verify=on --max-registers 32",
    "--reflect KEY=-1 --constant a=1,2.5,0x10 --constant b=bytes:2a00 --export k -c -g",
    "--launch-bounds *=256,2 --launch-bounds k=required_threads=16x16,cluster=2x1x1",
    "--time-limit 1.5 --memory-limit 2G --cache-size 64M --dynamic-shared 4K --block-size 128",
];

fn with_log(folder: &Path, ptx: String) -> Vec<u8> {
    fs::write(folder.join("module.ptx"), &ptx).unwrap();
    let mut ptxas = Command::new(Toolkit::default().ptxas().unwrap().path());
    let log = ptxas.current_dir(folder).args(["-v", "-arch=sm_90", "module.ptx"]).output().unwrap();
    assert!(log.stderr.starts_with(b"ptxas"));
    [log.stderr, ptx.into()].join(&0)
}

fn cache_entry(folder: &Path, ir: &str) -> Vec<u8> {
    let options = Options::default().report(true).cache(Caching::Folder(folder.into()));
    COMPILER.compile(&[Input::new("a.ll", ir.as_bytes())], &options).unwrap();
    let files = |folder: &Path| folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let entries = files(&files(folder).next().unwrap()).map(|file| fs::read(file).unwrap());
    let file = entries.max_by_key(Vec::len).unwrap();
    // After the line that names the format, and the checksum.
    file[file.iter().position(|&byte| byte == b'\n').unwrap() + 1 + 32..].to_vec()
}

/// With bitcode by itself, and inside an object file.
fn archive(folder: &Path, format: &str) -> Vec<u8> {
    for (name, flag) in [("a.bc", "-emit-llvm"), ("a-rather-long-name.o", "-fembed-bitcode")] {
        let mut clang = llvm_tool("clang");
        filter(clang.current_dir(folder).args([flag, "-xc", "-c", "-", "-o", name]), b"");
    }
    let words = ["rcS", "--format", format, format, "a.bc", "a-rather-long-name.o"];
    filter(llvm_tool("llvm-ar").current_dir(folder).args(words), b"");
    fs::read(folder.join(format)).unwrap()
}
