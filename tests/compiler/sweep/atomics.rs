//! Atomics of each operation and width, in each kind of memory. `tests/cases/` has them contended.

use super::operation::{Families, Operation};
use super::scalar::Scalar::{self, Int};
use super::scalar::{BOOL, FLOATS};

const WIDTHS: [Scalar; 5] = [Int(8), Int(16), Int(32), Int(64), Int(128)];

/// Each makes `%cell`, 32 bytes of the thread's own. The last is on the stack in odd threads only.
const PLACES: [&str; 4] = [
    "%cell = getelementptr i256, ptr %scratch, i32 %t",
    "%cell = getelementptr i256, ptr addrspacecast (ptr addrspace(3) @cells to ptr), i32 %t",
    "%cell = alloca i256",
    "%own = alloca i256\n%far = getelementptr i256, ptr %scratch, i32 %t\n%odd = trunc i32 %t to i1\n%cell = select i1 %odd, ptr %own, ptr %far",
];

const SCOPES: [&str; 5] = [
    "",
    "syncscope(\"device\")",
    "syncscope(\"block\")",
    "syncscope(\"cluster\")",
    "syncscope(\"singlethread\")",
];
const ORDERINGS: [&str; 5] = ["monotonic", "acquire", "release", "acq_rel", "seq_cst"];

/// `access` works on `%p`, which holds `%a0`, and gets a number to choose its ordering and scope by.
/// The second result is what memory holds afterwards.
fn everywhere(
    types: &[Scalar],
    operands: usize,
    first: Option<Scalar>,
    access: impl Fn(usize) -> String,
) -> Vec<Operation> {
    let pairs = types.iter().flat_map(|&ty| PLACES.map(|place| (ty, place)));
    let operation = |(number, (ty, place)): (usize, (Scalar, &str))| {
        let bytes = ty.width() / 8;
        let steps = format!(
            "store $A0 %a0, ptr %p\n{}\n%r1 = load $A0, ptr %p",
            access(number).replace("$ALIGN", &format!("align {bytes}"))
        );
        let body = format!(
            "{place}\n%index = urem i32 %t, {}\n%p = getelementptr $A0, ptr %cell, i32 %index\n{steps}",
            32 / bytes
        );
        let operation = Operation::new(&vec![ty; operands], &[first.unwrap_or(ty), ty], body)
            .like(format!("%p = alloca $A0\n{steps}"));
        Operation { since: if bytes == 16 { 90 } else { 0 }, ..operation.scalar() }
    };
    pairs.enumerate().map(operation).collect()
}

pub fn families() -> Families {
    let mut families = Families::new();
    let integer = [
        "xchg",
        "add",
        "sub",
        "and",
        "nand",
        "or",
        "xor",
        "max",
        "min",
        "umax",
        "umin",
        "uinc_wrap",
        "udec_wrap",
        "usub_cond",
        "usub_sat",
    ];
    let float = ["xchg", "fadd", "fsub", "fmax", "fmin", "fmaximum", "fminimum"];
    for (kind, names, types) in [("int", &integer[..], &WIDTHS), ("float", &float, &FLOATS)] {
        for (seed, name) in names.iter().enumerate() {
            let access = |number: usize| {
                format!(
                    "%r0 = atomicrmw {name} ptr %p, $A0 %a1 {} {}, $ALIGN",
                    SCOPES[(seed + number) % 5],
                    ORDERINGS[(seed + number / 3) % 5]
                )
            };
            let mut operations = everywhere(types, 2, None, access);
            for operation in &mut operations {
                // Of two zeros, either is the minimum.
                operation.ulps = matches!(*name, "fmin" | "fmax").then_some(0);
            }
            families.push((format!("atomicrmw.{kind}.{name}"), operations));
        }
    }
    for (field, ty) in [(0, None), (1, Some(BOOL))] {
        let access = |number: usize| {
            let failure = ["monotonic", "acquire", "seq_cst"][number % 3];
            format!(
                "%pair = cmpxchg ptr %p, $A0 %a1, $A0 %a2 {} {} {failure}, $ALIGN\n%r0 = extractvalue {{$A0, i1}} %pair, {field}",
                SCOPES[number % 5],
                ORDERINGS[number / 2 % 5]
            )
        };
        families.push((format!("cmpxchg.{field}"), everywhere(&WIDTHS, 3, ty, access)));
    }
    let access = |number: usize| {
        let (scope, load, store) = (
            SCOPES[number % 5],
            ["unordered", "monotonic", "acquire", "seq_cst"],
            ["unordered", "monotonic", "release", "seq_cst"],
        );
        let (load, store, fence) =
            (load[number / 3 % 4], store[number / 3 % 4], ORDERINGS[1 + number % 4]);
        format!(
            "%r0 = load atomic $A0, ptr %p {scope} {load}, $ALIGN\nfence {scope} {fence}\nstore atomic $A0 %a1, ptr %p {scope} {store}, $ALIGN"
        )
    };
    families.push((
        "atomic.load.store".into(),
        everywhere(&[WIDTHS, FLOATS].concat(), 2, None, access),
    ));
    families
}
