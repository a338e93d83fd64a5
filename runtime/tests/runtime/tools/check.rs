//! One planted fault of each kind, found at its line.

use cueline::{Diagnostic, tools};

use super::{EXPORT, project};
use crate::locales::po;
use crate::support::brief;

fn problems(files: &[(&str, &str)]) -> Vec<Diagnostic> {
    tools::check(&project(files), &[])
}

fn found(files: &[(&str, &str)]) -> Vec<String> {
    problems(files).iter().map(brief).collect()
}

/// What is wrong with one translation of one line.
fn faults(source: &str, locale: &str, translation: &str) -> Vec<Diagnostic> {
    let (script, path) = (format!(":: top\n{source} #line:a"), format!("locales/{locale}.po"));
    let manifest = "[variables]\nn = \"number\"\nsex = \"string\"";
    problems(&[("a.dlg", &script), ("cueline.toml", manifest), (&path, &po(&[("a", translation)]))])
}

#[test]
fn missing_stale_and_orphaned_translations_are_found() {
    let script = ":: top\nGo south. #line:a\nWait. #line:b\nRun. #line:c";
    let table = "id,source,translation,status\na,Go north.,Nord.,\nc,Run.,Lauf.,stale\nx,Gone.,Weg.,\ny,Cut.,Ab.,retired";
    let found = problems(&[("a.dlg", script), ("locales/de.csv", table)]);
    let wanted = [
        "warning[missing-translation] a.dlg:3",
        "warning[stale-translation] locales/de.csv:2",
        "warning[stale-translation] locales/de.csv:3",
        "warning[orphaned-translation] locales/de.csv:4",
    ];
    assert_eq!(Vec::from_iter(found.iter().map(brief)), wanted);
    assert_eq!(found[1].help.as_deref(), Some("it was \"Go north.\", and it is now \"Go south.\""));
}

#[test]
fn a_partial_locale_and_one_whose_fallback_is_whole_miss_nothing() {
    let (whole, manifest) =
        (po(&[("a", "Olá.")]), "[locales.ja]\npartial = true\n[locales.pt-BR]\n[locales.en-GB]");
    let files =
        [("a.dlg", ":: top\nHi. #line:a"), ("locales/pt.po", &whole), ("cueline.toml", manifest)];
    assert_eq!(found(&files), [""; 0]);
    let labels = tools::check(&project(&files), &[("labels.auto", "Auto")]);
    assert_eq!(
        Vec::from_iter(labels.iter().map(brief)),
        ["warning[missing-translation] locales/pt.po:1"]
    );
}

#[test]
fn a_translation_may_reorder_retime_and_inflect() {
    let source = "[b]Take[/b] {n}.[pause=0.5/][sfx=door/]";
    assert_eq!(
        faults(
            source,
            "de",
            "[sfx=door/]{n}[pause=0.2/] [b]nimm[/b] [select={sex} f=sie other=es/]."
        ),
        []
    );
    assert_eq!(faults("{n} oars", "de", "[plural={n} one=\"ein Ruder\" other=\"% Ruder\"/]"), []);
}

#[test]
fn one_that_differs_from_its_source_is_found_at_its_row() {
    let cases = [
        ("{n} oars", "{m} Ruder", "error[placeholder]", "did you mean `{n}`?"),
        ("{n} oars", "Ruder", "error[placeholder]", "leaves out `{n}`"),
        ("Hm[pause=0.75/].", "Hm[pause=0,75/].", "error[markup]", "write 0.75"),
        ("[b]No[/b]", "Nein", "warning[tags-differ]", "leaves out `[b]`"),
        (
            "Bang[sfx=door/]",
            "Peng[sfx=door/][sfx=door/]",
            "warning[tags-differ]",
            "adds `[sfx=door/ (2)]`",
        ),
        (
            "{n} oars",
            "[plural={n} one=% other=%/]",
            "warning[plural-form]",
            "`pl` needs the form `many`",
        ),
    ];
    for (source, translation, kind, words) in cases {
        let found = faults(source, "pl", translation);
        assert_eq!(Vec::from_iter(found.iter().map(brief)), [format!("{kind} locales/pl.po:3")]);
        assert!(found[0].to_string().contains(words), "{}", found[0]);
    }
}

#[test]
fn a_graphs_own_translations_are_compared_entry_by_entry() {
    let partial = ("cueline.toml", "[locales.fr-FR]\npartial = true");
    assert_eq!(found(&[("a.json", EXPORT), partial]), [""; 0]);
    assert_eq!(
        found(&[("a.json", &EXPORT.replace("ai [var=Fish]", "ai")), partial]),
        ["warning[placeholder] a.json:5"]
    );
}

#[test]
fn an_id_on_two_different_lines_is_found() {
    assert_eq!(
        found(&[("a.dlg", ":: a\nHi. #line:x"), ("b.dlg", ":: b\nHi. #line:x\nHo. #line:x")]),
        ["warning[duplicate] b.dlg:3"]
    );
}

#[test]
fn what_nothing_leads_to_is_found_unless_the_game_starts_it() {
    let script = ":: top\n<-> aside\n-> last\nDead.\n:: aside\nHm.\n:: last\nend\n:: lost\n-> further\n:: further\nFar.";
    let dead = "warning[unreachable] a.dlg:4";
    assert_eq!(
        found(&[("a.dlg", script)]),
        [dead, "warning[unreachable] a.dlg:9", "warning[unreachable] a.dlg:11"]
    );
    assert_eq!(
        found(&[("a.dlg", script), ("cueline.toml", "entries = [\"a\", \"lost\"]")]),
        [dead]
    );
    let yarn = "title: Start\n---\nHi.\n===\ntitle: Lost\n---\nHo.\n===";
    assert_eq!(found(&[("a.yarn", yarn)]), ["note[unreachable] a.yarn:5"]);
    assert_eq!(found(&[("a.yarn", yarn), ("cueline.toml", "")]), ["warning[unreachable] a.yarn:5"]);
}

#[test]
fn variables_that_are_never_read_or_never_set_are_found() {
    let script = "declare trust = 0\ndeclare rain = true\n:: top\nset trust += 1\nset told = true\n-> top if: rain and tolb and gold";
    let found = problems(&[("a.dlg", script), ("cueline.toml", "variables.gold = \"number\"")]);
    let wanted = [
        "warning[never-read] a.dlg:1",
        "warning[never-set] a.dlg:2",
        "warning[never-read] a.dlg:5",
        "warning[never-set] a.dlg:6",
    ];
    assert_eq!(Vec::from_iter(found.iter().map(brief)), wanted);
    assert_eq!(found[3].help.as_deref(), Some("did you mean `told`?"));
}

#[test]
fn lua_counts_as_reading_and_setting() {
    let unset = EXPORT.replace("Variable[\\\"Fish\\\"] = ", "local x = ");
    let partial = ("cueline.toml", "[locales.fr-FR]\npartial = true");
    assert_eq!(found(&[("a.json", &unset), partial]), ["warning[never-set] a.json:2"]);
}

#[test]
fn commands_and_functions_that_the_manifest_lacks_are_found() {
    let files = [
        ("a.dlg", ":: top\ndo ring-bell\ndo ring-bel\ndo wait seconds=1\n-> Start if: is_day()"),
        ("b.yarn", "title: Start\n---\n<<fade 2>>\n==="),
        ("cueline.toml", "commands.ring-bell = \"()\""),
    ];
    let wanted = [
        "warning[unknown-command] a.dlg:3",
        "warning[unknown-function] a.dlg:5",
        "warning[unknown-command] b.yarn:3",
    ];
    assert_eq!(found(&files), wanted);
    assert_eq!(found(&files[..2]), [""; 0]);
}

#[test]
fn a_warning_is_allowed_by_its_code() {
    let script = ":: top\nHe [sighs] nods.\nset x = 1\n:: lost\nHm.";
    let manifest = "check.allow = [\"near-miss\", \"unreachable\"]";
    assert_eq!(
        found(&[("a.dlg", script), ("cueline.toml", manifest)]),
        ["warning[never-read] a.dlg:3"]
    );
}

#[test]
fn a_stage_direction_in_brackets_is_warned_of_and_a_name_is_never_markup() {
    let script = ":: top\nHe [sighs] nods.\nset name = \"[b]Al\"\nHi {name}";
    let project = project(&[("a.dlg", script)]);
    assert!(tools::check(&project, &[])[0].help.as_ref().unwrap().contains("\\[sighs\\]"));
    let lines = cueline::Director::new(project).preview("", 2, &mut ()).unwrap();
    assert_eq!(lines[1].to_string(), "Hi [b]Al");
}
