//! The moves and fades that take the stage from one scene to the next.

use std::time::Duration;

use crate::base::color::Color;
use crate::model::staging::{Channel, Figure, Place, Scene, Setup, Track};

/// The time in which a figure dims or brightens.
const DIMMING: Duration = Duration::from_millis(200);

/// A number on its way to another.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Tween {
    from: f32,
    to: f32,
    elapsed: Duration,
    length: Duration,
}

impl Tween {
    fn at(value: f32) -> Self {
        Self { from: value, to: value, ..Self::default() }
    }

    fn is_moving(self) -> bool {
        self.elapsed < self.length
    }

    /// The number now. It starts and stops gently.
    pub(super) fn value(self) -> f32 {
        if !self.is_moving() {
            return self.to;
        }
        let share = self.elapsed.div_duration_f32(self.length);
        self.from + (self.to - self.from) * share * share * (3.0 - 2.0 * share)
    }

    /// Sets off from where it is now, unless it is on its way there already.
    fn aim(&mut self, to: f32, length: Duration) {
        if self.to != to {
            *self = Self { from: self.value(), to, elapsed: Duration::ZERO, length };
        }
    }

    /// Whether it is at zero, and staying there.
    fn is_gone(self) -> bool {
        self.to == 0.0 && self.value() == 0.0
    }
}

#[derive(Debug)]
pub(super) struct MovingFigure {
    pub(super) figure: Figure,
    /// The `x`, `y` and `scale` of a place.
    pub(super) place: [Tween; 3],
    pub(super) opacity: Tween,
    pub(super) brightness: Tween,
}

impl MovingFigure {
    pub(super) fn walk(&mut self, Place { x, y, scale }: Place, time: Duration) {
        self.place.iter_mut().zip([x, y, scale]).for_each(|(tween, to)| tween.aim(to, time));
    }
}

/// What is seen and heard now, with whatever is still on its way out.
#[derive(Debug, Default)]
pub(super) struct Motion {
    /// From back to front, each with its opacity.
    pub(super) backdrops: Vec<(String, Tween)>,
    pub(super) figures: Vec<MovingFigure>,
    /// Red, green, blue and alpha, from 0 to 255.
    fade: [Tween; 4],
    /// The strength of the shake, which dies away.
    shake: Tween,
    /// Each with its volume.
    pub(super) tracks: Vec<(Channel, String, Tween)>,
}

impl Motion {
    /// Starts whatever has to change for the stage to look like `scene`. A new figure walks in
    /// from the place `entrance`, if there is one.
    pub(super) fn follow_pictures(
        &mut self,
        scene: &Scene,
        setup: &Setup,
        time: Duration,
        entrance: Option<&str>,
    ) {
        self.follow_backdrop(scene.backdrop.as_ref(), time);
        self.follow_figures(scene, setup, time, entrance);
        self.follow_fade(scene.fade, time);
        self.sweep();
    }

    fn follow_backdrop(&mut self, name: Option<&String>, time: Duration) {
        let Some(name) = name else {
            return self.backdrops.iter_mut().for_each(|(_, opacity)| opacity.aim(0.0, time));
        };
        if self.backdrops.last().is_none_or(|(front, _)| front != name) {
            self.backdrops.retain(|(_, opacity)| opacity.value() > 0.0);
            self.backdrops.push((name.clone(), Tween::at(0.0)));
        }
        self.backdrops.last_mut().into_iter().for_each(|(_, opacity)| opacity.aim(1.0, time));
    }

    fn follow_figures(
        &mut self,
        scene: &Scene,
        setup: &Setup,
        time: Duration,
        entrance: Option<&str>,
    ) {
        let brightness = |name: &str| if scene.is_dimmed(name) { setup.dim } else { 1.0 };
        for figure in &scene.figures {
            if self.figures.iter().all(|own| own.figure.name != figure.name) {
                let Place { x, y, scale } = setup.place(entrance.unwrap_or(&figure.place));
                self.figures.push(MovingFigure {
                    figure: figure.clone(),
                    place: [x, y, scale].map(Tween::at),
                    opacity: Tween::at(0.0),
                    brightness: Tween::at(brightness(&figure.name)),
                });
            }
        }
        for own in &mut self.figures {
            let figure = scene.figure(&own.figure.name);
            own.opacity.aim(if figure.is_some() { 1.0 } else { 0.0 }, time);
            if let Some(figure) = figure {
                if own.figure != *figure {
                    own.figure = figure.clone();
                }
                own.walk(setup.place(&figure.place), time);
                own.brightness.aim(brightness(&figure.name), DIMMING);
            }
        }
        // Those who are leaving go behind the rest.
        let rank = |name: &str| scene.figures.iter().position(|figure| figure.name == name);
        self.figures.sort_by_key(|own| rank(&own.figure.name));
    }

    fn follow_fade(&mut self, color: Option<Color>, time: Duration) {
        let Some(Color(channels)) = color else { return self.fade[3].aim(0.0, time) };
        if self.fade[3].is_gone() {
            self.fade = [channels[0], channels[1], channels[2], 0].map(|it| Tween::at(it.into()));
        }
        self.fade.iter_mut().zip(channels).for_each(|(tween, to)| tween.aim(to.into(), time));
    }

    /// Crossfades to the music and the ambience of `scene`. A track that is playing plays on.
    pub(super) fn follow_sounds(&mut self, scene: &Scene, time: Duration) {
        for (channel, wanted) in
            [(Channel::Music, &scene.music), (Channel::Ambience, &scene.ambience)]
        {
            if let Some(Track { name, .. }) = wanted
                && !self.tracks.iter().any(|own| own.0 == channel && own.1 == *name)
            {
                self.tracks.push((channel, name.clone(), Tween::at(0.0)));
            }
            for (_, name, volume) in self.tracks.iter_mut().filter(|own| own.0 == channel) {
                let track = wanted.as_ref().filter(|track| track.name == *name);
                volume.aim(track.map_or(0.0, |track| track.volume.clamp(0.0, 4.0)), time);
            }
        }
        self.sweep();
    }

    pub(super) fn start_shake(&mut self, amount: f32, length: Duration) {
        self.shake = Tween { from: amount, length, ..Tween::default() };
    }

    /// How far a shake has moved the picture, as shares of the screen's height.
    pub(super) fn shake(&self) -> [f32; 2] {
        let (reach, seconds) = (0.022 * self.shake.value(), self.shake.elapsed.as_secs_f32());
        [reach * (seconds * 71.0).sin(), 0.6 * reach * (seconds * 53.0 + 1.0).sin()]
    }

    pub(super) fn fade(&self) -> Color {
        Color(self.fade.map(|channel| channel.value().round() as u8))
    }

    fn picture_tweens(&mut self) -> impl Iterator<Item = &mut Tween> {
        let figures = self
            .figures
            .iter_mut()
            .flat_map(|it| it.place.iter_mut().chain([&mut it.opacity, &mut it.brightness]));
        let backdrops = self.backdrops.iter_mut().map(|(_, opacity)| opacity);
        backdrops.chain(figures).chain(&mut self.fade).chain([&mut self.shake])
    }

    pub(super) fn is_moving(&self) -> bool {
        let figures = self.figures.iter();
        let figures = figures.flat_map(|it| it.place.iter().chain([&it.opacity, &it.brightness]));
        let backdrops = self.backdrops.iter().map(|(_, opacity)| opacity);
        backdrops.chain(figures).chain(&self.fade).chain([&self.shake]).any(|it| it.is_moving())
    }

    /// Ends every move, fade and shake. Sounds go on fading, since a cut would click.
    pub(super) fn settle(&mut self) {
        self.picture_tweens().for_each(|tween| *tween = Tween::at(tween.to));
        self.sweep();
    }

    pub(super) fn elapse(&mut self, time: Duration) {
        let pass = |tween: &mut Tween| tween.elapsed = tween.elapsed.saturating_add(time);
        self.picture_tweens().for_each(pass);
        self.tracks.iter_mut().for_each(|(.., volume)| pass(volume));
        self.sweep();
    }

    /// Drops what can no longer be seen or heard.
    fn sweep(&mut self) {
        let covers = |(_, opacity): &(String, Tween)| opacity.to == 1.0 && !opacity.is_moving();
        self.backdrops.drain(..self.backdrops.iter().rposition(covers).unwrap_or(0));
        self.backdrops.retain(|(_, opacity)| !opacity.is_gone());
        self.figures.retain(|figure| !figure.opacity.is_gone());
        self.tracks.retain(|(.., volume)| !volume.is_gone());
    }
}
