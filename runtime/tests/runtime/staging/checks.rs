//! What `check` and `explore` make of staging.

use cueline::{Project, tools};

use super::script;
use crate::support::{brief, changes};

fn problems(manifest: &str, body: &str) -> Vec<String> {
    let art = ["backdrops/Quay.JPG", "figures/oda.png", "figures/oda_glad.png", "music/reel.ogg"];
    let files = changes(&[("cueline.toml", manifest), ("a.dlg", &script(body))]);
    let mut project = Project::default();
    let _ = project.apply(art.iter().fold(files, |files, path| files.write(path, "")));
    let found = tools::check(&project, &[]).into_iter();
    found
        .map(|it| format!("{} {} {}", brief(&it), it.message, it.help.unwrap_or_default()))
        .collect()
}

#[test]
fn a_right_project_has_no_findings() {
    let body = "declare who = \"\"\nset who = \"oda\"\ndo backdrop name=quay\ndo show who=oda face=glad\n\
                do move who={who} to=left\ndo music name=reel\ndo ambience name=none\noda glad: Hi.";
    assert_eq!(problems("[staging]", body), [""; 0]);
}

#[test]
fn each_mistake_is_named_at_its_line() {
    for (step, code, words) in [
        ("do backdrop name=quey", "warning[missing-art]", "did you mean `quay`"),
        ("do music name=waltz", "warning[missing-art]", "music/waltz.ogg"),
        ("do show who=pim", "warning[missing-art]", "figures/pim.png"),
        ("do show who=oda face=gald", "warning[missing-art]", "did you mean `glad`"),
        ("oda: Hi [expression=sad/]there.", "warning[missing-art]", "figures/oda_sad.png"),
        ("do hide who=odda", "warning[unknown-speaker]", "did you mean `oda`"),
        ("do show who=oda place=lefft", "error[bad-value]", "did you mean `left`"),
        ("do show who=oda fase=glad", "error[unknown-key]", "did you mean `face`"),
        ("do move who=oda", "error[missing]", "needs `to`"),
        ("do fade to=blak", "error[bad-value]", "did you mean `black`"),
        ("do shake time=-1", "error[bad-value]", "from 0 to 600"),
    ] {
        let found = problems("[staging]", &format!("do show who=oda\n{step}\nHi."));
        let is_right =
            |it: &String| it.starts_with(&format!("{code} a.dlg:5")) && it.contains(words);
        assert!(found.len() == 1 && is_right(&found[0]), "{step}: {found:?}");
    }
}

#[test]
fn the_manifest_is_checked() {
    for (manifest, words) in [
        ("[staging]\ndim = 2", "from 0 to 1"),
        ("[staging.figures.oda]\nplace = \"lefft\"", "did you mean `left`"),
        ("[staging.places]\ndoor = { y = 1 }", "`x`"),
        ("[staging.folders]\nmusic = \"../music\"", "outside the project"),
    ] {
        let found = problems(manifest, "Hi.");
        assert!(found[0].contains("cueline.toml:2") && found[0].contains(words), "{found:?}");
    }
}
