//! The interface: a device that owns memory and modules, in the manner of the CUDA driver.

use crate::counts::Counts;
use crate::error::{Error, Fault};
use crate::exec::{self, memory::DeviceMemory};
use crate::load::{self, Module};
use crate::types::Space;

/// A simulated GPU.
pub struct Device {
    memory: DeviceMemory,
    modules: Vec<Module>,
    step_limit: u64,
}

/// A module that is loaded on a [`Device`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ModuleId(usize);

/// The shape of a launch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Geometry {
    /// In blocks.
    pub grid: [u32; 3],
    pub block: [u32; 3],
    /// In blocks. `None` takes the kernel's own cluster dimensions, if it has any.
    pub cluster: Option<[u32; 3]>,
    pub dynamic_shared: usize,
}

impl Geometry {
    /// `blocks` blocks of `threads` threads, in one dimension.
    pub fn linear(blocks: u32, threads: u32) -> Self {
        Self { grid: [blocks, 1, 1], block: [threads, 1, 1], cluster: None, dynamic_shared: 0 }
    }
}

/// Where a kernel's parameter lies in the bytes given to [`Device::launch`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Parameter {
    pub offset: usize,
    pub size: usize,
}

/// A module's global or constant variable, at its generic address.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Variable {
    pub address: u64,
    pub size: usize,
}

impl Default for Device {
    fn default() -> Self {
        Self::new()
    }
}

impl Device {
    pub fn new() -> Self {
        Self { memory: DeviceMemory::new(), modules: Vec::new(), step_limit: 200_000_000 }
    }

    /// Sets how many warp instructions a launch may execute.
    pub fn set_step_limit(&mut self, warp_instructions: u64) {
        self.step_limit = warp_instructions;
    }

    /// Allocates zeroed global memory, aligned to 256 bytes.
    pub fn alloc(&mut self, size: usize) -> u64 {
        self.memory.global.add(vec![0; size], 256)
    }

    pub fn free(&mut self, address: u64) -> Result<(), Error> {
        let unknown = Fault::OutOfBounds { space: Space::Global, address, size: 0 };
        self.memory.global.remove(address).map(drop).ok_or(Error::HostAccess(unknown))
    }

    pub fn write(&mut self, address: u64, bytes: &[u8]) -> Result<(), Error> {
        self.memory.for_host(address, bytes.len())?.copy_from_slice(bytes);
        Ok(())
    }

    pub fn read(&mut self, address: u64, size: usize) -> Result<Vec<u8>, Error> {
        Ok(self.memory.for_host(address, size)?.to_vec())
    }

    pub fn load(&mut self, ptx: &str) -> Result<ModuleId, Error> {
        self.link(&[ptx])
    }

    /// Loads separately compiled texts as one module.
    pub fn link(&mut self, texts: &[&str]) -> Result<ModuleId, Error> {
        self.modules.push(load::link(texts, &mut self.memory)?);
        Ok(ModuleId(self.modules.len() - 1))
    }

    pub fn variable(&self, module: ModuleId, name: &str) -> Result<Variable, Error> {
        let found = self.modules[module.0].variables.get(name);
        found.copied().ok_or_else(|| Error::NotFound(name.into()))
    }

    /// The current contents of a global or constant variable.
    pub fn variable_bytes(&mut self, module: ModuleId, name: &str) -> Result<Vec<u8>, Error> {
        let Variable { address, size } = self.variable(module, name)?;
        self.read(address, size)
    }

    /// The names of the module's kernels, in the order of the text.
    pub fn kernels(&self, module: ModuleId) -> impl Iterator<Item = &str> {
        let functions = self.modules[module.0].functions.iter();
        functions.filter(|function| function.is_kernel).map(|kernel| kernel.name.as_str())
    }

    pub fn parameters(&self, module: ModuleId, kernel: &str) -> Result<Vec<Parameter>, Error> {
        let module = &self.modules[module.0];
        let slots = module.functions[module.kernel(kernel)?].parameters.iter();
        Ok(slots.map(|slot| Parameter { offset: slot.offset, size: slot.size }).collect())
    }

    /// Runs a kernel to its end. `parameters` is laid out as [`Device::parameters`] says.
    pub fn launch(
        &mut self,
        module: ModuleId,
        kernel: &str,
        geometry: &Geometry,
        parameters: &[u8],
    ) -> Result<Counts, Error> {
        let module = &mut self.modules[module.0];
        let kernel = module.kernel(kernel)?;
        exec::launch(module, kernel, geometry, parameters, &mut self.memory, self.step_limit)
    }

    /// What kernels have printed since the last call, also those that faulted.
    pub fn take_output(&mut self) -> String {
        String::from_utf8_lossy(&std::mem::take(&mut self.memory.output)).into_owned()
    }

    /// Returns the handle of a new texture object.
    pub fn add_texture(&mut self, texture: crate::Texture) -> u64 {
        let handle = crate::Texture::FIRST_HANDLE + self.memory.textures.len() as u64;
        self.memory.textures.insert(handle, texture);
        handle
    }

    /// The bytes that kernels have written to a surface, in the order of their coordinates.
    pub fn surface_bytes(&self, handle: u64) -> Vec<u8> {
        let texels = self.memory.surfaces.range((handle, [0; 3])..=(handle, [u32::MAX; 3]));
        texels.map(|(_, &byte)| byte).collect()
    }
}
