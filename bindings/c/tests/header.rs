//! The files that describe the library are current.

use std::fs;

#[test]
fn the_header_is_what_cbindgen_writes() {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let mut header = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src("src/lib.rs")
        .generate()
        .unwrap()
        .write(&mut header);
    if std::env::var_os("LLPTX_BLESS").is_some() {
        fs::write("include/llptx.h", &header).unwrap();
    }
    assert!(fs::read("include/llptx.h").unwrap() == header, "run this test with LLPTX_BLESS=1");
}

#[test]
fn pkg_config_states_this_version() {
    for file in ["llptx.pc", "llptx-uninstalled.pc"] {
        let line = concat!("\nVersion: ", env!("CARGO_PKG_VERSION"), "\n");
        assert!(fs::read_to_string(file).unwrap().contains(line), "{file}");
    }
}
