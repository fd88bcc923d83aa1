//! Turns a map's SVG into a PNG, for mail clients that show no SVG.

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, Font, FontData, FontKey, FontResolver, FontStyle};

use super::typeface::Typeface;
use crate::error::{Error, Result};

/// The fonts compiled into the binary, so that a map looks the same on every machine.
struct BuiltInFonts;

impl FontResolver for BuiltInFonts {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        let typeface = match (font.weight(), font.style()) {
            (600.., _) => Typeface::Bold,
            (_, FontStyle::Normal) => Typeface::Roman,
            _ => Typeface::Italic,
        };
        Some(FontKey(typeface as u64))
    }

    fn select_fallback(&self, _: char, _: &Font, tried: &[FontKey]) -> Option<FontKey> {
        let fallback = FontKey(Typeface::Bold as u64);
        if tried.contains(&fallback) {
            None
        } else {
            Some(fallback)
        }
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        let typeface = Typeface::ALL.get(key.0 as usize)?;
        Some(FontData::new(typeface.font(), 0))
    }
}

pub fn png(svg: &str) -> Result<Vec<u8>> {
    let resolvers = usvg::Resolvers {
        font: &BuiltInFonts,
        ..usvg::Resolvers::default()
    };
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers)
        .map_err(Error::internal)?;
    let size = tree.size().to_int_size();
    let mut pixmap = Pixmap::new(size.width(), size.height())
        .ok_or_else(|| Error::internal("the map has no size"))?;
    resvg::render(&tree, Transform::default(), &mut pixmap.as_mut());
    encode_opaque(pixmap)
}

fn encode_opaque(pixmap: Pixmap) -> Result<Vec<u8>> {
    let (width, height) = (pixmap.width(), pixmap.height());
    // The alpha is dropped in place, since a second picture's memory is slow to come by.
    let mut rgb = pixmap.take();
    let pixels = rgb.len() / 4;
    for pixel in 0..pixels {
        rgb.copy_within(4 * pixel..4 * pixel + 3, 3 * pixel);
    }
    rgb.truncate(3 * pixels);
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&rgb))
        .map_err(Error::internal)?;
    Ok(bytes)
}

/// Drawing is most of the work of a report, so seats that see the same table share one picture.
#[derive(Default)]
pub struct Rasteriser {
    /// The most recently used first.
    cache: Vec<CachedPng>,
}

struct CachedPng {
    svg: String,
    png: Vec<u8>,
}

impl Rasteriser {
    pub fn png(&mut self, svg: &str) -> Result<&[u8]> {
        /// A map and its close-up for each side, and for the umpire.
        const CAPACITY: usize = 6;
        let entry = match self.cache.iter().position(|entry| entry.svg == svg) {
            Some(index) => self.cache.remove(index),
            None => {
                self.cache.truncate(CAPACITY - 1);
                CachedPng {
                    svg: svg.to_owned(),
                    png: png(svg)?,
                }
            }
        };
        self.cache.insert(0, entry);
        Ok(&self.cache[0].png)
    }
}
