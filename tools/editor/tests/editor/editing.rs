//! The canvas, the inspector, the problems and the preview.

use cueline::talks::{Database, Entry, FieldValue, Link};
use egui::{Event, Key, Modifiers, vec2};

use crate::rig::{CTRL, CTRL_SHIFT, Desk, NONE, Rig};

fn gate() -> (Desk, Rig) {
    let desk = Desk::new();
    let mut rig = desk.open();
    rig.write_the_gate();
    (desk, rig)
}

/// The gate, with nothing for `cueline check` to find.
fn sound_gate() -> (Desk, Rig) {
    let (desk, mut rig) = gate();
    rig.click_at(rig.card("Move along.").center());
    rig.fill("Script", "vars[\"pass\"] = true");
    (desk, rig)
}

fn saved(desk: &Desk, rig: &mut Rig, line: &str) -> Entry {
    rig.press(CTRL, Key::S);
    desk.entries().into_iter().rfind(|it| it.dialogue_text == line).unwrap()
}

fn targets(entry: &Entry) -> Vec<(i32, i32)> {
    entry.links.iter().map(|it| (it.dest_conversation, it.dest_entry)).collect()
}

#[test]
fn links_are_reordered_removed_and_restored() {
    let (desk, mut rig) = gate();
    let [first, second] = targets(&saved(&desk, &mut rig, "Who goes there?"))[..] else { panic!() };
    rig.click_at(rig.card("Who goes there?").center());
    rig.click("↑");
    assert_eq!(targets(&saved(&desk, &mut rig, "Who goes there?")), [second, first]);

    let (from, to) = (rig.card("Who goes there?"), rig.card("Nobody."));
    rig.click_at(from.right_center().lerp(to.left_center(), 0.5));
    rig.press(NONE, Key::Delete);
    assert_eq!(targets(&saved(&desk, &mut rig, "Who goes there?")), [second]);
    rig.press(CTRL, Key::Z);
    rig.press(CTRL, Key::Z);
    rig.press(CTRL_SHIFT, Key::Z);
    assert_eq!(targets(&saved(&desk, &mut rig, "Who goes there?")), [second, first]);
}

#[test]
fn several_cards_are_dragged_copied_and_pasted_with_the_link_between_them() {
    let (desk, mut rig) = gate();
    let height = |entry: Entry| match entry.fields.iter().find(|it| it.title == "canvas_y") {
        Some(cueline::talks::Field { value: FieldValue::Number(y), .. }) => *y,
        _ => panic!("{entry:?}"),
    };
    let before = height(saved(&desk, &mut rig, "Move along."));
    rig.click_at(rig.card("Nobody.").center());
    rig.stroke(Modifiers::SHIFT, &[rig.card("Move along.").center()]);
    let held = rig.card("Nobody.").center();
    rig.drag(held, held - vec2(0.0, 60.0));
    assert!(height(saved(&desk, &mut rig, "Move along.")) < before - 59.0);

    rig.send(Event::Copy);
    rig.send(Event::Paste(rig.clipboard.clone()));
    let (answer, reply) =
        (saved(&desk, &mut rig, "Nobody."), saved(&desk, &mut rig, "Move along."));
    assert_eq!((desk.entries().len(), answer.links[0].dest_entry), (8, reply.id));
}

#[test]
fn a_link_to_another_conversation_is_made_and_followed_and_search_finds_the_way_back() {
    let (desk, mut rig) = gate();
    rig.add_to("CONVERSATIONS");
    rig.write("Yard");
    rig.press(CTRL, Key::Enter);
    rig.write("Geese everywhere.");
    rig.press(CTRL, Key::F);
    rig.write("ALONG");
    rig.press(NONE, Key::Enter);
    rig.press(NONE, Key::Escape);
    rig.click("Link to…");
    rig.write("geese");
    rig.press(NONE, Key::Enter);
    assert_eq!(targets(&saved(&desk, &mut rig, "Move along."))[0].0, 2);
    rig.click("1. Yard › Geese everywhere.");
    assert!(rig.card("Geese everywhere.").is_positive());
}

#[test]
fn a_mistake_in_rhai_is_counted_marked_and_jumped_to() {
    let (_desk, mut rig) = sound_gate();
    assert!(rig.shows("No problems") && !rig.texts().contains(&"!"), "{:#?}", rig.texts());
    rig.click_at(rig.card("Nobody.").center());
    rig.fill("Script", "let = ;");
    assert!(rig.card("Nobody.").left_top().distance(rig.find("!").center()) < 10.0);
    rig.click_at(rig.card("Welcome.").center());
    assert!(!rig.texts().contains(&"let = ;"));
    rig.click("1 problem");
    let row = rig.texts().into_iter().find(|it| it.starts_with("Entry 1:")).unwrap().to_owned();
    rig.click(&row);
    assert!(rig.texts().contains(&"let = ;"));
}

#[test]
fn a_condition_that_cannot_run_is_one_problem_on_its_card() {
    let (_desk, mut rig) = sound_gate();
    rig.click_at(rig.card("Nobody.").center());
    let mut write = |condition: &str| {
        rig.fill("Condition", "");
        rig.press(CTRL, Key::A);
        rig.write(condition);
        let mark = rig.places("!").next().map(|it| it.center());
        let is_marked = mark.is_some_and(|it| it.distance(rig.card("Nobody.").left_top()) < 10.0);
        let counts = rig.texts().into_iter().filter(|it| it.contains(" problem"));
        (counts.collect::<String>(), is_marked)
    };
    for wrong in ["vars[\"pas\"]", "pass", "has_pass()", "1 + 1", "vars[\"pass\"].len() > 1", "1 >"]
    {
        assert_eq!(write(wrong), ("1 problem".into(), true), "{wrong}");
    }
    for right in ["!vars[\"pass\"]", "dice(6) > 3", "displayed() == 0"] {
        assert_eq!(write(right), ("No problems".into(), false), "{right}");
    }
}

#[test]
fn a_condition_may_read_what_only_a_script_makes() {
    let (_desk, mut rig) = sound_gate();
    rig.click_at(rig.card("Nobody.").center());
    rig.fill("Script", "vars[\"lied\"] = true");
    rig.click_at(rig.card("Welcome.").center());
    rig.fill("Condition", "vars[\"lied\"]");
    assert!(rig.shows("No problems"), "{:#?}", rig.texts());
}

#[test]
fn a_number_field_refuses_what_is_no_number_and_so_does_a_change_of_kind() {
    let desk = Desk::new();
    desk.write(
        r#"(version: "1", actors: [], conversations: [], variables: [
        (name: "gold", initial: Number(55)), (name: "mood", initial: Text("glum"))])"#,
    );
    desk.write(Database::parse("", desk.text().as_bytes()).unwrap().to_string());
    let (mut rig, before) = (desk.open(), desk.text());
    rig.click("gold");
    for typed in [&["lots"][..], &["NaN"], &["1e99"], &["1", ",5"]] {
        rig.click("55");
        typed.iter().for_each(|part| rig.write(part));
        rig.press(NONE, Key::Enter);
        assert!(rig.shows(&format!("`{}` is not a number", typed.concat())), "{:#?}", rig.texts());
    }
    rig.click("mood");
    rig.click("Text");
    rig.click("Number");
    assert!(rig.shows("`glum` is no Number"), "{:#?}", rig.texts());
    rig.press(CTRL, Key::S);
    assert_eq!(desk.text(), before);

    rig.click("gold");
    rig.click("55");
    rig.write("2.5");
    rig.press(CTRL, Key::S);
    assert_eq!(desk.text(), before.replace("55.0", "2.5"));
}

#[test]
fn a_tag_stops_short_of_the_next_card() {
    let (desk, _) = gate();
    let mut database = Database::parse("", desk.text().as_bytes()).unwrap();
    let mut other = database.conversations[0].clone();
    (other.id, other.title) = (2, "The yard behind the gatehouse".into());
    database.conversations[0].entries[0].links.push(Link::new(2, other.entries[0].id));
    database.conversations.push(other);
    desk.write(database.to_string());
    let mut rig = desk.open();
    rig.press(NONE, Key::F);
    let tag = rig.find("→ The yard behind the gatehouse");
    assert!(tag.right() < rig.card("Who goes there?").left());
}

#[test]
fn typing_changes_the_line_in_the_preview() {
    let (_desk, mut rig) = gate();
    let quads = |rig: &mut Rig| rig.editor.preview().quads().count();
    rig.click_at(rig.card("Welcome.").center());
    let before = quads(&mut rig);
    rig.press(NONE, Key::Enter);
    rig.write(" Wipe your boots on the mat.");
    rig.until("longer", |rig| quads(rig) >= before + 22);
}

#[test]
fn play_takes_the_branch_that_a_changed_variable_opens() {
    let (_desk, mut rig) = gate();
    rig.click("State");
    rig.click("pass");
    rig.press(CTRL, Key::F5);
    rig.until("greeted", |rig| rig.shows("Stranger: Who goes there?"));
    rig.press(NONE, Key::Space);
    rig.press(NONE, Key::ArrowDown);
    rig.press(NONE, Key::Space);
    rig.until("answered", |rig| rig.shows("Player: A friend."));
}

#[test]
fn another_format_is_a_map_that_follows_its_file_and_takes_no_edit() {
    let desk = Desk::new();
    let (file, script) =
        (desk.path("well.dlg"), ":: well\nIt is deep.\n? Shout -> echo\n:: echo\nShout!\n");
    std::fs::write(&file, script).unwrap();
    let mut rig = Rig::new(&file, desk.path(".drafts"));
    assert!(rig.shows("read-only") && rig.shows("It is deep."), "{:#?}", rig.texts());
    rig.press(CTRL, Key::A);
    rig.press(NONE, Key::Delete);
    rig.press(CTRL, Key::S);
    assert!(rig.shows("It is deep."));
    assert_eq!(std::fs::read_to_string(&file).unwrap(), script);
    std::fs::write(&file, script.replace("deep", "dry")).unwrap();
    rig.until("read again", |rig| rig.shows("It is dry."));
}
