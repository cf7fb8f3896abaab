//! Runs a launch description on a fresh device.

use std::collections::BTreeMap;

use wildmatch::WildMatch;

use super::{Image, Launch, LaunchError, Step, read_text};
use crate::{Counts, Device, Geometry, ModuleId};

/// The contents of each buffer, variable and surface, by name.
pub type Contents = BTreeMap<String, Vec<u8>>;

/// What running a [`Launch`] gave.
#[derive(Debug)]
pub struct Outcome {
    pub initial: Contents,
    pub calls: Vec<Call>,
}

/// One launch of one kernel.
#[derive(Debug)]
pub struct Call {
    /// An index into [`Launch::steps`].
    pub step: usize,
    pub kernel: String,
    pub geometry: Geometry,
    pub parameters: Image,
    pub counts: Counts,
    pub printed: String,
    /// After the kernel has run.
    pub contents: Contents,
}

impl Outcome {
    /// The sum over all calls.
    pub fn counts(&self) -> Counts {
        let mut total = Counts::default();
        self.calls.iter().for_each(|call| total += &call.counts);
        total
    }

    /// The contents after the last call.
    pub fn last(&self) -> &Contents {
        self.calls.last().map_or(&self.initial, |call| &call.contents)
    }
}

struct Run<'l> {
    launch: &'l Launch,
    device: Device,
    module: ModuleId,
    addresses: BTreeMap<&'l str, u64>,
}

impl Launch {
    /// Runs the launch, and checks what it says to expect.
    pub fn run(&self, ptx: &str) -> Result<Outcome, LaunchError> {
        self.run_linked(&[ptx])
    }

    /// As [`Launch::run`], for a module made of several texts.
    pub fn run_linked(&self, texts: &[&str]) -> Result<Outcome, LaunchError> {
        let mut run = Run::new(self, texts)?;
        let mut outcome = Outcome { initial: run.contents()?, calls: Vec::new() };
        for (index, step) in self.steps.iter().enumerate() {
            let pattern = WildMatch::new(&step.kernel);
            let matching = run.device.kernels(run.module).filter(|name| pattern.matches(name));
            let mut kernels: Vec<String> = matching.map(String::from).collect();
            if kernels.is_empty() {
                return Err(crate::Error::NotFound(step.kernel.clone()).into());
            }
            kernels.sort();
            for kernel in kernels {
                outcome.calls.push(run.call(index, step, kernel)?);
            }
        }
        for (name, buffer) in self.observed() {
            if let Some(expected) = buffer.expected()? {
                let (expected, found) = (expected.resolve(&run.addresses)?, &outcome.last()[name]);
                let found = &found[..expected.len().min(found.len())];
                buffer.compare(found, &expected).map_err(|difference| {
                    LaunchError::Mismatch(format!("`{name}`{difference}, which is expected"))
                })?;
            }
        }
        Ok(outcome)
    }
}

impl<'l> Run<'l> {
    fn new(launch: &'l Launch, texts: &[&str]) -> Result<Self, LaunchError> {
        // The buffers come first, so that their addresses do not depend on the module.
        let mut device = Device::new();
        let buffers = launch.buffers.iter();
        let mut addresses: BTreeMap<_, _> =
            buffers.map(|(name, buffer)| (name.as_str(), device.alloc(buffer.size()))).collect();
        let linked =
            launch.link.iter().map(|path| read_text(path)).collect::<Result<Vec<_>, _>>()?;
        let texts: Vec<&str> =
            texts.iter().copied().chain(linked.iter().map(String::as_str)).collect();
        let module = device.link(&texts)?;
        for name in launch.variables.keys() {
            addresses.insert(name, device.variable(module, name)?.address);
        }
        for (name, buffer) in launch.buffers.iter().chain(&launch.variables) {
            if let Some(image) = buffer.initial(name)? {
                device.write(addresses[name.as_str()], &image.resolve(&addresses)?)?;
            }
        }
        Ok(Self { launch, device, module, addresses })
    }

    fn contents(&mut self) -> Result<Contents, LaunchError> {
        let mut contents = Contents::new();
        for (name, buffer) in &self.launch.buffers {
            let bytes = self.device.read(self.addresses[name.as_str()], buffer.size())?;
            contents.insert(name.clone(), bytes);
        }
        for name in self.launch.variables.keys() {
            contents.insert(name.clone(), self.device.variable_bytes(self.module, name)?);
        }
        for name in self.launch.surfaces.keys() {
            let not_a_handle =
                |_| LaunchError::Invalid(format!("`{name}` is not a surface handle"));
            let bytes = self.device.surface_bytes(name.parse().map_err(not_a_handle)?);
            contents.insert(name.clone(), bytes);
        }
        Ok(contents)
    }

    fn call(&mut self, index: usize, step: &Step, kernel: String) -> Result<Call, LaunchError> {
        let layout = self.device.parameters(self.module, &kernel)?;
        if layout.len() != step.args.len() {
            let (needed, given) = (layout.len(), step.args.len());
            return Err(LaunchError::Invalid(format!(
                "`{kernel}` takes {needed} arguments, not {given}"
            )));
        }
        let mut parameters = Image::default();
        step.args
            .iter()
            .zip(layout)
            .try_for_each(|(value, at)| parameters.push_parameter(value, at))?;
        let geometry = Geometry {
            grid: dimensions(&step.grid)?,
            block: dimensions(&step.block)?,
            cluster: step.cluster.as_deref().map(dimensions).transpose()?,
            dynamic_shared: step.shared,
        };
        let bytes = parameters.resolve(&self.addresses)?;
        let mismatch = |what: String| Err(LaunchError::Mismatch(format!("`{kernel}` {what}")));
        let counts =
            match (self.device.launch(self.module, &kernel, &geometry, &bytes), &step.fault) {
                (Ok(_), Some(fault)) => {
                    return mismatch(format!("ends without the fault `{fault}`"));
                }
                (Err(error), Some(fault))
                    if error.fault().is_some_and(|it| it.to_string().contains(fault)) =>
                {
                    Counts::default()
                }
                (result, _) => result?,
            };
        let printed = self.device.take_output();
        if let Some(pattern) =
            step.prints.as_ref().filter(|it| !WildMatch::new(it).matches(&printed))
        {
            return mismatch(format!("prints {printed:?}, not {pattern:?}"));
        }
        let contents = self.contents()?;
        Ok(Call { step: index, kernel, geometry, parameters, counts, printed, contents })
    }
}

fn dimensions(given: &[u32]) -> Result<[u32; 3], LaunchError> {
    if given.len() > 3 {
        return Err(LaunchError::Invalid(format!("{given:?} has more than three dimensions")));
    }
    Ok(std::array::from_fn(|axis| given.get(axis).copied().unwrap_or(1)))
}
