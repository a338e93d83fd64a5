//! The director without the game's type: starting, stopping and updating conversations.

use std::any::Any;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use crate::base::diagnostic::{Code, Diagnostic, Errors};
use crate::base::time::{Clock, Micros};
use crate::host::bindings::Handlers;
use crate::host::outbox::Events;
use crate::host::{Host, Services};
use crate::model::controls::{Controls, ConversationId, Input, Stage};
use crate::model::cue::Cue;
use crate::model::event::{Event, EventKind};
use crate::model::line::{Line, Menu};
use crate::model::markup::{TagRule, Tags};
use crate::play::conversation::{Conversation, Paginator, View};
use crate::play::playback::{Playback, Tempo};
use crate::play::reveal::Pace;
use crate::play::runner::Runner;
use crate::play::save::reload::RecentNodes;
use crate::play::save::{Contents, Strays};
use crate::play::settings::Settings;
use crate::play::transcript::Transcripts;
use crate::play::wording::{Cast, TextSetup};
use crate::project::Project;

#[derive(Default)]
pub(super) struct Core {
    pub(super) project: Project,
    pub(super) services: Services,
    pub(super) settings: Settings,
    pub(super) text: TextSetup,
    pub(super) stages: BTreeMap<Stage, Slot>,
    /// Conversations that were stopped, and have yet to say so.
    pub(super) retired: Vec<Conversation>,
    pub(super) transcripts: Transcripts,
    pub(super) strays: Strays,
    pub(super) recent_nodes: RecentNodes,
    /// The saves that were laid over the state before there was any story to find their steps in.
    pub(super) waiting: Vec<Contents>,
    pub(super) own_tags: Vec<(String, TagRule)>,
    /// What the next update starts by saying.
    pub(super) news: Vec<EventKind>,
    pub(super) restores: u64,
    /// Whether the story or the state was replaced, so that defaults may be missing.
    pub(super) needs_seeding: bool,
    /// The name that a conversation was last started by.
    pub(super) last_start: Option<crate::base::value::Name>,
    pub(super) restage: Option<super::restage::Restage>,
    pub(super) coming_locale: Option<super::locale::ComingLocale>,
    orders: VecDeque<Queued>,
    serial: u64,
    clock: Clock,
}

#[derive(Default)]
pub(super) struct Slot {
    pub(super) controls: Controls,
    /// The controls as the conversation's last event had them.
    told: Controls,
    pub(super) conversation: Option<Conversation>,
}

impl Slot {
    pub(super) fn view(&self) -> Option<View<'_>> {
        Some(View { conversation: self.conversation.as_ref()?, controls: self.controls })
    }
}

#[derive(Debug)]
pub(super) enum Order {
    Input(Input),
    Schedule(Box<Cue>),
}

/// An order, with what it was aimed at.
struct Queued {
    order: Order,
    conversation: ConversationId,
    /// The menu that was open, whose rows the order may count.
    menu: Option<Arc<Menu>>,
}

impl Queued {
    /// Whether it names a row of a menu that has since closed or changed.
    fn is_stale(&self, view: View<'_>) -> bool {
        let is_open = |menu| view.menu().is_some_and(|(open, _)| Arc::ptr_eq(open, menu));
        matches!(self.order, Order::Input(Input::Choose(_) | Input::Select(_)))
            && self.menu.as_ref().is_some_and(|menu| !is_open(menu))
    }
}

pub(super) fn one_page(_: Stage, _: &Arc<Line>) -> Vec<usize> {
    Vec::new()
}

impl Core {
    pub(super) fn new(project: Project) -> Self {
        let mut core = Self { project, ..Self::default() };
        core.text.chain_locales(core.project.story());
        core.adopt_script_plugins(&Project::default().shared_story());
        core
    }

    pub(super) fn host<'a>(&'a mut self, game: &'a mut dyn Any) -> Host<'a> {
        self.services.on_failure = self.settings.on_failure;
        Host::new(self.project.story(), &mut self.services, game)
    }

    /// What conversations are lent, and the stages that they are on.
    pub(super) fn playback<'a>(
        &'a mut self,
        tempo: Tempo,
        game: &'a mut dyn Any,
    ) -> (Playback<'a>, &'a mut BTreeMap<Stage, Slot>) {
        self.services.on_failure = self.settings.on_failure;
        let host = Host::new(self.project.story(), &mut self.services, game);
        (
            Playback { host, settings: &self.settings, text: &self.text, tempo, own_pace: None },
            &mut self.stages,
        )
    }

    /// The conversation on a stage, if it has a place in the story.
    pub(super) fn scripted(&self, stage: Stage) -> Option<&Conversation> {
        self.stages.get(&stage)?.conversation.as_ref().filter(|it| it.is_scripted())
    }

    pub(super) fn conversations(&mut self) -> impl Iterator<Item = &mut Conversation> {
        self.stages.values_mut().filter_map(|slot| slot.conversation.as_mut())
    }

    pub(super) fn repaginate(&mut self) {
        self.conversations().for_each(Conversation::refresh_later);
        self.transcripts.forget_words();
    }

    pub(super) fn gather_tags(&mut self) {
        let mut tags = Tags::default();
        let declared = self.services.plugins.declarations().flat_map(|plugin| &plugin.tags);
        self.project
            .manifest()
            .tags()
            .iter()
            .chain(declared)
            .chain(&self.own_tags)
            .for_each(|(name, rule)| tags.add(name, rule));
        self.text.tags = tags;
    }

    pub(super) fn next_id(&mut self, stage: Stage) -> ConversationId {
        self.serial += 1;
        ConversationId { stage, serial: self.serial }
    }

    pub(super) fn play(
        &mut self,
        start: &str,
        stage: Stage,
        cast: Cast,
        pace: Option<Pace>,
        overrides: Option<Handlers>,
        game: &mut dyn Any,
    ) -> Result<ConversationId, Errors> {
        if self.stages.get(&stage).is_some_and(|slot| slot.controls.asleep) {
            return Err(Diagnostic::error(
                Code::Asleep,
                "",
                format!("`{start}` cannot start, because its stage is asleep"),
            )
            .into());
        }
        let (story, id) = (self.project.shared_story(), self.next_id(stage));
        let (name, start) = (start, story.start(start)?);
        if let Some(handlers) = overrides {
            self.services.handlers.bind(id, handlers);
        }
        let unmet = Errors::among(self.host(game).of(id).unmet_needs(start));
        unmet.inspect_err(|_| drop(self.services.handlers.unbind(id)))?;
        self.host(game).of(id).seed();
        let mut conversation = Conversation::new(id, Runner::new(start), cast);
        conversation.pace = pace;
        self.last_start = Some(name.into());
        self.install(conversation);
        Ok(id)
    }

    /// Puts a conversation on its stage, in place of what is there.
    pub(super) fn install(&mut self, mut conversation: Conversation) {
        if conversation.is_scripted() {
            conversation.script = self.project.story().unit(conversation.runner.at).id().clone();
        }
        let stage = conversation.id.stage;
        self.restage.take_if(|_| stage == Stage::MAIN);
        self.retire(stage);
        let slot = self.stages.entry(stage).or_default();
        (slot.conversation, slot.told) = (Some(conversation), Controls::default());
    }

    pub(super) fn retire(&mut self, stage: Stage) {
        self.retired.extend(self.stages.get_mut(&stage).and_then(|slot| slot.conversation.take()));
    }

    pub(super) fn queue(&mut self, stage: Stage, order: Order) {
        match self.stages.get(&stage).and_then(Slot::view) {
            // The press that starts a conversation must not hurry its first line too.
            Some(view)
                if view.conversation.is_new() && matches!(order, Order::Input(Input::Advance)) =>
            {
                log::debug!("ignored {order:?}: its conversation has shown nothing yet");
            }
            Some(view) => {
                let menu = view.menu().map(|(menu, _)| menu.clone());
                self.orders.push_back(Queued { order, conversation: view.id(), menu });
            }
            None => log::debug!("ignored {order:?}: nothing plays on {stage:?}"),
        }
    }

    pub(super) fn update(
        &mut self,
        tempo: Tempo,
        elapsed: Duration,
        paginator: &mut dyn Paginator,
        game: &mut dyn Any,
    ) -> Events {
        // Say what has happened since the last update.
        self.switch_locale_if_read();
        self.catch_up(tempo, game);
        if self.restage.is_some() {
            self.restage(game);
        }
        self.open_journal();
        // Do what needs no time, then each queued order and what follows from it.
        let mut due = self.settle(tempo, paginator, game);
        while !tempo.is_halted(&self.services.outbox)
            && let Some(queued) = self.orders.pop_front()
        {
            self.obey(queued, tempo, game);
            due = self.settle(tempo, paginator, game);
        }
        // Let time pass, stopping at each moment when something happens in any conversation.
        let mut left = if elapsed.is_zero() { Micros::ZERO } else { self.clock.advance(elapsed) };
        while !left.is_zero() {
            let slice = due.map_or(left, |due| due.clamp(Micros(1), left));
            let running = self.stages.values_mut().filter(|slot| slot.controls.is_running());
            running
                .filter_map(|slot| slot.conversation.as_mut())
                .for_each(|conversation| conversation.elapse(slice));
            self.host(game).update_plugins(slice);
            due = self.settle(tempo, paginator, game);
            left -= slice;
        }
        self.close_journal();
        self.services.finished.clear();
        self.services.outbox.deliver()
    }

    fn catch_up(&mut self, tempo: Tempo, game: &mut dyn Any) {
        let mut host = Host::new(self.project.story(), &mut self.services, game);
        let told = |slot: &Slot| {
            Some(Event {
                conversation: Some(slot.view()?.id()),
                kind: EventKind::ControlsChanged(slot.told),
                script: None,
            })
        };
        host.greet_plugins(|| {
            self.stages.values().filter(|slot| slot.told != Controls::default()).filter_map(told)
        });
        let is_quiet = self.news.is_empty() && self.retired.is_empty() && !self.needs_seeding;
        if is_quiet && host.services.plugins.unreported.is_empty() {
            return;
        }
        for failure in std::mem::take(&mut host.services.plugins.unreported) {
            host.report(failure);
        }
        self.news.drain(..).for_each(|news| host.emit(news));
        for mut conversation in self.retired.drain(..) {
            let own = host.reborrow().of(conversation.id);
            conversation.stop(&mut Playback {
                host: own,
                settings: &self.settings,
                text: &self.text,
                tempo,
                own_pace: None,
            });
            host.services.handlers.unbind(conversation.id);
        }
        if std::mem::take(&mut self.needs_seeding) {
            host.seed();
            for id in host.services.handlers.conversations() {
                host.reborrow().of(id).seed();
            }
        }
    }

    /// Settles every conversation, and returns the time until the next thing is due.
    fn settle(
        &mut self,
        tempo: Tempo,
        paginator: &mut dyn Paginator,
        game: &mut dyn Any,
    ) -> Option<Micros> {
        let Self { project, services, settings, text, stages, transcripts, .. } = self;
        services.on_failure = settings.on_failure;
        loop {
            let (finished, mut soonest) = (services.finished.len(), None);
            for slot in stages.values_mut() {
                let Some(conversation) = &mut slot.conversation else { continue };
                let id = conversation.id;
                let pace = conversation.pace;
                let host = Host::new(project.story(), services, game).of(id);
                let playback =
                    &mut Playback { host, settings, text, tempo, own_pace: pace.as_ref() };
                playback.host.services.must_stop = false;
                if conversation.has_pending() {
                    conversation.do_pending(paginator, playback);
                }
                if std::mem::replace(&mut slot.told, slot.controls) != slot.controls {
                    playback.host.emit(EventKind::ControlsChanged(slot.controls));
                }
                let due = conversation.settle(slot.controls, paginator, playback);
                if let Some(mark) = conversation.went_back.take() {
                    transcripts.go_back(mark);
                }
                while let Some(said) = conversation.said.pop_front() {
                    if let Some(name) = paginator.transcript(id.stage, said.heading()) {
                        transcripts.add(name, said, playback.host.story);
                    }
                }
                soonest = Micros::sooner(soonest, due.filter(|_| slot.controls.is_running()));
                if conversation.is_over() {
                    slot.conversation = None;
                    playback.host.services.handlers.unbind(id);
                }
            }
            // One conversation may have finished a ticket that an earlier one waits for.
            if services.finished.len() == finished {
                return soonest;
            }
        }
    }

    fn obey(&mut self, queued: Queued, tempo: Tempo, game: &mut dyn Any) {
        let id = queued.conversation;
        if self.stages.get(&id.stage).and_then(Slot::view).is_some_and(|view| queued.is_stale(view))
        {
            return log::debug!(
                "ignored {:?}: its menu is no longer the one on screen",
                queued.order
            );
        }
        let (mut playback, stages) = self.playback(tempo, game);
        let slot = stages
            .get_mut(&id.stage)
            .map(|slot| (slot.controls, slot.conversation.as_mut().filter(|it| it.id == id)));
        match (slot, queued.order) {
            (Some((_, Some(conversation))), Order::Schedule(cue)) => conversation.schedule(*cue),
            (Some((controls, Some(conversation))), Order::Input(input))
                if controls.is_running() =>
            {
                conversation.input(&input, &mut playback.of(id));
            }
            (_, order) => log::debug!("ignored {order:?}: its conversation is paused or over"),
        }
    }
}
