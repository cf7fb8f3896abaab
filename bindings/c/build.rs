include!("../link_flags.rs");

fn main() {
    link_for_speed();
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libllptx.so");
    // A host that unloads the library would lose all that it has pooled.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
}
