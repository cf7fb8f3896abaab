// Included by each binding's build script.

/// Links as the `llptx` crate's build advises, if this build has that crate.
fn link_for_speed() {
    for flag in std::env::var("DEP_LLPTX_LINK_FLAGS").unwrap_or_default().split_terminator('\t') {
        println!("cargo::rustc-cdylib-link-arg={flag}");
    }
}
