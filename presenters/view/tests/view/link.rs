//! What the player sees while a writer types in a linked editor.

use std::fs;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use cueline::{Color, Folder};
use cueline_hotreload::LiveLink;
use cueline_hotreload::link::{Directory, LinkEvent, Listener, Place, ToEditor, ToGame};
use cueline_view::{Dialogue, Presses, Viewport};

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(60);
const MAGENTA: u32 = 0xff00ff;
/// The overlay's frame round errors, and round warnings.
const OVERLAY: [u32; 2] = [0xff6b6b, 0xffc857];

fn has_pixels(dialogue: &mut Dialogue, colours: &[u32]) -> bool {
    let shot = dialogue.paint().screenshot(Color::rgb(0x808080));
    shot.pixels.iter().any(|pixel| colours.iter().any(|rgb| Color::rgb(*rgb).0 == *pixel))
}

#[track_caller]
fn until(dialogue: &mut Dialogue, mut is_so: impl FnMut(&mut Dialogue) -> bool) {
    let began = Instant::now();
    while !is_so(dialogue) {
        assert!(began.elapsed() < PATIENCE);
        std::thread::sleep(Duration::from_millis(5));
        dialogue.update(Duration::from_secs(1), &Presses::default(), Viewport::default(), &mut ());
    }
}

#[test]
fn typing_changes_the_pixels_and_only_a_saved_mistake_raises_the_overlay() {
    let home = tempfile::tempdir().unwrap();
    let (story, directory) = (home.path().join("story"), Directory::at(home.path().join("link")));
    fs::create_dir(&story).unwrap();
    // Its last line has a warning, which no key may bring up.
    fs::write(story.join("a.dlg"), ":: a\n███\nHi // softly\n").unwrap();
    fs::write(story.join("cueline.toml"), "theme = \"theme.toml\"").unwrap();
    fs::write(story.join("theme.toml"), "").unwrap();
    let (sender, events) = mpsc::channel();
    let editor = Listener::open(&directory, move |event| _ = sender.send(event)).unwrap();
    editor.announce([story.clone()]).unwrap();
    let mut dialogue = Dialogue::load(&story).unwrap();
    dialogue.set_link(LiveLink::through(Ok(directory), &Folder::open(&story).unwrap()));
    dialogue.play("a", &mut ()).unwrap();
    let LinkEvent::Opened(_, game) = events.recv_timeout(PATIENCE).unwrap() else { panic!() };
    let type_theme =
        |text: &str| game.send(ToGame::Typed { file: "theme.toml".into(), text: text.into() });

    type_theme("text.color = 0xff00ff");
    until(&mut dialogue, |it| has_pixels(it, &[MAGENTA]));
    type_theme("text.color = ");
    until(&mut dialogue, |_| {
        events.try_iter().any(|it| matches!(it, LinkEvent::Heard(_, ToEditor::State(state)) if !state.waiting.is_empty()))
    });
    assert!(has_pixels(&mut dialogue, &[MAGENTA]) && !has_pixels(&mut dialogue, &OVERLAY));

    assert!(dialogue.open_in_editor());
    let wanted = ToEditor::Open(Place { file: "a.dlg".into(), line: 2 });
    until(&mut dialogue, |_| {
        events.try_iter().any(|event| matches!(event, LinkEvent::Heard(_, it) if it == wanted))
    });

    fs::write(story.join("theme.toml"), "text.color = ").unwrap();
    game.send(ToGame::Released { file: "theme.toml".into() });
    until(&mut dialogue, |it| has_pixels(it, &OVERLAY[..1]));
}
