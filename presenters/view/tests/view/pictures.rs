//! Each presenter in each theme of the gallery, against the pictures that the manual shows.
//!
//! With `CUELINE_BLESS=1` these tests write those pictures instead. Look at them before you commit.

use std::path::{Path, PathBuf};
use std::time::Duration;

use cueline::{Backlog, Color, Project, Stage, inspect};
use cueline_view::math::{Rect, Vec2, vec2};
use cueline_view::{Canvas, Dialogue, Presses, Screenshot, TextStyle, Viewport};

use crate::stage::{gallery, is_inside};

const SKY: Color = Color::rgb(0x6d84a3);
const SMALL: Vec2 = vec2(640.0, 360.0);
const LARGE: Vec2 = vec2(1920.0, 1080.0);

#[derive(Debug, Clone, Copy, PartialEq)]
enum Tile {
    Box,
    Bubbles,
    Menu,
    Radial,
    BubbleMenu,
    Question,
    Chrome,
    Backlog,
}

struct Sitting {
    dialogue: Dialogue,
    window: Viewport,
    set: Canvas,
}

impl Sitting {
    fn new(theme: &str, size: Vec2) -> Self {
        let project = Project::load(gallery()).unwrap();
        let (window, mut set) = (Viewport::new(size, 1.0), Canvas::new());
        set.begin(window);
        let mut dialogue = Dialogue::new(project).unwrap();
        dialogue.set_theme_file(Some(&format!("themes/{theme}.toml"))).unwrap();
        dialogue.add_plugin(Backlog::new(20));
        Self { dialogue, window, set }
    }

    /// Plays from the first line of the script that holds `words`.
    fn play(&mut self, stage: Stage, words: &str) {
        let source = self.dialogue.project().source("gallery.dlg").unwrap().unwrap();
        let line = source.text().lines().position(|line| line.contains(words)).unwrap() + 1;
        inspect::play_from(&mut self.dialogue, stage, "gallery.dlg", line as u32).unwrap();
    }

    fn place(&mut self, speaker: &str, across: f32, color: u32) {
        let (head, unit) = (self.window.size * vec2(across, 0.68), self.window.size.y / 18.0);
        let color = Color::rgb(color);
        self.set.fill(Rect::new(head.x - unit * 0.6, head.y, unit * 1.2, unit * 1.2), unit, color);
        self.set.fill(
            Rect::new(head.x - unit, head.y + unit * 1.3, unit * 2.0, unit * 3.0),
            unit,
            color,
        );
        self.dialogue.presenter_mut().actors_mut().place(speaker, head - Vec2::Y * unit * 0.2);
    }

    fn pass(&mut self, seconds: f32, press: impl FnOnce(&mut Presses)) {
        let mut presses = Presses::default();
        press(&mut presses);
        self.dialogue.update(Duration::ZERO, &presses, self.window, &mut ());
        let (time, idle) = (Duration::from_secs_f32(seconds), Presses::default());
        self.dialogue.update(time, &idle, self.window, &mut ());
    }

    fn arrange(&mut self, tile: Tile) {
        if matches!(tile, Tile::Bubbles | Tile::BubbleMenu) {
            self.place("oda", 0.3, 0xf3c14b);
            self.place("pim", 0.84, 0xff8a7a);
        }
        let words = match tile {
            Tile::Box | Tile::Bubbles | Tile::Backlog => "for the crossing",
            Tile::Menu | Tile::BubbleMenu => "the tide won't wait",
            Tile::Radial => "#menu:radial",
            Tile::Question => "= ask",
            Tile::Chrome => "#chrome:shout",
        };
        self.play(Stage::MAIN, words);
        if tile == Tile::Bubbles {
            self.play(Stage(1), "I only hummed");
        }
        self.pass(4.5, |_| {});
        match tile {
            Tile::Radial => self.pass(0.1, |presses| presses.moved = 1),
            Tile::Question => {
                self.pass(0.0, |presses| presses.typed = format!("{} II", Presses::END));
            }
            Tile::Backlog => {
                (0..3).for_each(|_| self.pass(4.0, |presses| presses.advance = true));
                self.pass(0.0, |presses| presses.backlog = true);
            }
            _ => {}
        }
    }

    /// Also checks that nothing is missing, and that every glyph and picture is on screen.
    fn shoot(&mut self) -> Screenshot {
        let (mut shot, canvas) = (self.set.screenshot(SKY), self.dialogue.paint());
        let screen = Rect::new(0.0, 0.0, canvas.viewport().size.x, canvas.viewport().size.y);
        let textured = canvas.quads().filter(|quad| quad.is_textured);
        assert_eq!(textured.map(|quad| quad.bounds()).find(|it| !is_inside(*it, screen)), None);
        canvas.draw_over(&mut shot);
        let is_placeholder = |pixel: &&[u8; 4]| **pixel == [0xff, 0x3c, 0xd2, 0xff];
        assert_eq!(shot.pixels.iter().find(is_placeholder), None);
        shot
    }
}

pub(crate) fn sheet(tiles: &[Screenshot]) -> Screenshot {
    sheet_of(tiles, 2)
}

/// Pictures of one size, so many to a row, with a gap between them.
pub(crate) fn sheet_of(tiles: &[Screenshot], columns: usize) -> Screenshot {
    const GAP: usize = 4;
    let ([width, height], mut sheet) = (tiles[0].size, tiles[0].clone());
    sheet.size =
        [columns * (width + GAP) - GAP, tiles.len().div_ceil(columns) * (height + GAP) - GAP];
    sheet.pixels = vec![[0xff; 4]; sheet.size[0] * sheet.size[1]];
    for (index, tile) in tiles.iter().enumerate() {
        let corner =
            index / columns * (height + GAP) * sheet.size[0] + index % columns * (width + GAP);
        for (y, row) in tile.pixels.chunks(width).enumerate() {
            sheet.pixels[corner + y * sheet.size[0]..][..width].copy_from_slice(row);
        }
    }
    sheet
}

fn theme_sheet(theme: &str, size: Vec2) -> Screenshot {
    use Tile::{Backlog, Box, BubbleMenu, Bubbles, Chrome, Menu, Question, Radial};
    sheet(&[Box, Bubbles, Menu, BubbleMenu, Radial, Question, Chrome, Backlog].map(|tile| {
        let mut sitting = Sitting::new(theme, size);
        sitting.arrange(tile);
        sitting.shoot()
    }))
}

pub(crate) fn write(picture: &Screenshot, path: &Path) {
    picture.write_png(std::io::BufWriter::new(std::fs::File::create(path).unwrap())).unwrap();
}

fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"))
}

/// Platforms round a few sines differently, so a few pixels may differ a little.
pub(crate) fn assert_looks_like(name: &str, picture: &Screenshot) {
    let path =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../docs/pictures/{name}.png"));
    if std::env::var_os("CUELINE_BLESS").is_some() {
        write(picture, &path);
    }
    let expected = Screenshot::from_png(&std::fs::read(&path).unwrap()).unwrap();
    let differ =
        |(one, other): &(&[u8; 4], &[u8; 4])| (0..4).any(|c| one[c].abs_diff(other[c]) > 16);
    let different = picture.pixels.iter().zip(&expected.pixels).filter(differ).count();
    if picture.size != expected.size || different > 20 {
        write(picture, &scratch(name));
        panic!("{different} pixels of {} differ from {}", scratch(name).display(), path.display());
    }
}

fn check_theme(theme: &str) {
    assert_looks_like(&format!("theme-{theme}"), &theme_sheet(theme, SMALL));
}

#[test]
fn the_default_theme() {
    check_theme("default");
}

#[test]
fn the_pixel_theme() {
    check_theme("pixel");
}

#[test]
fn the_novel_theme() {
    check_theme("novel");
}

#[test]
fn the_comic_theme() {
    check_theme("comic");
}

/// A scene of `columns.dlg` in each theme, after so many presses and then so many seconds.
fn column_sheet(scene: &str, moments: [(usize, f32); 4]) -> Screenshot {
    let themes = ["default", "pixel", "novel", "comic"].into_iter().zip(moments);
    let tile = |(theme, (presses, seconds))| {
        let mut sitting = Sitting::new(theme, SMALL);
        sitting.dialogue.play(scene, &mut ()).unwrap();
        for _ in 0..presses {
            sitting.pass(4.0, |_| {});
            sitting.pass(0.0, |presses| presses.advance = true);
        }
        sitting.pass(seconds, |_| {});
        sitting.shoot()
    };
    sheet(&Vec::from_iter(themes.map(tile)))
}

#[test]
fn the_log() {
    assert_looks_like("log", &column_sheet("columns/log", [(4, 4.0); 4]));
}

#[test]
fn the_chat() {
    let moments = [(3, 4.0), (3, 4.0), (4, 0.6), (3, 4.0)];
    assert_looks_like("chat", &column_sheet("columns/chat", moments));
}

const HEBREW: &str = "@ oda אודה #f3c14b avatar=oda\n@ pim פים #ff8a7a avatar=pim side=right\n:: a
pim: השארתי את הכובע במעבורת? VIEW
oda: הוא מצא בית חם. #picture:eel VIEW
?? oda: הסירה יוצאת בעוד 12 דקות. VIEW\n? אפשר לקבל אותו בחזרה?\n? שיישאר אצלו";
const ARABIC: &str = "@ oda أودا #f3c14b avatar=oda\n@ pim بيم #ff8a7a avatar=pim side=right\n:: a
pim: هل تركت قبعتي في العبارة؟ VIEW
oda: لقد وجدت بيتا جديدا. #picture:eel VIEW
?? oda: يغادر القارب بعد 12 دقيقة. VIEW\n? هل يمكنني استعادتها؟\n? فليحتفظ بها";

#[test]
fn the_layouts_from_right_to_left() {
    let tiles = [
        ("he", HEBREW, "view=chat", false),
        ("ar", ARABIC, "view=log", false),
        ("ar", ARABIC, "#menu:radial", false),
        ("he", HEBREW, "view=box", true),
    ];
    let tiles = tiles.map(|(locale, script, view, opens_backlog)| {
        let mut sitting = Sitting::new("default", SMALL);
        let manifest = format!("scripts = [\"a.dlg\"]\nlocale = \"{locale}\"");
        let files = cueline::Changes::new().write("cueline.toml", manifest);
        let files = files
            .write("themes/default.toml", "log.avatar_size = 40\nlabels.backlog = \"היסטוריה\"");
        sitting.dialogue.apply(files.write("a.dlg", script.replace("VIEW", view))).unwrap();
        sitting.dialogue.play("a", &mut ()).unwrap();
        sitting.pass(4.0, |_| {});
        (0..2).for_each(|_| sitting.pass(4.0, |presses| presses.advance = true));
        sitting.pass(0.0, |presses| presses.backlog = opens_backlog);
        sitting.shoot()
    });
    assert_looks_like("mirrored", &sheet(&tiles));
}

/// These are too large to keep, so they are left in cargo's `tmp` folder to be looked at.
#[test]
#[ignore = "slow"]
fn every_theme_is_whole_on_a_large_screen() {
    for theme in ["default", "pixel", "novel", "comic"] {
        write(&theme_sheet(theme, LARGE), &scratch(&format!("theme-{theme}-large")));
    }
}

/// Each effect at four moments, from left to right.
#[test]
fn the_effects() {
    let loops = "wave shake tremble pulse rainbow bounce orbit swing spin sway jelly blink shimmer";
    let entrances = "pop fade drop rise slide twirl stamp unfold";
    let loops = loops.split(' ').map(|name| (format!("[{name}]{name}"), [0.2, 0.45, 0.7, 0.95]));
    let entrances = entrances.split(' ');
    let entrances =
        entrances.map(|name| (format!("[appear={name}]{name}"), [0.03, 0.07, 0.14, 0.3]));
    let vanish = ("[vanish=rise]vanish".to_owned(), [1.0, 1.16, 1.22, 1.27]);
    let mut canvas = Canvas::new();
    canvas.begin(Viewport::new(vec2(1280.0, 590.0), 1.0));
    for (index, (markup, moments)) in loops.chain(entrances).chain([vanish]).enumerate() {
        let style = TextStyle { size: 28.0, ..TextStyle::default() };
        let mut block = canvas.lay_out(&cueline::parse_markup(&markup).0, &style);
        let start = vec2(20.0 + 680.0 * (index / 13) as f32, 12.0 + 44.0 * (index % 13) as f32);
        for (column, seconds) in moments.into_iter().enumerate() {
            canvas.text(&mut block, start + Vec2::X * 146.0 * column as f32, seconds);
        }
    }
    assert_looks_like("effects", &canvas.screenshot(Color::rgb(0x1a1a2e)));
}

#[test]
fn other_alphabets() {
    let mut sitting = Sitting::new("default", vec2(960.0, 240.0));
    sitting.window.scale = 1.4;
    sitting.set.begin(sitting.window);
    sitting.play(Stage::MAIN, "[u]under");
    sitting.pass(4.0, |_| {});
    assert_looks_like("alphabets", &sitting.shoot());
}

#[test]
fn the_keyboard() {
    let tiles = ["default", "pixel", "novel", "comic"].map(|theme| {
        let mut sitting = Sitting::new(theme, SMALL);
        sitting.play(Stage::MAIN, "= ask");
        sitting.pass(0.0, |_| {});
        (0..3).for_each(|_| sitting.pass(1.1, |presses| presses.moved = 1));
        sitting.shoot()
    });
    assert_looks_like("keyboard", &sheet(&tiles));
}

#[test]
fn the_inspector() {
    let mut sitting = Sitting::new("default", vec2(960.0, 540.0));
    sitting.dialogue.inspect("plans");
    sitting.arrange(Tile::Menu);
    sitting.pass(0.1, |presses| presses.inspector = true);
    assert_looks_like("inspector", &sitting.shoot());
}

#[test]
fn an_error_over_the_line() {
    let mut sitting = Sitting::new("default", vec2(960.0, 540.0));
    sitting.arrange(Tile::Box);
    let source = sitting.dialogue.project().source("gallery.dlg").unwrap().unwrap();
    let broken = source.text().replace("-> radial", "-> radail");
    sitting.dialogue.apply(cueline::Changes::new().write("gallery.dlg", broken)).unwrap_err();
    sitting.pass(0.1, |_| {});
    assert_looks_like("overlay", &sitting.shoot());
}
