//! Light, fog and darkness: triangles that fade out towards their edges.

use std::f32::consts::TAU;

use game_demo::{Beam, Game, Glow, SIZE};
use macroquad::prelude::{BLACK, Color, Mesh, Vec2, Vertex, draw_mesh, draw_rectangle, vec2};

/// Triangles from `middle`, which has the colour, to a rim that is clear.
fn fan(middle: Vec2, rim: impl Iterator<Item = Vec2>, color: Color) {
    let vertex = |at: Vec2, color| Vertex::new(at.x, at.y, 0.0, 0.0, 0.0, color);
    let mut vertices = vec![vertex(middle, color)];
    vertices.extend(rim.map(|at| vertex(middle + at, color.with_alpha(0.0))));
    let indices = (2..vertices.len() as u16).flat_map(|index| [0, index - 1, index]).collect();
    if color.a > 0.0 {
        draw_mesh(&Mesh { vertices, indices, texture: None });
    }
}

pub(crate) fn glow(glow: &Glow, game: &Game, time: f32) {
    let dimmed = glow.flicker * ((time * 9.0).sin() * (time * 5.3).cos()).abs();
    let strength = glow.dial.as_ref().map_or(1.0, |dial| game.dial(dial)) * (1.0 - dimmed);
    let middle = Vec2::from(glow.at) + vec2(glow.drift * (time * 0.15).sin(), 0.0);
    let color = Color::from(glow.color.0);
    // One cone of light has an edge; three inside each other do not.
    for reach in [1.0, 0.7, 0.4] {
        let size = Vec2::from(glow.size) * reach;
        let rim = (0..=32).map(|step| Vec2::from_angle(step as f32 / 32.0 * TAU) * size);
        fan(middle, rim, color.with_alpha(color.a * strength * 0.5));
    }
}

/// Two opposite beams, seen from the side as they turn.
pub(crate) fn beam(beam: &Beam, game: &Game, time: f32) {
    let color = Color::new(1.0, 0.9, 0.65, 0.3 * game.dial(&beam.dial));
    let length = SIZE.x * (time * 0.7).cos();
    for (length, spread) in [length, -length].into_iter().flat_map(|it| [(it, 90.0), (it, 45.0)]) {
        fan(beam.at.into(), [vec2(length, -spread), vec2(length, spread)].into_iter(), color);
    }
}

/// Fades and flashes, and black bars over whatever reaches past the scene.
pub(crate) fn veil(game: &Game) {
    let night = Color::new(0.02, 0.02, 0.07, game.dial("dark"));
    for color in [night, Color::new(1.0, 0.95, 0.8, game.glare)] {
        if color.a > 0.0 {
            draw_rectangle(0.0, 0.0, SIZE.x, SIZE.y, color);
        }
    }
    for corner in [Vec2::NEG_X, Vec2::X, Vec2::NEG_Y, Vec2::Y].map(|side| side * SIZE) {
        draw_rectangle(corner.x, corner.y, SIZE.x, SIZE.y, BLACK);
    }
}
