//! The special registers whose values are fixed when a thread starts.

use super::code::Row;
use crate::types::low_bits;

/// Where a warp is in its launch.
pub struct Position {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub cluster: [u32; 3],
    pub cluster_id: [u32; 3],
    pub explicit_cluster: bool,
    pub rank: u32,
    pub warp: u32,
    pub dynamic_shared: u32,
    pub total_shared: u32,
}

type Vector = fn(&Position, u32, usize) -> u32;
type Scalar = fn(&Position, u32) -> u32;

/// By lane and axis. Faults name their thread through the first two.
const VECTORS: [(&str, Vector); 8] = [
    ("%tid", |at, lane, axis| coordinates(u64::from(at.warp * 32 + lane), at.block)[axis]),
    ("%ctaid", |at, _, axis| at.cluster_id[axis] * at.cluster[axis] + at.in_cluster()[axis]),
    ("%ntid", |at, _, axis| at.block[axis]),
    ("%nctaid", |at, _, axis| at.grid[axis]),
    ("%clusterid", |at, _, axis| at.cluster_id[axis]),
    ("%nclusterid", |at, _, axis| at.grid[axis] / at.cluster[axis]),
    ("%cluster_ctaid", |at, _, axis| at.in_cluster()[axis]),
    ("%cluster_nctaid", |at, _, axis| at.cluster[axis]),
];

const SCALARS: [(&str, Scalar); 17] = [
    ("%laneid", |_, lane| lane),
    ("%warpid", |at, _| at.warp),
    ("%nwarpid", |_, _| 64),
    ("WARP_SZ", |_, _| 32),
    ("%smid", |_, _| 0),
    ("%nsmid", |_, _| 1),
    ("%gridid", |_, _| 1),
    ("%lanemask_eq", |_, lane| 1 << lane),
    ("%lanemask_lt", |_, lane| low_bits(lane) as u32),
    ("%lanemask_le", |_, lane| low_bits(lane + 1) as u32),
    ("%lanemask_ge", |_, lane| !low_bits(lane) as u32),
    ("%lanemask_gt", |_, lane| !low_bits(lane + 1) as u32),
    ("%cluster_ctarank", |at, _| at.rank),
    ("%cluster_nctarank", |at, _| at.cluster.iter().product()),
    ("%is_explicit_cluster", |at, _| at.explicit_cluster.into()),
    ("%dynamic_smem_size", |at, _| at.dynamic_shared),
    ("%total_smem_size", |at, _| at.total_shared),
];

/// The position of the `index`th element of a box, with x running fastest.
pub fn coordinates(index: u64, size: [u32; 3]) -> [u32; 3] {
    let [x, y, _] = size.map(u64::from);
    [index % x, index / x % y, index / (x * y)].map(|coordinate| coordinate as u32)
}

/// The row of the special register `name`.
pub fn index(name: &str) -> Option<u32> {
    let index = match name.split_once('.') {
        Some((vector, axis)) => {
            let axis = ["x", "y", "z"].iter().position(|it| *it == axis)?;
            VECTORS.iter().position(|it| it.0 == vector)? * 3 + axis
        }
        None => VECTORS.len() * 3 + SCALARS.iter().position(|it| it.0 == name)?,
    };
    Some(index as u32)
}

/// The thread and block coordinates of a lane.
pub fn thread_and_block(rows: &[Row], lane: usize) -> [[u32; 3]; 2] {
    [0, 3].map(|first| [0, 1, 2].map(|axis| rows[first + axis][lane] as u32))
}

impl Position {
    fn in_cluster(&self) -> [u32; 3] {
        coordinates(self.rank.into(), self.cluster)
    }

    pub fn rows(&self) -> Vec<Row> {
        let row =
            |value: &dyn Fn(u32) -> u32| std::array::from_fn(|lane| value(lane as u32).into());
        let vectors = VECTORS
            .iter()
            .flat_map(|(_, value)| [0, 1, 2].map(|axis| row(&|lane| value(self, lane, axis))));
        vectors.chain(SCALARS.iter().map(|(_, value)| row(&|lane| value(self, lane)))).collect()
    }
}
