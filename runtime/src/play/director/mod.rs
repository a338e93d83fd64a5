//! The director: a game's one way into its dialogue.

mod core;
pub(crate) mod cursor;
mod going_back;
pub mod inspect;
mod labels;
mod locale;
mod persist;
mod preview;
mod restage;
#[cfg(feature = "tools")]
mod rewind;
pub(crate) mod stand_in;
#[cfg(feature = "talks")]
pub(crate) mod talks_save;
mod transcripts;

use std::any::Any;
use std::fmt;
use std::marker::PhantomData;
use std::path::Path;
use std::time::Duration;

use core::{Core, Order};
#[cfg(feature = "tools")]
pub(crate) use rewind::{ForeignState, Snapshot};

use crate::base::diagnostic::{Diagnostic, Errors};
use crate::host::Variables;
use crate::host::bindings::Bindings;
use crate::host::outbox::Events;
use crate::host::plugin::{Glyph, Plugin};
use crate::host::state::Counts;
use crate::model::command::Ticket;
use crate::model::controls::{Controls, ConversationId, Input, Stage};
use crate::model::cue::Cue;
use crate::model::line::{ActorId, Line};
use crate::model::markup::{RichText, Tag, TagRule};
use crate::play::conversation::{Conversation, Paginator, View};
use crate::play::playback::Tempo;
use crate::play::reveal::Pace;
use crate::play::save::Save;
use crate::play::settings::Settings;
use crate::play::wording::Cast;
use crate::project::{Changes, Project};
use crate::story::Story;

/// Owns the story, the state, the plugins and the conversations.
///
/// The game, of type `G`, lives beside it and is lent for the length of a call. A director is `Send`
/// whatever `G` is, and so its bindings and plugins must be.
///
/// ```
/// use cueline::{Changes, Director, EventKind, Input, Project, Stage};
///
/// let script = ":: quay\nThe tide is out.\n";
/// let mut director = Director::new(Project::new(Changes::new().write("harbour.dlg", script))?);
/// director.play("harbour", &mut ())?;
/// while director.is_active(Stage::MAIN) {
///     for event in director.update(1.0 / 60.0, &mut ()) {
///         if let EventKind::Revealed(line) = event.kind {
///             assert_eq!(line.to_string(), "The tide is out.");
///             director.input(Stage::MAIN, Input::Advance);
///         }
///     }
/// }
/// # Ok::<(), cueline::Errors>(())
/// ```
pub struct Director<G = ()> {
    core: Core,
    game: PhantomData<fn(&mut G)>,
}

/// How one conversation is to be played. See [`Director::play_with`].
///
/// ```
/// # use cueline::{Changes, Director, Project};
/// # let files = Changes::new().write("quay.dlg", ":: quay\nguard: Move along.");
/// # let mut director: Director = Director::new(Project::new(files)?);
/// use cueline::{ActorId, Play, Stage};
///
/// director.play_with("quay", Play::on(Stage(1)).cast("guard", ActorId(7)), &mut ())?;
/// assert!(director.is_active(Stage(1)));
/// # Ok::<(), cueline::Errors>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct Play<G> {
    stage: Stage,
    cast: Cast,
    pace: Option<Pace>,
    overrides: Option<Bindings<G>>,
}

impl<G> Play<G> {
    /// On this stage, in place of whatever plays there.
    pub fn on(stage: Stage) -> Self {
        Self { stage, cast: Cast::new(), pace: None, overrides: None }
    }

    /// Says who in the game the speaker with this id or name is, for this conversation.
    pub fn cast(mut self, speaker: &str, actor: ActorId) -> Self {
        self.cast.insert(speaker.to_owned(), actor);
        self
    }

    /// Types this conversation at a pace of its own, in place of [`Settings::pace`]. The player's
    /// [`speed`](Pace::speed) from there still applies.
    pub fn pace(self, pace: Pace) -> Self {
        Self { pace: Some(pace), ..self }
    }

    /// Adds bindings for this conversation. Their functions, commands and cues come before the
    /// director's; if they bind any variables, those replace all that the director's bind.
    pub fn bindings(self, overrides: Bindings<G>) -> Self {
        Self { overrides: Some(overrides), ..self }
    }
}

/// Loading, and what the game provides.
impl<G: Any> Director<G> {
    /// A director of this project.
    pub fn new(project: Project) -> Self {
        Self { core: Core::new(project), game: PhantomData }
    }

    /// A director of the project at `path`: a folder, or one script.
    ///
    /// # Errors
    /// It cannot be read, or its content has errors.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Errors> {
        Project::load(path).map(Self::new)
    }

    /// Takes in edited files. Each conversation stays on its line, and nothing that ran runs again.
    ///
    /// # Errors
    /// The content now has errors. The last good story plays on, until a later change mends them.
    pub fn apply(&mut self, changes: Changes) -> Result<(), Errors> {
        self.core.apply(changes)
    }

    /// Swaps in a project that was compiled elsewhere, as on another thread, and returns the old one.
    /// Conversations stay on their lines, as with [`apply`](Self::apply).
    pub fn replace_project(&mut self, project: Project) -> Project {
        self.core.replace_project(project)
    }

    /// The project, with its manifest, files and diagnostics.
    pub fn project(&self) -> &Project {
        &self.core.project
    }

    /// The story that is playing.
    pub fn story(&self) -> &Story {
        self.core.project.story()
    }

    /// Adds what the game provides. A handler replaces an earlier one of the same name.
    pub fn bind(&mut self, bindings: Bindings<G>) {
        self.core.services.handlers.shared.extend(bindings.handlers);
    }

    /// Adds a tag to the markup of every format, in square and in angle brackets.
    pub fn add_tag(&mut self, name: &str, rule: TagRule) {
        self.core.own_tags.push((name.to_owned(), rule));
        self.core.gather_tags();
    }

    /// Adds a plugin. It takes the place and the state of one with the same name.
    pub fn add_plugin(&mut self, plugin: impl Plugin) {
        self.add_boxed_plugin(Box::new(plugin));
    }

    /// Adds a plugin of any type, such as one that was [removed](Self::remove_plugin).
    pub fn add_boxed_plugin(&mut self, plugin: Box<dyn Plugin>) {
        self.core.services.add_plugin(plugin);
        self.core.gather_tags();
    }

    /// Removes the plugin that was declared with this name. Whatever waited for it goes on.
    pub fn remove_plugin(&mut self, name: &str) -> Option<Box<dyn Plugin>> {
        let plugin = self.core.services.remove_plugin(name);
        self.core.gather_tags();
        plugin
    }

    /// The first plugin of type `P`. [`with_plugin`](Self::with_plugin) reaches a live library's too.
    pub fn plugin<P: Plugin>(&self) -> Option<&P> {
        self.core.services.plugins.find()
    }

    /// The first plugin of type `P`, to change it.
    pub fn plugin_mut<P: Plugin>(&mut self) -> Option<&mut P> {
        self.core.services.plugins.find_mut()
    }

    /// Lends `reach` the plugin of type `P`, whether the game links it or a live library has taken its place.
    ///
    /// A library's plugin is of another type. Then `reach` gets a `P` that has its
    /// [saved state](Plugin::save), and what `reach` changes in that state is written back.
    ///
    /// # Errors
    /// No plugin has that type or its name, or the state does not pass between the two.
    pub fn with_plugin<P: Plugin + Default, T>(
        &mut self,
        reach: impl FnOnce(&mut P) -> T,
    ) -> Result<T, Diagnostic> {
        self.core.services.plugins.reach(reach)
    }

    /// Calls `show` with each conversation, for a presenter to draw it.
    ///
    /// `show` also gets a function that does what [`animate`](Self::animate) does, since a
    /// [`View`] borrows the director.
    pub fn present(
        &mut self,
        mut show: impl FnMut(View<'_>, &mut dyn FnMut(&Tag, f32, &mut [Glyph]) -> bool),
    ) {
        let plugins = &mut self.core.services.plugins;
        for view in self.core.stages.values().filter_map(core::Slot::view) {
            show(view, &mut |effect, time, glyphs| plugins.animate(effect, time, glyphs));
        }
    }

    /// Does what [`present`](Self::present) does, for the conversation on one stage.
    #[doc(hidden)]
    pub fn present_stage(
        &mut self,
        stage: Stage,
        show: impl FnOnce(View<'_>, &mut dyn FnMut(&Tag, f32, &mut [Glyph]) -> bool),
    ) {
        let plugins = &mut self.core.services.plugins;
        if let Some(view) = self.core.stages.get(&stage).and_then(core::Slot::view) {
            show(view, &mut |effect, time, glyphs| plugins.animate(effect, time, glyphs));
        }
    }

    /// Has a plugin animate `glyphs`. Returns whether any declares the effect.
    pub fn animate(&mut self, effect: &Tag, time: f32, glyphs: &mut [Glyph]) -> bool {
        self.core.services.plugins.animate(effect, time, glyphs)
    }

    /// Whether the game, a plugin or the runtime provides a function of this name.
    pub fn has_function(&self, name: &str) -> bool {
        let services = &self.core.services;
        services.handlers.shared.functions.contains_key(name)
            || services.plugins.with_function(name).is_some()
            || crate::model::expr::builtins::signature(name).is_some()
    }

    /// Tests the game against the manifest: all that it declares is provided with the right types,
    /// and each of its entries can be played. Call it from a `#[test]`.
    ///
    /// # Errors
    /// Every difference, at its line in the manifest or a script.
    pub fn verify(&mut self, game: &mut G) -> Result<(), Errors> {
        let declared = self.core.project.manifest().game.clone();
        Errors::among(self.core.host(game).verify(&declared)).map(drop)
    }

    /// How every conversation plays.
    pub fn settings(&self) -> &Settings {
        &self.core.settings
    }

    /// How every conversation plays, to change it.
    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.core.settings
    }

    #[cfg(feature = "tools")]
    pub(crate) fn host<'a>(&'a mut self, game: &'a mut G) -> crate::host::Host<'a> {
        self.core.host(game)
    }

    /// Runs `play` on a copy of the state, and tells nobody.
    #[cfg(feature = "tools")]
    pub(crate) fn rehearse<T>(
        &mut self,
        game: &mut G,
        play: impl FnOnce(&mut crate::play::playback::Playback<'_>) -> T,
    ) -> T {
        self.core.rehearse(None, game, play)
    }

    /// Seeds the random generator. It starts at 0, so that play is repeatable until a game asks otherwise.
    pub fn set_seed(&mut self, seed: u64) {
        self.core.services.state.rng.seed(seed);
    }
}

/// Playing.
impl<G: Any> Director<G> {
    /// Starts a conversation on the main stage, in place of any that plays there. Its first line
    /// appears at the next update.
    ///
    /// `start` is a script, `script/node`, a node whose name is unique, or a graph conversation's
    /// title or id. The empty string is the first script's start.
    ///
    /// # Errors
    /// There is no such start, the game lacks something that the script needs, or the stage is
    /// asleep. What was playing plays on.
    pub fn play(&mut self, start: &str, game: &mut G) -> Result<ConversationId, Errors> {
        self.play_with(start, Play::on(Stage::MAIN), game)
    }

    /// Starts a conversation as [`play`](Self::play) does, but on any stage, with a cast or with
    /// bindings of its own.
    ///
    /// # Errors
    /// As for [`play`](Self::play).
    pub fn play_with(
        &mut self,
        start: &str,
        play: Play<G>,
        game: &mut G,
    ) -> Result<ConversationId, Errors> {
        self.core.play(
            start,
            play.stage,
            play.cast,
            play.pace,
            play.overrides.map(|bindings| bindings.handlers),
            game,
        )
    }

    /// Shows one line that is in no script, in place of whatever plays on a stage. The line types,
    /// takes no input, and ends after its reading time. A save leaves it out.
    ///
    /// `speaker` is an id from any script, or else a name.
    pub fn say(&mut self, stage: Stage, speaker: Option<&str>, text: RichText) -> ConversationId {
        let mut line = Line::new(speaker, text);
        let declared = speaker.and_then(|id| self.story().speakers().find(|it| it.id() == id));
        if let Some(mut declared) = declared {
            let name = self.translate(&format!("speaker:{}", declared.id), &declared.name);
            declared.name = name.into();
            line.speaker = Some(declared);
        }
        let id = self.core.next_id(stage);
        self.core.install(Conversation::remark(id, line, &self.core.settings));
        id
    }

    /// Ends the conversation on a stage. The next update has its [`Stopped`](crate::EventKind::Stopped).
    pub fn stop(&mut self, stage: Stage) {
        self.core.retire(stage);
    }

    /// Whether a conversation is on a stage. Freeze the player by this, not by counting events.
    pub fn is_active(&self, stage: Stage) -> bool {
        self.view(stage).is_some()
    }

    /// Queues an input for the conversation that is on a stage now.
    pub fn input(&mut self, stage: Stage, input: Input) {
        self.core.queue(stage, Order::Input(input));
    }

    /// Adds a cue to the sequence of the line on a stage, at the next update.
    pub fn schedule(&mut self, stage: Stage, cue: Cue) {
        self.core.queue(stage, Order::Schedule(Box::new(cue)));
    }

    /// Ends a command or cue that lasts [until it is finished](crate::Life::UntilFinished).
    pub fn finish(&mut self, ticket: Ticket) {
        self.core.services.finish(ticket);
    }

    /// The controls of a stage.
    pub fn controls(&self, stage: Stage) -> Controls {
        self.core.stages.get(&stage).map(|slot| slot.controls).unwrap_or_default()
    }

    /// The controls of a stage, to change them.
    pub fn controls_mut(&mut self, stage: Stage) -> &mut Controls {
        &mut self.core.stages.entry(stage).or_default().controls
    }

    /// Takes the queued inputs, then lets `seconds` pass, and returns what happened.
    ///
    /// The same inputs and seed give the same events however time is split into frames.
    pub fn update(&mut self, seconds: f32, game: &mut G) -> Events {
        self.update_paged(
            Duration::try_from_secs_f32(seconds).unwrap_or_default(),
            &mut core::one_page,
            game,
        )
    }

    /// Updates as [`update`](Self::update) does, for a presenter that splits long lines into pages.
    pub fn update_paged(
        &mut self,
        elapsed: Duration,
        paginator: &mut dyn Paginator,
        game: &mut G,
    ) -> Events {
        self.core.update(Tempo::Timed, elapsed, paginator, game)
    }

    /// Plays without time, for tools and turn-based games: it runs until the next line, menu,
    /// question or command, and nothing waits. Step again while the [phase](View::phase) is
    /// [`Busy`](crate::Phase::Busy).
    pub fn step(&mut self, game: &mut G) -> Events {
        self.core.update(Tempo::Stepping, Duration::ZERO, &mut core::one_page, game)
    }

    /// Has the paginator asked again at the next update, as when the window or the theme has changed.
    pub fn repaginate(&mut self) {
        self.core.repaginate();
    }

    /// The conversation on a stage.
    pub fn view(&self, stage: Stage) -> Option<View<'_>> {
        self.core.stages.get(&stage)?.view()
    }

    /// The file, and the line in it from 1, of what the conversation on a stage last showed or did.
    pub fn location(&self, stage: Stage) -> Option<(&str, u32)> {
        let conversation = self.core.scripted(stage)?;
        let at = conversation.passed.unwrap_or(conversation.runner.at);
        let source = &self.story().unit(at).source;
        Some((source.path(), source.position(self.story().op(at).span.range().start).0))
    }

    /// Every conversation, in the order of their stages.
    pub fn views(&self) -> impl Iterator<Item = View<'_>> {
        self.core.stages.values().filter_map(core::Slot::view)
    }

    /// The lines that playing `start` would show before its first menu, at most `limit` of them.
    ///
    /// Nothing changes: no variable, count or random number, and no command fires.
    ///
    /// # Errors
    /// There is no such start.
    pub fn preview(
        &mut self,
        start: &str,
        limit: usize,
        game: &mut G,
    ) -> Result<Vec<Line>, Errors> {
        self.core.preview(start, limit, game)
    }

    /// The lines that will follow what is on a stage now, at most `limit` of them. As with
    /// [`preview`](Self::preview), nothing changes.
    pub fn upcoming(&mut self, stage: Stage, limit: usize, game: &mut G) -> Vec<Line> {
        self.core.upcoming(stage, limit, game)
    }
}

/// State.
impl<G: Any> Director<G> {
    /// The variables.
    pub fn variables<'a>(&'a mut self, game: &'a mut G) -> Variables<'a> {
        Variables::new(Some(self.core.host(game)))
    }

    /// The variables as one conversation sees them, through its own bindings.
    pub fn variables_of<'a>(
        &'a mut self,
        conversation: ConversationId,
        game: &'a mut G,
    ) -> Variables<'a> {
        let is_playing =
            self.view(conversation.stage).is_some_and(|view| view.id() == conversation);
        Variables::new(is_playing.then(|| self.core.host(game).of(conversation)))
    }

    /// How often play has come to a node, by the name that [`Story::node`] takes.
    pub fn counts(&self, node: &str) -> Counts {
        self.core.services.state.counts_of_node(node, self.story())
    }

    /// Whether the condition of a node holds. For a graph's conversation that is its root's.
    pub fn is_available(&mut self, node: &str, game: &mut G) -> bool {
        let mut host = self.core.host(game);
        host.seed();
        host.story.start(node).is_ok_and(|node| host.has_content(node))
    }

    /// Everything that dialogue remembers, with the place of each conversation. Variables that the
    /// game binds are the game's to save.
    ///
    /// A plugin that fails to give its state is left out. That is logged at once, and is a
    /// diagnostic of the next update.
    #[must_use]
    pub fn save(&mut self) -> Save {
        self.core.save()
    }

    /// Replaces the state with a save's, and each conversation with the one that was saved.
    ///
    /// Returns a note for each place that is gone from the story, and each plugin that failed.
    pub fn restore(&mut self, save: &Save) -> Vec<Diagnostic> {
        self.core.restore(&save.0)
    }

    /// How many saves have been restored. A presenter closes its own screens when this changes.
    #[doc(hidden)]
    pub fn restores(&self) -> u64 {
        self.core.restores
    }

    /// Lays a save over the state: what it holds is overwritten, and the rest stays. Conversations
    /// are left alone. The result is the same before and after the story has loaded.
    pub fn merge(&mut self, save: &Save) -> Vec<Diagnostic> {
        self.core.merge(&save.0)
    }

    /// Gives the conversation on a stage bindings of its own, as [`Play::bindings`] does. A save
    /// cannot hold closures, so call this after [`restore`](Self::restore) if it had any.
    pub fn rebind(&mut self, stage: Stage, overrides: Bindings<G>) {
        if let Some(id) = self.view(stage).map(View::id) {
            self.core.services.handlers.bind(id, overrides.handlers);
        }
    }
}

/// A director with no scripts yet. [`apply`](Director::apply) brings them.
impl<G: Any> Default for Director<G> {
    fn default() -> Self {
        Self::new(Project::default())
    }
}

impl<G> fmt::Debug for Director<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Director").field("stages", &self.core.stages.keys()).finish_non_exhaustive()
    }
}
