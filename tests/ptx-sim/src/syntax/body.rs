//! Parses function bodies: statements and their operands.

use super::tokens::{Tokens, is_name, radix};
use super::{Instruction, Linkage, Operand, Statement, items};
use crate::error::Error;

/// Parses up to the brace that closes the function.
pub fn parse<'a>(tokens: &mut Tokens<'a>) -> Result<Vec<Statement<'a>>, Error> {
    let (mut body, mut depth) = (vec![Statement::Open], 1);
    let mut used_bytes = None;
    while depth > 0 {
        if tokens.eat("{") {
            depth += 1;
            body.push(Statement::Open);
        } else if tokens.eat("}") {
            depth -= 1;
            body.push(Statement::Close);
        } else if tokens.eat(".reg") {
            body.extend(registers(tokens)?);
        } else {
            match tokens.peek() {
                ".loc" => tokens.skip_line(),
                ";" => _ = tokens.take(),
                ".pragma" => used_bytes = pragma(tokens)?,
                directive if directive.starts_with('.') => {
                    body.push(Statement::Variable(items::variable(tokens, Linkage::Private)?));
                }
                _ => body.extend(label_or_instruction(tokens, used_bytes.take())?),
            }
        }
    }
    Ok(body)
}

/// Returns the mask of a `used_bytes_mask`. Other pragmas change no result.
fn pragma(tokens: &mut Tokens) -> Result<Option<u64>, Error> {
    tokens.take();
    let mask = tokens.peek().trim_matches('"').strip_prefix("used_bytes_mask ");
    tokens.skip_past(";")?;
    mask.map(|mask| Tokens::new(mask).integer()).transpose()
}

fn registers<'a>(tokens: &mut Tokens<'a>) -> Result<Vec<Statement<'a>>, Error> {
    let Some(ty) = items::element(tokens) else { return tokens.expected("a register type") };
    tokens.list(";", |tokens| {
        let (name, mut count) = (tokens.name()?, None);
        if tokens.eat("<") {
            count = Some(tokens.integer()? as u32);
            tokens.expect(">")?;
        }
        Ok(Statement::Register { name, ty, count })
    })
}

fn label_or_instruction<'a>(
    tokens: &mut Tokens<'a>,
    used_bytes: Option<u64>,
) -> Result<Option<Statement<'a>>, Error> {
    let line = tokens.line();
    let guard = if tokens.eat("@") { Some(term(tokens)?) } else { None };
    let name = tokens.name()?;
    if !tokens.eat(":") {
        let operands = tokens.list(";", operand)?;
        Ok(Some(Statement::Instruction(Instruction {
            line,
            guard,
            opcode: name,
            operands,
            used_bytes,
        })))
    } else if tokens.eat(".branchtargets") {
        Ok(Some(Statement::BranchTargets { name, labels: tokens.list(";", Tokens::name)? }))
    } else if tokens.eat(".callprototype") || tokens.eat(".calltargets") {
        // A call is checked against the function that it reaches.
        tokens.skip_past(";")?;
        Ok(None)
    } else {
        Ok(Some(Statement::Label(name)))
    }
}

pub fn operand<'a>(tokens: &mut Tokens<'a>) -> Result<Operand<'a>, Error> {
    let mut value = term(tokens)?;
    while matches!(tokens.peek(), "+" | "-") {
        tokens.eat("+");
        match (&mut value, term(tokens)?) {
            (
                Operand::Name(_, sum) | Operand::Generic(_, sum) | Operand::Integer(sum),
                Operand::Integer(offset),
            ) => *sum = sum.wrapping_add(offset),
            _ => return tokens.expected("a constant offset"),
        }
    }
    if tokens.eat("|") {
        value = Operand::Pair(Box::new([value, term(tokens)?]));
    }
    Ok(value)
}

fn term<'a>(tokens: &mut Tokens<'a>) -> Result<Operand<'a>, Error> {
    Ok(if tokens.eat("{") {
        Operand::List(tokens.list("}", operand)?)
    } else if tokens.eat("(") {
        Operand::List(tokens.list(")", operand)?)
    } else if tokens.eat("[") {
        Operand::Address(tokens.list("]", operand)?)
    } else if tokens.eat("!") {
        Operand::Not(Box::new(term(tokens)?))
    } else if tokens.eat("-") {
        match term(tokens)? {
            Operand::Integer(value) => Operand::Integer(value.wrapping_neg()),
            Operand::Double(value) => Operand::Double(-value),
            _ => return tokens.expected("a number after the minus sign"),
        }
    } else if is_name(tokens.peek()) {
        let name = tokens.take();
        if name == "generic" && tokens.eat("(") {
            let name = tokens.name()?;
            tokens.expect(")")?;
            Operand::Generic(name, 0)
        } else {
            Operand::Name(name, 0)
        }
    } else if let Some(value) = tokens.take_if(float) {
        value
    } else {
        let value = tokens.integer()?;
        if tokens.eat("(") {
            let masked = Box::new(operand(tokens)?);
            tokens.expect(")")?;
            Operand::Masked(value, masked)
        } else {
            Operand::Integer(value as i64)
        }
    })
}

fn float<'a>(token: &str) -> Option<Operand<'a>> {
    match token.split_at_checked(2)? {
        ("0f" | "0F", bits) => Some(Operand::Single(radix(bits, 16)? as u32)),
        ("0d" | "0D", bits) => Some(Operand::Double(f64::from_bits(radix(bits, 16)?))),
        _ if token.contains('.') => token.parse().ok().map(Operand::Double),
        _ => None,
    }
}
