//! Keeps the library mapped after the JVM unloads it with its class loader: its helper threads and
//! thread-local destructors live on. macOS does so unasked, and the loader sees to Windows.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
    }
}
