//! Turns the descriptions of buffers and arguments into bytes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::LaunchError;
use crate::float::{Format, Rounding};
use crate::types::{Kind, Type, from_bytes, to_bytes};

/// The type of a buffer's elements.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Element {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    Bf16,
    F32,
    F64,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(untagged)]
pub enum Value {
    Integer(i64),
    Float(f64),
    /// Bits in hexadecimal, or the address of a buffer with an optional `+offset`.
    Text(String),
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
pub enum OneOrMany<T> {
    One(T),
    Many(Vec<T>),
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
pub enum Argument {
    /// As wide as its parameter. In a struct, 8 bytes.
    Plain(Value),
    /// Fields at their natural alignment.
    Struct(Vec<Argument>),
    Typed(BTreeMap<Element, OneOrMany<Value>>),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Comparison {
    #[default]
    Elementwise,
    /// For elements whose order depends on which thread came first.
    Sorted,
    Never,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Buffer {
    #[serde(rename = "type")]
    pub element: Element,
    count: Option<usize>,
    values: Option<OneOrMany<Value>>,
    /// Ranges, taken in turn.
    random: Option<OneOrMany<[Value; 2]>>,
    seed: Option<u64>,
    /// The first value, and the step.
    ramp: Option<[i64; 2]>,
    expect: Option<Vec<Value>>,
    #[serde(default)]
    pub tolerance: f64,
    /// How many elements may differ by more than the tolerance.
    #[serde(default)]
    pub outliers: usize,
    #[serde(default)]
    pub compare: Comparison,
}

/// Bytes, some of which are addresses that are known only once the buffers are allocated.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Image {
    pub bytes: Vec<u8>,
    pub pointers: Vec<Pointer>,
}

/// The address of `buffer` is to be added to the 8 bytes at `offset`.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Pointer {
    pub offset: usize,
    pub buffer: String,
}

impl<T> OneOrMany<T> {
    fn as_slice(&self) -> &[T] {
        match self {
            Self::One(one) => std::slice::from_ref(one),
            Self::Many(many) => many,
        }
    }
}

fn invalid<T>(message: String) -> Result<T, LaunchError> {
    Err(LaunchError::Invalid(message))
}

impl Element {
    pub(super) fn ty(self) -> Type {
        let name = format!("{self:?}").to_lowercase().replace('i', "s");
        Type::parse(&name).expect("elements are named after PTX's types")
    }

    /// The numbers that `bytes` hold.
    pub fn numbers(self, bytes: &[u8]) -> Vec<f64> {
        let ty = self.ty();
        bytes.chunks(ty.bytes()).map(|element| ty.number(from_bytes(element))).collect()
    }
}

impl Image {
    /// A float in an integer type stands for its bits, which lets records mix the two.
    fn push(&mut self, value: &Value, ty: Type) -> Result<(), LaunchError> {
        let offset = self.bytes.len().next_multiple_of(ty.bytes());
        let bits = match (value, ty.format()) {
            (&Value::Integer(value), None) => {
                if ![0, -1].contains(&value.unbounded_shr(ty.bits)) {
                    return invalid(format!("{value} does not fit in {} bits", ty.bits));
                }
                value as u64
            }
            (&Value::Integer(value), Some(format)) => {
                format.encode_integer(value.into(), Rounding::Nearest)
            }
            (&Value::Float(value), format) => {
                let Some(format) = format.or_else(|| Format::parse(&format!("f{}", ty.bits)))
                else {
                    return invalid(format!("there is no float of {} bits", ty.bits));
                };
                format.encode(value, Rounding::Nearest)
            }
            (Value::Text(text), _) => self.bits_or_pointer(text, offset, ty)?,
        };
        self.bytes.resize(offset + ty.bytes(), 0);
        to_bytes(bits, &mut self.bytes[offset..]);
        Ok(())
    }

    fn bits_or_pointer(&mut self, text: &str, offset: usize, ty: Type) -> Result<u64, LaunchError> {
        let bits = if let Some(digits) = text.strip_prefix("0x") {
            u64::from_str_radix(digits, 16).ok().filter(|&bits| ty.truncate(bits) == bits)
        } else {
            let (buffer, addend) = text.split_once('+').unwrap_or((text, "0"));
            self.pointers.push(Pointer { offset, buffer: buffer.into() });
            addend.parse().ok().filter(|_| ty.bits == 64)
        };
        bits.map_or_else(|| invalid(format!("`{text}` is not a value of {} bits", ty.bits)), Ok)
    }

    fn push_argument(&mut self, argument: &Argument, plain: Type) -> Result<(), LaunchError> {
        match argument {
            Argument::Plain(value) => self.push(value, plain),
            Argument::Struct(fields) => {
                fields.iter().try_for_each(|it| self.push_argument(it, Type::B64))
            }
            Argument::Typed(typed) => typed.iter().try_for_each(|(element, values)| {
                values.as_slice().iter().try_for_each(|value| self.push(value, element.ty()))
            }),
        }
    }

    /// Appends a kernel's parameter. A struct may leave out its tail, which is then zero.
    pub(super) fn push_parameter(
        &mut self,
        argument: &Argument,
        crate::Parameter { offset, size }: crate::Parameter,
    ) -> Result<(), LaunchError> {
        let mut own = Self::default();
        own.push_argument(argument, Type::scalar(Kind::Bits, 8 * size.clamp(1, 8) as u32))?;
        let is_struct = matches!(argument, Argument::Struct(_));
        if own.bytes.len() > size || own.bytes.len() < size && !is_struct {
            return invalid(format!("{argument:?} does not fit a parameter of {size} bytes"));
        }
        self.bytes.resize(offset, 0);
        self.bytes.append(&mut own.bytes);
        self.bytes.resize(offset + size, 0);
        self.pointers.extend(
            own.pointers.into_iter().map(|it| Pointer { offset: offset + it.offset, ..it }),
        );
        Ok(())
    }

    /// The bytes, with the addresses filled in.
    pub(super) fn resolve(&self, addresses: &BTreeMap<&str, u64>) -> Result<Vec<u8>, LaunchError> {
        let mut bytes = self.bytes.clone();
        for Pointer { offset, buffer } in &self.pointers {
            let Some(address) = addresses.get(buffer.as_str()) else {
                return invalid(format!("there is no buffer `{buffer}`"));
            };
            let field = &mut bytes[*offset..][..8];
            to_bytes(address.wrapping_add(from_bytes(field)), field);
        }
        Ok(bytes)
    }
}

impl Buffer {
    /// What the buffer starts with, if the description says so. `name` is the default seed.
    pub fn initial(&self, name: &str) -> Result<Option<Image>, LaunchError> {
        let seed = name.bytes().fold(0u64, |seed, byte| seed.wrapping_mul(257) ^ u64::from(byte));
        let mut random = fastrand::Rng::with_seed(self.seed.unwrap_or(seed));
        let count = self.count();
        let values: Vec<Value> = match (&self.values, &self.random, self.ramp) {
            (None, None, None) => return Ok(None),
            (Some(values), None, None) => {
                values.as_slice().iter().cycle().take(count).cloned().collect()
            }
            (None, Some(ranges), None) => {
                let ranges = ranges.as_slice().iter().cycle().take(count);
                let floats = self.element.ty().format().is_some();
                ranges.map(|range| draw(range, floats, &mut random)).collect::<Result<_, _>>()?
            }
            (None, None, Some([first, step])) => {
                (0..count as i64).map(|index| Value::Integer(first + index * step)).collect()
            }
            _ => return invalid(format!("`{name}` takes only one of values, random and ramp")),
        };
        self.image(&values).map(Some)
    }

    pub(super) fn expected(&self) -> Result<Option<Image>, LaunchError> {
        self.expect.as_ref().map(|values| self.image(values)).transpose()
    }

    fn count(&self) -> usize {
        let given = self.values.as_ref().map_or(0, |values| values.as_slice().len());
        self.count.unwrap_or(given.max(self.expect.as_ref().map_or(0, Vec::len)))
    }

    /// In bytes.
    pub fn size(&self) -> usize {
        self.count() * self.element.ty().bytes()
    }

    fn image(&self, values: &[Value]) -> Result<Image, LaunchError> {
        let (mut image, ty) = (Image::default(), self.element.ty());
        values.iter().try_for_each(|value| image.push(value, ty))?;
        Ok(image)
    }
}

fn draw(
    range: &[Value; 2],
    floats: bool,
    random: &mut fastrand::Rng,
) -> Result<Value, LaunchError> {
    let [low, high] = match *range {
        [Value::Integer(low), Value::Integer(high)] if !floats && low <= high => {
            return Ok(Value::Integer(random.i64(low..=high)));
        }
        [Value::Integer(low), Value::Integer(high)] if floats => [low as f64, high as f64],
        [Value::Float(low), Value::Float(high)] => [low, high],
        _ => return invalid(format!("{range:?} is not a range of two integers or two floats")),
    };
    Ok(Value::Float(low + (high - low) * random.f64()))
}
