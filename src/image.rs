//! A constant as it lies in memory: bytes, and the addresses that a loader fills in.

use crate::llvm::{Global, Module, Opcode, TypeKind, Value};
use crate::target::space;

/// PTX spells out each byte up to the last that is not zero, at up to five characters a byte.
pub const MOST_BYTES: u64 = 256 << 20;

#[derive(Default)]
pub struct Image<'c> {
    /// What follows them is zero.
    pub bytes: Vec<u8>,
    /// By offset, in order.
    pub addresses: Vec<(u64, Address<'c>)>,
}

/// The low `bytes` bytes of a symbol's address plus a number.
#[derive(Clone, Copy)]
pub struct Address<'c> {
    pub symbol: Global<'c>,
    /// The address is generic, not one in the symbol's own space.
    pub generic: bool,
    pub addend: i64,
    pub bytes: u64,
}

pub enum Problem<'c> {
    Inexpressible(Value<'c>),
    TooLarge,
}

enum Scalar<'c> {
    Number(i64),
    Address(Address<'c>),
}

impl<'c> Image<'c> {
    pub fn of(module: &Module<'c>, constant: Value<'c>) -> Result<Self, Problem<'c>> {
        let mut image = Self::default();
        image.place(module, constant, 0)?;
        image
            .bytes
            .truncate(image.bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1));
        Ok(image)
    }

    /// Where the last byte that must be spelled out ends.
    pub fn end(&self) -> u64 {
        self.addresses
            .last()
            .map_or(0, |(offset, address)| offset + address.bytes)
            .max(self.bytes.len() as u64)
    }

    fn room(&mut self, offset: u64, size: usize) -> Result<&mut [u8], Problem<'c>> {
        let end = offset
            .checked_add(size as u64)
            .filter(|&end| end <= MOST_BYTES)
            .ok_or(Problem::TooLarge)?;
        self.bytes.resize(self.bytes.len().max(end as usize), 0);
        Ok(&mut self.bytes[offset as usize..end as usize])
    }

    fn place(
        &mut self,
        module: &Module<'c>,
        constant: Value<'c>,
        offset: u64,
    ) -> Result<(), Problem<'c>> {
        if constant.is_zero() || constant.is_undefined() {
            return Ok(());
        }
        let (ty, layout) = (constant.ty(), module.layout());
        let inexpressible = || Problem::Inexpressible(constant);
        let is_dense =
            !ty.is(TypeKind::Array) || layout.size(ty.member(0)) * 8 == layout.bits(ty.member(0));
        if let Some(data) = constant.data().filter(|_| is_dense) {
            self.room(offset, data.len())?.copy_from_slice(&data);
            return Ok(());
        }
        if ty.is_aggregate() || ty.is(TypeKind::Vector) {
            let lane_bits = ty.lanes().map(|_| layout.bits(ty.scalar()));
            for index in 0..ty.member_count() {
                let member = constant.member(index as u32).ok_or_else(inexpressible)?;
                match lane_bits {
                    None => self.place(module, member, offset + layout.member_offset(ty, index))?,
                    Some(bits) if bits % 8 == 0 => {
                        self.place(module, member, offset + index * bits / 8)?
                    }
                    Some(bits) => self.place_bits(member, offset * 8 + index * bits, bits)?,
                }
            }
            return Ok(());
        }
        let size = layout.store_size(ty) as usize;
        match evaluate(module, constant).ok_or_else(inexpressible)? {
            Scalar::Number(number) => {
                self.room(offset, size.min(8))?
                    .copy_from_slice(&number.to_le_bytes()[..size.min(8)]);
            }
            Scalar::Address(address) => {
                let is_loadable = match address.symbol.as_function() {
                    Some(_) => address.addend == 0,
                    None => matches!(address.symbol.space(), space::GLOBAL | space::CONSTANT),
                };
                self.room(offset, 1)?;
                self.addresses
                    .push((offset, is_loadable.then_some(address).ok_or_else(inexpressible)?));
            }
        }
        Ok(())
    }

    /// Lanes that are no whole number of bytes are packed, from the lowest bit on.
    fn place_bits(
        &mut self,
        lane: Value<'c>,
        first_bit: u64,
        bits: u64,
    ) -> Result<(), Problem<'c>> {
        if lane.is_undefined() {
            return Ok(());
        }
        let data = lane.data().ok_or(Problem::Inexpressible(lane))?;
        for bit in (0..bits).filter(|bit| data[*bit as usize / 8] >> (bit % 8) & 1 == 1) {
            let at = first_bit + bit;
            self.room(at / 8, 1)?[0] |= 1 << (at % 8);
        }
        Ok(())
    }
}

fn evaluate<'c>(module: &Module<'c>, constant: Value<'c>) -> Option<Scalar<'c>> {
    use Scalar::{Address as At, Number};
    let bits = module.layout().bits(constant.ty());
    if let Some(symbol) = constant.as_global() {
        return Some(At(Address { symbol, generic: false, addend: 0, bytes: bits / 8 }));
    }
    let Some(opcode) = constant.expression() else {
        return if constant.is_zero() { Some(Number(0)) } else { constant.as_int().map(Number) };
    };
    let operand = |index| {
        Some(constant.operand(index))
            .filter(|value| value.ty().lanes().is_none())
            .and_then(|value| evaluate(module, value))
    };
    let plus = |scalar, added: i64| match scalar {
        Number(number) => (bits <= 64).then(|| Number(number.wrapping_add(added))),
        // A sum commutes with cutting an address short, but not with widening it again.
        At(address) => (address.bytes * 8 == bits)
            .then(|| At(Address { addend: address.addend.wrapping_add(added), ..address })),
    };
    match (opcode, operand(0)?) {
        (Opcode::GetElementPtr, base) => plus(base, constant.constant_offset(module)?),
        (Opcode::Add, Number(number)) => plus(operand(1)?, number),
        (Opcode::Add | Opcode::Sub, left) => match (left, operand(1)?) {
            (left, Number(number)) => {
                plus(left, if opcode == Opcode::Add { number } else { number.wrapping_neg() })
            }
            (At(left), At(right))
                if opcode == Opcode::Sub
                    && (left.symbol, left.generic) == (right.symbol, right.generic) =>
            {
                (left.bytes * 8 == bits && right.bytes == left.bytes)
                    .then(|| Number(left.addend.wrapping_sub(right.addend)))
            }
            _ => None,
        },
        (Opcode::AddrSpaceCast, At(address)) => {
            let to = constant.ty().address_space()?;
            let generic = to == space::GENERIC && address.symbol.as_variable().is_some();
            (generic
                || to == address.symbol.space()
                || to == space::GLOBAL && address.symbol.as_function().is_some())
            .then_some(At(Address { generic, bytes: bits / 8, ..address }))
        }
        // Global memory has the same addresses in both spaces.
        (Opcode::AddrSpaceCast, number) => {
            let spaces =
                [constant.ty().address_space()?, constant.operand(0).ty().address_space()?];
            spaces.iter().all(|&space| space <= space::GLOBAL).then_some(number)
        }
        (
            Opcode::PtrToInt
            | Opcode::PtrToAddr
            | Opcode::IntToPtr
            | Opcode::Trunc
            | Opcode::BitCast,
            scalar,
        ) => {
            let kept = bits.min(module.layout().bits(constant.operand(0).ty()));
            match scalar {
                Number(number) if kept < 64 => Some(Number(number & ((1 << kept) - 1))),
                Number(number) => Some(Number(number)),
                At(address) => kept
                    .is_multiple_of(8)
                    .then(|| At(Address { bytes: address.bytes.min(kept / 8), ..address })),
            }
        }
        _ => None,
    }
}
