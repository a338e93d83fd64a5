//! Finds the names in Rhai and Lua that nothing defines.

use std::collections::BTreeSet;
use std::ops::Range;

use super::tokens::Token::{Sign, Text, Word};
use super::tokens::{Access, Action, Language, Token, accesses, tokens};
use crate::base::diagnostic::{Code, Diagnostic, Report, Severity};
use crate::model::script::Foreign;
use crate::story::{Story, Unit, foreign};

/// Lua's keywords, and the globals that a script finds without defining them.
const LUA_WORDS: &str = "and break do else elseif end false for function goto if in local nil not or repeat return \
    then true until while self math string table utf8 assert error ipairs next pairs select tonumber tostring type \
    unpack pcall print Variable Actor Item Quest Location Conversation Dialog thisID";

/// One piece of Rhai or Lua in a script.
pub(super) struct Snippet<'a> {
    unit: &'a Unit,
    foreign: &'a Foreign,
    language: Language,
    tokens: Vec<Token<'a>>,
    places: Vec<Range<usize>>,
}

/// Each piece of a story's Rhai and Lua that compiles.
pub(super) fn snippets(story: &Story) -> Vec<Snippet<'_>> {
    let setups = story.units.iter().filter_map(|unit| Some((&**unit, unit.head.setup.as_ref()?)));
    let steps =
        story.positions().filter_map(|at| Some((story.unit(at), foreign::logic_of(story.op(at))?)));
    setups.chain(steps).filter_map(|(unit, foreign)| Snippet::new(unit, foreign)).collect()
}

impl<'a> Snippet<'a> {
    fn new(unit: &'a Unit, foreign: &'a Foreign) -> Option<Self> {
        let language = Language::of(foreign)?;
        let (tokens, places) = tokens(&foreign.source, language);
        Some(Self { unit, foreign, language, tokens, places })
    }

    pub(super) fn accesses(&self) -> impl Iterator<Item = Access<'a>> {
        accesses(&self.tokens, &self.places, self.language)
    }

    /// A warning at these bytes of the code.
    pub(super) fn warning(&self, code: Code, bytes: Range<usize>, message: String) -> Diagnostic {
        let origin = Report::new(&self.unit.source).origin(&self.foreign.source, self.foreign.span);
        let mut problem =
            self.unit.diagnostic(Severity::Warning, code, origin.span(bytes), message);
        self.foreign.address().into_iter().for_each(|address| problem.locate(address));
        problem
    }

    /// The names that Lua binds: what it assigns, its locals, its loops' variables and its parameters.
    fn bound(&self) -> impl Iterator<Item = &'a str> {
        let mut is_in_list = false;
        self.tokens.iter().enumerate().filter_map(move |(at, token)| {
            match *token {
                Word("local" | "for" | "function") => is_in_list = true,
                Word("in") | Sign("=" | ")") => is_in_list = false,
                Word(name) if !self.tokens[..at].ends_with(&[Sign(".")]) => {
                    let others = self.tokens[at + 1..]
                        .chunks(2)
                        .take_while(|it| matches!(it, [Sign(","), Word(_)]));
                    let is_assigned =
                        self.tokens.get(at + 1 + 2 * others.take(8).count()) == Some(&Sign("="));
                    return (is_in_list || is_assigned).then_some(name);
                }
                _ => {}
            }
            None
        })
    }

    /// The names that it reads as plain variables of its language, and that nothing there defines.
    fn undefined(&self, lua_globals: &BTreeSet<&str>) -> Vec<(&'a str, Range<usize>)> {
        let missing = match self.language {
            #[cfg(feature = "rhai")]
            Language::Rhai => {
                crate::formats::logic::rhai::undefined_variables(&self.foreign.source)
            }
            _ => Vec::<String>::new(),
        };
        let is_undefined = |name: &str| match self.language {
            Language::Rhai => missing.iter().any(|it| it == name),
            Language::Lua => {
                !lua_globals.contains(name) && !name.starts_with(|c: char| c.is_ascii_digit())
            }
        };
        let read =
            |at: usize| match (at.checked_sub(1).map(|it| self.tokens[it]), &self.tokens[at..]) {
                (Some(Sign(".")), _) | (_, [_, Sign("(") | Text(_), ..]) => None,
                (_, [Word(name), ..]) if is_undefined(name) => {
                    Some((*name, self.places[at].clone()))
                }
                _ => None,
            };
        (0..self.tokens.len()).filter_map(read).collect()
    }
}

/// `is_in_plugin` says whether a plugin has a name, and so may set that variable.
pub(super) fn check(
    story: &Story,
    snippets: &[Snippet<'_>],
    is_in_plugin: &dyn Fn(&str) -> bool,
    found: &mut Vec<Diagnostic>,
) {
    let mut known = story.variable_names();
    known.extend(story.provided.iter().map(|name| name.as_str()));
    let accesses = snippets.iter().flat_map(Snippet::accesses);
    known.extend(accesses.filter(|it| matches!(it.action, Action::Set(_))).map(|it| it.name));
    let lua = snippets.iter().filter(|it| it.language == Language::Lua);
    let lua_globals = lua.flat_map(Snippet::bound).chain(LUA_WORDS.split(' ')).collect();
    for snippet in snippets {
        for Access { name, bytes, .. } in snippet.accesses() {
            if !known.contains(name.trim_start_matches('$'))
                && !known.contains(name)
                && !is_in_plugin(name)
            {
                let problem = snippet.warning(
                    Code::UnknownVariable,
                    bytes,
                    format!("nothing defines the variable `{name}`"),
                );
                let help = "if the game sets it, add it under `[variables]` in cueline.toml";
                found.push(problem.with_help(help).with_suggestion(name, known.iter().copied()));
            }
        }
        let (language, table) =
            if snippet.language == Language::Lua { ("Lua", "Variable") } else { ("Rhai", "vars") };
        for (name, bytes) in snippet.undefined(&lua_globals) {
            let message = format!("`{name}` is no variable of this {language}");
            let help = format!(
                "a variable of the story is `{table}[\"{name}\"]`, and text goes in quotes"
            );
            let mut problem = snippet
                .warning(Code::UnknownVariable, bytes, message)
                .with_help(help)
                .with_subject(name);
            // A dot needs no quotes, which the file would have to escape.
            if known.contains(name) && problem.excerpt.as_ref().is_some_and(|it| it.marked == name)
            {
                problem.fix_word(name, &format!("{table}.{name}"));
            }
            found.push(problem);
        }
    }
}
