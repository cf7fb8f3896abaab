//! Results as bytes, for the cache and for worker processes.
//!
//! A message is a list of parts, each after its length. The first is JSON, and bulk follows it raw.

use std::io::{self, Read, Write};

use crate::diagnostic::Result;
use crate::{Output, Phase};

pub fn join(parts: &[&[u8]]) -> Vec<u8> {
    let mut message = Vec::with_capacity(parts.iter().map(|part| part.len() + 8).sum());
    for part in parts {
        message.extend((part.len() as u64).to_le_bytes());
        message.extend_from_slice(part);
    }
    message
}

pub fn split(mut message: &[u8]) -> Option<Vec<&[u8]>> {
    let mut parts = Vec::new();
    while let Some((length, rest)) = message.split_first_chunk() {
        let (part, rest) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
        parts.push(part);
        message = rest;
    }
    message.is_empty().then_some(parts)
}

pub fn send(mut stream: impl Write, message: &[u8]) -> io::Result<()> {
    stream.write_all(&join(&[message]))
}

pub fn receive(mut stream: impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 8];
    stream.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);
    let mut message = Vec::with_capacity(length.min(1 << 20) as usize);
    if stream.take(length).read_to_end(&mut message)? as u64 != length {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(message)
}

/// Borrows `result` mutably only to set the text aside for a moment.
pub fn encode(result: &mut Result<Output>) -> Vec<u8> {
    let text = result.as_mut().map(|output| std::mem::take(&mut output.text)).unwrap_or_default();
    let (phases, binary) = match &*result {
        Ok(output) => (&output.phases[..], &output.binary[..]),
        Err(_) => (&[][..], &[][..]),
    };
    let json = serde_json::to_vec(&(&*result, phases)).expect("plain data");
    let message = join(&[&json, text.as_bytes(), binary]);
    if let Ok(output) = result {
        output.text = text;
    }
    message
}

pub fn decode(message: &[u8]) -> Option<Result<Output>> {
    let [json, text, binary] = split(message)?[..] else { return None };
    let (result, phases): (Result<Output>, Vec<Phase>) = serde_json::from_slice(json).ok()?;
    let text = String::from_utf8(text.to_vec()).ok()?;
    Some(result.map(|output| Output { text, binary: binary.to_vec(), phases, ..output }))
}
