//! Writes the initial values of global and constant variables.

use super::{Module, Symbol, Symbols};
use crate::error::Error;
use crate::exec::memory::{DeviceMemory, to_generic};
use crate::syntax::{Operand, Variable};
use crate::types::{Type, to_bytes};

pub fn write(
    variable: &Variable,
    symbols: &Symbols,
    module: &mut Module,
    memory: &mut DeviceMemory,
) -> Result<(), Error> {
    let Some(Symbol::Memory(space, address)) = symbols.get(variable.name) else { return Ok(()) };
    let bytes = memory.for_host(to_generic(space, address), variable.size)?;
    let ty = variable.element;
    for (operand, element) in variable.initializer.iter().zip(bytes.chunks_mut(ty.bytes())) {
        let value = evaluate(operand, ty, symbols, module).ok_or_else(|| Error::Syntax {
            line: variable.line,
            message: format!("`{}` cannot be initialized with {operand:?}", variable.name),
        })?;
        to_bytes(value, &mut element[..ty.bytes().min(8)]);
    }
    Ok(())
}

fn evaluate(operand: &Operand, ty: Type, symbols: &Symbols, module: &mut Module) -> Option<u64> {
    match *operand {
        Operand::Masked(mask, ref whole) => {
            let whole = evaluate(whole, Type::B64, symbols, module)?;
            (whole & mask).checked_shr(mask.trailing_zeros())
        }
        Operand::Name(name, offset) | Operand::Generic(name, offset) if ty.bits >= 32 => {
            let address = match (symbols.get(name)?, operand) {
                (Symbol::Memory(space, address), Operand::Generic(..)) => {
                    to_generic(space, address)
                }
                (Symbol::Memory(_, address) | Symbol::Handle(address), _) => address,
                (Symbol::Function(index), _) => module.take_address(index),
                (Symbol::Shared(_), _) => return None,
            };
            Some(address.wrapping_add_signed(offset))
        }
        _ => operand.literal(ty),
    }
}
