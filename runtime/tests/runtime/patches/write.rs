//! Writes the model as compact, Yarn or a bevy_talks database.

use cueline::Changes;

use super::model::{Format, Kind, Model, Node, Step};

impl Model {
    /// Each file's name and text.
    pub(super) fn texts(&self) -> Vec<(String, String)> {
        let file = |index: usize, ending: &str| {
            let nodes = self.scenes.iter().chain(&self.others).filter(|node| node.file == index);
            let cast = self.speakers.iter().filter(|_| self.format == Format::Compact);
            let cast = cast.map(|name| format!("@ {} {name}\n", name.to_lowercase()));
            // A script needs a node, whatever has been moved out of it.
            let lobby =
                Node { number: 0, name: format!("lobby{index}"), file: index, steps: vec![] };
            let text = cast.chain(nodes.chain([&lobby]).map(|node| self.node_text(node))).collect();
            (format!("{}.{ending}", self.files[index]), text)
        };
        match self.format {
            Format::Compact => vec![file(0, "dlg"), file(1, "dlg")],
            Format::Yarn => vec![file(0, "yarn"), file(1, "yarn")],
            Format::Talks => vec![(format!("{}.dialogue.ron", self.files[0]), self.database())],
        }
    }

    pub(super) fn files(&self) -> Changes {
        self.texts().iter().fold(Changes::new(), |files, (name, text)| files.write(name, text))
    }

    /// The name by which the first scene starts.
    pub(super) fn start(&self) -> &str {
        &self.scenes[0].name
    }

    fn target(&self, node: &Node) -> String {
        if self.format == Format::Yarn {
            node.name.clone()
        } else {
            format!("{}/{}", self.files[node.file], node.name)
        }
    }

    fn node_text(&self, node: &Node) -> String {
        let next = self.scenes.iter().skip_while(|scene| scene.number != node.number).nth(1);
        let (name, mut rows) = (&node.name, Vec::new());
        self.rows(&node.steps, 0, &mut rows);
        let is_yarn = self.format == Format::Yarn;
        let jump = |next| {
            if is_yarn {
                format!("<<jump {}>>", self.target(next))
            } else {
                format!("-> {}", self.target(next))
            }
        };
        rows.extend(next.map(jump));
        rows.extend(rows.is_empty().then(|| if is_yarn { "<<stop>>" } else { "end" }.into()));
        let rows = rows.join("\n");
        if is_yarn {
            format!("title: {name}\n---\n{rows}\n===\n")
        } else {
            format!(":: {name}\n{rows}\n")
        }
    }

    fn rows(&self, steps: &[Step], depth: usize, rows: &mut Vec<String>) {
        let (is_yarn, indent) = (self.format == Format::Yarn, "    ".repeat(depth));
        for step @ Step { number, kind } in steps {
            let either = |compact: String, yarn: String| if is_yarn { yarn } else { compact };
            let (opening, closing) = match kind {
                Kind::Line { .. } => (self.line_text(step), ""),
                Kind::Command => {
                    (either(format!("do act{number}"), format!("<<act{number}>>")), "")
                }
                Kind::If(_) => (either("if: true".into(), "<<if true>>".into()), "<<endif>>"),
                Kind::Once(_) => {
                    (either(format!("once:\n{indent}  if: true"), "<<once>>".into()), "<<endonce>>")
                }
                // The `if` keeps two groups in a row apart.
                Kind::Cycle(_) => (either("cycle:".into(), "<<if true>>".into()), "<<endif>>"),
                Kind::Menu(_) => (either("if: true".into(), "<<if true>>".into()), "<<endif>>"),
                Kind::Option { label, is_once, .. } => {
                    let once = |tag| if *is_once { tag } else { "" };
                    (
                        either(
                            format!("? {label}{}", once(" #once:ever")),
                            format!("-> {label}{}", once(" <<once>>")),
                        ),
                        "",
                    )
                }
                Kind::Call => {
                    let aside = self.target(&self.others[0]);
                    (either(format!("<-> {aside}"), format!("<<detour {aside}>>")), "")
                }
                Kind::Deleted => continue,
            };
            rows.push(format!("{indent}{opening}"));
            let known = rows.len();
            match kind {
                Kind::Cycle(lines) if is_yarn => rows.extend(
                    lines.iter().map(|line| format!("{indent}    => {}", self.line_text(line))),
                ),
                _ => self.rows(step.inside(), depth + 1, rows),
            }
            if matches!(kind, Kind::If(_)) && rows.len() == known {
                rows.pop();
            } else if is_yarn && !closing.is_empty() {
                rows.push(format!("{indent}{closing}"));
            }
        }
    }

    fn line_text(&self, step: &Step) -> String {
        let Kind::Line { speaker, text, is_tagged } = &step.kind else { unreachable!() };
        let name = &self.speakers[*speaker];
        let name = if self.format == Format::Yarn { name.clone() } else { name.to_lowercase() };
        format!(
            "{name}: {text}{}",
            if *is_tagged { format!(" #line:l{}", step.number) } else { String::new() }
        )
    }

    fn database(&self) -> String {
        let (mut conversations, mut next) = (Vec::new(), Vec::new());
        let scenes = self.scenes.iter().rev().map(|scene| (scene, true));
        for (node, is_scene) in scenes.chain(self.others.iter().map(|other| (other, false))) {
            let mut graph = Graph { model: self, conversation: node.number, entries: Vec::new() };
            next = graph.add(&node.steps, if is_scene { next } else { Vec::new() });
            graph.entry(
                0,
                1,
                "is_root: true, is_group: false, menu_text: \"\", dialogue_text: \"\"",
                &next,
            );
            let (id, name, entries) = (node.number, &node.name, graph.entries.join(",\n"));
            conversations.push(format!(
                "(id: {id}, title: {name:?}, actor: 1, conversant: 0, entries: [\n{entries}])"
            ));
        }
        let actors =
            ["You"].into_iter().chain(self.speakers.iter().map(String::as_str)).enumerate();
        let actors =
            actors.map(|(id, name)| format!("(id: {id}, name: {name:?}, is_player: {})", id == 0));
        let (actors, conversations) =
            (Vec::from_iter(actors).join(", "), conversations.join(",\n"));
        format!(
            "(version: \"1\", variables: [], actors: [{actors}], conversations: [\n{conversations}])"
        )
    }
}

type Links = Vec<(usize, usize)>;

/// The entries of one conversation.
struct Graph<'a> {
    model: &'a Model,
    conversation: usize,
    entries: Vec<String>,
}

impl Graph<'_> {
    /// Adds steps that go on to `next`, and returns the links that lead into them.
    fn add(&mut self, steps: &[Step], next: Links) -> Links {
        steps.iter().rev().fold(next, |next, step| self.add_step(step, next))
    }

    fn add_step(&mut self, step: &Step, next: Links) -> Links {
        const ONCE: &str = ", condition: \"displayed() == 0\"";
        let id = step.number + self.model.first_entry;
        let says = |menu: &str, text: &str, more: &str| {
            format!(
                "is_root: false, is_group: false, menu_text: {menu:?}, dialogue_text: {text:?}{more}"
            )
        };
        match &step.kind {
            Kind::Line { speaker, text, .. } => {
                self.entry(id, speaker + 1, &says("", text, ""), &next)
            }
            Kind::Command => self.entry(
                id,
                1,
                &says("", "", &format!(", script: \"act({})\"", step.number)),
                &next,
            ),
            Kind::If(inside) | Kind::Once(inside) => {
                let inside = self.add(inside, next.clone());
                let is_once = matches!(step.kind, Kind::Once(_));
                let own =
                    self.entry(id, 1, &says("", "", if is_once { ONCE } else { "" }), &inside);
                if is_once { [own, next].concat() } else { own }
            }
            Kind::Menu(options) => {
                options.iter().flat_map(|option| self.add_step(option, next.clone())).collect()
            }
            Kind::Option { label, is_once, body } => {
                let body = self.add(body, next);
                self.entry(id, 0, &says(label, "", if *is_once { ONCE } else { "" }), &body)
            }
            Kind::Cycle(_) | Kind::Call | Kind::Deleted => next,
        }
    }

    fn entry(&mut self, id: usize, actor: usize, fields: &str, next: &Links) -> Links {
        let links = next.iter().map(|(conversation, entry)| {
            format!("(dest_conversation: {conversation}, dest_entry: {entry})")
        });
        let links = Vec::from_iter(links).join(", ");
        self.entries
            .push(format!("(id: {id}, actor: {actor}, conversant: 0, {fields}, links: [{links}])"));
        vec![(self.conversation, id)]
    }
}
