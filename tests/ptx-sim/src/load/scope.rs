//! Decodes one function: tracks its nested scopes, and lays out its registers and its frame.

use std::collections::HashMap;

use super::{Function, Module, Slot, Symbol, Symbols, symbols};
use crate::error::Error;
use crate::exec::code::{Action, Op, RESERVED_REGISTERS, Register, Source};
use crate::exec::memory::{DeviceMemory, kernel_parameter_address};
use crate::isa;
use crate::syntax::{self, Statement, Variable};
use crate::types::{Space, Type};

/// What a name stands for.
#[derive(Clone, Copy)]
pub enum Binding {
    Register(Register, Type),
    /// A local variable, or a parameter of a device function or a call.
    Frame(Space, Slot),
    KernelParameter(u64),
    Symbol(Symbol),
}

#[derive(Default)]
struct Block<'a> {
    bindings: HashMap<&'a str, Binding>,
    /// Registers are declared in the thousands, and get a row only when they are used.
    numbered: HashMap<&'a str, (Type, u32)>,
    /// Indices into `Scope::label_positions`. A list of branch targets has several.
    labels: HashMap<&'a str, Vec<usize>>,
    frame_start: usize,
}

pub struct Scope<'a, 'm> {
    symbols: &'m Symbols<'a>,
    module: &'m mut Module,
    function: Function,
    blocks: Vec<Block<'a>>,
    frame_end: usize,
    label_positions: Vec<usize>,
}

pub fn decode<'a>(
    source: &syntax::Function<'a>,
    symbols: &Symbols<'a>,
    module: &mut Module,
    memory: &mut DeviceMemory,
) -> Result<(), Error> {
    let (Some(body), Some(Symbol::Function(index))) = (&source.body, symbols.get(source.name))
    else {
        return Ok(());
    };
    let entry = module.code.len();
    let function = Function {
        name: source.name.into(),
        is_kernel: source.is_kernel,
        bounds: source.bounds,
        entry: Some(entry),
        register_count: RESERVED_REGISTERS,
        frame_alignment: 1,
        ..Function::default()
    };
    let blocks = vec![Block::default()];
    let mut scope =
        Scope { symbols, module, function, blocks, frame_end: 0, label_positions: Vec::new() };
    scope.declare_signature(source);
    for position in 0..body.len() {
        scope.statement(&body[position..], index, memory)?;
    }
    let Scope { function, label_positions, .. } = scope;
    let line = module.code.last().map_or(0, |op| op.line);
    module.code.push(Op::implicit(Action::Return(index), line));
    for op in &mut module.code[entry..] {
        if let Action::Branch { targets, .. } = &mut op.action {
            targets.iter_mut().for_each(|target| *target = label_positions[*target]);
        }
    }
    module.functions[index] = function;
    Ok(())
}

impl<'a> Scope<'a, '_> {
    fn declare_signature(&mut self, source: &syntax::Function<'a>) {
        self.function.results = source.results.iter().map(|it| self.add_to_frame(it)).collect();
        let mut end = 0usize;
        for (index, parameter) in source.parameters.iter().enumerate() {
            let slot = if source.is_kernel {
                let offset = end.next_multiple_of(parameter.alignment);
                end = offset + parameter.size;
                let address = kernel_parameter_address(index, offset);
                self.bind(parameter.name, Binding::KernelParameter(address));
                Slot { offset, size: parameter.size }
            } else {
                self.add_to_frame(parameter)
            };
            self.function.parameters.push(slot);
        }
    }

    /// Handles the first of `statements`.
    fn statement(
        &mut self,
        statements: &[Statement<'a>],
        function: usize,
        memory: &mut DeviceMemory,
    ) -> Result<(), Error> {
        match &statements[0] {
            Statement::Open => self.open(&statements[1..]),
            Statement::Close => self.frame_end = self.blocks.pop().map_or(0, |it| it.frame_start),
            &Statement::Register { name, ty, count: Some(count) } => {
                self.innermost().numbered.insert(name, (ty, count));
            }
            &Statement::Register { name, ty, count: None } => {
                let binding = self.new_register(ty);
                self.bind(name, binding);
            }
            Statement::Variable(variable) => match variable.space {
                Space::Local | Space::Param => _ = self.add_to_frame(variable),
                _ if !variable.initializer.is_empty() => {
                    let message = "variables in a function cannot be initialized".into();
                    return Err(Error::Syntax { line: variable.line, message });
                }
                _ => {
                    let symbol = symbols::allocate(variable, self.module, memory)?;
                    self.bind(variable.name, Binding::Symbol(symbol));
                }
            },
            Statement::Label(name) => {
                let label = self.innermost().labels[name][0];
                self.label_positions[label] = self.module.code.len();
            }
            Statement::BranchTargets { .. } => {}
            Statement::Instruction(instruction) => {
                let (op, follow_up) = isa::decode(instruction, function, self)?;
                self.module.code.push(op);
                self.module.code.extend(follow_up);
            }
        }
        Ok(())
    }

    /// Enters a block. Its labels are visible from its start, so this looks ahead for them.
    fn open(&mut self, statements: &[Statement<'a>]) {
        self.blocks.push(Block { frame_start: self.frame_end, ..Block::default() });
        let (mut depth, mut lists) = (0, Vec::new());
        for statement in statements {
            match statement {
                Statement::Open => depth += 1,
                Statement::Close if depth == 0 => break,
                Statement::Close => depth -= 1,
                Statement::Label(name) if depth == 0 => {
                    let label = self.label_positions.len();
                    self.label_positions.push(0);
                    self.innermost().labels.insert(name, vec![label]);
                }
                Statement::BranchTargets { name, labels } if depth == 0 => {
                    lists.push((name, labels));
                }
                _ => {}
            }
        }
        for (name, labels) in lists {
            let targets: Option<Vec<_>> = labels.iter().map(|it| self.labels(it)).collect();
            self.innermost().labels.extend(targets.map(|targets| (*name, targets.concat())));
        }
    }

    fn innermost(&mut self) -> &mut Block<'a> {
        self.blocks.last_mut().expect("the signature's block is never closed")
    }

    fn bind(&mut self, name: &'a str, binding: Binding) {
        self.innermost().bindings.insert(name, binding);
    }

    fn add_to_frame(&mut self, variable: &Variable<'a>) -> Slot {
        let offset = self.frame_end.next_multiple_of(variable.alignment);
        let slot = Slot { offset, size: variable.size };
        self.frame_end = offset + slot.size;
        self.function.frame_size = self.function.frame_size.max(self.frame_end);
        self.function.frame_alignment = self.function.frame_alignment.max(variable.alignment);
        self.bind(variable.name, Binding::Frame(variable.space, slot));
        slot
    }

    /// A 128-bit register takes two rows, the low half first.
    fn new_register(&mut self, ty: Type) -> Binding {
        let register = Register(self.function.register_count as u32);
        self.function.register_count += ty.bytes().div_ceil(8);
        Binding::Register(register, ty)
    }

    pub fn lookup(&mut self, name: &'a str) -> Option<Binding> {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let number = name[stem.len()..].parse::<u32>().ok();
        for depth in (0..self.blocks.len()).rev() {
            let block = &self.blocks[depth];
            if let Some(&binding) = block.bindings.get(name) {
                return Some(binding);
            }
            if let Some((number, &(ty, count))) = number.zip(block.numbered.get(stem))
                && number < count
            {
                let binding = self.new_register(ty);
                self.blocks[depth].bindings.insert(name, binding);
                return Some(binding);
            }
        }
        self.symbols.get(name).map(Binding::Symbol)
    }

    /// The targets of a branch to `name`, as label indices.
    pub fn labels(&self, name: &str) -> Option<Vec<usize>> {
        self.blocks.iter().rev().find_map(|block| block.labels.get(name)).cloned()
    }

    pub fn in_kernel(&self) -> bool {
        self.function.is_kernel
    }

    pub fn constant(&mut self, value: u64) -> Source {
        Source::Constant(self.module.constant(value))
    }

    pub fn address_of(&mut self, symbol: Symbol) -> Source {
        let address = match symbol {
            Symbol::Memory(_, address) | Symbol::Handle(address) => address,
            Symbol::Function(index) => self.module.take_address(index),
            Symbol::Shared(index) => {
                self.function.shared.insert(index);
                return Source::Constant(self.module.shared[index].constant);
            }
        };
        self.constant(address)
    }

    /// Notes a call, for finding the shared variables of a kernel. `None` is an indirect one.
    pub fn note_call(&mut self, callee: Option<usize>) {
        self.function.calls_indirectly |= callee.is_none();
        self.function.callees.extend(callee);
    }
}
