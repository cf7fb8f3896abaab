//! Divides a module into parts that threads can compile alone.
//!
//! The division depends only on the module, and one thread compiles the same parts in turn. So the
//! PTX is the same for any number of threads.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Report, Result};
use crate::emit::{self, Annotations, Piece};
use crate::llvm::{Context, Function, Global, Linkage, Module};
use crate::target::{Target, space};
use crate::unit::{Job, Unit};
use crate::{Emit, OptLevel, graph, optimize, parallel, protected};

const MOST_PARTS: u32 = 16;
/// Below this [effort](optimize::effort), a part costs more to set up than it saves.
const SMALLEST_PART: u32 = 150;
/// Up to this many instructions, a private function is copied into each part that calls it.
const LARGEST_COPY: u32 = 600;

#[derive(Default)]
pub struct Part {
    /// The positions, among the module's symbols, of those that this part defines.
    defines: FxHashSet<usize>,
    size: u32,
}

/// `None` for a module that is better compiled whole.
pub fn plan(unit: &Unit) -> Option<Vec<Part>> {
    let (module, options) = (unit.module, unit.options);
    let size = |symbol: &Global| symbol.as_function().map_or(0, optimize::effort);
    let total: u32 = module
        .definitions()
        .nth(1)
        .and(Some(module.symbols().map(|symbol| size(&symbol)).sum()))?;
    let is_wanted =
        total >= 2 * SMALLEST_PART && options.opt_level != OptLevel::O0 && options.emit != Emit::Ir;
    if !is_wanted || unit.report.tracks_places() || needs_one_view(module) {
        return None;
    }

    let is_defined =
        |symbol: &Global| !symbol.is_declaration() && !symbol.name_bytes().starts_with(b"llvm.");
    let symbols: Vec<_> = module.symbols().filter(is_defined).collect();
    let needs = |&symbol| {
        (symbol, graph::references(symbol).into_iter().filter(is_defined).collect::<Vec<_>>())
    };
    let needs: FxHashMap<_, _> = symbols.iter().map(needs).collect();
    let groups = groups(&symbols, &needs);

    let positions: FxHashMap<_, _> = module.symbols().zip(0..).collect();
    let mut parts: Vec<Part> = Vec::new();
    for group in groups {
        if parts.last().is_none_or(|part| part.size >= SMALLEST_PART.max(total / MOST_PARTS)) {
            parts.push(Part::default());
        }
        let part = parts.last_mut().expect("pushed");
        for symbol in group {
            part.size += if part.defines.insert(positions[&symbol]) { size(&symbol) } else { 0 };
        }
    }
    let (sum, largest) =
        parts.iter().fold((0, 0), |(sum, largest), part| (sum + part.size, part.size.max(largest)));
    (sum - largest >= SMALLEST_PART.max(largest / 8)).then_some(parts)
}

/// Whether something is numbered, declared or limited across the whole module.
fn needs_one_view(module: &Module) -> bool {
    let annotations = Annotations::of(module);
    let constants = module
        .variables()
        .filter(|variable| variable.space() == space::CONSTANT && !variable.is_declaration());
    // Each part can check only its own share of the limit.
    let constant_bytes = constants
        .map(|variable| module.layout().size(variable.value_type()))
        .fold(0, u64::saturating_add);
    module.has_full_debug_info()
        || !module.assembly().is_empty()
        || module.aliases().next().is_some()
        || module.variables().any(|variable| annotations.is_handle(variable))
        || constant_bytes > Target::CONSTANT_LIMIT
}

/// Sets of symbols that hold all that they refer to. Only symbols that are harmless to repeat are
/// in more than one.
fn groups<'c>(
    symbols: &[Global<'c>],
    needs: &FxHashMap<Global<'c>, Vec<Global<'c>>>,
) -> Vec<Vec<Global<'c>>> {
    let is_repeatable = |symbol: &Global<'c>| match symbol.as_function() {
        Some(function) => {
            symbol.is_local()
                && !function.is_kernel()
                && !function.is_address_taken()
                && function.instruction_count() <= LARGEST_COPY
        }
        // The parts' copies of such a variable become one again.
        None => needs[symbol].is_empty(),
    };
    let repeatable: FxHashSet<_> = symbols.iter().copied().filter(is_repeatable).collect();
    let unique = || symbols.iter().copied().filter(|symbol| !repeatable.contains(symbol));

    // Two unique symbols are tied if one leads to the other, even through repeatable ones.
    let mut ties = FxHashMap::<Global, Vec<Global>>::default();
    for symbol in unique() {
        let reached = graph::reachable(needs[&symbol].iter().copied(), |next| {
            if repeatable.contains(&next) { needs[&next].clone() } else { Vec::new() }
        });
        for other in reached {
            ties.entry(symbol).or_default().push(other);
            ties.entry(other).or_default().extend((!repeatable.contains(&other)).then_some(symbol));
        }
    }
    let mut placed = FxHashSet::default();
    let mut groups = Vec::new();
    for symbol in unique().chain(symbols.iter().copied()) {
        if !placed.contains(&symbol) {
            let group =
                graph::reachable([symbol], |next| ties.get(&next).unwrap_or(&needs[&next]).clone());
            placed.extend(group.iter().copied());
            groups.push(group);
        }
    }
    groups
}

/// Runs `finish` on each part. `None` if any fails: the whole module then tells why.
pub fn compile(
    unit: &Unit,
    parts: &[Part],
    finish: impl Fn(&Unit) -> Result + Sync,
) -> Option<Vec<Piece>> {
    let (job, bitcode) = (unit.job, unit.module.to_bitcode());
    let mut order: Vec<_> = parts.iter().enumerate().collect();
    order.sort_by_key(|(_, part)| std::cmp::Reverse(part.size));
    let mut pieces = parallel::map(&order, job.options.threads, |&(number, part)| {
        (number, protected(|| compile_part(job, &bitcode, (number, part), &finish)).ok())
    });
    pieces.sort_by_key(|&(number, _)| number);
    pieces.into_iter().map(|(_, piece)| piece).collect()
}

fn compile_part(
    job: Job,
    bitcode: &[u8],
    (number, part): (usize, &Part),
    finish: impl Fn(&Unit) -> Result,
) -> Result<Piece> {
    let (context, report) = (Context::new(), Report::default());
    context.keep_value_names(false);
    let module = Module::open(&context, bitcode, "")?;
    for (position, symbol) in module.symbols().enumerate() {
        if !part.defines.contains(&position)
            && !symbol.is_declaration()
            && !symbol.name_bytes().starts_with(b"llvm.")
        {
            symbol.as_function().inspect(|function| function.delete_body());
            symbol.as_variable().inspect(|variable| variable.clear_initializer());
            symbol.set_linkage(Linkage::External);
        }
    }
    module.load_all()?;
    let shared: FxHashSet<_> =
        module.variables().map(|variable| variable.name_bytes().to_vec()).collect();

    let engine = job.compiler.engines.lend(job.machine_for(&module))?;
    let unit = Unit::new(job, &module, &engine, &report);
    finish(&unit)?;
    // Other parts may have copied, imported or made private symbols of the same names.
    for symbol in
        module.symbols().filter(|symbol| symbol.is_local() && !shared.contains(symbol.name_bytes()))
    {
        if !symbol.as_function().is_some_and(Function::is_kernel) {
            symbol.set_name(&format!("{}$part{number}", symbol.name()));
        }
    }
    emit::piece(&unit)
}
