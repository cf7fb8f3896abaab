//! Executes PTX on the CPU, as an oracle for compilers. `docs/simulator.md` says what is modelled.
//!
//! ```
//! use ptx_sim::{Device, Geometry};
//!
//! let mut device = Device::new();
//! let module = device.load(
//!     ".entry answer(.param .u64 out) {
//!          .reg .b64 %rd;
//!          ld.param.u64 %rd, [out];
//!          st.global.u8 [%rd], 42;
//!      }",
//! )?;
//! let out = device.alloc(1);
//! device.launch(module, "answer", &Geometry::linear(1, 1), &out.to_le_bytes())?;
//! assert_eq!(device.read(out, 1)?, [42]);
//! # Ok::<(), ptx_sim::Error>(())
//! ```
//!
//! Text flows through `syntax` (a tree), `load` (linked symbols) and `isa` (one closure per
//! instruction) to `exec`, which runs those closures a warp at a time.

mod counts;
mod device;
mod error;
mod exec;
mod float;
mod isa;
pub mod launch;
mod load;
mod syntax;
mod texture;
mod types;

pub use counts::{Access, Counts};
pub use device::{Device, Geometry, ModuleId, Parameter, Variable};
pub use error::{Error, Fault};
pub use texture::Texture;
pub use types::Space;
