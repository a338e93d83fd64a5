//! Files as word processors, web pages, merges and other people's CSV leave them.

use cueline::{Code, Diagnostic, Project};

use crate::support::changes;

fn first(files: &[(&str, &str)]) -> Diagnostic {
    let mut project = Project::default();
    _ = project.apply(changes(files));
    project.diagnostics().first().cloned().expect("nothing is reported")
}

#[test]
fn a_syntax_error_names_what_is_hard_to_see() {
    for (manifest, cause) in [
        ("locale =\u{a0}\"en\"", "no-break space"),
        ("locale = “en”", "curly quotes"),
        ("\u{200b}locale = \"en\"", "invisible"),
        ("```toml\n```", "Markdown"),
        ("<<<<<<< HEAD", "merge"),
    ] {
        let found = first(&[("cueline.toml", manifest)]);
        assert!(found.help.as_ref().is_some_and(|help| help.contains(cause)), "{found}");
    }
}

#[test]
fn a_no_break_space_is_a_near_miss_only_where_it_hides_syntax() {
    for line in ["Fog.\u{a0}#line:a", "set\u{a0}n = 1", "? Go\u{a0}-> a"] {
        let project = Project::new(changes(&[("a.dlg", &format!(":: a\n{line}"))])).unwrap();
        let is_it = |it: &Diagnostic| it.code == Code::NearMiss && it.message.contains("no-break");
        assert!(project.diagnostics().iter().any(is_it), "{line}");
    }
    let french = changes(&[("a.dlg", ":: a\n«\u{a0}Quoi\u{202f}?\u{a0}» Quai\u{a0}#4")]);
    assert_eq!(Project::new(french).unwrap().diagnostics(), []);
}

#[cfg(feature = "csv")]
#[test]
fn spaces_around_a_cell_are_no_part_of_it() {
    let script = ("a.dlg", ":: a\nFog. #line:f");
    for sheet in ["id, source, de\nf, Fog., Nebel.", "id,source,de\nf,Fog., Nebel. "] {
        let project = Project::new(changes(&[script, ("locales/de.csv", sheet)])).unwrap();
        let mut director = crate::support::accepting(project);
        director.set_locale(Some("de"));
        assert_eq!(director.preview("a", 1, &mut ()).unwrap()[0].to_string(), "Nebel.");
    }
    let quoted = first(&[script, ("locales/de.csv", "id, de\nf, \"Nebel.\"")]);
    assert!(quoted.is_error() && quoted.message.contains("a space stands before"), "{quoted}");
}
