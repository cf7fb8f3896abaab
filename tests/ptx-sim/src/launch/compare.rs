//! Decides whether two results agree.

use super::{Buffer, Comparison, Launch, LaunchError, Outcome};
use crate::types::{Type, from_bytes};

impl Launch {
    /// The buffers, variables and surfaces whose contents count as results.
    pub fn observed(&self) -> impl Iterator<Item = (&String, &Buffer)> {
        let all = self.buffers.iter().chain(&self.variables).chain(&self.surfaces);
        all.filter(|(_, buffer)| buffer.compare != Comparison::Never)
    }

    /// Compares the outcomes of two modules, after each kernel.
    pub fn compare(&self, first: &Outcome, second: &Outcome) -> Result<(), LaunchError> {
        if !first.calls.iter().map(|it| &it.kernel).eq(second.calls.iter().map(|it| &it.kernel)) {
            return Err(LaunchError::Mismatch("the modules have different kernels".into()));
        }
        for (a, b) in first.calls.iter().zip(&second.calls) {
            let mismatch = |what| LaunchError::Mismatch(format!("after `{}`, {what}", a.kernel));
            for (name, buffer) in self.observed() {
                let difference = buffer.compare(&a.contents[name], &b.contents[name]);
                difference.map_err(|difference| mismatch(format!("`{name}`{difference}")))?;
            }
            if self.steps[a.step].prints.is_none()
                && sorted_lines(&a.printed) != sorted_lines(&b.printed)
            {
                return Err(mismatch(format!(
                    "the output is {:?}, not {:?}",
                    a.printed, b.printed
                )));
            }
        }
        Ok(())
    }
}

/// Threads print in any order.
fn sorted_lines(text: &str) -> Vec<&str> {
    let mut lines: Vec<_> = text.lines().collect();
    lines.sort_unstable();
    lines
}

impl Buffer {
    /// The error completes a sentence that starts with the buffer's name.
    pub(super) fn compare(&self, first: &[u8], second: &[u8]) -> Result<(), String> {
        if first == second {
            return Ok(());
        }
        if first.len() != second.len() {
            return Err(format!(" has {} bytes, not {}", first.len(), second.len()));
        }
        let ty = self.element.ty();
        let [first, second] = [first, second].map(|bytes| {
            let mut elements: Vec<u64> = bytes.chunks(ty.bytes()).map(from_bytes).collect();
            if self.compare == Comparison::Sorted {
                elements.sort_unstable();
            }
            elements
        });
        let differing =
            (0..first.len()).filter(|&at| !agree(ty, self.tolerance, first[at], second[at]));
        let differing: Vec<usize> = differing.collect();
        if differing.len() <= self.outliers {
            return Ok(());
        }
        let (at, count, all) = (differing[0], differing.len(), first.len());
        let [a, b] = [first[at], second[at]].map(|bits| match ty.format() {
            Some(format) => format!("{:?} ({bits:#x})", format.decode(bits)),
            None => format!("{} ({bits:#x})", ty.integer(bits)),
        });
        Err(format!(" differs in {count} of {all} elements: [{at}] is {a}, not {b}"))
    }
}

/// A float's tolerance is absolute up to magnitude 1, and relative beyond. All NaNs agree.
fn agree(ty: Type, tolerance: f64, a: u64, b: u64) -> bool {
    let Some(format) = ty.format() else {
        return ty.integer(a).abs_diff(ty.integer(b)) as f64 <= tolerance;
    };
    let (x, y) = (format.decode(a), format.decode(b));
    let close = (x - y).abs() < tolerance * x.abs().min(y.abs()).max(1.0);
    a == b || close || x.is_nan() && y.is_nan()
}
