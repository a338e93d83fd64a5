//! Markup in values: text unless the project opts in, and `check` says so.

use crate::rig::Rig;
use crate::support::{brief, changes};

const NAMED: &str = "title: Start\n---\n<<declare $who = \"<color=red>Oda</color>\">>\n{$who}: Hello.\n\
    [character name={$who}/]Again.\n===\n";

fn loaded(file: &str, script: &str, markup: &str) -> Rig {
    Rig::of(changes(&[(file, script), ("cueline.toml", &format!("values.markup = {markup}"))]))
}

fn warnings(rig: &Rig) -> Vec<String> {
    let found = cueline::tools::check(rig.director.project(), &[]);
    found.iter().filter(|it| it.code == cueline::Code::Markup).map(brief).collect()
}

#[test]
fn a_tag_in_a_name_is_shown_and_reported_unless_the_project_opts_in() {
    for (markup, name, wanted) in [
        ("false", "<color=red>Oda</color>", &["warning[markup] a.yarn:4"][..]),
        ("['other']", "<color=red>Oda</color>", &["warning[markup] a.yarn:4"]),
        ("['$who']", "Oda", &[]),
        ("true", "Oda", &[]),
    ] {
        let mut rig = loaded("a.yarn", NAMED, markup);
        assert_eq!(warnings(&rig), wanted);
        let lines = rig.director.preview("", 2, &mut rig.game).unwrap();
        assert_eq!(Vec::from_iter(lines.iter().map(|it| it.speaker().unwrap().name())), [name; 2]);
    }
}

#[test]
fn only_the_named_values_are_markup_and_none_runs_an_expression() {
    let script =
        "declare title = ''\ndeclare name = ''\ndeclare secret = 7\n:: a\n{title} {name}[/]!";
    let mut rig = loaded("a.dlg", script, "['title']");
    rig.set("title", r"[b]Sir {secret} \\{secret} {cycle: a|b} \[x\]");
    rig.set("name", "[i]Al");
    rig.start();
    let text = rig.view().line().unwrap().0.text();
    assert_eq!(text.as_str(), r"Sir {secret} \{secret} {cycle: a|b} [x] [i]Al!");
    let styles = text.runs().iter().map(|run| (run.style.bold, run.style.italic));
    assert_eq!(Vec::from_iter(styles), [(true, false), (false, false)]);
}

#[test]
fn check_follows_markup_into_a_hole_and_passes_what_only_looks_like_it() {
    let script = "declare rank = 'Sir'\ndeclare sum = '3 < 4 [sic]'\n:: a
set full = title + ' Al'
set title = '[wave]Lord[/wave]'
set is_lord = title == '[wave]Lord[/wave]'
{full} {full}
{is_lord} {sum} {rank} {'[b]'}
{rank + '[br/]'}";
    let wanted = ["warning[markup] a.dlg:7", "warning[markup] a.dlg:9"];
    assert_eq!(warnings(&loaded("a.dlg", script, "false")), wanted);
}
