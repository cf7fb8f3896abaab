//! Random operations. Their operands are guarded, so that none is undefined or gives poison.

use super::builder::{Builder, Value};
use super::types::{I1, I32, Type, commas};

impl Builder<'_> {
    pub fn expression(&mut self) -> Value {
        let ty = self.any_type();
        let a = self.variable(&ty);
        match self.random.u32(..10) {
            0 => {
                let per_lane = self.random.bool();
                let condition =
                    if per_lane { self.variable(&ty.with(I1)) } else { self.condition() };
                let b = self.value(&ty);
                self.select(&condition, &a, &b.name)
            }
            _ if ty.is_aggregate() => {
                let index = self.random.usize(..ty.parts().len());
                if self.random.bool() { self.extract(&a, index) } else { self.insert(&a, index) }
            }
            1 => self.comparison(&a),
            2 | 3 if ty.lanes().is_some() => self.across_lanes(&a),
            _ if ty.is_float() => self.float(a),
            _ => self.integer(a),
        }
    }

    pub fn condition(&mut self) -> Value {
        let ty = self.any_type();
        let a = self.variable(if ty.is_aggregate() { &I32 } else { ty.scalar() });
        self.comparison(&a)
    }

    fn comparison(&mut self, a: &Value) -> Value {
        let (operation, predicates) = match a.ty.is_float() {
            true => ("fcmp", "oeq one olt ole ogt oge ord uno ueq une ult ule ugt uge"),
            false => ("icmp", "eq ne ult ule ugt uge slt sle sgt sge"),
        };
        let (predicate, b) = (self.word(predicates), self.value(&a.ty));
        self.binary(&format!("{operation} {predicate}"), a, &b.name)
    }

    fn word(&mut self, words: &'static str) -> &'static str {
        self.pick(&words.split(' ').collect::<Vec<_>>())
    }

    fn integer(&mut self, a: Value) -> Value {
        let (ty, bits) = (a.ty.clone(), a.ty.bits());
        let b = self.value(&ty);
        match self.random.u32(..16) {
            0 | 1 if bits > 1 => {
                let (shift, amount) =
                    (self.word("shl lshr ashr"), self.binary("urem", &b, &ty.splat(bits)));
                self.binary(shift, &a, &amount.name)
            }
            2 if bits > 1 => {
                // Neither 0 nor -1 may divide.
                let next = self.binary("add", &b, &ty.splat(1));
                let safe = self.binary("icmp ugt", &next, &ty.splat(1));
                let (division, divisor) =
                    (self.word("udiv sdiv urem srem"), self.select(&safe, &b, &ty.splat(1)));
                self.binary(division, &a, &divisor.name)
            }
            3 | 4 => {
                let name = self.word("smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat");
                self.intrinsic(&ty, name, &[a, b])
            }
            5 => {
                let name = if bits.is_multiple_of(16) && self.one_in(3) {
                    "bswap"
                } else {
                    self.word("ctpop bitreverse")
                };
                self.intrinsic(&ty, name, &[a])
            }
            6 => {
                let (name, never_poison) =
                    (self.word("ctlz cttz abs"), Value { ty: I1, name: "false".into() });
                self.intrinsic(&ty, name, &[a, never_poison])
            }
            7 => {
                let (name, amount) = (self.word("fshl fshr"), self.value(&ty));
                self.intrinsic(&ty, name, &[a, b, amount])
            }
            8 => {
                let name = self.word("sadd uadd ssub usub smul umul").to_owned() + ".with.overflow";
                self.intrinsic(&Type::Struct(vec![ty.clone(), ty.with(I1)]), &name, &[a, b])
            }
            _ => {
                let operation = self.word("add add sub mul and or xor");
                self.binary(operation, &a, &b.name)
            }
        }
    }

    fn float(&mut self, a: Value) -> Value {
        let (ty, b) = (a.ty.clone(), self.value(&a.ty));
        match self.random.u32(..12) {
            0 => self.emit(&ty, format!("fneg {a}")),
            1 | 2 => {
                let name = self.word("fabs sqrt floor ceil trunc rint round roundeven");
                self.intrinsic(&ty, name, &[a])
            }
            3 => {
                let (name, b) = (self.word("minimum maximum copysign"), self.without_nan(&b));
                self.intrinsic(&ty, name, &[a, b])
            }
            // The host may round a half-precision `fma` twice.
            4 if ty.bits() > 16 => {
                let c = self.value(&ty);
                self.intrinsic(&ty, "fma", &[a, b, c])
            }
            _ => {
                let operation = self.word("fadd fadd fsub fsub fmul fmul fdiv frem");
                self.binary(operation, &a, &b.name)
            }
        }
    }

    fn across_lanes(&mut self, a: &Value) -> Value {
        let (ty, scalar, lanes) = (&a.ty, a.ty.scalar(), a.ty.parts().len());
        match self.random.u32(..6) {
            0 => {
                let index = self.index(lanes);
                self.emit(scalar, format!("extractelement {a}, {index}"))
            }
            1 => {
                let (index, lane) = (self.index(lanes), self.value(scalar));
                self.emit(ty, format!("insertelement {a}, {lane}, {index}"))
            }
            2 if !ty.is_float() => {
                let name = "vector.reduce.".to_owned() + self.word("add mul and or xor smin umax");
                self.intrinsic(scalar, &name, std::slice::from_ref(a))
            }
            3 if !ty.is_float() && lanes as u32 * ty.bits() <= 128 => {
                self.convert("bitcast", a, &Type::Int(lanes as u32 * ty.bits()))
            }
            _ => {
                let b = self.value(ty);
                let mask =
                    commas((0..lanes).map(|_| format!("i32 {}", self.random.usize(..2 * lanes))));
                self.emit(ty, format!("shufflevector {a}, {b}, <{lanes} x i32> <{mask}>"))
            }
        }
    }
}
