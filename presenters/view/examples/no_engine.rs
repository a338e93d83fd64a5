//! A whole back end with no engine: it plays a conversation, and draws each frame in the terminal.

use std::collections::HashMap;
use std::time::Duration;

use cueline::{Changes, Project, Stage};
use cueline_view::math::{Vec2, vec2};
use cueline_view::{
    Dialogue, Frame, Presses, TextureChange, TextureId, UploadedTextures, Vertex, Viewport,
};

const SCRIPT: &str = ":: start\n[wave]Ahoy there![/wave]\n? Sail\n? Stay\n";
const THEME: &str = "screen.least_scale = 1\ntext.size = 14\nmenu.size = 12\n\
    box = { margin_x = 1, margin_y = 1, padding = 4, height = 30, shadow_size = 0 }";
const WIDTH: usize = 110;
const HEIGHT: usize = 84;

/// Stands for a GPU. It has each texture's width and pixels.
#[derive(Default)]
struct Renderer {
    uploaded: UploadedTextures,
    textures: HashMap<TextureId, (usize, Vec<[u8; 4]>)>,
}

impl Renderer {
    /// Returns the brightness of each pixel, from 0 to 1.
    fn draw(&mut self, frame: Frame<'_>) -> Vec<f32> {
        for change in frame.texture_changes(&mut self.uploaded) {
            match change {
                // A real back end copies only the rows that an update names.
                TextureChange::Set(texture) | TextureChange::Update(texture, _) => {
                    self.textures.insert(texture.id, (texture.size[0], texture.pixels.to_vec()));
                }
                TextureChange::Free(id) => _ = self.textures.remove(&id),
            }
        }
        let (mut screen, scale) = (vec![0.0; WIDTH * HEIGHT], frame.viewport().scale);
        for batch in frame.batches() {
            let (vertices, indices) =
                (Vec::from_iter(batch.vertices()), Vec::from_iter(batch.indices()));
            for triangle in indices.as_chunks::<3>().0 {
                let corners = triangle.map(|index| vertices[usize::from(index)]);
                fill(&mut screen, corners, scale, &self.textures[&batch.texture()]);
            }
        }
        screen
    }
}

/// Blends one triangle over the screen.
fn fill(
    screen: &mut [f32],
    corners: [Vertex; 3],
    scale: f32,
    (width, pixels): &(usize, Vec<[u8; 4]>),
) {
    let [a, b, c] = corners.map(|corner| Vec2::from(corner.position) * scale);
    for (index, pixel) in screen.iter_mut().enumerate() {
        let at = vec2((index % WIDTH) as f32, (index / WIDTH) as f32) + 0.5;
        let edges = [(b, c), (c, a), (a, b)].map(|(from, to)| (to - from).perp_dot(at - from));
        let shares = edges.map(|edge| edge / (b - a).perp_dot(c - a));
        if shares.iter().all(|share| (0.0..=1.0).contains(share)) {
            let mix = |of: &dyn Fn(Vertex) -> f32| {
                (0..3).map(|n| of(corners[n]) * shares[n]).sum::<f32>()
            };
            let x = (mix(&|it| it.uv[0]) * *width as f32) as usize;
            let y = (mix(&|it| it.uv[1]) * (pixels.len() / width) as f32) as usize;
            let texel = pixels[(y * width + x).min(pixels.len() - 1)];
            let [green, alpha] =
                [1, 3].map(|n| mix(&|it| it.color[n].into()) * f32::from(texel[n]) / 65025.0);
            *pixel += (green - *pixel) * alpha;
        }
    }
}

/// Prints two rows of pixels as one row of characters.
fn print(screen: &[f32]) {
    for rows in screen.chunks(2 * WIDTH).skip_while(|rows| rows.iter().all(|it| *it == 0.0)) {
        let shade = |x| b"  .:+*#@@"[((rows[x] + rows[x + WIDTH]) * 4.0) as usize] as char;
        println!("{}", String::from_iter((0..WIDTH).map(shade)));
    }
}

fn main() -> Result<(), cueline::Errors> {
    let files = Changes::new()
        .write("cueline.toml", "theme = \"theme.toml\"")
        .write("theme.toml", THEME)
        .write("ferry.dlg", SCRIPT);
    let (mut dialogue, mut renderer) = (Dialogue::new(Project::new(files)?)?, Renderer::default());
    let window = Viewport::new(vec2(WIDTH as f32, HEIGHT as f32), 1.0);
    dialogue.play("ferry", &mut ())?;
    let (idle, mut advance) = (Presses::default(), Presses::default());
    advance.advance = true;
    while dialogue.is_active(Stage::MAIN) {
        dialogue.update(Duration::from_secs(1), &idle, window, &mut ());
        print(&renderer.draw(dialogue.paint().frame()));
        dialogue.update(Duration::ZERO, &advance, window, &mut ());
    }
    Ok(())
}
