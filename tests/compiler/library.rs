//! The Rust interface, and what a reused compiler must not remember.

use llptx::{Compiler, DebugInfo, Input, Kind, Options, Output};

use crate::support::{COMPILER, ir_files};

crate::trials!(
    describes_kernels_and_symbols,
    earlier_compiles_leave_no_trace,
    parts_give_the_same_program_on_any_number_of_threads,
    recovers_from_a_fatal_error
);

fn compile(compiler: &Compiler, ir: &str, options: &Options) -> Result<Output, llptx::Error> {
    compiler.compile(&[Input::new("test.ll", ir.as_bytes())], options)
}

fn describes_kernels_and_symbols() {
    let ir = r#"@tile = internal addrspace(3) global [5 x double] undef
        @"my.table" = addrspace(4) global [3 x i16] zeroinitializer
        declare void @"later.on"()
        define ptx_kernel void @"a.b"(i8 %flag, ptr %p, i24 %odd, ptr byval({ i16, double }) %pair) "nvvm.maxntid"="64,2" {
          store volatile i8 %flag, ptr addrspace(3) @tile
          call void @"later.on"()
          ret void
        }"#;
    let output = compile(&COMPILER, ir, &Options::default().relocatable(true)).unwrap();
    let kernel = &output.kernels[0];
    assert_eq!((&*kernel.symbol.ir_name, &*kernel.symbol.ptx_name), ("a.b", "a_$_b"));
    let places: Vec<_> =
        kernel.parameters.iter().map(|place| (place.offset, place.size, place.alignment)).collect();
    assert_eq!(places, [(0, 1, 1), (8, 8, 8), (16, 4, 4), (24, 16, 8)]);
    assert_eq!(
        (kernel.static_shared_bytes, kernel.launch_bounds.max_threads),
        (40, Some([64, 2, 1]))
    );
    let table = &output.variables[0];
    assert_eq!((&*table.symbol.ptx_name, &*table.space, table.size), ("my_$_table", "const", 6));
    assert_eq!(output.undefined[0].ptx_name, "later_$_on");
}

fn earlier_compiles_leave_no_trace() {
    let samples =
        ir_files("ptx-samples").into_iter().map(|file| std::fs::read_to_string(file).unwrap());
    let cases =
        ir_files("tests/cases").into_iter().map(|file| std::fs::read_to_string(file).unwrap());
    let modules: Vec<_> = samples
        .chain(cases.flat_map(|file| file.split("\n; ---\n").map(String::from).collect::<Vec<_>>()))
        .collect();
    let options =
        Options::new("sm_80".parse().unwrap()).debug_info(DebugInfo::Lines).relocatable(true);
    let outcome = |compiler: &Compiler, ir: &String| {
        compile(compiler, ir, &options)
            .map(|output| output.ptx().to_owned())
            .map_err(|error| error.to_string())
    };
    let reused = Compiler::new();
    for ir in modules.iter().chain(modules.iter().rev()) {
        assert_eq!(outcome(&reused, ir), outcome(&Compiler::new(), ir));
    }
}

fn recovers_from_a_fatal_error() {
    let ir = "define ptx_kernel void @run() { %elected = call { i32, i1 } @llvm.nvvm.elect.sync(i32 -1) ret void }";
    let compiler = Compiler::new();
    for _ in 0..2 {
        let error = compile(&compiler, ir, &Options::default()).unwrap_err();
        assert_eq!(
            (error.kind(), error.diagnostics[0].location.as_ref().unwrap().column),
            (Kind::Unsupported, 33)
        );
        assert!(
            compile(&compiler, ir, &Options::new("sm_90".parse().unwrap()))
                .unwrap()
                .ptx()
                .contains("elect.sync")
        );
    }
}

fn parts_give_the_same_program_on_any_number_of_threads() {
    // Twelve kernels share a counter, a table, an array and a helper. Each is long enough for a part.
    let kernel = |n: usize| {
        let step = |i: usize| format!("%x{} = call i32 @mix(i32 %x{i}, i32 {n})\n", i + 1);
        format!(
            "define ptx_kernel void @k.{n}(ptr %out) {{
               %x0 = atomicrmw add ptr @counter, i32 1 monotonic
               {}
               %real = sitofp i32 %x150 to double
               %sine = call double @llvm.sin.f64(double %real)
               store volatile double %sine, ptr addrspace(3) @tile
               %at = getelementptr i32, ptr %out, i32 {n}
               store i32 %x150, ptr %at
               ret void
             }}\n",
            (0..150).map(step).collect::<String>()
        )
    };
    let ir = "@counter = internal global i32 100
        @steps = internal constant [2 x i32] [i32 0, i32 1]
        @tile = internal addrspace(3) global [4 x double] undef
        define internal i32 @mix(i32 %x, i32 %n) noinline {
          %odd = and i32 %n, 1
          %at = getelementptr i32, ptr @steps, i32 %odd
          %step = load i32, ptr %at
          %y = add i32 %x, %step
          ret i32 %y
        }\n"
    .to_owned()
        + &(0..12).map(kernel).collect::<String>();
    let [one, four] = [1usize, 4].map(|threads| {
        compile(&COMPILER, &ir, &Options::default().threads(threads).verify(llptx::Verify::On))
            .unwrap()
    });
    assert_eq!(one.ptx(), four.ptx());
    assert!(
        four.phases.iter().any(|phase| phase.name == "parts")
            && four.phases.iter().all(|phase| phase.name != "emit")
    );
    assert_eq!(
        Vec::from_iter(four.kernels.iter().map(|kernel| kernel.symbol.ir_name.clone())),
        Vec::from_iter((0..12).map(|n| format!("k.{n}")))
    );
    let expected: Vec<_> = (0..12).map(|n| 100 + n + n % 2 * 150).collect();
    let steps: String =
        (0..12).map(|n| format!("{{ kernel = 'k_$_{n}', args = ['out'] }},")).collect();
    let launch =
        format!("buffers.out = {{ type = 'i32', expect = {expected:?} }}\nlaunch = [{steps}]");
    launch.parse::<ptx_sim::launch::Launch>().unwrap().run(four.ptx()).unwrap();

    let error = compile(
        &COMPILER,
        &(ir.replacen("@llvm.sin.f64", "@missing", 1) + "declare double @missing(double)"),
        &Options::default(),
    )
    .unwrap_err();
    assert!(error.to_string().contains("in kernel `k.0`"), "{error}");
}
