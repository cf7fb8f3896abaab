fn main() {
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libnvvm.so.4");
}
