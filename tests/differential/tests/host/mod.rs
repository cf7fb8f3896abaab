//! Host code for launches, which shares nothing with the kernels. It is why the simulator can be
//! trusted, and it covers the programs that no peer compiles.

mod corpus;
mod samples;

use anyhow::{Result, ensure};
use ptx_sim::launch::{Contents, Launch, Outcome};

pub type Reference = fn(&Data) -> Result<()>;

pub fn reference(launch: &str) -> Option<Reference> {
    launch.strip_prefix("samples/").map_or_else(|| corpus::reference(launch), samples::reference)
}

/// The buffers and variables of a launch that has run.
pub struct Data<'a> {
    launch: &'a Launch,
    outcome: &'a Outcome,
}

impl<'a> Data<'a> {
    pub fn new(launch: &'a Launch, outcome: &'a Outcome) -> Self {
        Self { launch, outcome }
    }

    fn numbers(&self, name: &str, contents: &Contents) -> Vec<f64> {
        let buffer = self.launch.buffers.get(name).unwrap_or_else(|| &self.launch.variables[name]);
        buffer.element.numbers(&contents[name])
    }

    fn input(&self, name: &str) -> Vec<f64> {
        self.numbers(name, &self.outcome.initial)
    }

    /// Checks the first elements of a buffer after the last kernel. The tolerance is absolute up
    /// to magnitude 1, and relative beyond.
    fn expect(
        &self,
        name: &str,
        tolerance: f64,
        values: impl IntoIterator<Item = f64>,
    ) -> Result<()> {
        let (found, values) = (self.numbers(name, self.outcome.last()), Vec::from_iter(values));
        ensure!((1..=found.len()).contains(&values.len()), "`{name}` has {} elements", found.len());
        for (index, (found, value)) in found.into_iter().zip(values).enumerate() {
            let close = (found - value).abs() <= tolerance * value.abs().max(1.0);
            ensure!(close, "`{name}`[{index}] is {found}, not {value}");
        }
        Ok(())
    }
}

fn dot<'a>(a: impl IntoIterator<Item = &'a f64>, b: impl IntoIterator<Item = &'a f64>) -> f64 {
    a.into_iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The product of matrices that are stored by rows, with `n` columns in `b`.
fn product(a: &[f64], b: &[f64], n: usize) -> Vec<f64> {
    let row = |row| (0..n).map(move |column| dot(row, b[column..].iter().step_by(n)));
    a.chunks(b.len() / n).flat_map(row).collect()
}

/// The product of `a` and the transpose of `b`, whose rows have `depth` elements.
fn product_by_rows(a: &[f64], b: &[f64], depth: usize) -> Vec<f64> {
    a.chunks(depth).flat_map(|a| b.chunks(depth).map(move |b| dot(a, b))).collect()
}
