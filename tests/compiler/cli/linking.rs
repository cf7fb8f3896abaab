//! Several inputs, archives and libraries.

use std::process::Command;

use super::{CALLEE, CALLER, Folder, bitcode, has, stores_seven};
use crate::support::{filter, llvm_tool};

crate::trials!(
    links_text_and_bitcode,
    links_archives_and_rlibs,
    takes_only_what_is_needed_from_libraries,
    libraries_that_need_each_other_share_their_state,
    refuses_inputs_whose_layouts_conflict,
    links_linkonce_definitions_in_any_order
);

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
