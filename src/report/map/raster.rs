//! SVG to PNG.

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, Font, FontData, FontKey, FontResolver, FontStyle};

use super::labels::Face;
use crate::error::{Error, Result};

/// The faces compiled into the binary, so that a map looks the same on every machine.
struct Fonts;

impl FontResolver for Fonts {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        let face = match (font.weight(), font.style()) {
            (600.., _) => Face::Bold,
            (_, FontStyle::Normal) => Face::Roman,
            _ => Face::Italic,
        };
        Some(FontKey(face as u64))
    }

    fn select_fallback(&self, _: char, _: &Font, used: &[FontKey]) -> Option<FontKey> {
        Some(FontKey(Face::Bold as u64)).filter(|key| !used.contains(key))
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        Face::ALL.get(key.0 as usize).map(|face| FontData::new(face.font(), 0))
    }
}

pub fn png(svg: &str) -> Result<Vec<u8>> {
    let resolvers = usvg::Resolvers { font: &Fonts, ..usvg::Resolvers::default() };
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers).map_err(Error::internal)?;
    let size = tree.size().to_int_size();
    let mut pixmap = Pixmap::new(size.width(), size.height()).ok_or_else(|| Error::internal("the map has no size"))?;
    resvg::render(&tree, Transform::default(), &mut pixmap.as_mut());
    let mut opaque = Vec::with_capacity(pixmap.pixels().len() * 3);
    pixmap.data().as_chunks::<4>().0.iter().for_each(|pixel| opaque.extend_from_slice(&pixel[..3]));
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size.width(), size.height());
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    encoder.write_header().and_then(|mut writer| writer.write_image_data(&opaque)).map_err(Error::internal)?;
    Ok(bytes)
}

/// Drawing is most of the work of a report, so seats that see the same table share one picture.
#[derive(Default)]
pub struct Rasteriser(Vec<(String, Vec<u8>)>);

impl Rasteriser {
    pub fn png(&mut self, svg: &str) -> Result<&[u8]> {
        // A map and its close-up for each side, and the umpire's.
        const KEPT: usize = 6;
        let known = self.0.iter().position(|(drawn, _)| drawn == svg).map(|place| self.0.remove(place));
        self.0.truncate(KEPT - 1);
        self.0.insert(0, known.map_or_else(|| Ok::<_, Error>((svg.to_owned(), png(svg)?)), Ok)?);
        Ok(&self.0[0].1)
    }
}
