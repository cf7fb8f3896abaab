//! What a JIT relies on: threads, specialisation, isolation and the cache.

use std::collections::BTreeMap;
use std::time::Duration;

use llptx::{Arch, Caching, Cancellation, Compiler, Constant, Input, Kind, Options, Output};
use ptx_sim::{Device, Geometry};

use crate::support::{COMPILER, ir_files};

crate::trials!(
    threads_get_the_bytes_of_a_lone_compile,
    a_small_stack_is_enough,
    constants_and_reflect_keys_reach_the_code,
    bad_specialisations_are_refused,
    launch_bounds_reach_the_ptx,
    a_worker_gives_the_same_results,
    limits_and_cancellation_are_errors,
    the_cache_tells_everything_apart,
);

const CONFIGURED: &str = r#"
    @scale = external addrspace(4) constant float
    @table = addrspace(4) externally_initialized global { i8, [2 x i32], double } zeroinitializer
    @counter = addrspace(1) global i32 0
    @key = private constant [5 x i8] c"TILE\00"
    declare i32 @__nvvm_reflect(ptr)
    define ptx_kernel void @k(ptr %out) {
      %scale = load float, ptr addrspace(4) @scale
      store float %scale, ptr %out
      %entry = load i32, ptr addrspace(4) getelementptr (i8, ptr addrspace(4) @table, i64 8)
      %tile = call i32 @__nvvm_reflect(ptr @key)
      %sum = add i32 %entry, %tile
      %second = getelementptr i32, ptr %out, i64 1
      store i32 %sum, ptr %second
      store i32 %sum, ptr addrspace(1) @counter
      ret void
    }"#;

const CALLER: &str = "declare i32 @answer()
    define ptx_kernel void @k(ptr %out) { %it = call i32 @answer()  store i32 %it, ptr %out  ret void }";

fn compile(ir: &str, options: &Options) -> Result<Output, llptx::Error> {
    COMPILER.compile(&[Input::new("test.ll", ir.as_bytes())], options)
}

fn answering(number: u32) -> Options {
    let ir = format!("define i32 @answer() {{ ret i32 {number} }}");
    Options::default().libraries([COMPILER.library(&Input::new("lib", ir.as_bytes())).unwrap()])
}

/// The two words that kernel `k` stores.
fn run(output: &Output) -> [u32; 2] {
    let mut device = Device::new();
    let (module, out) = (device.load(output.ptx()).unwrap(), device.alloc(8));
    device.launch(module, "k", &Geometry::linear(1, 1), &out.to_le_bytes()).unwrap();
    let bytes = device.read(out, 8).unwrap();
    [0, 4].map(|at| u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()))
}

fn threads_get_the_bytes_of_a_lone_compile() {
    let inputs: Vec<_> =
        ir_files("ptx-samples").iter().map(|it| Input::from_file(it).unwrap()).collect();
    let all = |compiler: &Compiler, thread: usize| -> Vec<String> {
        let arch: Arch = ["sm_80", "sm_90a", "sm_120"][thread % 3].parse().unwrap();
        let options =
            if thread < 4 { Options::new(arch) } else { Options::new(arch).fast_math().fma(false) };
        let json =
            |input| compiler.compile(std::slice::from_ref(input), &options).unwrap().to_json();
        inputs.iter().map(json).collect()
    };
    let alone: Vec<_> = (0..8).map(|thread| all(&Compiler::new(), thread)).collect();
    assert_ne!(alone[0], alone[6]);
    let shared = Compiler::new();
    std::thread::scope(|scope| {
        for (thread, expected) in alone.iter().enumerate() {
            let (all, shared) = (&all, &shared);
            scope.spawn(move || (0..3).for_each(|_| assert_eq!(&all(shared, thread), expected)));
        }
    });
}

fn a_small_stack_is_enough() {
    let nested = format!("{}i8{}", "[1 x ".repeat(500), "]".repeat(500));
    let ir = format!("@deep = addrspace(1) global {nested} zeroinitializer");
    let work = move || {
        let compiler = Compiler::new();
        let options = compiler.options(["--emit=fatbin"]).unwrap();
        compiler.compile(&[Input::new("deep", ir.as_bytes())], &options).unwrap().variables.len()
    };
    assert_eq!(
        std::thread::Builder::new().stack_size(32 << 10).spawn(work).unwrap().join().unwrap(),
        1
    );
}

fn constants_and_reflect_keys_reach_the_code() {
    let table: Constant = "-1, 7, 0x20, 2.5".parse().unwrap();
    let options = Options::default().constant("scale", 0.1).constant("table", table);
    let output = compile(CONFIGURED, &options.clone().reflect([("TILE".into(), 10)])).unwrap();
    assert_eq!(run(&output), [0.1f32.to_bits(), 42]);
    assert!(!output.ptx().contains("ld.const"), "{}", output.ptx());

    let raw = options.constant("scale", Constant::Bytes(vec![1, 2, 3, 4])).isolated(true);
    assert_eq!(run(&compile(CONFIGURED, &raw).unwrap()), [0x0403_0201, 32]);
}

fn bad_specialisations_are_refused() {
    let refusal = |word: &str| {
        let options = COMPILER.options(["--constant=scale=1", word]).unwrap();
        compile(CONFIGURED, &options).unwrap_err().to_string()
    };
    for (word, reason) in [
        ("--constant=absent=1", "no input has"),
        ("--constant=counter=1", "may write"),
        ("--constant=table=1,2,3", "more numbers"),
        ("--constant=table=1,2,3,4,5", "too many"),
        ("--constant=table=256,2,3,4", "does not fit"),
        ("--constant=table=-129,2,3,4", "does not fit"),
        ("--constant=table=1.5,2,3,4", "whole numbers"),
        ("--constant=table=bytes:00", "24 bytes, not 1"),
        ("--launch-bounds=other=64", "no kernel"),
        ("--launch-bounds=k=max_threads=64,required_threads=16x16", "requires 256"),
    ] {
        assert!(refusal(word).contains(reason), "{word}: {}", refusal(word));
    }
}

fn launch_bounds_reach_the_ptx() {
    let ir = "define ptx_kernel void @k(ptr %out) {
        %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
        %high = lshr i32 %thread, 6
        store i32 %high, ptr %out
        ret void }";
    let bounds = BTreeMap::from([("k".into(), "64,2".parse().unwrap())]);
    let output = compile(ir, &Options::default().launch_bounds(bounds)).unwrap();
    assert_eq!(output.kernels[0].launch_bounds.max_threads, Some([64, 1, 1]));
    assert!(output.ptx().contains(".minnctapersm 2"));
    // The optimiser saw the bound.
    assert!(!output.ptx().contains("%tid"), "{}", output.ptx());
}

fn a_worker_gives_the_same_results() {
    for number in [1, 2, 1] {
        let options = answering(number);
        let isolated = compile(CALLER, &options.clone().isolated(true)).unwrap();
        assert_eq!(run(&isolated)[0], number);
        assert_eq!(isolated.to_json(), compile(CALLER, &options).unwrap().to_json());
    }
    let errors =
        [false, true].map(|isolated| compile(CALLER, &Options::default().isolated(isolated)));
    let [here, there] = errors.map(|result| result.unwrap_err().diagnostics);
    assert_eq!(here, there);
}

fn limits_and_cancellation_are_errors() {
    let step = |at| format!("%v{} = call double @llvm.sin.f64(double %v{at})\n", at + 1);
    let body: String = (0..5000).map(step).collect();
    let slow = format!("define double @slow(double %v0) {{ {body} ret double %v5000 }}");
    let kind = |options: Options| compile(&slow, &options).unwrap_err().kind();
    assert_eq!(kind(Options::default().time_limit(Duration::from_millis(30))), Kind::Timeout);
    assert_eq!(kind(Options::default().memory_limit(40 << 20)), Kind::Memory);
    let cancellation = Cancellation::new();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            std::thread::sleep(Duration::from_millis(30));
            cancellation.cancel();
        });
        assert_eq!(kind(Options::default().cancellation(cancellation.clone())), Kind::Cancelled);
    });
    let roomy = answering(5).memory_limit(1 << 30).time_limit(Duration::from_secs(60));
    assert_eq!(run(&compile(CALLER, &roomy).unwrap())[0], 5);
}

fn the_cache_tells_everything_apart() {
    let compiler = Compiler::new();
    let get = |ir: &str, options: Options| {
        let output =
            compiler.compile(&[Input::new("k", ir.as_bytes())], &options.cache(Caching::Memory));
        output.map(|output| (output.cached, run(&output)[0])).unwrap()
    };
    assert_eq!(get(CALLER, answering(1)), (false, 1));
    assert_eq!(get(CALLER, answering(1).threads(3usize).isolated(true)), (true, 1));
    assert_eq!(get(CALLER, answering(2)), (false, 2));
    assert_eq!(get(CALLER, answering(2).ftz(true)), (false, 2));
    assert_eq!(get(&format!("{CALLER} "), answering(2)), (false, 2));
    for (scale, cached) in [(0.0f32, false), (-0.0, false), (0.0, true)] {
        let options = Options::default().constant("scale", scale);
        assert_eq!(get(CONFIGURED, options), (cached, scale.to_bits()));
    }
    // A limit that one entry fills pushes the others out.
    assert!(!get(CALLER, answering(3).cache_size(1000u64)).0);
    assert!(!get(CALLER, answering(1)).0);
}
