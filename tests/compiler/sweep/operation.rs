//! Runs operations as kernels, and compares them with their folded values.

use std::fmt::Write;

use ptx_sim::{Device, Geometry};

use super::scalar::{BOOL, Bits, Scalar};
use super::{Random, SETTINGS, Setting};
use crate::support::{filter, llvm_tool, text};

/// Sets of operands. Thread `t` gives lane `l` the row `(t + l) % ROWS`.
const ROWS: usize = 32;
/// The bytes that hold one value.
const CELL: usize = 32;
const MOST_VALUES: usize = 4;

/// IR that computes `%r0`, and `%r1` if there are two results, from `%a0`, `%a1`, ….
/// `$A0` and `$R0` stand for their types, and `$M` for that of a comparison. `%five` is an `i32`.
#[derive(Clone)]
pub struct Operation {
    pub operands: Vec<Scalar>,
    pub results: Vec<Scalar>,
    pub body: String,
    /// The same in terms that LLVM can fold, where it cannot fold the body.
    pub reference: Option<String>,
    pub ulps: Option<u128>,
    pub vectorizes: bool,
    /// The number of the oldest architecture that has it.
    pub since: u32,
}

pub type Families = Vec<(String, Vec<Operation>)>;

impl Operation {
    pub fn new(operands: &[Scalar], results: &[Scalar], body: impl Into<String>) -> Self {
        let (operands, results, body) = (operands.into(), results.into(), body.into());
        Self { operands, results, body, reference: None, ulps: None, vectorizes: true, since: 0 }
    }

    /// A call of an intrinsic with each operand, and then `extra`.
    pub fn call(name: &str, operands: &[Scalar], results: &[Scalar], extra: &str) -> Self {
        let arguments: Vec<_> =
            (0..operands.len()).map(|index| format!("$A{index} %a{index}")).collect();
        let call = format!("@llvm.{name}({}{extra})", arguments.join(", "));
        let pair = "%r0 = extractvalue {$R0, $R1} %pair, 0\n%r1 = extractvalue {$R0, $R1} %pair, 1";
        let body = if results.len() == 1 {
            format!("%r0 = call $R0 {call}")
        } else {
            format!("%pair = call {{$R0, $R1}} {call}\n{pair}")
        };
        Self::new(operands, results, body)
    }

    pub fn like(self, reference: impl Into<String>) -> Self {
        Self { reference: Some(reference.into()), ..self }
    }

    pub fn within(self, ulps: u128) -> Self {
        Self { ulps: Some(ulps), ..self }
    }

    pub fn scalar(self) -> Self {
        Self { vectorizes: false, ..self }
    }

    fn typed(&self, body: &str, lanes: usize) -> String {
        let named = |letter, types: &[Scalar]| {
            (0..)
                .zip(types)
                .map(|(index, &ty)| (format!("${letter}{index}"), ty))
                .collect::<Vec<_>>()
        };
        let types =
            [named('A', &self.operands), named('R', &self.results), vec![("$M".into(), BOOL)]]
                .concat();
        types
            .iter()
            .fold(body.to_owned(), |body, (mark, ty)| body.replace(mark, &widen(*ty, lanes)))
    }

    fn kernel(&self, name: &str, lanes: usize) -> String {
        let mut ir = format!(
            "define ptx_kernel void @{name}(ptr %in, ptr %out, ptr %scratch, i32 %five) {{\n"
        );
        ir += "%t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n";
        for (index, &ty) in self.operands.iter().enumerate() {
            let mut vector = "poison".to_owned();
            for lane in 0..lanes {
                let v = format!("%a{index}.{lane}");
                writeln!(ir, "{v}.n = add i32 %t, {lane}\n{v}.row = urem i32 {v}.n, {ROWS}")
                    .unwrap();
                writeln!(ir, "{v}.at = getelementptr [{MOST_VALUES} x i256], ptr %in, i32 {v}.row, i32 {index}").unwrap();
                writeln!(ir, "{v}.x = load {ty}, ptr {v}.at").unwrap();
                match lanes {
                    1 => writeln!(ir, "{v} = bitcast {ty} {v}.x to {ty}"),
                    _ => writeln!(
                        ir,
                        "{v} = insertelement <{lanes} x {ty}> {vector}, {ty} {v}.x, i32 {lane}"
                    ),
                }
                .unwrap();
                vector = v;
            }
            writeln!(
                ir,
                "%a{index} = bitcast {whole} {vector} to {whole}",
                whole = widen(ty, lanes)
            )
            .unwrap();
        }
        writeln!(ir, "{}", self.typed(&self.body, lanes)).unwrap();
        for (index, &ty) in self.results.iter().enumerate() {
            for lane in 0..lanes {
                let v = format!("%r{index}.{lane}");
                match lanes {
                    1 => writeln!(ir, "{v} = bitcast {ty} %r{index} to {ty}"),
                    _ => {
                        writeln!(ir, "{v} = extractelement <{lanes} x {ty}> %r{index}, i32 {lane}")
                    }
                }
                .unwrap();
                ir += &to_cell(&v, ty);
                writeln!(ir, "{v}.at = getelementptr [{MOST_VALUES} x [2 x i256]], ptr %out, i32 %t, i32 {lane}, i32 {index}").unwrap();
                writeln!(ir, "store i256 {v}.cell, ptr {v}.at").unwrap();
            }
        }
        ir + "ret void\n}\n"
    }

    /// A function that returns the results for one row, as pairs of `i128`.
    fn constant(&self, name: &str, row: &[Bits]) -> String {
        let mut ir = format!("define [4 x i128] @{name}() {{\n%five = add i32 5, 0\n");
        for (index, (ty, [low, high])) in self.operands.iter().zip(row).enumerate() {
            let int = format!("i{}", ty.width());
            writeln!(ir, "%a{index}.i = trunc i257 u0x{high:032X}{low:032X} to {int}\n%a{index} = bitcast {int} %a{index}.i to {ty}").unwrap();
        }
        writeln!(ir, "{}", self.typed(self.reference.as_ref().unwrap_or(&self.body), 1)).unwrap();
        let mut all = "zeroinitializer".to_owned();
        for (index, &ty) in self.results.iter().enumerate() {
            ir += &to_cell(&format!("%r{index}"), ty);
            for half in 0..2 {
                let v = format!("%r{index}.half{half}");
                writeln!(
                    ir,
                    "{v}.s = lshr i256 %r{index}.cell, {}\n{v}.t = trunc i256 {v}.s to i128",
                    half * 128
                )
                .unwrap();
                writeln!(
                    ir,
                    "{v} = insertvalue [4 x i128] {all}, i128 {v}.t, {}",
                    index * 2 + half
                )
                .unwrap();
                all = v;
            }
        }
        ir + &format!("ret [4 x i128] {all}\n}}\n")
    }
}

fn widen(ty: Scalar, lanes: usize) -> String {
    if lanes == 1 { ty.to_string() } else { format!("<{lanes} x {ty}>") }
}

fn to_cell(value: &str, ty: Scalar) -> String {
    let (width, cast) = (ty.width(), if ty.width() == 256 { "bitcast" } else { "zext" });
    format!(
        "{value}.bits = bitcast {ty} {value} to i{width}\n{value}.cell = {cast} i{width} {value}.bits to i256\n"
    )
}

/// For each function in order, its two results; `None` for poison and for what does not fold.
fn fold(ir: &str) -> Vec<[Option<Bits>; 2]> {
    // `instsimplify` folds without making up values for poison.
    let passes = "-passes=lower-atomic,sroa,early-cse,instsimplify";
    let declare = |name| {
        format!("declare double @{name}(double{})\n", if name == "atan2" { ", double" } else { "" })
    };
    let ir = format!(
        "target triple = \"x86_64-linux-gnu\"\n{}{ir}",
        super::floats::LIBM.map(declare).concat()
    );
    let folded = text(&filter(llvm_tool("opt").args(["-S", passes]), ir.as_bytes()));
    let results = |function: &str| {
        let returned = function
            .split("ret [4 x i128] ")
            .nth(1)
            .and_then(|rest| rest.lines().next())
            .unwrap_or("");
        let words: Vec<_> = match returned {
            "zeroinitializer" => vec![Some(0); 4],
            _ => returned
                .split("i128 ")
                .skip(1)
                .map(|word| word.trim_end_matches([',', ' ', ']']).parse::<i128>().ok())
                .collect(),
        };
        [0, 2].map(|at| Some([(*words.get(at)?)? as u128, (*words.get(at + 1)?)? as u128]))
    };
    folded.split("\ndefine ").skip(1).map(results).collect()
}

struct Table {
    rows: Vec<Vec<Bits>>,
    expected: Vec<[Option<Bits>; 2]>,
}

pub fn check(operations: &[Operation]) -> Result<(), String> {
    let mut random = Random(operations.len() as u64);
    let mut row = |operation: &Operation| {
        let mut row: Vec<_> = operation.operands.iter().map(|ty| ty.sample(&mut random)).collect();
        if row.len() > 1 && operation.operands[0] == operation.operands[1] && random.below(6) == 0 {
            row[1] = row[0];
        }
        row
    };
    let inputs: Vec<Vec<_>> =
        operations.iter().map(|operation| (0..ROWS).map(|_| row(operation)).collect()).collect();
    let rows = operations
        .iter()
        .zip(&inputs)
        .flat_map(|(operation, rows)| rows.iter().map(move |row| (operation, row)));
    let folded = fold(
        &rows
            .enumerate()
            .map(|(number, (operation, row))| operation.constant(&format!("f{number}"), row))
            .collect::<String>(),
    );
    let tables: Vec<_> = inputs
        .into_iter()
        .zip(folded.chunks(ROWS))
        .map(|(rows, expected)| Table { rows, expected: expected.into() })
        .collect();
    if let Some((operation, _)) = operations
        .iter()
        .zip(&tables)
        .find(|(_, table)| table.expected.iter().all(|[first, _]| first.is_none()))
    {
        return Err(format!("no value is known for\n{}", operation.typed(&operation.body, 1)));
    }
    let faults: Vec<_> = SETTINGS
        .iter()
        .flat_map(|&setting| run(setting, operations, &tables).unwrap_or_else(|fault| vec![fault]))
        .collect();
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n")) }
}

fn run(
    setting: Setting,
    operations: &[Operation],
    tables: &[Table],
) -> Result<Vec<String>, String> {
    let number = setting.arch.parse::<llptx::Arch>().unwrap().number();
    let available =
        operations.iter().zip(tables).filter(|(operation, _)| operation.since <= number);
    let widths = |operation: &Operation| {
        [1, setting.lanes].into_iter().take(1 + usize::from(operation.vectorizes))
    };
    let kernels: Vec<_> = available
        .flat_map(|(operation, table)| {
            widths(operation).map(move |lanes| (operation, table, lanes))
        })
        .collect();
    let ir: String = kernels
        .iter()
        .enumerate()
        .map(|(index, (operation, _, lanes))| operation.kernel(&format!("k{index}"), *lanes))
        .collect();
    let output = setting
        .compile(&(ir + "@cells = internal addrspace(3) global [32 x i256] undef, align 32"))?;

    let mut device = Device::new();
    let module = device.load(output.ptx()).map_err(|error| error.to_string())?;
    let [input, results, scratch] =
        [1, 2, 1].map(|factor| device.alloc(ROWS * MOST_VALUES * CELL * factor));
    let arguments = [input, results, scratch]
        .iter()
        .flat_map(|address| address.to_le_bytes())
        .chain(5i32.to_le_bytes())
        .collect::<Vec<_>>();
    let faults = kernels.iter().enumerate().filter_map(|(index, &(operation, table, lanes))| {
        for (at, row) in (0..).step_by(MOST_VALUES * CELL).zip(&table.rows) {
            device
                .write(
                    input + at,
                    &row.iter().flatten().flat_map(|half| half.to_le_bytes()).collect::<Vec<_>>(),
                )
                .unwrap();
        }
        let fault = match device.launch(
            module,
            &format!("k{index}"),
            &Geometry::linear(1, ROWS as u32),
            &arguments,
        ) {
            Ok(_) => compare(
                operation,
                table,
                lanes,
                &device.read(results, ROWS * MOST_VALUES * CELL * 2).unwrap(),
            )?,
            Err(error) => error.to_string(),
        };
        Some(format!(
            "{}: {}: {fault}",
            setting.arch,
            operation.typed(&operation.body, lanes).replace('\n', "; ")
        ))
    });
    Ok(faults.collect())
}

fn compare(operation: &Operation, table: &Table, lanes: usize, cells: &[u8]) -> Option<String> {
    let places = (0..ROWS).flat_map(|thread| (0..lanes).map(move |lane| (thread, lane)));
    // One lane with undefined behaviour leaves all undefined.
    let is_defined = |thread: usize| {
        !operation.body.contains("div") && !operation.body.contains("rem $")
            || (0..lanes).all(|lane| table.expected[(thread + lane) % ROWS][0].is_some())
    };
    places.filter(|&(thread, _)| is_defined(thread)).find_map(|(thread, lane)| {
        let row = (thread + lane) % ROWS;
        operation.results.iter().enumerate().find_map(|(index, ty)| {
            let cell = &cells[((thread * MOST_VALUES + lane) * 2 + index) * CELL..];
            let found =
                [0, 16].map(|at| u128::from_le_bytes(cell[at..at + 16].try_into().unwrap()));
            let expected = table.expected[row][index]
                .filter(|&expected| !ty.agree(expected, found, operation.ulps))?;
            Some(format!(
                "result {index} of {:x?} is {found:x?}, not {expected:x?}",
                table.rows[row]
            ))
        })
    })
}
