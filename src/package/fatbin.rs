//! NVIDIA's container for the code of several GPUs.
//!
//! The layout is not documented. The tests compare it with what `fatbinary` writes.

use object::{Object, ObjectSection};

use crate::{Arch, Output};

pub const MAGIC: [u8; 4] = 0xBA55_ED50u32.to_le_bytes();

const PTX: u16 = 1;
const CUBIN: u16 = 2;
const FIXED_HEADER: usize = 64;

const FOR_64_BIT_LINUX: u64 = 0x11;
const ONE_GPU_ONLY: u64 = 1 << 20;
const ONE_FAMILY_ONLY: u64 = 1 << 21;
/// Set for the cubins of sm_100 and later, whose header has their compatibility section too.
const HAS_COMPATIBILITY: u64 = 1 << 24;

/// A cubin from each of `outputs`, then the PTX of the one at `main`.
pub fn write(archs: &[Arch], outputs: &[Output], main: usize) -> Vec<u8> {
    let portable = &outputs[main];
    let mut images: Vec<u8> =
        archs.iter().zip(outputs).flat_map(|(&arch, it)| cubin(arch, &it.binary)).collect();
    let version = portable.ptx_version.expect("compiled by llptx").tenths() as u16;
    let text = [portable.text.as_bytes(), b"\0"].concat();
    images.extend(image(PTX, [version % 10, version / 10], archs[main], 0, Some(&[]), &text));
    let (version, header_size, size) = (1u16, 16u16, images.len() as u64);
    [&MAGIC[..], &version.to_le_bytes(), &header_size.to_le_bytes(), &size.to_le_bytes(), &images]
        .concat()
}

fn cubin(arch: Arch, elf: &[u8]) -> Vec<u8> {
    const ABI_VERSION: usize = 8;
    let file = object::File::parse(elf).ok().filter(|_| arch.number() >= 100);
    let section = file.as_ref().and_then(|file| file.section_by_name(".nv.compat")?.data().ok());
    let flags = if section.is_some() { HAS_COMPATIBILITY } else { 0 };
    image(CUBIN, [elf[ABI_VERSION].into(), 1], arch, flags, section, elf)
}

/// `version` is minor, then major. `extra` is data that the header points to.
fn image(
    kind: u16,
    version: [u16; 2],
    arch: Arch,
    flags: u64,
    extra: Option<&[u8]>,
    payload: &[u8],
) -> Vec<u8> {
    let flags = flags
        | FOR_64_BIT_LINUX
        | match arch.name().chars().last() {
            Some('a') => ONE_GPU_ONLY,
            Some('f') => ONE_FAMILY_ONLY,
            _ => 0,
        };
    let mut bytes = vec![0; FIXED_HEADER];
    if let Some(extra) = extra {
        bytes.extend(
            [FIXED_HEADER as u32 + 8, extra.len() as u32].map(u32::to_le_bytes).as_flattened(),
        );
        bytes.extend([0].iter().chain(extra));
        bytes.resize(bytes.len().next_multiple_of(8), 0);
    }
    let (header_size, payload_size) = (bytes.len(), payload.len().next_multiple_of(8));
    let mut put = |at: usize, field: &[u8]| bytes[at..at + field.len()].copy_from_slice(field);
    put(0, [kind, 0x0101].map(u16::to_le_bytes).as_flattened());
    put(4, &(header_size as u32).to_le_bytes());
    put(8, &(payload_size as u64).to_le_bytes());
    put(20, &extra.map_or(0, |_| FIXED_HEADER as u32).to_le_bytes());
    put(24, version.map(u16::to_le_bytes).as_flattened());
    put(28, &arch.number().to_le_bytes());
    put(40, &flags.to_le_bytes());
    bytes.extend(payload);
    bytes.resize(header_size + payload_size, 0);
    bytes
}
