//! What users have stored with each released version of the formats. No file in `released` ever changes.

use std::path::Path;

use cueline::{Bindings, Director, Life, Save, Stage};

use crate::support::Scratch;

/// A copy of the samples of a version.
fn samples(version: u32) -> Scratch {
    let (scratch, from) = (
        Scratch::new(&[]),
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/released/{version}")),
    );
    for entry in walkdir::WalkDir::new(&from).min_depth(1).into_iter().map(Result::unwrap) {
        let to = scratch.path(entry.path().strip_prefix(&from).unwrap().to_str().unwrap());
        if entry.file_type().is_dir() {
            std::fs::create_dir(to).unwrap();
        } else {
            std::fs::copy(entry.path(), to).unwrap();
        }
    }
    scratch
}

#[test]
fn version_1_of_every_format_opens_whole() {
    let scratch = samples(1);
    for project in ["story", "story.cuepack"] {
        let found = scratch.run(&format!("check {project} --json")).exits(0).objects();
        let is_lost = |it: &&serde_json::Value| {
            ["unknown-key", "unreadable", "stale-translation"]
                .contains(&it["code"].as_str().unwrap())
        };
        assert_eq!(found.iter().find(is_lost), None);
        scratch.run(&format!("test {project} --plan story/all.testplan")).exits(0);

        let resumed =
            scratch.run(&format!("play {project} --json --load save.json --choose 1")).exits(0);
        assert_eq!(
            resumed.objects()[0]["options"].as_array().unwrap().len(),
            1,
            "the spent option is back"
        );
        assert_eq!(resumed.transcript()[1..], ["! ring", "You have 1 left.", "END"]);

        scratch.run(&format!("shot {project} --out shot.png")).exits(0);
        let shot = cueline_presenters::Screenshot::from_png(
            &std::fs::read(scratch.path("shot.png")).unwrap(),
        );
        assert!(shot.unwrap().pixels.contains(&[0x12, 0x34, 0x56, 0xff]), "the theme is not on");
    }
}

/// The save is from before the story's recorded patch, which renames and rewrites most of it.
#[test]
fn a_save_of_version_2_opens_whole_through_a_recorded_patch() {
    let scratch = samples(2);
    let resumed =
        scratch.run("play story --json --load save.json --choose 1 --save next.json").exits(0);
    assert_eq!(resumed.err, "");
    assert_eq!(
        resumed.objects()[0]["options"].as_array().unwrap().len(),
        1,
        "the spent option is back"
    );
    assert_eq!(resumed.transcript(), ["MENU", "You have 5.", "END"]);

    let again = scratch.run("play story --json --load next.json --choose 1").exits(0);
    assert_eq!(again.transcript(), ["The tide is turning.", "MENU", "You have 5.", "END"]);
}

#[test]
fn a_save_of_version_2_has_its_log_and_its_chat() {
    let scratch = samples(2);
    let mut director: Director = Director::load(scratch.path("columns")).unwrap();
    let json = scratch.read("columns-save.json");
    director.restore(&Save::from_json("columns-save.json", json.as_bytes()).unwrap());
    let mut kept = |name: &str| -> Vec<String> {
        let entry = |index| {
            let entry = director.transcript_entry(name, index, &mut ())?;
            Some(format!("{}{}", if entry.is_reply { "> " } else { "" }, entry.line))
        };
        (0..).map_while(entry).collect()
    };
    // The first line has the coins as they were before the fare.
    let log = ["Oda: You have 4.", "Will you pay?", "> Pay", "Who is this?", "> Pim"];
    assert_eq!(kept("log"), log);
    assert_eq!(kept("oda"), ["Oda: Did you get home?", "Oda: Good night, Pim."]);
}

#[test]
fn a_file_of_a_newer_version_is_refused_by_name() {
    let files = "cueline.toml look.toml scripts/a.dlg scripts/b.json scripts/c.yaml scripts/d.toml locales/de.po locales/fr.csv all.testplan";
    for file in files.split(' ').map(|file| format!("story/{file}")) {
        let scratch = samples(1);
        let text = scratch.read(&file);
        let (head, rest) = text.split_at(text.find("cueline-format").unwrap());
        scratch.write(&file, &format!("{head}{}", rest.replacen('1', "2", 1)));
        let command = if file.ends_with("testplan") { "test story" } else { "check story" };
        scratch
            .run(command)
            .exits(1)
            .says(&format!("{file}:"))
            .says("format version 2, and this release reads up to 1");
    }
}

/// The pack is of the story of version 1.
#[test]
fn a_pack_of_version_2_opens_whole() {
    let (first, second) = (samples(1), samples(2));
    std::fs::copy(second.path("first.cuepack"), first.path("second.cuepack")).unwrap();
    first.run("test second.cuepack --plan story/all.testplan").exits(0);
    for locale in ["en", "de", "fr"] {
        let play =
            |pack| first.run(&format!("play {pack} --policy first --locale {locale}")).exits(0).out;
        assert_eq!(play("second.cuepack"), play("story.cuepack"));
    }
}

#[test]
fn a_save_of_version_2_has_the_command_that_was_running() {
    let scratch = samples(2);
    let mut director: Director = Director::load(scratch.path("blocked")).unwrap();
    director.bind(
        Bindings::new().command("raise-gate", ["speed"], |_: &mut (), _: f64| Life::UntilFinished),
    );
    director.settings_mut().resumes_commands = true;
    let json = scratch.read("blocked-save.json");
    assert_eq!(director.restore(&Save::from_json("", json.as_bytes()).unwrap()), []);
    director.update(0.0, &mut ());
    let command = director.view(Stage::MAIN).unwrap().blocking_command().unwrap();
    assert!(command.is_resumed());
    assert_eq!(command.to_string(), "raise-gate speed=2");
}

/// The sheet is of the story of version 1.
#[test]
fn a_recording_sheet_still_knows_the_words_that_were_recorded() {
    let (scratch, sheets) = (samples(1), samples(2));
    scratch.write("before/Oda.csv", &sheets.read("sheets/Oda.csv"));
    let script = scratch.read("story/scripts/a.dlg");
    scratch.write("story/scripts/a.dlg", &script.replace("Well?", "What now?"));
    scratch.run("voice story --out after --since before").exits(0);
    let sheet = scratch.read("after/Oda.csv");
    assert!(sheet.contains("a.dlg:6,,recorded,") && sheet.contains(",changed,Well?,"), "{sheet}");
}
