//! Takes an opcode's modifiers one by one. Any that is left over makes the instruction unknown.

use crate::error::Fault;
use crate::exec::code::{Action, Class, Collective, Register, Row, Source, lanes};
use crate::exec::machine::Machine;
use crate::load::Scope;
use crate::syntax::{Instruction, Operand};
use crate::types::{Space, Type};

/// The error says why the instruction cannot be executed.
pub type Decoded<T> = Result<T, String>;

pub struct Decoder<'d, 'a, 'm> {
    /// The opcode without its modifiers.
    pub name: &'a str,
    pub function: usize,
    pub scope: &'d mut Scope<'a, 'm>,
    pub class: Class,
    pub follow_up: Option<Action>,
    pub instruction: &'d Instruction<'a>,
    modifiers: Vec<&'a str>,
    operands_used: usize,
}

impl<'d, 'a, 'm> Decoder<'d, 'a, 'm> {
    pub fn new(
        instruction: &'d Instruction<'a>,
        function: usize,
        scope: &'d mut Scope<'a, 'm>,
    ) -> Self {
        let mut modifiers: Vec<_> = instruction.opcode.split('.').collect();
        let (name, class) = (modifiers.remove(0), Class::Plain);
        Self {
            name,
            function,
            scope,
            class,
            follow_up: None,
            instruction,
            modifiers,
            operands_used: 0,
        }
    }

    pub fn finish(&self) -> Decoded<()> {
        match self.modifiers.first() {
            Some(modifier) => Err(format!("`.{modifier}` is not modelled")),
            None if self.has_operand() => Err("it has too many operands".into()),
            None => Ok(()),
        }
    }

    pub fn opcode(&self) -> &'a str {
        self.instruction.opcode
    }

    /// Those not yet taken.
    pub fn modifiers(&self) -> impl Iterator<Item = &'a str> {
        self.modifiers.iter().copied()
    }

    /// Takes the first modifier that `parse` makes something of.
    pub fn take<T>(&mut self, parse: impl Fn(&'a str) -> Option<T>) -> Option<T> {
        let (index, value) =
            self.modifiers().enumerate().find_map(|(i, it)| Some((i, parse(it)?)))?;
        self.modifiers.remove(index);
        Some(value)
    }

    pub fn any_of(&mut self, choices: &[&str]) -> Option<&'a str> {
        self.take(|modifier| choices.contains(&modifier).then_some(modifier))
    }

    pub fn one_of(&mut self, choices: &[&str]) -> Decoded<&'a str> {
        self.any_of(choices).ok_or_else(|| format!("it needs one of {choices:?}"))
    }

    pub fn flag(&mut self, name: &str) -> bool {
        self.any_of(&[name]).is_some()
    }

    /// Drops modifiers that make no difference in the simulator.
    pub fn ignore(&mut self, names: &[&str]) {
        self.modifiers.retain(|modifier| !names.contains(modifier));
    }

    pub fn ignore_the_rest(&mut self) {
        self.modifiers.clear();
        self.operands_used = self.instruction.operands.len();
    }

    pub fn ty(&mut self) -> Decoded<Type> {
        self.take(Type::parse).ok_or_else(|| "it lacks a type that is modelled".into())
    }

    pub fn space(&mut self) -> Space {
        self.take(Space::parse).unwrap_or(Space::Generic)
    }

    /// The count in a modifier such as `.v4` or `.x2`; 1 without one.
    pub fn count(&mut self, prefix: char) -> usize {
        self.take(|modifier| modifier.strip_prefix(prefix)?.parse().ok()).unwrap_or(1)
    }

    /// Drops the ordering and the scope, and says whether there was an ordering. Memory is
    /// sequentially consistent here, which satisfies them all.
    pub fn ordering(&mut self) -> bool {
        self.ignore(&["weak", "cta", "cluster", "gpu", "sys", "mmio"]);
        self.any_of(&["volatile", "relaxed", "acquire", "release", "acq_rel"]).is_some()
    }

    /// Drops cache hints, and the last operand if it is a cache policy.
    pub fn cache_hints(&mut self) -> Decoded<()> {
        if self.flag("L2::cache_hint") {
            self.operand()?;
        }
        self.ignore(&["nc", "ca", "cg", "cs", "lu", "cv", "wb", "wt"]);
        self.modifiers.retain(|it| !it.starts_with("L1::") && !it.starts_with("L2::"));
        Ok(())
    }

    pub fn has_operand(&self) -> bool {
        self.peek().is_some()
    }

    pub fn operands_left(&self) -> usize {
        self.instruction.operands.len() - self.operands_used
    }

    pub fn peek(&self) -> Option<&'d Operand<'a>> {
        self.instruction.operands.get(self.operands_used)
    }

    /// Takes the next operand.
    pub fn operand(&mut self) -> Decoded<&'d Operand<'a>> {
        let operand = self.peek().ok_or("it has too few operands")?;
        self.operands_used += 1;
        Ok(operand)
    }

    /// An instruction whose operands are a result and its `N` inputs, all of type `ty`.
    pub fn map<const N: usize>(
        &mut self,
        ty: Type,
        operation: impl Fn([u64; N]) -> u64 + Send + Sync + 'static,
    ) -> Decoded<Action> {
        Ok(lanewise(self.destination()?, self.sources(ty)?, operation))
    }

    /// An operation of the lanes in `members`, or an aligned one of the whole warp.
    pub fn collective(
        &mut self,
        members: Option<Source>,
        inputs: Vec<Source>,
        outputs: Vec<Register>,
        exchange: impl Fn(&mut Machine, &[Row], &mut [Row]) -> Result<(), Fault> + Send + Sync + 'static,
    ) -> Action {
        Action::Collective(Box::new(Collective {
            kind: self.opcode().into(),
            aligned: members.is_none(),
            members: members.unwrap_or_else(|| self.scope.constant(u32::MAX.into())),
            inputs,
            outputs,
            exchange: Box::new(exchange),
        }))
    }
}

/// Computes a register from others, in each lane.
pub fn lanewise<const N: usize>(
    destination: Register,
    sources: [Source; N],
    operation: impl Fn([u64; N]) -> u64 + Send + Sync + 'static,
) -> Action {
    Action::Step(Box::new(move |machine| {
        let (rows, mut results) = (sources.map(|source| machine.row(source)), [0; 32]);
        for lane in lanes(machine.mask) {
            results[lane] = operation(std::array::from_fn(|index| rows[index][lane]));
        }
        machine.set_row(destination, &results);
        Ok(())
    }))
}

/// An action that each active lane carries out in turn.
pub fn per_lane(
    step: impl Fn(&mut Machine, usize) -> Result<(), Fault> + Send + Sync + 'static,
) -> Action {
    Action::Step(Box::new(move |machine| machine.each_lane(&step)))
}

pub fn nothing() -> Action {
    Action::Step(Box::new(|_| Ok(())))
}
