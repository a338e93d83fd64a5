//! What the tests share: projects from text, and play as a transcript.

use std::any::Any;

use cueline::{Bindings, Changes, Diagnostic, Director, EventKind, Input, Phase, Project, Stage};

pub(crate) fn changes(files: &[(&str, &str)]) -> Changes {
    files.iter().fold(Changes::new(), |changes, (path, text)| changes.write(path, text))
}

/// A director that accepts every command and cue.
pub(crate) fn accepting<G: Any>(project: Project) -> Director<G> {
    let mut director = Director::new(project);
    director.bind(Bindings::new().fallback_command(|_, _| ()).fallback_cue(|_, _| ()));
    director
}

/// `warning[near-miss] a.dlg:5`.
pub(crate) fn brief(found: &Diagnostic) -> String {
    format!("{}[{}] {}:{}", found.severity, found.code, found.file, found.line)
}

/// An event as one line of a transcript, if it is one that a player or a writer would notice.
pub(crate) fn describe(event: &EventKind) -> Option<String> {
    let row = |choice: &cueline::MenuOption| match (choice.enabled, &choice.reason) {
        (true, _) => choice.text.to_string(),
        (false, None) => format!("({})", choice.text),
        (false, Some(reason)) => format!("({}: {reason})", choice.text),
    };
    Some(match event {
        EventKind::Line(line) => line.as_written(),
        EventKind::Menu(menu) => {
            let rows: Vec<_> = menu.options.iter().map(row).collect();
            let prompt = if menu.prompt.text().is_empty() {
                String::new()
            } else {
                format!("{} ", menu.prompt)
            };
            format!("{prompt}? {}", rows.join(" | "))
        }
        EventKind::Question(question) => format!("ask {}", question.variable),
        EventKind::Command(command) => format!("! {command}"),
        EventKind::Cue(cue) => format!("~ {cue}"),
        EventKind::Diagnostic(found) => brief(found),
        EventKind::Ended => "END".into(),
        EventKind::Stopped => "STOPPED".into(),
        _ => return None,
    })
}

/// Plays the main stage without time. Menus take rows from 1, and questions take text, from
/// `answers`; play stops at the first that is left unanswered.
pub(crate) fn transcript<G: Any>(
    director: &mut Director<G>,
    answers: &[&str],
    game: &mut G,
) -> Vec<String> {
    let (mut lines, mut answers) = (Vec::new(), answers.iter());
    loop {
        lines.extend(director.step(game).filter_map(|event| describe(&event.kind)));
        let input = match director.view(Stage::MAIN).map(|view| view.phase()) {
            Some(Phase::Revealed) => Some(Input::Advance),
            Some(Phase::Choosing) => {
                answers.next().map(|row| Input::Choose(row.parse::<usize>().unwrap() - 1))
            }
            Some(Phase::Asking) => answers.next().map(|answer| Input::Answer((*answer).into())),
            Some(_) => continue,
            None => None,
        };
        let Some(input) = input else { return lines };
        director.input(Stage::MAIN, input);
    }
}
