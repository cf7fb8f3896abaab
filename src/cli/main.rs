//! The `llptx` command. Its code is in the library, so that the Python package can offer it too.

fn main() -> std::process::ExitCode {
    llptx::cli::run(std::env::args_os()).into()
}
