//! The demo's tests. Those that need a display are ignored; `.ci/run` runs them under Xvfb.

mod story;
#[cfg(target_os = "linux")]
mod window;
#[cfg(target_os = "linux")]
mod x11;

fn data_folder() -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("dialogue-data")
}
