//! Fuzzes the parser that `LLPTX_PARSER` names. One program serves all, since each links LLVM.

#![no_main]

use std::sync::LazyLock;

use llptx::fuzzing::{PARSERS, Property};

static CHOSEN: LazyLock<Property> = LazyLock::new(|| {
    let name = std::env::var("LLPTX_PARSER").expect("LLPTX_PARSER is set");
    PARSERS.iter().find(|(known, _)| *known == name).expect("the name of a parser").1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| CHOSEN(bytes));
