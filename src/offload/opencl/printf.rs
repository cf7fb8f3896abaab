//! OpenCL's `printf`, as the one that CUDA has: no vectors, no `hh`, and another result.

use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::{Builder, Call, Linkage, Predicate, TypeKind, Value};
use crate::offload::generic_address;
use crate::target::space;
use crate::unit::Unit;

pub fn expand_vectors(unit: &Unit) -> Result {
    let Some(printf) = unit.module.function("printf").filter(|it| it.is_declaration()) else {
        return Ok(());
    };
    let calls = printf.call_sites().into_iter();
    let mut callers: Vec<_> =
        calls.filter(|&call| format_of(call).is_none()).map(|call| call.function()).collect();
    callers.dedup();
    // A format may come through a variable.
    callers
        .into_iter()
        .try_for_each(|caller| unit.run_function_passes(caller, "sroa,early-cse"))?;

    let builder = unit.builder();
    for call in printf.call_sites().into_iter().filter(|call| call.argument_count() > 0) {
        builder.before(call.instruction());
        let given = call.arguments();
        let arguments = match format_of(call) {
            Some(format) => translate(&builder, format, &given[1..]),
            None if given.iter().all(|value| value.ty().lanes().is_none()) => Ok(given),
            None => Err("it prints a vector, and its format is not a constant".into()),
        };
        match arguments {
            Ok(arguments) => replace(&builder, call, &arguments),
            Err(problem) => unit.refuse(
                call.instruction(),
                Diagnostic::invalid(format!("this `printf` cannot be compiled: {problem}")),
            ),
        }
    }
    Ok(())
}

fn format_of(call: Call<'_>) -> Option<&[u8]> {
    call.arguments().first().filter(|it| it.ty().is(TypeKind::Pointer))?.pointee_string()
}

fn replace<'c>(b: &Builder<'_, 'c>, call: Call<'c>, arguments: &[Value<'c>]) {
    let format = b.reinterpret(arguments[0], call.operand(0).ty());
    let arguments = [&[format], &arguments[1..]].concat();
    let count = b.call_through(call.function_type(), call.callee(), &arguments);
    if !count.ty().is(TypeKind::Int) {
        return call.replace(count.value());
    }
    // CUDA returns the number of arguments, and OpenCL 0 or -1.
    let has_failed = b.compare(Predicate::Slt, count.value(), count.ty().zero());
    call.replace(b.resize(has_failed, count.ty(), true));
}

/// Returns the new format, and then its arguments.
fn translate<'c>(
    b: &Builder<'_, 'c>,
    mut format: &[u8],
    values: &[Value<'c>],
) -> std::result::Result<Vec<Value<'c>>, String> {
    let (mut text, mut arguments, mut values) = (Vec::new(), Vec::new(), values.iter().copied());
    while let Some(start) = memchr::memchr(b'%', format) {
        text.extend(&format[..start]);
        format = &format[start + 1..];
        let layout = take(&mut format, b"-+ #0123456789.*");
        let width = take(&mut format, b"v0123456789");
        let length = take(&mut format, b"hlzjt");
        let (&conversion, rest) = format.split_first().ok_or("its format ends in a `%`")?;
        format = rest;
        if conversion == b'%' {
            text.extend(b"%%");
            continue;
        }
        let mut next = || values.next().ok_or("its format needs more arguments than it has");
        let stars = layout.iter().filter(|&&byte| byte == b'*').map(|_| next());
        let stars = stars.collect::<std::result::Result<Vec<_>, _>>()?;
        let value = next()?;
        let lanes = value.ty().lanes();
        if width != lanes.map_or(String::new(), |lanes| format!("v{lanes}")).as_bytes() {
            return Err(format!("its format does not match the argument of type `{}`", value.ty()));
        }
        for index in 0..lanes.unwrap_or(1) {
            let lane = lanes.map_or(value, |_| b.lane(value, b.i32(index.into())));
            let (lane, size) = promote(b, lane, length, conversion);
            text.extend(if index == 0 { &b"%"[..] } else { b",%" });
            text.extend(
                [layout, size, &[if conversion == b'F' { b'f' } else { conversion }]].concat(),
            );
            arguments.extend(stars.iter().copied().chain([lane]));
        }
    }
    text.extend(format.iter().chain(b"\0"));
    let variable = b.module.add_variable("format", b.types.string(&text), space::GLOBAL);
    variable.set_read_only(true);
    variable.set_linkage(Linkage::Private);
    arguments.insert(0, generic_address(variable));
    Ok(arguments)
}

fn take<'f>(format: &mut &'f [u8], allowed: &[u8]) -> &'f [u8] {
    let (taken, rest) =
        format.split_at(format.iter().take_while(|it| allowed.contains(it)).count());
    *format = rest;
    taken
}

/// An integer in 32 or 64 bits, with the length modifier for those.
fn promote<'c>(
    b: &Builder<'_, 'c>,
    value: Value<'c>,
    length: &[u8],
    conversion: u8,
) -> (Value<'c>, &'static [u8]) {
    let Some(bits) = value.ty().int_bits().filter(|_| b"diouxXc".contains(&conversion)) else {
        return (value, b"");
    };
    let bits = match length {
        b"hh" => 8,
        b"h" => 16,
        _ if conversion == b'c' => 8,
        _ => bits,
    };
    let is_signed = matches!(conversion, b'd' | b'i');
    let (wide, size) = if bits > 32 { (64, &b"ll"[..]) } else { (32, &b""[..]) };
    (b.resize(b.resize(value, b.types.int(bits), is_signed), b.types.int(wide), is_signed), size)
}
