//! The player's pictures in the manual. `CUELINE_BLESS=1` writes them again.

use std::path::{Path, PathBuf};
use std::time::Duration;

use cueline::{Changes, Color, Folder, Project};
use cueline_presenters::cueline_view::math::vec2;
use cueline_presenters::{Screenshot, Viewport};

use crate::tester::Tester;

const TILE: [usize; 2] = [640, 360];
const GAP: usize = 4;

const SCRIPT: &str = "@ oda Oda avatar=oda
:: quay
oda: The last ferry leaves when the lamp is lit, and not a moment after.
?? oda: So. Are you crossing?
? Pay the three coins
    oda: Mind the step. The river has had two hats off me this week.
? Offer a song instead
oda: Well, then.
";

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A tester at the title of a short story in one of the gallery's themes.
fn in_theme(theme: &str, home: &Path) -> Tester {
    let manifest = format!(
        "scripts = [\"quay.dlg\"]\ntheme = \"own.toml\"\n[player]\ntitle = \"The Last Ferry\"\n[going_back]\n"
    );
    let files: Changes = Folder::open(repository().join("presenters/gallery")).unwrap().scan();
    let picture = if theme == "novel" { "player.picture = \"quay.png\"" } else { "" };
    let quay = std::fs::read(repository().join("dialogue-data/scenery/quay.png")).unwrap();
    let files = files
        .write("own.toml", format!("extends = \"themes/{theme}.toml\"\n{picture}"))
        .write("quay.png", quay);
    let project = Project::new(files.write("cueline.toml", manifest).write("quay.dlg", SCRIPT));
    let mut tester = Tester::start(home, &project.unwrap());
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
    let mut tester = in_theme("novel", home.path());
    tester.tap(&["New game", "Menu", "Save", "Slot 1", "Close", "Resume"]);
    tester.advance();
    let menu = shoot(&mut tester);
    tester.choose(0);
    tester.tap(&["Note"]);
    tester.press(|input| input.presses.typed = "I laughed. Can I ask her about the hats?".into());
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
    let tiles = ["default", "pixel", "comic"].map(|theme| {
        let home = tempfile::tempdir().unwrap();
        let mut tester = in_theme(theme, home.path());
        let title = shoot(&mut tester);
        tester.tap(&["New game", "Menu", "Save", "Slot 1", "Close", "Load"]);
        [title, shoot(&mut tester)]
    });
    assert_looks_like("player-themes", tiles.as_flattened());
}
