//! A board as a PNG, since the programs that show a link's preview take no SVG.

use turnstone_rules_core::{Color, Diagram, Game};

pub fn png(play: &Game) -> Result<Vec<u8>, png::EncodingError> {
    let bitmap = Diagram::of_game(play, Color::Black, None).bitmap();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, bitmap.side, bitmap.side);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(bitmap.pixels.as_flattened())?;
    writer.finish().map(|()| file)
}
