//! `mma.sync` and `wmma.mma`. PTX leaves the order of the sum open; here it is rounded once.

use super::decoder::{Decoded, Decoder};
use super::fragments::{Fragment, Layout, Shape, whole_warp};
use crate::exec::code::Action;
use crate::float::Format;
use crate::types::{Kind, Type};

/// Adds the product of `a` and `b` to `sums`. All three are stored row after row.
pub fn accumulate(sums: &mut [f64], a: &[f64], b: &[f64], Shape { n, k, .. }: Shape) {
    for (sums, a) in sums.chunks_mut(n).zip(a.chunks(k)) {
        for (a, b) in a.iter().zip(b.chunks(n)) {
            sums.iter_mut().zip(b).for_each(|(sum, b)| *sum += a * b);
        }
    }
}

pub fn multiply(d: &mut Decoder) -> Decoded<Action> {
    let shape @ Shape { m, n, k } = Shape::decode(d)?;
    d.ignore(&["mma", "row", "col", "rn"]);
    let saturates = d.flag("satfinite");
    let half = Type::scalar(Kind::Float(Format::F16), 16);
    let types: Vec<Type> = std::iter::from_fn(|| d.ty().ok()).collect();
    let [result, left, right, addend] = match *types {
        [result, addend] => [result, half, half, addend],
        [result, left, right, addend] => [result, left, right, addend],
        _ => return Err("its types are not modelled".into()),
    };
    let layout = |fixed| if d.name == "wmma" { Layout::Opaque } else { fixed };
    let [of_left, of_right, of_sum] =
        [Layout::Left, Layout::Right, Layout::Accumulator].map(layout);
    let outputs = d.destination_list()?;
    let (a, b, c) = (d.source_list(left)?, d.source_list(right)?, d.source_list(addend)?);
    let left = Fragment::new(of_left, left, [m, k], a.len())?;
    let right = Fragment::new(of_right, right, [k, n], b.len())?;
    let addend = Fragment::new(of_sum, addend, [m, n], c.len())?;
    let result = Fragment::new(of_sum, result, [m, n], outputs.len())?;
    let (b_start, c_start) = (a.len(), a.len() + b.len());
    Ok(d.collective(None, [a, b, c].concat(), outputs, move |machine, inputs, outputs| {
        whole_warp(machine)?;
        let mut sums = addend.unpack(&inputs[c_start..]);
        accumulate(&mut sums, &left.unpack(inputs), &right.unpack(&inputs[b_start..]), shape);
        result.pack(&sums, saturates, outputs)
    }))
}
