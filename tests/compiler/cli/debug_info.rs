//! Lines, DWARF and the names of source files.

use super::{Folder, has, stores_seven};
use crate::support::{filter, llvm_tool, text};

crate::trials!(
    keeps_as_much_debug_information_as_asked,
    parts_share_one_table_of_files,
    a_files_name_stays_in_its_string
);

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
