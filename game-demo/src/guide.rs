//! Playing without seeing: the arrows go from one person to the next, and all is said aloud.
//!
//! The words are lines of `hud.dlg`, so they reload and are translated like any others.

use cueline::Line;
use cueline_presenters::{Dialogue, Urgency};
use game_demo::{Game, Scene, Thing};

/// Announces the lines of `hud.dlg` in these slots, in place of whatever is being said.
pub(crate) fn say(
    slots: &[&str],
    urgency: Urgency,
    game: &mut Game,
    dialogue: &mut Dialogue<Game>,
) {
    if !dialogue.presenter().preferences().self_voicing {
        return;
    }
    let lines = dialogue.preview("hud", 48, game).unwrap_or_default();
    let in_slot = |slot: &&str| lines.iter().find(|it| it.meta().text("slot") == Some(*slot));
    let urgencies = [urgency].into_iter().chain(std::iter::repeat(Urgency::Queue));
    for (text, urgency) in slots.iter().filter_map(in_slot).map(Line::text).zip(urgencies) {
        dialogue.presenter_mut().announce_text(text.clone(), urgency);
    }
}

/// Says who the player stands by, what the task is, and how many coins there are.
pub(crate) fn look_around(
    urgency: Urgency,
    scene: &Scene,
    game: &mut Game,
    dialogue: &mut Dialogue<Game>,
) {
    let things = scene.place(&game.place).present(dialogue.variables(game));
    let near = Thing::near(&things, game.x).map_or("alone", slot_of);
    say(&[near, "task", "coins"], urgency, game, dialogue);
}

/// Puts the player beside the next one to talk to, on the left (-1) or the right (1), and says who that is.
pub(crate) fn step(direction: f32, scene: &Scene, game: &mut Game, dialogue: &mut Dialogue<Game>) {
    /// Nearer than anyone stands to another, so that talking reaches the one who was named.
    const BESIDE: f32 = 40.0;
    let mut stops = Vec::new();
    for (index, place) in scene.places().iter().enumerate() {
        let things = place.present(dialogue.variables(game)).into_iter();
        stops
            .extend(things.filter(|it| it.talk.is_some()).map(|it| ((index, it.at[0]), place, it)));
    }
    stops.sort_by(|(one, ..), (other, ..)| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)));
    let place = scene.place(&game.place);
    let near = Thing::near(&place.present(dialogue.variables(game)), game.x);
    let index = scene.places().iter().take_while(|it| it.id != place.id).count();
    let here = (index, near.map_or(game.x, |thing| thing.at[0]));
    let next = if direction < 0.0 {
        stops.iter().rfind(|(at, ..)| *at < here)
    } else {
        stops.iter().find(|(at, ..)| *at > here)
    };
    let Some(((_, x), place, thing)) = next else {
        return say(&["nobody"], Urgency::Interrupt, game, dialogue);
    };
    game.place.clone_from(&place.id);
    game.x = x - BESIDE * direction;
    dialogue.stop_barks();
    say(&[slot_of(thing)], Urgency::Interrupt, game, dialogue);
}

/// The slot of the line that introduces a thing: the name of its picture.
fn slot_of(thing: &Thing) -> &str {
    thing.picture.rsplit('/').next().unwrap_or_default()
}
