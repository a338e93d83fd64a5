//! Builds the player for browsers with the user's own Rust, and keeps it in their cache folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value as Json;
use xxhash_rust::xxh3::xxh3_64;

use super::page;
use super::player_source::PlayerSource;
use crate::exit::{Exit, note};
use crate::progress;
use crate::workspace::{has_ending, read_file, write_atomically};

const TARGET: &str = "wasm32-unknown-unknown";
const NAME: &str = "cueline-web-player";

const MAIN: &str = "fn main() {\n    cueline_player::play_in_page();\n}\n";

/// miniquad's imports come from its loader, and the default stack is an eighth of a desktop's. A
/// build script says so, since flags in the user's environment would replace those of a config file.
const BUILD_SCRIPT: &str = r#"fn main() {
    println!("cargo::rustc-link-arg=--allow-undefined");
    println!("cargo::rustc-link-arg=-zstack-size=8388608");
}
"#;

const PROFILES: &str = r#"
[profile.dev]
debug = false
strip = true

[profile.release]
opt-level = "s"
lto = true
strip = true
"#;

/// The part of a page that is the same for every story. It is kept for as long as `cueline`, whose
/// bytes are `program`, stays the same.
pub(super) fn kept_or_built(program: &[u8], is_debug: bool) -> Result<Vec<u8>, Exit> {
    let base = directories::BaseDirs::new()
        .ok_or_else(|| Exit::Failed("there is no home folder to keep the web player in".into()))?;
    let folder = base.cache_dir().join("cueline").join("web-player");
    let (own, profile) =
        (format!("{:016x}", xxh3_64(program)), if is_debug { "dev" } else { "release" });
    let kept = folder.join(format!("{own}-{profile}.html"));
    if let Ok(player) = fs::read(&kept) {
        return Ok(player);
    }

    check_toolchain()?;
    note(format_args!(
        "building the web player, which takes some minutes; it is kept in {}",
        folder.display()
    ));
    let source = folder.join("source");
    write_crate(&source)?;
    let wasm = read_file(&build(&source, profile)?)?;
    let loader = String::from_utf8_lossy(&read_file(&find_loader(&source)?)?).into_owned();
    let player = progress::during("compressing", || page::player(&loader, &wasm))?;
    write_atomically(&kept, &player)?;

    let all = folder.read_dir().into_iter().flatten().flatten();
    let others = all.filter(|it| !it.file_name().to_string_lossy().starts_with(&own));
    for earlier in others.map(|it| it.path()).filter(|it| has_ending(it, "html")) {
        // One that stays only takes up room.
        let _ = fs::remove_file(earlier);
    }
    Ok(player)
}

/// Says exactly what to install, unless Rust can build for browsers.
fn check_toolchain() -> Result<(), Exit> {
    let ask = |program, arguments: &[&str]| {
        let output = Command::new(program).args(arguments).output().ok();
        output
            .filter(|it| it.status.success())
            .map(|it| String::from_utf8_lossy(&it.stdout).trim().to_owned())
    };
    let add = format!("run `rustup target add {TARGET}`");
    let library = ask("cargo", &["--version"])
        .and(ask("rustc", &["--print", "target-libdir", "--target", TARGET]));
    let fault = match library {
        Some(library) if Path::new(&library).is_dir() => return Ok(()),
        Some(_) => format!("Rust's target for browsers: {add}"),
        None => {
            let version = env!("CARGO_PKG_RUST_VERSION");
            format!("Rust {version} or later: install it from https://rustup.rs, then {add}")
        }
    };
    Err(Exit::Failed(format!("the web player is built once, and that needs {fault}")))
}

/// Writes a crate whose program is the player.
fn write_crate(folder: &Path) -> Result<(), Exit> {
    let source = PlayerSource::find().ok_or_else(|| {
        Exit::Failed(format!(
            "the web player is built from the source of this cueline, which is no longer in {}; install cueline-cli again with `cargo install --force`",
            cueline_player::SOURCE_FOLDER
        ))
    })?;
    let manifest = format!(
        "[package]\nname = \"{NAME}\"\nedition = \"2024\"\n\n[workspace]\n\n\
         [dependencies]\ncueline-player = {}\n{PROFILES}",
        source.dependency()
    );
    let lock = source.lock_file().map(|file| read_file(&file)).transpose()?;
    let files =
        [("Cargo.toml", manifest.as_str()), ("build.rs", BUILD_SCRIPT), ("src/main.rs", MAIN)];
    let files = files.map(|(name, text)| (name, text.as_bytes()));
    fs::create_dir_all(folder.join("src"))
        .map_err(|error| Exit::Write(folder.display().to_string(), error))?;
    for (name, content) in files.into_iter().chain(lock.as_deref().map(|it| ("Cargo.lock", it))) {
        // Cargo builds again whatever has been written since its last build.
        if fs::read(folder.join(name)).ok().as_deref() != Some(content) {
            write_atomically(&folder.join(name), content)?;
        }
    }
    Ok(())
}

/// Runs Cargo with its progress on standard error, and returns each JSON value of its output.
fn cargo(folder: &Path, arguments: &[&str]) -> Result<Vec<Json>, Exit> {
    let output =
        Command::new("cargo").args(arguments).current_dir(folder).stderr(Stdio::inherit()).output();
    match output {
        Ok(output) if output.status.success() => {
            let rows = output.stdout.split(|byte| *byte == b'\n');
            Ok(rows.filter_map(|row| serde_json::from_slice(row).ok()).collect())
        }
        Ok(_) => {
            Err(Exit::Failed("the web player could not be built; Cargo says why above".into()))
        }
        Err(error) => Err(Exit::Failed(format!("Cargo could not be run: {error}"))),
    }
}

/// Returns the path of the wasm.
fn build(folder: &Path, profile: &str) -> Result<PathBuf, Exit> {
    let format = "--message-format=json-render-diagnostics";
    let messages = cargo(folder, &["build", "--target", TARGET, "--profile", profile, format])?;
    let built = messages.iter().rev().find_map(|message| message["executable"].as_str());
    built.map(PathBuf::from).ok_or_else(|| Exit::Failed("Cargo has built no web player".into()))
}

/// The path of `gl.js`, which has to be that of the very miniquad which is in the wasm.
fn find_loader(folder: &Path) -> Result<PathBuf, Exit> {
    let metadata = cargo(folder, &["metadata", "--format-version=1", "--filter-platform", TARGET])?;
    let mut packages = metadata.iter().filter_map(|it| it["packages"].as_array()).flatten();
    let manifest =
        packages.find(|it| it["name"] == "miniquad").and_then(|it| it["manifest_path"].as_str());
    let manifest = manifest.ok_or_else(|| Exit::Failed("the web player has no miniquad".into()))?;
    Ok(Path::new(manifest).with_file_name("js").join("gl.js"))
}
