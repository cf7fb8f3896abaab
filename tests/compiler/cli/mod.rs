//! The command, run in a folder of its own.

mod debug_info;
mod inputs;
mod linking;
mod output;
mod targets;
mod toolkit;

use std::ffi::OsStr;
use std::fs;
use std::process::{Command, Output};

use ptx_sim::launch::Launch;

use crate::support::{feed, filter, llptx, llvm_tool, text};

pub fn trials() -> Vec<libtest_mimic::Trial> {
    [
        debug_info::trials,
        inputs::trials,
        linking::trials,
        output::trials,
        targets::trials,
        toolkit::trials,
    ]
    .into_iter()
    .flat_map(|trials| trials())
    .collect()
}

const KERNEL: &str =
    "define ptx_kernel void @run(ptr %out) {\n  store i32 7, ptr %out\n  ret void\n}\n";
const CALLER: &str = "declare i32 @seven()\ndefine ptx_kernel void @run(ptr %out) {\n  %x = call i32 @seven()\n  store i32 %x, ptr %out\n  ret void\n}\n";
const CALLEE: &str = "define i32 @seven() {\n  ret i32 7\n}\n";

struct Folder(tempfile::TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, contents)| folder.write(name, contents));
        folder
    }

    fn write(&self, name: impl AsRef<OsStr>, contents: impl AsRef<[u8]>) {
        let path = self.0.path().join(name.as_ref());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn llptx(&self, words: &str) -> Command {
        let mut command = llptx();
        command.current_dir(&self.0).args(words.split_whitespace());
        command
    }

    fn ptx(&self, words: &str) -> String {
        text(&filter(self.llptx(words).args(["-o", "-"]), b""))
    }

    /// The messages of a run that must end with this status.
    fn fails(&self, status: i32, words: &str) -> String {
        messages(status, feed(&mut self.llptx(words), b""))
    }
}

fn messages(status: i32, output: Output) -> String {
    assert_eq!(output.status.code(), Some(status), "{}", text(&output.stderr));
    text(&output.stderr)
}

#[track_caller]
fn has(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}

fn stores_seven(ptx: &str) {
    let launch = "buffers.out = { type = 'i32', expect = [7] }\nlaunch = [{ kernel = 'run', args = ['out'] }]";
    launch.parse::<Launch>().unwrap().run(ptx).unwrap();
}

fn bitcode(ir: &str) -> Vec<u8> {
    filter(&mut llvm_tool("llvm-as"), ir.as_bytes())
}
