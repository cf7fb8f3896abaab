//! Writes one function, and supplies its instructions with operands of any type.

use std::fmt;

use fastrand::Rng;

use super::types::{I1, I32, I64, Type, commas, pick};
use super::{Helper, OUTPUT_WORDS};

#[derive(Clone)]
pub struct Value {
    pub ty: Type,
    pub name: String,
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.name)
    }
}

/// Memory that holds `count` initialized elements.
#[derive(Clone)]
pub struct Array {
    pub pointer: String,
    pub element: Type,
    pub count: usize,
    pub writable: bool,
}

pub struct Builder<'p> {
    pub random: &'p mut Rng,
    /// The few types that this program uses, so that values meet others of their type.
    pub palette: &'p [Type],
    pub helpers: &'p [Helper],
    /// The values that dominate the current block, and whether each has been used.
    pub pool: Vec<(Value, bool)>,
    pub arrays: Vec<Array>,
    pub allocas: String,
    pub body: String,
    pub block: String,
    names: usize,
}

impl<'p> Builder<'p> {
    pub fn new(random: &'p mut Rng, palette: &'p [Type], helpers: &'p [Helper]) -> Self {
        let (allocas, body, block) = (String::new(), String::new(), "entry".into());
        Self {
            random,
            palette,
            helpers,
            pool: Vec::new(),
            arrays: Vec::new(),
            allocas,
            body,
            block,
            names: 0,
        }
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        pick(self.random, choices)
    }

    pub fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(..count) == 0
    }

    pub fn any_type(&mut self) -> Type {
        pick(self.random, self.palette)
    }

    pub fn fresh(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    pub fn line(&mut self, text: impl fmt::Display) {
        self.body += &format!("  {text}\n");
    }

    pub fn start_block(&mut self, label: &str) {
        self.body += &format!("{label}:\n");
        self.block = label.into();
    }

    /// Emits an instruction, and returns the name of its result.
    pub fn name(&mut self, instruction: impl fmt::Display) -> String {
        let name = self.fresh("%v");
        self.line(format!("{name} = {instruction}"));
        name
    }

    pub fn emit(&mut self, ty: &Type, instruction: impl fmt::Display) -> Value {
        Value { ty: ty.clone(), name: self.name(instruction) }
    }

    pub fn keep(&mut self, value: Value) {
        self.pool.push((value, false));
    }

    pub fn binary(&mut self, operation: &str, a: &Value, b: &str) -> Value {
        let ty = if operation.contains("cmp") { a.ty.with(I1) } else { a.ty.clone() };
        self.emit(&ty, format!("{operation} {a}, {b}"))
    }

    pub fn select(&mut self, condition: &Value, yes: &Value, no: &str) -> Value {
        self.emit(&yes.ty, format!("select {condition}, {yes}, {} {no}", yes.ty))
    }

    /// Calls an intrinsic that is overloaded on its first argument. The parser declares it.
    pub fn intrinsic(&mut self, result: &Type, name: &str, arguments: &[Value]) -> Value {
        let (suffix, arguments) = (arguments[0].ty.suffix(), commas(arguments));
        self.emit(result, format!("call {result} @llvm.{name}.{suffix}({arguments})"))
    }

    /// A value from the pool that passes `test`: mostly a recent one, which makes long chains.
    fn existing(&mut self, test: impl Fn(&Type) -> bool) -> Option<Value> {
        let found: Vec<_> = (0..self.pool.len()).filter(|&at| test(&self.pool[at].0.ty)).collect();
        let last = found.len().checked_sub(1)?;
        let (value, used) =
            &mut self.pool[found[self.random.usize(..=last).max(self.random.usize(..=last))]];
        *used = true;
        Some(value.clone())
    }

    /// An operand, which now and then is a constant.
    pub fn value(&mut self, ty: &Type) -> Value {
        if self.one_in(5) {
            return Value { ty: ty.clone(), name: ty.random_constant(self.random) };
        }
        self.variable(ty)
    }

    pub fn variable(&mut self, ty: &Type) -> Value {
        if !self.one_in(4)
            && let Some(value) = self.existing(|it| it == ty)
        {
            return value;
        }
        if ty.lanes().is_some()
            && let Some(source) = self.existing(|it| it.lanes() == ty.lanes())
        {
            return self.cast(source, ty);
        }
        if ty.parts().is_empty() {
            let mut source = self.existing(|_| true).expect("every function has a parameter");
            while let count @ 1.. = source.ty.parts().len() {
                let index = self.random.usize(..count);
                source = self.extract(&source, index);
            }
            return self.cast(source, ty);
        }
        let mut whole = Value { ty: ty.clone(), name: ty.random_constant(self.random) };
        for index in (0..ty.parts().len()).take(4) {
            whole = self.insert(&whole, index);
        }
        whole
    }

    /// A number below `count`.
    pub fn index(&mut self, count: usize) -> Value {
        let value = self.variable(&I32);
        self.binary("urem", &value, &count.to_string())
    }

    pub fn extract(&mut self, whole: &Value, index: usize) -> Value {
        let part = &whole.ty.parts()[index];
        match whole.ty.lanes() {
            Some(_) => self.emit(part, format!("extractelement {whole}, i32 {index}")),
            None => self.emit(part, format!("extractvalue {whole}, {index}")),
        }
    }

    /// Replaces one part with some other value.
    pub fn insert(&mut self, whole: &Value, index: usize) -> Value {
        let part = self.value(&whole.ty.parts()[index]);
        match whole.ty.lanes() {
            Some(_) => self.emit(&whole.ty, format!("insertelement {whole}, {part}, i32 {index}")),
            None => self.emit(&whole.ty, format!("insertvalue {whole}, {part}, {index}")),
        }
    }

    pub fn convert(&mut self, operation: &str, value: &Value, to: &Type) -> Value {
        self.emit(to, format!("{operation} {value} to {to}"))
    }

    /// The bits of a NaN are not defined, so they must not be looked at.
    pub fn without_nan(&mut self, value: &Value) -> Value {
        let is_number = self.binary("fcmp ord", value, &value.name);
        self.select(&is_number, value, &value.ty.splat("1.5"))
    }

    /// Converts between scalars, or between vectors of one length.
    pub fn cast(&mut self, value: Value, to: &Type) -> Value {
        let (from, signed) = (value.ty.clone(), self.random.bool());
        let operation = match (from.is_float(), to.is_float()) {
            _ if from == *to => return value,
            (false, false) if from.bits() > to.bits() => "trunc",
            (false, false) => ["zext", "sext"][usize::from(signed)],
            (true, true) => ["fpext", "fptrunc"][usize::from(from.bits() > to.bits())],
            (false, true) if from.bits() == to.bits() && self.one_in(3) => "bitcast",
            (false, true) => ["uitofp", "sitofp"][usize::from(signed)],
            (true, false) => return self.float_to_integer(&value, to, signed),
        };
        self.convert(operation, &value, to)
    }

    fn float_to_integer(&mut self, value: &Value, to: &Type, signed: bool) -> Value {
        let operation = if signed { "fptosi" } else { "fptoui" };
        if self.one_in(3) {
            return self.intrinsic(
                to,
                &format!("{operation}.sat.{}", to.suffix()),
                std::slice::from_ref(value),
            );
        }
        let magnitude = self.intrinsic(&value.ty, "fabs", std::slice::from_ref(value));
        let limit = value.ty.splat(format!("{}.0", 1 << (to.bits() - u32::from(signed)).min(15)));
        let fits = self.binary("fcmp olt", &magnitude, &limit);
        let safe = self.select(&fits, if signed { value } else { &magnitude }, "zeroinitializer");
        self.convert(operation, &safe, to)
    }

    /// Mixes every bit of a value into one of the output words.
    pub fn observe(&mut self, value: &Value) {
        let word = self.random.usize(..OUTPUT_WORDS);
        let pointer = self.name(format!("getelementptr inbounds i64, ptr %out, i64 {word}"));
        let hash = self.emit(&I64, format!("load i64, ptr {pointer}"));
        let hash = self.mix(hash, value);
        self.line(format!("store {hash}, ptr {pointer}"));
    }

    fn mix(&mut self, mut hash: Value, value: &Value) -> Value {
        let bits = value.ty.bits();
        let words = match value.ty {
            Type::Float(_) => {
                let number = self.without_nan(value);
                vec![self.convert("bitcast", &number, &Type::Int(bits))]
            }
            Type::Int(65..) => {
                let high = self.binary("lshr", value, "64");
                [value, &high].map(|half| self.convert("trunc", half, &I64)).into()
            }
            Type::Int(_) => {
                let (word, scaled) =
                    (self.cast(value.clone(), &I64), self.binary("mul", &hash, "31"));
                return self.binary("add", &scaled, &word.name);
            }
            _ => (0..value.ty.parts().len()).map(|index| self.extract(value, index)).collect(),
        };
        for word in &words {
            hash = self.mix(hash, word);
        }
        hash
    }

    /// Forgets the values from `start` on. Those that nothing used are observed, to keep them alive.
    pub fn close_scope(&mut self, start: usize) {
        for (value, used) in self.pool.split_off(start) {
            if !used || self.one_in(8) {
                self.observe(&value);
            }
        }
    }
}
