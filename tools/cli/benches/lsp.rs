//! Times a real `cueline lsp` on 100,000 lines in 500 files, from sending a key to reading the answer.
//! The word `keys` after `--` leaves out the 10,000 edits that show its memory, which take minutes.
//! Under `cargo test` it runs once and small, to see that it works.

#[path = "../tests/cli/lsp/editor.rs"]
mod editor;

use std::fmt::Write;
use std::time::{Duration, Instant};

use editor::Editor;

const NODES: usize = 20;
const LINES_IN_NODE: usize = 10;
/// The gap between two keys of a quick typist. The server's own passes run in it, and on into the next key.
const KEY_GAP: Duration = Duration::from_millis(80);

/// A script of 200 spoken lines and 20 variables, with a menu in each node. The last leads to the next script.
fn script(number: usize, files: usize, is_yarn: bool) -> String {
    let mut text = String::from(if is_yarn { "" } else { "@ oda Oda\n@ pim Pim\n" });
    for node in 0..NODES {
        let (flag, next_file) = (format!("flag_{number}_{node}"), (number + 1) % files);
        let lines = (0..LINES_IN_NODE).map(|line| {
            let speaker = [["oda", "pim"], ["Oda", "Pim"]][usize::from(is_yarn)][line % 2];
            format!("{speaker}: The tide was out by [b]{line}[/b], and nobody on quay {number} had seen boat {node}.\n")
        });
        let (lines, (file, next)) = (
            String::from_iter(lines),
            if node + 1 < NODES { (number, node + 1) } else { (next_file, 0) },
        );
        let _ = if is_yarn {
            writeln!(
                text,
                "title: n{number}_{node}\n---\n<<declare ${flag} = false>>\n{lines}-> Ask <<if not ${flag}>>\n    <<set ${flag} to true>>\n-> Leave\n<<jump n{file}_{next}>>\n==="
            )
        } else {
            writeln!(
                text,
                ":: n{node}\ndeclare {flag} = false\n{lines}? Ask if: not {flag}\n    set {flag} = true\n? Leave\n-> s{file}/n{next}"
            )
        };
    }
    text
}

/// The median and the 95th percentile.
fn percentiles(mut times: Vec<Duration>) -> String {
    times.sort();
    format!("{:.1?} | {:.1?}", times[times.len() / 2], times[times.len() * 95 / 100])
}

/// The server's resident memory, where the system tells it.
fn memory(editor: &Editor) -> String {
    let status =
        std::fs::read_to_string(format!("/proc/{}/status", editor.server.id())).unwrap_or_default();
    let size = status.lines().find_map(|line| {
        line.strip_prefix("VmRSS:")?.trim().strip_suffix(" kB")?.parse::<u64>().ok()
    });
    size.map_or("unknown".into(), |kibibytes| format!("{} MiB", kibibytes >> 10))
}

fn measure(is_yarn: bool, files: usize, edits: usize) {
    let (folder, ending) = (tempfile::tempdir().unwrap(), if is_yarn { "yarn" } else { "dlg" });
    for number in 0..files {
        std::fs::write(
            folder.path().join(format!("s{number}.{ending}")),
            script(number, files, is_yarn),
        )
        .unwrap();
    }
    let (mut editor, file) = (Editor::start(folder.path()), format!("s{}.{ending}", files / 2));
    let original = editor.open(&file);
    let (before, after) =
        original.split_at(original.find("? Leave").or(original.find("-> Leave")).unwrap());
    let rows = match is_yarn {
        true => ["Oda: So {$flag_3_1} it is.", "<<jump n3_1>>", "<<set $flag_3_2 to true>>"],
        false => ["oda: So {flag_3_1} it is.", "-> s3/n1", "set flag_3_2 = true"],
    };
    let mut keys = rows.iter().flat_map(|row| (1..=row.len()).map(|length| &row[..length])).cycle();
    let mut press = |editor: &mut Editor| {
        let (typed, start) = (keys.next().unwrap(), Instant::now());
        let version = editor.write(&file, &format!("{before}{typed}\n{after}"));
        editor.wait(|it| {
            it.problems.get(&file).is_some_and(|published| published["version"] == version)
        });
        (start.elapsed(), before.len() + typed.len())
    };
    press(&mut editor);
    let (mut diagnostics, mut completions) = (Vec::new(), Vec::new());
    for _ in 0..edits / 25 {
        let (time, cursor) = press(&mut editor);
        let start = Instant::now();
        editor.ask("textDocument/completion", editor.at_byte(&file, cursor));
        diagnostics.push(time);
        completions.push(start.elapsed());
        std::thread::sleep(KEY_GAP);
    }
    println!("| Diagnostics after a key, .{ending} | {} |", percentiles(diagnostics));
    println!("| Completion, .{ending} | {} |", percentiles(completions));

    let start = Instant::now();
    editor.write(
        &file,
        &format!(
            "{before}{}\n{after}",
            if is_yarn { "<<set $unread to 1>>" } else { "set unread = 1" }
        ),
    );
    editor.wait(|it| {
        it.problems[&file]["diagnostics"]
            .as_array()
            .is_some_and(|all| all.iter().any(|it| it["code"] == "never-read"))
    });
    println!("| A warning that needs the whole project, .{ending} | {:.1?} | |", start.elapsed());

    if std::env::args().any(|argument| argument == "keys") {
        return;
    }
    let sizes = Vec::from_iter((0..5).map(|_| {
        (0..edits / 5).for_each(|_| _ = press(&mut editor));
        memory(&editor)
    }));
    println!("| Memory after each {} more edits, .{ending} | {} | |", edits / 5, sizes.join(", "));
}

fn main() {
    let is_in_earnest = std::env::args().any(|argument| argument == "--bench");
    let (files, edits) = if is_in_earnest { (500, 10_000) } else { (5, 100) };
    println!("| Work | Median | 95th percentile |\n|---|---|---|");
    [false, true].into_iter().for_each(|is_yarn| measure(is_yarn, files, edits));
}
