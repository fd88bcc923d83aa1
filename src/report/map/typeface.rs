//! The fonts that are compiled into the binary, and how wide text is in each.

use std::sync::OnceLock;

use skrifa::charmap::Charmap;
use skrifa::instance::{LocationRef, Size};
use skrifa::metrics::GlyphMetrics;
use skrifa::{FontRef, MetadataProvider};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Typeface {
    Roman,
    Italic,
    /// For unit ids, which must be read on a phone.
    Bold,
}

impl Typeface {
    pub const ALL: [Self; 3] = [Self::Roman, Self::Italic, Self::Bold];

    pub fn font(self) -> &'static [u8] {
        match self {
            Self::Roman => dejavu::serif::regular(),
            Self::Italic => dejavu::serif::italic(),
            Self::Bold => dejavu::sans_condensed::bold(),
        }
    }

    /// What a `<text>` element needs to be set in it.
    pub fn attributes(self) -> &'static str {
        match self {
            Self::Roman => "",
            Self::Italic => " font-style=\"italic\"",
            Self::Bold => {
                " font-weight=\"bold\" \
                 font-family=\"'DejaVu Sans Condensed','Arial Narrow',Arial,sans-serif\" \
                 font-stretch=\"condensed\""
            }
        }
    }

    /// In pixels. A character that the font lacks is taken to be one em wide.
    pub fn text_width(self, text: &str, size: f64) -> f64 {
        let widths = self.glyph_widths();
        let ems = |character| {
            widths
                .and_then(|widths| widths.ems(character))
                .unwrap_or(1.0)
        };
        text.chars().map(|character| size * ems(character)).sum()
    }

    fn glyph_widths(self) -> Option<&'static GlyphWidths> {
        static CACHE: [OnceLock<Option<GlyphWidths>>; 3] = [const { OnceLock::new() }; 3];
        CACHE[self as usize]
            .get_or_init(|| GlyphWidths::read(self.font()))
            .as_ref()
    }
}

struct GlyphWidths {
    glyphs: Charmap<'static>,
    metrics: GlyphMetrics<'static>,
}

impl GlyphWidths {
    const UNITS_PER_EM: f32 = 1024.0;

    fn read(font: &'static [u8]) -> Option<Self> {
        let font = FontRef::new(font).ok()?;
        let metrics = font.glyph_metrics(Size::new(Self::UNITS_PER_EM), LocationRef::default());
        Some(Self {
            glyphs: font.charmap(),
            metrics,
        })
    }

    fn ems(&self, character: char) -> Option<f64> {
        let width = self.metrics.advance_width(self.glyphs.map(character)?)?;
        Some(f64::from(width) / f64::from(Self::UNITS_PER_EM))
    }
}
