//! Links parsed units into a module: gives symbols their addresses, and decodes the functions.

mod initializer;
mod scope;
mod symbols;

use std::collections::{BTreeSet, HashMap};

pub use scope::{Binding, Scope};
pub use symbols::Symbol;

use crate::device::Variable;
use crate::error::Error;
use crate::exec::code::{Op, Row};
use crate::exec::memory::DeviceMemory;
use crate::syntax::{self, Bounds};
use symbols::Symbols;

/// Function pointers count up from here, clear of all memory.
const FIRST_FUNCTION_ADDRESS: u64 = 0x10_0000_0000;
const FUNCTION_SPACING: u64 = 16;

#[derive(Default)]
pub struct Module {
    /// The instructions of all functions.
    pub code: Vec<Op>,
    pub functions: Vec<Function>,
    /// Each constant operand, repeated for every lane.
    pub constants: Vec<Row>,
    pub shared: Vec<SharedVariable>,
    pub variables: HashMap<String, Variable>,
    /// The functions that an indirect call may reach.
    address_taken: BTreeSet<usize>,
    constant_indices: HashMap<u64, u32>,
}

#[derive(Default)]
pub struct Function {
    pub name: String,
    pub is_kernel: bool,
    pub bounds: Bounds,
    /// `None` for a declaration.
    pub entry: Option<usize>,
    pub register_count: usize,
    /// Local variables, and the parameters of the function and its calls.
    pub frame_size: usize,
    pub frame_alignment: usize,
    /// In the frame; a kernel's are in the launch's parameter bytes.
    pub parameters: Vec<Slot>,
    pub results: Vec<Slot>,
    callees: BTreeSet<usize>,
    calls_indirectly: bool,
    shared: BTreeSet<usize>,
}

#[derive(Clone, Copy)]
pub struct Slot {
    pub offset: usize,
    pub size: usize,
}

pub struct SharedVariable {
    /// `None` for dynamic shared memory.
    pub size: Option<usize>,
    pub alignment: usize,
    /// The constant that holds its address, which each launch assigns anew.
    pub constant: u32,
}

pub fn link(texts: &[&str], memory: &mut DeviceMemory) -> Result<Module, Error> {
    let units = texts.iter().map(|text| syntax::parse(text)).collect::<Result<Vec<_>, _>>()?;
    let mut module = Module::default();
    let tables = symbols::resolve(&units, &mut module, memory)?;
    for (unit, symbols) in units.iter().zip(&tables) {
        for variable in unit.variables.iter().filter(|it| symbols.defines(it.name)) {
            initializer::write(variable, symbols, &mut module, memory)?;
        }
        for function in unit.functions.iter().filter(|it| symbols.defines(it.name)) {
            scope::decode(function, symbols, &mut module, memory)?;
        }
    }
    Ok(module)
}

impl Module {
    pub fn kernel(&self, name: &str) -> Result<usize, Error> {
        let found = self.functions.iter().position(|it| it.is_kernel && it.name == name);
        found.ok_or_else(|| Error::NotFound(name.into()))
    }

    pub fn function_at(&self, address: u64) -> Option<usize> {
        let offset = address.checked_sub(FIRST_FUNCTION_ADDRESS)?;
        let index = (offset / FUNCTION_SPACING) as usize;
        (offset.is_multiple_of(FUNCTION_SPACING) && index < self.functions.len()).then_some(index)
    }

    /// The shared variables of every function that `kernel` may reach.
    pub fn shared_variables_of(&self, kernel: usize) -> BTreeSet<usize> {
        let (mut reached, mut pending) = (BTreeSet::new(), vec![kernel]);
        while let Some(index) = pending.pop() {
            let function = &self.functions[index];
            if reached.insert(index) {
                pending.extend(&function.callees);
                pending.extend(self.address_taken.iter().filter(|_| function.calls_indirectly));
            }
        }
        reached.iter().flat_map(|&index| &self.functions[index].shared).copied().collect()
    }

    fn take_address(&mut self, function: usize) -> u64 {
        self.address_taken.insert(function);
        FIRST_FUNCTION_ADDRESS + function as u64 * FUNCTION_SPACING
    }

    fn constant(&mut self, value: u64) -> u32 {
        *self.constant_indices.entry(value).or_insert_with(|| {
            self.constants.push([value; 32]);
            self.constants.len() as u32 - 1
        })
    }
}
