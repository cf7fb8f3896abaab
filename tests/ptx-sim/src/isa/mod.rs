//! The instruction set. Each function decodes a family of opcodes into the action that runs it.

mod arithmetic;
mod async_copy;
mod atomic;
mod barrier;
mod bits;
mod compare;
mod control;
mod convert;
mod decoder;
mod fragments;
mod integer;
mod load_store;
mod mbarrier;
mod mma;
mod moves;
mod operands;
mod simd;
mod texture;
mod warp;
mod wgmma;

use crate::error::Error;
use crate::exec::code::{Action, Op};
use crate::load::Scope;
use crate::syntax::Instruction;
use crate::types::Type;
use decoder::{Decoded, Decoder};

/// Decodes an instruction of `function` into an operation, and sometimes a wait after it.
pub fn decode<'a>(
    instruction: &Instruction<'a>,
    function: usize,
    scope: &mut Scope<'a, '_>,
) -> Result<(Op, Option<Op>), Error> {
    let &Instruction { line, opcode, .. } = instruction;
    let unknown = |reason| Error::UnknownInstruction { line, opcode: opcode.into(), reason };
    let mut d = Decoder::new(instruction, function, scope);
    let guard = instruction.guard.as_ref().map(|guard| d.predicate_of(guard));
    let guard = guard.transpose().map_err(unknown)?;
    let action = dispatch(&mut d).map_err(unknown)?;
    d.finish().map_err(unknown)?;
    let follow_up = d.follow_up.map(|action| Op { guard, ..Op::implicit(action, line) });
    Ok((Op { action, guard, line, class: d.class }, follow_up))
}

fn dispatch(d: &mut Decoder) -> Decoded<Action> {
    let on_floats = d.modifiers().filter_map(Type::parse).any(|ty| ty.format().is_some());
    match d.name {
        "add" | "sub" | "mul" | "fma" | "mad" | "div" | "rcp" | "sqrt" if on_floats => {
            arithmetic::rounded(d)
        }
        "min" | "max" if on_floats => arithmetic::extreme(d),
        "abs" | "neg" | "copysign" if on_floats => arithmetic::sign(d),
        "rsqrt" | "sin" | "cos" | "lg2" | "ex2" | "tanh" => arithmetic::approximate(d),
        "add" | "sub" | "addc" | "subc" => integer::add(d),
        "mul" | "mad" | "madc" | "mul24" | "mad24" => integer::multiply(d),
        "div" | "rem" | "min" | "max" | "abs" | "neg" | "sad" => integer::other(d),
        "and" | "or" | "xor" | "not" | "cnot" | "lop3" => bits::logic(d),
        "shl" | "shr" | "shf" => bits::shift(d),
        "popc" | "clz" | "brev" | "bfind" | "fns" => bits::scan(d),
        "bfe" | "bfi" | "bmsk" | "szext" => bits::field(d),
        "prmt" => simd::permute(d),
        "dp4a" | "dp2a" => simd::dot(d),
        "vadd2" | "vsub2" | "vavrg2" | "vabsdiff2" | "vmin2" | "vmax2" | "vadd4" | "vsub4"
        | "vavrg4" | "vabsdiff4" | "vmin4" | "vmax4" => simd::video(d),
        "setp" | "set" => compare::set(d),
        "selp" | "slct" => compare::select(d),
        "testp" => compare::classify(d),
        "cvt" => convert::convert(d),
        "mov" => moves::mov(d),
        "cvta" => moves::convert_address(d),
        "isspacep" => moves::is_in_space(d),
        "mapa" | "getctarank" => moves::map_address(d),
        "ld" | "ldu" | "st" => load_store::transfer(d),
        "alloca" | "stacksave" | "stackrestore" => load_store::stack(d),
        "atom" | "red" => atomic::update(d),
        "bra" | "brx" => control::branch(d),
        "call" => control::call(d),
        "ret" | "exit" | "trap" | "brkpt" => control::stop(d),
        "fence" | "membar" | "nanosleep" | "prefetch" | "prefetchu" | "pmevent"
        | "griddepcontrol" | "setmaxnreg" | "applypriority" | "createpolicy" => control::hint(d),
        "bar" | "barrier" => barrier::barrier(d),
        "mbarrier" => mbarrier::mbarrier(d),
        "cp" => async_copy::copy(d),
        "shfl" => warp::shuffle(d),
        "vote" => warp::vote(d),
        "match" => warp::matching(d),
        "redux" => warp::reduce(d),
        "elect" => warp::elect(d),
        "activemask" => warp::active_mask(d),
        "ldmatrix" | "stmatrix" => fragments::transfer_tiles(d),
        "wmma" if !d.opcode().starts_with("wmma.mma") => fragments::transfer_matrix(d),
        "mma" | "wmma" => mma::multiply(d),
        "wgmma" => wgmma::wgmma(d),
        "tex" | "tld4" | "txq" | "suq" => texture::sample(d),
        "suld" | "sust" => texture::surface(d),
        _ => Err("it is not modelled".into()),
    }
}
