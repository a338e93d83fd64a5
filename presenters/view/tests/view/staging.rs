//! Staging as it is drawn and heard.

use std::collections::BTreeSet;
use std::sync::mpsc;
use std::time::Duration;

use cueline::{Changes, Color, Input, Project, Stage, inspect, tools};
use cueline_view::math::{Rect, vec2};
use cueline_view::{Canvas, Dialogue, Preferences, Presses, Screenshot, Viewport};

use crate::pictures::{assert_looks_like, sheet};
use crate::sound::{Recorder, WAV};
use crate::stage::{FRAME, png};

const WINDOW: Viewport = Viewport::new(vec2(160.0, 90.0), 1.0);
const BLACK: Color = Color::rgb(0);

/// A project of `files` and one node, in which the box is hidden.
fn staged(files: Changes, body: &str) -> Dialogue {
    let script = format!("@ ida Ida\n@ max Max\n:: a\n{body}\n");
    let files = files.write("cueline.toml", "[staging]").write("a.dlg", script);
    // A pack is all that an exported game has.
    let pack = Project::new(files).unwrap().to_pack().unwrap();
    let mut dialogue = Dialogue::new(Project::from_pack(&pack).unwrap()).unwrap();
    dialogue.play("a", &mut ()).unwrap();
    dialogue.controls_mut(Stage::MAIN).hidden = true;
    dialogue
}

fn pass(dialogue: &mut Dialogue, seconds: f32) {
    dialogue.update(Duration::from_secs_f32(seconds), &Presses::default(), WINDOW, &mut ());
}

fn pixel(dialogue: &mut Dialogue, [x, y]: [usize; 2]) -> u32 {
    u32::from_be_bytes(dialogue.paint().screenshot(BLACK).pixels[y * 160 + x]) >> 8
}

/// A picture of 16 by 16 that is clear but for a band of rows.
fn band(top: f32, rgb: u32) -> Vec<u8> {
    let (mut canvas, mut bytes) = (Canvas::new(), Vec::new());
    canvas.begin(Viewport::new(vec2(16.0, 16.0), 1.0));
    canvas.fill(Rect::new(0.0, top, 16.0, 4.0), 0.0, Color::rgb(rgb));
    canvas.screenshot(Color([0; 4])).write_png(&mut bytes).unwrap();
    bytes
}

fn ida() -> Changes {
    Changes::new()
        .write("figures/ida/body.png", png(16, 0xffffff))
        .write("figures/ida/face.png", band(0.0, 0x00ff00))
        .write("figures/ida/face_glad.png", band(0.0, 0x0000ff))
        .write("figures/ida/mouth_open.png", band(6.0, 0xff0000))
}

/// Where the face, the mouth and the body of a figure at the centre are.
const FACE: [usize; 2] = [80, 18];
const MOUTH: [usize; 2] = [80, 49];
const BODY: [usize; 2] = [80, 85];

/// The colours of the mouth over a second.
fn mouths(dialogue: &mut Dialogue) -> BTreeSet<u32> {
    let frame = |_| {
        pass(dialogue, 0.05);
        pixel(dialogue, MOUTH)
    };
    (0..20).map(frame).collect()
}

#[test]
fn layers_follow_the_expression_and_dim() {
    let mut dialogue = staged(ida(), "do show who=ida time=0\nida glad: Hi.\nmax: Ho.");
    pass(&mut dialogue, 5.0);
    assert_eq!([FACE, BODY].map(|at| pixel(&mut dialogue, at)), [0x0000ff, 0xffffff]);
    dialogue.input(Stage::MAIN, Input::Advance);
    pass(&mut dialogue, 5.0);
    assert_eq!([FACE, BODY].map(|at| pixel(&mut dialogue, at)), [0x00009e, 0x9e9e9e]);
}

#[test]
fn a_figure_fades_as_one_picture() {
    let mut dialogue = staged(ida(), "do show who=ida time=2\nHi.");
    pass(&mut dialogue, 1.0);
    assert_eq!(pixel(&mut dialogue, FACE), 0x007f00);
}

#[test]
fn the_mouth_moves_with_the_typing_or_the_clip() {
    let (moving, shut) = (BTreeSet::from([0xff0000, 0xffffff]), BTreeSet::from([0xffffff]));
    let body =
        format!("do show who=ida time=0\nida: {}[pause=9/]\nida: Oh. voice=oh", "la ".repeat(18));
    let (notes, _heard) = mpsc::channel();
    let mut dialogue = staged(ida().write("voices/oh.wav", WAV), &body);
    dialogue.set_audio(Recorder(notes));
    assert_eq!(mouths(&mut dialogue), moving);
    pass(&mut dialogue, 2.0);
    assert_eq!(mouths(&mut dialogue), shut);
    dialogue.input(Stage::MAIN, Input::Leave);
    pass(&mut dialogue, 5.0);
    assert_eq!(mouths(&mut dialogue), moving);
    let mut preferences = Preferences::default();
    preferences.reduced_motion = true;
    dialogue.presenter_mut().set_preferences(preferences);
    assert_eq!(mouths(&mut dialogue), shut);
}

#[test]
fn a_bubble_hangs_under_the_face() {
    let mut dialogue = staged(ida(), "do show who=ida place=left time=0\nida: Hi. view=bubble");
    dialogue.controls_mut(Stage::MAIN).hidden = false;
    dialogue.update(Duration::from_secs(2), &Presses::default(), Viewport::default(), &mut ());
    let quads = Vec::from_iter(dialogue.paint().quads().filter(|quad| quad.is_textured));
    let [figure, letter] = [0, 1].map(|index| quads[index].bounds());
    assert!((0.42..0.55).contains(&((letter.y - figure.y) / figure.h)), "{letter:?} {figure:?}");
    assert!((letter.x - figure.center().x).abs() < 50.0);
}

#[test]
fn a_backdrop_covers_the_screen_while_it_shakes() {
    let files = Changes::new().write("backdrops/sea.png", png(16, 0x0000ff));
    let mut dialogue = staged(files, "do backdrop name=sea time=0\ndo shake amount=4\nHi.");
    for _ in 0..10 {
        pass(&mut dialogue, 0.03);
        assert!(dialogue.paint().screenshot(BLACK).pixels.iter().all(|it| *it == [0, 0, 255, 255]));
    }
}

#[test]
fn art_takes_the_place_of_its_placeholder_when_it_is_saved() {
    let mut dialogue = staged(Changes::new(), "do backdrop name=sea\nHi.");
    pass(&mut dialogue, 1.0);
    assert_eq!(
        dialogue.paint().quads().filter(|it| it.is_textured).count(),
        "backdrops/sea.jpg".len()
    );
    for color in [0x0000ff, 0x00ff00] {
        dialogue.apply(Changes::new().write("backdrops/sea.png", png(16, color))).unwrap();
        pass(&mut dialogue, 0.0);
        assert_eq!(pixel(&mut dialogue, BODY), color);
    }
}

#[test]
fn memory_stays_bounded_over_many_backdrops_and_a_steady_frame_allocates_nothing() {
    let (count, picture) = (14, png(1800, 0x0000ff));
    let add = |files: Changes, index| files.write(&format!("backdrops/b{index}.png"), &*picture);
    let body =
        String::from_iter((0..count).map(|it| format!("do backdrop name=b{it} time=0\nHi.\n")));
    let mut dialogue = staged((0..count).fold(ida(), add), &format!("do show who=ida\n{body}Bye."));
    let frame = |dialogue: &mut Dialogue| {
        dialogue.update(
            FRAME,
            &Presses::default(),
            Viewport::new(vec2(1800.0, 900.0), 1.0),
            &mut (),
        );
        dialogue.paint().frame().textures().map(|it| size_of_val(it.pixels)).sum::<usize>()
    };
    for _ in 0..count {
        assert!(frame(&mut dialogue) < 110 << 20);
        dialogue.input(Stage::MAIN, Input::Leave);
    }
    (0..60).for_each(|_| _ = frame(&mut dialogue));
    assert_eq!(allocation_counter::measure(|| _ = frame(&mut dialogue)).count_total, 0);
}

#[test]
fn music_crossfades_and_plays_on_through_a_load() {
    let files = Changes::new().write("music/a.wav", WAV).write("music/b.wav", WAV);
    let body = "do music name=a time=0\nOne.\ndo music name=b\ndo ambience name=absent\nTwo.";
    let (mut dialogue, (notes, heard)) = (staged(files, body), mpsc::channel());
    dialogue.set_audio(Recorder(notes));
    let after = |dialogue: &mut Dialogue, seconds| {
        pass(dialogue, seconds);
        Vec::from_iter(heard.try_iter().filter(|note| note != "tone"))
    };
    assert_eq!(after(&mut dialogue, 1.0), ["Music music/a.wav at 1"]);
    dialogue.input(Stage::MAIN, Input::Advance);
    assert_eq!(after(&mut dialogue, 1.0), ["Music music/b.wav at 0.5", "now at 0.5"]);
    assert_eq!(after(&mut dialogue, 1.0), ["now at 1"]);
    let save = dialogue.save();
    dialogue.restore(&save);
    dialogue.apply(Changes::new().write("music/c.wav", WAV)).unwrap();
    assert_eq!(after(&mut dialogue, 1.0), [""; 0]);
    dialogue.apply(Changes::new().write("music/b.wav", [WAV, b"\0\0"].concat())).unwrap();
    assert_eq!(after(&mut dialogue, 1.0), ["Music music/b.wav at 1"]);
}

#[test]
fn what_comes_on_stage_is_voiced_and_captioned_once() {
    let body = "do backdrop name=old_pier\ndo show who=ida\ndo music name=reel\nOne.\n\
                do move who=ida to=left\ndo show who=max\nTwo.";
    let mut dialogue = staged(Changes::new(), body);
    let manifest = "[staging.figures]\nida.alt = \"Ida, in oilskins.\"\nmax.alt = \"\"";
    dialogue.apply(Changes::new().write("cueline.toml", manifest)).unwrap();
    dialogue.controls_mut(Stage::MAIN).hidden = false;
    let mut preferences = Preferences::default();
    preferences.self_voicing = true;
    preferences.captions = true;
    dialogue.presenter_mut().set_preferences(preferences);
    for expected in [&["old pier", "Ida, in oilskins.", "One."][..], &["Two."]] {
        pass(&mut dialogue, 0.5);
        let said = dialogue.presenter().announcements().iter().map(|it| it.text.as_str());
        assert_eq!(Vec::from_iter(said), expected);
        assert_eq!(Vec::from_iter(dialogue.presenter().captions()), ["[reel]"]);
        dialogue.input(Stage::MAIN, Input::Advance);
    }
    let found = cueline_view::check::accessibility(dialogue.project());
    assert_eq!(
        Vec::from_iter(found.iter().map(|it| it.message.as_str())),
        ["`old_pier` is a backdrop with no alt text", "`reel` is a sound with no caption"]
    );
}

/// The novel of `cueline new` at the line that holds `words`, with the files that `keeps` accepts.
fn novel_at(words: &str, height: f32, keeps: fn(&str) -> bool) -> Screenshot {
    let drafts = tools::new_novel().into_iter().filter(|draft| keeps(&draft.path));
    let files = drafts.fold(Changes::new(), |files, draft| files.write(&draft.path, draft.bytes));
    let mut dialogue = Dialogue::new(Project::new(files).unwrap()).unwrap();
    let file = "scripts/lighthouse.dlg";
    let source = dialogue.project().source(file).unwrap().unwrap();
    let line = source.text().lines().position(|line| line.contains(words)).unwrap() + 1;
    inspect::play_from(&mut dialogue, Stage::MAIN, file, line as u32).unwrap();
    let window = Viewport::new(vec2(height * 16.0 / 9.0, height), 1.0);
    for _ in 0..5 {
        dialogue.update(Duration::from_secs(1), &Presses::default(), window, &mut ());
        dialogue.paint();
    }
    dialogue.paint().screenshot(BLACK)
}

#[test]
fn pictures_of_the_novel() {
    assert_looks_like("staging", &novel_at("a fine night", 540.0, |_| true));
    let unpainted = |path: &str| !path.starts_with("backdrops") && !path.starts_with("figures/teo");
    let tiles = [
        novel_at("Open the parcel", 360.0, |_| true),
        novel_at("the boat is turning", 360.0, |_| true),
        novel_at("Same time tonight", 360.0, |_| true),
        novel_at("One parcel", 360.0, unpainted),
    ];
    assert_looks_like("staging-scenes", &sheet(&tiles));
}
