//! The table that `--report` prints.

use super::{Limiter, Resources};

const TITLES: [&str; 11] = [
    "arch",
    "registers",
    "spills",
    "stack",
    "shared",
    "constant",
    "barriers",
    "block",
    "occupancy",
    "limited by",
    "kernel",
];

impl Limiter {
    fn name(self) -> &'static str {
        match self {
            Self::Warps => "warps",
            Self::Registers => "registers",
            Self::SharedMemory => "shared memory",
            Self::Blocks => "blocks",
            Self::Barriers => "barriers",
        }
    }
}

impl Resources {
    /// One row for each kernel and architecture, under a row of titles.
    pub fn table(kernels: &[Self]) -> String {
        let rows: Vec<_> =
            [TITLES.map(String::from)].into_iter().chain(kernels.iter().map(Self::row)).collect();
        let widths: [usize; 10] =
            std::array::from_fn(|at| rows.iter().map(|row| row[at].len()).max().unwrap_or(0));
        let line = |row: &[String; 11]| {
            let cell = |(at, width): (usize, usize)| match at {
                0 | 9 => format!("{:width$}  ", row[at]),
                _ => format!("{:>width$}  ", row[at]),
            };
            widths.into_iter().enumerate().map(cell).collect::<String>() + &row[10] + "\n"
        };
        rows.iter().map(line).collect()
    }

    fn row(&self) -> [String; 11] {
        let plus =
            |own: u32, more: u32| if more == 0 { own.to_string() } else { format!("{own}+{more}") };
        let [block, percent, limits] =
            self.occupancy.as_ref().map_or(["-"; 3].map(String::from), |it| {
                let names: Vec<_> = it.limited_by.iter().map(|limiter| limiter.name()).collect();
                [it.block_size.to_string(), format!("{:.0}%", it.percent()), names.join(", ")]
            });
        [
            self.arch.clone(),
            self.registers.to_string(),
            plus(self.spill_store_bytes, self.callee_spill_bytes),
            self.stack_bytes.to_string(),
            self.shared_bytes.to_string(),
            plus(self.constant_bytes, self.module_constant_bytes),
            self.barriers.to_string(),
            block,
            percent,
            limits,
            self.demangled.clone(),
        ]
    }
}
