//! Each sample's PTX is current, and ptxas accepts it. `BLESS=1` rewrites the PTX instead.

use libtest_mimic::Trial;

use crate::support::{filter, ir_files, llptx, text};

pub fn trials() -> Vec<Trial> {
    let trial = |sample: std::path::PathBuf| {
        Trial::test(format!("samples::{}", sample.file_stem().unwrap().display()), move || {
            let ptx = text(&filter(
                llptx().arg(&sample).args(["--arch=sm_80", "--verify=on", "-o", "-"]),
                b"",
            ));
            let stored = sample.with_extension("ptx");
            if std::env::var_os("BLESS").is_some() {
                std::fs::write(&stored, &ptx)?;
            }
            assert!(
                std::fs::read_to_string(&stored)? == ptx,
                "{} is out of date: test again with BLESS=1",
                stored.display()
            );
            Ok(())
        })
    };
    ir_files("ptx-samples").into_iter().map(trial).collect()
}
