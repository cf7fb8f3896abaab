//! Finds a builtin by its mangled name. Front ends and their versions spell one signature in
//! several ways, so names that do not match are compared by what they mean.

use crate::llvm::{Function, Module};

/// `--fast-math` binds these to their `native_` forms.
const APPROXIMABLE: &[&str] =
    &["sin", "cos", "tan", "exp", "exp2", "exp10", "log", "log2", "log10", "powr"];

/// Those with `size_t` parameters, which are `uint` where pointers had 32 bits.
const WITH_SIZES: &[&str] = &["vload", "vstore", "async_work", "prefetch", "work_group_broadcast"];

#[derive(Clone, Debug, Default, PartialEq)]
struct Parameter {
    /// The type of the value, or of what it points to, in one spelling.
    ty: String,
    /// For a pointer.
    space: Option<Space>,
    /// For an image.
    access: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Space {
    Generic,
    Global,
    Local,
    /// Its number means one thing in SPIR and another in NVPTX. Only a generic pointer suits it.
    Other,
}

/// The function of `library` that a call of `name` means.
pub fn find_overload<'c>(library: &Module<'c>, name: &str, fast: bool) -> Option<Function<'c>> {
    let offered = |function: &Function| !function.is_declaration() && !function.is_local();
    let Some((base, encoded)) = split(name) else {
        return library.function(name).filter(offered);
    };
    if fast && APPROXIMABLE.contains(&base) {
        let native = format!("_Z{}native_{base}{encoded}", base.len() + "native_".len());
        if let Some(function) = library.function(&native).filter(offered) {
            return Some(function);
        }
    }
    let exact = library.function(name).filter(offered);
    let Some(wanted) = parameters(encoded) else { return exact };
    if exact.is_some() && wanted.iter().all(|it| it.space != Some(Space::Other)) {
        return exact;
    }
    let prefix = &name[..name.len() - encoded.len()];
    let has_sizes = WITH_SIZES.iter().any(|start| base.starts_with(start));
    let candidates = library.functions().filter_map(|function| {
        let encoded = function.name_bytes().strip_prefix(prefix.as_bytes())?;
        let given = parameters(str::from_utf8(encoded).ok()?)?;
        (given.len() == wanted.len() && offered(&function)).then_some(())?;
        let each = wanted.iter().zip(&given).map(|(one, other)| distance(one, other, has_sizes));
        Some((each.sum::<Option<u32>>()?, function))
    });
    candidates.min_by_key(|&(distance, _)| distance).map(|(_, function)| function)
}

/// How far `given` is from `wanted`, if it can stand in for it.
fn distance(wanted: &Parameter, given: &Parameter, has_sizes: bool) -> Option<u32> {
    let is_wider_size =
        has_sizes && wanted.space.is_none() && (&*wanted.ty, &*given.ty) == ("j", "m");
    let by_type = if wanted.ty == given.ty { 0 } else { is_wider_size.then_some(1)? };
    let by_space = match (wanted.space, given.space) {
        (_, Some(Space::Other)) => return None,
        (wanted, given) if wanted == given => 0,
        (Some(_), Some(Space::Generic)) => 1,
        _ => return None,
    };
    let by_access = match given.access.as_deref() {
        access if access == wanted.access.as_deref() => 0,
        Some("ro") => 1,
        _ => 2,
    };
    Some(by_type + by_space + by_access)
}

/// A function's name in the source, and the encoding of its parameters.
pub fn split(name: &str) -> Option<(&str, &str)> {
    let mut rest = name.strip_prefix("_Z")?;
    Some((counted(&mut rest)?, rest))
}

/// Takes a length and that many characters.
fn counted<'n>(rest: &mut &'n str) -> Option<&'n str> {
    let (digits, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
    let (word, after) = after.split_at_checked(digits.parse().ok()?)?;
    *rest = after;
    Some(word)
}

fn eat(rest: &mut &str, prefix: &str) -> bool {
    rest.strip_prefix(prefix).map(|after| *rest = after).is_some()
}

fn parameters(mut rest: &str) -> Option<Vec<Parameter>> {
    let mut all: Vec<Parameter> = Vec::new();
    // The types that `S_`, `S0_` and so on repeat.
    let mut seen = Vec::new();
    while !rest.is_empty() {
        let is_after_pointer = all.iter().any(|earlier| earlier.space.is_some());
        let parameter = if is_after_pointer && rest.starts_with('S') && !rest.starts_with("S_") {
            // Versions number the parts of a pointer differently. No builtin repeats any but the
            // parameter before.
            rest = rest.split_once('_')?.1;
            all.last()?.clone()
        } else if eat(&mut rest, "P") {
            let space = Some(qualifiers(&mut rest)?);
            Parameter { space, ..plain_type(&mut rest, &mut seen)? }
        } else {
            plain_type(&mut rest, &mut seen)?
        };
        if seen.is_empty() && parameter.space.is_some() {
            seen.push(parameter.clone());
        }
        all.push(parameter);
    }
    Some(all)
}

/// Takes the qualifiers of a pointer's target, in any order.
fn qualifiers(rest: &mut &str) -> Option<Space> {
    let mut space = Space::Generic;
    loop {
        if eat(rest, "U") {
            space = match counted(rest)? {
                "_Atomic" => space,
                "AS0" | "CLprivate" | "CLgeneric" => Space::Generic,
                "AS1" | "CLglobal" => Space::Global,
                "AS3" | "CLlocal" => Space::Local,
                _ => Space::Other,
            };
        } else if !["K", "V", "r"].iter().any(|qualifier| eat(rest, qualifier)) {
            return Some(space);
        }
    }
}

fn plain_type(rest: &mut &str, seen: &mut Vec<Parameter>) -> Option<Parameter> {
    if eat(rest, "S") {
        let (digits, after) = rest.split_once('_')?;
        *rest = after;
        let index = if digits.is_empty() { 0 } else { usize::from_str_radix(digits, 36).ok()? + 1 };
        // Versions that do not count an image or a sampler give lower numbers.
        let repeated = seen.get(index).filter(|it| !it.ty.starts_with("ocl")).or(seen.last());
        return repeated.cloned();
    }
    let parameter = if eat(rest, "Dv") {
        let (lanes, after) = rest.split_once('_')?;
        *rest = after;
        Parameter { ty: format!("{}x{lanes}", scalar(rest)?), ..Parameter::default() }
    } else if rest.starts_with(|c: char| c.is_ascii_digit()) {
        named(counted(rest)?)
    } else {
        return Some(Parameter { ty: scalar(rest)?.into(), ..Parameter::default() });
    };
    seen.push(parameter.clone());
    Some(parameter)
}

fn scalar<'n>(rest: &mut &'n str) -> Option<&'n str> {
    if eat(rest, "Dh") || eat(rest, "DF16_") {
        return Some("half");
    }
    let (letter, after) = rest.split_at_checked(1)?;
    *rest = after;
    match letter {
        // `signed char`, `long long` and `unsigned long long`
        "a" => Some("c"),
        "x" => Some("l"),
        "y" => Some("m"),
        _ => "vbchstijlmfd".contains(letter).then_some(letter),
    }
}

fn named(name: &str) -> Parameter {
    if matches!(name, "memory_order" | "memory_scope") {
        return Parameter { ty: "i".into(), ..Parameter::default() };
    }
    let (name, access) = match name.rsplit_once('_') {
        Some((image, access @ ("ro" | "wo" | "rw"))) => (image, Some(access.into())),
        _ => (name, None),
    };
    // SPIR 1.2 has `ocl_image2darray`, with no access.
    Parameter { ty: name.replace('_', ""), space: None, access }
}
