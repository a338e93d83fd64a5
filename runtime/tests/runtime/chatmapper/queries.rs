//! Questions about a story's shape, on an export and on a script.

use super::*;

fn names<'a>(nodes: impl Iterator<Item = cueline::Node<'a>>) -> Vec<&'a str> {
    nodes.map(cueline::Node::name).collect()
}

fn lighthouse() -> Project {
    let first = [
        root(&[1]),
        line(1, "One.|Two.", &[2, 5]),
        group(2, &[3, 4]),
        option(3, "Back", &[0]),
        option(4, "Up", &[200, 5]),
        option(5, "Leave", &[]),
    ];
    project_with(&export(&[&first, &[root(&[1]), line(1, "Top.", &[])], &[root(&[])]]), "")
}

#[test]
fn conversations_entries_and_assets_can_be_looked_up() {
    let project = lighthouse();
    let story = project.story();
    let talk = story.node("Talk 1").unwrap();
    assert_eq!((Some(talk), talk.title()), (story.node("1"), Some("Talk 1")));
    assert_eq!((talk.root(), talk.meta().number("Act")), (story.node("1:0"), Some(2.0)));
    let lines = Vec::from_iter(story.node("1:1").unwrap().lines());
    assert_eq!(lines, [(Some("2"), "One."), (Some("2"), "Two.")]);
    assert_eq!(story.speakers().find(|actor| actor.id() == "2").unwrap().name(), "Oda");
    assert_eq!(story.node("1:3").unwrap().menu_text(), Some("Back"));
    assert_eq!(story.node("1:9"), None);
    assert_eq!(Vec::from_iter(story.table("Item").map(|(name, _)| name)), ["Oil-can"]);
    assert_eq!(story.script_meta("light").unwrap().text("Title"), Some("Lighthouse"));
    assert_eq!(Vec::from_iter(story.variable_names()), ["Coins", "Met", "Your_Name"]);
}

#[test]
fn successors_keep_groups_and_offered_flattens_them() {
    let project = lighthouse();
    let from = |name| project.story().node(name).unwrap();
    assert_eq!(names(from("1:1").successors()), ["1:2", "1:5"]);
    assert_eq!(names(from("1:1").offered()), ["1:3", "1:4", "1:5"]);
    assert_eq!(names(from("1:4").successors()), ["2:0", "1:5"]);
    assert_eq!(names(project.story().endings()), ["1:5", "2:1", "3:0"]);
}

#[test]
fn a_walk_is_depth_first_and_leaves_out_the_root() {
    let project = lighthouse();
    let walk = project.story().node("Talk 1").unwrap().walk();
    assert_eq!(
        Vec::from_iter(walk.map(|(depth, node)| (depth, node.name()))),
        [(1, "1:1"), (2, "1:2"), (3, "1:3"), (3, "1:4"), (4, "2:0"), (5, "2:1"), (4, "1:5")]
    );
}

#[test]
fn the_same_questions_work_on_a_script() {
    let script = ":: a\nset n = 1\n? B -> b\n? C -> c\n:: b\n{tide}\n-> a\n:: c\nBye.\n";
    let project = Project::new(changes(&[("s.dlg", script)])).unwrap();
    let (story, start) = (project.story(), project.story().node("a").unwrap());
    assert_eq!(names(start.offered()), ["b", "c"]);
    assert_eq!(names(start.walk().map(|(_, node)| node)), ["b", "c"]);
    assert_eq!(names(story.endings()), ["c"]);
    assert_eq!(Vec::from_iter(story.variable_names()), ["n", "tide"]);
}

#[test]
fn a_field_that_only_looks_like_a_number_keeps_its_text() {
    let take =
        super::line(1, "Hi.", &[]).field("Take", "007").field("Cut", "1.10").field("Reel", "2");
    let line = super::director(&[root(&[1]), take]).preview("", 1, &mut ()).unwrap().remove(0);
    let texts = ["Take", "Cut", "Reel"].map(|name| line.meta().text(name));
    assert_eq!((texts, line.meta().number("Cut")), ([Some("007"), Some("1.10"), None], Some(1.1)));
}
