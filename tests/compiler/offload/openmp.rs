//! OpenMP programs, run whole: the host half, llptx's object, the real libomptarget, and a libcuda
//! that is the simulator. Each prints its `// prints:` lines, and then `ok`.

use std::path::{Path, PathBuf};
use std::process::Command;

use libtest_mimic::Trial;
use llptx::{Input, Options};
use tempfile::TempDir;

use super::host::{RAW, compile, options};
use super::{programs, source, trial};
use crate::support::{COMPILER, filter, llptx, llvm_tool, text};

crate::trials!(
    saxpy_is_lean,
    generic_kernels_become_spmd,
    locals_stay_off_the_heap,
    separate_modules,
    missing_entry_point,
    another_runtime
);

pub fn programs_run() -> Vec<Trial> {
    let variants: [(_, _, &[&str]); 3] = [
        ("raw", RAW, &[]),
        ("unoptimised", &["-O0"], &["-O0"]),
        ("optimised", &["-O2", "-g"], &["--whole-program"]),
    ];
    let trials = programs("openmp").into_iter().flat_map(|file| {
        variants.map(|(name, for_clang, for_llptx)| {
            let owned = file.clone();
            trial("openmp", &file, name, move || run(&owned, for_clang, for_llptx))
        })
    });
    trials.collect()
}

fn clang(file: &Path) -> Command {
    let mut clang = llvm_tool("clang");
    clang.args(["-fopenmp", "-fopenmp-version=52", "-fopenmp-targets=nvptx64-nvidia-cuda"]);
    clang.args(["-nogpulib", "-fno-exceptions", "-fopenmp-extensions", "-w"]).arg(file);
    clang
}

fn device_half(file: &Path, flags: &[&str]) -> Input<'static> {
    let mut clang = clang(file);
    clang.args([
        "-Xopenmp-target",
        "-march=sm_80",
        "--cuda-feature=+ptx80",
        "--offload-device-only",
    ]);
    let ir = filter(clang.args(flags).args(["-S", "-emit-llvm", "-o", "-"]), b"");
    Input::new(file.display().to_string(), ir)
}

fn run(file: &Path, for_clang: &[&str], for_llptx: &[&str]) {
    let folder = TempDir::new().unwrap();
    let path = |name: &str| folder.path().join(name);
    let ir = device_half(file, for_clang).bytes;
    for (format, output) in [("--emit=ptx", "device.ptx"), ("--emit=object", "device.o")] {
        let mut llptx = llptx();
        llptx.args(["-", "--arch=sm_80", "--verify=off", format]).args(for_llptx);
        filter(llptx.arg("-o").arg(path(output)), &ir);
    }
    filter(clang(file).args(["--offload-host-only", "-c", "-o"]).arg(path("host.o")), b"");
    let mut link = llvm_tool("clang++");
    link.args([path("host.o"), path("device.o")]).args([
        "-fopenmp",
        "-lomptarget",
        "-latomic",
        "-o",
    ]);
    filter(link.arg(path("program")), b"");

    std::os::unix::fs::symlink(stand_in(), path("libcuda.so")).unwrap();
    let mut program = Command::new(path("program"));
    program.env("LD_LIBRARY_PATH", folder.path()).env("STAND_IN_PTX", path("device.ptx"));
    // Or a failure would fall back on the host.
    let printed = text(&filter(program.env("OMP_TARGET_OFFLOAD", "mandatory"), b""));
    let source = std::fs::read_to_string(file).unwrap();
    let expected = source.lines().filter_map(|line| line.strip_prefix("// prints: "));
    assert_eq!(Vec::from_iter(printed.lines()), Vec::from_iter(expected.chain(["ok"])));
}

fn stand_in() -> PathBuf {
    let library = Path::new(env!("CARGO_BIN_EXE_llptx")).with_file_name("libcuda_stand_in.so");
    assert!(library.exists(), "run `cargo build --release --workspace` first");
    library
}

fn from_text(text: &str) -> Input<'static> {
    let file = tempfile::Builder::new().suffix(".c").tempfile().unwrap();
    std::fs::write(&file, format!("#include <omp.h>\n{text}")).unwrap();
    device_half(file.path(), RAW)
}

fn saxpy_is_lean() {
    let output = compile(device_half(&source("openmp/saxpy.c"), RAW), &options());
    let ptx = output.ptx();
    assert!([".shared", ".local", "call"].iter().all(|word| !ptx.contains(word)), "{ptx}");
    assert!(ptx.lines().count() <= 100, "{ptx}");
}

/// The value of `ExecMode` in each kernel's environment.
fn modes(file: &str, options: &Options) -> Vec<u8> {
    let output = compile(device_half(&source(file), RAW), options);
    let mut device = ptx_sim::Device::new();
    let module = device.load(output.ptx()).unwrap();
    let names =
        output.kernels.iter().map(|it| format!("{}_kernel_environment", it.symbol.ptx_name));
    names.map(|name| device.variable_bytes(module, &name).unwrap()[2]).collect()
}

fn generic_kernels_become_spmd() {
    const GENERIC: u8 = 1;
    const MADE_SPMD: u8 = 3;
    assert_eq!(modes("openmp/generic.c", &options()), [MADE_SPMD]);
    assert_eq!(modes("openmp/generic.c", &options().opt_level(llptx::OptLevel::O0)), [GENERIC]);
    assert_eq!(modes("openmp/serial_code.c", &options())[0], MADE_SPMD);
}

fn locals_stay_off_the_heap() {
    let program = "#include <math.h>
        #pragma omp begin declare target
        void add(double *sum, double x) { *sum += x; }
        double parts(double x) {
          int exponent;
          double sum = frexp(x, &exponent);
          add(&sum, exponent);
          return sum;
        }
        #pragma omp end declare target
        void run(double *x) {
        #pragma omp target teams distribute parallel for is_device_ptr(x)
          for (int i = 0; i < 999; ++i)
            x[i] = parts(x[i]);
        }";
    let output = compile(from_text(program), &options().whole_program(true));
    assert!(
        !output.ptx().contains("malloc") && !output.ptx().contains(".shared"),
        "{}",
        output.ptx()
    );
}

fn separate_modules() {
    let library = "#pragma omp begin declare target
        void fill(int *out) {
        #pragma omp parallel num_threads(3)
          out[omp_get_thread_num()] = 10 + omp_get_num_threads();
        }
        #pragma omp end declare target";
    let user = "void fill(int *);
        void run(int *out) {
        #pragma omp target is_device_ptr(out)
          fill(out);
        }";
    let outputs = [user, library].map(|it| compile(from_text(it), &options().relocatable(true)));
    let mut device = ptx_sim::Device::new();
    let module = device.link(&outputs.each_ref().map(|output| output.ptx())).unwrap();
    let out = device.alloc(16);
    let (kernel, parameters) =
        (&outputs[0].kernels[0].symbol.ptx_name, [0, out].map(u64::to_le_bytes));
    let geometry = ptx_sim::Geometry::linear(1, 64);
    device.launch(module, kernel, &geometry, parameters.as_flattened()).unwrap();
    assert_eq!(device.read(out, 16).unwrap(), [13u32, 13, 13, 0].map(u32::to_le_bytes).concat());
}

fn missing_entry_point() {
    let program = "void run(int x) {
        #pragma omp target parallel firstprivate(x)
        #pragma omp single copyprivate(x)
          x = omp_pause_resource_all(omp_pause_soft);
        }";
    let error = COMPILER.compile(&[from_text(program)], &options()).unwrap_err().to_string();
    for name in ["__kmpc_copyprivate", "omp_pause_resource_all"] {
        assert!(error.contains(&format!("OpenMP runtime has no `{name}`")), "{error}");
    }
}

fn another_runtime() {
    let runtime = "define i32 @__kmpc_target_init(ptr, ptr) { ret i32 -1 }
        define void @__kmpc_target_deinit() { ret void }
        define i32 @__kmpc_get_hardware_thread_id_in_block() { ret i32 0 }
        define i32 @omp_get_num_procs() { ret i32 4711 }";
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, runtime).unwrap();
    let program = "void run(int *out) {
        #pragma omp target is_device_ptr(out)
          *out = omp_get_num_procs();
        }";
    let mut llptx = llptx();
    llptx.args(["-", "-o", "-", "--openmp-runtime"]).arg(file.path());
    assert!(text(&filter(&mut llptx, &from_text(program).bytes)).contains("4711"));
}
