//! A cursor over the tokens of PTX text.

use crate::error::Error;

/// A token is a slice of the text; the empty one marks its end.
pub struct Tokens<'a> {
    rest: &'a str,
    current: &'a str,
    line: u32,
}

pub fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_alphabetic() || matches!(c, '_' | '$' | '%'))
}

/// The length of the token that starts `text`. Names and numbers run over dots, so that an opcode
/// keeps its modifiers. Directives do not, because `.reg.b32` is two of them.
fn token_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let first = match bytes.first() {
        None => return 0,
        Some(b'"') => return text[1..].find('"').map_or(text.len(), |end| end + 2),
        Some(first) if first.is_ascii_digit() || *first == b'.' || is_name(text) => *first,
        Some(_) => return text.ceil_char_boundary(1),
    };
    let mut end = 1;
    loop {
        end += match &bytes[end..] {
            [b':', b':', ..] => 2,
            [b'.', ..] if first != b'.' => 1,
            [b'e' | b'E', b'+' | b'-', ..]
                if first.is_ascii_digit() && text[..end].contains('.') =>
            {
                2
            }
            [c, ..] if c.is_ascii_alphanumeric() || matches!(c, b'_' | b'$') => 1,
            _ => return end,
        };
    }
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut tokens = Self { rest: text.trim_end_matches('\0'), current: "", line: 1 };
        tokens.take();
        tokens
    }

    pub fn line(&self) -> u32 {
        self.line
    }

    pub fn peek(&self) -> &'a str {
        self.current
    }

    pub fn take(&mut self) -> &'a str {
        loop {
            let skipped = match self.rest.as_bytes() {
                [b'/', b'/', ..] => self.line_length(),
                [b'/', b'*', ..] => self.rest.find("*/").map_or(self.rest.len(), |end| end + 2),
                [c, ..] if c.is_ascii_whitespace() => 1,
                _ => break,
            };
            let (blank, rest) = self.rest.split_at(skipped);
            self.line += blank.bytes().filter(|&c| c == b'\n').count() as u32;
            self.rest = rest;
        }
        let (token, rest) = self.rest.split_at(token_length(self.rest));
        self.rest = rest;
        std::mem::replace(&mut self.current, token)
    }

    fn line_length(&self) -> usize {
        self.rest.find('\n').unwrap_or(self.rest.len())
    }

    /// Drops the current token and the rest of its line.
    pub fn skip_line(&mut self) {
        self.rest = &self.rest[self.line_length()..];
        self.take();
    }

    pub fn skip_past(&mut self, token: &str) -> Result<(), Error> {
        while ![token, ""].contains(&self.current) {
            self.take();
        }
        self.expect(token)
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.current == token;
        if found {
            self.take();
        }
        found
    }

    pub fn expected<T>(&self, what: &str) -> Result<T, Error> {
        let message = format!("expected {what}, found `{}`", self.current);
        Err(Error::Syntax { line: self.line, message })
    }

    pub fn expect(&mut self, token: &str) -> Result<(), Error> {
        if self.eat(token) { Ok(()) } else { self.expected(&format!("`{token}`")) }
    }

    /// Takes the current token if `parse` makes something of it.
    pub fn take_if<T>(&mut self, parse: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let value = parse(self.current)?;
        self.take();
        Some(value)
    }

    pub fn name(&mut self) -> Result<&'a str, Error> {
        if is_name(self.current) { Ok(self.take()) } else { self.expected("a name") }
    }

    pub fn integer(&mut self) -> Result<u64, Error> {
        let value = self.take_if(|token| match token.trim_end_matches('U') {
            text if text.starts_with("0x") || text.starts_with("0X") => radix(&text[2..], 16),
            text if text.starts_with("0b") || text.starts_with("0B") => radix(&text[2..], 2),
            text => radix(text, if text.starts_with('0') { 8 } else { 10 }),
        });
        value.map_or_else(|| self.expected("an integer"), Ok)
    }

    /// One or more items, with commas between.
    pub fn commas<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Any number of items, with commas between and `close` after.
    pub fn list<T>(
        &mut self,
        close: &str,
        item: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let items = if self.current == close { Vec::new() } else { self.commas(item)? };
        self.expect(close)?;
        Ok(items)
    }
}

pub fn radix(digits: &str, radix: u32) -> Option<u64> {
    u64::from_str_radix(digits, radix).ok()
}
