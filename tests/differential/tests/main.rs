//! Everything that executes llptx's PTX against another source of truth.

mod host;

use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use differential::compilers::{builds, llptx};
use differential::programs::{self, Program};
use differential::tools::{project, run, scratch};
use differential::{pack, random};
use libtest_mimic::{Arguments, Trial};
use llptx::{Input, OptLevel, Options};
use ptx_sim::launch::{Launch, LaunchError};

const LEVELS: [OptLevel; 2] = [OptLevel::O0, OptLevel::O3];
const SEEDS_PER_TEST: usize = 50;
/// LLVM's DAG combiner loops for ever on this one, if its `i1` lanes are frozen.
const HARD_SEEDS: &[u64] = &[18_773];

fn main() -> Result<std::process::ExitCode> {
    let mut trials =
        vec![trial("negative_control", negative_control), trial("gpu_runner", gpu_runner)];
    for program in programs::all("")? {
        trials.push(trial(&program.name.clone(), move || compilers_agree(&program)));
    }
    let setting = |name, default| env::var(name).map_or(Ok(default), |text| text.parse::<u64>());
    trials.push(trial("random/hard", || random_programs(HARD_SEEDS)));
    let first = setting("LLPTX_RANDOM_SEED", 0)?;
    let seeds: Vec<u64> = (first..first + setting("LLPTX_RANDOM_COUNT", 300)?).collect();
    for seeds in seeds.chunks(SEEDS_PER_TEST).map(Vec::from) {
        trials.push(trial(&format!("random/{}", seeds[0]), move || random_programs(&seeds)));
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn trial(name: &str, test: impl FnOnce() -> Result<()> + Send + 'static) -> Trial {
    Trial::test(name, || test().map_err(|error| format!("{error:#}").into()))
}

/// Every compiler's results agree with every other's, and with the host's where it has code.
fn compilers_agree(program: &Program) -> Result<()> {
    // CUTLASS reads 4-byte-aligned local arrays 8 bytes at a time, and counts on their removal.
    let levels =
        if program.name == "cuda/cutlass_gemm" { [OptLevel::O1, OptLevel::O3] } else { LEVELS };
    let builds = builds(program, &levels)?;
    for (name, launch) in program.launches()? {
        let reference = host::reference(&name);
        let needs_host = name.starts_with("samples/") || builds.len() == LEVELS.len();
        ensure!(reference.is_some() || !needs_host, "{name} needs host code in tests/host/");
        let mut earlier = Vec::new();
        // The peers come first, so that a fault of the oracle is not blamed on llptx.
        for build in builds.iter().rev() {
            let outcome = build.run(&name, &launch)?;
            let mut before = &outcome.initial;
            let did_work = outcome.calls.iter().any(|call| {
                *std::mem::replace(&mut before, &call.contents) != call.contents
                    || !call.printed.is_empty()
            });
            ensure!(
                did_work || launch.steps.iter().any(|it| it.fault.is_some()),
                "{name} does nothing"
            );
            if let Some(reference) = reference {
                let verdict = reference(&host::Data::new(&launch, &outcome));
                verdict
                    .with_context(|| format!("{name}: {} differs from the host", build.compiler))?;
            }
            for (other, theirs) in &earlier {
                let verdict = launch.compare(&outcome, theirs);
                verdict
                    .with_context(|| format!("{name}: {} differs from {other}", build.compiler))?;
            }
            earlier.push((build.compiler, outcome));
        }
    }
    Ok(())
}

fn random_programs(seeds: &[u64]) -> Result<()> {
    let mut failures = Vec::new();
    for &seed in seeds {
        let ir = random::test_case(seed).with_context(|| format!("seed {seed}"))?;
        let launch = Launch::from_comments(&ir, ";!")?;
        for level in LEVELS {
            // The host does not contract.
            let options = Options::new("sm_80".parse()?).opt_level(level).fma(false);
            let ptx = llptx(&[Input::new("random.ll", ir.as_bytes())], &options);
            if let Err(error) = ptx.and_then(|ptx| Ok(launch.run(&ptx)?)) {
                let path = scratch("random")?.join(format!("{seed}.ll"));
                fs::write(&path, &ir)?;
                failures.push(format!("{} at -{level:?}: {error:#}", path.display()));
            }
        }
    }
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}

/// Without `twoaddressinstruction`, tied operands of inline assembly are not copied. ptxas accepts
/// that code, and it even looks better. The comparison must reject it.
fn negative_control() -> Result<()> {
    let launch = Launch::read(&project("tests/launches/corpus/triton/matmul_sm90.toml"))?;
    let inputs = [Input::from_file(project("tests/differential/tests/matmul_sm90.ll"))?];
    let options = Options::new("sm_90a".parse()?);
    let right = launch.run(&llptx(&inputs, &options)?)?;
    let reference = host::reference("triton/matmul_sm90").context("there is host code")?;
    reference(&host::Data::new(&launch, &right))?;
    let wrong =
        launch.run(&llptx(&inputs, &options.skipped_passes(["twoaddressinstruction".into()]))?)?;
    match launch.compare(&wrong, &right) {
        Err(LaunchError::Mismatch(_)) => Ok(()),
        other => bail!("the broken code gives {other:?}"),
    }
}

/// Packs the samples, and runs the runner's own tests on that folder.
fn gpu_runner() -> Result<()> {
    let folder = tempfile::tempdir()?;
    pack::write(&programs::all("samples/")?, folder.path())?;
    let mut python = std::process::Command::new("python3");
    run(python.args(["-B", "-m", "unittest", "test_run"]).current_dir(&folder), b"").map(drop)
}
