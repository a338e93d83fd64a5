//! Proofs, recording scripts, word counts, maps and new projects.

use cueline::tools::{self, MapFormat, Shown};
use cueline::{Code, Project, Severity};

use super::{EXPORT, project, text, written};
use crate::locales::po;
use crate::support::brief;

const FERRY: &str = "@ oda Oda/Locks
:: quay
Fog on the water. #line:fog
// Warmly.
oda glad: [b]Hello[/b], {name}! voice=oda-1 #line:hi
? Say \"hi\" <3 if: name != \"\" reason=shy -> aboard
? Wait
    <-> aboard
:: aboard
oda: -Sit.
";

fn ferry() -> Project {
    project(&[
        ("a.dlg", FERRY),
        ("locales/de.po", &po(&[("hi", "Grüß dich, {name}!")])),
        ("cueline.toml", "samples.name = \"Bartholomew\""),
    ])
}

#[test]
fn proofs_have_samples_every_option_and_the_place_of_their_words() {
    let project = ferry();
    let describe = |proof: &tools::Proof<'_>| {
        let words = match &proof.shown {
            Shown::Line(line) => line.text().to_string(),
            Shown::Menu(menu) => {
                format!("{:?}", Vec::from_iter(menu.options.iter().map(|it| it.enabled)))
            }
            Shown::Question(question) => question.variable.clone(),
            other => panic!("{other:?}"),
        };
        format!(
            "{words} {} {}",
            proof.is_translated,
            brief(&proof.diagnostic(Severity::Note, Code::Overflow, ""))
        )
    };
    let wanted = [
        "Fog on the water. false note[overflow] a.dlg:3",
        "Grüß dich, Bartholomew! true note[overflow] locales/de.po:3",
        "[false, true] false note[overflow] a.dlg:6",
        "-Sit. false note[overflow] a.dlg:10",
    ];
    assert_eq!(Vec::from_iter(tools::proofs(&project, "de").iter().map(describe)), wanted);
}

#[test]
fn each_speaker_gets_a_sheet_with_cues_and_directions() {
    let sheets = tools::recording_scripts(&ferry(), "de");
    assert_eq!(
        Vec::from_iter(sheets.iter().map(|it| it.path.as_str())),
        ["narration.csv", "Oda-Locks.csv"]
    );
    let rows: Vec<_> = text(&sheets[1]).lines().collect();
    assert_eq!(
        rows[1],
        "hi,oda-1,\"Grüß dich, {name}!\",Warmly.; expression: glad,Fog on the water.,a/quay,a.dlg:5,"
    );
    assert!(rows[2].ends_with(",,'-Sit.,,,a/aboard,a.dlg:10,untranslated"), "{}", rows[2]);
}

#[test]
fn words_are_counted_by_speaker_and_locale() {
    let counts = tools::word_counts(&ferry());
    let of = |locale, speaker| {
        let count = counts.iter().find(|it| it.locale == locale && it.speaker == speaker).unwrap();
        (count.texts, count.words, count.untranslated_words)
    };
    assert_eq!(
        [of("en", "Oda/Locks"), of("en", "(narration)"), of("de", "Oda/Locks")],
        [(2, 2, 0), (1, 4, 0), (1, 2, 1)]
    );
}

#[test]
fn the_map_labels_each_arrow_and_keeps_text_as_text() {
    let dot = tools::map(&ferry(), MapFormat::Dot);
    assert!(
        dot.contains(r#"[label="Say \"hi\" <3 if name != \"\""];"#)
            && dot.contains(r#"[label="Wait", style=dashed];"#),
        "{dot}"
    );
    let mermaid = tools::map(&ferry(), MapFormat::Mermaid);
    assert!(
        mermaid.contains("-->|\"Say #34;hi#34; #60;3 if") && mermaid.contains("-.->|\"Wait\"|"),
        "{mermaid}"
    );
    let graph = tools::map(&project(&[("a.json", EXPORT)]), MapFormat::Dot);
    assert_eq!((graph.matches(" -> ").count(), graph.contains("START")), (9, false));
}

#[test]
fn a_new_project_is_clean_and_all_of_it_can_be_reached() {
    let project = Project::new(written(&tools::new_project())).unwrap();
    assert_eq!(tools::check(&project, &[]), []);
    let explored =
        tools::explore(&project, &Default::default(), |_| std::ops::ControlFlow::Continue(()))
            .unwrap();
    assert!(explored.findings.is_empty());
}

#[test]
fn sheets_say_what_is_new_recorded_or_changed_since() {
    let mut earlier = Vec::new();
    let mut states = |words: &str, clips: &[(&str, &str)]| {
        let script = format!(":: a\n{words} #line:one\nTwo. voice=second #line:two\n");
        let project = project(&[&[("a.dlg", script.as_str())], clips].concat());
        let sheet = tools::recording_scripts_since(&project, "en", &earlier).unwrap().remove(0);
        let state = |row: &str| row.split(',').skip(8).take(2).collect::<Vec<_>>().join(" ");
        let states = Vec::from_iter(text(&sheet).lines().skip(1).map(state));
        // As a spreadsheet in German saves it.
        earlier = vec![(sheet.path.clone(), text(&sheet).replace(',', ";").into_bytes())];
        states
    };
    let (first, again) = (("voices/one.ogg", "1"), ("voices/one.ogg", "2"));
    let second = ("voices/en/second.wav", "3");
    assert_eq!(states("One.", &[]), ["new ", "new "]);
    assert_eq!(states("One.", &[first]), ["recorded ", "new "]);
    assert_eq!(states("Won.", &[first, second]), ["changed One.", "recorded "]);
    assert_eq!(states("Won.", &[first, second]), ["changed One.", "recorded "]);
    assert_eq!(states("Won.", &[again]), ["recorded ", "new "]);
    assert_eq!(states("Own.", &[first]), ["changed Won.", "new "]);
}

#[test]
fn a_proof_has_each_alternative_and_case_as_a_wording() {
    let script = "declare n = 1
:: a
Plain {n}.
{cycle: a | b {cycle: c | d}}
{n > 1 ? \"many\" : \"few\"}
[select={n} f=she other=\"it %\"/]
";
    let project = project(&[("a.dlg", script)]);
    let words = |proof: &tools::Proof<'_>| {
        Vec::from_iter(proof.wordings().map(|it| it.shown.line().text().to_string())).join(", ")
    };
    let found = Vec::from_iter(tools::proofs(&project, "en").iter().map(words));
    assert_eq!(found, ["Plain 1.", "a, b c, b d", "few, many", "it 1, she"]);
}
