//! Calls every builtin that clang's header declares, and sees that each resolves.

use std::fmt::Write;

use llptx::{OptLevel, Verify};

use super::host::{NVPTX, clang, compile, options};
use crate::support::{filter, llvm_tool, text};

crate::trials!(opencl_1_2, opencl_2_0, spir);

/// What docs/opencl.md lists as not supported. Each is part of a declaration.
const UNSUPPORTED: &[&str] = &["amd_", "intel_", "arm_", "msaa"];
const UNSUPPORTED_IN_2_0: &[&str] = &[
    "_user_event",
    "capture_event_profiling_info",
    "get_image_num_mip_levels",
    "_Atomic(half)",
    "atomic_half",
    "clock_read",
];

/// One function for each overload, which passes its own parameters on.
fn callers(standard: &str) -> Vec<String> {
    let mut clang = llvm_tool("clang");
    clang.args(["-x", "cl", "-target", NVPTX, standard, "-cl-no-stdinc", "-include", "opencl-c.h"]);
    clang.args([
        "-Xclang",
        EXTENSIONS,
        "-D__opencl_c_images",
        "-fsyntax-only",
        "-Xclang",
        "-ast-dump",
        "-",
    ]);
    let dump = text(&filter(&mut clang, b""));
    let declarations =
        dump.lines().filter(|line| line.contains("-FunctionDecl ")).filter_map(|line| {
            let (start, ty) = line.split_once(" '")?;
            let (result, parameters) = ty.split_once('\'')?.0.split_once('(')?;
            Some((start.rsplit(' ').next()?, result, parameters.rsplit_once(')')?.0))
        });
    let caller = |(name, result, parameters): (&str, &str, &str)| {
        let types = parameters.split(", ").filter(|ty| !["void", "..."].contains(ty));
        let (typed, names): (Vec<_>, Vec<_>) =
            types.enumerate().map(|(n, ty)| (format!("{ty} p{n}"), format!("p{n}"))).unzip();
        format!("{result}@({}) {{ return {name}({}); }}", typed.join(", "), names.join(", "))
    };
    declarations.map(caller).collect()
}

const EXTENSIONS: &str = "-cl-ext=+all,-cl_khr_mipmap_image,-cl_khr_mipmap_image_writes";

fn resolve(
    triple: &str,
    standard: &str,
    mut callers: Vec<String>,
    unsupported: &[&str],
    at_least: usize,
) {
    callers.retain(|caller| !unsupported.iter().any(|part| caller.contains(part)));
    assert!(callers.len() >= at_least, "only {} overloads were found", callers.len());
    println!("{} overloads", callers.len());
    let mut source = String::from("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n");
    for (index, caller) in callers.iter().enumerate() {
        writeln!(source, "{}", caller.replace('@', &format!(" call{index}"))).unwrap();
    }
    let file = tempfile::Builder::new().suffix(".cl").tempfile().unwrap();
    std::fs::write(&file, source).unwrap();
    let flags = [standard, "-O0", "-cl-no-stdinc", "-include", "opencl-c.h", "-D__opencl_c_images"];
    let options = options().opt_level(OptLevel::O0).verify(Verify::Off);
    let output = compile(clang(file.path(), triple, &flags), &options);
    assert!(output.undefined.is_empty() && output.functions.len() == callers.len());
}

fn opencl_1_2() {
    let callers = callers("-cl-std=CL1.2");
    assert!(
        ["read_imagef", "convert_half", "atom_add"].iter().all(|it| callers.concat().contains(it))
    );
    resolve(NVPTX, "-cl-std=CL1.2", callers, UNSUPPORTED, 10_000);
}

fn opencl_2_0() {
    let older: std::collections::HashSet<_> = callers("-cl-std=CL1.2").into_iter().collect();
    let mut newer = callers("-cl-std=CL2.0");
    newer.retain(|caller| !older.contains(caller));
    resolve(NVPTX, "-cl-std=CL2.0", newer, &[UNSUPPORTED, UNSUPPORTED_IN_2_0].concat(), 1000);
}

/// Those whose names or types differ there.
fn spir() {
    let mut callers = callers("-cl-std=CL2.0");
    callers.retain(|caller| ["*", "size_t", "image"].iter().any(|part| caller.contains(part)));
    let unsupported = [UNSUPPORTED, UNSUPPORTED_IN_2_0].concat();
    resolve("spir64", "-cl-std=CL2.0", callers.clone(), &unsupported, 1000);
    resolve("spir", "-cl-std=CL2.0", callers, &[&unsupported[..], &["ndrange"]].concat(), 1000);
}
