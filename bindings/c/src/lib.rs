//! The C interface. The comments on what is public here become those of the header, which opens
//! with the contract that every function relies on. `cbindgen.toml` has its text.

mod arguments;
mod error;
mod group;
mod owned;
mod relay;
mod settings;
mod statement;
mod text;

#[cfg(test)]
#[test]
fn the_header_is_up_to_date() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs"));
    let mut header = Vec::new();
    builder.generate().unwrap().write(&mut header);
    let path = folder.join("include/pg_parameterize.h");
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        std::fs::write(&path, &header).unwrap();
    }
    let is_fresh = std::fs::read(path).unwrap() == header;
    assert!(is_fresh, "run UPDATE_GENERATED=1 cargo test -p pg_parameterize_c");
}
