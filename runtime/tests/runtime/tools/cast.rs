//! The manifest's cast and start, in every format and tool.

use cueline::tools::{self, ScriptFormat};
use cueline::{Code, EventKind, Project};

use super::{EXPORT, project, written};
use crate::support::{accepting, brief, changes};

const CAST: &str = "[speakers.ines]\nname = 'Ines Marlowe'\ncolor = '#e8a33d'\n\
                    [speakers.gull]\nname = 'Old Gull'\ncolor = 'white'\n";
const YARN: &str = "title: Start\n---\nInes: Hello.\n===\n";

/// The id and name of whoever speaks first, and whether they have a colour.
fn first_speaker(project: &Project, start: &str, locale: Option<&str>) -> (String, String, bool) {
    let mut director = accepting(project.clone());
    director.set_locale(locale);
    director.play(start, &mut ()).unwrap();
    let mut events = director.step(&mut ());
    let line =
        events.find_map(|it| if let EventKind::Line(it) = it.kind { Some(it) } else { None });
    let speaker = line.unwrap().speaker().unwrap().clone();
    (speaker.id().into(), speaker.name().into(), speaker.color().is_some())
}

#[test]
fn the_cast_speaks_and_is_translated_in_every_format() {
    let project = project(&[
        ("cueline.toml", CAST),
        ("a.dlg", ":: a\nines: Hello."),
        ("b.yarn", YARN),
        ("c.json", EXPORT),
        ("locales/de.csv", "id,de\nspeaker:ines,Agnes\nspeaker:gull,Möwe\n"),
    ]);
    for (start, id, name, german) in [
        ("a", "ines", "Ines Marlowe", "Agnes"),
        ("Start", "ines", "Ines Marlowe", "Agnes"),
        ("Pier", "gull", "Old Gull", "Möwe"),
    ] {
        assert_eq!(first_speaker(&project, start, None), (id.into(), name.into(), true));
        assert_eq!(first_speaker(&project, start, Some("de")).1, german);
    }
    assert_eq!(Vec::from_iter(project.story().scripts()), ["a", "b", "c"]);
}

#[test]
fn a_script_is_read_again_when_the_cast_changes() {
    let mut project = project(&[("a.dlg", ":: a\nines: Hello.")]);
    assert_eq!(project.diagnostics().len(), 1);
    project.apply(changes(&[("cueline.toml", CAST)])).unwrap();
    assert_eq!(project.diagnostics(), []);
    assert_eq!(first_speaker(&project, "", None).1, "Ines Marlowe");
}

#[test]
fn the_cast_s_lines_are_tagged_and_converted() {
    let mut project = project(&[("cueline.toml", CAST), ("a.dlg", ":: a\nines glad: Hello.\n")]);
    let tagged = tools::tag(&project).unwrap();
    assert_eq!(tagged.iter().map(|it| it.added).sum::<usize>(), 1);
    project.apply(written(tagged.iter().map(|it| &it.draft))).unwrap();
    let converted = tools::convert(&project, ScriptFormat::Json).unwrap();
    assert_eq!(converted.losses, []);
    let alone = Project::new(written(&converted.drafts)).unwrap();
    assert_eq!(first_speaker(&alone, "", None), first_speaker(&project, "", None));
}

#[test]
fn copies_that_disagree_get_one_warning() {
    let project = project(&[
        ("cueline.toml", CAST),
        ("a.dlg", "@ ines Ines Marlowe #e8a33d\n:: a\nines: Hello."),
        ("b.dlg", "@ ines Ines Marlow #e8a33d\n:: a\nines: Hello."),
        ("c.dlg", "@ ines Ines Marlowe\n:: a\nines: Hello."),
    ]);
    let found = tools::check(&project, &[]);
    assert_eq!(Vec::from_iter(found.iter().map(brief)), ["warning[speakers-differ] b.dlg:1"]);
    assert_eq!(found[0].related().len(), 2);
}

#[test]
fn a_default_start_that_is_plainly_wrong_is_named() {
    let help = |manifest: &str, scripts: &[(&str, &str)]| {
        let files = [&[("cueline.toml", manifest)], scripts].concat();
        tools::check_default_start(&project(&files)).and_then(|it| it.help)
    };
    let scripts = [("barks.dlg", ":: a\nHo."), ("main.dlg", ":: a\nHi.")];
    assert!(help("entries = ['main']", &scripts).unwrap().ends_with("from `main`"));
    for manifest in ["", "entries = ['main', 'barks/a']", "start = 'main'\nentries = ['barks']"] {
        assert_eq!(help(manifest, &scripts), None);
    }
    let quay = YARN.replace("Start", "Quay");
    let setup = format!("title: Setup\n---\n<<declare $oars = 2>>\n===\n{quay}");
    assert!(help("", &[("a.yarn", &setup)]).unwrap().ends_with("from `Quay`"));
    assert_eq!(help("", &[("a.yarn", &quay)]), None);

    let refused = Project::new(changes(&[("cueline.toml", "start = 'mian'"), scripts[1]]));
    let error = refused.unwrap_err().diagnostics()[0].clone();
    assert_eq!((error.code, error.file.as_str()), (Code::UnknownNode, "cueline.toml"));
}
