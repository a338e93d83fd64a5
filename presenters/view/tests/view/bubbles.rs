//! Bubbles: their size, their tail, their actor, and which lines get one.

use cueline::{ActorId, Changes, EventKind, Play, Stage};
use cueline_view::Shape;
use cueline_view::math::{Rect, Vec2, vec2};

use crate::stage::{STILL, Scene, is_inside};

const WINDOW: Rect = Rect { x: 0.0, y: 0.0, w: 960.0, h: 540.0 };

fn with_ida(body: &str, at: Vec2) -> Scene {
    let mut scene = Scene::unstarted(Changes::new(), body, STILL);
    scene.presenter.actors_mut().place("ida", at);
    scene.wait(20.0);
    scene
}

/// How near the bubble's colour comes to a point, in the canvas's units.
fn reach(scene: &mut Scene, point: Vec2) -> f32 {
    let own = scene.quads().into_iter().filter(|quad| quad.colors[0][..3] == [0x1a, 0x1a, 0x2e]);
    own.flat_map(|quad| quad.corners).map(|corner| corner.distance(point)).fold(f32::MAX, f32::min)
}

fn is_box(scene: &mut Scene) -> bool {
    scene.frame().w > 800.0
}

#[test]
fn a_bubble_grows_wide_before_it_grows_tall() {
    let [short, longer, long] = [1, 5, 20].map(|words| {
        with_ida(&format!("ida: {}", "word ".repeat(words)), vec2(480.0, 400.0)).frame()
    });
    assert!(short.w < longer.w && short.h == longer.h, "{short:?} {longer:?}");
    assert!(longer.w < long.w && long.w <= 342.0 && longer.h < long.h, "{long:?}");
}

#[test]
fn it_follows_its_actor_and_stays_on_screen_with_its_tail_on_them() {
    let mut scene = with_ida("ida: Over here, and here.", Vec2::ZERO);
    for at in [vec2(480.0, 300.0), vec2(5.0, 300.0), vec2(955.0, 535.0), vec2(300.0, 10.0)] {
        scene.presenter.actors_mut().place("ida", at);
        assert!(reach(&mut scene, at) < 1.5 && is_inside(scene.frame(), WINDOW), "{at}");
    }
    scene.presenter.actors_mut().place("ida", vec2(-4000.0, 9000.0));
    assert!(scene.glyphs().iter().all(|glyph| is_inside(glyph.bounds(), WINDOW)));
}

#[test]
fn in_a_letterboxed_game_the_tail_meets_the_actor_and_a_tap_hits_its_row() {
    let mut scene =
        Scene::unstarted(Changes::new(), "?? ida: Which?\n? One\n? Two\n? Three", STILL);
    let window = vec2(1000.0, 700.0) / 1.5;
    let shown =
        Rect::new(0.0, (window.y - window.x * 9.0 / 16.0) / 2.0, window.x, window.x * 9.0 / 16.0);
    let (actor, zoom) = (shown.point() + shown.size() * vec2(0.25, 0.75), 0.75);
    scene.presenter.actors_mut().place("ida", actor);
    scene.resize(window.x, window.y, 1.5);
    scene.wait(1.0);
    assert!(reach(&mut scene, actor / zoom) < 1.5);
    let last = scene.glyphs().last().unwrap().bounds().center() * zoom;
    scene.press(|presses| (presses.pointer, presses.click) = (Some(last), true));
    assert_eq!(scene.count(|event| matches!(event, EventKind::Chosen { row: 2, .. })), 1);
}

#[test]
fn without_its_actor_it_stays_where_they_were_or_goes_to_the_anchor_and_warns_once() {
    let mut scene = with_ida("ida: Going.", vec2(200.0, 300.0));
    scene.presenter.actors_mut().remove("ida");
    assert_eq!((scene.problems().len(), scene.problems().len()), (1, 0));
    assert!(reach(&mut scene, vec2(200.0, 300.0)) < 1.5);

    let theme = format!("{STILL}screen.layout = \"bubble\"\nbubble.anchor_x = 0.75");
    let mut scene = Scene::themed("ida: Nowhere.\nida: Still.", &theme);
    assert!(reach(&mut scene, vec2(720.0, 270.0)) < 1.5);
    (0..3).for_each(|_| scene.advance());
    assert_eq!(scene.problems().len(), 1);
}

#[test]
fn a_mixed_layout_goes_by_the_speaker_then_the_view_then_the_scene() {
    let lines = [
        ("Narration. view=bubble", true),
        ("ida: Here.", false),
        ("ida: Here. view=box", true),
        ("@ ghost Ghost\nghost: Not here.", true),
        ("@ ghost Ghost\nghost: Not here. view=bubble", false),
    ];
    for (line, in_box) in lines {
        assert_eq!(is_box(&mut with_ida(line, vec2(400.0, 300.0))), in_box, "{line}");
    }
}

#[test]
fn the_game_can_route_lines_itself() {
    let mut scene = with_ida("ida: Aside. #aside\nida: Aloud.", vec2(400.0, 300.0));
    scene.presenter.route(|line| line.meta().get("aside").map(|_| Shape::Box));
    scene.press(|_| {});
    assert!(is_box(&mut scene));
    scene.advance();
    assert!(!is_box(&mut scene));
}

#[test]
fn several_conversations_each_follow_their_own_cast() {
    let mut scene = Scene::unstarted(Changes::new(), "ida: Halt.", STILL);
    let places = [vec2(150.0, 200.0), vec2(800.0, 400.0)];
    for (guard, at) in (0..).zip(places) {
        scene.presenter.actors_mut().place(ActorId(guard), at);
        let play = Play::on(Stage(guard as u32)).cast("ida", ActorId(guard));
        scene.director.play_with("a", play, &mut ()).unwrap();
    }
    scene.wait(1.0);
    assert!(places.into_iter().all(|at| reach(&mut scene, at) < 1.5));
}
