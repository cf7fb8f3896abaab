//! Single instructions: against the values in `instructions.txt`, and against exact arithmetic.

use std::cmp::Ordering;

use ptx_sim::{Device, Geometry, ModuleId};

/// Runs statements that compute `d` from the registers `a` and `b`.
struct Calculator {
    device: Device,
    module: ModuleId,
    out: u64,
}

impl Calculator {
    fn new(statements: &str) -> Self {
        let ptx = format!(
            ".entry k(.param .u64 out, .param .b64 x, .param .b64 y) {{
                .reg .b64 a, b, d; .reg .pred p, q;
                ld.param.b64 a, [x]; ld.param.b64 b, [y];
                {statements};
                ld.param.u64 a, [out]; st.global.b64 [a], d;
            }}"
        );
        let mut device = Device::new();
        let module = device.load(&ptx).unwrap_or_else(|error| panic!("{statements}: {error}"));
        Self { out: device.alloc(8), device, module }
    }

    fn run(&mut self, a: u64, b: u64) -> u64 {
        let parameters = [self.out, a, b].map(u64::to_le_bytes).concat();
        self.device.launch(self.module, "k", &Geometry::linear(1, 1), &parameters).unwrap();
        u64::from_le_bytes(self.device.read(self.out, 8).unwrap().try_into().unwrap())
    }
}

#[test]
fn give_the_tabulated_values() {
    let lines = include_str!("instructions.txt").lines();
    let mut wrong = Vec::new();
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (statements, expected) = line.split_once(" = ").unwrap();
        let found = format!("{:016x}", Calculator::new(statements).run(0, 0));
        if !found.ends_with(expected) {
            wrong.push(format!("{line}, not {found}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// The host's result to nearest, and which side of it the exact result lies on.
type Nearest = fn(f64, f64) -> (f64, f64);

#[test]
fn round_in_the_direction_asked_for() {
    let operations: [(&str, Nearest); 4] = [
        ("add.MODE.f64 d, a, b", |a, b| {
            let [large, small] = if a.abs() > b.abs() { [a, b] } else { [b, a] };
            (a + b, small - (a + b - large))
        }),
        ("mul.MODE.f64 d, a, b", |a, b| (a * b, a.mul_add(b, -(a * b)))),
        ("div.MODE.f64 d, a, b", |a, b| (a / b, (-a / b).mul_add(b, a) * b.signum())),
        ("abs.f64 a, a; sqrt.MODE.f64 d, a", |a, _| {
            let root = a.abs().sqrt();
            (root, root.mul_add(-root, a.abs()))
        }),
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for (text, nearest) in operations {
        let mut modes = ["rm", "rp", "rz"].map(|mode| Calculator::new(&text.replace("MODE", mode)));
        for _ in 0..2000 {
            // Short significands make exact results common.
            let [a, b] = [(); 2].map(|()| {
                let significand = random.i64(..) >> random.u32(..60) | 1;
                significand as f64 * 2f64.powi(random.i32(-70..70))
            });
            let (value, error) = nearest(a, b);
            let [down, up] = match error.partial_cmp(&0.0).unwrap() {
                Ordering::Less => [value.next_down(), value],
                Ordering::Equal => [value, value],
                Ordering::Greater => [value, value.next_up()],
            };
            let found =
                modes.each_mut().map(|mode| f64::from_bits(mode.run(a.to_bits(), b.to_bits())));
            assert_eq!(
                found,
                [down, up, if value < 0.0 { up } else { down }],
                "{text} on {a:e}, {b:e}"
            );
        }
    }
}

#[test]
fn halves_round_to_even_at_every_midpoint() {
    let mut widen = Calculator::new("cvt.f64.f16 d, a");
    let mut narrow = Calculator::new("cvt.rn.f16.f64 d, a");
    for bits in 0..0x7bff {
        let [low, high] = [bits, bits + 1].map(|bits| f64::from_bits(widen.run(bits, 0)));
        assert_eq!(high - low, 2f64.powi((bits as i32 >> 10).max(1) - 25));
        let middle = low.midpoint(high);
        let found =
            [middle.next_down(), middle, middle.next_up()].map(|it| narrow.run(it.to_bits(), 0));
        assert_eq!(found, [bits, bits + (bits & 1), bits + 1]);
    }
}
