//! Finds LLVM 22, builds the C++ shim and the device runtime, and links LLVM statically.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const PREFIX_VARIABLE: &str = "LLVM_SYS_221_PREFIX";
const INSTALL: &str = "sudo apt-get install llvm-22-dev clang-22 libzstd-dev zlib1g-dev";
const COMPONENTS: &[&str] = &[
    "nvptx",
    "passes",
    "asmparser",
    "bitreader",
    "bitwriter",
    "linker",
    "frontendoffloading",
    "nativecodegen",
];

fn main() {
    let llvm = Llvm::find().unwrap_or_else(|| {
        stop(&format!("LLVM 22 was not found. Run `{INSTALL}`, or set {PREFIX_VARIABLE}."))
    });
    build_shim(&llvm);
    link(&llvm);
    tune_link();
    build_runtime(&llvm);
}

fn stop(message: &str) -> ! {
    println!("cargo::error={message}");
    std::process::exit(0)
}

struct Llvm {
    config: PathBuf,
}

impl Llvm {
    fn find() -> Option<Self> {
        println!("cargo::rerun-if-env-changed={PREFIX_VARIABLE}");
        let candidates = match env::var_os(PREFIX_VARIABLE) {
            Some(prefix) => vec![Path::new(&prefix).join("bin/llvm-config")],
            None => vec!["llvm-config-22".into(), "llvm-config".into()],
        };
        candidates.into_iter().map(|config| Self { config }).find(|llvm| {
            llvm.ask(&["--version"]).starts_with("22.")
                && llvm.folder("--includedir").join("llvm/IR/Module.h").exists()
        })
    }

    fn ask(&self, question: &[&str]) -> String {
        let answer = Command::new(&self.config).args(question).output();
        answer.map(|out| String::from_utf8_lossy(&out.stdout).trim().to_owned()).unwrap_or_default()
    }

    fn folder(&self, which: &str) -> PathBuf {
        self.ask(&[which]).into()
    }
}

/// The files of `folder` with this extension, in a fixed order.
fn sources(folder: &Path, extension: &str) -> Vec<PathBuf> {
    println!("cargo::rerun-if-changed={}", folder.display());
    let entries = fs::read_dir(folder).expect("a source folder");
    let mut files: Vec<_> = entries.map(|entry| entry.expect("a source file").path()).collect();
    files.retain(|file| file.extension().is_some_and(|found| found == extension));
    files.sort();
    files
}

fn out_dir() -> PathBuf {
    env::var_os("OUT_DIR").expect("set by cargo").into()
}

/// Whether `product` is newer than all of `inputs` and than this script.
fn is_current(product: &Path, inputs: &[PathBuf]) -> bool {
    let modified = |path: &Path| fs::metadata(path).and_then(|file| file.modified()).ok();
    let newest = inputs.iter().map(|input| modified(input)).chain([modified("build.rs".as_ref())]);
    modified(product) > newest.max().flatten()
}

fn build_shim(llvm: &Llvm) {
    let mut build = cc::Build::new();
    build.cpp(true).debug(false).warnings_into_errors(true).flag("-fvisibility=hidden");
    for flag in llvm.ask(&["--cxxflags"]).split_whitespace() {
        // As system headers, LLVM's are exempt from our warnings.
        build.flag(flag.strip_prefix("-I").map_or(flag.into(), |path| format!("-isystem{path}")));
    }
    if llvm.ask(&["--assertion-mode"]) == "OFF" {
        build.define("NDEBUG", None);
    }
    // Each file takes seconds, so only those that changed are compiled.
    let headers = [sources("cpp-shim".as_ref(), "h"), vec![llvm.folder("--libdir")]].concat();
    let object = |source: &Path| out_dir().join(source.with_extension("o").file_name().unwrap());
    let all = sources("cpp-shim".as_ref(), "cpp");
    let stale: Vec<_> = all
        .iter()
        .filter(|&source| {
            !is_current(&object(source), &[&headers, std::slice::from_ref(source)].concat())
        })
        .collect();
    for (source, built) in stale.iter().zip(build.clone().files(&stale).compile_intermediates()) {
        fs::rename(built, object(source)).expect("a writable build folder");
    }
    build.objects(all.iter().map(|source| object(source))).compile("llptx_shim");
}

fn link(llvm: &Llvm) {
    println!("cargo::rustc-link-search=native={}", llvm.folder("--libdir").display());
    for flag in llvm.ask(&[&["--link-static", "--libs"], COMPONENTS].concat()).split_whitespace() {
        // Unbundled, or every rlib would hold a copy of LLVM.
        println!("cargo::rustc-link-lib=static:-bundle={}", flag.trim_start_matches("-l"));
    }
    // The other system libraries that LLVM names, such as z3 and xml2, serve parts that we omit.
    let system = llvm.ask(&["--link-static", "--system-libs"]);
    for library in ["z", "zstd"] {
        if system.split_whitespace().any(|flag| flag.strip_prefix("-l") == Some(library)) {
            println!("cargo::rustc-link-lib={library}");
        }
    }
}

/// Flags that make our own binaries faster. A Rust program that uses the crate keeps its allocator
/// and its C++ library, so they reach only the command and, as `DEP_LLPTX_LINK_FLAGS`, the bindings.
fn tune_link() {
    let wrapped = [
        "malloc",
        "calloc",
        "realloc",
        "free",
        "aligned_alloc",
        "posix_memalign",
        "_Znwm",
        "_ZdlPv",
        "_ZdlPvm",
        "_ZnwmSt11align_val_tRKSt9nothrow_t",
        "_ZdlPvmSt11align_val_t",
        "bcmp",
        "isalnum",
    ];
    let mut flags = vec!["-Wl,--undefined=__wrap_malloc,--undefined=__wrap_bcmp".to_owned()];
    flags.extend(wrapped.map(|function| format!("-Wl,--wrap={function}")));

    // A shared libstdc++ would free LLVM's strings with the host's allocator. In a folder that
    // has only the static one, the linker finds that first.
    let compiler = cc::Build::new().cpp(true).get_compiler();
    let archive = compiler.to_command().arg("-print-file-name=libstdc++.a").output();
    let archive = String::from_utf8(archive.expect("a C++ compiler").stdout).expect("a path");
    let folder = out_dir().join("static");
    fs::create_dir_all(&folder).expect("a writable build folder");
    if let Err(error) = fs::copy(archive.trim(), folder.join("libstdc++.a")) {
        stop(&format!("the static libstdc++ was not found: {error}"));
    }
    flags.push(format!("-L{}", folder.display()));

    let order = std::path::absolute("cpp-shim/hot-functions.txt").expect("a path");
    println!("cargo::rerun-if-changed={}", order.display());
    let ordering = [
        format!("-Wl,--symbol-ordering-file={}", order.display()),
        "-Wl,--no-warn-symbol-ordering".into(),
    ];
    flags.extend(linker_takes(&ordering).then_some(ordering).into_iter().flatten());

    // BOLT needs them to move functions.
    println!("cargo::rerun-if-env-changed=LLPTX_KEEP_RELOCATIONS");
    flags.extend(env::var_os("LLPTX_KEEP_RELOCATIONS").map(|_| "-Wl,--emit-relocs".into()));

    // Huge pages shorten the command's start. They would cost a host 8 MiB, and gain it nothing.
    let small_pages = "-Wl,--undefined=__wrap_madvise,--wrap=madvise";
    println!("cargo::metadata=link_flags={}\t{small_pages}", flags.join("\t"));
    // Relocating LLVM's tables would take a third of a small compile.
    flags.push("-no-pie".into());
    flags.iter().for_each(|flag| println!("cargo::rustc-link-arg-bins={flag}"));
}

/// Only lld orders functions, and the user chooses the linker.
fn linker_takes(flags: &[String]) -> bool {
    let source = out_dir().join("probe.rs");
    fs::write(&source, "fn main() {}").expect("a writable build folder");
    let given = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    Command::new(env::var_os("RUSTC").expect("set by cargo"))
        .arg(source)
        .arg("--out-dir")
        .arg(out_dir())
        .args(given.split('\x1f').filter(|flag| !flag.is_empty()))
        .args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")))
        .args(flags.iter().map(|flag| format!("-Clink-arg={flag}")))
        .output()
        .is_ok_and(|output| output.status.success())
}

fn run(command: &mut Command) {
    match command.output() {
        Ok(output) if output.status.success() => {}
        Ok(output) => panic!("{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr)),
        Err(error) => stop(&format!("{:?}: {error}. Run `{INSTALL}`.", command.get_program())),
    }
}

/// Each folder of `runtime/`, with the flags that it adds.
const RUNTIMES: &[(&str, &[&str])] = &[
    ("builtins", &["-fno-convergent-functions", "-fno-unroll-loops"]),
    ("openmp", &["-fno-strict-aliasing", "-fno-unroll-loops"]),
    ("opencl", &["-fno-strict-aliasing"]),
    // These thousands of small functions are optimised when they are used.
    ("opencl-half", &["-Xclang", "-disable-llvm-passes"]),
];

/// Each language's extension and flags.
const LANGUAGES: &[(&str, &str)] = &[
    ("c", "-std=gnu23 -ffreestanding"),
    ("cl", "-cl-std=CL2.0 -Xclang -cl-ext=+all -cl-no-stdinc -Wno-c23-extensions"),
];

/// Builds each folder of `runtime/` into one bitcode library of the same name.
fn build_runtime(llvm: &Llvm) {
    let tools = llvm.folder("--bindir");
    let folder = |library| Path::new("runtime").join(library);
    let headers: Vec<_> = RUNTIMES.iter().flat_map(|(it, _)| sources(&folder(it), "h")).collect();
    for (library, flags) in RUNTIMES {
        let mut link = Command::new(tools.join("llvm-link"));
        for (extension, language) in LANGUAGES {
            for source in sources(&folder(library), extension) {
                let stem = source.file_stem().expect("a file name").display();
                let bitcode = out_dir().join(format!("{library}-{stem}.bc"));
                if !is_current(&bitcode, &[&headers, std::slice::from_ref(&source)].concat()) {
                    run(Command::new(tools.join("clang"))
                        .args(["--target=nvptx64-nvidia-cuda", "-march=sm_75", "-nogpulib"])
                        .args(["--cuda-feature=+ptx70", "-O2", "-ffp-contract=off"])
                        .args(["-fno-math-errno", "-Wall", "-Wextra", "-Werror"])
                        .args(language.split(' ').chain(flags.iter().copied()))
                        .args(["-emit-llvm", "-c", "-o"])
                        .args([&bitcode, &source]));
                }
                link.arg(bitcode);
            }
        }
        run(link.arg("-o").arg(out_dir().join(format!("{library}.bc"))));
    }
}
