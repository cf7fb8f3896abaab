//! Floating-point instructions, intrinsics and conversions.

use super::operation::{Families, Operation};
use super::scalar::Scalar::{self, Int};
use super::scalar::{BOOL, DOUBLE, FLOATS, INTEGERS, QUAD};

/// Each with the largest error in ulps that the CUDA programming guide gives it, plus one for the
/// host's own.
const APPROXIMATE: &[(&str, usize, u128)] = &[
    ("sin", 1, 3),
    ("cos", 1, 3),
    ("tan", 1, 5),
    ("asin", 1, 3),
    ("acos", 1, 3),
    ("atan", 1, 3),
    ("atan2", 2, 4),
    ("sinh", 1, 4),
    ("cosh", 1, 3),
    ("tanh", 1, 3),
    ("exp", 1, 3),
    ("exp2", 1, 3),
    ("exp10", 1, 3),
    ("log", 1, 2),
    ("log2", 1, 2),
    ("log10", 1, 3),
    ("pow", 2, 5),
];

/// LLVM folds these only under their names in C.
pub const LIBM: [&str; 5] = ["atan2", "tan", "asin", "acos", "tanh"];

pub fn families() -> Families {
    let mut families = Families::new();
    let mut add = |name: &str, make: &dyn Fn(Scalar) -> Option<Operation>| {
        families.push((name.into(), FLOATS.into_iter().filter_map(make).collect()));
    };
    for opcode in ["fadd", "fsub", "fmul", "fdiv", "frem"] {
        let body = format!("%r0 = {opcode} $A0 %a0, %a1");
        add(opcode, &|ty| Some(Operation::new(&[ty; 2], &[ty], &body)));
        let strict = format!("experimental.constrained.{opcode}");
        add(&strict, &|ty| {
            Some(Operation::call(&strict, &[ty; 2], &[ty], &modes("tonearest")).like(&body))
        });
    }
    for (name, count, mode) in [
        ("fadd", 2, "upward"),
        ("fmul", 2, "towardzero"),
        ("fdiv", 2, "downward"),
        ("fma", 3, "upward"),
    ] {
        let name = format!("experimental.constrained.{name}");
        add(&format!("{name}.{mode}"), &|ty| {
            matches!(ty.width(), 32 | 64)
                .then(|| Operation::call(&name, &vec![ty; count], &[ty], &modes(mode)))
        });
    }
    add("fneg", &|ty| Some(Operation::new(&[ty], &[ty], "%r0 = fneg $A0 %a0")));
    for test in ["oeq", "olt", "one", "uge", "uno"] {
        add(&format!("fcmp.{test}"), &|ty| {
            Some(Operation::new(&[ty; 2], &[BOOL], format!("%r0 = fcmp {test} $A0 %a0, %a1")))
        });
    }
    for classes in [3, 0x204, 0x90, 0x160] {
        add(&format!("is.fpclass.{classes}"), &|ty| {
            Some(Operation::call("is.fpclass", &[ty], &[BOOL], &format!(", i32 {classes}")))
        });
    }

    let unary = ["fabs", "floor", "ceil", "trunc", "round", "roundeven", "rint", "nearbyint"]
        .map(|name| (name, 1));
    for (name, count) in unary.into_iter().chain([
        ("copysign", 2),
        ("minimum", 2),
        ("maximum", 2),
        ("minimumnum", 2),
        ("maximumnum", 2),
        ("fma", 3),
        ("fmuladd", 3),
    ]) {
        add(name, &|ty| {
            let operation = Operation::call(name, &vec![ty; count], &[ty], "");
            let is_folded = count > 1 || name == "fabs" || matches!(ty.width(), 32 | 64);
            Some(if is_folded { operation } else { operation.like(rounded(name, "%r0")) })
        });
    }
    for name in ["minnum", "maxnum"] {
        add(name, &|ty| Some(Operation::call(name, &[ty; 2], &[ty], "").within(0)));
    }
    add("canonicalize", &|ty| {
        Some(Operation::call("canonicalize", &[ty], &[ty], "").like("%r0 = bitcast $A0 %a0 to $R0"))
    });
    add("sqrt", &|ty| {
        // LLVM folds no root in fp128, but that of an exact square is known.
        let square = "%n = fptrunc $A0 %a0 to $A1\n%w = fpext $A1 %n to $A0\n";
        let quad = Operation::new(
            &[ty, DOUBLE],
            &[ty],
            format!("{square}%s = fmul $A0 %w, %w\n%r0 = call $R0 @llvm.sqrt($A0 %s)"),
        );
        Some(if ty == QUAD {
            quad.like(format!("{square}%r0 = call $R0 @llvm.fabs($A0 %w)"))
        } else {
            Operation::call("sqrt", &[ty], &[ty], "").like(in_double(ty, &["sqrt"], 1))
        })
    });
    for &(name, count, ulps) in APPROXIMATE {
        add(name, &|ty| {
            (ty != QUAD).then(|| {
                Operation::call(name, &vec![ty; count], &[ty], "")
                    .like(in_double(ty, &[name], count))
                    .within(ulps)
            })
        });
    }
    add("sincos", &|ty| {
        (ty != QUAD).then(|| {
            Operation::call("sincos", &[ty], &[ty; 2], "")
                .like(in_double(ty, &["sin", "cos"], 1))
                .within(3)
        })
    });
    add("sincospi", &|ty| {
        // At a whole number, the cosine is 1 or -1 by its parity.
        let whole = "%i = sitofp $A0 %a0 to $R0\n";
        let body = format!(
            "{whole}%pair = call {{$R0, $R0}} @llvm.sincospi($R0 %i)\n%r0 = extractvalue {{$R0, $R0}} %pair, 1"
        );
        let reference = "%odd = trunc $A0 %a0 to i1\n%r0 = select i1 %odd, $R0 -1.0, $R0 1.0";
        (ty != QUAD).then(|| Operation::new(&[Int(8)], &[ty], body).like(reference))
    });
    add("modf", &|ty| {
        let reference = "%f = fsub $A0 %a0, %r1\n%same = fcmp oeq $A0 %a0, %r1
                         %g = select i1 %same, $R0 zeroinitializer, $R0 %f\n%r0 = call $R0 @llvm.copysign($R0 %g, $A0 %a0)";
        Some(Operation::call("modf", &[ty], &[ty; 2], "").like(rounded("trunc", "%r1") + reference))
    });
    add("powi", &|ty| {
        let reference = "%s = fmul $A0 %a0, %a0\n%f = fmul $A0 %s, %s\n%r0 = fmul $A0 %f, %a0";
        Some(Operation::call("powi", &[ty], &[ty], ", i32 %five").like(reference).within(4))
    });
    for exponent in [Int(8), Int(32)] {
        add(&format!("ldexp.{exponent}"), &|ty| {
            Some(Operation::call("ldexp", &[ty, exponent], &[ty], ""))
        });
    }
    add("frexp", &|ty| {
        let reference = "%pair = call {$R0, $R1} @llvm.frexp($A0 %a0)\n%r0 = extractvalue {$R0, $R1} %pair, 0\n%e = extractvalue {$R0, $R1} %pair, 1
                         %odd = call i1 @llvm.is.fpclass($A0 %a0, i32 519)\n%r1 = select i1 %odd, $R1 poison, $R1 %e";
        Some(Operation::call("frexp", &[ty], &[ty, Int(32)], "").like(reference))
    });
    for (name, rounding, result) in [
        ("lround", "round", Int(32)),
        ("llround", "round", Int(64)),
        ("lrint", "rint", Int(32)),
        ("llrint", "rint", Int(64)),
    ] {
        let reference = rounded(rounding, "%w") + "%r0 = fptosi $A0 %w to $R0";
        add(name, &|ty| {
            Some(Operation {
                vectorizes: name != "llround",
                ..Operation::call(name, &[ty], &[result], "").like(&reference)
            })
        });
    }

    for to in FLOATS {
        add(&format!("resize.{to}"), &|ty| {
            let opcode = if ty.width() < to.width() { "fpext" } else { "fptrunc" };
            (ty.width() != to.width())
                .then(|| Operation::new(&[ty], &[to], format!("%r0 = {opcode} $A0 %a0 to $R0")))
        });
    }
    for int in INTEGERS {
        for sign in ['s', 'u'] {
            add(&format!("{sign}itofp.{int}"), &|ty| {
                Some(Operation::new(&[int], &[ty], format!("%r0 = {sign}itofp $A0 %a0 to $R0")))
            });
            add(&format!("fpto{sign}i.{int}"), &|ty| {
                Some(Operation::new(&[ty], &[int], format!("%r0 = fpto{sign}i $A0 %a0 to $R0")))
            });
            add(&format!("fpto{sign}i.sat.{int}"), &|ty| {
                Some(Operation::call(&format!("fpto{sign}i.sat"), &[ty], &[int], ""))
            });
        }
    }
    families
}

fn modes(rounding: &str) -> String {
    format!(", metadata !\"round.{rounding}\", metadata !\"fpexcept.ignore\"")
}

/// One result for each function, computed by the host in double precision.
fn in_double(ty: Scalar, functions: &[&str], count: usize) -> String {
    let (widen, narrow) = if ty == DOUBLE { ("bitcast", "bitcast") } else { ("fpext", "fptrunc") };
    let mut ir: String =
        (0..count).map(|index| format!("%w{index} = {widen} $A0 %a{index} to double\n")).collect();
    let arguments: Vec<_> = (0..count).map(|index| format!("double %w{index}")).collect();
    for (index, name) in functions.iter().enumerate() {
        let call = if LIBM.contains(name) { format!("@{name}") } else { format!("@llvm.{name}") };
        ir += &format!(
            "%d{index} = call double {call}({})\n%r{index} = {narrow} double %d{index} to $R0\n",
            arguments.join(", ")
        );
    }
    ir
}

/// Rounds `%a0` to a whole number by way of an integer, since LLVM folds the intrinsics only in
/// some formats.
fn rounded(rounding: &str, result: &str) -> String {
    let moves_away = match rounding {
        "floor" => "fcmp olt $A0 %rest, zeroinitializer",
        "ceil" => "fcmp ogt $A0 %rest, zeroinitializer",
        "round" => "fcmp oge $A0 %twice, %one",
        "trunc" => "or i1 false, false",
        _ => "select i1 %is.tie, i1 %is.odd, i1 %is.more",
    };
    format!(
        "%int = fptosi $A0 %a0 to i200\n%near = sitofp i200 %int to $A0\n%rest = fsub $A0 %a0, %near\n%one = uitofp i8 1 to $A0
         %size = call $A0 @llvm.fabs($A0 %rest)\n%twice = fadd $A0 %size, %size\n%is.odd = trunc i200 %int to i1
         %is.tie = fcmp oeq $A0 %twice, %one\n%is.more = fcmp ogt $A0 %twice, %one\n%moves = {moves_away}
         %step = call $A0 @llvm.copysign($A0 %one, $A0 %a0)\n%far = fadd $A0 %near, %step
         %whole = select i1 %moves, $A0 %far, $A0 %near\n{result} = call $A0 @llvm.copysign($A0 %whole, $A0 %a0)\n"
    )
}
