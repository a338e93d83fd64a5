//! Turns an XML export into the tree that its JSON twin would give.

use roxmltree::{Document, Node};

use crate::base::diagnostic::{Code, Report};
use crate::base::limits;
use crate::base::source::Span;
use crate::formats::data::{Data, Shape};
use crate::model::script::Named;

/// The elements whose children are a list.
const LISTS: [&str; 7] = [
    "Actors",
    "Items",
    "Locations",
    "Conversations",
    "UserVariables",
    "DialogEntries",
    "OutgoingLinks",
];

pub(super) fn read(report: &mut Report<'_>) -> Option<Data> {
    let text = report.source.text();
    let (span, code, message) = match too_deep(text).map_or_else(|| Ok(Document::parse(text)), Err)
    {
        Err(at) => (Span::from(at..at + 1), Code::Limit, limits::too_deep("elements are")),
        Ok(Ok(document)) if document.root_element().has_tag_name("ChatMapperProject") => {
            return Some(element(document.root_element()));
        }
        Ok(Ok(document)) => (
            document.root_element().range().into(),
            Code::Unsupported,
            "this is no ChatMapper export: its root is not `ChatMapperProject`".to_owned(),
        ),
        Ok(Err(error)) => {
            let at = report.source.offset(error.pos().row as usize, error.pos().col as usize);
            (Span::from(at..at + 1), Code::Syntax, error.to_string())
        }
    };
    report.error(code, span, message);
    None
}

/// The first element past the limit on depth. The parser recurses, so this is checked before it runs.
fn too_deep(text: &str) -> Option<usize> {
    let (mut at, mut depth) = (0, 0usize);
    loop {
        at += text[at..].find('<')?;
        let rest = &text[at..];
        let skipped = [("<!--", "-->"), ("<![CDATA[", "]]>"), ("<?", "?>")]
            .into_iter()
            .find(|(start, _)| rest.starts_with(start));
        if let Some((start, end)) = skipped {
            at += start.len() + rest[start.len()..].find(end)?;
            continue;
        }
        let mut quote = None;
        let end = rest.find(|c| {
            quote = if quote == Some(c) {
                None
            } else {
                quote.or(matches!(c, '"' | '\'').then_some(c))
            };
            c == '>' && quote.is_none()
        })?;
        depth = if rest.starts_with("</") {
            depth.saturating_sub(1)
        } else {
            depth + usize::from(!rest[..end].ends_with('/'))
        };
        if depth > limits::DEPTH {
            return Some(at);
        }
        at += end;
    }
}

fn element(node: Node<'_, '_>) -> Data {
    let mut children = node.children().filter(Node::is_element).peekable();
    let child = |parent: Node<'_, '_>, name| {
        parent.children().find(|child| child.has_tag_name(name)).map(element)
    };
    let shape = match node.tag_name().name() {
        "Fields" => {
            let title = |field| {
                child(field, "Title").and_then(|title| {
                    if let Shape::Scalar(text) = title.shape {
                        Some(Named::new(text.to_string(), title.span))
                    } else {
                        None
                    }
                })
            };
            Shape::Map(
                children
                    .filter_map(|field| Some((title(field)?, child(field, "Value")?)))
                    .collect(),
            )
        }
        list if LISTS.contains(&list) => Shape::List(children.map(element).collect()),
        name if name != "Assets"
            && children.peek().is_none()
            && node.attributes().all(|it| it.namespace().is_some()) =>
        {
            Shape::Scalar(
                node.children()
                    .filter(Node::is_text)
                    .filter_map(|text| text.text())
                    .collect::<String>()
                    .into(),
            )
        }
        _ => {
            let attributes = node.attributes().map(|it| {
                (
                    key(it.name(), it.range().into()),
                    Data { shape: Shape::Scalar(it.value().into()), span: it.range_value().into() },
                )
            });
            let mut entries: Vec<_> = attributes
                .chain(children.map(|child| {
                    (key(child.tag_name().name(), child.range().into()), element(child))
                }))
                .collect();
            // Of what an export repeats, such as reviewers' notes, nothing is read.
            let mut seen = std::collections::HashSet::new();
            entries.retain(|(key, _)| seen.insert(key.name.clone()));
            Shape::Map(entries)
        }
    };
    Data { shape, span: node.range().into() }
}

/// What JSON calls an attribute or element.
fn key(name: &str, span: Span) -> Named {
    let name = match name {
        "DialogEntries" => "DialogNodes",
        "FalseCondtionAction" => "FalseConditionAction",
        same => same,
    };
    Named::new(name, span)
}
