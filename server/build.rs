//! Compiles the islands to WASM for the executable to embed, so that `cargo build` is the whole build.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=../app/islands");
    println!("cargo::rerun-if-changed=../Cargo.lock");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let libraries = target_libraries()?;
    if !libraries.is_dir() {
        println!("cargo::warning=this toolchain lacks {TARGET}, so pages will work through plain forms alone");
        // A missing path makes cargo ask again, so adding the target later takes effect.
        println!("cargo::rerun-if-changed={}", libraries.display());
        fs::write(out.join("islands.js"), "")?;
        fs::write(out.join("islands_bg.wasm"), "")?;
        return Ok(());
    }
    // OUT_DIR is <target>/<profile>/build/<package>/out. One folder for all profiles saves building thrice.
    let folder = out.ancestors().nth(4).context("OUT_DIR is not inside a target folder")?.join("wasm");
    Bindgen::new()
        .input_path(compile_islands(&folder)?)
        .out_name("islands")
        .web(true)?
        .omit_default_module_path(false)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(out)
}

fn target_libraries() -> Result<PathBuf> {
    let printed = Command::new(env::var("RUSTC")?).args(["--print", "target-libdir", "--target", TARGET]).output()?;
    Ok(String::from_utf8(printed.stdout)?.trim().into())
}

fn compile_islands(folder: &Path) -> Result<PathBuf> {
    let status = Command::new(env::var("CARGO")?)
        .args(["rustc", "--package", "blindpair-islands", "--features", "hydrate", "--crate-type", "cdylib"])
        .args(["--profile", "islands", "--target", TARGET])
        .env("CARGO_TARGET_DIR", folder)
        .env("CARGO_BUILD_BUILD_DIR", folder)
        // The outer build's flags and clippy's wrapper are meant for the server.
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .env_remove("RUSTFLAGS")
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    ensure!(status.success(), "the islands did not compile");
    Ok(folder.join(TARGET).join("islands/blindpair_islands.wasm"))
}
