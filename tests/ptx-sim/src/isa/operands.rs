//! Resolves operands to registers, constants and addresses.

use super::decoder::{Decoded, Decoder};
use crate::exec::code::{Address, FRAME, Predicate, Register, SINK, Source};
use crate::exec::machine::Machine;
use crate::exec::special;
use crate::load::{Binding, Symbol};
use crate::syntax::Operand;
use crate::types::{Space, Type, low_bits};

/// A memory operand.
#[derive(Clone, Copy)]
pub struct Place {
    pub space: Space,
    pub address: Address,
}

/// The elements of a vector operand, or a scalar as the only one.
pub fn elements<'o, 'a>(operand: &'o Operand<'a>) -> &'o [Operand<'a>] {
    match operand {
        Operand::List(elements) => elements,
        scalar => std::slice::from_ref(scalar),
    }
}

impl<'d, 'a> Decoder<'d, 'a, '_> {
    pub fn binding(&mut self, name: &'a str) -> Decoded<Binding> {
        self.scope.lookup(name).ok_or_else(|| format!("`{name}` is not defined"))
    }

    pub fn register_of(&mut self, operand: &Operand<'a>) -> Decoded<Register> {
        match *operand {
            Operand::Name("_", 0) => Ok(SINK),
            Operand::Name(name, 0) => match self.binding(name)? {
                Binding::Register(register, _) => Ok(register),
                _ => Err(format!("`{name}` is not a register")),
            },
            _ => Err(format!("{operand:?} is not a register")),
        }
    }

    pub fn source_of(&mut self, operand: &Operand<'a>, ty: Type) -> Decoded<Source> {
        if let Some(value) = operand.literal(ty) {
            return Ok(self.scope.constant(value));
        }
        let Operand::Name(name, 0) = *operand else {
            return Err(format!("{operand:?} is not a value"));
        };
        match self.binding(name) {
            Ok(Binding::Register(register, _)) => Ok(Source::Register(register)),
            Ok(Binding::Symbol(symbol)) => Ok(self.scope.address_of(symbol)),
            Ok(_) => Err(format!("`{name}` is not a value")),
            Err(undefined) => special::index(name).map(Source::Special).ok_or(undefined),
        }
    }

    pub fn predicate_of(&mut self, operand: &Operand<'a>) -> Decoded<Predicate> {
        let (operand, negated) = match operand {
            Operand::Not(inner) => (&**inner, true),
            plain => (plain, false),
        };
        Ok(Predicate { source: self.source_of(operand, Type::PRED)?, negated })
    }

    /// The address that a register holds or a variable has, and the variable's space.
    pub fn address_of(&mut self, operand: &Operand<'a>) -> Decoded<(Address, Option<Space>)> {
        let at = |base, offset| Address { base, offset, wrap: u64::MAX };
        let Operand::Name(name, offset) = *operand else {
            return Ok((at(self.source_of(operand, Type::B64)?, 0), None));
        };
        Ok(match self.binding(name)? {
            Binding::Register(register, ty) => {
                let base = Source::Register(register);
                (Address { base, offset, wrap: low_bits(ty.bits) }, None)
            }
            Binding::Frame(_, slot) => {
                (at(Source::Register(FRAME), slot.offset as i64 + offset), Some(Space::Local))
            }
            Binding::KernelParameter(address) => {
                (at(self.scope.constant(address), offset), Some(Space::Param))
            }
            Binding::Symbol(symbol) => {
                let space = match symbol {
                    Symbol::Memory(space, _) => Some(space),
                    Symbol::Shared(_) => Some(Space::Shared),
                    Symbol::Function(_) | Symbol::Handle(_) => None,
                };
                (at(self.scope.address_of(symbol), offset), space)
            }
        })
    }

    pub fn destination(&mut self) -> Decoded<Register> {
        let operand = self.operand()?;
        self.register_of(operand)
    }

    /// `a|b`, or `a` alone.
    pub fn destination_pair(&mut self) -> Decoded<[Register; 2]> {
        match self.operand()? {
            Operand::Pair(pair) => Ok([self.register_of(&pair[0])?, self.register_of(&pair[1])?]),
            single => Ok([self.register_of(single)?, SINK]),
        }
    }

    pub fn destination_list(&mut self) -> Decoded<Vec<Register>> {
        elements(self.operand()?).iter().map(|element| self.register_of(element)).collect()
    }

    pub fn source(&mut self, ty: Type) -> Decoded<Source> {
        let operand = self.operand()?;
        self.source_of(operand, ty)
    }

    pub fn source_or(&mut self, ty: Type, default: u64) -> Decoded<Source> {
        if self.has_operand() { self.source(ty) } else { Ok(self.scope.constant(default)) }
    }

    pub fn sources<const N: usize>(&mut self, ty: Type) -> Decoded<[Source; N]> {
        let mut sources = [Source::Register(SINK); N];
        for source in &mut sources {
            *source = self.source(ty)?;
        }
        Ok(sources)
    }

    pub fn source_list(&mut self, ty: Type) -> Decoded<Vec<Source>> {
        elements(self.operand()?).iter().map(|element| self.source_of(element, ty)).collect()
    }

    pub fn predicate(&mut self) -> Decoded<Predicate> {
        let operand = self.operand()?;
        self.predicate_of(operand)
    }

    pub fn immediate(&mut self) -> Decoded<i64> {
        match *self.operand()? {
            Operand::Integer(value) => Ok(value),
            ref other => Err(format!("{other:?} is not a constant")),
        }
    }

    /// `[address]`, for an instruction that names `space`.
    pub fn place(&mut self, space: Space) -> Decoded<Place> {
        let operand = self.operand()?;
        self.place_of(operand, space)
    }

    pub fn place_of(&mut self, operand: &Operand<'a>, space: Space) -> Decoded<Place> {
        let Operand::Address(parts) = operand else { return Err("it needs an address".into()) };
        let [inner] = parts.as_slice() else { return Err("its address is malformed".into()) };
        let (address, home) = self.address_of(inner)?;
        let of_function = !self.scope.in_kernel() && !self.opcode().contains("::entry");
        let space = match (space, home) {
            // Taking the address of a device function's parameter puts it in local memory.
            (Space::Param, None) if of_function => Space::Local,
            (_, None) | (Space::Cluster, Some(Space::Shared)) => space,
            // The parameters of device functions and calls are in the frame.
            (Space::Generic, Some(home)) | (Space::Param, Some(home @ Space::Local)) => home,
            (_, Some(home)) if home == space => home,
            (_, Some(home)) => return Err(format!("its variable is in {home} memory")),
        };
        Ok(Place { space, address })
    }

    /// `[handle, {coordinates}]`, with a sampler between the two if there is one.
    pub fn handles_and_coordinates(&mut self, ty: Type) -> Decoded<(Vec<Source>, Vec<Source>)> {
        let Operand::Address(parts) = self.operand()? else {
            return Err("it needs a handle".into());
        };
        let (mut handles, mut coordinates) = (Vec::new(), Vec::new());
        for part in parts {
            match part {
                Operand::List(list) => {
                    coordinates =
                        list.iter().map(|it| self.source_of(it, ty)).collect::<Decoded<_>>()?;
                }
                handle => handles.push(self.source_of(handle, Type::B64)?),
            }
        }
        if handles.is_empty() {
            Err("it needs a handle".into())
        } else {
            Ok((handles, coordinates))
        }
    }
}

/// Spreads 128-bit registers over their two rows. Returns the rows and the bytes of each.
pub fn destination_rows(registers: Vec<Register>, ty: Type) -> (Vec<Register>, usize) {
    let halves = |it: Register| [it, if it == SINK { it } else { Register(it.0 + 1) }];
    match ty.bits {
        128 => (registers.into_iter().flat_map(halves).collect(), 8),
        _ => (registers, ty.bytes()),
    }
}

/// As [`destination_rows`].
pub fn source_rows(sources: Vec<Source>, ty: Type) -> Decoded<(Vec<Source>, usize)> {
    if ty.bits != 128 {
        return Ok((sources, ty.bytes()));
    }
    let registers = sources.into_iter().map(|source| match source {
        Source::Register(register) => Ok(register),
        _ => Err("a 128-bit operand must be a register".into()),
    });
    let (rows, size) = destination_rows(registers.collect::<Decoded<_>>()?, ty);
    Ok((rows.into_iter().map(Source::Register).collect(), size))
}

impl Place {
    #[inline]
    pub fn at(self, machine: &Machine, lane: usize) -> (Space, u64) {
        (self.space, machine.address(self.address, lane))
    }
}
