include!("../link_flags.rs");

fn main() {
    link_for_speed();
}
