//! Structs as values, in two forms that LLVM takes quadratic time over.

use crate::llvm::{Block, Builder, Function, Instruction, Opcode, Ordering, Type, TypeKind, Value};

/// Pairs are cheap as they are, and the optimiser knows their patterns.
const FEWEST_FIELDS: u64 = 4;

/// Triton carries a loop's accumulators in one struct. For each field that is taken from such a
/// phi, instruction selection copies all of them. So each field gets its own.
pub fn split_phis<'c>(b: &Builder<'_, 'c>, function: Function<'c>) {
    let phis = function.blocks().flat_map(Block::phis);
    let is_wide = |phi: &Instruction| {
        phi.ty().is(TypeKind::Struct) && phi.ty().member_count() >= FEWEST_FIELDS
    };
    phis.filter(is_wide).collect::<Vec<_>>().into_iter().for_each(|phi| split(b, phi));
}

fn split<'c>(b: &Builder<'_, 'c>, phi: Instruction<'c>) {
    let members = (0..phi.ty().member_count()).map(|index| phi.ty().member(index));
    let parts: Vec<_> = members.map(|ty| b.before(phi).phi(ty)).collect();
    // A block that comes twice must give the same values twice.
    let mut by_block = rustc_hash::FxHashMap::default();
    for (value, from) in phi.incoming() {
        let fields =
            by_block.entry(from).or_insert_with(|| fields_of(b.before(from.terminator()), value));
        parts.iter().zip(fields).for_each(|(part, field)| part.add_incoming(*field, from));
    }
    for user in phi.users().filter_map(Value::as_instruction).collect::<Vec<_>>() {
        if user.opcode() == Opcode::ExtractValue
            && let &[index] = user.field_indices()
        {
            user.replace(parts[index as usize].value());
        }
    }
    let first = phi.block().instructions().find(|at| at.opcode() != Opcode::Phi).expect("an end");
    let parts: Vec<_> = parts.into_iter().map(|part| part.value()).collect();
    phi.replace(b.before(first).aggregate(phi.ty(), &parts));
}

fn fields_of<'c>(b: &Builder<'_, 'c>, mut whole: Value<'c>) -> Vec<Value<'c>> {
    let mut fields = vec![None; whole.ty().member_count() as usize];
    // Bounded, since unreachable code may insert into itself.
    for _ in 0..fields.len() {
        let insert = whole.as_instruction().filter(|at| at.opcode() == Opcode::InsertValue);
        let Some((insert, &[index])) = insert.map(|at| (at, at.field_indices())) else { break };
        fields[index as usize].get_or_insert(insert.operand(1));
        whole = insert.operand(0);
    }
    (0..).zip(fields).map(|(index, field)| field.unwrap_or_else(|| b.field(whole, index))).collect()
}

/// numba stores an array's descriptor in a new slot to read each field. Once the fields are taken
/// from a load of the whole, `mem2reg` removes the slot, and `sroa` need not cut it up first.
pub fn load_whole_slots<'c>(b: &Builder<'_, 'c>, function: Function<'c>) {
    let is_struct = |at: &Instruction| {
        at.opcode() == Opcode::Alloca && at.allocated_type().is(TypeKind::Struct)
    };
    let slots = function.entry().expect("a body").instructions().filter(is_struct);
    for slot in slots.collect::<Vec<_>>() {
        let (ty, mut reads) = (slot.allocated_type(), Reads::default());
        if slot.operand(0).as_int() != Some(1) || reads.find(slot.value(), ty, &[]).is_none() {
            continue;
        }
        for (load, path) in reads.loads {
            let whole = b.before(load).load(ty, slot.value(), slot.alignment()).value();
            load.replace(path.into_iter().fold(whole, |outer, index| b.field(outer, index)));
        }
        reads.addresses.into_iter().for_each(Instruction::erase);
    }
}

/// The uses of a slot that is written only whole, and past the entry only in one block.
#[derive(Default)]
struct Reads<'c> {
    /// Of fields, each with the indices that lead to it.
    loads: Vec<(Instruction<'c>, Vec<u32>)>,
    /// Each before the one that it is computed from.
    addresses: Vec<Instruction<'c>>,
    written_in: Option<Block<'c>>,
}

impl<'c> Reads<'c> {
    /// `None` if `address`, which points to the `ty` at `path`, has any other use.
    fn find(&mut self, address: Value<'c>, ty: Type<'c>, path: &[u32]) -> Option<()> {
        for user in address.users() {
            let user = user.as_instruction()?;
            let is_plain = || {
                user.access_type() == ty
                    && !user.is_volatile()
                    && user.ordering() == Ordering::NotAtomic
            };
            match user.opcode() {
                Opcode::Load if is_plain() => {
                    self.loads.extend((!path.is_empty()).then(|| (user, path.to_vec())));
                }
                Opcode::Store if path.is_empty() && is_plain() => {
                    let block = user.block();
                    let is_entry = user.function().entry() == Some(block);
                    (is_entry || *self.written_in.get_or_insert(block) == block).then_some(())?;
                }
                Opcode::GetElementPtr if user.indexed_type() == ty && user.operand_count() == 3 => {
                    let index = u32::try_from(user.operand(2).as_int()?).ok()?;
                    let is_field = ty.is_aggregate() && u64::from(index) < ty.member_count();
                    (is_field && user.operand(1).as_int() == Some(0)).then_some(())?;
                    self.find(user.value(), ty.member(index.into()), &[path, &[index]].concat())?;
                    self.addresses.push(user);
                }
                _ => return None,
            }
        }
        Some(())
    }
}
