//! Decodes JPEG pictures.

use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::picture::oversize;

pub(super) const SIGNATURE: &[u8] = b"\xff\xd8\xff";

type Decoder<'a> = JpegDecoder<ZCursor<&'a [u8]>>;

/// A decoder that has read the headers, and the width and height that they give.
pub(super) fn open(bytes: &[u8]) -> Result<(Decoder<'_>, [usize; 2]), String> {
    let options = DecoderOptions::default()
        .jpeg_set_out_colorspace(ColorSpace::RGBA)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(damaged)?;
    let info = decoder.info().ok_or_else(|| damaged("it has no size"))?;
    Ok((decoder, [info.width.into(), info.height.into()]))
}

fn damaged(error: impl std::fmt::Display) -> String {
    format!("this JPEG picture cannot be read: {}", error.to_string().trim())
}

/// The size and the pixels of a picture, the way up that its camera meant.
pub(super) fn decode(bytes: &[u8]) -> Result<([usize; 2], Vec<[u8; 4]>), String> {
    let (mut decoder, size) = open(bytes)?;
    oversize(size).map_or(Ok(()), Err)?;
    let mut pixels = vec![[0; 4]; size[0] * size[1]];
    decoder.decode_into(pixels.as_flattened_mut()).map_err(damaged)?;
    let exif = decoder.exif().and_then(|raw| exif::Reader::new().read_raw(raw.clone()).ok());
    let orientation = exif
        .and_then(|it| it.get_field(exif::Tag::Orientation, exif::In::PRIMARY)?.value.get_uint(0));
    Ok(match orientation {
        Some(orientation @ 2..=8) => upright(orientation, size, &pixels),
        _ => (size, pixels),
    })
}

/// Applies an Exif orientation.
fn upright(
    orientation: u32,
    [width, height]: [usize; 2],
    pixels: &[[u8; 4]],
) -> ([usize; 2], Vec<[u8; 4]>) {
    let is_turned = orientation >= 5;
    let size = if is_turned { [height, width] } else { [width, height] };
    let pixel = |index: usize| {
        let (across, down) = (index % size[0], index / size[0]);
        let (x, y) = if is_turned { (down, across) } else { (across, down) };
        let x = if matches!(orientation, 2 | 3 | 7 | 8) { width - 1 - x } else { x };
        let y = if matches!(orientation, 3 | 4 | 6 | 7) { height - 1 - y } else { y };
        pixels[y * width + x]
    };
    (size, (0..pixels.len()).map(pixel).collect())
}
