//! Host code for corpus programs. Mostly it checks the layouts of the matrix instructions, on
//! which the compilers would agree even if the simulator had them wrong.

use std::f64::consts::TAU;

use anyhow::Result;

use super::{Data, Reference, dot, product, product_by_rows};

pub fn reference(launch: &str) -> Option<Reference> {
    Some(match launch {
        "cuda/cub_radix_sort" => |data| {
            let mut words = data.input("words");
            words.sort_by(f64::total_cmp);
            data.expect("sorted_words", 0.0, words)
        },
        "cuda/cutlass_gemm" => |data| {
            let sums = product_by_rows(&data.input("a"), &data.input("b"), 128);
            data.expect("c", 1e-3, sums.into_iter().map(|sum| sum.max(0.0)))
        },
        "cuda/hopper_cluster_tma-gemm" => {
            |data| data.expect("c", 1e-5, product_by_rows(&data.input("a"), &data.input("b"), 192))
        }
        "cuda/reduce_scan" => |data| {
            let sums = data
                .input("numbers")
                .into_iter()
                .scan(0.0, |sum, x| Some(std::mem::replace(sum, *sum + x)));
            data.expect("sums", 0.0, sums)?;
            data.expect("dot", 1e-12, [dot(&data.input("a"), &data.input("b"))])
        },
        "cuda/wmma_gemm" => |data| {
            data.expect(
                "c_f16",
                1e-5,
                product_by_rows(&data.input("a_f16"), &data.input("b_f16"), 64),
            )?;
            data.expect("c_i8", 0.0, product_by_rows(&data.input("a_i8"), &data.input("b_i8"), 64))
        },
        "rust/fir_iterators" => fir,
        "triton/attention" => attention,
        "triton/matmul_sm80" | "triton/matmul_sm90" => {
            |data| data.expect("c", 4e-3, product(&data.input("a"), &data.input("b"), 128))
        }
        _ => return None,
    })
}

fn fir(data: &Data) -> Result<()> {
    let tap = |k: f64| {
        let x = (k - 12.0) * 0.7;
        (0.5 - 0.5 * (TAU * k / 24.0).cos()) * if x == 0.0 { 1.0 } else { x.sin() / x }
    };
    let (taps, signal) = (Vec::from_iter((0..24).map(f64::from).map(tap)), data.input("signal"));
    let results = data.input("starts").into_iter().map(|start| {
        let window = &signal[start as usize..][..24];
        let jump = window.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f64::max);
        let sum = dot(window, &taps);
        sum.abs().powf(0.3).copysign(sum) * (-jump).exp()
    });
    data.expect("out", 1e-4, results)
}

fn attention(data: &Data) -> Result<()> {
    let [q, k, v] = ["q", "k", "v"].map(|name| data.input(name));
    let rows = q.chunks(64).zip((64..).step_by(64)).flat_map(|(query, seen)| {
        let scores = product_by_rows(query, &k[..seen], 64);
        let weights: Vec<f64> = scores.iter().map(|score| (score * 0.18).exp2()).collect();
        let mass: f64 = weights.iter().sum();
        product(&weights, &v[..seen], 64).into_iter().map(move |sum| sum / mass)
    });
    data.expect("out", 2e-3, rows)
}
