//! The player's pictures in the manual. `CUELINE_BLESS=1` writes them again.

use std::path::{Path, PathBuf};
use std::time::Duration;

use cueline::{Color, Folder, Project};
use cueline_presenters::cueline_view::math::vec2;
use cueline_presenters::{Screenshot, Viewport};

use crate::tester::{Tester, novel};

const TILE: [usize; 2] = [640, 360];
const GAP: usize = 4;

const SCRIPT: &str = "@ oda Oda avatar=oda
:: quay
oda: The last ferry leaves when the lamp is lit, and not a moment after.
";

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A short story in one of the gallery's themes.
fn in_theme(theme: &str) -> Project {
    let manifest = format!(
        "scripts = ['quay.dlg']\ntheme = 'themes/{theme}.toml'\nplayer.title = 'The Last Ferry'\n"
    );
    let files = Folder::open(repository().join("presenters/gallery")).unwrap().scan();
    Project::new(files.write("cueline.toml", manifest).write("quay.dlg", SCRIPT)).unwrap()
}

fn start(home: &Path, project: &Project) -> Tester {
    let mut tester = Tester::start(home, project);
    tester.window = Viewport::new(vec2(960.0, 540.0), TILE[0] as f32 / 960.0);
    tester.wait();
    tester
}

fn shoot(tester: &mut Tester) -> Screenshot {
    tester.frame(Duration::ZERO, |_| {});
    let background: Color = tester.player.background();
    tester.player.paint().screenshot(background)
}

/// Compares two columns of tiles with a picture. Platforms round a few sines differently.
fn assert_looks_like(name: &str, tiles: &[Screenshot]) {
    let [width, height] = TILE.map(|side| side + GAP);
    let mut sheet = tiles[0].clone();
    sheet.size = [2 * width - GAP, tiles.len() / 2 * height - GAP];
    sheet.pixels = vec![[u8::MAX; 4]; sheet.size[0] * sheet.size[1]];
    for (index, tile) in tiles.iter().enumerate() {
        for (y, row) in tile.pixels.chunks(TILE[0]).enumerate() {
            let start = (index / 2 * height + y) * sheet.size[0] + index % 2 * width;
            sheet.pixels[start..][..TILE[0]].copy_from_slice(row);
        }
    }
    let path = repository().join(format!("docs/pictures/{name}.png"));
    if std::env::var_os("CUELINE_BLESS").is_some() {
        sheet.write_png(std::fs::File::create(&path).unwrap()).unwrap();
    }
    let expected = Screenshot::from_png(&std::fs::read(&path).unwrap()).unwrap();
    let differ =
        |(one, other): &(&[u8; 4], &[u8; 4])| (0..4).any(|c| one[c].abs_diff(other[c]) > 16);
    let different = sheet.pixels.iter().zip(&expected.pixels).filter(differ).count();
    assert!(
        sheet.size == expected.size && different <= 20,
        "{different} pixels differ from {name}.png"
    );
}

#[test]
fn the_screens_of_the_player() {
    let home = tempfile::tempdir().unwrap();
    let mut tester = start(home.path(), &novel());
    tester.tap(&["New game", "Menu", "Save", "Slot 1", "Close", "Resume"]);
    (0..4).for_each(|_| tester.advance());
    tester.type_in("Robin");
    (0..2).for_each(|_| tester.advance());
    let menu = shoot(&mut tester);
    tester.choose(0);
    tester.tap(&["Note"]);
    tester.press(|input| input.presses.typed = "I laughed. But wouldn't they be damp?".into());
    let note = shoot(&mut tester);
    tester.tap(&["Keep", "Menu"]);
    let paused = shoot(&mut tester);
    tester.tap(&["Save", "Slot 2"]);
    let slots = shoot(&mut tester);
    tester.tap(&["Close", "Settings", "Text"]);
    let settings = shoot(&mut tester);
    tester.tap(&["Close", "Close", "Title screen"]);
    assert_looks_like("player", &[shoot(&mut tester), menu, paused, slots, settings, note]);
}

#[test]
fn the_player_in_other_themes() {
    let tiles = ["novel", "pixel", "comic"].map(|theme| {
        let home = tempfile::tempdir().unwrap();
        let mut tester = start(home.path(), &in_theme(theme));
        let title = shoot(&mut tester);
        tester.tap(&["New game", "Menu", "Save", "Slot 1", "Close", "Load"]);
        [title, shoot(&mut tester)]
    });
    assert_looks_like("player-themes", tiles.as_flattened());
}
