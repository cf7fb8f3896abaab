//! `wgmma`. Each warp of the group computes its own 16 rows, at once.

use super::decoder::{Decoded, Decoder, nothing};
use super::fragments::{Fragment, Layout, Shape, whole_warp};
use super::mma::accumulate;
use crate::error::Fault;
use crate::exec::code::{Action, Source};
use crate::exec::machine::Machine;
use crate::syntax::Operand;
use crate::types::{Space, Type, from_bytes};

/// Permutes the 16-byte chunks within `span` bytes, as tiles in shared memory do.
pub fn swizzle(address: u64, span: u64) -> u64 {
    address ^ address >> 3 & span.saturating_sub(16)
}

/// A factor in shared memory.
#[derive(Clone, Copy)]
struct Tile {
    ty: Type,
    /// Whether neighbours in memory lie along m or n, rather than along k.
    transposed: bool,
}

impl Tile {
    /// The element at `outer` along m or n, and at `inner` along k.
    fn element(
        self,
        machine: &mut Machine,
        descriptor: u64,
        outer: usize,
        inner: usize,
    ) -> Result<f64, Fault> {
        let [start, leading, stride] = [0, 16, 32].map(|field| (descriptor >> field & 0x3fff) << 4);
        let span = [16, 128, 64, 32][(descriptor >> 62) as usize];
        let (line, along) = if self.transposed { (inner, outer) } else { (outer, inner) };
        let (line, byte) = (line as u64, (along * self.ty.bytes()) as u64);
        let (across_lines, across_spans) =
            if self.transposed && span == 16 { (leading, stride) } else { (stride, leading) };
        let offset =
            line / 8 * across_lines + line % 8 * span + byte / span * across_spans + byte % span;
        let at = (Space::Shared, swizzle(start + offset, span));
        Ok(self.ty.number(from_bytes(machine.bytes(0, at, self.ty.bytes())?)))
    }
}

pub fn wgmma(d: &mut Decoder) -> Decoded<Action> {
    if d.one_of(&["mma_async", "fence", "commit_group", "wait_group"])? != "mma_async" {
        d.ignore_the_rest();
        return Ok(nothing());
    }
    let shape @ Shape { n, k, .. } = Shape::decode(d)?;
    let (result, left, right, saturates) = (d.ty()?, d.ty()?, d.ty()?, d.flag("satfinite"));
    let outputs = d.destination_list()?;
    let result = Fragment::new(Layout::Accumulator, result, [16, n], outputs.len())?;
    let in_registers = matches!(d.peek(), Some(Operand::List(_)));
    let (a, b, keeps) = (d.source_list(Type::B64)?, d.source(Type::B64)?, d.source(Type::PRED)?);
    let fragment =
        in_registers.then(|| Fragment::new(Layout::Left, left, [16, k], a.len())).transpose()?;
    let mut option = |default| if d.has_operand() { d.immediate() } else { Ok(default) };
    let sign = (option(1)? * option(1)?) as f64;
    let left = Tile { ty: left, transposed: !in_registers && option(0)? != 0 };
    let right = Tile { ty: right, transposed: option(0)? != 0 };
    let old = outputs.iter().map(|&register| Source::Register(register));
    let inputs = old.chain([b, keeps]).chain(a).collect();
    Ok(d.collective(None, inputs, outputs, move |machine, inputs, outputs| {
        whole_warp(machine)?;
        let (old, rest) = inputs.split_at(outputs.len());
        let (b, keeps, a) = (rest[0][0], rest[1][0] & 1 == 1, &rest[2..]);
        let first_row = machine.warp.index % 4 * 16;
        let a: Vec<f64> = match fragment {
            Some(fragment) => fragment.unpack(a),
            None => (0..16 * k)
                .map(|at| left.element(machine, a[0][0], first_row + at / k, at % k))
                .collect::<Result<_, _>>()?,
        };
        let b = (0..k * n).map(|at| Ok(sign * right.element(machine, b, at % n, at / n)?));
        let b: Vec<f64> = b.collect::<Result<_, _>>()?;
        let mut sums = if keeps { result.unpack(old) } else { vec![0.0; 16 * n] };
        accumulate(&mut sums, &a, &b, shape);
        result.pack(&sums, saturates, outputs)
    }))
}
