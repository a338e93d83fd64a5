//! Scripts in each format: reading them, playing them, and running the tools on them.

use std::ops::ControlFlow;

use cueline::talks::{self, Database};
use cueline::tools::{self, Exploring, MapFormat, ScriptFormat, TableFormat};
use cueline::{Changes, Diagnostic, Input, Project, Stage};

use crate::player::{Player, load};

/// The name of a script whose format is told by its words.
fn name(input: &[u8]) -> &'static str {
    let has = |word: &str| input.windows(word.len()).any(|it| it == word.as_bytes());
    match input {
        [b'{', ..] => "a.json",
        [b'(', ..] => "a.dialogue.ron",
        [b'<', ..] => "a.xml",
        [b'P', b'K', ..] => "a.cmpkg",
        _ if has("title:") => "a.yarn",
        _ if has("nodes:") => "a.yaml",
        _ if has("[nodes") => "a.toml",
        _ => "a.dlg",
    }
}

fn files(name: &str, input: &[u8]) -> Changes {
    Changes::new().write("cueline.toml", format!("scripts = [\"{name}\"]")).write(name, input)
}

fn play(name: &str, input: &[u8]) {
    Player::new(load(files(name, input)), input).exercise();
}

pub(crate) fn compact(input: &[u8]) {
    play("a.dlg", input);
}

pub(crate) fn yarn(input: &[u8]) {
    play("a.yarn", input);
}

pub(crate) fn canonical(input: &[u8]) {
    play(
        Some(name(input)).filter(|it| ["a.json", "a.toml"].contains(it)).unwrap_or("a.yaml"),
        input,
    );
}

pub(crate) fn talks(input: &[u8]) {
    play("a.dialogue.ron", input);
    _ = talks::import_save("save.ron", input);
    if let Ok(database) = Database::parse("a.dialogue.ron", input) {
        rewrite(&database);
    }
}

/// What the editor saves, it must read again and save the same way.
fn rewrite(database: &Database) {
    let text = database.to_string();
    assert_eq!(Database::parse("a.dialogue.ron", text.as_bytes()).unwrap().to_string(), text);
}

pub(crate) fn chatmapper(input: &[u8]) {
    let name = Some(name(input)).filter(|it| ["a.xml", "a.cmpkg"].contains(it)).unwrap_or("a.json");
    play(name, input);
    if let Ok((database, _)) = talks::from_chatmapper(name, input) {
        rewrite(&database);
    }
}

/// A script, then after each form feed an edit of it, which is reloaded in mid-play. Without any,
/// the edit cuts lines out.
pub(crate) fn playing(input: &[u8]) {
    let mut versions =
        Vec::from_iter(input.split(|byte| *byte == b'\x0c').take(3).map(<[u8]>::to_vec));
    if versions.len() == 1 {
        let lines = input.split_inclusive(|byte| *byte == b'\n').enumerate();
        let kept = lines.filter(|(index, _)| index % 7 != input.len() % 7);
        versions.push(kept.flat_map(|(_, line)| line).copied().collect());
    }
    let name = name(&versions[0]);
    let mut player = Player::new(load(files(name, &versions[0])), input);
    for version in versions.iter().cycle().skip(1).take(3) {
        player.play(1 + version.len() % 9);
        let save = player.save();
        _ = player.director.apply(Changes::new().write(name, version));
        player.play(3);
        player.director.input(Stage::MAIN, Input::Skip);
        player.play(1);
        player.director.restore(&save);
    }
    player.play(4);
}

pub(crate) fn tools(input: &[u8]) {
    let project = load(files(name(input), input));
    if project.diagnostics().iter().any(Diagnostic::is_error) {
        return;
    }
    tools::check(&project, &[]);
    cueline_presenters::check::references(&project, &Default::default());
    tools::word_counts(&project);
    tools::recording_scripts(&project, "en");
    for format in [MapFormat::Dot, MapFormat::Mermaid] {
        assert!(!tools::map(&project, format).contains(|c: char| c.is_control() && c != '\n'));
    }
    let tables = [TableFormat::Po, TableFormat::Csv]
        .map(|format| tools::update_tables(&project, "de", format, &[]).unwrap_or_default());
    let tagged = tools::tag(&project).unwrap_or_default();
    for draft in
        tables.iter().flatten().map(|it| &it.draft).chain(tagged.iter().map(|it| &it.draft))
    {
        project.clone().apply(Changes::new().write(&draft.path, &draft.bytes)).unwrap();
    }
    convert(&project, input.len());
    let mut options = Exploring::default();
    (options.budget, options.seeds) = (12, 2);
    _ = tools::explore(&project, &options, |_| ControlFlow::Continue(()));
}

/// What is converted without a loss must load.
fn convert(project: &Project, pick: usize) {
    use ScriptFormat::{Compact, Json, Toml, Yaml};
    let converted = tools::convert(project, [Compact, Json, Yaml, Toml][pick % 4]);
    for draft in converted.iter().filter(|it| it.is_lossless()).flat_map(|it| &it.drafts) {
        Project::new(Changes::new().write(&draft.path, &draft.bytes)).unwrap();
    }
}
