//! A pixel-art game: a 320 by 180 render target in a letterbox, with a camera and a shader, a crowd
//! that barks, a shop of cards, damage numbers, a glossary, and settings that persist.
//!
//! Arrows walk, E shops, X hits the dummy, 1 makes text instant and 2 reduces motion.

use std::path::PathBuf;
use std::time::Duration;

use cueline::{ActorId, Errors, Stage};
use cueline_presenters::{
    Align, Bark, Canvas, Dialogue, Label, LabelId, Measure, Part, Piece, Preferences, Surface,
    TextStyle, Words,
};
use macroquad::prelude::*;

const SCREEN: Vec2 = vec2(320.0, 180.0);
const PERSON: Vec2 = vec2(10.0, 13.0);
const MERCHANT: Vec2 = vec2(240.0, 130.0);
const DUMMY: Vec2 = vec2(322.0, 146.0);

const VERTEX: &str = "#version 100
attribute vec3 position; attribute vec2 texcoord; varying mediump vec2 uv;
uniform mat4 Model; uniform mat4 Projection;
void main() { gl_Position = Projection * Model * vec4(position, 1); uv = texcoord; }";
const VIGNETTE: &str = "#version 100
precision mediump float; varying vec2 uv; uniform sampler2D Texture;
void main() {
    float shade = smoothstep(0.45, 0.9, distance(uv, vec2(0.5)));
    gl_FragColor = vec4(mix(texture2D(Texture, uv).rgb, vec3(0.15, 0.05, 0.2), shade * 0.6), 1);
}";

pub(crate) struct Game {
    pub(crate) dialogue: Dialogue,
    settings_file: PathBuf,
    target: RenderTarget,
    vignette: Material,
    art: [Texture2D; 2],
    player: Vec2,
    purse: LabelId,
    tooltip: Option<LabelId>,
}

impl Game {
    pub(crate) async fn new(settings_file: PathBuf) -> Result<Self, Errors> {
        set_pc_assets_folder(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/pixel_game"));
        let mut dialogue = Dialogue::load("dialogue").await?;
        dialogue.watch()?;
        dialogue.bark_rules_mut().cap = 6;
        dialogue.presenter_mut().replace(Part::Menu, paint_cards);
        dialogue.presenter_mut().measure(Part::Menu, |it, _| Measure::size(vec2(it.room.x, 28.0)));
        let stored = std::fs::read_to_string(&settings_file).unwrap_or_default();
        dialogue.presenter_mut().set_preferences(serde_json::from_str(&stored).unwrap_or_default());

        let hud = |words: Words, x| Label::new(words).style("hud").anchored(vec2(x, 0.02));
        dialogue.labels_mut().add(hud("[item]EMBERFALL[/item] market".into(), 0.015));
        let purse = Words::new("[sprite=coin/] {n} [plural={n} one=coin other=coins/]");
        let purse = dialogue.labels_mut().add(hud(purse.id("labels.purse").value("n", 0), 0.985));
        dialogue.play("shop", &mut ())?;

        let target = render_target(SCREEN.x as u32, SCREEN.y as u32);
        let art = [&include_bytes!("art/market.png")[..], include_bytes!("art/people.png")]
            .map(|png| Texture2D::from_file_with_format(png, None));
        art.iter().chain([&target.texture]).for_each(|it| it.set_filter(FilterMode::Nearest));
        let shader = ShaderSource::Glsl { vertex: VERTEX, fragment: VIGNETTE };
        let vignette = load_material(shader, MaterialParams::default()).expect("it is valid GLSL");
        let player = vec2(262.0, 150.0);
        Ok(Self { dialogue, settings_file, target, vignette, art, player, purse, tooltip: None })
    }

    pub(crate) fn frame(&mut self) -> Result<(), Errors> {
        let shown_in = Surface::letterbox(SCREEN);
        let camera = Camera2D {
            target: self.player.round(),
            zoom: 2.0 / SCREEN,
            render_target: Some(self.target.clone()),
            ..Camera2D::default()
        };
        self.dialogue.set_surface(Surface::target(&self.target, shown_in));
        let people = self.people();
        for (actor, feet) in (0..).map(ActorId).zip(&people) {
            let head = (feet.round() - vec2(0.0, PERSON.y)).extend(0.0);
            self.dialogue
                .presenter_mut()
                .actors_mut()
                .place_in_world(actor, head, &camera, shown_in);
        }
        self.dialogue.update(get_frame_time(), &mut ());
        self.play()?;
        self.show_labels();
        self.change_settings();

        set_camera(&camera);
        self.draw_market(&people);
        self.dialogue.draw();
        set_default_camera();
        clear_background(BLACK);
        gl_use_material(&self.vignette);
        let params = DrawTextureParams { dest_size: Some(shown_in.size()), ..Default::default() };
        draw_texture_ex(&self.target.texture, shown_in.x, shown_in.y, WHITE, params);
        gl_use_default_material();
        self.dialogue.draw_overlay();
        Ok(())
    }

    /// The feet of the player, the merchant, the dummy and thirty villagers. An index is an `ActorId`.
    fn people(&self) -> Vec<Vec2> {
        let villagers = (0..30).map(|number| number as f32).map(|number| {
            let home = vec2(40.0 + number * 13.7, 124.0 + (number * 0.618).fract() * 110.0);
            home + vec2(14.0 * (get_time() as f32 * 0.3 + number * 2.0).sin(), 0.0)
        });
        [self.player, MERCHANT, DUMMY].into_iter().chain(villagers).collect()
    }

    fn play(&mut self) -> Result<(), Errors> {
        // The dialogue turns down a villager who is busy or cooling down, and any beyond the cap.
        let gossip = Bark::node("gossip").by(ActorId(rand::gen_range(3, 33)));
        self.dialogue.bark(gossip.cooldown(Duration::from_secs(4)), &mut ())?;
        if is_key_pressed(KeyCode::X) {
            let damage = Words::new("[b]-{n}[/b]").value("n", rand::gen_range(5, 40));
            let number = Label::new(damage).style("damage").over(ActorId(2)).on_top();
            let number = number.drifting(vec2(rand::gen_range(-12.0, 12.0), -18.0));
            self.dialogue.labels_mut().add(number.lasting(Duration::from_millis(800)));
            self.dialogue
                .bark(Bark::say(ActorId(0), "[shake]Hyah![/shake]").priority(1), &mut ())?;
        }
        if self.dialogue.is_active(Stage::MAIN) || self.dialogue.is_input_used() {
            return Ok(());
        }
        let axis = |less, more| f32::from(is_key_down(more)) - f32::from(is_key_down(less));
        let step = vec2(axis(KeyCode::Left, KeyCode::Right), axis(KeyCode::Up, KeyCode::Down));
        let walked = self.player + step * 60.0 * get_frame_time();
        self.player = walked.clamp(vec2(SCREEN.x / 2.0, 124.0), self.art[0].size() - SCREEN / 2.0);
        if is_key_pressed(KeyCode::E) && self.player.distance(MERCHANT) < 40.0 {
            self.dialogue.play("shop", &mut ())?;
        }
        Ok(())
    }

    fn show_labels(&mut self) {
        let coins = self.dialogue.variables(&mut ()).get("coins").unwrap_or_default();
        self.dialogue.labels_mut().set_value(self.purse, "n", coins);
        let presenter = self.dialogue.presenter_mut();
        let pointer = presenter.pointer().filter(|_| presenter.hovered_link() == Some("embers"));
        if let Some(pointer) = pointer {
            let entry = Label::new("What a dragon leaves in the grate.").style("tooltip");
            let entry = entry.wrapped(100.0).framed().on_top().at(pointer - vec2(0.0, 34.0));
            self.tooltip.get_or_insert_with(|| presenter.labels_mut().add(entry));
        } else if let Some(tooltip) = self.tooltip.take() {
            presenter.labels_mut().vanish(tooltip);
        }
    }

    fn change_settings(&mut self) {
        let mut wishes: Preferences = self.dialogue.presenter().preferences();
        match get_last_key_pressed() {
            Some(KeyCode::Key1) if wishes.text_speed > 1.0 => wishes.text_speed = 1.0,
            Some(KeyCode::Key1) => wishes.text_speed = f32::INFINITY,
            Some(KeyCode::Key2) => wishes.reduced_motion ^= true,
            _ => return,
        }
        self.dialogue.presenter_mut().set_preferences(wishes);
        let json = serde_json::to_string(&wishes).expect("settings are plain data");
        if let Err(error) = std::fs::write(&self.settings_file, json) {
            eprintln!("the settings were not saved: {error}");
        }
    }

    fn draw_market(&self, people: &[Vec2]) {
        draw_texture(&self.art[0], 0.0, 0.0, WHITE);
        let mut people = Vec::from_iter(people.iter().enumerate());
        people.sort_by(|(_, one), (_, other)| one.y.total_cmp(&other.y));
        for (index, feet) in people {
            let column = [0, 1, 7].get(index).copied().unwrap_or(2 + index % 5) as f32;
            let stride = (feet.x / 2.0).floor() % 2.0;
            let source = Rect::new(column * PERSON.x, stride * PERSON.y, PERSON.x, PERSON.y);
            let corner = feet.round() - PERSON * vec2(0.5, 1.0);
            let params = DrawTextureParams { source: Some(source), ..Default::default() };
            draw_texture_ex(&self.art[1], corner.x, corner.y, WHITE, params);
        }
    }
}

/// The menu as a row of cards, in the theme's colours and font.
fn paint_cards(piece: &mut Piece<'_>, canvas: &mut Canvas) {
    let Some((menu, selected)) = piece.view.menu() else { return };
    let (area, colors) = (piece.area, piece.theme.palette());
    let pitch = ((area.w + 4.0) / menu.options.len() as f32).floor();
    let card = |row: usize| Rect::new(area.x + row as f32 * pitch, area.y, pitch - 4.0, area.h);
    for (row, option) in menu.options.iter().enumerate() {
        let (card, plain) = (card(row), piece.theme.option_style(canvas));
        let color = match (option.enabled, row == selected) {
            (false, _) => colors.disabled,
            (true, false) => plain.color,
            (true, true) => colors.selected,
        };
        canvas.fill(card, 3.0, if option.enabled { colors.highlight } else { colors.background });
        canvas.stroke(card, 3.0, 1.0, color);
        let style = TextStyle { color, width: Some(48.0), align: Align::Center, ..plain };
        let height = piece.theme.measure(canvas, &option.text, &style).y;
        piece.theme.paint(canvas, &option.text, &style, card.center() - vec2(48.0, height) / 2.0);
    }
    piece.set_options((0..menu.options.len()).map(|row| (row, card(row))));
}

fn window() -> Conf {
    let [window_width, window_height] = [1000, 600];
    Conf {
        window_title: "Emberfall".into(),
        window_width,
        window_height,
        high_dpi: true,
        ..Conf::default()
    }
}

#[macroquad::main(window)]
async fn main() -> Result<(), Errors> {
    let mut game = Game::new("emberfall-settings.json".into()).await?;
    loop {
        game.frame()?;
        next_frame().await;
    }
}
