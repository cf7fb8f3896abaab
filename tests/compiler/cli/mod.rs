//! The command: its files, its options and its messages.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Output};

use ptx_sim::launch::Launch;

use crate::support::{feed, filter, in_project, llptx, llvm_tool, text};

crate::trials!(
    writes_beside_the_input,
    links_text_and_bitcode,
    links_archives_and_rlibs,
    takes_only_what_is_needed_from_libraries,
    libraries_that_need_each_other_share_their_state,
    refuses_inputs_whose_layouts_conflict,
    lists_and_compiles_for_every_architecture_of_llvm,
    suggests_an_architecture,
    takes_the_spellings_of_llc,
    shows_where_the_input_is_wrong,
    a_failure_keeps_the_old_output,
    refuses_to_overwrite_an_input,
    writes_through_links_and_into_devices,
    reports_a_rejection_by_ptxas,
    works_without_a_toolkit,
    finds_the_toolkit_in_each_place,
    keeps_as_much_debug_information_as_asked,
    parts_share_one_table_of_files,
    a_files_name_stays_in_its_string,
    links_linkonce_definitions_in_any_order,
    emits_ir_and_times,
    reads_files_as_people_save_them,
    names_near_misses,
    refuses_input_past_the_limits_quickly,
);

const KERNEL: &str =
    "define ptx_kernel void @run(ptr %out) {\n  store i32 7, ptr %out\n  ret void\n}\n";
const CALLER: &str = "declare i32 @seven()\ndefine ptx_kernel void @run(ptr %out) {\n  %x = call i32 @seven()\n  store i32 %x, ptr %out\n  ret void\n}\n";
const CALLEE: &str = "define i32 @seven() {\n  ret i32 7\n}\n";

struct Folder(tempfile::TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, contents)| folder.write(name, contents));
        folder
    }

    fn write(&self, name: impl AsRef<OsStr>, contents: impl AsRef<[u8]>) {
        let path = self.0.path().join(name.as_ref());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn llptx(&self, words: &str) -> Command {
        let mut command = llptx();
        command.current_dir(&self.0).args(words.split_whitespace());
        command
    }

    fn ptx(&self, words: &str) -> String {
        text(&filter(self.llptx(words).args(["-o", "-"]), b""))
    }

    /// The messages of a run that must end with this status.
    fn fails(&self, status: i32, words: &str) -> String {
        messages(status, feed(&mut self.llptx(words), b""))
    }
}

fn messages(status: i32, output: Output) -> String {
    assert_eq!(output.status.code(), Some(status), "{}", text(&output.stderr));
    text(&output.stderr)
}

#[track_caller]
fn has(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}

fn stores_seven(ptx: &str) {
    let launch = "buffers.out = { type = 'i32', expect = [7] }\nlaunch = [{ kernel = 'run', args = ['out'] }]";
    launch.parse::<Launch>().unwrap().run(ptx).unwrap();
}

fn bitcode(ir: &str) -> Vec<u8> {
    filter(&mut llvm_tool("llvm-as"), ir.as_bytes())
}

fn writes_beside_the_input() {
    let folder = Folder::with(&[("kernel.ll", KERNEL)]);
    assert_eq!(folder.fails(0, "kernel.ll"), "");
    has(&folder.read("kernel.ptx"), ".target sm_75");
    stores_seven(&folder.read("kernel.ptx"));
    assert_eq!(text(&filter(llptx().arg("-"), KERNEL.as_bytes())), folder.read("kernel.ptx"));
}

fn links_text_and_bitcode() {
    let folder = Folder::with(&[("caller.ll", CALLER), ("again.ll", CALLEE)]);
    folder.write("callee.txt", bitcode(CALLEE));
    stores_seven(&folder.ptx("caller.ll callee.txt"));
    has(&folder.fails(1, "caller.ll callee.txt again.ll"), "again.ll cannot be linked");
}

fn links_archives_and_rlibs() {
    let folder = Folder::with(&[
        ("caller.ll", CALLER),
        ("seven.rs", "#![no_std] #[unsafe(no_mangle)] extern \"C\" fn seven() -> i32 { 7 }"),
    ]);
    folder.write("lib.rmeta", "rust");
    folder.write("callee.rcgu.o", bitcode(CALLEE));
    folder.write("caller.o", bitcode(CALLER));
    filter(
        llvm_tool("llvm-ar").current_dir(&folder.0).args([
            "rc",
            "libseven.rlib",
            "lib.rmeta",
            "callee.rcgu.o",
        ]),
        b"",
    );
    filter(
        llvm_tool("llvm-ar").current_dir(&folder.0).args([
            "rc",
            "all.a",
            "caller.o",
            "callee.rcgu.o",
        ]),
        b"",
    );
    for words in ["caller.ll libseven.rlib", "caller.ll --lib libseven.rlib", "all.a"] {
        stores_seven(&folder.ptx(words));
    }
    // rustc keeps a host's bitcode in a section of each object.
    filter(
        Command::new("rustc").current_dir(&folder.0).args([
            "--edition=2024",
            "--crate-type=rlib",
            "seven.rs",
        ]),
        b"",
    );
    has(&folder.fails(1, "caller.ll libseven.rlib"), "-linux-gnu`, not for an NVIDIA GPU");
}

fn takes_only_what_is_needed_from_libraries() {
    let library = "@value = global i32 7\ndeclare void @missing()\ndefine void @unused() { call void @missing() ret void }
                   define i32 @read() noinline { %x = load volatile i32, ptr @value ret i32 %x }
                   define i32 @seven() { %x = call i32 @read() ret i32 %x }";
    let ptx = Folder::with(&[("caller.ll", CALLER), ("library.ll", library)])
        .ptx("caller.ll --lib library.ll");
    stores_seven(&ptx);
    assert!(!ptx.contains("unused") && ptx.matches(".visible").count() == 1, "{ptx}");
}

fn libraries_that_need_each_other_share_their_state() {
    let first = "@state = internal global i32 0\ndeclare i32 @detour()
                 define i32 @seven() { store i32 7, ptr @state %x = call i32 @detour() ret i32 %x }
                 define i32 @current() { %x = load i32, ptr @state ret i32 %x }";
    let second =
        "declare i32 @current()\ndefine i32 @detour() { %x = call i32 @current() ret i32 %x }";
    let folder = Folder::with(&[("caller.ll", CALLER), ("first.ll", first), ("second.ll", second)]);
    stores_seven(&folder.ptx("caller.ll --lib first.ll --lib second.ll"));
}

fn refuses_inputs_whose_layouts_conflict() {
    let old = "target datalayout = \"e-i64:64\"\n";
    let pair = |name| format!("@{name} = global {{ i64, i128 }} zeroinitializer\n");
    let folder = Folder::with(&[
        ("caller.ll", &(pair("a") + CALLER)),
        ("plain.ll", &format!("{old}{CALLEE}")),
        ("wide.ll", &format!("{old}{}{CALLEE}", pair("b"))),
    ]);
    stores_seven(&folder.ptx("caller.ll plain.ll"));
    stores_seven(&folder.ptx("plain.ll caller.ll"));
    has(&folder.fails(1, "caller.ll wide.ll"), "place their data differently");
}

fn lists_and_compiles_for_every_architecture_of_llvm() {
    let first_words = |table: String| -> Vec<String> {
        let words = table.lines().filter_map(|line| line.split_whitespace().next());
        let mut names: Vec<_> =
            words.filter(|word| word.starts_with("sm_")).map(String::from).collect();
        names.sort();
        names.dedup();
        names
    };
    let listed = first_words(text(&filter(llptx().arg("targets"), b"")));
    assert_eq!(
        listed,
        first_words(text(
            &feed(llvm_tool("llc").args(["-march=nvptx64", "-mcpu=help"]), b"").stderr
        ))
    );
    for arch in llptx::Arch::all() {
        let oldest = text(&filter(
            llvm_tool("llc").args(["-march=nvptx64", &format!("-mcpu={arch}")]),
            KERNEL.as_bytes(),
        ));
        has(&oldest, &format!(".version {}\n", arch.oldest_ptx()));
        has(
            &text(&filter(llptx().args(["-", "--arch", arch.name()]), KERNEL.as_bytes())),
            &format!(".target {arch}\n"),
        );
    }
}

fn suggests_an_architecture() {
    let folder = Folder::with(&[("kernel.ll", KERNEL)]);
    for (typed, meant) in
        [("sm80", "sm_80"), ("SM_90A", "sm_90a"), ("8.6", "sm_86"), ("sm_91", "sm_90")]
    {
        has(
            &folder.fails(2, &format!("kernel.ll --arch {typed}")),
            &format!("did you mean `{meant}`?"),
        );
    }
    has(&folder.fails(2, "kernel.ll --arch sm_90 --ptx-version 7.0"), "sm_90 needs PTX 7.8");
}

fn takes_the_spellings_of_llc() {
    let folder = Folder::with(&[("kernel.ll", KERNEL)]);
    let ptx = folder
        .ptx("-O2 -march=nvptx64 -mtriple=nvptx64-nvidia-cuda -mcpu sm_86 -mattr=+ptx78 kernel.ll");
    has(&ptx, ".version 7.8\n.target sm_86\n");
    has(&folder.fails(2, "-march=x86-64 kernel.ll"), "takes nvptx64");
}

fn shows_where_the_input_is_wrong() {
    let folder = Folder::with(&[
        ("bad.ll", &KERNEL.replace("store", "stor")),
        ("worse.ll", "@x = global i32 y"),
    ]);
    let expected = "error: expected instruction opcode
 --> bad.ll:2:3
  |
2 |   stor i32 7, ptr %out
  |   ^
error: expected value token
 --> worse.ll:1:17
";
    has(&folder.fails(1, "bad.ll worse.ll"), expected);
}

fn a_failure_keeps_the_old_output() {
    let folder = Folder::with(&[("caller.ll", CALLER), ("caller.ptx", "earlier")]);
    has(&folder.fails(1, "caller.ll"), "undefined function `seven`");
    assert_eq!(folder.read("caller.ptx"), "earlier");
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 2);
    has(&folder.fails(1, "caller.ll -c -o absent/out.ptx"), "cannot write absent/out.ptx");
}

fn refuses_to_overwrite_an_input() {
    let folder = Folder::with(&[("kernel.ll", KERNEL), ("library.ll", CALLEE)]);
    std::os::unix::fs::symlink("kernel.ll", folder.0.path().join("link")).unwrap();
    for words in [
        "kernel.ll -o ./kernel.ll",
        "kernel.ll -o link",
        "kernel.ll --lib library.ll -o library.ll",
    ] {
        has(&folder.fails(1, words), "is also an input");
    }
    assert_eq!(
        (folder.read("kernel.ll"), folder.read("library.ll")),
        (KERNEL.into(), CALLEE.into())
    );
}

fn writes_through_links_and_into_devices() {
    let folder = Folder::with(&[("kernel.ll", KERNEL), ("real.ptx", "earlier")]);
    let real = folder.0.path().join("real.ptx");
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink("real.ptx", folder.0.path().join("link.ptx")).unwrap();
    folder.fails(0, "kernel.ll -o link.ptx");
    stores_seven(&folder.read("real.ptx"));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    has(&folder.fails(1, "kernel.ll -o /dev/full"), "No space left");
}

fn reports_a_rejection_by_ptxas() {
    let folder = Folder::with(&[(
        "kernel.ll",
        &KERNEL.replace("ret void", "call void asm sideeffect \"bogus.op;\", \"\"()\nret void"),
    )]);
    has(&folder.fails(1, "kernel.ll"), "'.op'");
    assert!(!folder.0.path().join("kernel.ptx").exists());
    has(&folder.ptx("kernel.ll --verify=off"), "bogus.op;");
}

/// A copy of the command outside the checkout, with nothing in its environment.
fn alone(folder: &Folder, words: &str) -> Command {
    let copy = folder.0.path().join("llptx");
    if !copy.exists() {
        filter(Command::new("cp").arg(env!("CARGO_BIN_EXE_llptx")).arg(&copy), b"");
    }
    let mut command = Command::new(copy);
    command
        .current_dir(&folder.0)
        .env_clear()
        .env("HOME", folder.0.path())
        .args(words.split_whitespace());
    command
}

fn works_without_a_toolkit() {
    let compiler = llptx::Compiler::with_toolkit(
        llptx::Toolkit::default().with_ptxas(None).with_libdevice(None),
    );
    let compile = |ir: &[u8], verify| {
        compiler.compile(&[llptx::Input::new("in", ir)], &llptx::Options::default().verify(verify))
    };
    let output = compile(KERNEL.as_bytes(), llptx::Verify::Auto).unwrap();
    stores_seven(output.ptx());
    has(&output.warnings[0].message, "not checked");
    has(&compile(KERNEL.as_bytes(), llptx::Verify::On).unwrap_err().to_string(), "no ptxas");
    let sigmoid = fs::read(in_project("ptx-samples/sigmoid.ll")).unwrap();
    has(
        &compile(&sigmoid, llptx::Verify::Off).unwrap_err().to_string(),
        "`__nv_expf` is in libdevice, which was not found",
    );
}

fn finds_the_toolkit_in_each_place() {
    let folder = Folder::with(&[]);
    let places = [
        ("CUDA_HOME", "home", "home"),
        ("CUDA_PATH", "path", "path"),
        ("PATH", "opt/bin", "opt"),
        ("VIRTUAL_ENV", "venv", "venv/lib/python3.12/site-packages/nvidia/cu13"),
        ("CONDA_PREFIX", "conda", "conda"),
    ];
    for (_, _, root) in places {
        folder.write(format!("{root}/nvvm/libdevice/libdevice.10.bc"), "");
        folder.write(format!("{root}/bin/ptxas"), "");
    }
    // Each wins over all that follow it.
    for (index, (_, _, root)) in places.iter().enumerate() {
        let variables =
            places[index..].iter().map(|(name, value, _)| (name, folder.0.path().join(value)));
        let report = text(&feed(alone(&folder, "doctor").envs(variables), b"").stdout);
        has(&report, &format!("/{root}/bin/ptxas"));
        has(&report, &format!("/{root}/nvvm/libdevice/"));
    }
    has(
        &text(&feed(&mut alone(&folder, "doctor --libdevice opt/bin/ptxas"), b"").stdout),
        "libdevice  opt/bin/ptxas",
    );
}

fn keeps_as_much_debug_information_as_asked() {
    let source = "int table[2] = {3, 4};\n__attribute__((device_kernel)) void run(int *out) {\n  int sum = table[0] + table[1];\n  *out = sum;\n}";
    let flags = [
        "--target=nvptx64-nvidia-cuda",
        "-march=sm_80",
        "--cuda-feature=+ptx80",
        "-nogpulib",
        "-g",
        "-O0",
        "-S",
        "-emit-llvm",
        "-xc",
        "-",
        "-o",
        "-",
    ];
    let folder = Folder::with(&[(
        "debug.ll",
        &text(&filter(llvm_tool("clang").args(flags), source.as_bytes())),
    )]);
    for (flag, has_lines, has_dwarf) in [
        ("", false, false),
        ("--line-info", true, false),
        ("-g", true, true),
        ("-g -O0", true, true),
    ] {
        let ptx = folder.ptx(&format!("debug.ll --verify=on {flag}"));
        stores_seven(&ptx);
        assert_eq!(
            [ptx.contains(".loc\t1 4 "), ptx.contains(", debug\n"), ptx.contains(".b64 table")],
            [has_lines, has_dwarf, has_dwarf],
            "{ptx}"
        );
    }
}

/// Two kernels, each long enough for a thread of its own, and each from another file.
fn with_lines(first_file: &str) -> String {
    let kernel = |n: usize| {
        let stores = format!("store volatile i32 7, ptr %out, !dbg !2{n}\n").repeat(200);
        format!(
            "define ptx_kernel void @k{n}(ptr %out) !dbg !1{n} {{\n{stores}ret void\n}}
             !1{n} = distinct !DISubprogram(name: \"k\", file: !{n}, line: 1, type: !5, unit: !0, spFlags: DISPFlagDefinition)
             !2{n} = !DILocation(line: {n}0, scope: !1{n})\n"
        )
    };
    format!(
        "{}{}!llvm.dbg.cu = !{{!0}}
         !llvm.module.flags = !{{!4}}
         !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
         !1 = !DIFile(filename: \"{first_file}\", directory: \"\")
         !2 = !DIFile(filename: \"second.cu\", directory: \"\")
         !4 = !{{i32 2, !\"Debug Info Version\", i32 3}}
         !5 = !DISubroutineType(types: !{{}})",
        kernel(1),
        kernel(2)
    )
}

fn parts_share_one_table_of_files() {
    let folder = Folder::with(&[("lines.ll", &with_lines("first.cu"))]);
    has(&folder.fails(0, "lines.ll --line-info --time"), "\nparts ");
    let ptx = folder.ptx("lines.ll --line-info --verify=on");
    ["\t.loc\t1 10 ", "\t.loc\t2 20 "].into_iter().for_each(|place| has(&ptx, place));
    assert!(ptx.ends_with("\t.file\t1 \"first.cu\"\n\t.file\t2 \"second.cu\"\n"), "{ptx}");
}

fn a_files_name_stays_in_its_string() {
    let name = r"a\22 .entry k1(){ret;} // callseq \0A\C3\A9\5C";
    let folder = Folder::with(&[("lines.ll", &with_lines(name))]);
    for flag in ["-g", "--line-info"] {
        let json = folder.ptx(&format!("lines.ll {flag} --verify=on --emit=json"));
        let json: serde_json::Value = serde_json::from_str(&json).unwrap();
        assert_eq!(json["kernels"][0]["parameters"][0]["size"], 8);
        has(json["ptx"].as_str().unwrap(), r#"1 "a' .entry k1(){ret;} / callseq \n\303\251\\""#);
    }
}

fn links_linkonce_definitions_in_any_order() {
    let folder = Folder::with(&[
        (
            "kernel.ll",
            "declare i32 @outer() define ptx_kernel void @run(ptr %out) { %x = call i32 @outer() store i32 %x, ptr %out ret void }",
        ),
        ("inner.ll", "define linkonce_odr i32 @inner() { ret i32 7 }"),
        (
            "outer.ll",
            "declare i32 @inner() define linkonce_odr i32 @outer() { %x = call i32 @inner() ret i32 %x }",
        ),
    ]);
    for order in ["inner.ll outer.ll", "outer.ll inner.ll", "inner.ll outer.ll inner.ll outer.ll"] {
        stores_seven(&folder.ptx(&format!("kernel.ll {order}")));
    }
    has(&folder.fails(1, "inner.ll kernel.ll kernel.ll"), "multiply defined");
}

fn emits_ir_and_times() {
    let folder = Folder::with(&[("caller.ll", CALLER), ("callee.ll", CALLEE)]);
    let ir = folder.ptx("caller.ll callee.ll --emit ir");
    has(&ir, "store i32 7");
    stores_seven(&text(&filter(llptx().arg("-"), ir.as_bytes())));
    let table = folder.fails(0, "caller.ll callee.ll --time");
    ["read", "optimize", "emit", "total"]
        .into_iter()
        .for_each(|phase| has(&table, &format!("\n{phase} ")));
    has(&folder.fails(0, "caller.ll callee.ll -v"), "DEBUG");
}

fn reads_files_as_people_save_them() {
    let clean = format!("; café\n{KERNEL}");
    let folder = Folder::with(&[("clean.ll", &clean)]);
    let expected = folder.ptx("clean.ll");
    let utf16 = |encode: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{}", clean.replace('\n', "\r\n")).encode_utf16().flat_map(encode).collect()
    };
    let variants: [Vec<u8>; 6] = [
        clean.replace('\n', "\r\n").into(),
        format!("\u{FEFF}{clean}").into(),
        clean.trim_end().into(),
        clean.chars().map(|letter| letter as u8).collect(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    let name = OsStr::from_bytes(b"my kernel \xFF.ll");
    for variant in variants {
        folder.write(name, variant);
        assert_eq!(text(&filter(folder.llptx("-o -").arg(name), b"")), expected);
    }
}

/// Bitcode that names its producer, and goes on with what no LLVM 22 reads.
fn from_llvm_23() -> Vec<u8> {
    let mut bits = Vec::new();
    let mut put = |value: u8, width: u8| bits.extend((0..width).map(|bit| value >> bit & 1));
    // One record, unabbreviated: its code, its length, then each letter in two pieces of 6 bits.
    put(3, 5);
    put(1, 6);
    put(8, 6);
    for letter in *b"LLVM23.1" {
        put(letter & 31 | 32, 6);
        put(letter >> 5, 6);
    }
    bits.resize(5 * 32, 0);
    let record = bits.chunks(8).map(|byte| byte.iter().rev().fold(0, |sum, bit| sum << 1 | bit));
    // The magic number, and the start of an identification block of 4 words.
    let head = [b'B', b'C', 0xC0, 0xDE, 0x35, 0x14, 0, 0, 4, 0, 0, 0];
    head.into_iter().chain(record).chain([0; 16]).collect()
}

fn names_near_misses() {
    let folder = Folder::with(&[
        ("kernel.ll", KERNEL),
        ("empty.ll", "\n"),
        ("source.cu", "__global__ void run() {}"),
        ("idle.ll", "declare void @f()"),
    ]);
    folder.fails(0, "kernel.ll -o built.ptx");
    let ptxas = llptx::Toolkit::default().ptxas().unwrap().path().to_owned();
    filter(
        Command::new(ptxas).current_dir(&folder.0).args([
            "-arch=sm_75",
            "built.ptx",
            "-o",
            "built.cubin",
        ]),
        b"",
    );
    let whole = bitcode(KERNEL);
    folder.write("short.bc", &whole[..whole.len() / 8 * 4]);
    folder.write("newer.bc", from_llvm_23());
    let misses = [
        ("newer.bc", "from LLVM 23.1, and llptx reads up to LLVM 22"),
        ("empty.ll", "is empty"),
        ("absent.ll", "No such file"),
        (". -o out.ptx", "Is a directory"),
        ("source.cu", "is CUDA or C source"),
        ("built.ptx -o out.ptx", "is PTX"),
        ("built.ptx", "not PTX"),
        ("built.cubin", "is a cubin"),
        ("short.bc", "cut-off or damaged bitcode"),
    ];
    misses.into_iter().for_each(|(words, cause)| has(&folder.fails(1, words), cause));
    has(&folder.fails(0, "idle.ll"), "no kernel and exports nothing");
}

fn refuses_input_past_the_limits_quickly() {
    let nested = |open: &str, middle: &str, close: &str, depth| {
        format!("{}{middle}{}", open.repeat(depth), close.repeat(depth))
    };
    let sum = |depth| {
        format!(
            "@a = global i64 0\n@b = global i64 {}",
            nested("add (i64 ", "ptrtoint (ptr @a to i64)", ", i64 1)", depth)
        )
    };
    let chain = |length: usize, members: &str| -> String {
        let link = |n: usize| {
            format!("%t{} = type {{ {} }}\n", n + 1, members.replace('T', &format!("%t{n}")))
        };
        format!(
            "%t0 = type {{ i8 }}\n{}@g = global %t{length} zeroinitializer",
            (0..length).map(link).collect::<String>()
        )
    };
    let computes = |ty| {
        format!(
            "define void @f(ptr %p) {{ %x = load {ty}, ptr %p %y = mul {ty} %x, %x store {ty} %y, ptr %p ret void }}"
        )
    };
    let globals: String =
        (0..100_000).map(|n| format!("@g{n} = global ptr @g{}\n", (n + 1) % 100_000)).collect();
    let inputs = [
        (sum(990), ""),
        (sum(1_000_000), "nests brackets more than 1000 deep"),
        (format!("; {}\n{KERNEL}", "(".repeat(5000)), ""),
        (
            format!("@g = global {} zeroinitializer", nested("{", "i8", "}", 100_000)),
            "nests brackets",
        ),
        (chain(990, "T"), ""),
        (chain(100_000, "T"), "nests types more than 1000 deep"),
        (chain(40, "T, T"), "more than 1000000 members"),
        (computes("i8000000"), "8192 bits"),
        (computes("<1000000 x i32>"), "4096 lanes"),
        (globals, ""),
    ];
    let folder = Folder::with(&[]);
    fs::File::create(folder.0.path().join("huge.ll")).unwrap().set_len(5 << 30).unwrap();
    let capped = |name: &str, problem: &str| {
        let mut shell = Command::new("prlimit");
        shell
            .args([
                "--data=1000000000",
                "--cpu=30",
                env!("CARGO_BIN_EXE_llptx"),
                "--verify=off",
                name,
            ])
            .current_dir(&folder.0);
        has(&messages((!problem.is_empty()).into(), feed(&mut shell, b"")), problem);
    };
    capped("huge.ll", "larger than 1 GiB");
    for (ir, problem) in inputs {
        folder.write("input.ll", ir);
        capped("input.ll", problem);
    }
}
