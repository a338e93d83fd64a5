//! What Cargo and the compiler say, as diagnostics. The demo's tests rebuild a real plugin.

use std::fs;

use cueline::{Diagnostic, Director, Severity};
use cueline_hotreload::LivePlugin;

use crate::support::news;

const MANIFEST: &str = "[package]\nname = \"rules\"\nedition = \"2024\"\n[workspace]\n";

#[test]
fn each_failed_build_is_told_at_its_place() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    fs::create_dir(folder.path().join("src")).unwrap();
    write("Cargo.toml", MANIFEST);
    write("src/lib.rs", "// é\r\npub fn price() -> u32 {\r\n    /* é */ \"three\"\r\n}\r\n");
    let (mut plugin, mut director) =
        (LivePlugin::from_crate(folder.path()).unwrap(), Director::default());
    let mut next = || -> Diagnostic {
        let [only] = news(&mut plugin, &mut director).try_into().unwrap();
        only
    };
    assert_eq!(next().severity, Severity::Note);

    let error = next();
    let file = error.file.replace('\\', "/");
    assert_eq!((error.severity, &*file), (Severity::Error, "src/lib.rs"));
    assert_eq!((error.line, error.column), (3, 13));
    assert_eq!(error.message, "mismatched types: expected `u32`, found `&str`");
    assert_eq!(error.excerpt.unwrap().marked, "\"three\"");

    write("src/lib.rs", "");
    assert!(next().message.contains("no `cueline::export_plugin!`"));

    write("Cargo.toml", "[package");
    let error = next();
    assert!(error.file.ends_with("Cargo.toml") && error.message.contains("not built"), "{error}");
}
