//! Takes undefined symbols from libraries, with all that they need, and makes them internal.

use rustc_hash::FxHashSet;

use super::library::Part;
use super::{Library, layout_conflict, reflect};
use crate::diagnostic::{Diagnostic, Result};
use crate::llvm::{Function, Global, Linkage, Linker, Module};
use crate::read::{adopt_layout, unreadable_bitcode};
use crate::target::DRIVER_FUNCTIONS;
use crate::unit::{Job, Unit};
use crate::{DebugInfo, graph};

/// A library for one kind of module, which is opened only for names that it may define.
pub struct Source {
    pub may_define: fn(&str) -> bool,
    pub open: fn(Job<'_>) -> Result<&Library>,
}

/// From the caller's libraries, then `sources`, then libdevice, then llptx's runtime. Returns the
/// new functions.
pub fn import_with<'c>(unit: &Unit<'_, 'c>, sources: &[Source]) -> Result<Vec<Function<'c>>> {
    import(unit, &unit.options.libraries.iter().collect::<Vec<_>>(), sources)
}

/// For the calls that rewrites add. A user's library is left out, since the optimiser may have
/// removed its variables by now. Returns the new functions.
pub fn import_builtins<'c>(unit: &Unit<'_, 'c>) -> Result<Vec<Function<'c>>> {
    import(
        unit,
        &unit.options.libraries.iter().filter(|library| library.is_stateless()).collect::<Vec<_>>(),
        &[],
    )
}

/// The optimiser may have changed the parameters of what was imported before it, so a rewrite must
/// not find those functions by name.
pub fn set_imports_aside(unit: &Unit) {
    for function in unit.module.definitions().filter(|function| function.is_local()) {
        if function.name_bytes().starts_with(b"__nv_")
            || function.name_bytes().starts_with(b"__llptx_")
        {
            function.set_name(&format!("{}$early", function.name()));
        }
    }
}

fn import<'c>(
    unit: &Unit<'_, 'c>,
    libraries: &[&Library],
    sources: &[Source],
) -> Result<Vec<Function<'c>>> {
    let mut importer = Importer { unit, linker: None, imported: FxHashSet::default() };
    let mut tried = FxHashSet::default();
    'rounds: loop {
        let undefined = unit.module.symbols().filter(|&symbol| is_wanted(symbol));
        let mut wanted: Vec<_> = undefined.map(|symbol| symbol.name_bytes().to_vec()).collect();
        wanted.retain(|name| tried.insert(name.clone()));
        if wanted.is_empty() {
            return Ok(importer.internalize());
        }
        for library in libraries.iter().filter(|library| !library.is_stateless()) {
            importer.take(library, &mut wanted)?;
        }
        wanted.retain(|name| !DRIVER_FUNCTIONS.iter().any(|driver| driver.as_bytes() == name));
        for source in sources {
            let may_define =
                |name: &mut Vec<u8>| (source.may_define)(&String::from_utf8_lossy(name));
            let mut likely: Vec<_> = wanted.extract_if(.., may_define).collect();
            let count = likely.len();
            if count > 0 {
                importer.take((source.open)(unit.job)?, &mut likely)?;
            }
            let has_provided = likely.len() < count;
            wanted.append(&mut likely);
            if has_provided {
                // What came may want more of the next library, which is slow to open twice.
                for name in &wanted {
                    tried.remove(name);
                }
                continue 'rounds;
            }
        }

        let builtins = &unit.compiler.builtins;
        let (mut math, mut rest): (Vec<_>, Vec<_>) =
            wanted.into_iter().partition(|name| name.starts_with(b"__nv_"));
        if !math.is_empty() {
            let given = libraries.iter().copied().find(|library| library.is_stateless());
            let libdevice = if given.is_some() {
                given
            } else {
                builtins.libdevice(unit.compiler.toolkit())?
            };
            libdevice.into_iter().try_for_each(|libdevice| importer.take(libdevice, &mut math))?;
        }
        rest.append(&mut math);
        importer.take(builtins.runtime(), &mut rest)?;
    }
}

fn is_wanted(symbol: Global) -> bool {
    symbol.is_declaration()
        && !symbol.name_bytes().starts_with(b"llvm.")
        && !reflect::FUNCTIONS.iter().any(|name| name.as_bytes() == symbol.name_bytes())
        && !symbol.is_unused()
}

struct Importer<'u, 'a, 'c> {
    unit: &'u Unit<'a, 'c>,
    linker: Option<Linker<'a, 'c>>,
    imported: FxHashSet<Vec<u8>>,
}

impl<'c> Importer<'_, '_, 'c> {
    fn take(&mut self, library: &Library, wanted: &mut Vec<Vec<u8>>) -> Result {
        if wanted.is_empty() {
            return Ok(());
        }
        let unit = self.unit;
        for part in library.provide(unit, wanted)? {
            let bitcode = match &part {
                Part::Whole(bitcode) => bitcode,
                Part::Prepared(bitcode) => &**bitcode,
            };
            let source = Module::open(unit.module.context, bitcode, &unit.engine.spec.layout)
                .map_err(|failure| unreadable_bitcode(library.name(), bitcode, failure))?;
            if matches!(part, Part::Whole(_)) {
                fit(unit, library, &source)?;
            }
            let linker = self.linker.get_or_insert_with(|| Linker::new(unit.module));
            self.imported.extend(linker.link(source, true).map_err(|failure| {
                Diagnostic::invalid(format!(
                    "{} cannot be linked: {}",
                    library.name(),
                    failure.message
                ))
            })?);
        }
        Ok(())
    }

    fn internalize(self) -> Vec<Function<'c>> {
        let imported = |symbol: &Global| {
            self.imported.contains(symbol.name_bytes()) && !symbol.is_declaration()
        };
        let symbols = self.unit.module.symbols().take_while(|_| !self.imported.is_empty());
        let symbols: Vec<_> = symbols.filter(imported).collect();
        for symbol in symbols.iter().filter(|symbol| symbol.linkage() != Linkage::Appending) {
            tracing::debug!("imported {}", symbol.name());
            symbol.set_linkage(Linkage::Internal);
        }
        symbols.into_iter().filter_map(|symbol| symbol.as_function()).collect()
    }
}

/// Readies a user's library for one module.
fn fit<'c>(unit: &Unit<'_, 'c>, library: &Library, source: &Module<'c>) -> Result {
    // These lists would bring in all that they name, needed or not.
    for list in ["llvm.used", "llvm.compiler.used"] {
        source.variable(list).inspect(|list| list.erase());
    }
    if source.layout_text() != unit.module.layout_text() {
        let is_needed = |symbol: &Global| unit.module.symbol(symbol.name_bytes()).is_some();
        graph::reachable(source.symbols().filter(is_needed), |symbol| {
            let is_loaded =
                symbol.as_function().is_none_or(|function| source.load(function).is_ok());
            if is_loaded { graph::references(symbol) } else { Vec::new() }
        });
        if !adopt_layout(source, unit.module) {
            return Err(layout_conflict(library.name(), source, "the program", unit.module).into());
        }
    }
    if unit.options.debug_info == DebugInfo::None || unit.report.tracks_places() {
        source.strip_debug_info();
    }
    Ok(())
}
