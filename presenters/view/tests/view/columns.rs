//! The log and the chat: what gathers in them, how they scroll, and what a frame of one costs.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use cueline::{Changes, Code, Input, Phase, Project, Save, Stage};
use cueline_view::math::{Rect, Vec2, vec2};
use cueline_view::{Preferences, Theme, check};

use crate::game::Game;
use crate::stage::{STILL, is_inside, png};

const TEXT: u32 = 0xf0f0f0;
const FRAME: u32 = 0x1a1a2e;
const NAME: u32 = 0xffd866;
const OPTION: u32 = 0xaaaaaa;
const LOG: &str = "screen.layout = \"log\"\nlog.reply_color = 1\n";
const CHAT: &str = "screen.layout = \"chat\"
chat.outgoing_text_color = 1\nchat.outgoing_color = 2\nchat.incoming_color = 3\n";

fn started(script: &str, theme: &str) -> Game {
    let mut game = Game::new(script, theme);
    game.start();
    game
}

fn go_on(game: &mut Game, presses: usize) {
    for _ in 0..presses {
        game.press(|presses| presses.advance = true);
        game.wait(2.0);
    }
}

/// A transcript, with `>` before each reply.
fn kept(game: &mut Game, name: &str) -> Vec<String> {
    let entry = |index| {
        let entry = game.dialogue.transcript_entry(name, index, &mut ())?;
        Some(format!("{}{}", if entry.is_reply { "> " } else { "" }, entry.line))
    };
    (0..).map_while(entry).collect()
}

fn rewrite(game: &mut Game, script: &str) {
    let script = format!("@ ida Ida\n@ bo Bo\n:: a\n{script}\n");
    game.dialogue.apply(Changes::new().write("a.dlg", script)).unwrap();
    game.wait(2.0);
}

/// A column that has been skipped through to a last line. Its first line is in the colour 9.
fn long(lines: usize, theme: &str) -> Game {
    let lines = "ida: Row, row.\nbo: And row.\n".repeat(lines / 2);
    let mut game =
        started(&format!("[color=#000009]First[/color]\n{lines}? Stop\nLast.\nOver."), theme);
    while game.phase() != Some(Phase::Choosing) {
        game.dialogue.input(Stage::MAIN, Input::Skip);
        game.wait(2.0);
    }
    go_on(&mut game, 1);
    game
}

fn touch(game: &mut Game, at: Vec2, is_new: bool) {
    game.press(|presses| {
        presses.pointer = Some(at);
        presses.click = is_new;
        presses.pointer_down = true;
    });
}

fn line(game: &Game) -> String {
    game.dialogue.view(Stage::MAIN).unwrap().line().unwrap().0.to_string()
}

#[test]
fn lines_and_replies_gather_from_the_top_with_the_menu_at_the_foot() {
    let mut game =
        started("ida: One\nida: Two\n?? Three\n? Yes\n? No\nset x = ask \"Who\"\nEnd", LOG);
    let first = game.glyphs(TEXT);
    go_on(&mut game, 2);
    // Someone who goes on speaking is named once.
    assert_eq!([TEXT, NAME].map(|color| game.glyphs(color).len()), [11, 3]);
    assert_eq!(game.glyphs(TEXT)[0].corners, first[0].corners);
    let (frame, no) = (game.area(FRAME).unwrap(), game.area(OPTION).unwrap());
    assert!(frame.x > 480.0 && is_inside(no, frame) && no.bottom() > frame.bottom() - 40.0);
    game.click(no.center());
    game.press(|presses| presses.typed = "[b]Al\n".into());
    game.wait(2.0);
    assert_eq!(kept(&mut game, "log"), ["Ida: One", "Ida: Two", "Three", "> No", "Who", "> [b]Al"]);
    assert_eq!([TEXT, 1].map(|color| game.glyphs(color).len()), [17, 7]);
}

#[test]
fn a_log_can_be_a_page() {
    let mut game = started("One", &format!("{LOG}log.placement = \"page\""));
    assert!(game.area(FRAME).unwrap().w > 900.0);
}

#[test]
fn the_four_layouts_mix_and_only_their_own_lines_gather() {
    let script = "A view=log\nBB\nbo: CCC\nida: DDDD view=chat\nEEEEE #view:log\nida: F #thread:ida view=chat\nEnd";
    let mut game = Game::new(script, "");
    game.place("bo", vec2(200.0, 300.0));
    game.start();
    let shown = [(); 6].map(|()| {
        let shown = (game.glyphs(TEXT).len(), game.area(FRAME).unwrap().h > 400.0);
        go_on(&mut game, 1);
        shown
    });
    assert_eq!(shown, [(1, true), (2, false), (3, false), (4, true), (6, true), (1, true)]);
    assert_eq!(kept(&mut game, "log"), ["A", "EEEEE"]);
    assert_eq!([kept(&mut game, "chat"), kept(&mut game, "ida")], [["Ida: DDDD"], ["Ida: F"]]);

    let mut game = started("A\nBB view=box\nC", LOG);
    go_on(&mut game, 1);
    assert!(game.area(FRAME).unwrap().h < 200.0 && game.glyphs(TEXT).len() == 2);
}

#[test]
fn a_game_with_no_log_or_chat_keeps_and_saves_nothing() {
    let mut game = started("A\n? B\nC\nD", "");
    go_on(&mut game, 3);
    assert!(!game.dialogue.save().to_json().contains("transcripts"));
}

#[test]
fn a_tag_or_the_game_clears_it_even_in_a_skip() {
    let script = "A\nBB #clear\nCCC\n? Hush #silent\nD\nE";
    let mut game = started(script, LOG);
    go_on(&mut game, 1);
    assert_eq!(game.glyphs(TEXT).len(), 2);

    let mut game = started(script, LOG);
    game.dialogue.input(Stage::MAIN, Input::Skip);
    game.wait(2.0);
    go_on(&mut game, 1);
    assert_eq!(kept(&mut game, "log"), ["BB", "CCC"]);
    game.dialogue.clear_transcript("log");
    game.wait(0.1);
    assert_eq!(game.glyphs(TEXT).len(), 1);
}

#[test]
fn old_lines_follow_an_edit_and_keep_their_values() {
    let script = "set n = 1\nI have {n} boats.\nThe tide is out.\n?? Pay {n}?\n? Pay {n} coins\nset n = 5\nNow {n}.";
    let mut game = started(script, LOG);
    go_on(&mut game, 3);
    let before = game.glyphs(TEXT).len();
    let edited = script.replace("boats.", "red boats.").replace("The tide is out.\n", "");
    rewrite(&mut game, &format!("New.\n{}", edited.replace("coins", "coins now")));
    assert_eq!(kept(&mut game, "log"), ["I have 1 red boats.", "Pay 1?", "> Pay 1 coins now"]);
    assert_eq!(game.glyphs(TEXT).len(), before + "red".len() - "Thetideisout.".len());
}

#[test]
fn old_lines_and_replies_follow_the_locale() {
    let mut game = started("set n = 1\nida: Hi {n}\n? Yes\nset n = 2\nEnd", CHAT);
    game.dialogue.settings_mut().translator = Some(Arc::new(|_: &str, _: &str, source: &str| {
        Some(source.replace("Hi", "Hallo").replace("Yes", "Ja"))
    }));
    go_on(&mut game, 2);
    for (locale, words, glyphs) in
        [(Some("de"), ["Ida: Hallo 1", "> Ja"], [6, 2]), (None, ["Ida: Hi 1", "> Yes"], [3, 3])]
    {
        game.dialogue.set_locale(locale);
        assert!(!game.glyphs(TEXT).is_empty(), "it blinked before the next update");
        game.wait(0.1);
        assert_eq!(kept(&mut game, "chat"), words);
        assert_eq!([TEXT, 1].map(|color| game.glyphs(color).len()), glyphs);
    }
}

#[test]
fn a_save_at_any_point_shows_what_was_shown_and_outlives_a_patch() {
    let script = "ida: Rolled {random_range(1, 999)}\nbo: A long way round\n? Yes\n?? ida: Sure\n? Quite\nida: Done\nEnd";
    for theme in [LOG, CHAT] {
        let mut game = started(script, theme);
        for _ in 0..6 {
            let save = Save::from_json("", game.dialogue.save().to_json().as_bytes()).unwrap();
            let mut loaded = Game::new(script, theme);
            loaded.dialogue.restore(&save);
            loaded.wait(0.0);
            loaded.wait(2.0);
            for color in [TEXT, NAME, OPTION, 1] {
                assert_eq!(loaded.glyphs(color), game.glyphs(color));
            }
            go_on(&mut game, 1);
        }
    }
    let mut game = started(script, LOG);
    go_on(&mut game, 3);
    let mut patched =
        Game::new(&format!("Added\n{}", script.replace("way round", "way around")), LOG);
    patched.dialogue.restore(&game.dialogue.save());
    patched.wait(2.0);
    assert_eq!(kept(&mut patched, "log")[1..], ["Bo: A long way around", "> Yes"]);
}

#[test]
fn going_back_shows_what_was_shown_there_even_past_a_clear() {
    let script = "ida: Rolled {random_range(1, 999)}\nbo: Two\n? Yes\n? No\n?? ida: Sure\n? Quite\nida: Anew #clear\nbo: So\nEnd";
    for theme in [LOG, CHAT] {
        let mut game = Game::new(script, theme);
        game.dialogue.settings_mut().back_limit = Some(99);
        game.start();
        let look = |game: &mut Game| [TEXT, NAME, OPTION, 1].map(|color| game.glyphs(color));
        let mut shown = vec![look(&mut game)];
        for _ in 0..6 {
            go_on(&mut game, 1);
            shown.push(look(&mut game));
        }
        let back = (0..6).rev().map(|stop| (Input::Back, stop));
        for (input, stop) in back.chain((1..7).map(|stop| (Input::Forward, stop))) {
            game.dialogue.input(Stage::MAIN, input);
            game.wait(2.0);
            assert!(look(&mut game) == shown[stop], "at stop {stop}");
        }
    }
}

#[test]
fn the_samples_in_the_manual_gather_every_line_and_reply() {
    let page = include_str!("../../../../docs/log-and-chat.md");
    let samples = Vec::from_iter(page.split("```").filter_map(|it| it.strip_prefix("dlg")));
    assert_eq!(samples.len(), 2);
    for (sample, (name, entries)) in samples.into_iter().zip([("log", 4), ("chat", 5)]) {
        let mut game = Game::new("Replaced.", "");
        game.dialogue.apply(Changes::new().write("a.dlg", sample)).unwrap();
        assert_eq!(game.dialogue.project().diagnostics(), []);
        game.start();
        go_on(&mut game, 6);
        assert_eq!((game.phase(), kept(&mut game, name).len()), (None, entries));
    }
}

#[test]
fn effects_go_on_in_old_lines_and_their_links_can_be_clicked() {
    let mut game = started("[wave][color=#000009]W[/color][/wave] [link=map]map[/link]\nTwo", LOG);
    go_on(&mut game, 1);
    let before = game.area(9);
    game.wait(0.3);
    assert_ne!(game.area(9), before);
    let link = game.area(0x7cc4ff).unwrap();
    game.click(link.center());
    assert_eq!(
        (game.dialogue.presenter().clicked_link(), line(&game)),
        (Some("map"), "Two".into())
    );
}

#[test]
fn a_line_taller_than_the_column_waits_at_each_page_and_stays_inside() {
    for theme in [LOG, CHAT] {
        let mut game = started(&format!("ida: {}", "word ".repeat(200)), theme);
        game.wait(60.0);
        assert_eq!(game.phase(), Some(Phase::Waiting));
        game.press(|presses| presses.advance = true);
        game.wait(60.0);
        assert_eq!(game.phase(), Some(Phase::Revealed));
        assert!(is_inside(game.area(TEXT).unwrap(), game.area(FRAME).unwrap()));
    }
}

#[test]
fn a_chat_has_sides_avatars_and_pictures() {
    let files = Changes::new()
        .write("portraits/ida.png", png(8, 0xff0000))
        .write("pictures/map.png", png(8, 0x00ff00));
    let script =
        "ida: Look #portrait:ida #picture:map\nbo: Oh #side:right\n? Nice\ndo wait seconds=9\nEnd";
    let mut game = Game::with(files, script, &format!("{STILL}{CHAT}"));
    game.start();
    go_on(&mut game, 3);
    // It stays up between a reply and the next line.
    let (frame, theirs, ours) =
        (game.area(FRAME).unwrap(), game.area(3).unwrap(), game.area(2).unwrap());
    assert!(theirs.right() < frame.center().x && ours.x > frame.center().x);
    assert_eq!(game.glyphs(1).len(), "OhNice".len());
    let pictures = Vec::from_iter(game.glyphs(0xffffff).iter().map(|quad| quad.bounds()));
    let [avatar, picture] = pictures[..] else { panic!("{pictures:?}") };
    assert!(avatar.w == 40.0 && avatar.right() < theirs.x);
    assert!(picture.h == 120.0 && picture.bottom() < theirs.y);
}

#[test]
fn a_chat_shows_dots_until_a_message_has_come() {
    let mut game = Game::new("ida: On my way[wait/] now", CHAT);
    game.dialogue.play("a", &mut ()).unwrap();
    game.wait(0.1);
    let (dots, before) = (game.area(TEXT), game.quads());
    assert!(game.glyphs(TEXT).is_empty() && is_inside(dots.unwrap(), game.area(3).unwrap()));
    game.wait(0.05);
    assert_ne!(game.quads(), before);
    game.wait(1.0);
    assert_eq!(game.glyphs(TEXT).len(), 7);
    game.press(|presses| presses.advance = true);
    assert_eq!((game.phase(), game.glyphs(TEXT).len()), (Some(Phase::Typing), 7));
}

#[test]
fn keys_and_the_wheel_scroll_it_and_a_press_comes_back_before_it_goes_on() {
    for theme in [LOG, CHAT] {
        let mut game = long(20, theme);
        let (newest, frame) = (game.glyphs(TEXT), game.area(FRAME).unwrap());
        assert_eq!(game.area(9), None);
        (0..30).for_each(|_| game.press(|presses| presses.moved = -1));
        let first = game.area(9).unwrap();
        assert!(first.y < frame.y + 50.0 && is_inside(game.area(TEXT).unwrap(), frame));
        go_on(&mut game, 1);
        assert_eq!((line(&game), game.glyphs(TEXT)), ("Last.".into(), newest));
        game.press(|presses| (presses.pointer, presses.wheel) = (Some(frame.center()), i32::MIN));
        assert_eq!(game.area(9), Some(first));
    }
}

#[test]
fn the_keys_go_from_a_menus_first_option_up_into_the_log_and_back() {
    let mut game = started(&format!("{}? A\n? B", "Row.\n".repeat(30)), LOG);
    go_on(&mut game, 30);
    let newest = game.glyphs(TEXT);
    let states = [1, -1, -1, 1, 1].map(|moved| {
        game.press(|presses| presses.moved = moved);
        let selected = game.dialogue.view(Stage::MAIN).unwrap().menu().unwrap().1;
        (selected, game.glyphs(TEXT) == newest)
    });
    assert_eq!(states, [(1, true), (0, true), (0, false), (0, true), (1, true)]);
}

#[test]
fn a_finger_drags_flings_and_taps() {
    for theme in [LOG, CHAT] {
        let mut game = long(20, theme);
        let middle = game.area(FRAME).unwrap().center();
        touch(&mut game, middle - Vec2::Y * 100.0, true);
        (-2..3).for_each(|step| touch(&mut game, middle + Vec2::Y * 50.0 * step as f32, false));
        assert!(game.dialogue.is_input_used() && game.area(9).is_none());
        (0..120).for_each(|_| game.press(|_| {}));
        assert!(game.area(9).is_some() && line(&game) == "Last.");

        // The words stay under the finger.
        let first = game.area(9).unwrap().bottom();
        touch(&mut game, middle, true);
        (0..20).for_each(|_| touch(&mut game, middle - Vec2::Y * 10.0, false));
        game.press(|_| {});
        game.wait(1.0);
        assert_eq!(game.area(9).unwrap().bottom(), first - 10.0);

        // One tap comes back, and the next goes on. Each acts as it is let go.
        for expected in ["Last.", "Over."] {
            touch(&mut game, middle, true);
            touch(&mut game, middle + 3.0, false);
            assert_eq!(line(&game), "Last.");
            game.press(|_| {});
            assert_eq!((line(&game), game.area(9)), (expected.into(), None));
        }
    }
}

#[test]
fn a_finger_reaches_the_last_option_of_a_long_menu() {
    for theme in [LOG, CHAT, ""] {
        let options = "? An option\n".repeat(39);
        let mut game =
            started(&format!("?? Well?\n{options}? [color=#000009]The last[/color]"), theme);
        let start = game.area(OPTION).unwrap().center();
        for _ in 0..6 {
            (0..16)
                .for_each(|step| touch(&mut game, start - Vec2::Y * 15.0 * step as f32, step == 0));
            (0..90).for_each(|_| game.press(|_| {}));
        }
        assert_eq!(game.chosen(), [0; 0]);
        let last = game.area(9).unwrap().center();
        touch(&mut game, last, true);
        game.press(|_| {});
        assert_eq!(game.chosen(), [39]);
    }
}

#[test]
fn a_finger_scrolls_the_backlog_and_a_tap_closes_it() {
    let mut game = Game::new(&format!("[color=#000009]First[/color]\n{}", "Row.\n".repeat(22)), "");
    game.dialogue.add_plugin(cueline::Backlog::new(99));
    game.start();
    go_on(&mut game, 21);
    game.dialogue.open_backlog();
    assert_eq!(game.area(9), None);
    (0..9).for_each(|step| touch(&mut game, vec2(480.0, 50.0 + 50.0 * step as f32), step == 0));
    (0..120).for_each(|_| game.press(|_| {}));
    assert!(game.area(9).is_some());
    touch(&mut game, Vec2::splat(300.0), true);
    game.press(|_| {});
    assert!(!game.dialogue.presenter().is_backlog_open());
}

#[test]
fn a_column_makes_room_for_the_on_screen_keyboard() {
    let mut game = started("set x = ask \"Who\"\nEnd", &format!("{CHAT}chat.background = 4"));
    let whole = game.area(4).unwrap();
    game.click(whole.center());
    assert!(game.area(4).unwrap().bottom() < game.area(FRAME).unwrap().top());
    game.press(|presses| presses.advance = true);
    assert_eq!(game.area(4), Some(whole));
}

#[test]
fn the_scroll_bar_reaches_the_start_of_a_long_log_at_once() {
    let mut game = long(2000, LOG);
    let frame = game.area(FRAME).unwrap();
    touch(&mut game, vec2(frame.right() - 14.0, frame.bottom() - 30.0), true);
    touch(&mut game, vec2(frame.right() - 90.0, 0.0), false);
    assert!(game.area(9).is_some());
}

#[test]
fn a_new_line_glides_in_unless_the_player_wants_no_motion() {
    for (reduced_motion, glides) in [(false, true), (true, false)] {
        let mut game = Game::with(Changes::new(), "ida: [color=#000009]A[/color]\nbo: B", CHAT);
        let mut preferences = Preferences::default();
        preferences.reduced_motion = reduced_motion;
        game.dialogue.presenter_mut().set_preferences(preferences);
        game.start();
        let top = |game: &mut Game| game.area(9).unwrap().y;
        let before = top(&mut game);
        game.press(|presses| presses.advance = true);
        let during = top(&mut game);
        game.wait(2.0);
        assert!(during < before && (top(&mut game) < during) == glides);
    }
}

/// The texts that are put into words and the quads that are painted: in a steady frame, in the frame
/// of a change of locale, which lays out afresh all that is needed, and in a frame that scrolls.
fn work(lines: usize, theme: &str) -> [(usize, usize); 3] {
    let (mut game, asked) = (long(lines, theme), Arc::new(AtomicUsize::new(0)));
    assert!(game.dialogue.transcript_len(if theme == LOG { "log" } else { "chat" }) >= lines);
    let counter = asked.clone();
    game.dialogue.settings_mut().translator = Some(Arc::new(move |_: &str, _: &str, _: &str| {
        counter.fetch_add(1, Ordering::Relaxed);
        None
    }));
    game.dialogue.set_locale(Some("de"));
    game.wait(0.1);
    let frames: [fn(&mut Game); 3] = [
        |game| game.wait(0.016),
        |game| {
            game.dialogue.set_locale(Some("fr"));
            game.wait(0.016);
        },
        |game| game.press(|presses| presses.moved = -1),
    ];
    frames.map(|frame| {
        asked.store(0, Ordering::Relaxed);
        frame(&mut game);
        (asked.load(Ordering::Relaxed), game.quads().len())
    })
}

#[test]
fn ten_thousand_lines_are_no_more_work_for_a_frame_than_ten() {
    for theme in [LOG, CHAT] {
        let (few, many) = (work(10, theme), work(10_000, theme));
        assert!(few[0].0 == 0 && few[1].0 > 10, "{few:?}");
        assert_eq!(few[..2], many[..2]);
        // Ten lines have their first so near that a step up may find none left to word.
        assert_eq!(work(40, theme)[2], many[2]);
    }
}

#[test]
fn no_window_is_too_small() {
    for (theme, size) in
        [LOG, CHAT].into_iter().flat_map(|it| [0.0, 30.0, 200.0].map(|size| (it, size)))
    {
        let mut game =
            Game::new("ida: One two three #picture:gone\nida: #picture:gone\n? A\n? B", theme);
        game.window.size = Vec2::splat(size);
        game.start();
        (0..40).for_each(|_| go_on(&mut game, 1));
        assert_eq!(game.chosen(), [0]);
    }
    let mut game = long(20, CHAT);
    game.window.size = vec2(320.0, 568.0);
    game.wait(0.1);
    let screen = game.dialogue.paint().viewport().size;
    assert!(is_inside(game.area(FRAME).unwrap(), Rect::new(0.0, 0.0, screen.x, screen.y)));
}

#[test]
fn check_finds_what_does_not_fit_and_pictures_that_are_missing() {
    let (long, huge) = ("word ".repeat(130), "word ".repeat(600));
    for view in ["log", "chat"] {
        let script = format!(
            ":: a\n{long} view={view}\n{huge} view={view}\nSee. #picture:gone view={view}\n?? {long} view={view}\n? A\nB\n?? Well? view={view}\n? {huge}\nOr. view={view}\n? {long}\n"
        );
        let project = Project::new(Changes::new().write("a.dlg", script)).unwrap();
        let found = [check::fit, check::references].map(|check| check(&project, &Theme::default()));
        assert!(found[0].iter().all(|it| it.message.contains(&format!("in the {view}"))));
        assert_eq!(
            Vec::from_iter(found.concat().iter().map(|it| (it.line, it.code))),
            [
                (3, Code::TooManyPages),
                (5, Code::Overflow),
                (9, Code::Overflow),
                (11, Code::Overflow),
                (4, Code::Missing)
            ]
        );
    }
}

#[test]
fn in_high_contrast_a_link_on_yellow_is_dark() {
    for theme in ["", LOG, CHAT] {
        let mut game = Game::new("? [link=a]One[/link]\n? [link=b]Other[/link]\nEnd", theme);
        let mut preferences = Preferences::default();
        preferences.high_contrast = true;
        game.dialogue.presenter_mut().set_preferences(preferences);
        game.start();
        assert_eq!([0x0000cc, 0x00ffff].map(|color| game.glyphs(color).len()), [3, 5]);
        let link = game.area(0x0000cc).unwrap();
        game.press(|presses| presses.pointer = Some(link.center()));
        assert_eq!(game.glyphs(0x0000cc).len(), 3);
    }
}
