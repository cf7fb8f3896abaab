//! What the command writes, and where.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::{CALLEE, CALLER, Folder, KERNEL, has, stores_seven};
use crate::support::{filter, llptx, text};

crate::trials!(
    writes_beside_the_input,
    a_failure_keeps_the_old_output,
    refuses_to_overwrite_an_input,
    writes_through_links_and_into_devices,
    emits_ir_and_times
);

fn writes_beside_the_input() {
    let folder = Folder::with(&[("kernel.ll", KERNEL)]);
    assert_eq!(folder.fails(0, "kernel.ll"), "");
    has(&folder.read("kernel.ptx"), ".target sm_75");
    stores_seven(&folder.read("kernel.ptx"));
    assert_eq!(text(&filter(llptx().arg("-"), KERNEL.as_bytes())), folder.read("kernel.ptx"));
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
