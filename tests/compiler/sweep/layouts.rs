//! Values of odd types as kernel parameters, function parameters, results and initialisers, byte for
//! byte. The layout is computed here, from the language reference's rules.

use libtest_mimic::Trial;
use ptx_sim::{Device, Geometry};

use super::scalar::Scalar::{self, Float, Int};
use super::scalar::{FLOATS, INTEGERS};
use super::{Random, SETTINGS, Setting};

const ROUNDS: u64 = 12;
const TYPES_A_ROUND: usize = 25;

/// A constant and its image, in which padding is `None`.
struct Sample {
    ty: String,
    constant: String,
    bits: Vec<Option<bool>>,
    alignment: usize,
}

impl Sample {
    fn padded(mut self) -> Self {
        self.bits.resize(self.bits.len().next_multiple_of(self.alignment * 8), None);
        self
    }

    fn bytes(&self) -> Vec<u8> {
        self.bits
            .chunks(8)
            .map(|byte| {
                byte.iter().rev().fold(0, |high, bit| high << 1 | u8::from(*bit == Some(true)))
            })
            .collect()
    }

    fn matches(&self, bytes: &[u8]) -> bool {
        self.bits
            .iter()
            .enumerate()
            .all(|(at, bit)| bit.is_none_or(|bit| bit == (bytes[at / 8] >> (at % 8) & 1 == 1)))
    }
}

fn scalar(ty: Scalar, random: &mut Random) -> Sample {
    let ([low, high], width) = (ty.sample(random), ty.width());
    let integer = format!("trunc (i257 u0x{high:032X}{low:032X} to i{width})");
    Sample {
        ty: ty.to_string(),
        constant: if let Float(..) = ty {
            format!("bitcast (i{width} {integer} to {ty})")
        } else {
            integer
        },
        bits: (0..width).map(|at| Some([low, high][at / 128] >> (at % 128) & 1 == 1)).collect(),
        alignment: width.div_ceil(8).next_power_of_two(),
    }
}

fn list(members: &[Sample]) -> String {
    members
        .iter()
        .map(|member| format!("{} {}", member.ty, member.constant))
        .collect::<Vec<_>>()
        .join(", ")
}

/// Equal seeds for `shape` give equal types.
fn sample(shape: &mut Random, values: &mut Random, depth: usize) -> Sample {
    let scalars = [&INTEGERS[..], &FLOATS, &[Int(96), Int(200)]].concat();
    let lane = scalars[shape.below(scalars.len())];
    match shape.below(if depth == 0 { 2 } else { 5 }) {
        0 => scalar(lane, values),
        1 => {
            let lanes: Vec<_> = (0..[1, 2, 3, 4, 5, 8, 16]
                [shape.below(if lane.width() > 32 { 4 } else { 7 })])
                .map(|_| scalar(lane, values))
                .collect();
            let bits: Vec<_> = lanes.iter().flat_map(|lane| lane.bits.clone()).collect();
            let alignment = bits.len().div_ceil(8).next_power_of_two();
            Sample {
                ty: format!("<{} x {lane}>", lanes.len()),
                constant: format!("<{}>", list(&lanes)),
                bits,
                alignment,
            }
        }
        2 => {
            let (count, seed) = (shape.below(4), shape.next());
            let mut elements: Vec<_> =
                (0..=count).map(|_| sample(&mut Random(seed), values, depth - 1)).collect();
            let Sample { ty, alignment, .. } = elements.pop().unwrap();
            let constant = if count == 0 {
                "zeroinitializer".into()
            } else {
                format!("[{}]", list(&elements))
            };
            Sample {
                ty: format!("[{count} x {ty}]"),
                constant,
                bits: elements.into_iter().flat_map(|element| element.bits).collect(),
                alignment,
            }
        }
        kind => {
            let is_packed = kind == 3 && shape.below(2) == 0;
            let fields: Vec<_> =
                (0..shape.below(4)).map(|_| sample(shape, values, depth - 1)).collect();
            let alignment = |field: &Sample| if is_packed { 1 } else { field.alignment };
            let mut bits = Vec::new();
            for field in &fields {
                bits.resize(bits.len().next_multiple_of(alignment(field) * 8), None);
                bits.extend(&field.bits);
            }
            let wrap = |inner: String| {
                if is_packed { format!("<{{{inner}}}>") } else { format!("{{{inner}}}") }
            };
            let ty =
                wrap(fields.iter().map(|field| field.ty.clone()).collect::<Vec<_>>().join(", "));
            Sample {
                ty,
                constant: wrap(list(&fields)),
                bits,
                alignment: fields.iter().map(alignment).max().unwrap_or(1),
            }
        }
    }
    .padded()
}

pub fn trials() -> Vec<Trial> {
    let trial = |seed| {
        Trial::test(format!("sweep::layouts.{seed}"), move || {
            let (mut shape, mut values) = (Random(seed), Random(!seed));
            let samples: Vec<_> = (0..TYPES_A_ROUND)
                .map(|index| sample(&mut shape, &mut values, index % 3))
                .collect();
            let faults: Vec<_> = SETTINGS
                .iter()
                .flat_map(|&setting| run(setting, &samples).unwrap_or_else(|fault| vec![fault]))
                .collect();
            if faults.is_empty() { Ok(()) } else { Err(faults.join("\n").into()) }
        })
    };
    (0..ROUNDS).map(trial).collect()
}

fn run(setting: Setting, samples: &[Sample]) -> Result<Vec<String>, String> {
    let case = |(n, Sample { ty, constant, .. }): (usize, &Sample)| {
        format!(
            "@g{n} = addrspace(1) global {ty} {constant}
             define {ty} @f{n}(i8 %before, {ty} %x, i8 %after) noinline {{ ret {ty} %x }}
             define ptx_kernel void @k{n}(i8 %before, {ty} %x, ptr %out, ptr %copy) {{
               %y = call {ty} @f{n}(i8 %before, {ty} %x, i8 1)
               store {ty} %y, ptr %out
               %z = load {ty}, ptr addrspace(1) @g{n}
               store {ty} %z, ptr %copy
               ret void
             }}\n"
        )
    };
    let output = setting.compile(&samples.iter().enumerate().map(case).collect::<String>())?;
    let mut device = Device::new();
    let module = device.load(output.ptx()).map_err(|error| error.to_string())?;
    let faults =
        samples.iter().zip(&output.kernels).enumerate().filter_map(|(n, (sample, kernel))| {
            let bytes = sample.bytes();
            let places = [(); 2].map(|()| device.alloc(bytes.len().max(1)));
            let mut arguments = Vec::new();
            for (parameter, value) in kernel.parameters.iter().zip([
                &[7][..],
                &bytes,
                &places[0].to_le_bytes(),
                &places[1].to_le_bytes(),
            ]) {
                arguments.resize(parameter.offset as usize, 0);
                arguments.extend(value);
            }
            let fault = match device.launch(
                module,
                &format!("k{n}"),
                &Geometry::linear(1, 1),
                &arguments,
            ) {
                _ if kernel.parameters[1].size != bytes.len().max(1) as u64 => {
                    "the parameter has another size".into()
                }
                _ if !sample.matches(&device.variable_bytes(module, &format!("g{n}")).unwrap()) => {
                    "the initialiser is wrong".into()
                }
                Err(error) => error.to_string(),
                Ok(_) if !sample.matches(&device.read(places[0], bytes.len()).unwrap()) => {
                    "the parameter is wrong".into()
                }
                Ok(_) if !sample.matches(&device.read(places[1], bytes.len()).unwrap()) => {
                    "the loaded value is wrong".into()
                }
                Ok(_) => return None,
            };
            Some(format!("{}: {}: {fault}", setting.arch, sample.ty))
        });
    Ok(faults.collect())
}
