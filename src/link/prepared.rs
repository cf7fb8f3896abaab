//! Functions of a builtin library, each specialised and simplified once for many compiles.
//!
//! Opening libdevice costs as much as compiling a small kernel. A prepared function is a module of
//! its own, with `__nvvm_reflect` answered and its helpers inlined.

use std::sync::{Arc, RwLock};

use rustc_hash::FxHashMap;

use super::{Library, reflect};
use crate::diagnostic::Result;
use crate::llvm::{Context, Function, Linkage, MachineSpec, Module, Variable};
use crate::read::unreadable_bitcode;
use crate::target::space;
use crate::unit::{Job, Unit};
use crate::{OptLevel, Options, graph, optimize};

/// The functions that `--fast-math` replaces by libdevice's `__nv_fast_` ones, as nvcc does.
const FAST: &[&str] =
    &["sinf", "cosf", "tanf", "sincosf", "logf", "log2f", "log10f", "expf", "exp10f", "powf"];

/// A JIT that specialises each compile must not fill memory with variants.
const MOST_VARIANTS: usize = 64;

/// All that a prepared function depends on.
#[derive(PartialEq, Eq)]
struct Variant {
    machine: MachineSpec,
    answers: Vec<(String, i64)>,
    fast: bool,
}

/// By name; `None` for a name that the library lacks.
type Functions = FxHashMap<Vec<u8>, Option<Arc<[u8]>>>;

#[derive(Default)]
pub struct Prepared(RwLock<Vec<(Variant, Functions)>>);

impl Prepared {
    /// Takes the names that `library` defines out of `wanted`, and returns bitcode for each.
    pub fn take(
        &self,
        unit: &Unit,
        library: &Library,
        wanted: &mut Vec<Vec<u8>>,
    ) -> Result<Vec<Arc<[u8]>>> {
        let variant = Variant {
            machine: unit.engine.spec.clone(),
            answers: reflect::answers(unit),
            fast: unit.options.approx_functions,
        };
        let variants = self.0.read().expect("no panic under the lock");
        let known =
            variants.iter().find(|(known, _)| *known == variant).map(|(_, functions)| functions);
        let mut found: Vec<_> = wanted.iter().map(|name| known?.get(name).cloned()).collect();
        drop(variants);

        if found.iter().any(Option::is_none) {
            let context = Context::new();
            let source = Module::open(&context, library.bitcode(), &variant.machine.layout)
                .map_err(|failure| {
                    unreadable_bitcode(library.name(), library.bitcode(), failure)
                })?;
            let mut fresh = Functions::default();
            for (name, entry) in wanted.iter().zip(&mut found).filter(|(_, entry)| entry.is_none())
            {
                let bitcode =
                    prepare(unit, &variant, library, &source, &String::from_utf8_lossy(name))?;
                fresh.insert(name.clone(), entry.insert(bitcode).clone());
            }
            self.remember(variant, fresh);
        }
        let mut provided = found.iter().map(|entry| matches!(entry, Some(Some(_))));
        wanted.retain(|_| provided.next() == Some(false));
        Ok(found.into_iter().flatten().flatten().collect())
    }

    fn remember(&self, variant: Variant, fresh: Functions) {
        const MOST_NAMES: usize = 20_000;
        let mut variants = self.0.write().expect("no panic under the lock");
        let earlier = variants
            .iter()
            .position(|(known, _)| *known == variant)
            .map(|at| variants.remove(at).1);
        let mut functions = earlier.filter(|names| names.len() < MOST_NAMES).unwrap_or_default();
        functions.extend(fresh);
        if variants.len() == MOST_VARIANTS {
            variants.remove(0);
        }
        variants.push((variant, functions));
    }
}

fn prepare(
    unit: &Unit,
    variant: &Variant,
    library: &Library,
    source: &Module,
    name: &str,
) -> Result<Option<Arc<[u8]>>> {
    let fast = name.strip_prefix("__nv_").filter(|base| variant.fast && FAST.contains(base));
    let root = if library.has_overloads() {
        crate::offload::opencl::find_overload(source, name, variant.fast)
    } else {
        source.function(&fast.map_or(name.into(), |base| format!("__nv_fast_{base}")))
    };
    let Some(root) = root.filter(|root| !root.is_declaration() && !root.is_local()) else {
        return Ok(None);
    };
    tracing::debug!("preparing {name}");
    let mut loaded = Ok(());
    let needed = graph::reachable([root.global()], |symbol| {
        if let (Ok(()), Some(function)) = (&loaded, symbol.as_function()) {
            loaded = source.load(function);
        }
        if loaded.is_ok() { graph::references(symbol) } else { Vec::new() }
    });
    loaded?;

    let part = source.extract(&needed.iter().map(|&symbol| (symbol, true)).collect::<Vec<_>>());
    part.set_target(&variant.machine.triple, &variant.machine.layout);
    let root: Function = part.function(&root.name()).expect("extracted");
    root.set_name(name);
    let is_state = |it: &Variable| it.space() == space::SHARED || it.linkage() == Linkage::WeakAny;
    for variable in part.variables().filter(|variable| !is_state(variable)) {
        variable.set_read_only(true);
    }
    // Other functions' parts may hold the same helpers and tables, and one copy of each is enough.
    for symbol in part
        .symbols()
        .filter(|symbol| !symbol.is_declaration() && symbol.linkage() != Linkage::Private)
    {
        symbol.set_linkage(if symbol == root.global() {
            Linkage::External
        } else {
            Linkage::LinkOnceOdr
        });
    }
    let options = Options::default().opt_level(OptLevel::O3);
    let unit = Unit::new(Job { options: &options, ..unit.job }, &part, unit.engine, unit.report);
    reflect::fold_with(&unit, &variant.answers)?;
    optimize::library_function(&unit)?;
    Ok(Some(part.to_bitcode().into()))
}
