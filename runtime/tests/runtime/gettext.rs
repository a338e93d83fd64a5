//! Tables as gettext's own tools and localised spreadsheets write them.

use cueline::tools::{TableFormat, update_tables};
use cueline::{Changes, Project};

use crate::rig::Rig;
use crate::support::{brief, changes};

const SCRIPT: &str = ":: a\nHello. #line:hi\nFog. #line:fog\n";

fn files(name: &str, table: impl AsRef<[u8]>) -> Changes {
    changes(&[("a.dlg", SCRIPT)]).write(name, table)
}

/// The two lines in German, and then the table's warnings.
fn read(files: Changes) -> Vec<String> {
    let mut rig = Rig::of(files);
    rig.director.set_locale(Some("de"));
    let lines = rig.director.preview("", 2, &mut rig.game).unwrap();
    let found = rig.director.project().diagnostics().iter().map(brief);
    lines.iter().map(ToString::to_string).chain(found).collect()
}

fn updated(files: Changes) -> String {
    let tables = update_tables(&Project::new(files).unwrap(), "de", TableFormat::Po, &[]).unwrap();
    String::from_utf8(tables[0].draft.bytes.clone()).unwrap()
}

fn in_charset(charset: &str, greeting: &[u8]) -> Changes {
    let start = format!(
        "msgid \"\"\nmsgstr \"Content-Type: text/plain; charset={charset}\\n\"\n\n\
        msgctxt \"hi\"\nmsgid \"Hello.\"\nmsgstr \""
    );
    files("locales/de.po", [start.as_bytes(), greeting, b"\"\n"].concat())
}

#[test]
fn a_po_file_is_read_in_its_charset_and_updated_as_utf_8() {
    let cases: [(_, &[u8], _); 8] = [
        ("UTF-8", br"Gr\303\274\303\237", "Grüß"),
        ("UTF-8", b"Gr\\303\"\n\"\\274\\xc3\\x9f", "Grüß"),
        ("ISO-8859-1", b"Gr\xFC\xDF", "Grüß"),
        ("ISO-8859-1", br"Gr\374\337", "Grüß"),
        ("ISO-8859-1", "Grüß".as_bytes(), "Grüß"),
        ("CP1251", b"\xC4\xE0", "Да"),
        ("KOI8-R", b"\xE4\xC1", "Да"),
        // Its second byte is a backslash's.
        ("SHIFT_JIS", b"\x95\x5C", "表"),
    ];
    for (charset, bytes, wanted) in cases {
        assert_eq!(read(in_charset(charset, bytes)), [wanted, "Fog."], "{charset}");
        let table = updated(in_charset(charset, bytes));
        assert!(table.contains("charset=UTF-8\\n") && table.contains(wanted), "{table}");
    }
}

#[test]
fn bytes_that_are_not_in_the_charset_are_refused_at_their_line() {
    for (charset, bytes) in [("UTF-8", &b"\xFC"[..]), ("UTF-8", br"\374"), ("CHARSET", b"\xFC")] {
        let refusal = Project::new(in_charset(charset, bytes)).unwrap_err();
        assert_eq!(brief(&refusal.diagnostics()[0]), "error[encoding] locales/de.po:6");
    }
}

#[test]
fn what_gettexts_tools_leave_is_reported_and_kept_and_not_shown() {
    let entries = [
        "msgctxt \"hi\"\nmsgid \"Hello.\"\nmsgid_plural \"Hellos.\"\nmsgstr[0] \"Hallo.\"\nmsgstr[1] \"Hallos.\"\n",
        "#, fuzzy\n#| msgctxt \"bye\"\n#| msgid \"Hell.\"\nmsgctxt \"hi\"\nmsgid \"Hello.\"\nmsgstr \"Hölle.\"\n",
        "#, fuzzy\nmsgctxt \"hi\"\nmsgid \"Hello.\"\nmsgstr \"\"\n\"#-#-#-#-#  a.po  #-#-#-#-#\\n\"\n\"Hallo.\"\n",
    ];
    for (entry, line) in entries.into_iter().zip([5, 7, 5]) {
        let table =
            format!("domain \"game\"\n{entry}\nmsgctxt \"fog\"\nmsgid \"Fog.\"\nmsgstr \"Nebel.\"");
        let warning = format!("warning[bad-value] locales/de.po:{line}");
        assert_eq!(read(files("locales/de.po", &table)), ["Hello.", "Nebel.", &warning]);
        let table = updated(files("locales/de.po", &table));
        assert!(table.contains(entry), "{table}");
    }
}

#[test]
fn a_fuzzy_entry_of_the_same_line_is_shown_and_an_obsolete_one_is_not() {
    let table = "#, fuzzy\n#| msgctxt \"hi\"\n#| msgid \"Hi.\"\nmsgctxt \"hi\"\nmsgid \"Hello.\"\nmsgstr \"Tag.\"\n
#~ msgctxt \"fog\"\n#~ msgid \"Fog.\"\n#~ msgstr \"\"\n#~ \"Nebel.\"\n
#~ msgid \"oar\"\n#~ msgid_plural \"oars\"\n#~ msgstr[0] \"Ruder\"\n#~ msgstr[1] \"Ruder\"\n";
    assert_eq!(read(files("locales/de.po", table)), ["Tag.", "Fog."]);
    assert!(updated(files("locales/de.po", table)).ends_with("#~ msgstr[1] \"Ruder\"\n"));
}

#[test]
fn a_spreadsheets_errors_and_booleans_are_reported_in_any_language() {
    let sheet = |source: &str, cell: &str| {
        read(files("locales/de.csv", format!("id\tsource\ttranslation\nhi\t{source}\t{cell}\n")))
    };
    let warning = "warning[bad-value] locales/de.csv:2";
    let errors = "#NAME? #NOM? #¿NOMBRE? #¡VALOR! #ИМЯ? #WERT! #DIV/0! #N/A #Н/Д #NV #ΟΝΟΜΑ; Err:509 Fehler:502";
    for error in errors.split(' ').chain(["Err :510"]) {
        assert_eq!(sheet("Hello.", error), ["Hello.", "Fog.", warning]);
    }
    for boolean in ["TRUE", "FALSCH", "VRAI", "ЛОЖЬ"] {
        assert_eq!(sheet("Hello.", boolean), [boolean, "Fog.", warning]);
    }
    for (source, cell) in
        [("#WOW!", "#IRRE!"), ("WRONG", "FALSCH"), ("Hello.", "#1!"), ("Hello.", "Falsch")]
    {
        assert_eq!(sheet(source, cell), [cell, "Fog."]);
    }
}
