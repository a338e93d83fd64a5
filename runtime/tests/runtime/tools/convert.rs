//! A converted script plays as its source does, or says why not.

use std::path::Path;

use cueline::tools::{self, ScriptFormat};
use cueline::{EventKind, Input, Phase, Project, Severity, Stage};

use super::{EXPORT, project, text, written};
use crate::cases::sections;
use crate::support::{accepting, changes};

const FORMATS: [ScriptFormat; 4] =
    [ScriptFormat::Compact, ScriptFormat::Json, ScriptFormat::Yaml, ScriptFormat::Toml];

/// What a player sees and the game is told on one seeded route. `None` if play reports a problem.
fn route(project: &Project, start: &str, seed: u64) -> Option<Vec<String>> {
    let (mut director, mut rng, mut told) =
        (accepting(project.clone()), fastrand::Rng::with_seed(seed), Vec::new());
    director.set_seed(seed);
    director.play(start, &mut ()).ok()?;
    let said = |line: &cueline::Line| {
        format!("{:?} {} {:?}", line.speaker().map(|it| it.name()), line.text(), line.voice())
    };
    for _ in 0..60 {
        for event in director.step(&mut ()) {
            told.push(match &event.kind {
                EventKind::Line(line) => said(line),
                EventKind::Menu(menu) => format!(
                    "{} {:?}",
                    said(&menu.prompt),
                    Vec::from_iter(menu.options.iter().map(|it| (it.text.to_string(), it.enabled)))
                ),
                EventKind::Command(command) => command.name().to_owned(),
                EventKind::Marker { tag, .. } => tag.name().to_lowercase(),
                EventKind::Diagnostic(_) => return None,
                _ => continue,
            });
        }
        let Some(view) = director.view(Stage::MAIN) else { break };
        let input = match (view.phase(), view.menu()) {
            (_, Some((menu, _))) => Input::Choose(rng.choice(Vec::from_iter(
                (0..menu.options.len()).filter(|row| menu.options[*row].enabled),
            ))?),
            (Phase::Asking, _) => Input::Answer("7".into()),
            (Phase::Revealed, _) => Input::Advance,
            _ => continue,
        };
        director.input(Stage::MAIN, input);
    }
    Some(told)
}

/// Asserts that each conversion without loss plays the same routes, and returns how many there were.
fn compare(source: &Project, start: &str, name: &str) -> usize {
    let routes: Vec<_> =
        (0..4).filter_map(|seed| Some((seed, route(source, start, seed)?))).collect();
    let converted = FORMATS.map(|format| tools::convert(source, format).unwrap());
    let lossless = converted.iter().filter(|it| it.is_lossless() && !routes.is_empty());
    let check = |converted: &&tools::Converted| {
        let scripts: String = converted.drafts.iter().map(text).collect();
        let copy = Project::new(written(&converted.drafts))
            .unwrap_or_else(|errors| panic!("{name}: {errors}"));
        routes.iter().for_each(|(seed, told)| {
            assert_eq!(route(&copy, start, *seed).as_ref(), Some(told), "{name}:\n{scripts}");
        });
    };
    lossless.inspect(check).count()
}

#[test]
fn every_script_of_the_language_cases_plays_the_same_routes_when_converted() {
    let mut compared = 0;
    for folder in Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").read_dir().unwrap() {
        for file in folder.unwrap().path().read_dir().unwrap() {
            let cases =
                std::fs::read_to_string(file.unwrap().path()).unwrap().replace("\r\n", "\n");
            for (name, case) in sections(&cases, "#### ") {
                let files: Vec<_> = sections(case, "## ")
                    .into_iter()
                    .filter_map(|(head, text)| Some((head.strip_prefix("file ")?, text)))
                    .collect();
                // A manifest or a plugin is no script, and is not converted.
                let is_bare = files.iter().all(|(path, _)| {
                    !path.contains("cueline.toml") && !path.contains("yarnproject")
                });
                if let Some(source) = Project::new(changes(&files)).ok().filter(|_| is_bare) {
                    compared += compare(
                        &source,
                        if source.story().node("Start").is_some() { "Start" } else { "" },
                        name,
                    );
                }
            }
        }
    }
    assert!(compared > 250, "only {compared} conversions had no loss");
}

#[cfg(feature = "any-lua")]
#[test]
fn a_graphs_groups_priorities_and_plain_lua_become_conditions() {
    let export = EXPORT.replace("\"fr-FR\"", "\"Mood\"");
    assert_eq!(compare(&project(&[("a.json", &export)]), "Pier", "the export"), 4);
}

#[test]
fn text_that_looks_like_syntax_stays_text() {
    let texts = [
        "end",
        "-> away",
        "<-> back",
        "? what",
        "# hash",
        "#tag",
        "@ me",
        ":: node",
        "// remark",
        "oda: not hers",
        " padded ",
        "two\nlines",
        "at speed=2",
        "ends #tag",
        "if: true",
        "back\\\\slash \\[x\\] \\{y\\} \\<b>",
        "set x = 1",
        "007",
        "",
    ];
    let says = texts.map(|text| serde_json::json!({ "kind": "say", "text": text }));
    let options = texts.map(|text| serde_json::json!({ "text": text, "steps": [{ "kind": "say", "speaker": "oda", "text": text }] }));
    let menu = serde_json::json!({ "kind": "choice", "text": "oda: hm", "options": options });
    let script = serde_json::json!({ "speakers": { "oda": {} }, "nodes": { "a": { "steps": ([&says[..], &[menu.clone(), menu]].concat()) } } });
    assert_eq!(compare(&project(&[("a.json", &script.to_string())]), "", "odd texts"), 4);
}

#[test]
fn a_compact_script_comes_back_from_each_format_as_it_was() {
    let script = r#"# ferry #act:2
@ oda Oda of the Locks #33aaff avatar=oda side=left face.glad=oda-glad #age:70
declare coins = 4

:: quay #place:"north quay"
oda glad: [wave]Three[/wave] coins.[pause=0.5/] voice=v1 speed=2 #line:fare
on reveal: do ring times=2 pitch={coins * (1 + 2)} #blocking
?? Well? timeout=5
? Pay if: coins >= 3 reason="too dear" -> aboard #once #default #line:pay
    set coins = coins - 3
? Swim
first:
    if: #once:ever
        Cold.
    Still cold.

:: aboard
if: coins == 1
    <-> quay if: not visited("quay")
else if: coins > 1
    set name = ask "Who?"
else:
    end
"#;
    for format in FORMATS {
        let there = tools::convert(&project(&[("a.dlg", script)]), format).unwrap();
        let back =
            tools::convert(&Project::new(written(&there.drafts)).unwrap(), ScriptFormat::Compact)
                .unwrap();
        assert_eq!((there.losses, text(&back.drafts[0])), (vec![], script));
    }
}

#[test]
fn what_cannot_be_carried_over_is_named_at_its_line() {
    let lost = |path, script, format| {
        let converted = tools::convert(&project(&[(path, script)]), format).unwrap();
        Vec::from_iter(
            converted.losses.iter().filter(|it| it.severity == Severity::Warning).map(|it| it.line),
        )
    };
    let yarn = "title: Start\n---\n<<fade black 2>>\n{1 / 3}\n<<detour Aside>>\n===\ntitle: Aside\n---\n<<jump {\"Start\"}>>\n===";
    assert_eq!(lost("a.yarn", yarn, ScriptFormat::Json), [4, 9, 9]);
    assert_eq!(lost("a.dlg", ":: a\nHi. #mood:null", ScriptFormat::Toml), [2]);
    assert_eq!(lost("a.dlg", ":: a\nHi.\n?? Well? voice=v1\n? Go", ScriptFormat::Yaml), [3]);
    let both_quotes = "nodes:\n  a:\n    steps:\n      - { kind: say, text: Hi., meta: { note: \"it's \\\"so\\\"\" } }";
    assert_eq!(lost("a.yaml", both_quotes, ScriptFormat::Compact), [4]);
    let lua = EXPORT.replace(">= 3", ">= math.random(3)");
    assert_eq!(lost("a.json", &lua, ScriptFormat::Compact), [1, 9]);
}
