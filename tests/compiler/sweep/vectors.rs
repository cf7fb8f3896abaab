//! Intrinsics on whole vectors. Each works on `%v`, which is `<%a0, %a1, %a2, %a3>`.

use super::operation::{Families, Operation};
use super::scalar::Scalar::{self, Int};
use super::scalar::{FLOATS, SINGLE};

const INTEGERS: [Scalar; 6] = [Int(1), Int(8), Int(16), Int(24), Int(64), Int(128)];
const MASK: &str = "<4 x i1> <i1 1, i1 0, i1 1, i1 1>";

/// `$V` is the vector's type, and `$K` a mask without lane 1 that the optimiser cannot see.
fn on_vector(ty: Scalar, body: &str, reference: &str) -> Operation {
    let lanes =
        ["poison", "%v0", "%v1", "%v2"].into_iter().zip(["%v0", "%v1", "%v2", "%v"]).enumerate();
    let mut ir: String = lanes
        .map(|(lane, (from, to))| {
            format!("{to} = insertelement $V {from}, $A0 %a{lane}, i32 {lane}\n")
        })
        .collect();
    ir += &format!(
        "%on = icmp eq i32 %five, 5\n%mask = select i1 %on, {MASK}, <4 x i1> zeroinitializer\n%four = sub i32 %five, 1\n{body}"
    );
    Operation::new(&[ty; 4], &[ty], ir.replace("$V", "<4 x $A0>").replace("$K", "<4 x i1> %mask"))
        .like(reference)
        .scalar()
}

/// Combines these operands from left to right, with an instruction or an intrinsic.
fn chain(step: &str, operands: &[usize]) -> String {
    let mut ir = format!("%c0 = bitcast $A0 %a{} to $A0\n", operands[0]);
    for (done, operand) in operands[1..].iter().enumerate() {
        let operation = match step.strip_prefix('@') {
            Some(name) => format!("call $A0 @llvm.{name}($A0 %c{done}, $A0 %a{operand})"),
            None => format!("{step} $A0 %c{done}, %a{operand}"),
        };
        ir += &format!("%c{} = {operation}\n", done + 1);
    }
    ir + &format!("%r0 = bitcast $A0 %c{} to $A0", operands.len() - 1)
}

pub fn families() -> Families {
    let mut families = Families::new();
    let mut add = |name: &str, types: &[Scalar], body: &str, reference: &str| {
        families.push((
            name.into(),
            types.iter().map(|&ty| on_vector(ty, body, reference).within(0)).collect(),
        ));
    };
    let integer = [
        ("add", "add"),
        ("mul", "mul"),
        ("and", "and"),
        ("or", "or"),
        ("xor", "xor"),
        ("smax", "@smax"),
        ("smin", "@smin"),
        ("umax", "@umax"),
        ("umin", "@umin"),
    ];
    let float = [
        ("fadd", "fadd"),
        ("fmul", "fmul"),
        ("fmax", "@maxnum"),
        ("fmin", "@minnum"),
        ("fmaximum", "@maximum"),
        ("fminimum", "@minimum"),
    ];
    for (reductions, types) in [(&integer[..], &INTEGERS[..]), (&float, &FLOATS)] {
        for &(name, step) in reductions {
            let (start, order) = if step.starts_with('f') {
                ("$A0 %a3, ", &[3, 0, 1, 2, 3][..])
            } else {
                ("", &[0, 1, 2, 3][..])
            };
            add(
                &format!("vector.reduce.{name}"),
                types,
                &format!("%r0 = call $A0 @llvm.vector.reduce.{name}({start}$V %v)"),
                &chain(step, order),
            );
            add(
                &format!("vp.reduce.{name}"),
                types,
                &format!("%r0 = call $A0 @llvm.vp.reduce.{name}($A0 %a3, $V %v, $K, i32 %four)"),
                &chain(step, &[3, 0, 2, 3]),
            );
        }
    }
    let lane_2 = |call: &str| format!("%w = {call}\n%r0 = extractelement $V %w, i32 2");
    for (name, step, types) in [
        ("add", "add", &INTEGERS[..]),
        ("udiv", "udiv", &INTEGERS[1..]),
        ("smax", "@smax", &INTEGERS),
        ("frem", "frem", &FLOATS),
        ("fdiv", "fdiv", &FLOATS),
    ] {
        let body = format!(
            "%u = shufflevector $V %v, $V poison, <4 x i32> zeroinitializer\n{}",
            lane_2(&format!("call $V @llvm.vp.{name}($V %v, $V %u, $K, i32 %four)"))
        );
        add(&format!("vp.{name}"), types, &body, &chain(step, &[2, 0]));
    }

    let moved = [&INTEGERS[..], &FLOATS].concat();
    let picks = [
        ("vector.reverse", "call $V @llvm.vector.reverse($V %v)", 1),
        ("vector.splice.left", "call $V @llvm.vector.splice.left($V %v, $V %v, i32 1)", 3),
        ("vector.splice.right", "call $V @llvm.vector.splice.right($V %v, $V %v, i32 1)", 1),
        ("vector.compress", "call $V @llvm.experimental.vector.compress($V %v, $K, $V %v)", 3),
        ("vp.merge", "call $V @llvm.vp.merge($K, $V %v, $V zeroinitializer, i32 %four)", 2),
        ("vp.reverse", "call $V @llvm.experimental.vp.reverse($V %v, $K, i32 %four)", 1),
        (
            "vp.splice",
            "call $V @llvm.experimental.vp.splice($V %v, $V %v, i32 1, $K, i32 %four, i32 %four)",
            3,
        ),
        ("matrix.transpose", "call $V @llvm.matrix.transpose($V %v, i32 2, i32 2)", 1),
        ("insertelement", "insertelement $V %v, $A0 %a0, i32 %two", 0),
    ];
    for (name, call, operand) in picks {
        add(
            name,
            &moved,
            &format!("%two = sub i32 %five, 3\n{}", lane_2(call)),
            &chain("", &[operand]),
        );
    }
    add(
        "extractelement",
        &moved,
        "%two = sub i32 %five, 3\n%r0 = extractelement $V %v, i32 %two",
        &chain("", &[2]),
    );
    add(
        "extract.last.active",
        &moved,
        "%r0 = call $A0 @llvm.experimental.vector.extract.last.active($V %v, $K, $A0 %a0)",
        &chain("", &[3]),
    );
    let halves = "%h = call {<2 x $A0>, <2 x $A0>} @llvm.vector.deinterleave2($V %v)\n%e = extractvalue {<2 x $A0>, <2 x $A0>} %h, 0
                  %x = call <2 x $A0> @llvm.vector.extract($V %v, i64 2)\n%i = call $V @llvm.vector.interleave2(<2 x $A0> %e, <2 x $A0> %x)\n";
    add(
        "vector.interleave",
        &moved,
        &(halves.to_owned() + &lane_2("call $V @llvm.vector.insert($V %i, <2 x $A0> %e, i64 0)")),
        &chain("", &[2]),
    );

    let in_memory = [Int(8), Int(16), Int(64), Int(128), FLOATS[0], SINGLE, FLOATS[4]];
    let cell = "%p = getelementptr [4 x i256], ptr %scratch, i32 %t\n%ps = getelementptr $A0, ptr %p, <4 x i32> <i32 3, i32 2, i32 1, i32 0>\nstore $V %v, ptr %p\n";
    let round_trips = [
        (
            "masked.load",
            "@llvm.masked.store($V %v, ptr align 16 %p, $K)",
            "@llvm.masked.load(ptr align 16 %p, $K, $V zeroinitializer)",
            2,
        ),
        (
            "masked.gather",
            "@llvm.masked.scatter($V %v, <4 x ptr> %ps, $K)",
            "@llvm.masked.gather(<4 x ptr> %ps, $K, $V zeroinitializer)",
            2,
        ),
        (
            "masked.expandload",
            "@llvm.masked.compressstore($V %v, ptr %p, $K)",
            "@llvm.masked.expandload(ptr %p, $K, $V zeroinitializer)",
            2,
        ),
        (
            "vp.load",
            "@llvm.vp.store($V %v, ptr %p, $K, i32 %four)",
            "@llvm.vp.load(ptr %p, $K, i32 %four)",
            2,
        ),
        (
            "vp.gather",
            "@llvm.vp.scatter($V %v, <4 x ptr> %ps, $K, i32 %four)",
            "@llvm.vp.gather(<4 x ptr> %ps, $K, i32 %four)",
            2,
        ),
        (
            "vp.strided",
            "@llvm.experimental.vp.strided.store($V %v, ptr %p, i64 32, $K, i32 %four)",
            "@llvm.experimental.vp.strided.load(ptr %p, i64 32, $K, i32 %four)",
            2,
        ),
    ];
    for (name, store, load, operand) in round_trips {
        add(
            name,
            &in_memory,
            &format!("{cell}call void {store}\n{}", lane_2(&format!("call $V {load}"))),
            &chain("", &[operand]),
        );
    }
    families
}
