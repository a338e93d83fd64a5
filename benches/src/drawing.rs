//! Text to lay out and animate.

use std::sync::Arc;
use std::time::Duration;

use cueline::{Changes, Color, Director, Project, RichText, parse_markup};
use cueline_presenters::{DrawPath, Presenter, Presses, TextStyle, Theme};
use fastrand::Rng;
use parley::fontique::{Blob, Collection, CollectionOptions, SourceCache};
use parley::{
    FontContext, FontFamily, FontStyle, FontWeight, Layout, LayoutContext, StyleProperty,
};

use crate::corpus::sentence;

/// The time of a frame at 60 Hz.
pub const FRAME: Duration = Duration::from_micros(16_667);
const WIDTH: f32 = 860.0;

/// The built-in wave, as a formula.
const THEME: &str = r#"
formulas.written.y = "1.6 / 18 * amount * sin(t * 1000 / 260 + x * 18 / 14)"
"#;

/// Sentences with so many visible glyphs.
pub fn words(glyphs: usize) -> String {
    let (mut rng, mut seen) = (Rng::with_seed(7), 0);
    let letters = std::iter::repeat_with(|| sentence(&mut rng) + " ").flat_map(String::into_bytes);
    let kept = letters.map(char::from).take_while(|letter| {
        seen += usize::from(*letter != ' ');
        seen <= glyphs
    });
    kept.collect()
}

/// Words of this many glyphs, all inside `[wave]`.
pub fn waving(glyphs: usize) -> RichText {
    parse_markup(&format!("[wave]{}[/wave]", words(glyphs))).0
}

/// The markup of 200 characters in three styles, with a pause and a marker.
pub fn styled_markup() -> String {
    let plain = words(200);
    let [one, bold, two, italic] = [0..60, 60..100, 100..160, 160..200].map(|part| &plain[part]);
    format!("{one}[b]{bold}[/b][pause=0.2/]{two}[sfx=bell/][i]{italic}[/i]")
}

/// That, parsed.
pub fn styled_line() -> RichText {
    parse_markup(&styled_markup()).0
}

/// How it is laid out.
pub fn line_style() -> TextStyle {
    TextStyle { width: Some(WIDTH), ..TextStyle::default() }
}

/// A style in another colour at each call, so that no canvas has laid the text out in it before.
pub fn unseen_styles(style: TextStyle) -> impl FnMut() -> TextStyle {
    let mut count = 0;
    move || {
        count += 1;
        TextStyle { color: Color::rgb(count % 0xff_ffff), ..style }
    }
}

/// parley by itself, with the same fonts, and with its contexts and layout kept between lines.
pub struct Parley(FontContext, LayoutContext<()>, Layout<()>);

impl Default for Parley {
    fn default() -> Self {
        use dejavu::sans::{bold, oblique, regular};
        let mut collection =
            Collection::new(CollectionOptions { shared: false, system_fonts: false });
        for bytes in [regular(), bold(), oblique()] {
            collection.register_fonts(Blob::new(Arc::new(bytes)), None);
        }
        let fonts = FontContext { collection, source_cache: SourceCache::default() };
        Self(fonts, LayoutContext::new(), Layout::new())
    }
}

impl Parley {
    /// Shapes the [styled line](styled_line) and breaks it into rows. Returns how many.
    pub fn lay_out(&mut self, plain: &str) -> usize {
        let mut builder = self.1.ranged_builder(&mut self.0, plain, 1.0, true);
        builder.push_default(StyleProperty::FontFamily(FontFamily::named("DejaVu Sans")));
        builder.push_default(StyleProperty::FontSize(18.0));
        builder.push(StyleProperty::FontWeight(FontWeight::BOLD), 60..100);
        builder.push(StyleProperty::FontStyle(FontStyle::Italic), 160..200);
        builder.build_into(&mut self.2, plain);
        self.2.break_all_lines(Some(WIDTH));
        self.2.len()
    }
}

/// A presenter without a window.
pub struct Screen(Director, Presenter);

impl Screen {
    /// With one line on it, typed to its end. `[written]` is `[wave]` as a formula.
    pub fn showing(markup: &str, theme: &str) -> Self {
        Self::playing(&format!("ida: {markup}\n"), theme)
    }

    /// With a log of so many lines on it, and a menu at its foot. The last ten lines are always the
    /// same, and fill it.
    pub fn logging(lines: usize) -> Self {
        let mut rng = Rng::with_seed(7);
        let said =
            Vec::from_iter((0..lines).map(|_| format!("ida: {} auto=0\n", sentence(&mut rng))));
        let script = String::from_iter(said.into_iter().rev());
        let theme = "screen.layout = \"log\"\nlog.width = 300\ntext.rate = 100000\ntext.sentence_pause = 0\ntext.clause_pause = 0\n";
        let screen = Self::playing(&format!("{script}? Go on\n"), theme);
        assert_eq!(screen.0.transcript_len("log"), lines);
        screen
    }

    /// With so many conversations, each in a bubble over its own speaker.
    pub fn crowded(bubbles: u32) -> Self {
        let (mut screen, mut rng) = (Self::playing("Fog.\n", ""), Rng::with_seed(7));
        screen.0.stop(cueline::Stage::MAIN);
        let cast = String::from_iter((0..bubbles).map(|n| format!("@ s{n} Sailor\n")));
        let nodes = (0..bubbles).map(|n| format!(":: n{n}\ns{n}: {}\nend\n", sentence(&mut rng)));
        screen
            .0
            .apply(Changes::new().write("b.dlg", cast + String::from_iter(nodes).as_str()))
            .unwrap();
        for n in 0..bubbles {
            let (stage, at) =
                (cueline::Stage(n + 1), [rng.f32() * 960.0, 100.0 + rng.f32() * 440.0]);
            screen.1.actors_mut().place(format!("s{n}").as_str(), at.into());
            screen.0.controls_mut(stage).focused = false;
            screen.0.play_with(&format!("b/n{n}"), cueline::Play::on(stage), &mut ()).unwrap();
        }
        screen.1.update(&mut screen.0, Duration::from_secs(600), &Presses::default(), &mut ());
        (0..60).for_each(|_| _ = screen.frame());
        assert_eq!(screen.0.views().count(), bubbles as usize);
        screen
    }

    fn playing(script: &str, theme: &str) -> Self {
        let files = Changes::new()
            .write("cueline.toml", "theme = \"look.toml\"")
            .write("look.toml", format!("{theme}{THEME}"))
            .write("a.dlg", format!("@ ida Ida\n:: a\n{script}"));
        let mut screen =
            Self(Director::new(Project::new(files).unwrap()), Presenter::new(Theme::default()));
        assert_eq!(screen.1.reload(screen.0.project()), []);
        screen.0.play("", &mut ()).unwrap();
        screen.1.update(&mut screen.0, Duration::from_secs(600), &Presses::default(), &mut ());
        (0..3).for_each(|_| _ = screen.frame());
        screen
    }

    /// Ends the conversation, and lets its box close.
    pub fn clear(&mut self) {
        self.0.stop(cueline::Stage::MAIN);
        (0..60).for_each(|_| _ = self.frame());
    }

    /// Updates, paints, and draws through the camera that is set.
    pub fn draw(&mut self, path: DrawPath) {
        self.1.update(&mut self.0, FRAME, &Presses::default(), &mut ());
        let canvas = self.1.paint(&mut self.0);
        assert_eq!(canvas.set_draw_path(path), path);
        canvas.draw_with_camera();
    }

    /// Updates and paints. Returns the number of meshes.
    pub fn frame(&mut self) -> usize {
        self.1.update(&mut self.0, FRAME, &Presses::default(), &mut ());
        self.1.paint(&mut self.0).meshes()
    }
}
