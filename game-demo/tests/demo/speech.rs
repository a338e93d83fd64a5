//! Announcements as a real Speech Dispatcher gets them. Each test starts a server of its own, on a
//! socket of its own, with a synthesiser that writes what it is to say into a file.

use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use cueline::{Changes, Project, Stage};
use cueline_view::{Dialogue, Presses, SystemVoice, Viewport};

use crate::x11::{DOWN, Demo, SPACE};

/// How long a test waits before it gives up. It is no measure of speed.
const PATIENCE: Duration = Duration::from_secs(120);
const LEFT: u32 = 0xff51;
const RIGHT: u32 = 0xff53;
const ENTER: u32 = 0xff0d;

const SERVER: &str = r#"
AudioOutputMethod "libao"
AddModule "file" "sd_generic" "file.conf"
DefaultModule file
"#;

/// The synthesiser goes on speaking for as long as the file `hold` is there.
const SYNTHESISER: &str = r#"
GenericExecuteSynth "printf '%s %s\\n' '$LANGUAGE' '$DATA' >> FOLDER/heard; while [ -e FOLDER/hold ]; do sleep 0.02; done"
GenericDelimiters "¶"
GenericMaxChunkLength 4000
GenericLanguage "en" "en" "utf-8"
GenericLanguage "de" "de" "utf-8"
AddVoice "en" "MALE1" "en"
AddVoice "de" "MALE1" "de"
"#;

struct Dispatcher {
    process: Child,
    folder: tempfile::TempDir,
}

impl Dispatcher {
    fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let home = folder.path();
        std::fs::create_dir(home.join("modules")).unwrap();
        std::fs::write(home.join("speechd.conf"), SERVER).unwrap();
        std::fs::write(home.join(".libao"), "default_driver=null\n").unwrap();
        let synthesiser = SYNTHESISER.replace("FOLDER", home.to_str().unwrap());
        std::fs::write(home.join("modules/file.conf"), synthesiser).unwrap();
        let process = Command::new("speech-dispatcher")
            .args(["--run-single", "--timeout", "0", "--communication-method", "unix_socket"])
            .args(
                ["--config-dir", "--log-dir"].iter().flat_map(|it| [it.as_ref(), home.as_os_str()]),
            )
            .arg("--socket-path")
            .arg(home.join("socket"))
            .envs(
                ["HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"]
                    .map(|it| (it, home)),
            )
            .stdout(Stdio::null())
            .spawn()
            .expect("this test needs speech-dispatcher");
        let server = Self { process, folder };
        until("the server listens", || server.path("socket").exists());
        server
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Each message so far, after its language.
    fn heard(&self) -> Vec<String> {
        let heard = std::fs::read_to_string(self.path("heard")).unwrap_or_default();
        heard.lines().map(|line| line.trim().to_owned()).collect()
    }
}

impl Drop for Dispatcher {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(self.path("hold"));
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn until(what: &str, mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < PATIENCE, "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn speaking(script: &str, socket: PathBuf) -> Dialogue {
    let files = Changes::new()
        .write("cueline.toml", "locale = \"en\"")
        .write("locales/de.csv", "id,source,translation\none,One.,Grüß dich.\n")
        .write("a.dlg", format!("@ ida Ida\n:: a\n{script}\n"));
    let mut dialogue = Dialogue::new(Project::new(files).unwrap()).unwrap();
    let mut wishes = dialogue.presenter().preferences();
    wishes.self_voicing = true;
    dialogue.presenter_mut().set_preferences(wishes);
    dialogue.presenter_mut().set_speech(SystemVoice::at_socket(socket));
    dialogue.set_locale(Some("de"));
    dialogue.play("a", &mut ()).unwrap();
    dialogue
}

/// Lets a second of the game pass, and returns the line that is then on screen.
fn second(dialogue: &mut Dialogue, advance: bool) -> Option<String> {
    let mut presses = Presses::default();
    presses.advance = advance;
    dialogue.update(Duration::from_secs(1), &presses, Viewport::default(), &mut ());
    Some(dialogue.view(Stage::MAIN)?.line()?.0.text().to_string())
}

#[test]
#[ignore = "needs speech-dispatcher"]
fn lines_arrive_in_order_and_in_their_language_and_auto_advance_waits_for_them() {
    let server = Dispatcher::start();
    std::fs::write(server.path("hold"), "").unwrap();
    let script = "ida: One. auto=0 #line:one\nTwo. auto=0\n...three auto=0";
    let dialogue = &mut speaking(script, server.path("socket"));
    until("the first line is heard", || {
        second(dialogue, false).is_none() || server.heard().len() == 1
    });
    let waited = (0..25).map(|_| {
        std::thread::sleep(Duration::from_millis(10));
        second(dialogue, false)
    });
    assert_eq!(waited.last().flatten().as_deref(), Some("Grüß dich."));
    second(dialogue, true);
    until("the press cuts it off", || {
        second(dialogue, false).is_none() || server.heard().len() == 2
    });
    std::fs::remove_file(server.path("hold")).unwrap();
    until("all is heard", || second(dialogue, false).is_none() && server.heard().len() >= 4);
    let expected = ["de Ida: Grüß dich.", "en Two.", "en ...three", "en End of conversation"];
    assert_eq!(server.heard(), expected);
}

#[test]
fn with_no_server_no_line_waits() {
    let folder = tempfile::tempdir().unwrap();
    let dialogue = &mut speaking("One. auto=0\nTwo. auto=0", folder.path().join("socket"));
    until("the conversation ends", || second(dialogue, false).is_none());
    assert!(!dialogue.is_active(Stage::MAIN));
}

/// A player who has only the keys, and what the synthesiser says.
struct Listener {
    demo: Demo,
    server: Dispatcher,
}

impl Listener {
    /// Presses a key, and returns all that is said until there is a pause.
    fn press(&self, key: u32) -> Option<Vec<String>> {
        let (before, began) = (self.server.heard().len(), Instant::now());
        self.demo.press(key);
        let (mut heard, mut since) = (before, Instant::now());
        while since.elapsed() < Duration::from_millis(if heard == before { 4000 } else { 900 }) {
            assert!(began.elapsed() < PATIENCE, "it never stops talking");
            std::thread::sleep(Duration::from_millis(20));
            let now = self.server.heard().len();
            if std::mem::replace(&mut heard, now) != now {
                since = Instant::now();
            }
        }
        (heard > before).then(|| self.server.heard().split_off(before))
    }

    fn go_to(&self, who: &str, way: u32) {
        let is_there =
            |_| self.press(way).is_some_and(|said| said[0].starts_with(&format!("en {who}")));
        assert!((0..9).any(is_there), "{who} is nowhere: {:#?}", self.server.heard());
    }

    /// Goes through a conversation with these choices, until something says `end`.
    fn talk(&self, choices: &[&str], end: &str) {
        let (mut choices, mut key) = (choices.iter().peekable(), SPACE);
        for _ in 0..120 {
            // A cutscene may be silent for a while.
            let Some(said) = self.press(std::mem::replace(&mut key, SPACE)) else { continue };
            if said.iter().any(|words| words.contains(end)) {
                return assert_eq!(choices.next(), None);
            }
            let last = said.last().unwrap();
            let is_option = last.rsplit(", ").next().is_some_and(|place| {
                place.split_once(" of ").is_some_and(|(_, count)| count.parse::<u8>().is_ok())
            });
            if said.iter().any(|words| words.contains("Type an answer")) {
                key = ENTER;
            } else if is_option && choices.next_if(|wanted| last.contains(**wanted)).is_none() {
                key = DOWN;
            }
        }
        panic!("nothing said `{end}`: {:#?}", self.server.heard());
    }
}

#[test]
#[ignore = "needs an X display and speech-dispatcher"]
fn the_demo_is_finished_by_ear() {
    const OVER: &str = "End of conversation";
    let server = Dispatcher::start();
    let address = format!("unix_socket:{}", server.path("socket").display());
    let demo = Demo::start_with("maren", |_, command| {
        command.arg("--self-voicing").env("SPEECHD_ADDRESS", address);
    });
    until("Maren speaks", || server.heard().iter().any(|words| words.starts_with("en Maren: ")));
    let player = Listener { demo, server };
    player.talk(&["Nothing yet"], OVER);
    player.go_to("Isolde", LEFT);
    player.talk(&["no other way home", "Good night"], OVER);
    player.go_to("Tobbin", LEFT);
    player.talk(&["rope", "That's all"], OVER);
    player.go_to("The old bell", RIGHT);
    player.talk(
        &["Ring the boats home", "One long", "Two short", "Hush"],
        "The second of three endings",
    );
    let heard = player.server.heard();
    for wanted in ["en Voice on.", "en Lamp oil, for 6, 1 of 4, unavailable", "You have coins: 4"] {
        assert!(heard.iter().any(|words| words.contains(wanted)), "{wanted}: {heard:#?}");
    }
}
