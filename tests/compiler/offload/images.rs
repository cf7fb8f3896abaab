//! Images, against the formulas of the OpenCL specification.

use llptx::{ArgumentKind, Input};
use ptx_sim::Texture;

use super::host::{Argument::Word, Program, encode, options};
use super::opencl::on_each_triple;
use super::source;

crate::trials!(sampling, shapes, writing, reading_back, older_manglings);

const R: i32 = 0x10b0;
const RG: i32 = 0x10b2;
const RGBA: i32 = 0x10b5;
const BGRA: i32 = 0x10b6;
const SNORM_INT8: i32 = 0x10d0;
const UNORM_INT8: i32 = 0x10d2;
const UNORM_INT16: i32 = 0x10d3;
const SIGNED_INT8: i32 = 0x10d7;
const SIGNED_INT16: i32 = 0x10d8;
const SIGNED_INT32: i32 = 0x10d9;
const HALF_FLOAT: i32 = 0x10dd;
const FLOAT: i32 = 0x10de;

const NORMALIZED: u64 = 1;
const CLAMP_TO_EDGE: u64 = 2;
const CLAMP: u64 = 4;
const REPEAT: u64 = 6;
const MIRRORED_REPEAT: u64 = 8;
const NEAREST: u64 = 0x10;
const LINEAR: u64 = 0x20;

/// `size` is the width, height, depth and number of layers.
fn descriptor(program: &mut Program, object: u64, size: [i32; 4], format: [i32; 2]) -> u64 {
    let numbers = encode(&[&size[..], &format].concat(), i32::to_le_bytes);
    program.buffer(&[encode(&[object; 2], u64::to_le_bytes), numbers].concat())
}

/// An image with one channel, in which each texel holds its own number, from 1.
fn numbered(program: &mut Program, size: [i32; 4]) -> u64 {
    let texels =
        (1..=size.iter().product()).map(|number: i32| [(number as f32).to_bits(), 7, 7, 7]);
    let texture = Texture { size: size.map(|side| side as usize), texels: texels.collect() };
    let object = program.device.add_texture(texture);
    descriptor(program, object, size, [FLOAT, R])
}

/// The texels that a coordinate draws on along one axis, with their weights.
fn taps(sampler: u64, s: f32, size: i32) -> Vec<(i32, f32)> {
    let addressing = sampler & 0xe;
    let u = match addressing {
        REPEAT => (s - s.floor()) * size as f32,
        MIRRORED_REPEAT => (s - 2.0 * (0.5 * s).round_ties_even()).abs() * size as f32,
        _ => s * if sampler & NORMALIZED != 0 { size as f32 } else { 1.0 },
    };
    let address = |index: f32| match addressing {
        REPEAT => (index as i32).rem_euclid(size),
        CLAMP => index as i32,
        _ => (index as i32).clamp(0, size - 1),
    };
    if sampler & LINEAR == 0 {
        return vec![(address(u.floor()), 1.0)];
    }
    let low = (u - 0.5).floor();
    vec![(address(low), 1.0 - (u - 0.5 - low)), (address(low + 1.0), u - 0.5 - low)]
}

fn sampling() {
    on_each_triple("opencl/images.cl", |program| {
        let kinds = program.kernel("sample").opencl_arguments.iter().map(|it| it.kind);
        assert!(kinds.take(2).eq([ArgumentKind::Image, ArgumentKind::Sampler]));
        let image = numbered(program, [4, 3, 1, 1]);
        let modes = [CLAMP_TO_EDGE, CLAMP, CLAMP_TO_EDGE | NORMALIZED, CLAMP | NORMALIZED];
        let modes = modes.into_iter().chain([REPEAT | NORMALIZED, MIRRORED_REPEAT | NORMALIZED]);
        for sampler in modes.flat_map(|mode| [mode | NEAREST, mode | LINEAR]) {
            let scale = if sampler & NORMALIZED != 0 { 1.0 / 16.0 } else { 3.0 / 16.0 };
            let place = |i: i32| [(i - 24) as f32 * scale, (i * 7 % 40 - 12) as f32 * scale];
            let places: Vec<_> = (0..64).map(place).collect();
            let input = program.buffer(&encode(places.as_flattened(), f32::to_le_bytes));
            let out = program.device.alloc(64 * 16);
            program.run("sample", 1, [64, 1, 1], &[image, sampler, input, out].map(Word));
            for (found, [s, t]) in program.read(out, 256, f32::from_le_bytes).chunks(4).zip(places)
            {
                let mut red = 0.0;
                for (x, across) in taps(sampler, s, 4) {
                    for (y, down) in taps(sampler, t, 3) {
                        let is_inside = (0..4).contains(&x) && (0..3).contains(&y);
                        red += if is_inside { across * down * (4 * y + x + 1) as f32 } else { 0.0 };
                    }
                }
                assert_eq!(found, [red, 0.0, 0.0, 1.0], "sampler {sampler:#x} at {s}, {t}");
            }
        }
    });
}

fn shapes() {
    on_each_triple("opencl/images.cl", |program| {
        let sizes = [[4, 1, 1, 3], [4, 3, 1, 2], [4, 3, 2, 1]];
        let [lines, planes, volume] = sizes.map(|size| numbered(program, size));
        let out = program.device.alloc(28);
        program.run("shapes", 1, [1, 1, 1], &[lines, planes, volume, out].map(Word));
        assert_eq!(
            program.read(out, 7, f32::from_le_bytes),
            [7.0, 0.0, 9.5, 22.0, 8.5, 16.0, 22.0]
        );
    });
}

fn writing() {
    let floats = encode(&[0.5, -0.25, 2.0, f32::NAN], f32::to_le_bytes);
    let cases: [(_, _, &[u8]); 9] = [
        ("write_floats", [UNORM_INT8, RGBA], &[128, 0, 255, 0]),
        ("write_floats", [UNORM_INT8, BGRA], &[255, 0, 128, 0]),
        ("write_floats", [SNORM_INT8, RG], &[64, 224]),
        ("write_floats", [UNORM_INT16, R], &[0, 128]),
        ("write_floats", [HALF_FLOAT, RG], &[0, 0x38, 0, 0xb4]),
        ("write_floats", [FLOAT, RG], &floats[..8]),
        ("write_integers", [SIGNED_INT32, R], &[254, 255, 255, 255]),
        ("write_integers", [SIGNED_INT8, RGBA], &[254, 127, 128, 5]),
        ("write_integers", [SIGNED_INT16, RGBA], &[254, 255, 200, 0, 0, 128, 5, 0]),
    ];
    on_each_triple("opencl/images.cl", |program| {
        for (surface, (kernel, format, texel)) in (1..).zip(cases) {
            let image = descriptor(program, surface, [2, 1, 1, 1], format);
            program.run(kernel, 1, [2, 1, 1], &[Word(image)]);
            assert_eq!(program.device.surface_bytes(surface), texel.repeat(2), "{format:x?}");
        }
    });
}

fn reading_back() {
    on_each_triple("opencl/images.cl", |program| {
        for format in [[SNORM_INT8, BGRA], [HALF_FLOAT, RGBA], [FLOAT, RGBA]] {
            let (memory, out) = (program.device.alloc(32), program.device.alloc(32));
            let image = descriptor(program, 1, [4; 4], format);
            let buffer = descriptor(program, memory, [2, 1, 1, 1], format);
            program.run("round_trip", 1, [1, 1, 1], &[image, buffer, out].map(Word));
            let expected = [1.0, -1.0, 0.0, 1.0, 0.0, 1.0, -1.0, 1.0];
            assert_eq!(program.read(out, 8, f32::from_le_bytes), expected, "{format:x?}");
        }
    });
}

fn older_manglings() {
    let input = Input::from_file(source("opencl/old_spir.ll")).unwrap();
    let mut program = Program::new(input, &options());
    let kinds = program.kernel("old").opencl_arguments.iter().map(|argument| argument.kind);
    assert!(kinds.eq([ArgumentKind::Image, ArgumentKind::Constant, ArgumentKind::Global]));
    let image = numbered(&mut program, [4, 3, 1, 1]);
    let values = [7.0, 1.0, 1.0, 1.0, 8.0, 1.0, -1.0, 2.0];
    let (input, out) =
        (program.buffer(&encode(&values, f32::to_le_bytes)), program.device.alloc(4));
    program.run("old", 1, [2, 1, 1], &[image, input, out].map(Word));
    assert_eq!(program.read(out, 1, u32::from_le_bytes), [0x00ff_00ff]);
}
