//! Opens a file at a line, in the user's text editor.

use std::io::IsTerminal;
use std::path::Path;
use std::process::{Child, Command};

const HINT: &str = "Name your editor with --text-editor, or in VISUAL or EDITOR.";
/// Those that take over the terminal that they are started from.
const IN_TERMINAL: [&str; 7] = ["vi", "vim", "nvim", "nano", "micro", "hx", "kak"];

pub(crate) struct TextEditor {
    /// A program and its arguments, quoted as for a shell.
    command: String,
    running: Vec<Child>,
}

impl TextEditor {
    pub(crate) fn new(command: String) -> Self {
        Self { command, running: Vec::new() }
    }

    /// The one that `VISUAL` or `EDITOR` names, or else VS Code.
    pub(crate) fn from_environment() -> Self {
        let named = ["VISUAL", "EDITOR"].into_iter().filter_map(|it| std::env::var(it).ok());
        let usual = if cfg!(windows) { "code.cmd" } else { "code" };
        Self::new(named.into_iter().find(|it| !it.trim().is_empty()).unwrap_or(usual.into()))
    }

    /// Starts it and does not wait. The error is a message for the user.
    pub(crate) fn open(&mut self, file: &Path, line: u32) -> Result<(), String> {
        let words = command_line(&self.command, &file.to_string_lossy(), line.max(1));
        let Some((program, arguments)) = words.as_deref().and_then(<[_]>::split_first) else {
            return Err(format!("`{}` is not a command. {HINT}", self.command));
        };
        let is_terminal_free = std::io::stdin().is_terminal() && self.running.is_empty();
        if IN_TERMINAL.contains(&name(program).as_str()) && !is_terminal_free {
            return Err(format!("{program} needs a terminal, and none is free. {HINT}"));
        }
        let child = Command::new(program).args(arguments).spawn();
        self.running.push(child.map_err(|error| format!("Cannot run {program}: {error}. {HINT}"))?);
        Ok(())
    }

    /// A message for the user, if one that was started has ended badly since the last call.
    pub(crate) fn failure(&mut self) -> Option<String> {
        let mut failed = None;
        self.running.retain_mut(|child| match child.try_wait() {
            Ok(Some(status)) => {
                failed = failed.or((!status.success()).then_some(status));
                false
            }
            waited => waited.is_ok(),
        });
        failed.map(|status| format!("`{}` failed ({status}).", self.command))
    }
}

fn name(program: &str) -> String {
    Path::new(program).file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The words to run. No shell sees them, so nothing in a file's name has a meaning.
fn command_line(command: &str, file: &str, line: u32) -> Option<Vec<String>> {
    let mut words = shlex::split(command)?;
    let usual: &[&str] = match name(words.first()?).as_str() {
        _ if command.contains("{file}") => &[],
        "code" | "code-insiders" | "codium" | "cursor" => &["--goto", "{file}:{line}"],
        "subl" | "zed" | "hx" => &["{file}:{line}"],
        "kate" | "idea" | "rustrover" | "rider" | "clion" => &["--line", "{line}", "{file}"],
        "notepad++" => &["-n{line}", "{file}"],
        "gvim" | "mvim" | "emacs" | "emacsclient" | "gedit" => &["+{line}", "{file}"],
        other if IN_TERMINAL.contains(&other) => &["+{line}", "{file}"],
        _ => &["{file}"],
    };
    words.extend(usual.iter().map(|word| (*word).to_owned()));
    let fill = |word: &String| word.replace("{line}", &line.to_string()).replace("{file}", file);
    Some(words.iter().map(fill).collect())
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_editor_is_told_the_line_in_its_own_way() {
        let words =
            |command| super::command_line(command, "/a b/{line}.dlg", 7).map(|it| it.join("|"));
        assert_eq!(words("code -r").unwrap(), "code|-r|--goto|/a b/{line}.dlg:7");
        assert_eq!(words("/usr/bin/nvim").unwrap(), "/usr/bin/nvim|+7|/a b/{line}.dlg");
        assert_eq!(words("'my ed' -l {line} {file}").unwrap(), "my ed|-l|7|/a b/{line}.dlg");
        assert_eq!(words("unheard-of").unwrap(), "unheard-of|/a b/{line}.dlg");
        assert_eq!([words("'open"), words(" ")], [None, None]);
    }
}
