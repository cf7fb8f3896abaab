//! Random control flow, memory accesses and calls.

use super::Parameter;
use super::builder::{Array, Builder, Value};
use super::types::{I32, Type, commas};

const DEEPEST: u32 = 2;

impl Builder<'_> {
    pub fn statements(&mut self, count: usize, depth: u32) {
        for _ in 0..count {
            match self.random.u32(..24) {
                0 if depth < DEEPEST => self.branch(depth + 1),
                1 if depth < DEEPEST => self.switch(depth + 1),
                2 | 3 if depth < DEEPEST => self.repeat(depth + 1),
                4..7 => self.access(),
                7 | 8 if !self.helpers.is_empty() => self.call(),
                _ => {
                    let value = self.expression();
                    self.keep(value);
                }
            }
        }
    }

    fn branch(&mut self, depth: u32) {
        let (condition, labels) = (self.condition(), [self.fresh("then"), self.fresh("else")]);
        self.line(format!("br {condition}, label %{}, label %{}", labels[0], labels[1]));
        self.arms(&labels, depth);
    }

    fn switch(&mut self, depth: u32) {
        let labels: Vec<_> = (0..self.random.usize(2..6)).map(|_| self.fresh("case")).collect();
        let (key, spacing) = (self.index(8), self.pick(&[1, 1, 3, 1000]));
        let key = self.binary("mul", &key, &spacing.to_string());
        // Each case has a block of its own, so that a phi has one entry for it.
        let cases = labels.iter().enumerate().skip(1);
        let cases: String =
            cases.map(|(case, label)| format!(" i32 {}, label %{label}", case * spacing)).collect();
        self.line(format!("switch {key}, label %{} [{cases} ]", labels[0]));
        self.arms(&labels, depth);
    }

    /// Fills the blocks of a branch, and joins a value from each.
    fn arms(&mut self, labels: &[String], depth: u32) {
        let (join, ty, scope) = (self.fresh("join"), self.any_type(), self.scope());
        let mut incoming = Vec::new();
        for label in labels {
            self.start_block(label);
            let count = self.random.usize(..3);
            self.statements(count, depth);
            let result = self.value(&ty);
            self.leave(scope);
            self.line(format!("br label %{join}"));
            incoming.push(format!("[{}, %{}]", result.name, self.block));
        }
        self.start_block(&join);
        let joined = self.emit(&ty, format!("phi {ty} {}", commas(incoming)));
        self.keep(joined);
    }

    fn scope(&self) -> (usize, usize) {
        (self.pool.len(), self.arrays.len())
    }

    fn leave(&mut self, (values, arrays): (usize, usize)) {
        self.close_scope(values);
        self.arrays.truncate(arrays);
    }

    /// A loop of a few rounds. It carries two values, which may swap, and may end early.
    fn repeat(&mut self, depth: u32) {
        let [head, latch, done] = ["head", "latch", "done"].map(|it| self.fresh(it));
        let ty = self.any_type();
        let last =
            if self.random.bool() { self.index(6).name } else { self.random.u32(1..9).to_string() };
        let starts = [Value { ty: I32, name: "0".into() }, self.value(&ty), self.value(&ty)];
        let before = self.block.clone();
        self.line(format!("br label %{head}"));
        self.start_block(&head);
        let (phis_at, scope) = (self.body.len(), self.scope());
        let carried =
            starts.each_ref().map(|start| Value { ty: start.ty.clone(), name: self.fresh("%v") });
        carried.iter().for_each(|value| self.pool.push((value.clone(), true)));

        let count = self.random.usize(1..6);
        self.statements(count, depth);
        let results = [self.variable(&ty), self.variable(&ty)];
        let leaves = if self.one_in(3) { self.condition().name } else { "false".into() };
        self.leave(scope);
        self.line(format!("br i1 {leaves}, label %{done}, label %{latch}"));
        self.start_block(&latch);
        let (round, again) = (
            self.binary("add nuw nsw", &carried[0], "1"),
            self.binary("icmp ult", &carried[0], &last),
        );
        self.line(format!("br {again}, label %{head}, label %{done}"));

        let phis = carried.iter().zip(&starts).zip([&round, &results[0], &results[1]]).map(
            |((phi, start), next)| {
                format!(
                    "  {} = phi {} [{}, %{before}], [{}, %{latch}]\n",
                    phi.name, phi.ty, start.name, next.name
                )
            },
        );
        self.body.insert_str(phis_at, &phis.collect::<String>());
        self.start_block(&done);
        results.into_iter().for_each(|value| self.keep(value));
    }

    fn local_array(&mut self, element: &Type, count: usize) -> Array {
        let (pointer, ty) = (self.fresh("%array"), Type::Array(count, element.clone().into()));
        self.allocas += &format!("  {pointer} = alloca {ty}\n");
        let contents = self.value(&ty);
        self.line(format!("store {contents}, ptr {pointer}"));
        let array = Array { pointer, element: element.clone(), count, writable: true };
        self.arrays.push(array.clone());
        array
    }

    fn element_pointer(&mut self, array: &Array) -> String {
        let index = if self.one_in(3) {
            self.random.usize(..array.count).to_string()
        } else {
            self.index(array.count).name
        };
        self.name(format!(
            "getelementptr inbounds {}, ptr {}, i32 {index}",
            array.element, array.pointer
        ))
    }

    fn access(&mut self) {
        let array = if self.one_in(4) {
            let (element, count) = (self.any_type(), self.random.usize(1..6));
            self.local_array(&element, count)
        } else {
            self.pick(&self.arrays.clone())
        };
        if array.writable && !self.one_in(3) {
            let (pointer, value) = (self.element_pointer(&array), self.value(&array.element));
            self.line(format!("store {value}, ptr {pointer}"));
        }
        let pointer = self.element_pointer(&array);
        let value = self.emit(&array.element, format!("load {}, ptr {pointer}", array.element));
        self.keep(value);
    }

    pub fn call(&mut self) {
        let index = self.random.usize(..self.helpers.len());
        let helper = &self.helpers[index];
        let mut arguments = vec!["ptr %out".to_owned()];
        for parameter in &helper.parameters {
            let name = match parameter {
                Parameter::Value(ty, _) => self.value(ty).name,
                Parameter::Array { element, count, .. } => {
                    self.local_array(element, *count).pointer
                }
            };
            arguments.push(format!("{parameter} {name}"));
        }
        let call = format!("call {} @helper{index}({})", helper.result, commas(arguments));
        let result = self.emit(&helper.result, call);
        self.keep(result);
    }
}
