//! Paints a frame: arranges every panel and label, moves barks apart, and paints from back to front.

use std::any::Any;
use std::cmp::Reverse;

use cueline::staging::Staging;
use cueline::{Backlog, Director, Stage};

use super::crowd::{self, Bubble};
use super::{Presenter, transition};
use crate::barks::Barks;
use crate::math::Rect;
use crate::panel::BarkPlace;
use crate::scenery::Scenery;

/// From back to front.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    /// Whatever has a depth.
    World,
    Scenery,
    Labels,
    Closing,
    Barks,
    Unfocused,
    Focused,
    Backlog,
    TopLabels,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Item {
    Scenery,
    Label(usize),
    Closing(usize),
    Panel(Stage),
    Backlog,
}

#[derive(Debug, Clone, Copy)]
struct Entry {
    tier: Tier,
    depth: Option<f32>,
    /// The top of a bark. Higher barks are painted first, so that their tails pass behind lower ones.
    top: f32,
    item: Item,
}

/// The order in which barks get their places: by priority, then those on screen, then the oldest.
type Rank = (Reverse<i32>, Reverse<bool>, usize);

/// The working lists of a frame. They are kept so that a frame allocates nothing.
#[derive(Default)]
pub(super) struct Scene {
    entries: Vec<Entry>,
    /// What barks keep clear of.
    taken: Vec<Rect>,
    bubbles: Vec<((Rank, Stage), Bubble)>,
    /// The seconds that have passed since the last frame was painted.
    pub(super) elapsed: f32,
}

impl Scene {
    fn add(&mut self, tier: Tier, depth: Option<f32>, top: f32, item: Item) {
        let tier = if depth.is_some() { Tier::World } else { tier };
        self.entries.push(Entry { tier, depth, top, item });
    }
}

impl Presenter {
    pub(super) fn paint_scene<G: Any>(&mut self, director: &mut Director<G>) {
        self.context.canvas.begin(self.context.canvas.viewport());
        self.arrange(director);
        self.place_barks();
        self.scene.entries.sort_unstable_by(|a, b| {
            let by_depth = a.depth.unwrap_or(0.0).total_cmp(&b.depth.unwrap_or(0.0));
            a.tier
                .cmp(&b.tier)
                .then(by_depth)
                .then(a.top.total_cmp(&b.top))
                .then(a.item.cmp(&b.item))
        });
        for index in 0..self.scene.entries.len() {
            let Entry { depth, item, .. } = self.scene.entries[index];
            self.paint_item(item, director);
            if let Some(depth) = depth {
                self.context.canvas.end_layer(depth);
            }
        }
        self.paint_keyboard();
        self.paint_captions();
        self.context.blocks.sweep();
        if self.surface.is_some() {
            self.context.canvas.clip();
        }
    }

    fn arrange<G: Any>(&mut self, director: &Director<G>) {
        let Self { scene, context, panels, .. } = self;
        scene.entries.clear();
        scene.taken.clear();
        scene.bubbles.clear();
        let staging = director.plugin::<Staging>();
        Scenery::place_chins(staging, context);
        if staging.is_some() {
            scene.add(Tier::Scenery, None, 0.0, Item::Scenery);
        }
        for (index, label) in self.labels.shown.iter_mut().enumerate() {
            label.arrange(director, context);
            if let Some(area) = label.area() {
                let tier = if label.is_on_top() { Tier::TopLabels } else { Tier::Labels };
                scene.add(tier, label.depth(), 0.0, Item::Label(index));
                scene.taken.extend(label.is_fixed().then_some(area));
            }
        }
        for (index, closing) in self.closing.iter().enumerate() {
            scene.add(Tier::Closing, closing.depth, 0.0, Item::Closing(index));
        }
        let barks = director.plugin::<Barks>().map_or(&[][..], |barks| &barks.playing);
        for view in director.views() {
            let (stage, controls) = (view.id().stage(), view.controls());
            let panel = panels.entry(stage).or_default();
            panel.painted = 0..0;
            if !controls.is_visible() {
                continue;
            }
            let Some(age) = barks.iter().position(|bark| bark.id == view.id()) else {
                panel.arrange(view, context);
                let tier = if controls.focused { Tier::Focused } else { Tier::Unfocused };
                scene.add(tier, panel.depth(), 0.0, Item::Panel(stage));
                if !barks.is_empty() {
                    scene.taken.extend(panel.footprint());
                }
                continue;
            };
            match panel.arrange_bark(view, barks[age].by(), context) {
                BarkPlace::Hidden => {}
                BarkPlace::Mark => scene.add(Tier::Barks, None, 0.0, Item::Panel(stage)),
                BarkPlace::Bubble(bubble) => {
                    let is_shown = bubble.shift.is_some();
                    let rank = (Reverse(barks[age].priority()), Reverse(is_shown), age);
                    scene.bubbles.push(((rank, stage), bubble));
                }
            }
        }
        if self.backlog.is_some() {
            scene.add(Tier::Backlog, None, 0.0, Item::Backlog);
        }
    }

    fn place_barks(&mut self) {
        let scene = &mut self.scene;
        scene.bubbles.sort_unstable_by_key(|(key, _)| *key);
        crowd::place(&mut scene.bubbles, &mut scene.taken, std::mem::take(&mut scene.elapsed));
        for index in 0..scene.bubbles.len() {
            let ((_, stage), bubble) = scene.bubbles[index];
            let panel = self.panels.entry(stage).or_default();
            panel.place_bark(bubble.shift, &self.context);
            if let Some(shift) = bubble.shift {
                scene.add(Tier::Barks, panel.depth(), bubble.home.y + shift.y, Item::Panel(stage));
            }
        }
    }

    fn paint_item<G: Any>(&mut self, item: Item, director: &mut Director<G>) {
        let Self { context, panels, badges, input, .. } = self;
        match item {
            Item::Scenery => {
                if let Some(staging) = director.plugin() {
                    self.scenery.paint(staging, &mut context.canvas);
                }
            }
            Item::Label(index) => {
                let label = &mut self.labels.shown[index];
                label.paint(context, &mut |tag, time, glyphs| director.animate(tag, time, glyphs));
            }
            Item::Closing(index) => self.closing[index].paint(context),
            Item::Panel(stage) => director.present_stage(stage, |view, animator| {
                let (panel, start) = (panels.entry(stage).or_default(), context.canvas.mark());
                panel.paint(view, context, animator);
                badges.paint(view, panel.frame().map(|it| it.0), input.skip_progress(), context);
                transition::open(panel, start, context);
                panel.painted = start..context.canvas.mark();
            }),
            Item::Backlog => {
                if let Some((open, backlog)) =
                    self.backlog.as_mut().zip(director.plugin::<Backlog>())
                {
                    open.view.paint(backlog, self.backlog_painter.as_mut(), context);
                }
            }
        }
    }
}
