//! The files of a new project.

use std::path::Path;

use super::rewrite::Draft;

const DIALOGUE: [(&str, &str); 3] = [
    (crate::project::Manifest::FILE, include_str!("manifest.toml.in")),
    ("scripts/gate.dlg", include_str!("gate.dlg.in")),
    ("theme.toml", include_str!("theme.toml.in")),
];

/// A project that plays at once: a manifest, a script and a theme.
pub fn new_project() -> Vec<Draft> {
    DIALOGUE.iter().map(|(path, text)| Draft::new(*path, *text)).collect()
}

/// A short visual novel, with backdrops, figures and music.
pub fn new_novel() -> Vec<Draft> {
    macro_rules! files {
        ($($path:expr),* $(,)?) => {
            [$(($path, &include_bytes!(concat!("novel/", $path))[..])),*]
        };
    }
    macro_rules! figure {
        ($name:literal: $($picture:literal),*) => {
            files![$(concat!("figures/", $name, "/", $picture, ".png")),*]
        };
        ($name:literal) => {
            figure!($name: "body", "face", "face_glad", "face_surprised", "face_worried", "mouth",
                "mouth_open", "mouth_glad", "mouth_glad_open", "mouth_surprised",
                "mouth_surprised_open", "mouth_worried", "mouth_worried_open")
        };
    }
    let texts = [
        (crate::project::Manifest::FILE, &include_bytes!("novel/manifest.toml.in")[..]),
        ("scripts/lighthouse.dlg", include_bytes!("novel/lighthouse.dlg.in")),
        ("theme.toml", include_bytes!("novel/theme.toml.in")),
    ];
    let media = files![
        "ambience/waves.ogg",
        "backdrops/lamp_room.jpg",
        "backdrops/morning.jpg",
        "backdrops/shore.jpg",
        "fonts/NotoSerif-Bold.ttf",
        "fonts/NotoSerif-Italic.ttf",
        "fonts/NotoSerif-Regular.ttf",
        "fonts/OFL.txt",
        "music/dusk.ogg",
        "music/lamp.ogg",
    ];
    let all = texts.into_iter().chain(media).chain(figure!("maren")).chain(figure!("teo"));
    all.map(|(path, bytes)| Draft::new(path, bytes)).collect()
}

/// A small macroquad game, with such a project in its folder `dialogue`.
///
/// It depends on this version of Cueline, from the registry or else from the `checkout` of its source.
pub fn new_game(name: &str, checkout: Option<&Path>) -> Vec<Draft> {
    let name = package_name(name);
    let from = |folder: &str| match checkout {
        Some(root) => {
            format!("path = {}", toml::Value::from(root.join(folder).to_string_lossy().as_ref()))
        }
        None => format!("version = \"{}\"", env!("CARGO_PKG_VERSION")),
    };
    let manifest = include_str!("cargo.toml.in")
        .replace("@NAME@", &name)
        .replace("@RUNTIME@", &from("runtime"))
        .replace("@PRESENTERS@", &from("presenters"));
    let game = [
        Draft::new("Cargo.toml", manifest),
        Draft::new("src/main.rs", include_str!("main.rs.in").replace("@NAME@", &name)),
        Draft::new(".gitignore", "/target\n"),
    ];
    let dialogue =
        new_project().into_iter().map(|it| Draft::new(format!("dialogue/{}", it.path), it.bytes));
    game.into_iter().chain(dialogue).collect()
}

/// A name that Cargo accepts, and that none of the game's dependencies has.
fn package_name(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    let is_taken = ["cueline", "macroquad", "build", "deps", "examples", "incremental"]
        .contains(&name.as_str());
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) && !is_taken {
        name
    } else {
        format!("game-{name}").trim_end_matches('-').to_owned()
    }
}
