//! Decides which definition each module-level name stands for, and allocates it.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::{Function, Module, SharedVariable};
use crate::device;
use crate::error::Error;
use crate::exec::memory::{DeviceMemory, to_generic};
use crate::syntax::{Linkage, Unit, Variable};
use crate::types::Space;

#[derive(Clone, Copy)]
pub enum Symbol {
    /// A global or constant variable, at an address in its space.
    Memory(Space, u64),
    Shared(usize),
    Function(usize),
    /// A texture, surface or sampler reference.
    Handle(u64),
}

/// The names that one unit sees.
#[derive(Default)]
pub struct Symbols<'a> {
    by_name: HashMap<&'a str, Symbol>,
    defined_here: HashSet<&'a str>,
}

impl Symbols<'_> {
    pub fn get(&self, name: &str) -> Option<Symbol> {
        self.by_name.get(name).copied()
    }

    /// False for a weak definition that lost to another unit's.
    pub fn defines(&self, name: &str) -> bool {
        self.defined_here.contains(name)
    }
}

/// What a unit defines: the name, its linkage, and the variable unless it is a function.
fn definitions<'u, 'a>(
    unit: &'u Unit<'a>,
) -> impl Iterator<Item = (&'a str, Linkage, Option<&'u Variable<'a>>)> {
    let variables = unit.variables.iter().filter(|it| it.linkage != Linkage::Extern);
    let functions = unit.functions.iter().filter(|it| it.body.is_some());
    let variables = variables.map(|it| (it.name, it.linkage, Some(it)));
    variables.chain(functions.map(|it| (it.name, it.linkage, None)))
}

pub fn resolve<'a>(
    units: &[Unit<'a>],
    module: &mut Module,
    memory: &mut DeviceMemory,
) -> Result<Vec<Symbols<'a>>, Error> {
    let mut owners: HashMap<&str, (Linkage, usize)> = HashMap::new();
    for (index, unit) in units.iter().enumerate() {
        for (name, linkage, _) in definitions(unit).filter(|it| it.1 != Linkage::Private) {
            let owner = owners.entry(name).or_insert((linkage, index));
            if linkage > owner.0 {
                *owner = (linkage, index);
            }
        }
    }

    let (mut tables, mut exported) = (Vec::new(), HashMap::new());
    for (index, unit) in units.iter().enumerate() {
        let mut table = Symbols::default();
        for (name, linkage, variable) in definitions(unit) {
            if linkage != Linkage::Private && owners[name].1 != index {
                continue;
            }
            let symbol = match variable {
                Some(variable) => allocate(variable, module, memory)?,
                None => declare(name, module),
            };
            table.by_name.insert(name, symbol);
            table.defined_here.insert(name);
            if linkage != Linkage::Private {
                exported.insert(name, symbol);
            }
        }
        for &(alias, target) in &unit.aliases {
            let symbol = table.get(target).ok_or_else(|| Error::NotFound(target.into()))?;
            table.by_name.insert(alias, symbol);
            exported.entry(alias).or_insert(symbol);
        }
        tables.push(table);
    }

    for (unit, table) in units.iter().zip(&mut tables) {
        for name in unit.functions.iter().map(|function| function.name) {
            let import = || exported.get(name).copied().unwrap_or_else(|| declare(name, module));
            table.by_name.entry(name).or_insert_with(import);
        }
        for variable in &unit.variables {
            let symbol = match table.get(variable.name).or(exported.get(variable.name).copied()) {
                Some(symbol) => symbol,
                None if variable.space == Space::Shared => allocate(variable, module, memory)?,
                // Using it is an error.
                None => continue,
            };
            table.by_name.insert(variable.name, symbol);
        }
    }
    Ok(tables)
}

fn declare(name: &str, module: &mut Module) -> Symbol {
    module.functions.push(Function { name: name.into(), ..Function::default() });
    Symbol::Function(module.functions.len() - 1)
}

pub fn allocate(
    variable: &Variable,
    module: &mut Module,
    memory: &mut DeviceMemory,
) -> Result<Symbol, Error> {
    let &Variable { name, line, space, size, alignment, .. } = variable;
    let region = match space {
        _ if variable.opaque => {
            return Ok(Symbol::Handle(BuildHasherDefault::<DefaultHasher>::new().hash_one(name)));
        }
        Space::Shared if variable.initializer.is_empty() => {
            let size = (variable.linkage != Linkage::Extern).then_some(size);
            let constant = module.constants.len() as u32;
            module.constants.push([0; 32]);
            module.shared.push(SharedVariable { size, alignment, constant });
            return Ok(Symbol::Shared(module.shared.len() - 1));
        }
        Space::Global => &mut memory.global,
        Space::Const => &mut memory.constant,
        _ => {
            let message = format!("`{name}` cannot be defined like this in {space} memory");
            return Err(Error::Syntax { line, message });
        }
    };
    let address = region.add(vec![0; size], alignment);
    let for_host = device::Variable { address: to_generic(space, address), size };
    module.variables.entry(name.into()).or_insert(for_host);
    Ok(Symbol::Memory(space, address))
}
