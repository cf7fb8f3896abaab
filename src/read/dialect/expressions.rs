//! Constant expressions that LLVM has removed, such as `and (i64 ptrtoint (…), i64 15)`.
//!
//! In a function, each becomes an instruction at the top of the entry block.

use std::io::Write;
use std::ops::Range;

use super::Edit;
use super::tokens::Tokens;

/// Deeper expressions are left for the parser to refuse.
const MOST_DEPTH: usize = 100;

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// Two operands, of which an instruction types only the first.
    Binary,
    /// The instruction has the same operands.
    Plain,
}

/// The form of an opcode, and whether LLVM 22 still has it as a constant.
fn opcode(word: &[u8]) -> Option<(Form, bool)> {
    Some(match word {
        b"add" | b"sub" | b"xor" => (Form::Binary, true),
        b"mul" | b"udiv" | b"sdiv" | b"urem" | b"srem" | b"shl" | b"lshr" | b"ashr" | b"and"
        | b"or" | b"fadd" | b"fsub" | b"fmul" | b"fdiv" | b"frem" | b"icmp" | b"fcmp" => {
            (Form::Binary, false)
        }
        b"trunc" | b"ptrtoint" | b"inttoptr" | b"bitcast" | b"addrspacecast" | b"getelementptr"
        | b"extractelement" | b"insertelement" => (Form::Plain, true),
        b"zext" | b"sext" | b"fptrunc" | b"fpext" | b"fptoui" | b"fptosi" | b"uitofp"
        | b"sitofp" | b"fneg" | b"select" | b"extractvalue" | b"insertvalue" => {
            (Form::Plain, false)
        }
        _ => return None,
    })
}

/// The parentheses of the expression that starts at `index`: only flags stand before them.
fn operands(tokens: &Tokens, index: usize) -> Option<(usize, usize)> {
    opcode(tokens.get(index))?;
    let is_flag = |at| {
        tokens.get(at).iter().all(u8::is_ascii_lowercase)
            && !matches!(tokens.get(at), b"void" | b"float" | b"double" | b"half")
    };
    let open = (index + 1..index + 4)
        .take_while(|&at| tokens.get(at) == b"(" || is_flag(at))
        .find(|&at| tokens.get(at) == b"(")?;
    let is_type = matches!(tokens.get(open - 1), b"addrspace" | b"target");
    Some((open, tokens.partner(open).filter(|_| !is_type)?))
}

pub fn removed_constants(tokens: &Tokens) -> Vec<Edit> {
    let is_removed = |index| {
        opcode(tokens.get(index)).is_some_and(|(_, kept)| !kept)
            && operands(tokens, index).is_some()
    };
    let removed: Vec<usize> = tokens.indices().filter(|&index| is_removed(index)).collect();
    let mut hoister = Hoister { tokens, removed: &removed, instructions: Vec::new(), count: 0 };
    let mut edits = Vec::new();
    let mut index = 0;
    while !removed.is_empty() && tokens.indices().contains(&index) {
        let Some(body) = (tokens.get(index) == b"define").then(|| body(tokens, index)).flatten()
        else {
            index += 1;
            continue;
        };
        index = body.start;
        while index < body.end {
            match hoister.hoist(index, 0) {
                Some((name, close)) => {
                    edits.push((tokens.span(index, close), name));
                    index = close + 1;
                }
                None => index += 1,
            }
        }
        let top = if tokens.get(body.start + 1) == b":" { body.start + 1 } else { body.start - 1 };
        let end = tokens.span(top, top).end;
        if !hoister.instructions.is_empty() {
            edits.push((end..end, std::mem::take(&mut hoister.instructions)));
        }
    }
    edits
}

/// The tokens between the braces of the function that is defined at `define`.
fn body(tokens: &Tokens, define: usize) -> Option<Range<usize>> {
    let steps = std::iter::successors(Some(define + 1), |&at| Some(tokens.skip(at)));
    let header = steps.take_while(|&at| !matches!(tokens.get(at), b"" | b"define"));
    let open = header
        .skip_while(|&at| !tokens.get(at).starts_with(b"@"))
        .find(|&at| tokens.get(at) == b"{")?;
    Some(open + 1..tokens.partner(open)?)
}

struct Hoister<'a> {
    tokens: &'a Tokens<'a>,
    /// Where the removed expressions start, in order.
    removed: &'a [usize],
    instructions: Vec<u8>,
    count: usize,
}

impl Hoister<'_> {
    /// If an expression starts at `index` and is or holds a removed one, makes it an instruction.
    /// Returns the name of its value, and its last token.
    fn hoist(&mut self, index: usize, depth: usize) -> Option<(Vec<u8>, usize)> {
        let tokens = self.tokens;
        let (open, close) = operands(tokens, index).filter(|_| depth < MOST_DEPTH)?;
        self.removed
            .get(self.removed.partition_point(|&start| start < index))
            .filter(|&&start| start < close)?;
        let is_binary = opcode(tokens.get(index))?.0 == Form::Binary;

        let mut line = tokens.join(index..open);
        line.push(b' ');
        let mut at = open + 1;
        while at < close {
            let (text, last) = self.hoist(at, depth + 1).unwrap_or_else(|| {
                let end = tokens.skip(at);
                (tokens.join(at..end), end - 1)
            });
            line.extend(tokens.spacing(at));
            line.extend(text);
            at = if is_binary && tokens.get(at) == b"," {
                after_type(tokens, at + 1)
            } else {
                last + 1
            };
        }
        self.count += 1;
        let name = format!("%llptx.constant.{}", self.count);
        write!(self.instructions, " {name} = ").expect("memory can be written");
        self.instructions.extend(line);
        self.instructions.push(b' ');
        Some((name.into(), close))
    }
}

/// The index after the type that starts at `index`.
fn after_type(tokens: &Tokens, index: usize) -> usize {
    let is_quoted_name = tokens.get(index) == b"%";
    let mut at = tokens.skip(index) + usize::from(is_quoted_name);
    while matches!(tokens.get(at), b"*" | b"(" | b"addrspace") {
        at = tokens.skip(at);
    }
    at
}
