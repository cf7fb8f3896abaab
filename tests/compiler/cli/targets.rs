//! Choosing the GPU.

use super::{Folder, KERNEL, has};
use crate::support::{feed, filter, llptx, llvm_tool, text};

crate::trials!(
    lists_and_compiles_for_every_architecture_of_llvm,
    suggests_an_architecture,
    takes_the_spellings_of_llc
);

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
