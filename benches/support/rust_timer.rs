//! Times the Rust interface for `interfaces.py`. Each line of standard input holds a path and then
//! options, with tabs between them. The answer is the seconds that the compile took.

use std::time::Instant;

use llptx::{Compiler, Input};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let compiler = Compiler::new();
    for line in std::io::stdin().lines() {
        let line = line?;
        let mut words = line.split('\t');
        let inputs = [Input::from_file(words.next().unwrap_or_default())?];
        let options = compiler.options(words)?;
        let start = Instant::now();
        compiler.compile(&inputs, &options)?;
        println!("{}", start.elapsed().as_secs_f64());
    }
    Ok(())
}
