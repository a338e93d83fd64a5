//! What the presenters read, laid out and painted.

use std::cell::RefCell;
use std::time::Duration;

use cueline::{Changes, Director, Pace, Project, Reveal};
use cueline_presenters::{Canvas, Presenter, Presses, TextStyle, Theme};

use crate::STORY;
use crate::player::{equip, load};

thread_local! {
    static CANVAS: RefCell<Canvas> = RefCell::default();
}

/// A corner that is no number would be handed to the driver.
fn look_at(canvas: &Canvas) {
    assert!(canvas.quads().all(|quad| quad.corners.iter().all(|corner| !corner.is_nan())));
}

/// Paints the first frames of a story, with a press between each two.
fn show(project: Project, theme: Option<Theme>, frames: usize) {
    let (mut director, mut presenter) = (Director::new(project), Presenter::new(Theme::default()));
    presenter.reload(director.project());
    if let Some(theme) = theme {
        presenter.set_theme(theme);
    }
    equip(&mut director);
    _ = director.play("", &mut ());
    let mut presses = Presses::default();
    for _ in 0..frames {
        presenter.update(&mut director, Duration::from_millis(1300), &presses, &mut ());
        look_at(presenter.paint(&mut director));
        presses.advance = true;
    }
}

pub(crate) fn markup(input: &[u8]) {
    let (text, _) = cueline::parse_markup(&String::from_utf8_lossy(input));
    let mut pace = Pace::default();
    pace.sentence_pause = Duration::from_millis(200);
    let mut reveal = Reveal::new(&text, pace);
    reveal.update(Duration::from_secs(1), |_| {});
    reveal.complete(|_| {});
    CANVAS.with_borrow_mut(|canvas| {
        canvas.begin(Default::default());
        let style = TextStyle { width: Some(120.0), ..TextStyle::default() };
        let mut block = canvas.lay_out(&text, &style);
        canvas.text(&mut block, Default::default(), 0.7);
        canvas.take_problems().for_each(drop);
        look_at(canvas);
    });
}

pub(crate) fn themes(input: &[u8]) {
    let files = Changes::new().write("lock.dlg", STORY).write("base.toml", "text.size = 20");
    let project = load(files.write("look.toml", input));
    match Theme::at(&project, "look.toml") {
        Ok((theme, _)) => show(project, Some(theme), 4),
        Err(errors) => _ = errors.to_string(),
    }
}

/// One formula, for the key that its first byte picks.
pub(crate) fn formulas(input: &[u8]) {
    const KEYS: [&str; 9] =
        ["x", "y", "scale", "scale_x", "scale_y", "rotate", "lean", "hue", "alpha"];
    let Some((pick, formula)) = input.split_first() else { return };
    let (key, formula) = (KEYS[usize::from(*pick) % KEYS.len()], String::from_utf8_lossy(formula));
    let toml = format!("formulas.own.{key} = '''{formula}'''");
    if let Ok((theme, _)) = Theme::parse("look.toml", toml.as_bytes()) {
        show(
            load(Changes::new().write("a.dlg", ":: a\n[own][own amount=9]Hi[/own]")),
            Some(theme),
            1,
        );
    }
}

pub(crate) fn bitmap_fonts(input: &[u8]) {
    let files = Changes::new()
        .write("cueline.toml", "theme = \"look.toml\"")
        .write("look.toml", "font.files = [\"font.fnt\"]")
        .write("font.png", include_bytes!("../../../presenters/gallery/themes/pixel/font.png"))
        .write(
            "a.dlg",
            ":: a\nAB [b]A[i]B[/i][/b] [u][size=30]BA[/size][/u][sprite=x/]é\n? A\n? B",
        );
    show(load(files.write("font.fnt", input)), None, 2);
}
