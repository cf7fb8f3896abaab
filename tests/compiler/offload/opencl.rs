//! OpenCL features whose values the specification gives, and the ways to pass arguments.

use std::path::Path;
use std::process::Command;

use libtest_mimic::Trial;
use llptx::{ArgumentKind, Input, OptLevel, Options};
use ptx_sim::Geometry;

use super::host::Argument::{Bytes, Local, Word};
use super::host::{NVPTX, Program, RAW, TRIPLES, clang, compile, decode, encode, options};
use super::{programs, source, trial};
use crate::support::{COMPILER, filter, llvm_tool};

crate::trials!(
    arguments,
    launch_variable,
    printing,
    pipes,
    enqueued_blocks,
    device_launch_links,
    options_reach_the_libraries,
    refusals,
);

pub fn checked() -> Vec<Trial> {
    let variants = [
        ("nvptx", NVPTX, RAW, OptLevel::O3),
        ("unoptimised", NVPTX, &["-O0", "-g"], OptLevel::O0),
        ("spir64", "spir64", &["-O2"], OptLevel::O3),
        ("spir", "spir", RAW, OptLevel::O1),
    ];
    let mut all = Vec::new();
    for file in programs("opencl/checked") {
        all.extend(variants.map(|(name, triple, flags, level)| {
            let owned = file.clone();
            trial("opencl", &file, name, move || run_checks(&owned, triple, flags, level))
        }));
    }
    all
}

fn run_checks(file: &Path, triple: &str, flags: &[&str], level: OptLevel) {
    let mut program = Program::new(clang(file, triple, flags), &options().opt_level(level));
    assert!(!program.output.kernels.is_empty());
    for kernel in program.output.kernels.clone() {
        let (failed, memory) = (program.device.alloc(4), program.device.alloc(1024));
        let group = kernel.launch_bounds.required_threads.unwrap();
        program.run(&kernel.symbol.ir_name, 2, group, &[Word(failed), Word(0), Word(memory)]);
        let line = program.read(failed, 1, i32::from_le_bytes)[0];
        assert!(line == 0, "the check at {}:{line} fails", file.display());
    }
}

pub fn on_each_triple(file: &str, test: impl Fn(&mut Program)) {
    let flags = [RAW, &["-cl-kernel-arg-info"]].concat();
    for triple in TRIPLES {
        test(&mut Program::new(clang(&source(file), triple, &flags), &options()));
    }
}

fn arguments() {
    use ArgumentKind::{Constant, Global, Value};
    on_each_triple("opencl/launches.cl", |program| {
        let described = &program.kernel("arguments").opencl_arguments;
        let kinds: Vec<_> = described.iter().map(|argument| argument.kind).collect();
        let local = ArgumentKind::Local;
        assert_eq!(kinds, [Global, local, Constant, local, Value, Value, Value]);
        assert_eq!(described[2].name.as_deref(), Some("weights"));
        assert!(!program.output.ptx().contains(".ptr .shared"));
        assert!(!program.output.ptx().contains(".ptr .const"));

        let weights = program.buffer(&encode(&[5, 6, 7, 8], i32::to_le_bytes));
        let out = program.device.alloc(32);
        let pointers = || [Word(out), Local(4), Word(weights), Local(64)];
        program.run("caller", 1, [4, 1, 1], &pointers());
        assert_eq!(program.read(out, 4, i64::from_le_bytes), [384, 273, 162, 51]);
        let values = [
            Bytes(encode(&[3, 1000], i64::to_le_bytes)),
            Bytes(encode(&[0.0, 0.0, 50.0, 0.0], f32::to_le_bytes)),
            Word(-1i64 as u64),
        ];
        program.run(
            "arguments",
            1,
            [4, 1, 1],
            &Vec::from_iter(pointers().into_iter().chain(values)),
        );
        assert_eq!(program.read(out, 4, i64::from_le_bytes), [384052, 273052, 162052, 51052]);
    });
}

fn launch_variable() {
    on_each_triple("opencl/launches.cl", |program| {
        let out = program.device.alloc(16);
        program.run("place", 2, [1, 1, 1], &[Word(out)]);
        assert_eq!(program.read(out, 2, u64::from_le_bytes), [1000, 1001]);
        let launch = program.device.variable(program.module, "__opencl_launch").unwrap();
        program.device.write(launch.address, &encode(&[40, 3, 0, 2], u64::to_le_bytes)).unwrap();
        program.run("place", 2, [1, 1, 1], &[Word(out)]);
        assert_eq!(program.read(out, 2, u64::from_le_bytes), [2340, 2341]);
    });
}

fn printing() {
    on_each_triple("opencl/launches.cl", |program| {
        let result = program.buffer(&[9; 4]);
        program.run("print", 1, [1, 1, 1], &[Word(result)]);
        let expected = "all: 1.0,2.0,3.0,4.3 0xfa,0x1 -1,2,-3|-128 1099511627776 1.23e+03% x\n";
        assert_eq!(program.device.take_output(), expected);
        assert_eq!(program.read(result, 1, i32::from_le_bytes), [0]);
    });
}

fn pipes() {
    on_each_triple("opencl/pipes.cl", |program| {
        assert_eq!(program.kernel("drain").opencl_arguments[0].kind, ArgumentKind::Pipe);
        let pipe = program.device.alloc(128 + 14 * 8);
        program.device.write(pipe, &14u64.to_le_bytes()).unwrap();
        let mut run = |kernel, groups, items, words| {
            let out = program.device.alloc(4 * words);
            program.run(kernel, groups, [items, 1, 1], &[Word(pipe), Word(out)]);
            program.read(out, words, i32::from_le_bytes)
        };
        assert_eq!(run("produce", 1, 10, 1), [0]);
        assert_eq!(run("drain", 1, 1, 2), [10, 45]);
        // These wrap around, and the third group finds no room.
        assert_eq!(run("produce_in_order", 3, 6, 1), [6]);
        assert_eq!(run("consume", 1, 2, 8), [1, 8, 4, 14, 1, 8, 5, 14]);
        assert_eq!(run("consume", 1, 3, 12), [1, 8, -1, 14].repeat(3));
        assert_eq!(run("produce", 1, 20, 1), [6]);
    });
}

fn blocks(triple: &str) -> llptx::Output {
    compile(clang(&source("opencl/blocks.cl"), triple, RAW), &options().relocatable(true))
}

fn enqueued_blocks() {
    let mut clang = llvm_tool("clang");
    clang.args(["--target=nvptx64-nvidia-cuda", "-std=c23", "-O1", "-S", "-emit-llvm", "-o", "-"]);
    let recorder = filter(clang.arg(source("opencl/device_launch.c")), b"");
    let recorder = compile(Input::new("recorder", recorder), &options());
    for triple in TRIPLES {
        let mut program = Program::load(blocks(triple), &[recorder.ptx()]);
        let out = program.device.alloc(4 * 308);
        program.run("parent", 1, [1, 1, 1], &[Word(out), Word(300)]);
        let launches = program.device.variable_bytes(program.module, "launches").unwrap();
        let expected = [
            ("__parent_block_invoke_kernel", [2, 1, 1, 150, 1, 1, 0, 4]),
            ("__parent_block_invoke_2_kernel", [2, 1, 1, 2, 1, 1, 256, 3]),
        ];
        for (launch, (kernel, shape)) in launches.chunks(256).zip(expected) {
            assert_eq!(decode(&launch[192..224], u32::from_le_bytes), shape);
            let mut geometry = Geometry::linear(shape[0], shape[3]);
            geometry.dynamic_shared = shape[6] as usize;
            program.device.launch(program.module, kernel, &geometry, &launch[..192]).unwrap();
        }
        const INVALID_NDRANGE: i32 = -160;
        let values = program.read(out, 308, i32::from_le_bytes);
        assert_eq!(values[..8], [0, 0, 1, INVALID_NDRANGE, 216, 215, 218, 217]);
        assert_eq!(values[8..], Vec::from_iter(1000..1300));
    }
}

fn device_launch_links() {
    let output = blocks(NVPTX);
    let mut undefined: Vec<_> = output.undefined.iter().map(|symbol| &symbol.ptx_name).collect();
    undefined.sort();
    assert_eq!(undefined, ["__cudaCDP2GetParameterBufferV2", "__cudaCDP2LaunchDeviceV2"]);
    let toolkit = COMPILER.toolkit().libdevice().unwrap().ancestors().nth(3).unwrap();
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.ptx"), output.ptx()).unwrap();
    let tool = |name: &str| {
        let mut command = Command::new(toolkit.join("bin").join(name));
        command.current_dir(folder.path()).arg("-arch=sm_80");
        command
    };
    filter(tool("ptxas").args(["-c", "a.ptx", "-o", "a.cubin"]), b"");
    let library = ["-lcudadevrt", "-L"];
    filter(
        tool("nvlink").args(["a.cubin", "-o", "b.cubin"]).args(library).arg(toolkit.join("lib")),
        b"",
    );
}

fn from_text(text: &str, triple: &str, flags: &[&str]) -> Input<'static> {
    let file = tempfile::Builder::new().suffix(".cl").tempfile().unwrap();
    std::fs::write(&file, text).unwrap();
    clang(file.path(), triple, &[RAW, flags].concat())
}

fn options_reach_the_libraries() {
    let text = "kernel void k(global float *x) { x[0] = ldexp(x[0], 1); x[1] = sin(x[1]); }";
    let run = |flags: &[&str], options: Options| {
        let mut program = Program::new(from_text(text, NVPTX, flags), &options);
        let values = program.buffer(&encode(&[1e-40, 1.0], f32::to_le_bytes));
        program.run("k", 1, [1, 1, 1], &[Word(values)]);
        let values = program.read(values, 2, f32::from_le_bytes);
        assert!((values[1] - 1f32.sin()).abs() < 1e-5 && !program.output.ptx().contains("call"));
        (values[0], program.output.ptx().contains("sin.approx"))
    };
    assert_eq!(run(&[], options()), (1e-40 * 2.0, false));
    assert_eq!(run(&[], options().ftz(true)), (0.0, false));
    assert_eq!(run(&["-fdenormal-fp-math=preserve-sign"], options()), (0.0, false));
    assert_eq!(run(&[], options().fast_math()), (0.0, true));
}

fn refusals() {
    for (body, triple, message) in [
        ("create_user_event();", NVPTX, "create_user_event"),
        ("printf(\"%v4hlf\", (float2)1);", NVPTX, "does not match the argument"),
        ("*(global int *)((size_t)out + 4) = 1;", "spir", "makes a pointer from an integer"),
    ] {
        let input = from_text(&format!("kernel void k(global int *out) {{ {body} }}"), triple, &[]);
        let error = COMPILER.compile(&[input], &options()).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
