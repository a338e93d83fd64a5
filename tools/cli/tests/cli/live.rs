//! `cueline lsp` between an editor and a running game, which are both in this process.

use std::io::BufReader;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use cueline::{Director, Folder, Input, Project, Stage};
use cueline_hotreload::LiveLink;
use cueline_hotreload::link::Directory;
use gen_lsp_types::Uri;
use lsp_server::{Message, Notification, Request};
use serde_json::{Value as Json, json};

use crate::support::Scratch;

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

const FERRY: &str = "declare coins = 1
:: quay
Three coins. 🚢 {coins}
? Pay if: coins >= 3 -> aboard
? Work
    set coins += 2
    -> quay
:: aboard
You have {coins}.
<-> inn/bar
Never if: false
";

struct Desk {
    scratch: Scratch,
    server: Child,
    messages: Receiver<Message>,
    /// Each message from the server so far.
    heard: Vec<Json>,
    director: Director,
    link: LiveLink,
}

impl Desk {
    /// The editor has `ferry.dlg` open with this text, before the game starts.
    fn new(text: &str, options: Json) -> Self {
        let inn = ":: bar\nQuiet.\n-> cellar\n:: cellar\nDark.\n";
        let scratch = Scratch::new(&[("story/ferry.dlg", FERRY), ("story/inn.dlg", inn)]);
        let mut server = Command::new(env!("CARGO_BIN_EXE_cueline"))
            .arg("lsp")
            .env("CUELINE_LINK_DIR", scratch.path("link"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut output, (sender, messages)) =
            (BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut output) {
                let _ = sender.send(message);
            }
        });
        let mut folder = Folder::open(scratch.path("story")).unwrap();
        let mut director = Director::new(Project::new(folder.scan()).unwrap());
        director.play("ferry", &mut ()).unwrap();
        let link = LiveLink::through(Ok(Directory::at(scratch.path("link"))), &folder);
        let mut desk = Self { scratch, server, messages, heard: Vec::new(), director, link };
        let capabilities = json!({ "window": { "showDocument": { "support": true } } });
        let root = Uri::from_file_path(desk.scratch.path("story")).unwrap();
        desk.ask("initialize", json!({ "capabilities": capabilities, "rootUri": root, "initializationOptions": options }));
        let document =
            json!({ "uri": desk.uri(), "languageId": "cueline", "version": 0, "text": text });
        desk.tell("textDocument/didOpen", json!({ "textDocument": document }));
        desk.until("the game is linked", |desk| {
            desk.told("window/logMessage").any(|it| it.to_string().contains("linked"))
        });
        desk
    }

    fn uri(&self) -> Uri {
        Uri::from_file_path(self.scratch.path("story/ferry.dlg")).unwrap()
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn tell(&mut self, method: &str, parameters: Json) {
        self.send(Notification::new(method.into(), parameters));
    }

    /// The result, or else the error.
    fn ask(&mut self, method: &str, parameters: Json) -> Json {
        let id = format!("asked {}", self.heard.len());
        self.send(Request::new(id.clone().into(), method.into(), parameters));
        self.until(method, |desk| desk.heard.iter().any(|it| it["id"] == id));
        let answer = self.heard.iter().find(|it| it["id"] == id).unwrap();
        answer.get("error").unwrap_or(&answer["result"]).clone()
    }

    /// A request about the whole of `ferry.dlg`.
    fn ask_of_file(&mut self, method: &str) -> Json {
        let range = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 99, "character": 0 } });
        let context = json!({ "diagnostics": [] });
        self.ask(
            method,
            json!({ "textDocument": { "uri": self.uri() }, "range": range, "context": context }),
        )
    }

    fn execute(&mut self, command: &str, line: u32) -> Json {
        let arguments = json!([{ "uri": self.uri(), "line": line }]);
        self.ask("workspace/executeCommand", json!({ "command": command, "arguments": arguments }))
    }

    fn type_in(&mut self, text: &str) {
        let document = json!({ "uri": self.uri(), "version": 1 });
        self.tell(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        );
    }

    fn told(&self, method: &str) -> impl DoubleEndedIterator<Item = &Json> {
        self.heard.iter().filter(move |it| it["method"] == method).map(|it| &it["params"])
    }

    #[track_caller]
    fn until(&mut self, what: &str, is_so: impl Fn(&mut Self) -> bool) {
        let began = Instant::now();
        while !is_so(self) {
            assert!(began.elapsed() < PATIENCE, "never: {what}; heard {:#?}", self.heard);
            std::thread::sleep(Duration::from_millis(2));
            self.link.update(&mut self.director, &mut ());
            self.director.update(5.0, &mut ());
            self.heard.extend(self.messages.try_iter().map(|message| json!(message)));
        }
    }

    #[track_caller]
    fn shows(&mut self, words: &str) {
        self.until(words, |desk| {
            let line = desk.director.view(Stage::MAIN).and_then(|view| view.line());
            line.is_some_and(|(line, _)| line.to_string().starts_with(words))
        });
    }

    /// Each as `line:character label`.
    fn hints(&mut self) -> Vec<String> {
        let show = |it: &Json| {
            let at = &it["position"];
            format!("{}:{} {}", at["line"], at["character"], it["label"].as_str().unwrap())
        };
        self.ask_of_file("textDocument/inlayHint").as_array().unwrap().iter().map(show).collect()
    }
}

impl Drop for Desk {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

#[test]
fn the_game_plays_unsaved_text_until_the_file_closes_or_the_server_dies() {
    let mut desk = Desk::new(&FERRY.replace("Three", "Four"), Json::Null);
    desk.shows("Four coins.");
    desk.type_in(&FERRY.replace("Three", "Five"));
    desk.shows("Five coins.");
    desk.scratch.write("story/ferry.dlg", &FERRY.replace("Three", "Five").replace('\n', "\r\n"));
    desk.tell("textDocument/didSave", json!({ "textDocument": { "uri": desk.uri() } }));
    desk.until("nothing is unsaved", |desk| desk.link.unsaved().next().is_none());
    desk.type_in(&FERRY.replace("Three", "Six"));
    desk.shows("Six coins.");
    desk.tell("textDocument/didClose", json!({ "textDocument": { "uri": desk.uri() } }));
    desk.shows("Five coins.");

    let text = FERRY.replace("Three", "Seven");
    let document =
        json!({ "uri": desk.uri(), "languageId": "cueline", "version": 0, "text": text });
    desk.tell("textDocument/didOpen", json!({ "textDocument": document }));
    desk.shows("Seven coins.");
    desk.server.kill().unwrap();
    desk.shows("Five coins.");
}

#[test]
fn any_editor_gets_the_line_the_values_and_the_reasons_as_hints() {
    let mut desk = Desk::new(FERRY, Json::Null);
    desk.until("the line is marked", |desk| {
        desk.hints().contains(&"2:23 ◀ on screen, coins = 1".into())
    });
    desk.director.input(Stage::MAIN, Input::Advance);
    desk.until("the option is explained", |desk| {
        desk.hints().contains(&"3:30 ◀ on screen, hidden: coins is 1".into())
    });
    assert_eq!(desk.told("cueline/games").count(), 0);
}

#[test]
fn lenses_and_actions_play_from_a_line_and_the_editor_follows() {
    let mut desk = Desk::new(FERRY, json!({ "reportGames": true }));
    let lenses = desk.ask_of_file("textDocument/codeLens");
    assert_eq!(lenses.as_array().unwrap().len(), 4);
    desk.ask("workspace/executeCommand", lenses[2]["command"].clone());
    desk.shows("You have 1.");
    desk.ask("workspace/executeCommand", lenses[3]["command"].clone());
    desk.shows("You have 3.");
    let place = json!({ "uri": desk.uri(), "line": 8 });
    desk.until("the game is reported", |desk| {
        let game = desk.told("cueline/games").next_back().map(|it| &it["games"][0]);
        game.is_some_and(|it| it["place"] == place && it["variables"]["coins"] == "3")
    });

    let actions = desk.ask_of_file("textDocument/codeAction");
    let follow = actions.as_array().unwrap().iter().find(|it| it["title"] == "Follow the game");
    desk.ask("workspace/executeCommand", follow.unwrap()["command"].clone());
    desk.director.input(Stage::MAIN, Input::Advance);
    let shown = |desk: &Desk, file: &str, line: u32, takes_focus: bool| {
        desk.told("window/showDocument").any(|it| {
            it["uri"].as_str().unwrap().ends_with(file)
                && it["selection"]["start"]["line"] == line
                && it["takeFocus"] == takes_focus
        })
    };
    desk.until("the editor follows", |desk| shown(desk, "inn.dlg", 1, false));
    assert!(desk.link.open("ferry.dlg", 3));
    desk.until("the game opens a line", |desk| shown(desk, "ferry.dlg", 2, true));
}

#[test]
fn a_line_that_cannot_be_played_says_why() {
    let mut desk =
        Desk::new(&FERRY.replace("Never if: false", "if: coins < 0\n    Never."), Json::Null);
    let says = |desk: &mut Desk, words: &str| {
        desk.until(words, |desk| {
            desk.told("window/showMessage").any(|it| it.to_string().contains(words))
        });
    };
    desk.execute("cueline.live.playByRoute", 11);
    says(&mut desk, "ferry.dlg:12: no route");
    desk.execute("cueline.live.play", 40);
    says(&mut desk, "it shows nothing from line 41 on");
    desk.link = LiveLink::through(
        Ok(Directory::at(desk.scratch.path("elsewhere"))),
        &Folder::open(desk.scratch.path("story")).unwrap(),
    );
    desk.until("the game is missed", |desk| {
        desk.execute("cueline.live.play", 2).to_string().contains("no game")
    });
}

#[test]
fn the_map_has_a_script_and_its_neighbours_while_it_is_broken() {
    let mut desk = Desk::new(&format!("{FERRY}-> nowhere\n"), Json::Null);
    let ids = |map: &Json| {
        Vec::from_iter(map["nodes"].as_array().unwrap().iter().map(|it| it["id"].clone()))
    };
    let map = desk.ask("cueline/map", json!({ "uri": desk.uri() }));
    assert_eq!(ids(&map), ["ferry/quay", "ferry/aboard", "inn/bar"]);
    let quay = &map["nodes"][0];
    assert_eq!([&quay["place"]["line"], &quay["endLine"]], [1, 7]);
    let call = json!({ "from": "ferry/aboard", "to": "inn/bar", "label": "", "isCall": true });
    assert_eq!((map["edges"].as_array().unwrap().len(), &map["edges"][2]), (3, &call));
    assert_eq!(
        ids(&desk.ask("cueline/map", json!({ "uri": desk.uri(), "isWhole": true }))).len(),
        4
    );
    assert_eq!(
        desk.ask("cueline/project", json!({ "uri": desk.uri() })),
        json!(desk.scratch.path("story"))
    );
}

#[test]
fn a_new_project_recommends_the_extension_and_keeps_a_list_that_is_there() {
    let scratch = Scratch::new(&[("old/.vscode/extensions.json", "{}")]);
    for folder in ["fresh", "old"] {
        scratch.run(&format!("new {folder}"));
        assert!(scratch.path(folder).join("cueline.toml").exists());
    }
    let package = concat!(env!("CARGO_MANIFEST_DIR"), "/../vscode/package.json");
    let package: Json = serde_json::from_slice(&std::fs::read(package).unwrap()).unwrap();
    let id = ["publisher", "name"].map(|key| package[key].as_str().unwrap()).join(".");
    assert!(scratch.read("fresh/.vscode/extensions.json").contains(&format!("[\"{id}\"]")));
    assert_eq!(scratch.read("old/.vscode/extensions.json"), "{}");
}
