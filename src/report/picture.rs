//! How an HTML report or mail carries a map.

#[derive(Clone, Copy)]
pub enum Picture<'a> {
    /// SVG, for a file.
    Inline(&'a str),
    /// A PNG with this content id, for a mail.
    Attached(&'a str),
    None,
}

impl<'a> Picture<'a> {
    pub fn inline(svg: Option<&'a str>) -> Self {
        svg.map_or(Self::None, Self::Inline)
    }
}
