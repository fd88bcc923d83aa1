//! The key below the table: three rows of symbols, each with its caption.

use super::arrows::Arrows;
use super::colours::SEPIA;
use super::flags;
use super::label::Label;
use super::label_placer::LabelPlacer;
use super::layer::Layer;
use super::melees::Swords;
use super::page_point::{PagePoint, xy};
use super::troop_layers::{BaseShade, FULL_SCALE, Posture, TroopLayers};
use super::troops::has_allies;
use super::typeface::Typeface;
use super::unit_labels::{BadgeStyle, badge};
use super::viewport::{MARGIN, Viewport};
use crate::scenario::{Kind, SideIndex};
use crate::view::{MapKey, View};

const BASE_WIDTH: f64 = 22.0;
const FOOT_HALF_DEPTH: f64 = 7.0;
const OTHER_HALF_DEPTH: f64 = 13.0;
const BADGE_SIZE: f64 = 19.0;
/// The space between a symbol and its caption.
const CAPTION_GAP: f64 = 6.0;
/// The space that each entry takes beyond its symbol and its caption.
const ENTRY_PADDING: f64 = 24.0;

pub fn draw(viewport: &Viewport, view: &View, placer: &mut LabelPlacer) -> Vec<Layer> {
    // Only a key that shows allies is in the reader's own colours. Any other is the same for all,
    // who then share one picture.
    let side_with_allies = match view.side() {
        Some(side) if has_allies(view) => Some(view.settings.index_of(side)),
        _ => None,
    };
    let side = side_with_allies.unwrap_or(SideIndex::First);
    let top = viewport.bottom_right.y + MARGIN + 22.0;
    let mut writer = KeyWriter {
        placer,
        contents: view.wording.map_key(),
        cursor: xy(MARGIN, top),
        troops: TroopLayers::new(side, BaseShade::Normal, FULL_SCALE),
        allies: TroopLayers::new(side, BaseShade::Allied, FULL_SCALE),
        symbols: Vec::new(),
    };
    writer.sides(view);
    writer.troop_kinds();

    writer.cursor = xy(MARGIN, top + 42.0);
    writer.arrow(Arrows::for_moves(SideIndex::First), "move");
    writer.arrow(Arrows::for_fire(), "fire");
    writer.melee();
    if writer.contents.has_stragglers {
        writer.stragglers();
    }
    writer.objective();
    writer.losses(view);

    writer.cursor = xy(MARGIN, top + 82.0);
    if view.settings.lining().is_some() {
        writer.cover();
    }
    if writer.contents.has_open_order {
        writer.open_order();
    }
    if let Some(side) = side_with_allies {
        writer.own_and_allied(side);
    }
    writer.into_layers()
}

/// Writes entries from left to right.
struct KeyWriter<'a> {
    placer: &'a mut LabelPlacer,
    contents: MapKey,
    /// The middle of the next entry's left end.
    cursor: PagePoint,
    troops: TroopLayers,
    allies: TroopLayers,
    symbols: Vec<Layer>,
}

impl KeyWriter<'_> {
    /// Writes `text` after the symbol at the cursor, and moves on.
    fn caption(&mut self, symbol_width: f64, text: &str) {
        let start = self.cursor + xy(symbol_width + CAPTION_GAP, 0.0);
        let label = Label::new(text, Typeface::Italic, 17.0, SEPIA).starting_at(start);
        self.cursor.x += symbol_width + label.width + ENTRY_PADDING;
        self.placer.put(label);
    }

    fn label(&mut self, label: Label, gap_after: f64) {
        let label = label.starting_at(self.cursor);
        self.cursor.x += label.width + gap_after;
        self.placer.put(label);
    }

    fn sides(&mut self, view: &View) {
        const MAX_NAME_LENGTH: usize = 16;
        for side in SideIndex::BOTH {
            let name = view.settings.sides[side]
                .name
                .chars()
                .take(MAX_NAME_LENGTH)
                .collect();
            self.label(badge(side, BadgeStyle::Outlined, name, BADGE_SIZE), 14.0);
        }
    }

    fn troop_kinds(&mut self) {
        self.base(Kind::Infantry, Posture::Standing, "foot");
        self.base(Kind::Cavalry, Posture::Standing, "horse");
        self.base(Kind::Artillery, Posture::Standing, "guns");
        if self.contents.has_leaders {
            self.base(Kind::Leader, Posture::Standing, "leader");
        } else {
            self.base(Kind::Infantry, Posture::Prone, "prone");
        }
    }

    fn base(&mut self, kind: Kind, posture: Posture, caption: &str) {
        let half_depth = if kind == Kind::Infantry {
            FOOT_HALF_DEPTH
        } else {
            OTHER_HALF_DEPTH
        };
        let corners = base_corners(self.cursor, half_depth);
        let [front_left, front_right, ..] = corners;
        self.troops.base(corners, kind, posture);
        self.troops.front(front_left, front_right, 7.0);
        self.caption(BASE_WIDTH, caption);
    }

    fn arrow(&mut self, mut arrows: Arrows, caption: &str) {
        const LENGTH: f64 = 36.0;
        arrows.add(vec![self.cursor, self.cursor + xy(LENGTH, 0.0)]);
        self.symbols.extend(arrows.into_layers());
        self.caption(LENGTH, caption);
    }

    fn melee(&mut self) {
        const RADIUS: f64 = 12.0;
        let mut swords = Swords::new();
        swords.add(self.cursor + xy(RADIUS, 0.0), RADIUS);
        self.symbols.extend(swords.into_layers());
        self.caption(2.0 * RADIUS, "melee");
    }

    fn stragglers(&mut self) {
        self.troops
            .stragglers(self.cursor + xy(12.0, 0.0), 4, Posture::Standing);
        self.caption(26.0, "stragglers");
    }

    fn objective(&mut self) {
        let mut pole = flags::pole_layer();
        let mut cloth = flags::cloth_layer(None);
        flags::draw(&mut pole, &mut cloth, self.cursor + xy(0.0, 16.0));
        self.symbols.extend([pole, cloth]);
        self.caption(20.0, "objective (points)");
    }

    fn losses(&mut self, view: &View) {
        let loss = view
            .pieces()
            .next()
            .map(|piece| piece.spec.base.loss_unit)
            .unwrap_or_default();
        // There is no symbol, so the gap after one is taken back.
        self.caption(
            -CAPTION_GAP,
            &format!("−2 {}s this turn, † gone", loss.noun()),
        );
    }

    fn cover(&mut self) {
        const BORDER: f64 = 4.0;
        let corners = base_corners(self.cursor + xy(BORDER, 0.0), FOOT_HALF_DEPTH);
        self.troops.cover(corners);
        self.troops.base(corners, Kind::Infantry, Posture::Standing);
        self.caption(BASE_WIDTH + 2.0 * BORDER, "in cover");
    }

    fn open_order(&mut self) {
        let left = base_corners(self.cursor, FOOT_HALF_DEPTH);
        let right = base_corners(self.cursor + xy(38.0, 0.0), FOOT_HALF_DEPTH);
        self.troops
            .open_order([left[0], right[1], right[2], left[3]]);
        self.troops.base(left, Kind::Infantry, Posture::Standing);
        self.troops.base(right, Kind::Infantry, Posture::Standing);
        self.caption(62.0, "one unit in open order");
    }

    fn own_and_allied(&mut self, side: SideIndex) {
        self.label(
            badge(side, BadgeStyle::Solid, "yours".to_owned(), BADGE_SIZE),
            ENTRY_PADDING,
        );
        let corners = base_corners(self.cursor, FOOT_HALF_DEPTH);
        self.allies.base(corners, Kind::Infantry, Posture::Standing);
        self.caption(BASE_WIDTH, "your allies");
    }

    fn into_layers(self) -> Vec<Layer> {
        let mut layers = Vec::from(self.troops.into_layers());
        layers.extend(self.allies.into_layers());
        layers.extend(self.symbols);
        layers
    }
}

/// A base that faces up the page, clockwise from its front left.
fn base_corners(left_middle: PagePoint, half_depth: f64) -> [PagePoint; 4] {
    [
        left_middle + xy(0.0, -half_depth),
        left_middle + xy(BASE_WIDTH, -half_depth),
        left_middle + xy(BASE_WIDTH, half_depth),
        left_middle + xy(0.0, half_depth),
    ]
}
