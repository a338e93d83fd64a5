//! Random runs of every command, and the rules that the interface leaves to the document.

use cueline::talks::{Field, FieldValue};
use egui::{pos2, vec2};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::*;

const OFFICE: &str = include_str!("../../../../dialogue-data/scripts/tide-office.dialogue.ron");

/// The demo's database, with a key that Cueline does not know.
fn office() -> Database {
    let text = OFFICE.replacen("is_root:", "studio: (take: 3, tags: [\"a\"]), is_root:", 1);
    Database::parse("", text.as_bytes()).unwrap()
}

fn addresses(database: &Database) -> Vec<Address> {
    let of =
        |it: &Conversation| Vec::from_iter(it.entries.iter().map(|e| Address::new(it.id, e.id)));
    database.conversations.iter().flat_map(of).collect()
}

/// A command before it has met a database.
#[derive(Debug, Clone)]
struct Wish {
    kind: u8,
    picks: [Index; 2],
    text: String,
    number: f32,
    gesture: Option<u64>,
}

fn wish() -> impl Strategy<Value = Wish> {
    let text = r#"(gold|[a-c "\\\n\t{}\[\]/é日ש\u{0}]{0,8})"#;
    (0..24u8, any::<[Index; 2]>(), text, -1e4f32..1e4, proptest::option::of(0..2u64)).prop_map(
        |(kind, picks, text, number, gesture)| Wish { kind, picks, text, number, gesture },
    )
}

fn command(database: &Database, Wish { kind, picks, text, number, .. }: Wish) -> Option<Command> {
    let all = addresses(database);
    let [from, to] = picks.map(|pick| all.get(pick.index(all.len().max(1))).copied());
    let (Some(from), Some(to)) = (from, to) else { return Some(Command::AddConversation) };
    let (conversation, entries) = (from.conversation, vec![from.entry, to.entry]);
    let (at, small) = (pos2(number, number / 3.0), picks[1].index(3));
    let mut entry = Box::new(database.entry(from)?.clone());
    Some(match kind {
        0 => {
            (entry.dialogue_text, entry.is_root) = (text, number > 5e3);
            Command::SetEntry(conversation, entry)
        }
        1 => {
            let values = [
                FieldValue::Localization(text.clone()),
                FieldValue::Number(number),
                FieldValue::Actor(1),
            ];
            entry.condition = format!("vars[{}]", cueline::talks::rhai_string(&text));
            entry.fields.push(Field::new(text, values[small].clone()));
            Command::SetEntry(conversation, entry)
        }
        2 => Command::AddEntry { conversation, at },
        3 => Command::AddChild { parent: from, like: None, at: None },
        4 => Command::AddChild { parent: from, like: Some(to), at: Some(at) },
        5 => Command::Delete { conversation, entries },
        6 => Command::Move { conversation, entries, by: vec2(number, 7.0) },
        7 => Command::Arrange(conversation),
        8 => {
            let copied = Box::new(clipboard::copy(database, conversation, &entries)?);
            Command::Paste { conversation: to.conversation, copied, at }
        }
        9 => Command::Link { from, to },
        10 => Command::Unlink { from, link: small },
        11 => Command::Reorder { from, link: small, to: 0 },
        12 => Command::AddConversation,
        13 => Command::SetHeading(Heading {
            title: text,
            ..database.conversation(conversation)?.into()
        }),
        14 => Command::RemoveConversation(conversation),
        15 => Command::AddActor,
        16 => {
            let mut actor = database.actors.get(small)?.clone();
            actor.name = text;
            Command::SetActor(actor)
        }
        17 => Command::RemoveActor(entry.actor),
        18 => Command::AddVariable,
        19 | 20 => {
            let mut variable = database.variables.get(small)?.clone();
            (variable.name, variable.initial) = (text, FieldValue::Number(number));
            Command::SetVariable(small, variable)
        }
        21 => Command::RemoveVariable(small),
        22 => Command::Renumber,
        _ => Command::Replace(Box::new(Document::blank().database)),
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(9),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_run_of_edits_can_be_undone_redone_saved_and_loaded(
        wishes in proptest::collection::vec(wish(), 1..40),
    ) {
        let mut document = Document::new(office());
        for wish in wishes {
            let (before, gesture) = (document.database.clone(), wish.gesture.map(Gesture));
            let Some(command) = command(&before, wish) else { continue };
            if document.apply(command, gesture).is_err() {
                prop_assert_eq!(&document.database, &before);
            }
        }
        let (edited, text) = (document.database.clone(), document.database.to_string());
        let loaded = Database::parse("", text.as_bytes()).unwrap();
        prop_assert_eq!(&loaded, &edited);
        prop_assert_eq!(loaded.to_string(), text);

        while document.undo().is_some() {}
        prop_assert_eq!((&document.database, document.revision()), (&office(), Revision::default()));
        while document.redo().is_some() {}
        prop_assert_eq!(document.database, edited);
    }
}

fn reply(document: &mut Document, parent: Address) -> Address {
    match document.apply(Command::AddChild { parent, like: None, at: None }, None) {
        Ok(Subject::Entries(conversation, entries)) => Address::new(conversation, entries[0]),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_child_swaps_speaker_and_listener_and_its_deletion_takes_the_link() {
    let mut document = Document::blank();
    let root = addresses(&document.database)[0];
    let greeting = reply(&mut document, root);
    let answer = reply(&mut document, greeting);
    let cast = |at| document.database.entry(at).map(|it| (it.actor, it.conversant));
    assert_eq!([greeting, answer].map(cast), [Some((1, 0)), Some((0, 1))]);

    let delete = Command::Delete { conversation: answer.conversation, entries: vec![answer.entry] };
    document.apply(delete, None).unwrap();
    assert_eq!(document.database.entry(greeting).unwrap().links, []);
}

#[test]
fn logic_follows_a_renamed_variable_and_nothing_else_changes() {
    let mut document = Document::blank();
    let root = addresses(&document.database)[0];
    document.apply(Command::AddVariable, None).unwrap();
    let mut entry = Box::new(document.database.entry(root).unwrap().clone());
    entry.script =
        r#"vars["flag"] = vars.flag || vars.has("flag") || vars.flags || f("flag")"#.into();
    document.apply(Command::SetEntry(root.conversation, entry), None).unwrap();
    let mut variable = document.database.variables[0].clone();
    variable.name = "met".into();
    document.apply(Command::SetVariable(0, variable), None).unwrap();
    assert_eq!(
        document.database.entry(root).unwrap().script,
        r#"vars["met"] = vars["met"] || vars.has("met") || vars.flags || f("flag")"#
    );
}

#[test]
fn an_automatic_layout_lets_no_cards_overlap() {
    let positions = layout::arranged(&office().conversations[0]);
    for (index, one) in positions.iter().enumerate() {
        let is_clear = |other: &egui::Pos2| !layout::card(*one).intersects(layout::card(*other));
        assert!(positions[..index].iter().all(is_clear), "{one}");
    }
}
