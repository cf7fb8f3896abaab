//! What the tests share.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;

use llptx::Compiler;

pub static COMPILER: LazyLock<Compiler> = LazyLock::new(Compiler::new);

/// Makes a trial of each function, which fails by panicking.
#[macro_export]
macro_rules! trials {
    ($($test:ident),* $(,)?) => {
        pub fn trials() -> Vec<libtest_mimic::Trial> {
            let module = module_path!().rsplit("::").next().unwrap();
            vec![$(libtest_mimic::Trial::test(format!("{module}::{}", stringify!($test)), || {
                $test();
                Ok(())
            })),*]
        }
    };
}

pub fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The `.ll` files of a folder of the project, in order.
pub fn ir_files(folder: &str) -> Vec<PathBuf> {
    let mut files: Vec<_> =
        in_project(folder).read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "ll"));
    files.sort();
    assert!(!files.is_empty());
    files
}

pub fn llptx() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_llptx"));
    command.env_remove("LLPTX_CACHE_DIR").env("NO_COLOR", "1");
    command
}

pub fn llvm_tool(name: &str) -> Command {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let answer = Command::new("llvm-config-22")
            .arg("--bindir")
            .output()
            .expect("llvm-config-22 is installed");
        text(&answer.stdout).trim().into()
    });
    Command::new(FOLDER.join(name))
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// Runs a command with `input` on its standard input.
pub fn feed(command: &mut Command, input: &[u8]) -> Output {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut pipe = child.stdin.take().unwrap();
    std::thread::scope(|scope| {
        // A command may end without reading all of it.
        scope.spawn(move || drop(pipe.write_all(input)));
        child.wait_with_output().unwrap()
    })
}

/// The standard output of a command that must succeed.
pub fn filter(command: &mut Command, input: &[u8]) -> Vec<u8> {
    let output = feed(command, input);
    assert!(output.status.success(), "{command:?}: {}", text(&output.stderr));
    output.stdout
}
