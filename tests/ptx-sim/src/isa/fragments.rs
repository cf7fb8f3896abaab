//! Matrices that are spread over the registers of a warp, and their loads and stores.

use super::decoder::{Decoded, Decoder};
use super::operands::Place;
use crate::counts::Access;
use crate::error::Fault;
use crate::exec::code::{Action, Address, Register, Row, Source};
use crate::exec::machine::Machine;
use crate::float::Rounding;
use crate::types::{Space, Type, from_bytes, to_bytes};

#[derive(Clone, Copy)]
pub struct Shape {
    pub m: usize,
    pub n: usize,
    pub k: usize,
}

impl Shape {
    /// Takes a modifier such as `.m16n8k16`, with the `.sync.aligned` that goes with it.
    pub fn decode(d: &mut Decoder) -> Decoded<Self> {
        d.ignore(&["sync", "aligned"]);
        let shape = d.take(|modifier| {
            let (m, rest) = modifier.strip_prefix('m')?.split_once('n')?;
            let (n, k) = rest.split_once('k')?;
            Some(Self { m: m.parse().ok()?, n: n.parse().ok()?, k: k.parse().ok()? })
        });
        shape.ok_or_else(|| "it lacks a shape".into())
    }
}

/// Which element of a matrix each part of each register holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// The left factor of `mma` and `wgmma`.
    Left,
    /// The right factor of `mma`.
    Right,
    Accumulator,
    /// That of `wmma`, which PTX leaves open: row after row, lane after lane, repeated if need be.
    Opaque,
}

#[derive(Clone, Copy)]
pub struct Fragment {
    pub layout: Layout,
    pub ty: Type,
    pub rows: usize,
    pub columns: usize,
    registers: usize,
}

/// An element of a matrix, and where it is in the registers.
struct Element {
    register: usize,
    lane: usize,
    shift: u32,
    row: usize,
    column: usize,
}

impl Fragment {
    pub fn new(
        layout: Layout,
        ty: Type,
        [rows, columns]: [usize; 2],
        registers: usize,
    ) -> Decoded<Self> {
        let fragment = Self { layout, ty, rows, columns, registers };
        let held = 32 * registers * fragment.per_register();
        let fits = held == rows * columns || layout == Layout::Opaque && held > rows * columns;
        if fits { Ok(fragment) } else { Err("its fragments are not modelled".into()) }
    }

    fn per_register(self) -> usize {
        (32 / self.ty.bits as usize).max(1)
    }

    fn elements(self) -> impl Iterator<Item = Element> {
        let (packed, bands) = (self.per_register(), self.rows / 8);
        let per_lane = self.registers * packed;
        (0..32 * per_lane).map(move |position| {
            let (lane, index) = (position / per_lane, position % per_lane);
            let (register, part, group, member) =
                (index / packed, index % packed, lane / 4, lane % 4);
            let (row, column) = match self.layout {
                Layout::Left => (
                    group + 8 * (register % bands),
                    (register / bands * 4 + member) * packed + part,
                ),
                Layout::Right => ((register * 4 + member) * packed + part, group),
                Layout::Accumulator => (
                    group + 8 * (index / 2 % bands),
                    index / 2 / bands * 8 + member * 2 + index % 2,
                ),
                Layout::Opaque => (position / self.columns % self.rows, position % self.columns),
            };
            Element { register, lane, shift: part as u32 * self.ty.bits, row, column }
        })
    }

    /// The matrix in `registers`, row after row.
    pub fn unpack(self, registers: &[Row]) -> Vec<f64> {
        let mut matrix = vec![0.0; self.rows * self.columns];
        for it in self.elements() {
            let bits = registers[it.register][it.lane] >> it.shift;
            matrix[it.row * self.columns + it.column] = self.ty.number(bits);
        }
        matrix
    }

    fn fill(
        self,
        registers: &mut [Row],
        mut bits: impl FnMut(&Element) -> Result<u64, Fault>,
    ) -> Result<(), Fault> {
        registers.fill([0; 32]);
        self.elements().try_for_each(|it| {
            registers[it.register][it.lane] |= self.ty.truncate(bits(&it)?) << it.shift;
            Ok(())
        })
    }

    /// Rounds a matrix into `registers`. Integers wrap unless they `saturate`.
    pub fn pack(self, matrix: &[f64], saturate: bool, registers: &mut [Row]) -> Result<(), Fault> {
        self.fill(registers, |it| {
            let value = matrix[it.row * self.columns + it.column];
            Ok(match self.ty.format() {
                Some(format) => format.encode(value, Rounding::Nearest),
                None if saturate => self.ty.saturate(value as i128),
                None => value as i64 as u64,
            })
        })
    }
}

pub fn whole_warp(machine: &Machine) -> Result<(), Fault> {
    match machine.mask {
        u32::MAX => Ok(()),
        _ => Fault::illegal("a matrix operation needs all 32 lanes"),
    }
}

/// The registers of a load or a store, in the order that its operands have.
struct Transfer {
    loads: bool,
    place: Place,
    count: usize,
    /// The address, then what is stored.
    inputs: Vec<Source>,
    outputs: Vec<Register>,
}

impl Transfer {
    fn decode(d: &mut Decoder, loads: bool, space: Space, ty: Type) -> Decoded<Self> {
        let outputs = if loads { d.destination_list()? } else { Vec::new() };
        let place = d.place(space)?;
        let stored = if loads { Vec::new() } else { d.source_list(ty)? };
        let (count, inputs) =
            (outputs.len() + stored.len(), [vec![place.address.base], stored].concat());
        Ok(Self { loads, place, count, inputs, outputs })
    }
}

fn location(place: Place, base: u64, extra: usize) -> (Space, u64) {
    let Address { offset, wrap, .. } = place.address;
    (place.space, base.wrapping_add_signed(offset + extra as i64) & wrap)
}

/// `ldmatrix` and `stmatrix`: each lane names one row of an 8×8 tile of 16-bit elements.
pub fn transfer_tiles(d: &mut Decoder) -> Decoded<Action> {
    d.ignore(&["sync", "aligned", "m8n8", "b16"]);
    let (space, tiles, transposed) = (d.space(), d.count('x'), d.flag("trans"));
    let Transfer { loads, place, count, inputs, outputs } =
        Transfer::decode(d, d.name == "ldmatrix", space, Type::B32)?;
    if count != tiles || tiles > 4 {
        return Err(format!("it needs {tiles} registers"));
    }
    let access = if loads { Access::Load } else { Access::Store };
    Ok(d.collective(None, inputs, outputs, move |machine, inputs, outputs| {
        whole_warp(machine)?;
        outputs.fill([0; 32]);
        for giver in 0..8 * tiles {
            let bytes = machine.access(giver, access, location(place, inputs[0][giver], 0), 16)?;
            for (column, bytes) in bytes.chunks_mut(2).enumerate() {
                let (row, column) =
                    if transposed { (column, giver % 8) } else { (giver % 8, column) };
                let (tile, lane, shift) = (giver / 8, row * 4 + column / 2, column % 2 * 16);
                if loads {
                    outputs[tile][lane] |= from_bytes(bytes) << shift;
                } else {
                    to_bytes(inputs[1 + tile][lane] >> shift, bytes);
                }
            }
        }
        Ok(())
    }))
}

/// `wmma.load` and `wmma.store`.
pub fn transfer_matrix(d: &mut Decoder) -> Decoded<Action> {
    let (loads, Shape { m, n, k }) = (d.one_of(&["load", "store"])? == "load", Shape::decode(d)?);
    let size = match d.one_of(&["a", "b", "c", "d"])? {
        "a" => [m, k],
        "b" => [k, n],
        _ => [m, n],
    };
    let (by_rows, space, ty) = (d.one_of(&["row", "col"])? == "row", d.space(), d.ty()?);
    let Transfer { loads, place, count, mut inputs, outputs } =
        Transfer::decode(d, loads, space, ty)?;
    inputs.push(d.source_or(Type::B32, size[usize::from(by_rows)] as u64)?);
    let fragment = Fragment::new(Layout::Opaque, ty, size, count)?;
    Ok(d.collective(None, inputs, outputs, move |machine, inputs, outputs| {
        whole_warp(machine)?;
        let at = |it: &Element| {
            let (major, minor) = if by_rows { (it.row, it.column) } else { (it.column, it.row) };
            let stride = inputs[inputs.len() - 1][it.lane] as u32 as usize;
            location(place, inputs[0][it.lane], (major * stride + minor) * ty.bytes())
        };
        if loads {
            return fragment.fill(outputs, |it| {
                Ok(from_bytes(machine.access(it.lane, Access::Load, at(it), ty.bytes())?))
            });
        }
        fragment.elements().try_for_each(|it| {
            let bytes = machine.access(it.lane, Access::Store, at(&it), ty.bytes())?;
            to_bytes(inputs[1 + it.register][it.lane] >> it.shift, bytes);
            Ok(())
        })
    }))
}
