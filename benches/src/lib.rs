//! The workloads that the benchmarks share. Each comes from a seeded generator, so every run times the same text.

use std::fmt::Write;

use cueline::{RichText, parse_markup};
use fastrand::Rng;
use serde_json::json;

const WORDS: [&str; 16] = [
    "the", "lamp", "tide", "harbour", "rope", "is", "never", "turning", "before", "morning", "a",
    "gull", "waits", "under", "salt", "lantern",
];

/// The lines of source that one node of a story takes in the compact language.
pub const NODE_LINES: usize = 20;

fn sentence(rng: &mut Rng) -> String {
    let words: Vec<_> = (0..rng.usize(6..14)).map(|_| WORDS[rng.usize(..WORDS.len())]).collect();
    format!("So {}.", words.join(" "))
}

/// One node of the story, apart from how a format spells it.
struct Node {
    /// Ten lines: two with a variable, which is `{}` here, and two with markup.
    lines: Vec<String>,
    aside: String,
    options: [String; 3],
    next: usize,
}

fn nodes(source_lines: usize) -> impl Iterator<Item = (usize, Node)> {
    let (mut rng, count) = (Rng::with_seed(7), source_lines / NODE_LINES);
    (0..count).map(move |index| {
        let endings = [
            "",
            " You have {} coins.",
            "",
            " [wave]Truly[/wave].",
            "",
            "",
            " That makes {}.",
            "",
            " It is [b]so[/b].",
            "",
        ];
        let lines =
            endings.iter().map(|ending| format!("{}{ending}", sentence(&mut rng))).collect();
        (
            index,
            Node {
                lines,
                aside: sentence(&mut rng),
                options: [(); 3].map(|()| sentence(&mut rng)),
                next: (index + 1) % count,
            },
        )
    })
}

/// A story of so many lines in the compact language. Each node has ten lines, a `set`, an `if`, a menu of three and a jump.
pub fn compact(source_lines: usize) -> String {
    nodes(source_lines).fold(String::from("@ ida Ida\ndeclare coins = 0\n"), |mut text, (index, Node { lines, aside, options, next })| {
        let lines: String = lines.iter().map(|line| format!("ida: {}\n", line.replace("{}", "{coins}"))).collect();
        let _ = writeln!(text, ":: n{index}\n{lines}set coins += 1\nif: coins > 3\n    ida: {aside}\n? {}\n-> n{next}\n\n", options.join("\n? "));
        text
    })
}

/// The same story in Yarn.
pub fn yarn(source_lines: usize) -> String {
    nodes(source_lines).fold(String::new(), |mut text, (index, Node { lines, aside, options, next })| {
        let lines: String = lines.iter().map(|line| format!("Ida: {}\n", line.replace("{}", "{$coins}"))).collect();
        let declaration = if index == 0 { "<<declare $coins = 0>>\n" } else { "" };
        let body = format!("{lines}<<set $coins += 1>>\n<<if $coins > 3>>\nIda: {aside}\n<<endif>>\n-> {}\n<<jump n{next}>>", options.join("\n-> "));
        let _ = writeln!(text, "title: n{index}\n---\n{declaration}{body}\n===");
        text
    })
}

/// The same story as a canonical script in JSON.
pub fn json(source_lines: usize) -> String {
    let say = |text: &String| json!({ "kind": "say", "speaker": "ida", "text": text.replace("{}", "{coins}") });
    let nodes = nodes(source_lines).map(|(index, Node { lines, aside, options, next })| {
        let rest = [
            json!({ "kind": "command", "commands": [{ "type": "set", "var": "coins", "value": "coins + 1" }] }),
            json!({ "kind": "if", "condition": "coins > 3", "steps": [say(&aside)] }),
            json!({ "kind": "choice", "options": options.map(|text| json!({ "text": text })) }),
            json!({ "kind": "goto", "target": format!("n{next}") }),
        ];
        (format!("n{index}"), json!({ "steps": Vec::from_iter(lines.iter().map(say).chain(rest)) }))
    });
    json!({ "start": "n0", "speakers": { "ida": { "name": "Ida" } }, "declare": { "coins": 0 }, "nodes": serde_json::Map::from_iter(nodes) }).to_string()
}

/// A line of 200 characters in three styles, with a pause and a marker.
pub fn styled_line() -> RichText {
    let mut rng = Rng::with_seed(7);
    let plain: String = std::iter::repeat_with(|| sentence(&mut rng) + " ").take(12).collect();
    parse_markup(&format!(
        "{}[b]{}[/b][pause=0.2/]{}[sfx=bell/][i]{}[/i]",
        &plain[..60],
        &plain[60..100],
        &plain[100..160],
        &plain[160..200]
    ))
    .0
}

/// Text with so many visible glyphs, all inside `[wave]`.
pub fn waving(glyphs: usize) -> RichText {
    let (mut rng, mut seen) = (Rng::with_seed(7), 0);
    let words = std::iter::repeat_with(|| sentence(&mut rng) + " ")
        .flat_map(String::into_bytes)
        .map(char::from);
    let text: String = words
        .take_while(|c| {
            seen += usize::from(*c != ' ');
            seen <= glyphs
        })
        .collect();
    parse_markup(&format!("[wave]{text}[/wave]")).0
}

#[cfg(test)]
mod tests {
    use cueline::{Changes, Director, Project};

    use super::*;

    #[test]
    fn every_format_tells_the_same_story() {
        let [compact, yarn, json] =
            [("a.dlg", compact(100)), ("a.yarn", yarn(100)), ("a.json", json(100))].map(
                |(file, text)| {
                    let project = Project::new(Changes::new().write(file, text)).unwrap();
                    assert_eq!(
                        (project.diagnostics(), project.story().nodes().count()),
                        (&[][..], 5)
                    );
                    Vec::from_iter(
                        Director::new(project)
                            .preview("n4", 99, &mut ())
                            .unwrap()
                            .iter()
                            .map(ToString::to_string),
                    )
                },
            );
        assert_eq!((compact.len(), &compact, &compact), (10, &yarn, &json));
    }

    #[test]
    fn the_workloads_have_the_sizes_that_they_claim() {
        assert_eq!(compact(1000).lines().count(), 1002);
        assert_eq!(styled_line().len(), 200);
        assert_eq!(waving(10_000).as_str().replace(' ', "").len(), 10_000);
    }
}
