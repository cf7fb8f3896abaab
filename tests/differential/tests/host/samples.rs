//! Host code for the samples, with the arguments of `tests/launches/samples/`.

use anyhow::{Result, ensure};

use super::{Data, Reference};

pub fn reference(launch: &str) -> Option<Reference> {
    Some(match launch {
        "brighten" => {
            |data| data.expect("pixels", 1e-7, data.input("pixels").chunks(4).flat_map(brighten))
        }
        "gcd" => |data| {
            let divisor = |x: f64| {
                (1..=5040).rev().map(f64::from).find(|d| x % d == 0.0 && 5040.0 % d == 0.0)
            };
            data.expect("data", 0.0, data.input("data").into_iter().filter_map(divisor))
        },
        "half_add" => {
            |data| data.expect("a", 5e-4, scaled_sum(1.0, data.input("a"), data.input("b")))
        }
        "hello" => hello,
        "histogram" => |data| {
            let mut bins = [0.0; 256];
            data.input("bytes").iter().for_each(|&byte| bins[byte as usize] += 1.0);
            data.expect("bins", 0.0, bins)
        },
        "polynomial" => |data| {
            map(data, "data", "data", 1e-13, |x| 1.5 * x.powi(3) - 4.0 * x * x + 0.25 * x + 7.0)
        },
        "reverse" => |data| {
            data.expect(
                "data",
                0.0,
                data.input("data").chunks(256).flat_map(|part| part.iter().rev()).copied(),
            )
        },
        "saxpy" => |data| data.expect("y", 2e-7, scaled_sum(2.5, data.input("x"), data.input("y"))),
        "sigmoid" => |data| map(data, "in", "out", 2e-7, |x| 1.0 / (1.0 + (-x).exp())),
        "warp_sum" => |data| {
            data.expect(
                "data",
                0.0,
                data.input("data").chunks(32).flat_map(|warp| [warp.iter().sum(); 32]),
            )
        },
        "wide_product" => {
            |data| map(data, "factors", "out", 0.0, |x| (x as u128 * 0xfedc_ba98_7654_3211) as f64)
        }
        _ => return None,
    })
}

fn map(data: &Data, from: &str, to: &str, tolerance: f64, function: fn(f64) -> f64) -> Result<()> {
    data.expect(to, tolerance, data.input(from).into_iter().map(function))
}

fn scaled_sum(scale: f64, x: Vec<f64>, y: Vec<f64>) -> impl Iterator<Item = f64> {
    x.into_iter().zip(y).map(move |(x, y)| scale * x + y)
}

fn brighten(pixel: &[f64]) -> [f64; 4] {
    let [red, green, blue] = [0, 1, 2].map(|channel| pixel[channel] * 1.25 + 0.125);
    [red, green, blue, pixel[3]]
}

fn hello(data: &Data) -> Result<()> {
    let printed = &data.outcome.calls[0].printed;
    ensure!(
        *printed == [0, 1, 2].map(|thread| format!("hello from thread {thread}\n")).concat(),
        "it prints {printed:?}"
    );
    Ok(())
}
