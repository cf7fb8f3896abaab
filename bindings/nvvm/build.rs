include!("../link_flags.rs");

fn main() {
    link_for_speed();
    // `rustc-cdylib-link-arg` would give the Python extension this name too.
    println!("cargo::rustc-link-arg=-Wl,-soname,libnvvm.so.4");
    // A host that unloads the library would lose all that it has pooled.
    println!("cargo::rustc-link-arg=-Wl,-z,nodelete");
}
