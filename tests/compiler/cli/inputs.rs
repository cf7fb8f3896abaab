//! Input that is wrong, oddly saved or too large.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::process::Command;

use super::{Folder, KERNEL, bitcode, has, messages};
use crate::support::{feed, filter, text};

crate::trials!(
    shows_where_the_input_is_wrong,
    reads_files_as_people_save_them,
    names_near_misses,
    refuses_input_past_the_limits_quickly
);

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
