//! Playing translations: tables, fallback, plurals, the pseudo-locale and live edits.

use cueline::{ActorId, Backlog, Changes, Input, PSEUDO_LOCALE, Play, Project, Stage};

use crate::rig::Rig;
use crate::support::{brief, changes};

const FERRY: &str = "@ oda Oda
declare n = 2
:: quay
oda: Take [b]{n}[/b] oars. #line:oars
Fog. #line:fog
?? Well? #line:well
? Row #line:row
? Fly if: false reason=\"no wings\" #line:fly
";

/// A PO file of ids and translations, which does not say what they were made from.
pub(crate) fn po(rows: &[(&str, &str)]) -> String {
    let entry =
        |(id, text): &(&str, &str)| format!("msgctxt \"{id}\"\nmsgid \"\"\nmsgstr {text:?}\n\n");
    rows.iter().map(entry).collect()
}

fn german() -> String {
    po(&[
        ("oars", "[b]{n}[/b] Ruder, nimm."),
        ("fog", "Nebel."),
        ("well", "Nun?"),
        ("row", "Rudern"),
        ("fly", "Fliegen"),
        ("fly:reason", "keine Flügel"),
        ("speaker:oda", "Oda die Alte"),
    ])
}

fn playing(files: Changes, locale: &str) -> Rig {
    let mut rig = Rig::of(files);
    rig.director.set_locale(Some(locale));
    rig.play("").unwrap();
    rig
}

fn told(files: &[(&str, &str)], locale: &str) -> Vec<String> {
    playing(changes(files), locale).transcript(&[])
}

#[test]
fn a_table_translates_lines_names_prompts_options_and_reasons() {
    let wanted =
        ["Oda die Alte: 2 Ruder, nimm.", "Nebel.", "Nun? ? Rudern | (Fliegen: keine Flügel)"];
    assert_eq!(told(&[("a.dlg", FERRY), ("locales/de.po", &german())], "de"), wanted);
}

#[test]
fn the_game_knows_a_speaker_by_the_sources_name_in_any_locale() {
    let mut rig = Rig::of(changes(&[("a.dlg", FERRY), ("locales/de.po", &german())]));
    rig.director.set_locale(Some("de"));
    rig.director
        .play_with("", Play::on(Stage::MAIN).cast("Oda", ActorId(7)), &mut rig.game)
        .unwrap();
    rig.run(0);
    let oda = rig.view().line().unwrap().0.speaker().unwrap();
    assert_eq!(
        (oda.name(), oda.source_name(), oda.actor()),
        ("Oda die Alte", "Oda", Some(ActorId(7)))
    );
    assert!(oda.is_called("Oda") && oda.is_called("oda") && !oda.is_called("Ole"));
}

#[test]
fn a_text_is_looked_for_along_the_chain() {
    let (brazil, portugal) =
        (po(&[("fog", "Neblina.")]), po(&[("fog", "Nevoeiro."), ("row", "Remar")]));
    let manifest = "[locales.gl]\nfallback = \"pt-BR\"";
    let files = [
        ("a.dlg", FERRY),
        ("locales/pt_BR.po", &brazil),
        ("locales/pt.po", &portugal),
        ("cueline.toml", manifest),
    ];
    let wanted = ["Oda: Take 2 oars.", "Neblina.", "Well? ? Remar | (Fly: no wings)"];
    assert_eq!(told(&files, "PT-br"), wanted);
    assert_eq!(told(&files, "gl"), wanted);
    assert_eq!(told(&files, "pt-AO")[1], "Nevoeiro.");
    let rig = playing(changes(&files), "gl");
    assert_eq!(Vec::from_iter(rig.director.locale_chain()), ["gl", "pt_BR", "pt", "en"]);
    assert!(rig.director.story().check_locale("pt-AO").is_ok());
    assert!(
        rig.director.story().check_locale("fr").unwrap_err().message.ends_with("en, gl, pt, pt_BR")
    );
}

#[test]
fn locales_that_fall_back_on_each_other_end_at_the_source() {
    let manifest = "[locales.nb]\nfallback = \"nn\"\n[locales.nn]\nfallback = \"nb\"";
    let project = Project::new(changes(&[("a.dlg", FERRY), ("cueline.toml", manifest)])).unwrap();
    assert_eq!(project.story().locale_chain("nb"), ["nb", "nn", "en"]);
}

#[cfg(feature = "plurals")]
#[test]
fn plurals_follow_the_locale_that_the_words_are_in() {
    let script = "declare n = 0\ndeclare sex = f\n:: top\n\
        [plural={n} one=\"% oar\" other=\"% oars\"/] #line:oars\n\
        The [ordinal value={n} one=%st two=%nd few=%rd other=%th/], [select={sex} f=she other=they/] said.";
    let polish =
        po(&[("oars", "[plural={n} one=\"% wiosło\" few=\"% wiosła\" many=\"% wioseł\"/]")]);
    for (n, oars, place) in
        [(1, "1 wiosło", "1st"), (22, "22 wiosła", "22nd"), (13, "13 wioseł", "13th")]
    {
        let mut rig = playing(changes(&[("a.dlg", script), ("locales/pl.po", &polish)]), "pl");
        rig.set("n", n);
        assert_eq!(rig.transcript(&[]), [oars, &format!("The {place}, she said."), "END"]);
    }
}

#[test]
fn a_misspelt_value_is_reported_and_the_source_is_shown() {
    let table = po(&[("oars", "{m} Ruder")]);
    let transcript = told(&[("a.dlg", FERRY), ("locales/de.po", &table)], "de");
    assert_eq!(transcript[..2], ["warning[placeholder] a.dlg:4", "Oda: Take 2 oars."]);
}

#[test]
fn a_table_reloads_under_the_line_on_screen_and_a_broken_one_changes_nothing() {
    let mut rig = playing(changes(&[("a.dlg", FERRY), ("locales/de.po", &german())]), "de");
    rig.run(0);
    rig.director.apply(changes(&[("locales/de.po", &po(&[("oars", "Nimm {n}.")]))])).unwrap();
    rig.run(0);
    assert_eq!(rig.line(), "Oda: Nimm 2.");
    let refusal = rig
        .director
        .apply(changes(&[("locales/de.po", "msgid \"a\"\nmsgstr \"open")]))
        .unwrap_err();
    assert_eq!(brief(&refusal.diagnostics()[0]), "error[syntax] locales/de.po:2");
    rig.run(0);
    assert_eq!(rig.line(), "Oda: Nimm 2.");
}

fn backlog(rig: &Rig) -> Vec<String> {
    let entries = rig.director.plugin::<Backlog>().unwrap().entries();
    entries.map(|it| format!("{}{}", it.speaker.clone().unwrap_or_default(), it.text)).collect()
}

#[test]
fn switching_and_loading_in_another_locale_do_not_advance_or_repeat() {
    let files = changes(&[("a.dlg", FERRY), ("locales/de.po", &german())]);
    let mut rig = Rig::of(files.clone());
    rig.director.add_plugin(Backlog::new(10));
    rig.start();
    for (locale, line) in
        [(Some("de"), "Oda die Alte: 2 Ruder, nimm."), (None, "Oda: Take 2 oars.")]
    {
        rig.director.set_locale(locale);
        rig.run(0);
        assert_eq!((rig.line().as_str(), backlog(&rig).len()), (line, 1));
    }
    rig.transcript(&[]);
    let (save, mut other) = (rig.save(), Rig::of(files));
    other.director.add_plugin(Backlog::new(10));
    other.director.set_locale(Some("de"));
    assert_eq!(other.director.restore(&save), []);
    assert_eq!(other.transcript(&[]), ["Nun? ? Rudern | (Fliegen: keine Flügel)"]);
    assert_eq!(backlog(&other)[2..], ["Nun?"]);
}

#[test]
fn the_pseudo_locale_leaves_no_source_text() {
    let mut rig = Rig::load(FERRY);
    rig.director.add_plugin(Backlog::new(10));
    rig.director.set_locale(Some(PSEUDO_LOCALE));
    rig.play("").unwrap();
    let mut shown = rig.transcript(&[]);
    assert_eq!(shown[0], "[ÓÓďáá]: [Ţááķéé 2 óóááŕš.]");
    rig.press(Input::Choose(0));
    shown.extend(backlog(&rig).into_iter().chain([rig.director.translate("labels.auto", "Auto")]));
    assert_eq!(shown.len(), 8);
    assert!(!shown.concat().contains(|c: char| c.is_ascii_alphabetic()), "{shown:?}");
}

#[test]
fn a_line_that_is_mended_and_moved_keeps_all_that_hangs_on_its_id() {
    let table = "msgctxt \"m1\"\nmsgid \"Teh tide.\"\nmsgstr \"Die Flut.\"";
    let files = [("a.dlg", ":: top\nTeh tide. voice=v1 #line:m1"), ("locales/de.po", table)];
    let mut rig = playing(changes(&files), "de");
    rig.transcript(&[]);
    rig.director
        .apply(changes(&[
            ("a.dlg", ":: top\nend"),
            ("b.dlg", ":: else\nThe tide. voice=v1 #line:m1"),
        ]))
        .unwrap();
    rig.play("b").unwrap();
    rig.run(0);
    let line = rig.director.view(Stage::MAIN).unwrap().line().unwrap().0;
    assert_eq!(
        (line.id().to_string().as_str(), line.voice(), line.was_seen()),
        ("m1", Some("v1"), true)
    );
    assert_eq!(line.to_string(), "Die Flut.");
}

#[test]
fn each_fault_in_a_po_file_is_named_at_its_line() {
    let table = "msgid \"a\"\nmsgstr \"b\" c\n\nmsgid \"d\"\nmsgid_plural \"e\"\n\nmsgid \"\\q\"\nmsgstr \"\"\nwhat\nmsgid \"last\"";
    let refusal = Project::new(changes(&[("a.dlg", FERRY), ("locales/de.po", table)])).unwrap_err();
    assert_eq!(Vec::from_iter(refusal.diagnostics().iter().map(|it| it.line)), [2, 5, 7, 9, 10]);
}

#[cfg(feature = "csv")]
mod sheets {
    use super::*;

    fn fog(table: impl AsRef<[u8]>) -> String {
        let files = changes(&[("a.dlg", FERRY)]).write("locales/de.csv", table);
        assert_eq!(Project::new(files.clone()).unwrap().diagnostics(), []);
        playing(files, "de").transcript(&[]).remove(1)
    }

    #[test]
    fn a_sheet_reads_alike_however_it_was_saved() {
        let sheets = [
            "id,source,translation\nfog,Fog.,\"Nebel; dicht, grau.\"\n",
            "\u{FEFF}Translation;ID\r\n\"Nebel; dicht, grau.\";fog\r\n",
            "Ferry, German\t\n\n Key \tEN\tDE\tFR\n\t\t\t\nfog\tFog.\tNebel; dicht, grau.\tBrume.",
            "sep=;\nid;text;Translation;;\n\nline:fog ;Fog.;\"Nebel; dicht, grau.\";;\n;;;;\n",
        ];
        for sheet in sheets {
            assert_eq!(fog(sheet), "Nebel; dicht, grau.", "{sheet}");
        }
        let utf16: Vec<u8> = sheets[1].encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(fog(utf16), "Nebel; dicht, grau.");
    }

    #[test]
    fn a_sheet_that_is_ambiguous_says_why() {
        let sheets: [(&[u8], _, _); 7] = [
            (b"fog,Nebel.", 1, "no header"),
            (b"Title\nid,French\nfog,Brume.", 2, "no column of this table holds the translations"),
            (b"id,target,translation\nfog,a,b", 1, "`target` and `translation` mean the same"),
            (b"id,text\nrow,Rudern\nfog,Nebel, dicht.", 3, "has 3 cells, but the header has 2"),
            (b"id,text\nfog,\"Nebel.\nrow,\"Rudern\"\n", 2, "never closed"),
            (b"id,text\nfog,#NAME?", 2, "took this translation for a formula"),
            (b"id,text\nfog,Gr\xFCn", 2, "Windows-1252"),
        ];
        for (sheet, line, cause) in sheets {
            let mut project = Project::default();
            let _ = project.apply(changes(&[("a.dlg", FERRY)]).write("locales/de.csv", sheet));
            let [found] = project.diagnostics() else {
                panic!("{cause}: {:?}", project.diagnostics())
            };
            assert!(found.line == line && found.message.contains(cause), "{found}");
        }
    }

    #[cfg(feature = "yarn")]
    #[test]
    fn yarns_string_tables_number_their_holes_and_rename_their_speakers() {
        let script = "title: Start\n---\n<<declare $a = 1>>\n<<declare $b = \"eel\">>\nCook: {$a} {$b} #line:soup\nMind it #line:mind\n===";
        let setup = r#"{"projectFileVersion": 3, "baseLanguage": "en", "localisation": {"de-CH": {"strings": "t/swiss.csv"}}}"#;
        let table = "language,id,text,file,node,lineNumber,lock,comment\nen,line:soup,Koch: {1} mal {0},,,,,\nen,line:mind,Achtung: heiss,,,,,";
        let mut rig = playing(
            changes(&[("a.yarn", script), ("a.yarnproject", setup), ("t/swiss.csv", table)]),
            "de-CH",
        );
        assert_eq!(Vec::from_iter(rig.director.story().locales()), ["de-CH", "en"]);
        let lines = rig.director.preview("", 2, &mut rig.game).unwrap();
        let cook = lines[0].speaker().unwrap();
        assert_eq!(
            (cook.id(), cook.name(), lines[0].text().as_str()),
            ("Cook", "Koch", "eel mal 1")
        );
        assert_eq!((lines[1].speaker(), lines[1].text().as_str()), (None, "Achtung: heiss"));
    }
}
