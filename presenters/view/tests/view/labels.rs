//! The game's own text, and links in any text.

use std::time::Duration;

use cueline::{Changes, Declaration, Failure, Glyph, Phase, Plugin, Tag, TagRule};
use cueline_view::math::{Rect, vec2};
use cueline_view::{Bark, Label, Viewport, Words};

use crate::game::Game;
use crate::stage::{STILL, is_inside, png};

const TEXT: u32 = 0xf0f0f0;
const LINK: u32 = 0x7cc4ff;

struct Tint;

impl Plugin for Tint {
    fn declare(&self) -> Declaration {
        Declaration::new("tint").effect("tint")
    }

    fn effect(&mut self, _: &Tag, _: f32, glyphs: &mut [Glyph]) -> Result<(), Failure> {
        glyphs.iter_mut().for_each(|glyph| glyph.tint([1, 2, 3]));
        Ok(())
    }
}

#[test]
fn a_label_is_painted_as_a_line_is() {
    let markup = "[tint]A[/tint] [sink]B[/sink] <item>C</item> [sprite=coin/]";
    let theme = format!(
        "{STILL}screen.pixel_art = true\ntext.outline_color = 0x111111\ntext.shadow_color = 0x222222\nformulas.sink.y = \"1\""
    );
    let [line, label] = [true, false].map(|is_line| {
        let files = Changes::new().write("sprites/coin.png", png(8, 0xff0000));
        let mut game = Game::with(files, markup, &theme);
        game.window = Viewport::new(vec2(1920.0, 1080.0), 1.0);
        game.dialogue.add_plugin(Tint);
        game.dialogue.add_tag("item", TagRule::Alias("[color=#abcdef]".into()));
        if is_line {
            game.start();
        } else {
            game.dialogue.labels_mut().add(Label::new(markup));
            game.wait(1.0);
        }
        let glyphs = Vec::from_iter(game.quads().into_iter().filter(|quad| quad.is_textured));
        let from_first =
            |it: &cueline_view::Quad| (it.bounds().offset(-glyphs[0].corners[0]), it.colors);
        Vec::from_iter(glyphs.iter().map(from_first))
    });
    assert_eq!(label, line);
    let has = |color: [u8; 4]| label.iter().any(|(_, colors)| colors[0] == color);
    assert!(label.len() == 31 && has([1, 2, 3, 255]) && has([0xab, 0xcd, 0xef, 255]));
}

#[test]
fn a_label_follows_its_style_its_values_and_the_locale() {
    let mut game = Game::new("Hm.", "styles.purse.text.color = 0x123456");
    let words = Words::new("{n} [plural={n} one=pt other=pts/]").id("labels.purse").value("n", 1);
    let label = game.dialogue.labels_mut().add(Label::new(words).style("purse"));
    game.wait(0.1);
    assert_eq!(game.glyphs(0x123456).len(), 3);
    game.dialogue.labels_mut().set_value(label, "n", 12);
    assert_eq!(game.glyphs(0x123456).len(), 5);
    game.dialogue
        .apply(Changes::new().write("theme.toml", "styles.purse.text.color = 0x654321"))
        .unwrap();
    assert_eq!(game.glyphs(0x654321).len(), 5);
    game.dialogue.set_locale(Some(cueline::PSEUDO_LOCALE));
    assert!(game.glyphs(0x654321).len() > 5);
    game.dialogue.labels_mut().remove(label);
    assert!(game.quads().is_empty());
}

#[test]
fn a_missing_style_and_bad_markup_are_shown_to_a_writer() {
    for label in
        [Label::new("Hi").style("nowhere"), Label::new("[color=glod]Hi"), Label::new("{n}")]
    {
        let mut game = Game::new("Hm.", "");
        game.dialogue.report([]);
        game.dialogue.labels_mut().add(label);
        game.wait(0.1);
        assert!(!game.glyphs(0xffc857).is_empty() && !game.glyphs(TEXT).is_empty());
    }
}

#[test]
fn a_label_types_appears_drifts_and_vanishes() {
    let theme = "[styles.hit]\neffects = { appear = \"fade\", appear_time = 1, vanish_time = 1 }";
    let mut game = Game::new("Hm.", &format!("text.rate = 10\n{theme}"));
    let typed = game.dialogue.labels_mut().add(Label::new("abc[wait/]defghij").typed());
    game.wait(0.0);
    game.wait(0.55);
    assert_eq!(game.glyphs(TEXT).len(), 5);
    game.dialogue.labels_mut().vanish(typed);
    game.wait(0.3);
    assert!(!game.dialogue.labels_mut().contains(typed));

    game.place("ida", vec2(400.0, 300.0));
    let hit = Label::new("9").style("hit").over("ida").drifting(vec2(0.0, -20.0));
    let hit = game.dialogue.labels_mut().add(hit.lasting(Duration::from_secs(2)));
    let seen = [0.5, 1.0, 1.0].map(|seconds| {
        game.wait(seconds);
        (game.glyphs(TEXT)[0].colors[0][3], game.dialogue.labels_mut().area(hit).unwrap().bottom())
    });
    assert_eq!(seen, [(191, 290.0), (255, 270.0), (191, 250.0)]);
    game.wait(0.6);
    assert!(game.quads().is_empty());
}

#[test]
fn a_label_is_measured_kept_on_screen_and_hit() {
    let mut game = Game::new("Hm.", "");
    let label = Label::new("one two three")
        .wrapped(80.0)
        .framed()
        .anchored(vec2(1.0, 0.5))
        .at(vec2(50.0, 0.0));
    let size = game.dialogue.measure_label(&label);
    let id = game.dialogue.labels_mut().add(label);
    game.wait(0.1);
    let (glyphs, labels) = (game.glyphs(TEXT), game.dialogue.presenter().labels());
    let area = labels.area(id).unwrap();
    assert!(
        area.size() == size && size.y == 2.0 * 24.0 + 24.0 && (area.right() - 960.0).abs() < 1.0
    );
    assert!(glyphs.iter().all(|glyph| is_inside(glyph.bounds(), area)));
    let hits = glyphs.iter().map(|glyph| labels.grapheme_at(id, glyph.bounds().center()).unwrap());
    assert_eq!(Vec::from_iter(hits), [0, 1, 2, 4, 5, 6, 8, 9, 10, 11, 12]);
    assert_eq!([area.center(), vec2(5.0, 5.0)].map(|at| labels.label_at(at)), [Some(id), None]);
}

#[test]
fn a_link_is_hovered_and_its_click_does_nothing_else() {
    let mut game = Game::new("Mind the [link=eels]long [b]eels[/b][/link] here.", "");
    game.dialogue.labels_mut().add(Label::new("[link=map]Map[/link]").anchored(vec2(0.5, 0.0)));
    game.start();
    let glyphs = Vec::from_iter(game.glyphs(LINK).iter().map(|glyph| glyph.bounds()));
    let on_space = Rect::combine_with(glyphs[6], glyphs[7]).center();
    game.press(|presses| presses.pointer = Some(on_space));
    let presenter = game.dialogue.presenter();
    assert_eq!((presenter.hovered_link(), presenter.clicked_link()), (Some("eels"), None));
    assert_eq!((game.glyphs(LINK).len(), game.glyphs(0xffd866).len()), (3, 8));
    for (at, id) in [(on_space, "eels"), (glyphs[0].center(), "map")] {
        game.click(at);
        assert_eq!(game.dialogue.presenter().clicked_link(), Some(id));
        assert!(game.dialogue.is_input_used() && game.phase() == Some(Phase::Revealed));
    }
    game.click(vec2(900.0, 300.0));
    assert_eq!((game.dialogue.presenter().clicked_link(), game.phase()), (None, None));
}

#[test]
fn a_link_in_an_option_or_a_bark_takes_no_click() {
    let mut game = Game::new("? No\n? [link=tea]Tea[/link]", "");
    game.place("ida", vec2(400.0, 200.0));
    game.start();
    game.dialogue.bark(Bark::say("ida", "[link=x]Psst[/link]"), &mut ()).unwrap();
    game.wait(0.5);
    let glyphs = game.glyphs(LINK);
    game.click(glyphs[0].bounds().center());
    assert_eq!(game.dialogue.presenter().hovered_link(), None);
    game.click(glyphs[5].bounds().center());
    let presenter = game.dialogue.presenter();
    assert_eq!((presenter.hovered_link(), presenter.clicked_link()), (Some("tea"), None));
    assert_eq!(game.chosen(), [1]);
}
