//! Prints what each compiler's code executes.

use anyhow::Result;
use llptx::OptLevel;
use ptx_sim::{Counts, Space};

use crate::compilers::{Build, Compiler, builds};
use crate::programs::Program;

/// The counts of llptx, stock LLVM and libNVVM.
type Row = [Option<Counts>; 3];

pub fn print(programs: &[Program], level: OptLevel) -> Result<()> {
    let field = [Compiler::Llptx(level), Compiler::Stock, Compiler::LibNvvm];
    let names = |width: usize| field.map(|compiler| format!("{compiler:>width$}")).concat();
    println!(
        "{:28}{:^36} |{:^27} |{:^27}",
        "", "instructions but copies", "local accesses", "generic accesses"
    );
    println!("{:28}{} ratio |{} |{}", "program", names(10), names(9), names(9));
    let mut rows = Vec::new();
    for program in programs {
        let mut row = Row::default();
        for build in builds(program, &[level])? {
            let column =
                field.iter().position(|&it| it == build.compiler).expect("it is in the field");
            row[column] = Some(total(program, &build)?);
        }
        let cells = |width: usize, figure: fn(&Counts) -> u64| {
            let cell = |counts: &Option<Counts>| {
                counts.as_ref().map_or("-".into(), |it| figure(it).to_string())
            };
            row.each_ref().map(|counts| format!("{:>width$}", cell(counts))).concat()
        };
        println!(
            "{:28}{}{:>6} |{} |{}",
            program.name,
            cells(10, Counts::work),
            ratio(&row, &[1, 2], Counts::work).map_or("-".into(), |ratio| format!("{ratio:.2}")),
            cells(9, |counts| counts.accesses(Space::Local)),
            cells(9, |counts| counts.generic_accesses),
        );
        rows.push(row);
    }
    println!();
    for (name, peers) in [("stock", &[1][..]), ("libNVVM", &[2]), ("the better peer", &[1, 2])] {
        let mean = |figure| {
            let logs: Vec<f64> =
                rows.iter().filter_map(|row| ratio(row, peers, figure)).map(f64::ln).collect();
            ((logs.iter().sum::<f64>() / logs.len() as f64).exp(), logs.len())
        };
        let ((work, count), (all, _)) = (mean(Counts::work), mean(|counts| counts.instructions));
        println!("against {name} on {count} programs: {work:.3}, or {all:.3} with copies");
    }
    Ok(())
}

fn total(program: &Program, build: &Build) -> Result<Counts> {
    let mut total = Counts::default();
    for (name, launch) in program.launches()? {
        total += &build.run(&name, &launch)?.counts();
    }
    Ok(total)
}

/// llptx's figure over the least of those in the columns `peers`.
fn ratio(row: &Row, peers: &[usize], figure: fn(&Counts) -> u64) -> Option<f64> {
    let least = peers.iter().filter_map(|&peer| row[peer].as_ref()).map(figure).min()?;
    Some(figure(row[0].as_ref()?) as f64 / least as f64)
}
