//! What is read beside scripts.

use cueline::tools::{self, TableFormat};
use cueline::{Changes, Expression, Plan, Project, Save, Value};

use crate::STORY;
use crate::player::{Player, load};

fn story() -> Changes {
    Changes::new().write("lock.dlg", STORY)
}

thread_local! {
    static PROJECT: Project = Project::new(story()).unwrap();
}

fn player(input: &[u8]) -> Player {
    Player::new(PROJECT.with(Project::clone), input)
}

pub(crate) fn expressions(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    if let Ok(expression) = text.parse::<Expression>() {
        _ = expression.evaluate(|name| Some(Value::from_word(name)));
        _ = player(input).director.variables(&mut ()).evaluate(&expression);
    }
    let yarn = format!("title: Start\n---\n<<declare $n = 2>>\n{{{text}}}\n===\n");
    Player::new(load(Changes::new().write("a.yarn", yarn)), input).play(2);
}

pub(crate) fn plans(input: &[u8]) {
    let outcome = Plan::parse("a.testplan", input)
        .and_then(|it| it.run(&mut player(input).director, &mut ()));
    _ = outcome.map_err(|errors| errors.to_string());
}

pub(crate) fn tables(input: &[u8]) {
    let is_po = input.windows(5).any(|word| word == b"msgid");
    let mut project =
        load(story().write(if is_po { "locales/de.po" } else { "locales/de.csv" }, input));
    let mut player = Player::new(project.clone(), input);
    player.director.set_locale(Some("de"));
    player.exercise();
    tools::check(&project, &[]);
    // A table that was read is still read once it is updated.
    for table in tools::update_tables(&project, "de", TableFormat::Po, &[]).unwrap_or_default() {
        project.apply(Changes::new().write(&table.draft.path, table.draft.bytes)).unwrap();
    }
}

pub(crate) fn saves(input: &[u8]) {
    if let Ok(save) = Save::from_json("save.json", input) {
        let mut player = player(input);
        player.director.merge(&save);
        player.director.restore(&save);
        player.exercise();
    }
}

/// A pack of version 2 whose checksums are right: `input` is an index, and after the first `~` what
/// is stored of a file. That file's checksum is added to the index.
fn pack_with_index(input: &[u8]) -> Vec<u8> {
    let sum = |bytes: &[u8]| xxhash_rust::xxh3::xxh3_64(bytes).to_le_bytes();
    let (index, stored) =
        input.split_at(input.iter().position(|it| *it == b'~').unwrap_or(input.len()));
    let stored = stored.get(1..).unwrap_or_default();
    let index = [index, &sum(stored)].concat();
    let lengths = [2, index.len() as u32].map(u32::to_le_bytes);
    let head = [b"CUEPACK\r\n\0", lengths.as_flattened(), &index].concat();
    [&head[..], &sum(&head), stored].concat()
}

/// Manifests, Yarn's project files, Rhai plugins, and the inside of a pack.
pub(crate) fn projects(input: &[u8]) {
    let files = story().write("act/a.yarn", "title: Start\n---\nHi {twice(2)}. #line:a\n===\n");
    let files = match input {
        [b'C', b'U', b'E', ..] => {
            let sum = xxhash_rust::xxh3::xxh3_64(input).to_le_bytes();
            return drop(Project::from_pack(&[input, &sum].concat()));
        }
        [b'I', b'D', b'X', rest @ ..] => return drop(Project::from_pack(&pack_with_index(rest))),
        [b'f', b'n', ..] => {
            files.write("cueline.toml", "plugins = [\"a.rhai\"]").write("a.rhai", input)
        }
        [b'{', b'"', ..] => files.write("act/a.ysls.json", input),
        [b'{', ..] => files.write("a.yarnproject", input),
        _ => files.write("cueline.toml", input),
    };
    let project = load(files);
    tools::check(&project, &[]);
    if let Ok(pack) = project.to_pack() {
        assert_eq!(Project::from_pack(&pack).unwrap().diagnostics(), project.diagnostics());
    }
    let mut player = Player::new(project, input);
    _ = player.director.verify(&mut ());
    player.exercise();
}
