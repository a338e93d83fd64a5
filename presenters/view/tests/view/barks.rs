//! Barks: who may speak, where their bubbles go, and what a save keeps.

use std::time::Duration;

use cueline::{ActorId, Changes, EventKind, Phase, Save};
use cueline_view::math::{Rect, Vec2, vec2};
use cueline_view::{Bark, BarkOutcome, Label, Presses, Viewport, Words};

use crate::game::Game;
use crate::stage::{FRAME, is_inside};

const TEXT: u32 = 0xf0f0f0;
const MINUTE: Duration = Duration::from_secs(60);

fn street(script: &str, theme: &str) -> Game {
    let mut game = Game::new(script, theme);
    game.place("ida", vec2(200.0, 300.0));
    game.place("bo", vec2(700.0, 300.0));
    game
}

fn bark(game: &mut Game, bark: Bark<'_>) -> BarkOutcome {
    game.dialogue.bark(bark, &mut ()).unwrap()
}

fn starts(game: &mut Game, wanted: Bark<'_>) -> bool {
    matches!(bark(game, wanted), BarkOutcome::Started(_))
}

fn playing(game: &Game) -> Vec<String> {
    game.dialogue.views().filter_map(|view| Some(view.line()?.0.to_string())).collect()
}

#[test]
fn a_bark_takes_no_input_shows_no_caret_and_ends_by_itself() {
    for wanted in [Bark::say("ida", "Nice [b]day[/b]."), Bark::node("a")] {
        let mut game =
            street("ida: Nice [b]day[/b].", "caret.color = 0x123456\nscreen.layout = \"box\"");
        let BarkOutcome::Started(id) = bark(&mut game, wanted) else { panic!() };
        game.wait(1.0);
        game.press(|presses| (presses.advance, presses.click) = (true, true));
        assert!(game.dialogue.is_bark(id) && !game.dialogue.is_input_used());
        assert_eq!(playing(&game), ["Ida: Nice day."]);
        let words = game.area(TEXT).unwrap();
        assert!((words.center().x - 200.0).abs() < 20.0 && words.bottom() < 300.0, "{words:?}");
        assert_eq!(game.area(0x123456), None);
        game.wait(1.0);
        assert_eq!(game.events.last().map(|event| &event.kind), Some(&EventKind::Ended));
        assert!(game.quads().is_empty() && !game.dialogue.is_bark(id));
    }
}

#[test]
fn a_node_with_no_speaker_is_over_whoever_barks_it() {
    let mut game = street("Hm.", "");
    game.dialogue.presenter_mut().actors_mut().place(ActorId(7), vec2(500.0, 200.0));
    assert!(starts(&mut game, Bark::node("a").by(ActorId(7))));
    game.wait(1.0);
    assert!((game.area(TEXT).unwrap().center().x - 500.0).abs() < 20.0);
}

#[test]
fn a_bark_that_comes_to_a_menu_ends_there() {
    let mut game = street("ida: Well?\n? Yes\n? No", "");
    assert!(starts(&mut game, Bark::node("a")));
    game.wait(5.0);
    assert!(game.dialogue.views().next().is_none() && game.quads().is_empty());
    assert!(game.dialogue.bark(Bark::node("nowhere"), &mut ()).is_err());
}

#[test]
fn priorities_cooldowns_and_the_cap_decide_who_speaks() {
    let mut game = street("Hm.", "");
    assert!(starts(&mut game, Bark::say("ida", "One.").cooldown(MINUTE)));
    assert_eq!(bark(&mut game, Bark::say("ida", "Two.")), BarkOutcome::Busy);
    assert!(starts(&mut game, Bark::say("ida", "Help!").priority(1).cooldown(MINUTE / 6)));
    game.wait(0.1);
    assert_eq!(playing(&game), ["Ida: Help!"]);
    game.wait(5.0);
    assert_eq!(bark(&mut game, Bark::say("ida", "No.").priority(1)), BarkOutcome::CoolingDown);
    game.wait(10.0);
    assert_eq!(bark(&mut game, Bark::say("ida", "No.")), BarkOutcome::CoolingDown);
    game.wait(60.0);

    game.dialogue.bark_rules_mut().cap = 1;
    game.place("far", vec2(-500.0, 0.0));
    assert!(starts(&mut game, Bark::say("far", "Unseen.")));
    assert!(starts(&mut game, Bark::say("ida", "Seen.")));
    assert_eq!(bark(&mut game, Bark::say("bo", "Me too.")), BarkOutcome::Full);
    assert!(starts(&mut game, Bark::say("bo", "Fire!").priority(2)));
    game.wait(0.1);
    assert_eq!(playing(&game), ["Bo: Fire!"]);
    game.dialogue.stop_barks();
    assert!(playing(&game).is_empty());
}

#[test]
fn out_of_sight_a_bark_is_not_laid_out_or_is_a_mark_at_the_edge() {
    let mut game = street("Hm.", "");
    game.place("ida", vec2(2000.0, 300.0));
    assert!(starts(&mut game, Bark::say("ida", "\u{13000} has no glyph")));
    game.wait(0.5);
    let canvas = game.dialogue.presenter_mut().canvas_mut();
    assert_eq!((canvas.quads().count(), canvas.take_problems().count()), (0, 0));
    game.place("ida", vec2(400.0, 300.0));
    assert!(!game.glyphs(TEXT).is_empty());

    let mut game = street("Hm.", "[barks]\nbubble.out_of_sight = \"mark\"\nbox.color = 0x123456");
    game.place("ida", vec2(2000.0, 300.0));
    assert!(starts(&mut game, Bark::say("ida", "Over here.")));
    game.wait(0.5);
    let mark = game.area(0x123456).unwrap();
    assert!(is_inside(mark, Rect::new(920.0, 280.0, 40.0, 40.0)), "{mark:?}");
    assert!(game.glyphs(TEXT).is_empty());
}

#[test]
fn one_table_styles_every_bark_and_nothing_else() {
    let mut game =
        street("Told.", "[barks]\ntext.color = 0x123456\n[speakers.bo]\ntext.color = 0x654321");
    game.start();
    assert!(starts(&mut game, Bark::say("ida", "Hi")) && starts(&mut game, Bark::say("bo", "Hey")));
    game.wait(0.5);
    assert_eq!([TEXT, 0x123456, 0x654321].map(|color| game.glyphs(color).len()), [5, 2, 3]);
}

#[test]
fn a_saved_bark_goes_on_as_it_was_in_a_new_dialogue() {
    let script = "Main.\n:: chat\nida: First.\nida: Second.";
    let mut old = street(script, "[barks]\ntext.color = 0x123456");
    assert!(starts(&mut old, Bark::say("far", "Gone.").cooldown(MINUTE)));
    old.wait(5.0);
    old.start();
    assert!(starts(&mut old, Bark::node("chat").by("ida").priority(1).cooldown(MINUTE)));
    assert!(starts(&mut old, Bark::say("bo", Words::new("{n} eels!").value("n", 3))));
    old.wait(0.5);
    let json = serde_json::to_string(&old.dialogue.save()).unwrap();
    let save: Save = serde_json::from_str(&json).unwrap();

    for mut game in [street(script, "[barks]\ntext.color = 0x123456"), old] {
        assert!(game.dialogue.restore(&save).is_empty());
        game.wait(0.5);
        assert_eq!(playing(&game), ["Main.", "Ida: First.", "Bo: 3 eels!"]);
        assert_eq!(game.glyphs(0x123456).len(), 12);
        assert_eq!(bark(&mut game, Bark::say("ida", "No.").priority(1)), BarkOutcome::Busy);
        assert_eq!(bark(&mut game, Bark::say("far", "No.")), BarkOutcome::CoolingDown);
        game.press(|presses| presses.advance = true);
        assert_eq!(playing(&game), ["Ida: First.", "Bo: 3 eels!"]);
        game.wait(10.0);
        assert!(playing(&game).is_empty());
        assert_eq!(bark(&mut game, Bark::say("ida", "No.")), BarkOutcome::CoolingDown);
    }
}

#[test]
fn the_barks_of_a_stored_save_are_read() {
    let mut game = street("Hm.", "");
    let save = Save::from_json("barks-1.json", include_bytes!("barks-1.json")).unwrap();
    assert!(game.dialogue.restore(&save).is_empty());
    game.wait(0.1);
    assert_eq!(playing(&game), ["Bo: 3 eels!"]);
    assert_eq!(bark(&mut game, Bark::say(ActorId(7), "No.")), BarkOutcome::CoolingDown);
}

#[test]
fn a_bubble_in_the_world_scales_about_its_tail_and_is_in_a_layer() {
    let mut game = street("?? bo: Which?\n? One\n? Two", "");
    assert!(starts(&mut game, Bark::say("ida", "Look at me.")));
    game.wait(0.5);
    let plain = game.area(TEXT).unwrap();
    let actors = game.dialogue.presenter_mut().actors_mut();
    actors.place_at_depth("ida", vec2(200.0, 300.0), 9.0, 2.0);
    actors.place_at_depth("bo", vec2(700.0, 300.0), 4.0, 0.5);
    let near = game.area(TEXT).unwrap();
    // Its glyphs are rasterised again, so each of their edges rounds to another pixel.
    assert!(near.size().abs_diff_eq(2.0 * plain.size(), 4.0), "{near:?} {plain:?}");
    assert!((300.0 - near.y - 2.0 * (300.0 - plain.y)).abs() < 4.0);
    let frame = game.dialogue.paint().frame();
    let [first, _, far, _] = frame.batches().flat_map(|it| it.quads()).last().unwrap();
    let (pixels, texels) =
        (far.position[0] - first.position[0], (far.uv[0] - first.uv[0]) * 1024.0);
    assert!(pixels > 1.0 && (pixels - texels).abs() < 0.01, "{pixels} {texels}");

    game.dialogue.labels_mut().add(Label::new("Flat"));
    game.dialogue.play("a", &mut ()).unwrap();
    game.wait(0.3);
    let layers = Vec::from_iter(game.dialogue.paint().frame().layers().map(|(depth, layer)| {
        (
            depth,
            Rect::around(layer.batches().flat_map(|it| it.vertices()).map(|it| it.position.into())),
        )
    }));
    let middles = layers.iter().map(|(depth, area)| (*depth, (area.center().x / 100.0).round()));
    assert_eq!(Vec::from_iter(middles), [(Some(4.0), 7.0), (Some(9.0), 2.0), (None, 0.0)]);
    let second = game.glyphs(0xaaaaaa)[0].bounds().center();
    game.click(second);
    assert_eq!(game.chosen(), [1]);
}

/// Barks that never end, by actors numbered from 0. Each one's words start with its number.
fn crowd(random: &mut fastrand::Rng, count: u64, script: &str) -> Game {
    let theme = ["", "screen.pixel_art = true", "bubble.show_name = true\ntext.size = 24"];
    let mut game = Game::new(script, theme[random.usize(..3)]);
    game.window = Viewport::new(vec2(960.0, 540.0), [1.0, 1.5][random.usize(..2)]);
    let rules = game.dialogue.bark_rules_mut();
    (rules.cap, rules.linger) = (64, 100 * MINUTE);
    for actor in 0..count {
        let words = format!("{actor:02}{}", " la".repeat(random.usize(..8)));
        assert!(starts(&mut game, Bark::say(ActorId(actor), words).priority(random.i32(0..3))));
    }
    game
}

fn anywhere(random: &mut fastrand::Rng) -> Vec2 {
    vec2(random.f32() * 960.0, random.f32() * 540.0)
}

fn place_all(game: &mut Game, places: &[Vec2]) {
    for (actor, at) in (0..).map(ActorId).zip(places) {
        game.dialogue.presenter_mut().actors_mut().place(actor, *at);
    }
}

#[test]
fn visible_barks_never_overlap_each_other_or_the_focused_conversation_and_come_to_rest() {
    for seed in 0..24 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let count = random.u64(2..32);
        let mut game = crowd(random, count, "?? ida: Zed?\n? One\n? Two");
        let frames = game.note_frames();
        let mut places = Vec::from_iter((0..count).map(|_| anywhere(random)));
        let speeds = Vec::from_iter(places.iter().map(|_| (anywhere(random) - 400.0) / 100.0));
        if seed % 2 == 0 {
            game.place("ida", anywhere(random));
        }
        for frame in 0..40 {
            places.iter_mut().zip(&speeds).for_each(|(place, speed)| *place += *speed);
            place_all(&mut game, &places);
            if frame == 20 {
                game.dialogue.play("a", &mut ()).unwrap();
            }
            game.wait(0.05);
            let painted = game.frames(&frames);
            let size = game.dialogue.paint().viewport().size;
            assert_eq!(painted.iter().any(|(words, _)| words == "Zed?"), frame >= 20);
            for (index, (words, area)) in painted.iter().enumerate() {
                assert!(is_inside(*area, Rect::new(0.0, 0.0, size.x, size.y)), "{seed}: {area:?}");
                let covered = painted[..index].iter().find(|(_, other)| other.overlaps(area));
                assert_eq!(covered, None, "seed {seed}, frame {frame}: {words} at {area:?}");
            }
        }
        (0..20).for_each(|_| game.wait(0.2));
        let resting = game.frames(&frames);
        (0..5).for_each(|_| game.wait(0.2));
        assert_eq!(game.frames(&frames), resting, "seed {seed}");
    }
}

#[test]
fn while_there_is_room_every_bark_is_shown_and_goes_home_once_it_can() {
    for seed in 0..40 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let mut game = crowd(random, 3, "Hm.");
        game.window = Viewport::default();
        let frames = game.note_frames();
        let middle = vec2(300.0, 330.0) + anywhere(random) / 3.0;
        let apart = [vec2(200.0, 150.0), vec2(750.0, 150.0), vec2(480.0, 450.0)];
        place_all(&mut game, &apart);
        game.wait(1.0);
        let alone = game.frames(&frames);

        place_all(&mut game, &[(); 3].map(|()| middle + anywhere(random) / 40.0));
        game.wait(1.0);
        assert_eq!(game.frames(&frames).len(), 3, "seed {seed}");
        place_all(&mut game, &apart);
        (0..10).for_each(|_| game.wait(0.2));
        assert_eq!(game.frames(&frames), alone, "seed {seed}");
    }
}

#[test]
fn a_bubble_is_nudged_along_without_jumping_back_and_forth() {
    let mut game = crowd(&mut fastrand::Rng::with_seed(1), 2, "Hm.");
    let (frames, mut path) = (game.note_frames(), Vec::new());
    for step in 0..400 {
        place_all(&mut game, &[vec2(280.0 + step as f32, 300.0), vec2(480.0, 304.0)]);
        game.press(|_| {});
        path.push(Vec::from_iter(game.frames(&frames).into_iter().map(|(_, area)| area.point())));
    }
    for bubble in 0..2 {
        let steps = path.windows(2).map(|pair| pair[1][bubble] - pair[0][bubble]);
        let steps = Vec::from_iter(steps.filter(|step| step.length() > 1.5));
        let turns = steps.windows(2).filter(|pair| pair[0].dot(pair[1]) < 0.0).count();
        assert!(turns <= 2, "{steps:?}");
    }
}

#[test]
fn a_steady_frame_with_barks_labels_and_a_conversation_allocates_nothing() {
    let random = &mut fastrand::Rng::with_seed(3);
    let mut game = crowd(random, 20, "See the [link=a]map[/link].");
    place_all(&mut game, &[(); 20].map(|()| anywhere(random)));
    let label = game.dialogue.labels_mut().add(Label::new(Words::new("[wave]{n}").value("n", 1)));
    game.dialogue.apply(Changes::new()).unwrap();
    game.start();
    (0..60).for_each(|_| game.wait(0.2));
    let mut presses = Presses::default();
    presses.pointer = Some(game.area(0x7cc4ff).unwrap().center());
    let counted = allocation_counter::measure(|| {
        for _ in 0..30 {
            game.dialogue.labels_mut().set_value(label, "n", 1);
            game.dialogue.update(FRAME, &presses, game.window, &mut ());
            game.dialogue.paint();
        }
    });
    assert_eq!((counted.count_total, game.phase()), (0, Some(Phase::Revealed)));
}
