//! Playing by announcements alone, waiting for speech, and captions.

use std::cell::RefCell;
use std::rc::Rc;

use cueline::{Backlog, Changes, Failure, Phase, Project, Stage};
use cueline_view::{
    Announcement, AnnouncementKind, Bark, Dialogue, InputDevice, Presses, Speech, Urgency, Words,
};

use crate::game::Game;

fn voiced(mut game: Game) -> Game {
    let mut wishes = game.dialogue.presenter().preferences();
    wishes.self_voicing = true;
    wishes.captions = true;
    game.dialogue.presenter_mut().set_preferences(wishes);
    game.wait(0.0);
    game.dialogue.play("a", &mut ()).unwrap();
    game
}

/// All that is announced in a frame with these presses and in the next half second.
fn hear(game: &mut Game, press: impl FnOnce(&mut Presses)) -> Vec<Announcement> {
    game.press(press);
    let mut heard = game.dialogue.presenter().announcements().to_vec();
    game.wait(0.5);
    heard.extend_from_slice(game.dialogue.presenter().announcements());
    heard
}

fn words(game: &mut Game, press: impl FnOnce(&mut Presses)) -> Vec<String> {
    hear(game, press).into_iter().map(|announcement| announcement.text).collect()
}

fn advance(presses: &mut Presses) {
    presses.advance = true;
}

/// Notes what it is given, and speaks until the test says that it has finished.
#[derive(Clone, Default)]
struct Engine(Rc<RefCell<(Vec<String>, bool)>>);

impl Engine {
    fn finish(&self) -> Vec<String> {
        std::mem::take(&mut *self.0.borrow_mut()).0
    }
}

impl Speech for Engine {
    fn speak(&mut self, announcement: &Announcement) -> Result<(), Failure> {
        let (said, is_speaking) = &mut *self.0.borrow_mut();
        assert!(!std::mem::replace(is_speaking, true));
        said.push(announcement.text.clone());
        Ok(())
    }

    fn is_speaking(&mut self) -> Result<bool, Failure> {
        Ok(self.0.borrow().1)
    }

    fn stop(&mut self) {
        let (said, is_speaking) = &mut *self.0.borrow_mut();
        said.push("(cut)".into());
        *is_speaking = false;
    }
}

fn spoken(script: &str) -> (Game, Engine) {
    let (mut game, engine) = (voiced(Game::new(script, "")), Engine::default());
    game.dialogue.presenter_mut().set_speech(engine.clone());
    (game, engine)
}

#[test]
fn a_conversation_is_played_by_its_announcements_alone() {
    let script = r#"set coins = 2
ida: [wave]Three[/wave] [sprite=coin/] to cross.[sprite=star/] The thief is[wait/] the cat.
?? bo: Well?
? Swim
? Pay if: coins >= 3 reason="one [sprite=old_coin/] short"
? Row
    set name = ask "Who rows?"
    ida: Pull, {name}!"#;
    let mut game = voiced(Game::new(script, "alt = { coin = \"coins\", star = \"\" }"));
    let (mut transcript, mut heard) = (Vec::new(), hear(&mut game, |_| {}));
    // The player knows only what was last said.
    while let Some(last) = heard.last().cloned() {
        transcript.extend(heard.into_iter().map(|announcement| announcement.text));
        heard = hear(&mut game, |presses| match last.kind {
            AnnouncementKind::Selected if !last.text.starts_with("Row") => presses.moved = 1,
            AnnouncementKind::Answer if last.text == "Blank" => presses.typed = "[b]Al".into(),
            AnnouncementKind::Answer => presses.typed = "\n".into(),
            _ => presses.advance = true,
        });
    }
    let expected = [
        "Ida: Three coins to cross. The thief is",
        "the cat.",
        "Bo: Well?",
        "Pay, 2 of 3, unavailable: one old coin short",
        "Swim, 1 of 3",
        "Row, 3 of 3",
        "Who rows?",
        "Type an answer",
        "Blank",
        "[b]Al",
        "Ida: Pull, [b]Al!",
        "End of conversation",
    ];
    assert_eq!(transcript, expected);
}

#[test]
fn each_page_is_announced_as_it_shows_and_nothing_twice() {
    let line = Vec::from_iter((0..150).map(|word| format!("w{word}"))).join(" ");
    let mut game = voiced(Game::new(&format!("{line}\nNext."), ""));
    let mut pages = words(&mut game, |_| {});
    while game.phase() == Some(Phase::Waiting) {
        pages.extend(words(&mut game, advance));
    }
    assert!(pages.len() > 1);
    assert_eq!(pages.join(" "), line);
}

#[test]
fn nothing_is_announced_while_it_is_off_or_of_what_is_hidden_and_turning_it_on_reads_the_screen() {
    let mut game = Game::new("ida: Go? auto=0\n? Yes\n? No", "");
    game.start();
    game.dialogue.presenter_mut().announce("Saved", Urgency::Queue);
    assert_eq!(words(&mut game, |presses| presses.moved = 1), [""; 0]);
    let mut wishes = game.dialogue.presenter().preferences();
    wishes.self_voicing = true;
    game.dialogue.presenter_mut().set_preferences(wishes);
    assert_eq!(words(&mut game, |_| {}), ["Ida: Go?", "No, 2 of 2"]);
    game.dialogue.controls_mut(Stage::MAIN).hidden = true;
    game.dialogue.presenter_mut().announce_again();
    game.dialogue
        .presenter_mut()
        .announce(Words::new("[b]{n}[/b] left").value("n", 3), Urgency::Queue);
    assert_eq!(words(&mut game, |_| {}), ["3 left"]);
}

#[test]
fn auto_advance_waits_for_speech_and_a_press_cuts_it_off() {
    let (mut game, engine) = spoken("One. auto=0\nTwo. auto=0\nThree.");
    (0..5).for_each(|_| game.wait(5.0));
    assert_eq!(engine.finish(), ["One."]);
    (0..5).for_each(|_| game.wait(5.0));
    game.press(advance);
    assert_eq!(engine.finish(), ["Two.", "(cut)", "Three."]);
}

#[test]
fn a_menu_s_time_runs_only_in_silence() {
    let (mut game, engine) = spoken("?? Quick! timeout=2\n? Fight\n? Flee #default\nOver.");
    game.wait(0.0);
    for expected in ["Quick!", "Seconds to choose: 2", "Fight, 1 of 2"] {
        (0..3).for_each(|_| game.wait(5.0));
        assert_eq!((engine.finish(), game.phase()), (vec![expected.into()], Some(Phase::Choosing)));
    }
    (0..2).for_each(|_| game.wait(5.0));
    assert_eq!(engine.finish(), ["Time is up. Chosen: Flee"]);
    assert!(game.dialogue.settings().menus_time_out);
}

#[test]
fn a_bark_never_talks_over_anything() {
    let (mut game, engine) = spoken("Listen.");
    game.wait(0.0);
    game.place("bo", cueline_view::math::vec2(300.0, 200.0));
    game.dialogue.bark(Bark::say("bo", "Fish!"), &mut ()).unwrap();
    let heard = hear(&mut game, |_| {});
    assert_eq!(Vec::from_iter(heard.iter().map(|it| it.kind)), [AnnouncementKind::Bark]);
    assert_eq!(engine.finish(), ["Listen."]);
    game.wait(1.0);
    assert_eq!(engine.finish(), [""; 0]);
}

#[test]
fn an_engine_that_fails_holds_nothing() {
    struct Broken;
    impl Speech for Broken {
        fn speak(&mut self, _: &Announcement) -> Result<(), Failure> {
            Err("no voices".into())
        }
        fn is_speaking(&mut self) -> Result<bool, Failure> {
            Ok(true)
        }
        fn stop(&mut self) {}
    }
    let mut game = voiced(Game::new("One. auto=0\nTwo. auto=0", ""));
    game.dialogue.presenter_mut().set_speech(Broken);
    (0..4).for_each(|_| game.wait(0.1));
    assert_eq!(game.phase(), None);
}

#[test]
fn the_keyboard_the_backlog_and_auto_advance_are_announced() {
    let mut game = Game::new("ida: Hi.\nbo: Ho.\nset name = ask \"Who?\"", "");
    game.dialogue.add_plugin(Backlog::new(9));
    let game = &mut voiced(game);
    hear(game, |_| {});
    hear(game, advance);
    assert_eq!(words(game, |presses| presses.backlog = true), ["History", "Bo: Ho."]);
    assert_eq!(words(game, |presses| presses.moved = -1), ["Ida: Hi."]);
    assert_eq!(words(game, |presses| presses.backlog = true), ["Bo: Ho."]);
    hear(game, advance);
    assert_eq!(words(game, |presses| presses.auto = true), ["Auto-advance on"]);
    assert_eq!(words(game, |presses| presses.device = Some(InputDevice::Gamepad)), ["Done"]);
    assert_eq!(words(game, |presses| presses.moved = 1), ["i"]);
    assert_eq!(words(game, advance), ["I"]);
}

#[test]
fn a_step_back_is_announced_and_so_is_one_that_is_refused() {
    let mut game = Game::new("One.\nTwo. #fixed\nThree.", "");
    game.dialogue.settings_mut().back_limit = Some(9);
    let game = &mut voiced(game);
    hear(game, |_| {});
    hear(game, advance);
    hear(game, advance);
    assert_eq!(words(game, |presses| presses.back = true), ["Back", "Two."]);
    assert_eq!(words(game, |presses| presses.back = true), ["No way back from here"]);
}

#[test]
fn each_announcement_is_in_the_language_of_its_words() {
    let table =
        "id,source,translation\none,One [sprite=coin/],Eins [sprite=coin/]\nalt.coin,coin,Münze\n";
    let files = Changes::new()
        .write("cueline.toml", "theme = \"t.toml\"\nlocale = \"en\"")
        .write("t.toml", "alt.coin = \"coin\"")
        .write("locales/de.csv", table)
        .write("a.dlg", ":: a\nOne [sprite=coin/] #line:one\nTwo.\n");
    let mut game = Game::new("Hm.", "");
    game.dialogue = Dialogue::new(Project::new(files).unwrap()).unwrap();
    game.dialogue.set_locale(Some("de"));
    let game = &mut voiced(game);
    let heard = [hear(game, |_| {}), hear(game, advance), hear(game, advance)].concat();
    let heard = heard.iter().map(|it| format!("{} {}", it.locale.unwrap().language(), it.text));
    assert_eq!(Vec::from_iter(heard), ["de Eins Münze", "en Two.", "en End of conversation"]);
}

#[test]
fn the_backlog_is_announced_in_the_language_that_each_line_was_read_in() {
    let files = Changes::new()
        .write("cueline.toml", "locale = \"en\"")
        .write("locales/de.csv", "id,source,translation\none,One.,Eins.\n")
        .write("a.dlg", ":: a\nOne. #line:one\nTwo.\n");
    let mut game = Game::new("Hm.", "");
    game.dialogue = Dialogue::new(Project::new(files).unwrap()).unwrap();
    game.dialogue.add_plugin(Backlog::new(9));
    game.dialogue.set_locale(Some("de"));
    let game = &mut voiced(game);
    hear(game, |_| {});
    hear(game, advance);
    let heard = [hear(game, |it| it.backlog = true), hear(game, |it| it.moved = -1)].concat();
    let heard = heard.iter().filter(|it| it.kind == AnnouncementKind::Backlog);
    let heard = heard.map(|it| format!("{} {}", it.locale.unwrap().language(), it.text));
    assert_eq!(Vec::from_iter(heard), ["en Two.", "de Eins."]);
}

#[test]
fn sounds_are_captioned_for_a_while() {
    let theme = "captions = { door = \"A door slams\", hum = \"\" }";
    let mut game = voiced(Game::new("[sfx=door/][sfx=hum/][sfx=door/][sfx=far_bell/]", theme));
    game.wait(0.1);
    let captions = Vec::from_iter(game.dialogue.presenter().captions());
    assert_eq!(captions, ["[A door slams]", "[far bell]"]);
    assert_eq!(game.glyphs(0xf0f0f0).len(), "[Adoorslams][farbell]".len());
    game.wait(3.0);
    assert_eq!(game.glyphs(0xf0f0f0).len(), 0);
}

#[test]
fn a_chat_announces_its_pictures_and_its_menu_goes_round() {
    let script = "ida: Look. #picture:eel\n?? Well?\n? Yes\n? No";
    let game = &mut voiced(Game::new(script, "screen.layout = \"chat\"\nalt.eel = \"An eel\""));
    assert_eq!(words(game, |_| {}), ["Ida: An eel. Look."]);
    hear(game, advance);
    assert_eq!(words(game, |presses| presses.moved = -1), ["No, 2 of 2"]);
}
