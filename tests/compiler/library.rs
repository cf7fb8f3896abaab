//! The Rust interface, and what a reused compiler must not remember.

use llptx::{Compiler, DebugInfo, Input, Kind, Options, Output};

use crate::support::{COMPILER, ir_files};

crate::trials!(
    describes_kernels_and_symbols,
    earlier_compiles_leave_no_trace,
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
