//! Draws the pier and the people on it, from plain shapes.

use game_demo::{Character, Game, SCENE};
use macroquad::prelude::*;

/// The height of the planks that everyone stands on.
const DECK: f32 = 300.0;
const HORIZON: f32 = 232.0;
const LAMP: Vec2 = vec2(72.0, 104.0);
/// How far the sky and the sea reach past the scene, to fill a window of any shape.
const BLEED: f32 = 4000.0;

const WOOD: u32 = 0x4a3528;
const DARK_WOOD: u32 = 0x2c2019;
const GLOW: u32 = 0xffd98a;

/// Window pixels to one unit of the scene.
pub(crate) fn zoom() -> f32 {
    (screen_width() / SCENE.0).min(screen_height() / SCENE.1).max(0.05)
}

/// A point over a character's head.
pub(crate) fn above(character: Character) -> Vec2 {
    vec2(character.x(), DECK - if character == Character::Gull { 62.0 } else { 76.0 })
}

fn paint(rgb: u32, alpha: f32) -> Color {
    Color::from_hex(rgb).with_alpha(alpha)
}

fn block(x: f32, y: f32, width: f32, height: f32, rgb: u32) {
    draw_rectangle(x, y, width, height, Color::from_hex(rgb));
}

fn disc(x: f32, y: f32, radius: f32, color: Color) {
    draw_poly(x, y, 40, radius, 0.0, color);
}

/// A quad that blends from one colour at its first two corners to another at the others.
fn blend(corners: [Vec2; 4], from: Color, to: Color) {
    let vertices = corners
        .into_iter()
        .zip([from, from, to, to])
        .map(|(at, color)| Vertex::new(at.x, at.y, 0.0, 0.0, 0.0, color));
    draw_mesh(&Mesh {
        vertices: vertices.collect(),
        indices: vec![0, 1, 2, 0, 2, 3],
        texture: None,
    });
}

fn band(top: f32, bottom: f32, from: u32, to: u32) {
    blend(
        [vec2(-BLEED, top), vec2(BLEED, top), vec2(BLEED, bottom), vec2(-BLEED, bottom)],
        paint(from, 1.0),
        paint(to, 1.0),
    );
}

fn halo(at: Vec2, radius: f32, color: Color) {
    let rim =
        |step: u8| at + radius * Vec2::from_angle(f32::from(step) * std::f32::consts::TAU / 24.0);
    (0..24)
        .for_each(|step| blend([at, at, rim(step), rim(step + 1)], color, color.with_alpha(0.0)));
}

/// A number from 0 to 1 that looks random, and is the same in every frame.
fn scatter(index: u16, salt: f32) -> f32 {
    ((f32::from(index) * 12.9898 + salt).sin() * 43758.547).fract().abs()
}

/// `walking` is the direction in which the player is going, or 0.
pub(crate) fn draw(game: &Game, walking: f32) {
    let time = get_time() as f32;
    let shaken =
        Vec2::from(SCENE) / 2.0 + game.jolt * vec2((time * 90.0).sin(), (time * 73.0).cos());
    set_camera(&Camera2D {
        target: shaken,
        zoom: 2.0 * zoom() / vec2(screen_width(), screen_height()),
        ..Camera2D::default()
    });
    sky(time);
    sea(time, game.lamp);
    lighthouse(game.lamp);
    pier();
    for character in Character::ALL {
        person(character, (game.x - character.x()).signum(), time);
    }
    let facing = if walking == 0.0 {
        game.nearby().map_or(1.0, |other| (other.x() - game.x).signum())
    } else {
        walking
    };
    figure(
        vec2(game.x, DECK + 5.0),
        facing,
        walking * (time * 13.0).sin(),
        [0x4f9be0, 0xf0c9a0, 0x3a2a22],
    );
    set_default_camera();
}

fn sky(time: f32) {
    clear_background(Color::from_hex(0x080c20));
    band(0.0, HORIZON, 0x080c20, 0x37406e);
    for star in 0..90 {
        let twinkle = 0.55 + 0.35 * (time * (0.6 + scatter(star, 3.0)) + f32::from(star)).sin();
        draw_poly(
            scatter(star, 1.0) * 1400.0 - 220.0,
            scatter(star, 2.0) * 260.0 - 70.0,
            6,
            0.7 + 0.7 * scatter(star, 4.0),
            0.0,
            paint(0xdfe6ff, twinkle),
        );
    }
    halo(vec2(650.0, 96.0), 90.0, paint(0xc9d6ff, 0.28));
    disc(650.0, 96.0, 23.0, paint(0xeef1ff, 1.0));
    [(-7.0, -5.0, 5.0), (8.0, 7.0, 3.5), (-3.0, 11.0, 2.5)]
        .into_iter()
        .for_each(|(x, y, radius)| disc(650.0 + x, 96.0 + y, radius, paint(0xd3d9f0, 1.0)));
}

fn sea(time: f32, lamp: Option<f32>) {
    block(-BLEED, HORIZON, 2.0 * BLEED, BLEED, 0x070d1f);
    band(HORIZON, SCENE.1, 0x1c2a55, 0x070d1f);
    for ripple in 0..110 {
        let depth = scatter(ripple, 5.0);
        let x =
            scatter(ripple, 6.0) * 1400.0 - 220.0 + 8.0 * (time * 0.7 + f32::from(ripple)).sin();
        let moonlit = (1.0 - (x - 640.0).abs() / 110.0).max(0.0);
        draw_rectangle(
            x,
            HORIZON + 3.0 + depth * depth * 300.0,
            12.0 + 34.0 * depth,
            1.4,
            paint(0x9db4f0, 0.14 + 0.45 * moonlit),
        );
    }
    for boat in 0..6 {
        let (x, y) = (
            265.0 + 118.0 * f32::from(boat) + 30.0 * scatter(boat, 7.0),
            HORIZON + (time + f32::from(boat)).sin() * 0.8,
        );
        draw_triangle(
            vec2(x, y - 13.0),
            vec2(x, y - 3.0),
            vec2(x + 7.0, y - 3.0),
            paint(0x10162e, 1.0),
        );
        block(x - 6.0, y - 2.0, 15.0, 3.0, 0x10162e);
        halo(
            vec2(x - 4.0, y - 4.0),
            7.0,
            paint(GLOW, (lamp.unwrap_or(0.0) - 1.0 - f32::from(boat) * 0.6).clamp(0.0, 1.0)),
        );
    }
}

fn lighthouse(lamp: Option<f32>) {
    let edge = |y: f32, side: f32| vec2(LAMP.x + side * (17.0 + (y - 120.0) * 0.075), y);
    for stripe in 0..5u8 {
        let (top, rgb) = (
            120.0 + 36.0 * f32::from(stripe),
            if stripe % 2 == 0 { [0xb9bfd8, 0x6f779c] } else { [0x9c4450, 0x5c2a3c] },
        );
        blend(
            [edge(top, 1.0), edge(top + 36.0, 1.0), edge(top + 36.0, -1.0), edge(top, -1.0)],
            paint(rgb[0], 1.0),
            paint(rgb[1], 1.0),
        );
    }
    block(LAMP.x - 8.0, DECK - 30.0, 16.0, 30.0, DARK_WOOD);
    block(
        LAMP.x - 13.0,
        LAMP.y - 12.0,
        26.0,
        24.0,
        if lamp.is_some() { 0xfff3c4 } else { 0x27305a },
    );
    block(LAMP.x - 24.0, LAMP.y + 12.0, 48.0, 5.0, 0x151a30);
    draw_triangle(
        LAMP + vec2(-19.0, -12.0),
        LAMP + vec2(19.0, -12.0),
        LAMP + vec2(0.0, -32.0),
        paint(0x7c3644, 1.0),
    );
    if let Some(burned) = lamp {
        let (strength, reach) = (burned.min(1.0), 1100.0 * (burned * 0.6).cos());
        blend(
            [
                LAMP - Vec2::Y * 6.0,
                LAMP + Vec2::Y * 6.0,
                LAMP + vec2(reach, 90.0),
                LAMP + vec2(reach, -70.0),
            ],
            paint(GLOW, 0.55 * strength),
            paint(GLOW, 0.0),
        );
        halo(LAMP, 85.0, paint(GLOW, 0.75 * strength));
    }
}

fn pier() {
    for post in -6..18i8 {
        block(f32::from(post) * 84.0 + 20.0, DECK + 10.0, 11.0, 62.0, 0x1d1612);
    }
    // The chandler's stall, the net on its frame, the Tide Office, and the gull's bollard.
    let [stall, net, office, bollard] =
        [Character::Tobbin, Character::Isolde, Character::Clerk, Character::Gull].map(Character::x);
    [stall - 52.0, stall + 47.0, net + 22.0, net + 88.0]
        .into_iter()
        .for_each(|x| block(x, DECK - 86.0, 5.0, 86.0, DARK_WOOD));
    (0..7u8).for_each(|stripe| {
        block(
            stall - 59.5 + 17.0 * f32::from(stripe),
            DECK - 102.0,
            17.0,
            18.0,
            if stripe % 2 == 0 { 0x3f8f68 } else { 0xc8cbb8 },
        )
    });
    for strand in 0..7u8 {
        let offset = 10.5 * f32::from(strand);
        draw_line(
            net + 26.0 + offset,
            DECK - 82.0,
            net + 26.0 + offset,
            DECK - 16.0,
            1.0,
            paint(0xa9b7c9, 0.45),
        );
        draw_line(
            net + 26.0,
            DECK - 82.0 + offset,
            net + 90.0,
            DECK - 80.0 + offset,
            1.0,
            paint(0xa9b7c9, 0.45),
        );
    }
    block(office - 46.0, DECK - 96.0, 92.0, 96.0, 0x3a4166);
    draw_triangle(
        vec2(office - 58.0, DECK - 96.0),
        vec2(office + 58.0, DECK - 96.0),
        vec2(office, DECK - 132.0),
        paint(0x20253f, 1.0),
    );
    block(office - 30.0, DECK - 78.0, 60.0, 78.0, 0xa88c58);
    block(bollard - 9.0, DECK - 26.0, 18.0, 26.0, DARK_WOOD);
    [vec2(stall + 36.0, DECK - 74.0), vec2(office, DECK - 108.0)].into_iter().for_each(|lantern| {
        halo(lantern, 60.0, paint(GLOW, 0.35));
        disc(lantern.x, lantern.y, 4.5, paint(0xffeab8, 1.0));
    });
    block(-BLEED, DECK, 2.0 * BLEED, 9.0, WOOD);
    block(-BLEED, DECK + 9.0, 2.0 * BLEED, 7.0, DARK_WOOD);
}

fn person(character: Character, facing: f32, time: f32) {
    let feet = vec2(character.x(), DECK + 1.0 + (time * 1.8 + character.x()).sin() * 0.7);
    match character {
        Character::Maren => figure(feet, facing, 0.0, [0xe0a640, 0xc99772, 0xd8dbe6]),
        Character::Tobbin => figure(feet, facing, 0.0, [0x58b580, 0xe8b58e, 0x7a3b22]),
        Character::Isolde => figure(feet, facing, 0.0, [0xc76a8a, 0x8d5f42, 0x17141f]),
        Character::Clerk => figure(feet, facing, 0.0, [0x4b4f66, 0xb9c2d6, 0x2a2d40]),
        Character::Gull => gull(feet - Vec2::Y * 27.0, facing),
    }
}

fn figure(feet: Vec2, facing: f32, stride: f32, [coat, skin, hair]: [u32; 3]) {
    for side in [-1.0, 1.0] {
        draw_line(
            feet.x + 4.0 * side,
            feet.y - 16.0,
            feet.x + (4.0 + 6.0 * stride) * side,
            feet.y,
            5.0,
            paint(0x14172a, 1.0),
        );
    }
    let (body, head) = (paint(coat, 1.0), feet - Vec2::Y * 54.0);
    blend(
        [
            feet + vec2(-9.0, -38.0),
            feet + vec2(9.0, -38.0),
            feet + vec2(14.0, -12.0),
            feet + vec2(-14.0, -12.0),
        ],
        body,
        body,
    );
    disc(feet.x, feet.y - 37.0, 9.0, body);
    disc(head.x - 2.0 * facing, head.y - 2.0, 11.0, paint(hair, 1.0));
    disc(head.x + facing, head.y + 1.0, 9.0, paint(skin, 1.0));
    [1.0, 6.0]
        .into_iter()
        .for_each(|eye| disc(head.x + eye * facing, head.y, 1.2, paint(0x14172a, 1.0)));
}

fn gull(feet: Vec2, facing: f32) {
    let (at, white) = (|x: f32, y: f32| feet + vec2(x * facing, y), paint(0xe9edf7, 1.0));
    draw_line(feet.x, feet.y - 6.0, feet.x, feet.y, 2.0, paint(0xe89b3c, 1.0));
    draw_ellipse(feet.x, feet.y - 12.0, 12.0, 7.5, 0.0, white);
    draw_triangle(at(4.0, -16.0), at(-1.0, -8.0), at(-20.0, -14.0), paint(0x8d97b5, 1.0));
    draw_triangle(at(12.0, -24.0), at(12.0, -20.0), at(21.0, -21.0), paint(0xe89b3c, 1.0));
    disc(at(8.0, 0.0).x, feet.y - 22.0, 5.5, white);
    disc(at(10.0, 0.0).x, feet.y - 23.0, 1.0, paint(0x14172a, 1.0));
}
