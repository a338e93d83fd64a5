//! Holds the runtime's folders to their order: each imports only those before it.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

/// The modules that `lib.rs` declares, in its order.
fn layers(source: &Path) -> Vec<String> {
    let lib = fs::read_to_string(source.join("lib.rs")).unwrap();
    let declared = |line: &str| {
        Some(line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';')?.to_owned())
    };
    lib.lines().filter_map(declared).collect()
}

/// Each path from the crate's root in `code` that does not start in one of the `allowed` layers.
/// `depth` is the number of modules from the root down to the file's own.
fn upward_paths(code: &str, depth: usize, allowed: &[String]) -> Vec<String> {
    let to_root = "super::".repeat(depth);
    // A module of tests is one level deeper than its file.
    let (own, tests) = code.split_once("#[cfg(test)]\nmod tests {").unwrap_or((code, ""));
    let lines = own.lines().map(|line| (line, to_root.clone()));
    let lines = lines.chain(tests.lines().map(|line| (line, format!("super::{to_root}"))));
    let mut upward = Vec::new();
    for (line, to_root) in lines.filter(|(line, _)| !line.trim_start().starts_with("//")) {
        for root in ["crate::", &to_root] {
            // What a macro's `$crate` names is used where the macro is.
            let starts = line.match_indices(root).filter(|(at, _)| !line[..*at].ends_with('$'));
            let paths = starts.map(|(at, _)| &line[at + root.len()..]);
            let is_allowed = |path: &&str| {
                let first = path.split(|c: char| !c.is_alphanumeric() && c != '_').next();
                allowed.iter().any(|layer| Some(layer.as_str()) == first)
            };
            upward.extend(paths.filter(|path| !is_allowed(path)).map(str::to_owned));
        }
    }
    upward
}

#[test]
fn each_layer_imports_only_those_beneath_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let layers = layers(&source);
    assert_eq!(layers, ["base", "model", "formats", "story", "project", "host", "play", "tools"]);
    let mut upward = Vec::new();
    for (index, layer) in layers.iter().enumerate() {
        for entry in WalkDir::new(source.join(layer)) {
            let file = entry.unwrap().into_path();
            if file.extension().is_some_and(|ending| ending == "rs") {
                let name = file.strip_prefix(&source).unwrap();
                let depth = name.components().count() - usize::from(name.ends_with("mod.rs"));
                let code = fs::read_to_string(&file).unwrap();
                let paths = upward_paths(&code, depth, &layers[..=index]);
                upward.extend(paths.iter().map(|path| format!("{}: {path}", name.display())));
            }
        }
    }
    assert!(upward.is_empty(), "these import from above their layer:\n{}", upward.join("\n"));
}

#[test]
fn an_upward_import_is_found_however_it_is_written() {
    let allowed = ["base".to_owned(), "model".to_owned()];
    let found = |code| upward_paths(code, 2, &allowed).len();
    assert_eq!(found("use crate::base::key::Key;\n/// [`Save`](crate::Save)\nuse super::Text;"), 0);
    for code in [
        "use crate::play::save::Save;",
        "use crate::{Save, base::key::Key};",
        "let save = crate::Save::default();",
        "use super::super::play::save::Save;",
    ] {
        assert_eq!(found(code), 1, "{code}");
    }
}
