//! Text of any format, in the markup of compact and canonical scripts.

use super::expression::literal;
use super::lower::Lowering;
use crate::base::value::Value;
use crate::model::expr::{ExprKind, Unary};
use crate::model::markup::{Form, Hole, Part, Picker, TagPart};

/// Words with a backslash before whatever would start a tag, a hole or a hashtag.
pub(super) fn escape(words: &str) -> String {
    let mut escaped = String::with_capacity(words.len());
    for (at, c) in words.char_indices() {
        let next = words[at + c.len_utf8()..].chars().next();
        let is_special = match c {
            '\\' | '[' | ']' | '{' | '}' => true,
            '<' => next.is_some_and(|it| it.is_ascii_alphabetic() || it == '/'),
            '#' => next.is_some_and(char::is_alphabetic),
            _ => false,
        };
        escaped.extend(is_special.then_some('\\').into_iter().chain([c]));
    }
    escaped
}

/// The text of a hole that holds nothing else, as a compact script writes white space at a line's end.
fn constant(hole: &Hole) -> Option<&str> {
    match &hole.expr.kind {
        ExprKind::Unary(Unary::DotNetText, value) => value.as_literal()?.as_str(),
        _ => hole.expr.as_literal()?.as_str(),
    }
}

impl Lowering<'_> {
    pub(super) fn markup(&mut self, parts: &[Part]) -> String {
        let (mut markup, mut words) = (String::new(), String::new());
        // What picks in each group of alternatives that is open. Inside a condition all is an expression.
        let mut open = Vec::new();
        for part in parts {
            let is_in_condition = matches!(open.last(), Some(&&Picker::Condition(_)));
            let written = match part {
                Part::Pick(picker) => {
                    open.push(&**picker);
                    let brace = if is_in_condition { "" } else { "{" };
                    match &**picker {
                        Picker::Turns(order) => format!("{brace}{}: ", order.name()),
                        Picker::Condition(Hole { expr, .. })
                            if matches!(expr.kind, ExprKind::Conditional(_)) =>
                        {
                            format!("{brace}({}) ? ", self.expression(expr))
                        }
                        Picker::Condition(hole) => {
                            format!("{brace}{} ? ", self.expression(&hole.expr))
                        }
                    }
                }
                Part::Or => if is_in_condition { " : " } else { " | " }.to_owned(),
                Part::EndPick => {
                    open.pop();
                    if let Some(Picker::Condition(_)) = open.last() { "" } else { "}" }.to_owned()
                }
                Part::Text(text) if is_in_condition => literal(&text.as_str().into()),
                Part::Hole(hole) if is_in_condition => self.expression(&hole.expr),
                Part::Speaker(separator, _) => {
                    words.push_str(separator);
                    continue;
                }
                Part::Text(text) => {
                    words.push_str(text);
                    continue;
                }
                Part::Hole(hole)
                    if open.is_empty()
                        && let Some(text) = constant(hole) =>
                {
                    words.push_str(text);
                    continue;
                }
                Part::Hole(hole) => format!("{{{}}}", self.expression(&hole.expr)),
                Part::CloseAll => "[/]".to_owned(),
                Part::Tag(tag) | Part::Select(_, tag) => {
                    tag.angle().map_or_else(|| self.tag(tag), str::to_owned)
                }
            };
            markup.extend([escape(&std::mem::take(&mut words)), written]);
        }
        markup + escape(&words).as_str()
    }

    fn tag(&mut self, tag: &TagPart) -> String {
        let name = tag.name.to_lowercase();
        let plain = |value: &Value| {
            let text = value.to_string();
            let is_bare = !text.is_empty()
                && !text.contains(|c: char| c.is_whitespace() || "/[]<>{\"".contains(c));
            if is_bare { text } else { format!("\"{}\"", text.replace('"', "\\\"")) }
        };
        let mut properties: Vec<_> = tag
            .computed
            .iter()
            .map(|(key, hole)| (key.to_lowercase(), format!("{{{}}}", self.expression(&hole.expr))))
            .collect();
        properties.extend(
            tag.properties.iter().map(|(key, value)| (key.to_lowercase().into(), plain(value))),
        );
        properties.sort_by_key(|(key, _)| *key != name);
        let property = |(index, (key, value)): (usize, &(_, String))| {
            if index == 0 && *key == name { format!("={value}") } else { format!(" {key}={value}") }
        };
        let properties: String = properties.iter().enumerate().map(property).collect();
        match tag.form {
            Form::Open => format!("[{name}{properties}]"),
            Form::Point => format!("[{name}{properties}/]"),
            Form::Close => format!("[/{name}]"),
        }
    }
}
