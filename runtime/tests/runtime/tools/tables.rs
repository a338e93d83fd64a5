//! Exporting and updating tables.

use cueline::tools::{self, TableFormat, Updated};
use cueline::{Changes, Project};

use super::{EXPORT, project, text, utf16, written};
use crate::support::{accepting, transcript};

/// Updates the German tables, and returns the first. A second update must change nothing.
fn update(project: &mut Project, format: TableFormat) -> Updated {
    let run = |project: &Project| tools::update_tables(project, "de", format, &[]).unwrap();
    let mut tables = run(project);
    project.apply(written(tables.iter().map(|it| &it.draft))).unwrap();
    assert!(run(project).iter().all(|table| !table.has_changed));
    tables.remove(0)
}

fn edit(project: &mut Project, path: &str, text: &str) {
    project.apply(Changes::new().write(path, text)).unwrap();
}

fn german(project: &Project) -> Vec<String> {
    let mut director = accepting::<()>(project.clone());
    director.set_locale(Some("de"));
    director.play("", &mut ()).unwrap();
    transcript(&mut director, &[], &mut ())
}

#[test]
fn a_new_table_has_every_text_with_what_a_translator_needs() {
    let script = "@ oda Oda\n:: quay\n// She is joking.\noda glad: Say \"please\". #dry #line:a\n?? Well? #line:b\n\
        ? Fly if: false reason=wings #line:c\n{1 + 1}\nset name = ask \"Who? #line:d\"";
    let project = project(&[("ferry.dlg", script), ("cueline.toml", "labels.coins = \"Coins\"")]);
    let table =
        tools::update_tables(&project, "pt-BR", TableFormat::Po, &[("labels.auto", "Auto")])
            .unwrap()
            .remove(0);
    let po = text(&table.draft);
    let ids: Vec<_> = po
        .lines()
        .filter_map(|line| line.strip_prefix("msgctxt "))
        .map(|id| id.trim_matches('"'))
        .collect();
    assert_eq!(ids, ["speaker:oda", "a", "b", "c", "c:reason", "d", "labels.coins", "labels.auto"]);
    let entry = "#. Speaker: Oda\n#. A line in ferry/quay\n#. She is joking.\n#. expression: glad\n#. #dry\n#: ferry.dlg:4\n\
        msgctxt \"a\"\nmsgid \"Say \\\"please\\\".\"\nmsgstr \"\"\n";
    assert!(
        po.contains(entry) && po.contains("Language: pt_BR") && po.contains("after: Well?"),
        "{po}"
    );
    assert_eq!((table.draft.path.as_str(), table.missing), ("locales/pt-BR.po", 8));
}

#[test]
fn a_changed_source_keeps_its_translation_marked_stale_with_the_old_words() {
    let table = "# Checked by ear.\n#, no-wrap\nmsgctxt \"d1\"\nmsgid \"Go north.\"\nmsgstr \"Geh nach Norden.\"\n";
    let mut project = project(&[("a.dlg", ":: top\nGo south. #line:d1"), ("locales/de.po", table)]);
    let stale = "#, fuzzy, no-wrap\n#| msgid \"Go north.\"\nmsgctxt \"d1\"\nmsgid \"Go south.\"\nmsgstr \"Geh nach Norden.\"\n";
    let updated = update(&mut project, TableFormat::Po);
    assert!(
        text(&updated.draft).ends_with(stale)
            && text(&updated.draft).contains("# Checked by ear.\n")
    );
    edit(&mut project, "a.dlg", ":: top\nGo east. #line:d1");
    assert!(text(&update(&mut project, TableFormat::Po).draft).contains("#| msgid \"Go north.\""));
    edit(&mut project, "a.dlg", ":: top\nGo north. #line:d1");
    let back = update(&mut project, TableFormat::Po);
    assert_eq!((updated.stale, back.stale, back.translated), (1, 0, 1));
}

#[test]
fn a_translation_whose_line_is_cut_is_retired_and_comes_back_with_it() {
    let tables = [
        ("locales/de.po", "msgctxt \"a\"\nmsgid \"One.\"\nmsgstr \"\"\n\"Eins,\\n\"\n\"ja.\""),
        ("locales/de.csv", "id,source,translation\na,One.,\"Eins,\nja.\""),
    ];
    for table in tables {
        let mut project = project(&[("a.dlg", ":: top\nOther. #line:b"), table]);
        let cut = update(&mut project, TableFormat::Po);
        assert_eq!((cut.retired, cut.missing, cut.translated), (1, 1, 0));
        edit(&mut project, "a.dlg", ":: top\nOne. #line:a");
        let back = update(&mut project, TableFormat::Po);
        assert_eq!((back.retired, back.missing, back.translated), (0, 0, 1));
        assert_eq!(german(&project), ["Eins,\nja.", "END"]);
    }
}

#[test]
fn lines_without_ids_keep_their_translations_through_tagging_and_rewording() {
    let mut project = project(&[("a.dlg", ":: top\nThe ferry leaves at dawn.\nFog.")]);
    let blank = update(&mut project, TableFormat::Po);
    let filled = text(&blank.draft)
        .replace("dawn.\"\nmsgstr \"", "dawn.\"\nmsgstr \"Früh.")
        .replace("Fog.\"\nmsgstr \"", "Fog.\"\nmsgstr \"Nebel.");
    edit(&mut project, "locales/de.po", &filled);
    edit(&mut project, "a.dlg", ":: top\nThe ferry leaves at dusk.\nFog.");
    project.apply(written([&tools::tag(&project).unwrap()[0].draft])).unwrap();
    assert_eq!(german(&project)[1], "Nebel.");
    let updated = update(&mut project, TableFormat::Po);
    assert_eq!((updated.translated, updated.stale, updated.retired), (1, 1, 0));
    assert_eq!(german(&project), ["Früh.", "Nebel.", "END"]);
}

#[test]
fn text_that_looks_like_a_formula_is_guarded_and_comes_back_unchanged() {
    let lines = ["=1+1", "+1 luck", "-- no.", "@you", "'=quoted", "'tis"];
    let script: String =
        lines.iter().zip(0..).map(|(line, id)| format!("\\{line} #line:l{id}\n")).collect();
    let rows: String = lines
        .iter()
        .zip(0..)
        .map(|(line, id)| format!("l{id},{}\n", line.replace("'=", "''=")))
        .collect();
    let mut project = project(&[
        ("a.dlg", &format!(":: top\n{script}")),
        ("locales/de.csv", &format!("id,translation\n{rows}")),
    ]);
    let updated = update(&mut project, TableFormat::Csv);
    assert!(text(&updated.draft).contains("l0,'=1+1,'=1+1,"));
    assert!(
        !text(&updated.draft).split([',', '\n']).any(|cell| cell.starts_with(['=', '+', '-', '@']))
    );
    assert_eq!((german(&project)[..6].join(" "), updated.stale), (lines.join(" "), 0));
}

#[test]
fn a_sheet_keeps_its_encoding_line_ends_delimiter_title_and_other_columns() {
    let sheet = "Ferry text;;\r\nDE;Price;ID;Source;Status\r\nNord.;3 €;d1;Go north.;paid\r\n";
    let mut project = Project::new(
        Changes::new()
            .write("a.dlg", ":: top\nGo south. #line:d1")
            .write("locales/de.csv", utf16(sheet)),
    )
    .unwrap();
    let wanted = "Ferry text;;\r\nDE;Price;ID;Source;Status;previous source\r\nNord.;3 €;d1;Go south.;stale paid;Go north.\r\n";
    assert_eq!(update(&mut project, TableFormat::Po).draft.bytes, utf16(wanted));
}

#[test]
fn yarns_table_stays_in_yarns_shape_and_its_lock_shows_what_is_stale() {
    let script = "title: Start\n---\nabc #line:a\nChanged. #line:b\nNew {1}. #line:c\n===";
    let setup = r#"{"projectFileVersion": 3, "baseLanguage": "en", "localisation": {"de": {"strings": "de.csv"}}}"#;
    // SHA-256 of `abc` starts with ba7816bf.
    let table = "language,id,text,file,node,lineNumber,lock,comment\nde,line:a,A,,,,ba7816bf,hm\nde,line:b,B,,,,ba7816bf,\n";
    let mut project = project(&[("a.yarn", script), ("a.yarnproject", setup), ("de.csv", table)]);
    let updated = update(&mut project, TableFormat::Po);
    let rows: Vec<_> = text(&updated.draft).lines().skip(1).collect();
    assert_eq!(
        rows[..2],
        [
            "de,line:a,A,a.yarn,Start,3,ba7816bf,hm",
            "de,line:b,(NEEDS UPDATE) B,a.yarn,Start,4,de36f4dd,"
        ]
    );
    assert_eq!((updated.translated, updated.stale, updated.missing), (1, 1, 1));
}

#[test]
fn a_graph_is_exported_without_its_root_or_what_its_fields_translate() {
    let project = project(&[("a.json", EXPORT)]);
    let table =
        |locale| tools::update_tables(&project, locale, TableFormat::Csv, &[]).unwrap().remove(0);
    let (german, french) = (table("de"), table("fr-FR"));
    assert!(
        text(&german.draft).contains("a/1:1,Old Gull,I have [var=Fish].,")
            && !text(&german.draft).contains("START")
    );
    assert!(
        text(&french.draft).contains("speaker:a/1,") && !text(&french.draft).contains("a/1:1,")
    );
}

#[test]
fn a_name_that_is_no_other_locale_is_refused() {
    let project = project(&[("a.dlg", ":: top\nHi.")]);
    for locale in ["../de", "EN", "pseudo", ""] {
        assert!(tools::update_tables(&project, locale, TableFormat::Po, &[]).is_err(), "{locale}");
    }
}
