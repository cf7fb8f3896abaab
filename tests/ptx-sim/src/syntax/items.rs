//! Parses the top level of a module: variables and function headers.

use super::tokens::Tokens;
use super::{Bounds, Function, Linkage, Operand, Unit, Variable, body};
use crate::error::Error;
use crate::types::{Space, Type};

pub fn parse(text: &str) -> Result<Unit<'_>, Error> {
    let (tokens, mut unit) = (&mut Tokens::new(text), Unit::default());
    loop {
        let linkage = linkage(tokens);
        match tokens.peek() {
            "" => return Ok(unit),
            ".version" | ".target" | ".file" => tokens.skip_line(),
            ".section" => tokens.skip_past("}")?,
            ".pragma" => tokens.skip_past(";")?,
            ".address_size" => {
                tokens.take();
                tokens.expect("64")?;
            }
            ".alias" => {
                tokens.take();
                let alias = tokens.name()?;
                tokens.expect(",")?;
                unit.aliases.push((alias, tokens.name()?));
                tokens.expect(";")?;
            }
            ".entry" | ".func" => unit.functions.push(function(tokens, linkage)?),
            _ => {
                unit.variables.push(variable(tokens, linkage)?);
                tokens.expect(";")?;
            }
        }
    }
}

fn linkage(tokens: &mut Tokens) -> Linkage {
    let linkage = tokens.take_if(|token| match token {
        ".extern" => Some(Linkage::Extern),
        ".weak" | ".common" => Some(Linkage::Weak),
        ".visible" => Some(Linkage::Visible),
        _ => None,
    });
    linkage.unwrap_or(Linkage::Private)
}

fn function<'a>(tokens: &mut Tokens<'a>, linkage: Linkage) -> Result<Function<'a>, Error> {
    let is_kernel = tokens.take() == ".entry";
    let results = parameters(tokens)?;
    let name = tokens.name()?;
    let parameters = parameters(tokens)?;
    let mut bounds = Bounds::default();
    let body = loop {
        match tokens.take() {
            ";" => break None,
            "{" => break Some(body::parse(tokens)?),
            ".maxntid" => bounds.largest_block = Some(dimensions(tokens)?),
            ".reqntid" => bounds.block = Some(dimensions(tokens)?),
            ".reqnctapercluster" => bounds.cluster = Some(dimensions(tokens)?),
            ".minnctapersm" | ".maxnreg" | ".maxclusterrank" => _ = tokens.integer()?,
            ".blocksareclusters" => bounds.blocks_are_clusters = true,
            ".noreturn" | ".explicitcluster" => {}
            ".pragma" => tokens.skip_past(";")?,
            other => return tokens.expected(&format!("a function body instead of `{other}`")),
        }
    };
    Ok(Function { name, linkage, is_kernel, results, parameters, bounds, body })
}

fn dimensions(tokens: &mut Tokens) -> Result<[u32; 3], Error> {
    let given = tokens.commas(Tokens::integer)?;
    Ok(std::array::from_fn(|axis| given.get(axis).map_or(1, |&size| size as u32)))
}

fn parameters<'a>(tokens: &mut Tokens<'a>) -> Result<Vec<Variable<'a>>, Error> {
    if !tokens.eat("(") {
        return Ok(Vec::new());
    }
    tokens.list(")", |tokens| variable(tokens, Linkage::Private))
}

pub fn space(tokens: &mut Tokens) -> Option<Space> {
    tokens.take_if(|token| Space::parse(token.strip_prefix('.')?))
}

pub fn element(tokens: &mut Tokens) -> Option<Type> {
    tokens.take_if(|token| Type::parse(token.strip_prefix('.')?))
}

pub fn variable<'a>(tokens: &mut Tokens<'a>, linkage: Linkage) -> Result<Variable<'a>, Error> {
    let line = tokens.line();
    let Some(space) = space(tokens) else { return tokens.expected("a declaration") };
    let (mut ty, mut alignment, mut lanes, mut opaque) = (None, 1, 1, false);
    while tokens.peek().starts_with('.') {
        if let Some(element) = element(tokens) {
            ty = Some(element);
            continue;
        }
        match tokens.take() {
            ".align" => alignment = tokens.integer()? as usize,
            ".attribute" => tokens.skip_past(")")?,
            ".v2" => lanes = 2,
            ".v4" => lanes = 4,
            ".texref" | ".surfref" | ".samplerref" => (ty, opaque) = (Some(Type::B64), true),
            // What follows `.ptr` describes the memory pointed to, not the parameter.
            ".ptr" => {
                self::space(tokens);
                if tokens.eat(".align") {
                    tokens.integer()?;
                }
            }
            other => return tokens.expected(&format!("a variable's type instead of `{other}`")),
        }
    }
    let Some(element) = ty else { return tokens.expected("a type") };
    let name = tokens.name()?;
    let mut size = element.bytes() * lanes;
    let alignment = alignment.max(size);
    while tokens.eat("[") {
        size *= if tokens.peek() == "]" { 0 } else { tokens.integer()? as usize };
        tokens.expect("]")?;
    }
    let mut initializer = Vec::new();
    if tokens.eat("=") {
        if opaque {
            tokens.skip_past("}")?;
        } else {
            flatten(body::operand(tokens)?, &mut initializer);
        }
    }
    let initialized = initializer.len() * element.bytes();
    if size == 0 {
        size = initialized;
    } else if initialized > size {
        return Err(Error::Syntax { line, message: format!("`{name}` has too many values") });
    }
    Ok(Variable { name, line, linkage, space, element, size, alignment, opaque, initializer })
}

fn flatten<'a>(operand: Operand<'a>, values: &mut Vec<Operand<'a>>) {
    match operand {
        Operand::List(items) => items.into_iter().for_each(|item| flatten(item, values)),
        value => values.push(value),
    }
}
