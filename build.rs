//! Compiles the C shim. libpg_query itself is compiled by the `pg_query` crate.

fn main() {
    println!("cargo:rerun-if-changed=libpg_query/shim.c");
    cc::Build::new().file("libpg_query/shim.c").std("gnu11").compile("pg_parameterize_shim");
}
