//! Gives the shared library the name under which the Makefile installs it.

fn main() {
    let flag = match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("linux") => "-soname,libpg_parameterize.so.0",
        Ok("macos") => "-install_name,@rpath/libpg_parameterize.0.dylib",
        _ => return,
    };
    println!("cargo:rustc-cdylib-link-arg=-Wl,{flag}");
}
