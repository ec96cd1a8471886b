//! Writes `pigiron.h` beside the library, for `scripts/check-signatures` to compare with Java's.

use std::{env, error::Error, path::PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rerun-if-changed=cbindgen.toml");
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    let library_dir = out_dir
        .ancestors()
        .find(|directory| directory.ends_with("build"))
        .and_then(|build| build.parent())
        .ok_or("OUT_DIR is not under Cargo's build directory")?;
    let header = cbindgen::Builder::new()
        .with_config(cbindgen::Config::from_file("cbindgen.toml")?)
        .with_src("src/lib.rs")
        .generate();
    match header {
        Ok(header) => _ = header.write_to_file(library_dir.join("pigiron.h")),
        // The compiler runs next, and explains a syntax error better.
        Err(cbindgen::Error::ParseSyntaxError { .. }) => {}
        Err(error) => return Err(error.into()),
    }
    Ok(())
}
