//! Values for global constants, which the optimiser then folds into the code.

use std::str::FromStr;

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single};
use rustc_apfloat::{Float, FloatConvert};
use serde::{Deserialize, Serialize};

use super::Refusal;
use crate::diagnostic::Diagnostic;
use crate::llvm::{Layout, Linkage, Opcode, Type, TypeKind, Value};
use crate::target::space;
use crate::unit::Unit;

/// The value of a global constant.
///
/// ```
/// use llptx::Constant;
///
/// assert_eq!("3".parse(), Ok(Constant::from(3)));
/// assert_eq!("bytes:2a00".parse(), Ok(Constant::Bytes(vec![42, 0])));
/// assert!("1, 2.5, -0x10".parse::<Constant>().is_ok());
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Constant {
    /// One number for each scalar in the variable, in order. Each is converted to its type.
    Numbers(Vec<Number>),
    /// All the variable's bytes, as the GPU has them.
    Bytes(Vec<u8>),
}

/// A scalar in a [`Constant`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Number {
    /// For an integer, a pointer or a floating-point number.
    Integer(i128),
    /// The bits of an `f64`, so that every value survives JSON.
    Float(u64),
}

macro_rules! from_number {
    ($($ty:ty),* => $convert:expr) => {$(
        impl From<$ty> for Constant {
            fn from(number: $ty) -> Self {
                Self::Numbers(vec![$convert(number.into())])
            }
        }
    )*};
}
from_number!(bool, i32, u32, i64, u64 => Number::Integer);
from_number!(f32, f64 => |number: f64| Number::Float(number.to_bits()));

impl FromStr for Number {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let integer = match text {
            "true" | "false" => Some((text == "true").into()),
            _ if text.contains("0x") => i128::from_str_radix(&text.replacen("0x", "", 1), 16).ok(),
            _ => text.parse().ok(),
        };
        let float = || text.parse().ok().map(|number: f64| Self::Float(number.to_bits()));
        integer.map(Self::Integer).or_else(float).ok_or_else(|| format!("`{text}` is no number"))
    }
}

impl FromStr for Constant {
    type Err = String;

    /// Takes numbers with commas between them, or `bytes:` and hex digits.
    fn from_str(text: &str) -> Result<Self, String> {
        let Some(digits) = text.strip_prefix("bytes:") else {
            return text.split(',').map(str::parse).collect::<Result<_, _>>().map(Self::Numbers);
        };
        let byte = |at| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok();
        let bytes = (0..digits.len()).step_by(2).map(byte).collect::<Option<_>>();
        bytes.map(Self::Bytes).ok_or_else(|| "`bytes:` takes two hex digits for each byte".into())
    }
}

pub fn define(unit: &Unit, name: &str, value: &Constant) -> Result<(), Refusal> {
    let refuse =
        |why: String| Diagnostic::invalid(format!("`{name}` cannot be given a value: {why}"));
    let variable =
        unit.module.variable(name).ok_or_else(|| refuse("no input has that variable".into()))?;
    let (ty, layout) = (variable.value_type(), unit.module.layout());
    let is_constant = variable.is_read_only() || variable.space() == space::CONSTANT;
    if variable.space() == space::SHARED || !is_constant && !is_only_read(variable.value()) {
        return Err(refuse("the code may write to it".into()).help("declare it `constant`").into());
    }
    if !ty.is_sized() || ty.contains(&|ty| ty.is(TypeKind::ScalableVector)) {
        return Err(refuse(format!("`{ty}` has no size")).into());
    }
    let size = layout.size(ty) as usize;
    let bytes = match value {
        // An array of unknown length is declared with none.
        Constant::Bytes(bytes) if bytes.len() == size || size == 0 => bytes.clone(),
        Constant::Bytes(bytes) => {
            return Err(refuse(format!("it has {size} bytes, not {}", bytes.len())).into());
        }
        Constant::Numbers(numbers) => {
            let (mut bytes, mut rest) = (Vec::new(), numbers.iter().copied());
            place(layout, ty, 0, &mut rest, &mut bytes).map_err(refuse)?;
            if rest.next().is_some() {
                return Err(
                    refuse(format!("{} numbers are too many for `{ty}`", numbers.len())).into()
                );
            }
            bytes.resize(size, 0);
            bytes
        }
    };
    let alignment = variable.alignment().unwrap_or_else(|| layout.variable_alignment(variable));
    let linkage = match variable.linkage() {
        _ if variable.is_declaration() || variable.is_local() => Linkage::Internal,
        Linkage::External => Linkage::External,
        _ => Linkage::WeakOdr,
    };
    let value = unit.module.types().string(&bytes);
    let defined = variable.retype(value.ty(), variable.space());
    variable.replace_uses(defined.value());
    variable.erase();
    defined.set_initializer(value);
    defined.set_alignment(alignment);
    defined.set_linkage(linkage);
    defined.set_read_only(true);
    defined.set_externally_initialized(false);
    Ok(())
}

fn is_only_read(pointer: Value) -> bool {
    pointer.users().all(|user| {
        match user.as_instruction().map(|instruction| instruction.opcode()).or(user.expression()) {
            Some(Opcode::Load) => true,
            Some(Opcode::GetElementPtr | Opcode::AddrSpaceCast) => is_only_read(user),
            _ => false,
        }
    })
}

/// Writes the next numbers into the part of `bytes` where a `ty` lies.
fn place(
    layout: Layout,
    ty: Type,
    offset: usize,
    numbers: &mut impl Iterator<Item = Number>,
    bytes: &mut Vec<u8>,
) -> Result<(), String> {
    if ty.lanes().is_some() && layout.bits(ty.scalar()) != layout.size(ty.scalar()) * 8 {
        return Err(format!("`{ty}` is packed, so give its bytes"));
    }
    if ty.is_aggregate() || ty.lanes().is_some() {
        return (0..ty.member_count()).try_for_each(|index| {
            let offset = offset + layout.member_offset(ty, index) as usize;
            place(layout, ty.member(index), offset, numbers, bytes)
        });
    }
    let number = numbers.next().ok_or("it needs more numbers")?;
    let width = layout.bits(ty);
    let bits = match (ty.kind(), number) {
        (TypeKind::Half, _) => float::<Half>(number),
        (TypeKind::BFloat, _) => float::<BFloat>(number),
        (TypeKind::Float, _) => float::<Single>(number),
        (TypeKind::Double, _) => float::<Double>(number),
        _ if ty.is_float() && width == 128 => float::<Quad>(number),
        _ if ty.is_float() || width > 128 => return Err(format!("give the bytes of `{ty}`")),
        (_, Number::Float(_)) => return Err(format!("`{ty}` takes whole numbers")),
        (_, Number::Integer(value)) => {
            // It may be meant as signed or as unsigned.
            if !matches!(value >> (width - 1), -1..=1) {
                return Err(format!("{value} does not fit in `{ty}`"));
            }
            value.cast_unsigned() & u128::MAX >> (128 - width)
        }
    };
    bytes.resize(offset, 0);
    bytes.extend(&bits.to_le_bytes()[..width.div_ceil(8) as usize]);
    Ok(())
}

fn float<F: Float>(number: Number) -> u128
where
    Double: FloatConvert<F>,
{
    match number {
        Number::Integer(value) => F::from_i128(value).value.to_bits(),
        Number::Float(bits) => Double::from_bits(bits.into()).convert(&mut false).value.to_bits(),
    }
}
