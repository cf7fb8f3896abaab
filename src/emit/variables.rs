//! Writes the module's variables.
//!
//! LLVM's printer corrupts many initialisers, aborts on others and recurses over chains of them.
//! So it is shown only declarations, and its lines are replaced by these.

use std::fmt::Write;
use std::hash::BuildHasher;

use super::Annotations;
use crate::graph;
use crate::image::{Address, Image};
use crate::llvm::{Linkage, Module, TypeKind, Value, Variable};
use crate::target::space;
use crate::unit::Unit;

/// The last variable that LLVM prints. It lists the functions whose addresses initialisers hold,
/// which makes LLVM declare them first, and keep the parameter layout that indirect calls expect.
pub const END_MARK: &str = "llptx$variables$end";

/// A variable's declaration or definition.
pub struct Line {
    name: String,
    is_definition: bool,
    alignment: u64,
    text: String,
}

/// The lines of all parts, each once. A part may have raised a variable's alignment.
pub fn merge<'a>(lines: impl Iterator<Item = &'a Line>) -> String {
    let (mut merged, mut places) = (Vec::<&Line>::new(), rustc_hash::FxHashMap::default());
    for line in lines {
        let place = *places.entry((&line.name, line.is_definition)).or_insert(merged.len());
        match merged.get_mut(place) {
            Some(earlier) if earlier.alignment < line.alignment => *earlier = line,
            Some(_) => {}
            None => merged.push(line),
        }
    }
    merged.into_iter().flat_map(|line| [&line.text, ";\n"]).collect()
}

/// Returns the variables as PTX, and leaves none of their initialisers in the module.
pub fn take_over(unit: &Unit) -> Vec<Line> {
    let module = unit.module;
    let annotations = Annotations::of(module);
    let mut images = rustc_hash::FxHashMap::default();
    let is_ours = |variable: &Variable<'_>| !(variable.is_declaration() && variable.is_unused());
    let variables =
        module.variables().filter(is_ours).filter(|&variable| !annotations.is_handle(variable));
    let (order, cyclic) = graph::post_order(variables, |variable| {
        let image = variable
            .initializer()
            .and_then(|value| Image::of(module, value).ok())
            .unwrap_or_default();
        let targets =
            image.addresses.iter().filter_map(|(_, address)| address.symbol.as_variable());
        // A variable may hold its own address.
        let targets = targets
            .filter(|&target| target != variable && !annotations.is_handle(target))
            .collect();
        images.insert(variable, image);
        targets
    });

    let line = |variable, is_definition: bool| {
        let (mut text, image) = (String::new(), &images[&variable]);
        let linkage = if is_definition { linkage(variable) } else { ".extern " };
        let element = declare(&mut text, linkage, module, &annotations, variable, image);
        if is_definition {
            initialize(&mut text, element, image);
        }
        Line {
            name: variable.name().into_owned(),
            is_definition,
            alignment: crate::footprint::alignment(module, variable),
            text,
        }
    };
    let mut lines = Vec::new();
    // Tells this module's private variables from those of any other that it is linked with.
    let visible =
        module.symbols().take_while(|_| !cyclic.is_empty()).filter(|symbol| !symbol.is_local());
    let unique =
        rustc_hash::FxBuildHasher.hash_one(visible.map(|symbol| symbol.name()).collect::<Vec<_>>());
    for &variable in order.iter().filter(|variable| cyclic.contains(variable)) {
        // Only `.extern` declares ahead, and only a visible definition can follow it.
        if variable.is_local() {
            variable.set_name(&format!("{}${unique:x}", variable.name()));
            variable.set_linkage(Linkage::External);
        }
        lines.push(line(variable, false));
    }
    lines.extend(order.iter().map(|&variable| line(variable, !variable.is_declaration())));

    let addresses = order.iter().flat_map(|variable| &images[variable].addresses);
    let functions = addresses
        .filter_map(|(_, address)| address.symbol.as_function())
        .map(|function| function.value());
    let functions = graph::reachable(functions, |_| None);
    hide(module, &order, &functions);
    lines
}

fn hide<'c>(module: &Module<'c>, variables: &[Variable<'c>], address_taken: &[Value<'c>]) {
    // DWARF gives a location only to a definition.
    let keeps_definitions = module.has_full_debug_info();
    for variable in variables.iter().filter(|variable| !variable.is_declaration()) {
        variable.set_linkage(Linkage::External);
        variable.set_externally_initialized(true);
        if keeps_definitions {
            variable.set_initializer(variable.value_type().undef())
        } else {
            variable.clear_initializer()
        }
    }
    let pointer = module.types().pointer(space::GENERIC);
    module.add_variable(
        END_MARK,
        pointer.array_of(&[address_taken, &[pointer.zero()]].concat()),
        space::GLOBAL,
    );
}

fn linkage(variable: Variable) -> &'static str {
    match variable.linkage() {
        Linkage::Internal | Linkage::Private => "",
        Linkage::External => ".visible ",
        Linkage::Common if variable.space() == space::GLOBAL => ".common ",
        _ => ".weak ",
    }
}

/// How an initialiser is spelled.
#[derive(Clone, Copy)]
enum Element {
    /// One value, after a prefix that says it is a float's bits.
    Scalar(&'static str, usize),
    /// An array of unsigned integers of this size.
    Array(usize),
}

fn declare<'c>(
    text: &mut String,
    linkage: &str,
    module: &Module<'c>,
    annotations: &Annotations<'c>,
    variable: Variable<'c>,
    image: &Image,
) -> Element {
    let (ty, layout) = (variable.value_type(), module.layout());
    let size = if ty.is_sized() { layout.size(ty) } else { 0 };
    let word = u64::from(layout.pointer_size(space::GENERIC));
    let whole_words =
        image.addresses.iter().all(|(offset, address)| address.bytes == word && offset % word == 0);
    let is_scalar = matches!(size, 1 | 2 | 4 | 8)
        && whole_words
        && !ty.is_aggregate()
        && !ty.is(TypeKind::Vector);
    let (name, element) = match ty.kind() {
        TypeKind::Float if image.addresses.is_empty() => ("f32".into(), Element::Scalar("0f", 4)),
        TypeKind::Double if image.addresses.is_empty() => ("f64".into(), Element::Scalar("0d", 8)),
        _ if is_scalar => (format!("u{}", size * 8), Element::Scalar("", size as usize)),
        _ if image.addresses.is_empty() => ("b8".into(), Element::Array(1)),
        _ if whole_words && size % word == 0 => {
            (format!("u{}", word * 8), Element::Array(word as usize))
        }
        _ => ("u8".into(), Element::Array(1)),
    };
    let (Element::Scalar(_, bytes) | Element::Array(bytes)) = element;
    let managed = if annotations.is_managed(variable) { " .attribute(.managed)" } else { "" };
    let space = space::of_variables(variable.space()).expect("checked");
    let alignment = crate::footprint::alignment(module, variable).max(bytes as u64);
    write!(text, "{linkage}.{space}{managed} .align {alignment} .{name} {}", variable.name())
        .expect("a string can be written");
    match element {
        Element::Scalar(..) => {}
        _ if size == 0 && variable.is_declaration() => text.push_str("[]"),
        // PTX has no empty variable.
        Element::Array(bytes) => text.push_str(&format!("[{}]", (size / bytes as u64).max(1))),
    }
    element
}

fn initialize(text: &mut String, element: Element, image: &Image) {
    if image.end() == 0 {
        return;
    }
    let (open, close, prefix, size) = match element {
        Element::Scalar(prefix, size) => ("", "", prefix, size),
        Element::Array(size) => ("{", "}", "", size),
    };
    text.push_str(" = ");
    text.push_str(open);
    let mut addresses = image.addresses.iter().peekable();
    for offset in (0..image.end()).step_by(size) {
        text.push_str(if offset == 0 { "" } else { ", " });
        addresses.next_if(|(start, address)| start + address.bytes <= offset);
        let bytes = image.bytes.iter().skip(offset as usize).take(size);
        let number = bytes.rev().fold(0u64, |high, &byte| high << 8 | u64::from(byte));
        match addresses.peek().filter(|(start, _)| *start <= offset) {
            Some((start, address)) if size == 1 => {
                write!(text, "0x{:X}({address})", 0xFFu64 << (8 * (offset - start)))
            }
            Some((_, address)) => write!(text, "{address}"),
            None if prefix.is_empty() => write!(text, "{number}"),
            None => write!(text, "{prefix}{number:0digits$X}", digits = size * 2),
        }
        .expect("a string can be written");
    }
    text.push_str(close);
}

impl std::fmt::Display for Address<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        if self.generic {
            write!(out, "generic({})", self.symbol.name())?
        } else {
            out.write_str(&self.symbol.name())?
        }
        // ptxas takes `+-8`, but not `-8`.
        if self.addend == 0 { Ok(()) } else { write!(out, "+{}", self.addend) }
    }
}
