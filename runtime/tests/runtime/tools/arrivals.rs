//! Projects as Yarn Spinner for Unity and for Godot leave them.

use cueline::tools::{self, ScriptFormat, TableFormat};
use cueline::{Changes, Code, EventKind, Project, Value};

use super::{project, text, written};
use crate::support::{accepting, transcript};

fn node(title: &str, body: &str) -> String {
    format!("title: {title}\n---\n{body}\n===\n")
}

fn settings(localisation: &str) -> String {
    format!(r#"{{"projectFileVersion": 3, "baseLanguage": "en", "localisation": {localisation}}}"#)
}

fn lines(project: &Project, locale: &str) -> Vec<cueline::Line> {
    tools::proofs(project, locale).iter().map(|it| it.shown.line().clone()).collect()
}

fn updated(project: &Project) -> String {
    text(&tools::update_tables(project, "de", TableFormat::Po, &[]).unwrap()[0].draft).to_owned()
}

#[test]
fn unitys_table_is_read_and_written_by_unitys_rules() {
    let script = node("Start", "One. #line:a\nTwo. #line:b");
    let table =
        "language,id,text,lock\nde,line:a,(NEEDS UPDATE) Eins.,\nde,line:b,- Zwei \\ {drei},\n";
    let project = project(&[
        ("a.yarn", &script),
        ("p.yarnproject", &settings(r#"{"de": {"strings": "de.csv"}}"#)),
        ("de.csv", table),
    ]);
    assert_eq!(
        Vec::from_iter(lines(&project, "de").iter().map(ToString::to_string)),
        ["Eins.", "- Zwei \\ {drei}"]
    );
    assert_eq!(
        Vec::from_iter(tools::check(&project, &[]).iter().map(|it| it.code)),
        [Code::StaleTranslation]
    );
    let updated = updated(&project);
    let without_locks = updated.lines().filter_map(|row| Some(row.rsplit_once(',')?.0));
    assert!(
        without_locks.eq(table.lines().filter_map(|row| Some(row.rsplit_once(',')?.0))),
        "{updated}"
    );
}

#[test]
fn godots_paths_and_sheet_are_read_and_kept() {
    let script = node("Start", "Have {1 + 1}. #line:a");
    let (table, setup) = (
        "keys,en,de\nYARN_line:a,Have {0}.,Nimm {0}.\n",
        settings(r#"{"de": {"strings": "res://talk/de.csv"}}"#),
    );
    for folder in ["", "talk/", "game/talk/"] {
        let [a, p, de] =
            ["a.yarn", "p.yarnproject", "de.csv"].map(|name| format!("{folder}{name}"));
        let project = project(&[(&a, &script), (&p, &setup), (&de, table)]);
        assert_eq!(lines(&project, "de")[0].to_string(), "Nimm 2.");
        assert_eq!(updated(&project), table);
    }
}

#[test]
fn an_old_project_file_declares_and_a_title_starts_with_a_digit() {
    let (old, script) = (
        node("Program", "<<declare $oars = 2>>"),
        node("Start", "<<jump 2_Later>>") + node("2_Later", "{$oars} oars.").as_str(),
    );
    let project = project(&[("a.yarnproject", &old), ("a.yarn", &script)]);
    let converted =
        Project::new(written(&tools::convert(&project, ScriptFormat::Compact).unwrap().drafts))
            .unwrap();
    for project in [project, converted] {
        assert_eq!(project.diagnostics(), []);
        let mut director = accepting(project);
        director.play("Start", &mut ()).unwrap();
        assert_eq!(transcript(&mut director, &[], &mut ()), ["2 oars.", "END"]);
    }
}

#[test]
fn a_clip_is_found_by_its_lines_id_along_the_chain() {
    let script = ":: a\nOne. #line:a\nTwo. #line:b\nThree. voice=own #line:c";
    let mut project = project(&[
        ("a.dlg", script),
        ("voices/a.ogg", ""),
        ("voices/c.ogg", ""),
        ("locales/de.po", ""),
    ]);
    project.apply(Changes::new().write("voices/de/line_b.wav", "")).unwrap();
    let clips = |locale| {
        Vec::from_iter(
            lines(&project, locale).iter().map(|it| it.voice().unwrap_or("-").to_owned()),
        )
    };
    assert_eq!(clips("en"), ["a", "-", "own"]);
    assert_eq!(clips("de"), ["a", "line_b", "own"]);
}

#[test]
fn a_styled_speaker_leaves_no_space() {
    let script = node("Start", "[b]Oda:[/b] Hi.\n<b>Oda:</b> Hi.");
    let lines = lines(&project(&[("a.yarn", &script)]), "en");
    assert!(lines.iter().all(|line| line.text().to_string() == "Hi."));
    assert_eq!(
        Vec::from_iter(lines.iter().map(cueline::Line::as_written)),
        ["Oda: Hi.", "<b>Oda:</b> Hi."]
    );
}

#[test]
fn converting_keeps_positions_and_starts() {
    let (barks, main) = (
        node("Baker", "Bread?") + node("Smith", "Nails?").as_str(),
        node("Start", "<<face oda 2>>"),
    );
    let converted =
        tools::convert(&project(&[("a.yarn", &barks), ("b.yarn", &main)]), ScriptFormat::Compact)
            .unwrap();
    assert!(converted.is_lossless());
    let project =
        Project::new(written(converted.drafts.iter().chain(&converted.manifest))).unwrap();
    assert!(tools::check(&project, &[]).iter().all(|it| it.code != Code::Unreachable));
    let mut director = accepting(project);
    director.play("", &mut ()).unwrap();
    let arguments = director.step(&mut ()).find_map(|event| match event.kind {
        EventKind::Command(command) => Some(command.positional().to_vec()),
        _ => None,
    });
    assert_eq!(arguments.unwrap(), [Value::from("oda"), 2.into()]);
}
