//! Kernels that must give what they give on PoCL. Each takes random words, and fills rows of 96.

use std::path::Path;
use std::process::Command;

use libtest_mimic::Trial;

use super::host::{Argument::Word, Program, RAW, TRIPLES, clang, decode, encode, options};
use super::{programs, source, trial};
use crate::support::{filter, llvm_tool};

const ITEMS: usize = 96;
const INPUT_WORDS: u32 = 1 << 12;
const OUTPUT_BYTES: usize = 1 << 17;
/// The most that OpenCL allows any function.
const ULPS: u64 = 16;

pub fn trials() -> Vec<Trial> {
    let files = programs("opencl/compared").into_iter();
    files.map(|file| trial("opencl", &file.clone(), "pocl", move || compare(&file))).collect()
}

fn compare(file: &Path) {
    let scramble =
        |index: u32| (0..3).fold(index + 1, |x, _| (x ^ x >> 15).wrapping_mul(0x2c1b3c6d));
    let input = encode(&(0..INPUT_WORDS).map(scramble).collect::<Vec<_>>(), u32::to_le_bytes);
    let flags = [RAW, &["-cl-std=CL1.2"]].concat();
    let mut programs = TRIPLES.map(|triple| Program::new(clang(file, triple, &flags), &options()));
    let kernels = programs[0].output.kernels.clone();
    let expected = on_pocl(file, kernels.iter().map(|it| &*it.symbol.ir_name), &input);
    assert_eq!(expected.len(), kernels.len() * OUTPUT_BYTES);

    let mut differences = Vec::new();
    for program in &mut programs {
        for (kernel, expected) in kernels.iter().zip(expected.chunks(OUTPUT_BYTES)) {
            let name = &kernel.symbol.ir_name;
            let (input, output) = (program.buffer(&input), program.device.alloc(OUTPUT_BYTES));
            program.run(name, 2, [ITEMS as u32 / 2, 1, 1], &[Word(input), Word(output)]);
            let found = program.device.read(output, OUTPUT_BYTES).unwrap();
            let ty = kernel.opencl_arguments[1].type_name.as_deref().unwrap();
            let (found, expected) = (values(ty, &found), values(ty, expected));
            for (row, pair) in found.chunks(ITEMS).zip(expected.chunks(ITEMS)).enumerate() {
                let wrong = pair.0.iter().zip(pair.1).position(|(one, other)| !one.is_near(other));
                differences.extend(wrong.map(|item| {
                    let (found, expected) = (&pair.0[item], &pair.1[item]);
                    format!("{name}, row {row}, item {item}: {found:?}, not {expected:?}")
                }));
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

fn on_pocl<'a>(file: &Path, kernels: impl Iterator<Item = &'a str>, input: &[u8]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let host = folder.path().join("pocl");
    filter(
        llvm_tool("clang").arg(source("opencl/pocl.c")).args(["-lOpenCL", "-o"]).arg(&host),
        b"",
    );
    let mut run = Command::new(host);
    run.env("OCL_ICD_VENDORS", "pocl.icd").env("POCL_CACHE_DIR", folder.path());
    filter(run.arg(file).args(kernels), input)
}

#[derive(Debug)]
enum Value {
    Integer(i64),
    /// With the count of values between it and zero.
    Real(f64, i64),
}

fn values(pointer_type: &str, bytes: &[u8]) -> Vec<Value> {
    let real = |value: f64, steps: u64| Value::Real(value, steps as i64 * value.signum() as i64);
    match pointer_type {
        "float*" => {
            let all = decode(bytes, f32::from_le_bytes).into_iter();
            all.map(|value| real(value.into(), value.abs().to_bits().into())).collect()
        }
        "double*" => {
            let all = decode(bytes, f64::from_le_bytes).into_iter();
            all.map(|value| real(value, value.abs().to_bits())).collect()
        }
        _ => decode(bytes, i64::from_le_bytes).into_iter().map(Value::Integer).collect(),
    }
}

impl Value {
    fn is_near(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Integer(one), Self::Integer(other)) => one == other,
            (Self::Real(one, here), Self::Real(other, there)) => {
                one.is_nan() == other.is_nan() && here.abs_diff(*there) <= ULPS
            }
            _ => false,
        }
    }
}
