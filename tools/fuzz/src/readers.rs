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

/// Manifests, Yarn's project files, Rhai plugins, and the inside of a pack.
pub(crate) fn projects(input: &[u8]) {
    let files = story().write("act/a.yarn", "title: Start\n---\nHi {twice(2)}. #line:a\n===\n");
    let files = match input {
        [b'C', b'U', b'E', ..] => {
            let sum = xxhash_rust::xxh3::xxh3_64(input).to_le_bytes();
            return drop(Project::from_pack(&[input, &sum].concat()));
        }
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
