//! The C and C++ library functions give what the host's do.

use std::process::Command;

use ptx_sim::{Device, Geometry};

use crate::support::{filter, in_project, llptx, llvm_tool, text};

crate::trials!(library_functions_agree_with_the_host);

fn doubles(bytes: &[u8]) -> Vec<f64> {
    bytes.chunks(8).map(|bytes| f64::from_le_bytes(bytes.try_into().unwrap())).collect()
}

fn clang() -> Command {
    let mut command = llvm_tool("clang");
    command.args(["-std=gnu23", "-O1", "-fno-builtin"]).arg(in_project("tests/compiler/runtime.c"));
    command
}

fn library_functions_agree_with_the_host() {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("host");
    filter(clang().args(["-lm", "-lstdc++", "-o"]).arg(&program), b"");
    let host = filter(&mut Command::new(program), b"");
    let expected = doubles(&host);
    assert!(expected[0] > 400.0);

    let ir = filter(
        clang().args([
            "--target=nvptx64-nvidia-cuda",
            "-march=sm_80",
            "--cuda-feature=+ptx80",
            "-nogpulib",
            "-emit-llvm",
            "-c",
            "-o",
            "-",
        ]),
        b"",
    );
    for level in ["-O0", "-O3"] {
        let mut device = Device::new();
        let module = device
            .load(&text(&filter(llptx().args(["-", "--arch=sm_80", "--verify=on", level]), &ir)))
            .unwrap();
        let out = device.alloc(host.len());
        let arguments = [out.to_le_bytes(), 0.625f64.to_le_bytes(), 6.5f64.to_le_bytes()].concat();
        device.launch(module, "run", &Geometry::linear(1, 1), &arguments).unwrap();
        for (index, (found, expected)) in
            doubles(&device.read(out, host.len()).unwrap()).into_iter().zip(&expected).enumerate()
        {
            let is_close = found == *expected
                || found.is_nan() && expected.is_nan()
                || (found / expected - 1.0).abs() < 2e-6;
            assert!(is_close, "at {level}, value {index} is {found}, not {expected}");
        }
    }
}
