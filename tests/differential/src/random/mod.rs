//! Seeded random kernels with no undefined behaviour, which also run on the host.
//!
//! Each thread reads its own input words, and hashes what it computes into its own output words.

mod builder;
mod expressions;
mod statements;
mod types;

use std::fmt;

use fastrand::Rng;

use crate::tools::{llvm, run};
use builder::{Array, Builder, Value};
use types::{I64, Type, commas, pick};

const THREADS: usize = 4;
const INPUT_WORDS: usize = 4;
const OUTPUT_WORDS: usize = 8;

struct Helper {
    result: Type,
    parameters: Vec<Parameter>,
}

enum Parameter {
    /// With its attribute.
    Value(Type, &'static str),
    Array {
        element: Type,
        count: usize,
        by_value: bool,
    },
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Value(ty, attribute) => write!(f, "{ty}{attribute}"),
            Self::Array { element, count, by_value: true } => {
                write!(f, "ptr byval([{count} x {element}])")
            }
            Self::Array { .. } => f.write_str("ptr"),
        }
    }
}

/// The kernel of a seed. Its `;!` lines are a launch that expects what `lli` computed.
pub fn test_case(seed: u64) -> anyhow::Result<String> {
    let program = Program::generate(seed);
    let printed = run(llvm("lli")?.arg("-O0"), program.for_host().as_bytes())?;
    Ok(program.for_device(&String::from_utf8(printed)?))
}

struct Program {
    /// Defines `@work(ptr %in, ptr %out)`.
    functions: String,
    inputs: Vec<i64>,
}

impl Program {
    fn generate(seed: u64) -> Self {
        let random = &mut Rng::with_seed(seed);
        let mut palette: Vec<_> = (0..4).map(|_| Type::random_number(random)).collect();
        palette.push(Type::random_aggregate(random, &palette));

        let element = pick(random, &palette[..4]).scalar().clone();
        let table = Array { pointer: "@table".into(), element, count: 5, writable: false };
        let ty = Type::Array(table.count, table.element.clone().into());
        let mut functions =
            format!("@table = internal constant {ty} {}\n", ty.random_constant(random));

        let mut helpers = Vec::new();
        for _ in 0..random.usize(..3) {
            let mut builder = Builder::new(random, &palette, &helpers);
            builder.arrays.push(table.clone());
            let (helper, text) = helper(builder);
            helpers.push(helper);
            functions += &text;
        }
        let mut builder = Builder::new(random, &palette, &helpers);
        builder.arrays.push(table);
        functions += &work(builder);
        let inputs =
            (0..THREADS * INPUT_WORDS).map(|_| random.i64(..) >> pick(random, &[0, 0, 32, 50, 60]));
        Self { functions, inputs: inputs.collect() }
    }

    /// A module for `lli`, which prints the output words as a list for [`Program::for_device`].
    fn for_host(&self) -> String {
        let inputs = commas(self.inputs.iter().map(|word| format!("i64 {word}")));
        let (input_count, output_count) = (self.inputs.len(), THREADS * OUTPUT_WORDS);
        let runs = (0..THREADS)
            .map(|thread| format!("  call void @thread(ptr @in, ptr @out, i32 {thread})\n"));
        let prints = (0..output_count).map(|word| {
            format!(
                "  %w{word} = load i64, ptr getelementptr (i64, ptr @out, i64 {word})\n  \
                 call i32 (ptr, ...) @printf(ptr @format, i64 %w{word})\n"
            )
        });
        format!(
            "{}@in = global [{input_count} x i64] [{inputs}]\n\
             @out = global [{output_count} x i64] zeroinitializer\n\
             @format = constant [7 x i8] c\"%lld, \\00\"\n\
             declare i32 @printf(ptr, ...)\n\
             define i32 @main() {{\n{}  ret i32 0\n}}\n",
            self.shared(),
            runs.chain(prints).collect::<String>(),
        )
    }

    fn for_device(&self, expected: &str) -> String {
        format!(
            ";! buffers.in = {{ type = 'i64', values = [{}] }}\n\
             ;! buffers.out = {{ type = 'i64', expect = [{expected}] }}\n\
             ;! launch = [{{ kernel = 'kernel', block = [{THREADS}], args = ['in', 'out'] }}]\n\
             target triple = \"nvptx64-nvidia-cuda\"\n\
             {}define ptx_kernel void @kernel(ptr %in, ptr %out) {{\n  \
               %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n  \
               call void @thread(ptr %in, ptr %out, i32 %thread)\n  \
               ret void\n}}\n",
            commas(&self.inputs),
            self.shared(),
        )
    }

    fn shared(&self) -> String {
        format!(
            "{}\ndefine internal void @thread(ptr %in, ptr %out, i32 %thread) {{\n  \
               %own_in = getelementptr [{INPUT_WORDS} x i64], ptr %in, i32 %thread\n  \
               %own_out = getelementptr [{OUTPUT_WORDS} x i64], ptr %out, i32 %thread\n  \
               call void @work(ptr %own_in, ptr %own_out)\n  \
               ret void\n}}\n\n",
            self.functions
        )
    }
}

fn helper(mut b: Builder) -> (Helper, String) {
    let (mut parameters, mut declared) = (Vec::new(), vec!["ptr %out".to_owned()]);
    for index in 0..b.random.usize(1..4) {
        let (ty, name) = (b.any_type(), b.fresh("%p"));
        let parameter = if index > 0 && b.one_in(3) {
            let count = b.random.usize(1..4);
            b.arrays.push(Array {
                pointer: name.clone(),
                element: ty.clone(),
                count,
                writable: true,
            });
            // The host's code generator misaligns these when it passes them by value.
            let by_value = b.random.bool() && !ty.has_wide_integer();
            Parameter::Array { element: ty, count, by_value }
        } else {
            b.keep(Value { ty: ty.clone(), name: name.clone() });
            let extends = matches!(ty, Type::Int(..32));
            Parameter::Value(ty, if extends { b.pick(&["", " signext", " zeroext"]) } else { "" })
        };
        declared.push(format!("{parameter} {name}"));
        parameters.push(parameter);
    }
    b.statements(4, 1);
    let (result, inlining) = (b.any_type(), b.pick(&["", " noinline"]));
    let value = b.variable(&result);
    let header = format!("{result} @helper{}({}){inlining}", b.helpers.len(), commas(declared));
    (Helper { result, parameters }, finish(b, &header, value))
}

fn work(mut b: Builder) -> String {
    for word in 0..INPUT_WORDS {
        let pointer = b.name(format!("getelementptr inbounds i64, ptr %in, i64 {word}"));
        let value = b.emit(&I64, format!("load i64, ptr {pointer}"));
        b.keep(value);
    }
    b.statements(12, 0);
    if !b.helpers.is_empty() {
        b.call();
    }
    finish(b, "void @work(ptr %in, ptr %out)", "void")
}

fn finish(mut b: Builder, header: &str, result: impl fmt::Display) -> String {
    b.close_scope(0);
    format!("\ndefine internal {header} {{\nentry:\n{}{}  ret {result}\n}}\n", b.allocas, b.body)
}
