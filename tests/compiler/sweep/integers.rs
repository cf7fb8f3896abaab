//! Integer instructions and intrinsics.

use super::operation::{Families, Operation};
use super::scalar::Scalar::{self, Int};
use super::scalar::{BOOL, INTEGERS};

pub fn families() -> Families {
    let mut families = Families::new();
    let mut add = |name: &str, make: &dyn Fn(Scalar) -> Option<Operation>| {
        families.push((name.into(), INTEGERS.into_iter().filter_map(make).collect()));
    };
    for opcode in [
        "add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or",
        "xor",
    ] {
        add(opcode, &|ty| {
            Some(Operation::new(&[ty; 2], &[ty], format!("%r0 = {opcode} $A0 %a0, %a1")))
        });
    }
    for test in ["eq", "slt", "uge"] {
        add(&format!("icmp.{test}"), &|ty| {
            Some(Operation::new(&[ty; 2], &[BOOL], format!("%r0 = icmp {test} $A0 %a0, %a1")))
        });
    }
    add("select", &|ty| {
        Some(Operation::new(&[BOOL, ty, ty], &[ty], "%r0 = select $M %a0, $R0 %a1, $R0 %a2"))
    });
    for other in [Int(1), Int(24), Int(64), Int(128)] {
        add(&format!("resize.{other}"), &|ty| {
            let opcode = if ty.width() < other.width() { "sext" } else { "trunc" };
            (ty != other)
                .then(|| Operation::new(&[ty], &[other], format!("%r0 = {opcode} $A0 %a0 to $R0")))
        });
    }

    for (name, extra) in [
        ("abs", ", i1 false"),
        ("ctlz", ", i1 false"),
        ("cttz", ", i1 false"),
        ("ctpop", ""),
        ("bitreverse", ""),
        ("bswap", ""),
    ] {
        add(name, &|ty| {
            (name != "bswap" || ty.width() % 16 == 0)
                .then(|| Operation::call(name, &[ty], &[ty], extra))
        });
    }
    for name in ["smin", "smax", "umin", "umax", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"] {
        add(name, &|ty| Some(Operation::call(name, &[ty; 2], &[ty], "")));
    }
    for name in
        ["sadd", "uadd", "ssub", "usub", "smul", "umul"].map(|name| format!("{name}.with.overflow"))
    {
        add(&name, &|ty| Some(Operation::call(&name, &[ty; 2], &[ty, BOOL], "")));
    }
    for name in ["fshl", "fshr"] {
        add(name, &|ty| Some(Operation::call(name, &[ty; 3], &[ty], "")));
    }
    for name in ["scmp", "ucmp"] {
        add(name, &|ty| Some(Operation::call(name, &[ty; 2], &[Int(8)], "")));
    }
    add("clmul", &|ty| {
        let term = |bit: usize| {
            let sum = if bit == 0 { "0".into() } else { format!("%x{}", bit - 1) };
            format!(
                "%s{bit} = lshr $A0 %a1, {bit}\n%b{bit} = and $A0 %s{bit}, 1\n%m{bit} = mul $A0 %b{bit}, %a0\n%p{bit} = shl $A0 %m{bit}, {bit}\n%x{bit} = xor $A0 {sum}, %p{bit}\n"
            )
        };
        let reference = (0..ty.width()).map(term).collect::<String>()
            + &format!("%r0 = or $A0 %x{}, 0", ty.width() - 1);
        (ty.width() <= 65).then(|| Operation::call("clmul", &[ty; 2], &[ty], "").like(reference))
    });
    for sign in ['s', 'u'] {
        add(&format!("{sign}shl.sat"), &|ty| {
            let exact = "%fits = shl $A0 0, %a1\n%taint = zext $A0 %fits to i1024\n%moved = shl i1024 %x, %y\n%exact = or i1024 %moved, %taint";
            Some(
                Operation::call(&format!("{sign}shl.sat"), &[ty; 2], &[ty], "")
                    .like(in_wide_arithmetic(sign, ty, exact, true)),
            )
        });
        for (step, form) in [("mul", "fix"), ("mul", "fix.sat"), ("div", "fix"), ("div", "fix.sat")]
        {
            let name = format!("{sign}{step}.{form}");
            add(&name, &|ty| {
                let scale = ty.width() / 2;
                let exact = match step {
                    "mul" => format!("%p = mul i1024 %x, %y\n%exact = ashr i1024 %p, {scale}"),
                    // Adding a large multiple of the divisor first makes the division round down.
                    _ => format!(
                        "%n = shl i1024 %x, {scale}\n%k = shl i1024 1, 600\n%m = mul i1024 %k, %y\n%d = add i1024 %n, %m\n%q = sdiv i1024 %d, %y\n%exact = sub i1024 %q, %k"
                    ),
                };
                let operation = Operation::call(&name, &[ty; 2], &[ty], &format!(", i32 {scale}"));
                (ty.width() <= 128).then(|| {
                    operation.like(in_wide_arithmetic(sign, ty, &exact, form.ends_with("sat")))
                })
            });
        }
    }
    families
}

/// Computes `%exact` from `%x` and `%y` without overflow. A result that does not fit `ty` is
/// clamped or else poison.
fn in_wide_arithmetic(sign: char, ty: Scalar, exact: &str, saturates: bool) -> String {
    let (extend, bits) = if sign == 's' { ("sext", ty.width() - 1) } else { ("zext", ty.width()) };
    let lowest = if sign == 's' { "%negative" } else { "0" };
    format!(
        "%x = {extend} $A0 %a0 to i1024\n%y = {extend} $A0 %a1 to i1024\n{exact}
         %beyond = shl i1024 1, {bits}\n%highest = sub i1024 %beyond, 1\n%negative = sub i1024 0, %beyond
         %below = call i1024 @llvm.smin(i1024 %exact, i1024 %highest)\n%within = call i1024 @llvm.smax(i1024 %below, i1024 {lowest})
         %same = icmp eq i1024 %within, %exact\n%ok = or i1 %same, {saturates}
         %narrow = trunc i1024 %within to $R0\n%r0 = select i1 %ok, $R0 %narrow, $R0 poison"
    )
}
