//! An OpenCL host for the simulator, which follows docs/opencl.md.

use std::path::Path;

use llptx::{ArgumentKind, Input, Kernel, Options, Output, Verify};
use ptx_sim::{Device, Geometry, ModuleId};

use crate::support::{COMPILER, filter, llvm_tool};

pub const NVPTX: &str = "nvptx64-nvidia-nvcl";
pub const TRIPLES: [&str; 2] = [NVPTX, "spir64"];
/// IR that is fit to be optimised, and has not been.
pub const RAW: &[&str] = &["-O2", "-Xclang", "-disable-llvm-passes"];

pub fn clang(file: &Path, triple: &str, flags: &[&str]) -> Input<'static> {
    let mut clang = llvm_tool("clang");
    clang.args(["-cl-std=CL2.0", "-Xclang", "-cl-ext=+all", "-S", "-emit-llvm", "-o", "-"]);
    clang.args(["-w", "-target", triple]).args(flags).arg(file);
    Input::new(file.display().to_string(), filter(&mut clang, b""))
}

pub fn options() -> Options {
    Options::new("sm_80".parse().unwrap()).verify(Verify::On)
}

pub fn compile(input: Input, options: &Options) -> Output {
    COMPILER.compile(&[input], options).unwrap_or_else(|error| panic!("{error}"))
}

pub enum Argument {
    /// An address or a sampler.
    Word(u64),
    Bytes(Vec<u8>),
    /// The size of a `local` argument.
    Local(usize),
}

pub struct Program {
    pub device: Device,
    pub module: ModuleId,
    pub output: Output,
}

impl Program {
    pub fn new(input: Input, options: &Options) -> Self {
        Self::load(compile(input, options), &[])
    }

    pub fn load(output: Output, others: &[&str]) -> Self {
        let mut device = Device::new();
        let module = device.link(&[&[output.ptx()], others].concat()).unwrap();
        Self { device, module, output }
    }

    pub fn kernel(&self, name: &str) -> &Kernel {
        self.output.kernels.iter().find(|kernel| kernel.symbol.ir_name == name).unwrap()
    }

    pub fn buffer(&mut self, bytes: &[u8]) -> u64 {
        let address = self.device.alloc(bytes.len());
        self.device.write(address, bytes).unwrap();
        address
    }

    pub fn read<T, const N: usize>(
        &mut self,
        at: u64,
        count: usize,
        to: fn([u8; N]) -> T,
    ) -> Vec<T> {
        decode(&self.device.read(at, count * N).unwrap(), to)
    }

    pub fn run(&mut self, name: &str, groups: u32, group: [u32; 3], arguments: &[Argument]) {
        let kernel = self.kernel(name);
        assert_eq!(kernel.parameters.len(), arguments.len());
        let (mut bytes, mut shared) = (Vec::new(), 0usize);
        for (index, argument) in arguments.iter().enumerate() {
            let is_local = kernel.opencl_arguments[index].kind == ArgumentKind::Local;
            assert_eq!(is_local, matches!(argument, Argument::Local(_)));
            let value = match argument {
                Argument::Word(word) => word.to_le_bytes().into(),
                Argument::Bytes(value) => value.clone(),
                Argument::Local(size) => {
                    let offset = shared.next_multiple_of(128);
                    shared = offset + size;
                    offset.to_le_bytes().into()
                }
            };
            bytes.resize(kernel.parameters[index].offset as usize, 0);
            bytes.extend(&value[..kernel.parameters[index].size as usize]);
        }
        let geometry =
            Geometry { grid: [groups, 1, 1], block: group, cluster: None, dynamic_shared: shared };
        let launched = self.device.launch(self.module, name, &geometry, &bytes);
        launched.unwrap_or_else(|error| panic!("{name}: {error}"));
    }
}

pub fn encode<T: Copy, const N: usize>(values: &[T], from: fn(T) -> [u8; N]) -> Vec<u8> {
    values.iter().flat_map(|&value| from(value)).collect()
}

pub fn decode<T, const N: usize>(bytes: &[u8], to: fn([u8; N]) -> T) -> Vec<T> {
    bytes.as_chunks().0.iter().map(|&chunk| to(chunk)).collect()
}
