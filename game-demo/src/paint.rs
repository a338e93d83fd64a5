//! Draws a place and its people, and tells the dialogue where they are.

use cueline::{Color, Project};
use cueline_presenters::{Canvas, Dialogue, Viewport};
use game_demo::{Game, SIZE, Scene, Thing};
use macroquad::prelude::{Camera2D, Rect, Vec2, get_time, set_camera, set_default_camera, vec2};

use crate::light;

/// The window's logical pixels to each unit of the scene, which fits inside it.
pub(crate) fn zoom() -> f32 {
    (Viewport::window().size / SIZE).min_element().max(0.01)
}

/// The window in those units.
pub(crate) fn viewport() -> Viewport {
    Viewport::window().zoomed(zoom())
}

/// Where the scene's top left corner is in that viewport.
pub(crate) fn corner() -> Vec2 {
    (viewport().size - SIZE) / 2.0
}

#[derive(Default)]
pub(crate) struct Painter {
    canvas: Canvas,
}

/// A picture that stands in the scene.
struct Cutout<'a> {
    picture: &'a str,
    speaker: Option<&'a str>,
    feet: Vec2,
    height: f32,
    is_striding: bool,
}

impl<'a> Cutout<'a> {
    fn of(thing: &'a Thing, game: &Game, time: f32) -> Self {
        let (mut feet, mut height) = (Vec2::from(thing.at), thing.height);
        if let Some(glide) = &thing.glide {
            feet = feet.lerp(glide.to.into(), game.dial(&glide.dial));
            height += (glide.height - height) * game.dial(&glide.dial);
        }
        feet.y += thing.bob * (time * 1.7 + thing.at[0]).sin();
        let speaker = thing.speaker.as_deref();
        Self { picture: &thing.picture, speaker, feet, height, is_striding: false }
    }

    fn player(scene: &'a Scene, game: &Game, direction: f32, time: f32) -> Self {
        let hop = direction.abs() * (time * 11.0).sin().abs();
        Self {
            picture: &scene.player.picture,
            speaker: Some(&scene.player.speaker),
            feet: vec2(game.x, scene.player.ground - 7.0 * hop),
            height: scene.player.height,
            is_striding: hop > 0.6,
        }
    }
}

impl Painter {
    pub(crate) fn reload(&mut self, project: &Project) {
        self.canvas.use_assets(project);
    }

    /// The pictures that have turned out to be missing or damaged.
    pub(crate) fn problems(&mut self) -> impl Iterator<Item = cueline::Diagnostic> {
        self.canvas.take_problems()
    }

    pub(crate) fn draw(
        &mut self,
        scene: &Scene,
        things: &[&Thing],
        game: &Game,
        direction: f32,
        dialogue: &mut Dialogue<Game>,
    ) {
        let (place, time) = (scene.place(&game.place), get_time() as f32);
        let shake = vec2((time * 71.0).sin(), (time * 53.0).cos()) * game.jolt;
        let zoom = 2.0 / viewport().size;
        set_camera(&Camera2D { target: SIZE / 2.0 + shake, zoom, ..Camera2D::default() });

        self.canvas.begin(viewport());
        self.canvas
            .picture(&format!("{}.png", place.backdrop), Rect::new(0.0, 0.0, SIZE.x, SIZE.y));
        place.water.iter().for_each(|area| self.glints(*area, time));
        let (moving, standing): (Vec<&Thing>, _) =
            things.iter().partition(|thing| thing.glide.is_some());
        moving.iter().for_each(|it| self.stand(&Cutout::of(it, game, time), time, dialogue));
        self.canvas.draw_with_camera();

        // Fog lies over what is out at sea, and behind what is on the shore.
        place.glows.iter().for_each(|glow| light::glow(glow, game, time));
        if let Some(beam) = &place.beam {
            light::beam(beam, game, time);
        }

        self.canvas.begin(viewport());
        standing.iter().for_each(|it| self.stand(&Cutout::of(it, game, time), time, dialogue));
        self.stand(&Cutout::player(scene, game, direction, time), time, dialogue);
        self.canvas.draw_with_camera();
        light::veil(game);
        set_default_camera();
    }

    fn stand(&mut self, cutout: &Cutout<'_>, time: f32, dialogue: &mut Dialogue<Game>) {
        let Cutout { picture, speaker, feet, mut height, is_striding } = *cutout;
        let mut pose = if is_striding { "_walking" } else { "" };
        if let Some(speaker) = speaker {
            let head = (corner() + feet - vec2(0.0, height * 0.92)) * zoom();
            dialogue.presenter_mut().actors_mut().place(speaker, head);
            let is_speaking = dialogue.figure(speaker).is_some_and(|figure| figure.is_speaking);
            if is_speaking && (time * 22.0).sin() > 0.0 {
                pose = "_talking";
            }
            height *= 1.0 + 0.008 * (time * 2.2 + cutout.height).sin();
            let shadow = Rect::new(feet.x - height * 0.2, feet.y - 5.0, height * 0.4, 7.0);
            self.canvas.fill(shadow, 3.5, Color([10, 8, 30, 70]));
        }
        let area = Rect::new(feet.x - SIZE.x, feet.y - height, 2.0 * SIZE.x, height);
        self.canvas.picture(&format!("{picture}{pose}.png"), area);
    }

    /// Short strokes that come and go on the water.
    fn glints(&mut self, [x, y, width, height]: [f32; 4], time: f32) {
        for index in (0..(width / 24.0).min(100.0) as u32).map(|index| index as f32) {
            let at =
                vec2(x + width * (index * 0.618).fract(), y + height * (index * 0.755).fract());
            let shine = (time * 1.3 + index * 2.4).sin().max(0.0);
            let length = 4.0 + 14.0 * shine;
            let stroke = Rect::new(at.x - length / 2.0, at.y, length, 1.5);
            self.canvas.fill(stroke, 0.0, Color([205, 212, 255, (90.0 * shine) as u8]));
        }
    }
}
