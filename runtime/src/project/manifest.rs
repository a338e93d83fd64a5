//! `cueline.toml`: which files are the project's, and what the game provides.

use std::sync::Arc;

use crate::base::diagnostic::{Code, Diagnostic, Report};
use crate::base::path;
use crate::base::source::{Source, Span};
use crate::base::value::{Name, Type};
use crate::formats::data::{self, Data, Table};
use crate::formats::{self, Options};
use crate::model::command::HandlerKind;
use crate::model::markup::TagRule;
use crate::model::script::{Head, Named, Script};
use crate::model::signature::Signature;
use crate::story::identity::Migrations;
use crate::story::{self, GameInterface, LocatedName, Provided};

/// A project's `cueline.toml`. A project without one has the default.
#[derive(Debug, Clone, Default)]
pub struct Manifest {
    /// `None` is every script in the project.
    pub(super) scripts: Option<Vec<LocatedName>>,
    pub(crate) plugins: Vec<LocatedName>,
    pub(super) theme: Option<LocatedName>,
    /// Folders of assets outside the project: the name that each has inside, and its path.
    pub(super) outside: Vec<(LocatedName, Name)>,
    pub(crate) options: Options,
    pub(crate) locale: Option<Name>,
    pub(crate) game: GameInterface,
    tags: Vec<(String, TagRule)>,
    describes_game: bool,
    /// Whether none of the file could be read, so that this is only the default.
    pub(crate) is_illegible: bool,
    pub(crate) locales: Vec<super::locales::Declared>,
    /// The game's own texts, each with its id.
    pub(crate) labels: Vec<(String, LocatedName)>,
    pub(super) values: crate::model::markup::ValueRules,
    pub(super) going_back: story::GoingBack,
    pub(super) migrations: Migrations,
    /// Where `[migrate]` has saves go on.
    pub(super) resumes: Vec<LocatedName>,
    pub(super) player: Option<super::player::PlayerKeys>,
    pub(super) checking: super::checking::Checking,
    /// `None` unless it has `[staging]`.
    pub(crate) staging: Option<Arc<crate::model::staging::Setup>>,
}

/// A path, unless it leaves the project.
pub(super) fn inside(
    named: Named,
    source: &Arc<Source>,
    report: &mut Report<'_>,
) -> Option<LocatedName> {
    let path = path::join("", &named.name);
    if path.is_none() {
        report.error(
            Code::BadValue,
            named.span,
            format!("`{}` is outside the project", named.name),
        );
    }
    Some(LocatedName::new(Named::new(path?, named.span), source))
}

impl Manifest {
    /// The name of its file.
    pub const FILE: &str = path::MANIFEST;

    /// The path of the theme, relative to the project.
    pub fn theme(&self) -> Option<&str> {
        self.theme.as_ref().map(|theme| theme.name.as_str())
    }

    /// The locale that the scripts are written in. It is `en` unless the project says otherwise.
    pub fn locale(&self) -> &str {
        self.locale.as_deref().unwrap_or("en")
    }

    /// Whether the project has a manifest, and not one that only a rename has made for `[migrate]`.
    /// Without one, nothing is known of what the game provides.
    #[doc(hidden)]
    pub fn describes_game(&self) -> bool {
        self.describes_game
    }

    /// The functions that the game provides.
    #[doc(hidden)]
    pub fn functions(&self) -> impl Iterator<Item = (&str, &Signature)> {
        self.game.provided().filter_map(|(entry, what)| {
            if let Provided::Function(signature) = what {
                Some((entry.name.as_str(), signature))
            } else {
                None
            }
        })
    }

    /// The variables that the game provides.
    pub fn variables(&self) -> impl Iterator<Item = (&str, Type)> {
        self.game.provided().filter_map(|(entry, what)| {
            if let Provided::Variable(kind) = what {
                Some((entry.name.as_str(), *kind))
            } else {
                None
            }
        })
    }

    pub(crate) fn tags(&self) -> &[(String, TagRule)] {
        &self.tags
    }

    /// The name of each tag and effect that it defines, in lower case.
    pub fn effects(&self) -> impl Iterator<Item = String> {
        let effects = self.game.provided().filter(|(_, what)| matches!(what, Provided::Effect));
        let tags = self.tags.iter().map(|(name, _)| name.as_str());
        tags.chain(effects.map(|(entry, _)| entry.name.as_str())).map(str::to_lowercase)
    }

    /// What stands for a manifest of which nothing can be read.
    pub(super) fn illegible() -> Self {
        Self { is_illegible: true, ..Self::default() }
    }

    /// Reads what it can of a manifest, and adds the rest to `found`.
    pub(crate) fn read(source: Source, found: &mut Vec<Diagnostic>) -> Self {
        let source = Arc::new(source);
        let mut report = Report::new(&source);
        let mut manifest = Self::illegible();
        if let Some(data) = data::toml(&mut report)
            && let Some(mut table) = data.table("a manifest", &mut report)
            && table.has_known_version(&mut report)
        {
            manifest.is_illegible = false;
            manifest.describes_game = !data.has_key("migrate") || table.rest().count() > 1;
            manifest.read_files(&mut table, &source, &mut report);
            manifest.read_provided(&mut table, &source, &mut report);
            manifest.read_cast(&mut table, &mut report);
            manifest.read_options(&mut table, &mut report);
            manifest.read_player(&mut table, &mut report);
            manifest.read_locales(&mut table, &source, &mut report);
            manifest.read_checking(&mut table, &mut report);
            manifest.values = super::values::read(&mut table, &mut report);
            manifest.going_back = super::going_back::read(&mut table, &mut report);
            manifest.read_staging(&mut table, &source, &mut report);
            let (migrations, resumes) = super::migrations::read_migrate(&mut table, &mut report);
            manifest.migrations = migrations;
            manifest.resumes =
                resumes.into_iter().map(|it| LocatedName::new(it, &source)).collect();
            table.finish(&mut report);
        }
        found.append(&mut report.found);
        manifest
    }

    fn read_files(&mut self, table: &mut Table<'_>, source: &Arc<Source>, report: &mut Report<'_>) {
        let mut paths = |key, report: &mut Report<'_>| {
            Some(
                table
                    .get(key)?
                    .names(report)
                    .into_iter()
                    .filter_map(|named| inside(named, source, report))
                    .collect(),
            )
        };
        self.scripts = paths("scripts", report);
        self.plugins = paths("plugins", report).unwrap_or_default();
        self.theme = table.named("theme", report).and_then(|named| inside(named, source, report));
        for (name, folder) in table.entries("assets", report) {
            let name = inside(name.clone(), source, report);
            match name.zip(folder.named(report)) {
                Some((_, folder)) if path::is_absolute(&folder.name) => report
                    .error(Code::BadValue, folder.span, "this path holds only on one machine")
                    .help("give it from the project's folder, as in `../art`"),
                listed => self.outside.extend(listed.map(|(name, folder)| (name, folder.name))),
            }
        }
    }

    fn read_provided(
        &mut self,
        table: &mut Table<'_>,
        source: &Arc<Source>,
        report: &mut Report<'_>,
    ) {
        type Read = fn(&str) -> Result<Provided, String>;
        let sections: [(_, Read); 4] = [
            ("functions", |text| Signature::parse(text).map(Provided::Function)),
            ("commands", |text| {
                Ok(Provided::Handler(HandlerKind::Command, Signature::parse(text)?))
            }),
            ("cues", |text| Ok(Provided::Handler(HandlerKind::Cue, Signature::parse(text)?))),
            ("variables", |text| {
                Type::named(text)
                    .map(Provided::Variable)
                    .ok_or(format!("`{text}` is no type; use string, number, bool or any"))
            }),
        ];
        for (section, read) in sections {
            for (key, value) in table.get(section).map(Data::flattened).unwrap_or_default() {
                match value.text(report).map(|text| read(&text)) {
                    Some(Ok(what)) => self.game.provide(
                        LocatedName::new(
                            Named::new(crate::model::expr::variable_name(&key), value.span),
                            source,
                        ),
                        what,
                    ),
                    Some(Err(message)) => _ = report.error(Code::BadValue, value.span, message),
                    None => {}
                }
            }
        }
        let mut list = |key| {
            table
                .get(key)
                .map(|list| list.names(report))
                .unwrap_or_default()
                .into_iter()
                .map(|named| LocatedName::new(named, source))
        };
        list("effects").for_each(|effect| self.game.provide(effect, Provided::Effect));
        self.game.entries = list("entries").collect();
        self.game.start = table.named("start", report).map(|it| LocatedName::new(it, source));
    }

    fn read_cast(&mut self, table: &mut Table<'_>, report: &mut Report<'_>) {
        let mut head = Head { id: Named::new(Self::FILE, Span::default()), ..Head::default() };
        for (id, data) in table.entries("speakers", report) {
            if id.name.is_empty() || id.name.contains(|c: char| c == ':' || c.is_whitespace()) {
                report
                    .error(Code::BadValue, id.span, "a speaker's id is one word, without a colon")
                    .help("the name that players see goes under it, as `name = \"Ines Marlowe\"`");
            }
            let speaker = formats::read_speaker(id, data, report);
            self.options.cast.push((id.name.clone(), speaker.name.source.as_str().into()));
            head.speakers.push(speaker);
        }
        if !head.speakers.is_empty() {
            let script = Script { head, nodes: Vec::new() };
            let source = Source::new(report.source.path(), report.source.text().to_owned());
            let unit = story::compile(source, script, &mut report.found);
            self.game.cast = Some(Arc::new(unit));
        }
    }

    fn read_options(&mut self, table: &mut Table<'_>, report: &mut Report<'_>) {
        self.locale = table.text("locale", report);
        for (name, rule) in table.entries("tags", report) {
            let rule = rule.text(report).and_then(|text| match text.as_str() {
                "marker" => Some(TagRule::Marker),
                "effect" => Some(TagRule::Effect),
                markup if markup.starts_with(['[', '<']) => Some(TagRule::Alias(markup.to_owned())),
                _ => {
                    report.error(
                        Code::BadValue,
                        rule.span,
                        "a tag is \"marker\", \"effect\", or the markup that it stands for",
                    );
                    None
                }
            });
            self.tags.extend(rule.map(|rule| (name.name.to_string(), rule)));
        }
        if let Some(mut rhai) = table.get("rhai").and_then(|data| data.table("`[rhai]`", report)) {
            let names = rhai.get("overrides").map(|list| list.names(report)).unwrap_or_default();
            self.game.rhai_overrides = names.into_iter().map(|named| named.name).collect();
            rhai.finish(report);
        }
        if let Some(mut graphs) = table.get("graphs").and_then(|it| it.table("`[graphs]`", report))
        {
            self.options.graph_markup = graphs.flag("markup", report);
            graphs.finish(report);
        }
        if let Some(mut chatmapper) =
            table.get("chatmapper").and_then(|data| data.table("`[chatmapper]`", report))
        {
            self.options.unlabelled_menus = chatmapper.flag("unlabelled_menus", report);
            self.options.root_scripts = chatmapper.flag("root_scripts", report);
            chatmapper.finish(report);
        }
    }
}
