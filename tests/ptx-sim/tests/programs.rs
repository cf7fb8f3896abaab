//! Runs each file in `programs/`. Its `//!` lines are a launch, which says what must happen.

use std::fs;
use std::path::Path;
use std::process::Command;

use ptx_sim::launch::Launch;
use ptx_sim::{Access, Device, Error, Fault, Geometry, Space};

#[test]
fn programs_do_what_their_launches_expect() {
    let files: Vec<_> =
        fs::read_dir("tests/programs").unwrap().map(|it| it.unwrap().path()).collect();
    assert!(!files.is_empty());
    let failures = files.iter().filter_map(|path| {
        let ptx = fs::read_to_string(path).unwrap();
        let launch = Launch::from_comments(&ptx, "//!").and_then(|launch| launch.run(&ptx));
        launch.err().map(|error| format!("{}: {error}", path.display()))
    });
    assert_eq!(failures.collect::<Vec<_>>(), [""; 0]);
}

fn run(body: &str, threads: u32) -> Result<ptx_sim::Counts, Error> {
    let mut device = Device::new();
    device.set_step_limit(1000);
    let module = device.load(&format!(".entry k() {{ .reg .b32 r; .reg .pred p;\n{body} }}"))?;
    device.launch(module, "k", &Geometry::linear(2, threads), &[])
}

#[test]
fn a_fault_names_its_line_and_thread() {
    let error = run("mov.u32 r, %tid.x; setp.eq.u32 p, r, 37;\n@p trap;", 64).unwrap_err();
    assert_eq!(
        error,
        Error::Fault { fault: Fault::Trap, line: 3, block: [0; 3], thread: [37, 0, 0] }
    );
}

#[test]
fn an_endless_loop_reaches_the_step_limit() {
    assert_eq!(run("again: bra again;", 1).unwrap_err().fault(), Some(&Fault::StepLimit));
}

#[test]
fn nothing_unknown_is_skipped() {
    for body in
        ["frobnicate.b32 r;", "add.odd.s32 r, r, r;", "add.s32 r, r, r, r;", "mov.b32 r, s;"]
    {
        assert!(matches!(run(body, 1), Err(Error::UnknownInstruction { line: 2, .. })), "{body}");
    }
    assert!(matches!(run("add.s32 r r;", 1), Err(Error::Syntax { line: 2, .. })));
}

#[test]
fn counts_are_per_thread() {
    let counts = run(".shared .u32 s; mov.u32 r, 1; st.shared.u32 [s], r; ret;", 40).unwrap();
    assert_eq!((counts.instructions, counts.copies, counts.warp_instructions), (240, 80, 12));
    assert_eq!(counts.memory().collect::<Vec<_>>(), [(Space::Shared, Access::Store, 4, 80)]);
}

#[test]
fn the_command_tells_agreement_from_difference() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let launch = "buffers.x = { type = 'f32', count = 1, tolerance = 0.01 }
                  launch = [{ kernel = 'k', args = ['x'] }]";
    fs::write(folder.join("launch.toml"), launch).unwrap();
    for value in ["2.0", "2.01", "2.1"] {
        let ptx = format!(
            ".entry k(.param .u64 x) {{ .reg .b64 a; ld.param.u64 a, [x]; st.f32 [a], {value}; }}"
        );
        fs::write(folder.join(value), ptx).unwrap();
    }
    let compare = |other| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ptx-sim"));
        command.current_dir(folder).args(["launch.toml", "2.0", other]).output().unwrap()
    };
    let (close, far) = (compare("2.01"), compare("2.1"));
    assert!(close.status.success());
    assert!(String::from_utf8_lossy(&close.stdout).contains("1 global stores of 4 bytes"));
    assert_eq!(far.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&far.stderr).contains("`x` differs in 1 of 1 elements"));
}
