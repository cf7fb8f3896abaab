//! Occupancy, against NVIDIA's `cuda_occupancy.h`.

use std::process::Command;

use llptx::{Arch, Block, Limiter, Occupancy};

use crate::support::{filter, in_project, text};

crate::trials!(agrees_with_nvidias_calculator);

fn agrees_with_nvidias_calculator() {
    let folder = tempfile::tempdir().unwrap();
    let calculator = folder.path().join("calculator");
    let mut build = Command::new("c++");
    build.arg(in_project("tests/compiler/occupancy.cpp")).arg("-o").arg(&calculator);
    filter(build.arg("-I").arg(in_project(".toolkit/nvidia/cu13/include")), b"");

    let mut cases = Vec::new();
    for sm in Arch::all().filter(|arch| arch.is_portable() && arch.number() >= 50).map(Arch::number)
    {
        for threads in [1, 32, 33, 96, 128, 200, 256, 640, 1024] {
            for registers in [0, 16, 33, 40, 64, 65, 128, 168, 255] {
                for shared_bytes in [0, 1, 3000, 20_000, 49_152, 49_153, 101_376, 166_913, 232_448]
                {
                    cases.extend([0, 1, 3, 16].map(|barriers| {
                        (sm, Block { threads, registers, shared_bytes, barriers })
                    }));
                }
            }
        }
    }
    let line = |(sm, it): &(u32, Block)| {
        format!("{sm} {} {} {} {}\n", it.threads, it.registers, it.shared_bytes, it.barriers)
    };
    let answers = text(&filter(
        &mut Command::new(calculator),
        cases.iter().map(line).collect::<String>().as_bytes(),
    ));
    assert_eq!(answers.lines().count(), cases.len());
    for ((sm, block), answer) in cases.into_iter().zip(answers.lines()) {
        let ours = Occupancy::of(sm, block).unwrap();
        let factors: u32 = ours.limited_by.iter().map(|&limiter| 1 << limiter as u32).sum();
        let (blocks, theirs) = answer.split_once(' ').unwrap();
        let theirs: u32 = theirs.parse().unwrap();
        assert_eq!(ours.blocks_per_sm.to_string(), blocks, "sm_{sm} {block:?}");
        // Where barriers allow fewer blocks, the header goes on naming the next tightest limit too.
        let is_same =
            factors == theirs || ours.limited_by == [Limiter::Barriers] && theirs & factors != 0;
        assert!(is_same, "sm_{sm} {block:?}: {ours:?}, not {theirs:#x}");
    }
}
