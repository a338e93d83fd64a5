//! A game and an editor, linked through a directory of the test's own.

use std::fs;
use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant, SystemTime};

use cueline::{Bindings, Changes, Director, EventKind, Folder, Input, Project, Stage, tools};
use cueline_hotreload::LiveLink;
use cueline_hotreload::link::{
    Connection, Directory, GameState, LinkEvent, Listener, Place, ToEditor, ToGame,
};

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

const FERRY: &str = "@ oda Oda
declare coins = 1
:: quay
oda: Three coins.
do ring
? Pay if: coins >= 3
    set coins -= 3
    oda: Sit down, with {coins} left.
? Work
    set coins += 2
    -> quay
? Bribe if: coins < 0
    Never said.
";

struct Editor {
    _listener: Listener,
    events: Receiver<LinkEvent<ToEditor, ToGame>>,
    game: Option<Connection<ToGame>>,
    state: GameState,
    heard: Vec<ToEditor>,
}

struct Desk {
    home: tempfile::TempDir,
    /// Its game counts how often the bell has rung.
    director: Director<u32>,
    rings: u32,
    link: LiveLink,
    editor: Option<Editor>,
    problems: Vec<String>,
}

impl Desk {
    /// A game on its first line, with no editor yet.
    fn alone() -> Self {
        let home = tempfile::tempdir().unwrap();
        let story = home.path().join("story");
        fs::create_dir(&story).unwrap();
        fs::write(story.join("ferry.dlg"), FERRY).unwrap();
        fs::write(story.join("inn.dlg"), ":: bar\nQuiet.\n").unwrap();
        let mut folder = Folder::open(story).unwrap();
        let mut director = Director::new(Project::new(folder.scan()).unwrap());
        director.bind(Bindings::new().command("ring", [], |rings: &mut u32| *rings += 1));
        director.play("ferry", &mut 0).unwrap();
        let link = LiveLink::through(Ok(Directory::at(home.path().join("link"))), &folder);
        let mut desk = Self { home, director, rings: 0, link, editor: None, problems: Vec::new() };
        desk.frame();
        desk
    }

    fn linked() -> Self {
        let mut desk = Self::alone();
        desk.open_editor();
        desk
    }

    fn listen(&self, folder: &str) -> Editor {
        let (sender, events) = mpsc::channel();
        let directory = Directory::at(self.home.path().join("link"));
        let listener = Listener::open(&directory, move |event| _ = sender.send(event)).unwrap();
        listener.announce([self.home.path().join(folder)]).unwrap();
        let state = GameState::default();
        Editor { _listener: listener, events, game: None, state, heard: Vec::new() }
    }

    fn open_editor(&mut self) {
        self.editor = Some(self.listen("."));
        self.until("the game reports", |desk| desk.state().place.is_some());
    }

    fn frame(&mut self) {
        self.link.update(&mut self.director, &mut self.rings);
        for event in self.director.update(5.0, &mut self.rings) {
            if let EventKind::Diagnostic(problem) = event.kind {
                self.problems.push(problem.message);
            }
        }
        let Some(editor) = &mut self.editor else { return };
        for event in editor.events.try_iter() {
            match event {
                LinkEvent::Opened(_, game) => editor.game = Some(game),
                LinkEvent::Heard(_, ToEditor::State(state)) => editor.state = state,
                LinkEvent::Heard(_, other) => editor.heard.push(other),
                LinkEvent::Closed(_) => editor.game = None,
            }
        }
    }

    #[track_caller]
    fn until(&mut self, what: &str, is_so: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        while !is_so(self) {
            assert!(began.elapsed() < PATIENCE, "never: {what}; the line is {:?}", self.line());
            std::thread::sleep(Duration::from_millis(2));
            self.frame();
        }
    }

    fn state(&self) -> &GameState {
        &self.editor.as_ref().unwrap().state
    }

    fn heard(&self) -> Option<&ToEditor> {
        self.editor.as_ref().unwrap().heard.last()
    }

    fn send(&self, message: ToGame) {
        self.editor.as_ref().unwrap().game.as_ref().unwrap().send(message);
    }

    fn type_in(&self, file: &str, text: &str) {
        self.send(ToGame::Typed { file: file.into(), text: text.into() });
    }

    fn reword(&self, line: &str) {
        self.type_in("ferry.dlg", &FERRY.replace("oda: Three coins.", line));
    }

    fn line(&self) -> Option<String> {
        Some(self.director.view(Stage::MAIN)?.line()?.0.text().to_string())
    }

    #[track_caller]
    fn shows(&mut self, words: &str) {
        self.until(words, |desk| desk.line().as_deref() == Some(words));
    }

    #[track_caller]
    fn holds_back(&mut self) {
        self.until("the text is held back", |desk| desk.state().waiting == ["ferry.dlg"]);
    }

    fn route_to(&self, line: u32) -> Result<cueline::inspect::Directions, cueline::Errors> {
        tools::route_to(self.director.project(), ("ferry.dlg", line), |progress| {
            assert!(progress.moves < 1000, "the search follows a counter without end");
            ControlFlow::Continue(())
        })
    }
}

fn at(line: u32) -> Place {
    Place { file: "ferry.dlg".into(), line }
}

#[test]
fn words_show_as_they_are_typed_until_the_editor_closes_and_again_when_it_restarts() {
    let mut desk = Desk::alone();
    for words in ["Four coins.", "Nothing like what it was"] {
        desk.open_editor();
        desk.reword(&format!("oda: {words}"));
        desk.shows(words);
        assert!(desk.link.unsaved().eq(["ferry.dlg"]));
        desk.editor = None;
        desk.shows("Three coins.");
        assert!(!desk.link.is_linked() && desk.link.unsaved().next().is_none());
    }
    assert_eq!((desk.rings, &desk.problems[..]), (0, &[][..]));
}

#[test]
fn a_game_finds_an_editor_that_started_first_but_not_one_of_another_project() {
    let mut desk = Desk::alone();
    fs::create_dir(desk.home.path().join("novel")).unwrap();
    let stranger = desk.listen("novel");
    desk.editor = Some(desk.listen("story"));
    let folder = Folder::open(desk.home.path().join("story/ferry.dlg")).unwrap();
    desk.link = LiveLink::through(Ok(Directory::at(desk.home.path().join("link"))), &folder);
    desk.until("the game greets", |desk| {
        matches!(desk.heard(), Some(ToEditor::Hello { project, .. }) if project.ends_with("ferry.dlg"))
    });
    assert!(stranger.events.try_recv().is_err());
}

#[test]
fn a_half_typed_line_changes_nothing() {
    let mut desk = Desk::linked();
    let halves = [
        "oda: Three {coins +",
        "oda: Three {coi}",
        "oda: Three [wa",
        "oda: Three []",
        "oda: Three [color=]",
        "oda: Three [wave]coins[/wa]",
        "oda: Three coins.\n-> qu",
        "od: Three coins.",
        "",
    ];
    for (count, half) in halves.into_iter().enumerate() {
        desk.reword(&format!("oda: {count} coins."));
        desk.shows(&format!("{count} coins."));
        desk.until("nothing waits", |desk| desk.state().waiting.is_empty());
        desk.reword(half);
        desk.until(half, |desk| desk.state().waiting == ["ferry.dlg"]);
        assert_eq!(desk.line(), Some(format!("{count} coins.")), "{half}");
        assert_eq!(desk.director.project().diagnostics(), []);
    }
    desk.reword("oda: [wave]{coins}[/wave] coin.");
    desk.shows("1 coin.");
    assert_eq!((desk.rings, &desk.problems[..]), (0, &[][..]));
}

#[test]
fn a_line_that_is_erased_and_typed_again_key_by_key_keeps_the_screen() {
    let mut desk = Desk::linked();
    let (old, new) = ("oda: Three coins.", "oda: [b]No[/b] fare, {coins} oar!");
    let keys =
        (0..old.len()).rev().map(|end| &old[..end]).chain((1..=new.len()).map(|end| &new[..end]));
    for (count, line) in keys.enumerate() {
        desk.reword(line);
        // Messages come in order, so this shows that the game has had the key.
        let marker = format!(":: bar\nKey {count}.\n");
        desk.type_in("inn.dlg", &marker);
        desk.until(line, |desk| {
            desk.director.project().source("inn.dlg").unwrap().unwrap().text() == marker
        });
        assert_eq!(
            (desk.rings, desk.director.location(Stage::MAIN)),
            (0, Some(("ferry.dlg", 4))),
            "{line}"
        );
    }
    desk.shows("No fare, 1 oar!");
    assert_eq!(desk.problems, [""; 0]);
}

#[test]
fn files_that_need_each_other_play_together() {
    let mut desk = Desk::linked();
    desk.reword("oda: To the cellar.\n<-> inn/cellar");
    desk.holds_back();
    desk.type_in("inn.dlg", ":: cellar\nDark.\n");
    desk.shows("To the cellar.");
}

#[test]
fn a_late_save_does_not_undo_newer_words_and_a_closed_file_is_read_again() {
    let mut desk = Desk::linked();
    desk.reword("oda: Five coins.");
    desk.shows("Five coins.");
    let saved = FERRY.replace("Three", "Four");
    fs::write(desk.home.path().join("story/ferry.dlg"), &saved).unwrap();
    desk.director.apply(Changes::new().write("ferry.dlg", saved)).unwrap();
    desk.frame();
    assert_eq!(desk.line().unwrap(), "Five coins.");
    desk.send(ToGame::Released { file: "ferry.dlg".into() });
    desk.shows("Four coins.");
}

#[test]
fn only_files_that_the_project_would_read_are_taken() {
    let mut desk = Desk::linked();
    for file in ["../out.dlg", "/out.dlg", ".git/in.dlg", "notes.md", "new.dlg"] {
        desk.type_in(file, ":: a\nHi.\n");
    }
    desk.until("the new file plays", |desk| desk.link.unsaved().next().is_some());
    assert!(desk.director.project().paths().eq(["ferry.dlg", "inn.dlg", "new.dlg"]));
    desk.editor = None;
    desk.until("it is gone", |desk| desk.director.project().paths().count() == 2);
}

#[test]
fn the_editor_hears_of_the_line_the_variables_and_the_options_at_its_own_line_numbers() {
    let mut desk = Desk::linked();
    assert_eq!(desk.state().place, Some(at(4)));
    assert_eq!(desk.state().variables["coins"], "1");
    desk.director.input(Stage::MAIN, Input::Advance);
    desk.until("the menu opens", |desk| !desk.state().options.is_empty());
    let pay = &desk.state().options[0];
    assert_eq!((&pay.place, pay.is_hidden, &*pay.why), (&at(6), true, "coins is 1"));
    desk.reword("oda: Three coins.\n\n-> nowhere");
    desk.holds_back();
    assert_eq!(desk.state().options[0].place, at(8));
    assert!(desk.link.open("ferry.dlg", 9));
    desk.until("the line is opened", |desk| desk.heard() == Some(&ToEditor::Open(at(11))));
}

#[test]
fn play_goes_to_a_line_directly_or_by_a_route() {
    let mut desk = Desk::linked();
    desk.send(ToGame::Play { place: at(8), route: None });
    desk.shows("Sit down, with 1 left.");
    assert_eq!(desk.rings, 0);
    desk.type_in("inn.dlg", ":: bar\nset coins = 7\nYou have {coins}.\n");
    desk.send(ToGame::Play { place: Place { file: "inn.dlg".into(), line: 1 }, route: None });
    desk.shows("You have 7.");
    desk.send(ToGame::Released { file: "inn.dlg".into() });
    desk.until("the inn is as it was", |desk| desk.link.unsaved().next().is_none());
    desk.send(ToGame::Play { place: at(8), route: Some(desk.route_to(8).unwrap()) });
    desk.shows("Sit down, with 0 left.");
    assert_eq!(desk.rings, 2);

    desk.send(ToGame::Play { place: at(6), route: Some(desk.route_to(6).unwrap()) });
    desk.until("the option is offered", |desk| {
        let menu = desk.director.view(Stage::MAIN).and_then(|view| view.menu());
        menu.is_some_and(|(menu, _)| menu.options[0].text.to_string() == "Pay")
    });
    assert_eq!(
        desk.route_to(13).unwrap_err().diagnostics()[0].message,
        "no route that was played reaches this line"
    );
}

#[test]
fn new_lines_play_when_asked_for_in_spite_of_a_warning() {
    let mut desk = Desk::linked();
    desk.type_in("ferry.dlg", &format!("{FERRY}:: well\nThe well is dry.\nod: Hello.\n"));
    desk.holds_back();
    desk.send(ToGame::Play { place: at(15), route: None });
    desk.shows("The well is dry.");
}

#[test]
fn a_line_that_an_error_holds_back_is_refused_with_that_error() {
    let mut desk = Desk::linked();
    desk.reword("oda: Three coins.\nNew words.\n-> nowhere");
    desk.holds_back();
    desk.send(ToGame::Play { place: at(5), route: None });
    desk.until(
        "a refusal",
        |desk| matches!(desk.heard(), Some(ToEditor::Refused(why)) if why.contains("nowhere")),
    );
    assert_eq!(desk.line().unwrap(), "Three coins.");
}

#[test]
fn a_route_that_the_game_does_not_follow_is_refused_and_changes_nothing() {
    let mut desk = Desk::linked();
    let route = Some(desk.route_to(8).unwrap());
    desk.type_in("ferry.dlg", &FERRY.replace("+= 2", "+= 1"));
    desk.send(ToGame::Play { place: at(8), route });
    desk.until("a refusal", |desk| matches!(desk.heard(), Some(ToEditor::Refused(_))));
    desk.shows("Three coins.");
    assert_eq!(desk.director.variables(&mut 0).number("coins"), 1.0);
}

#[test]
fn an_editor_clears_up_after_itself_and_after_one_that_was_killed() {
    let desk = Desk::alone();
    let link = desk.home.path().join("link");
    let running = desk.listen(".");
    let killed = link.join("1-0");
    fs::create_dir(&killed).unwrap();
    fs::write(killed.join("editor.lock"), "").unwrap();
    for entry in fs::read_dir(&link).unwrap() {
        let lock = fs::File::options().write(true).open(entry.unwrap().path().join("editor.lock"));
        lock.unwrap().set_modified(SystemTime::now() - Duration::from_secs(3600)).unwrap();
    }
    drop(desk.listen("."));
    assert!(!killed.exists() && fs::read_dir(&link).unwrap().count() == 1);
    drop(running);
    assert_eq!(fs::read_dir(&link).unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn the_directory_is_private_and_one_that_is_not_is_refused() {
    use std::os::unix::fs::PermissionsExt;

    let desk = Desk::alone();
    let link = desk.home.path().join("link");
    drop(desk.listen("."));
    assert_eq!(fs::metadata(&link).unwrap().permissions().mode() & 0o777, 0o700);
    fs::set_permissions(&link, fs::Permissions::from_mode(0o755)).unwrap();
    let refusal = Listener::open(&Directory::at(&link), drop).unwrap_err().to_string();
    assert!(refusal.contains("other users have access"), "{refusal}");
}
