//! What surrounds the table: the border, the lettered grid, the title, the scale and the key.

use super::action::{Arrows, Swords};
use super::labels::{Face, Label, Labels};
use super::svg::{Dot, Frame, Layer, dot};
use super::troops::{Pens, Whose, badge, has_allies};
use super::{SEPIA, ground};
use crate::geometry::{Cell, Grid, GridKind, INCH, Point};
use crate::report::turn_report::stage;
use crate::scenario::{Kind, Terrain};
use crate::text::count;
use crate::view::View;

/// Returns the grid, the margins, and the name of each cell for wherever there is room.
pub fn draw(frame: &Frame, view: &View, labels: &mut Labels) -> (Layer, Vec<Layer>, Vec<Label>) {
    let (grid, Frame { near, far, .. }) = (&view.field.grid, *frame);
    let cell = frame.span(Grid::CELL);
    let every = (34.0 / cell).ceil() as usize;
    let (first, last) = (grid.cell(frame.window.min), grid.cell(frame.window.max));
    let (columns, rows) = ((first.column..=last.column).step_by(every), (first.row..=last.row).step_by(every));
    let (mut lines, size) = (
        Layer::stroked("#7a684455", 1.0),
        if frame.is_dressed || frame.is_close_up { 22.0_f64 } else { 18.0 }.min((cell * every as f64 / 2.0).round()),
    );
    let is_hexed = grid.lattice == GridKind::Hexes;
    for column in (first.column..=(last.column + 1).min(grid.last().column)).filter(|_| is_hexed && cell >= 8.0) {
        for row in (first.row - 1).max(0)..=(last.row + 1).min(grid.last().row) {
            // Each hex draws its upper three sides, and only those on the rim draw the rest.
            let corners = grid.corners(Cell { column, row });
            let is_rim = column == 0 || column == grid.last().column || row == grid.last().row;
            lines.line(
                [5, 0, 1, 2, 3, 4, 5]
                    .into_iter()
                    .take(if is_rim { 7 } else { 4 })
                    .map(|corner| frame.at(corners[corner])),
            );
        }
    }
    let off = Frame::MARGIN / 2.0 + 3.0;
    for column in columns.clone() {
        let x = frame.at(Point::new(column * Grid::CELL, 0)).x.round() + 0.5;
        lines.line([dot(x, near.y), dot(x, far.y)].into_iter().filter(|_| !is_hexed));
        let middle = frame.at(grid.centre(Cell { column, row: 0 })).x;
        for y in [near.y - off, far.y + off].into_iter().filter(|_| (near.x..far.x).contains(&middle)) {
            labels.fix(Label::new(Cell::letters(column), Face::Roman, size, SEPIA).at(dot(middle, y)));
        }
    }
    for row in rows.clone() {
        let y = frame.at(Point::new(0, row * Grid::CELL)).y.round() + 0.5;
        lines.line([dot(near.x, y), dot(far.x, y)].into_iter().filter(|_| !is_hexed));
        let middle = frame.at(grid.centre(Cell { column: 0, row })).y;
        for x in [near.x - off, far.x + off].into_iter().filter(|_| (near.y..far.y).contains(&middle)) {
            labels.fix(Label::new((row + 1).to_string(), Face::Roman, size, SEPIA).at(dot(x, middle)));
        }
    }
    let cells = rows
        .flat_map(|row| columns.clone().map(move |column| Cell { column, row }))
        .filter(|_| cell >= 60.0 && (frame.is_dressed || frame.is_close_up));
    let top_left = |cell: Cell| {
        if is_hexed { grid.corners(cell)[0] } else { Point::new(cell.column * Grid::CELL, cell.row * Grid::CELL) }
    };
    let cells = cells.filter(|&cell| {
        view.field.areas(Terrain::is_close).all(|(_, area)| !area.contains(top_left(cell) + Point::new(INCH, INCH)))
    });
    let corner = |cell: Cell| frame.at(top_left(cell));
    let names = cells
        .map(|cell| Label::new(cell.to_string(), Face::Roman, 15.0, "#9d8a62").from(corner(cell) + dot(4.0, 12.0)));
    let is_shown = |name: &Label| {
        name.left() > near.x && name.top() > near.y && name.left() + name.width < far.x && name.baseline() < far.y
    };
    let names = names.filter(is_shown).collect();
    let mut margins = vec![ground::mount(frame)];
    for (out, width) in [(0.0, 1.0), (5.0, 2.5)] {
        let (a, b) = (near - dot(out, out), far + dot(out, out));
        margins.push_mut(Layer::stroked(SEPIA, width)).shape([a, dot(b.x, a.y), b, dot(a.x, b.y)]);
    }
    if frame.is_dressed {
        title(frame, view, labels);
        margins.extend(scale(frame, grid, labels));
        margins.extend(key(frame, view, labels));
    }
    (lines, margins, names)
}

fn title(frame: &Frame, view: &View, labels: &mut Labels) {
    let stage = Label::new(stage(view), Face::Italic, 22.0, SEPIA);
    let room = frame.width - 2.0 * Frame::MARGIN - stage.width - 30.0;
    let size =
        (32.0 * room / Label::new(&view.settings.title, Face::Roman, 32.0, SEPIA).width).clamp(1.0, 32.0).floor();
    labels.fix(Label::new(&view.settings.title, Face::Roman, size, "#2b2118").from(dot(Frame::MARGIN, 32.0)));
    let start = dot(frame.width - Frame::MARGIN - stage.width, 35.0);
    labels.fix(stage.from(start));
}

/// The scale bar and the north point.
fn scale(frame: &Frame, grid: &Grid, labels: &mut Labels) -> [Layer; 2] {
    let inches =
        [6, 12, 24, 60, 120, 240, 600].into_iter().rfind(|&inches| frame.span(inches * INCH) <= 220.0).unwrap_or(6);
    let length = frame.span(inches * INCH);
    let start = dot(frame.width - Frame::MARGIN - 50.0 - length, frame.far.y + Frame::MARGIN + 26.0);
    let (mut black, mut outline) = (Layer::filled(SEPIA), Layer::stroked(SEPIA, 1.2));
    outline.bar(start + dot(length / 2.0, 0.0), dot(length / 2.0, 0.0), 4.0);
    [1.0, 5.0]
        .into_iter()
        .for_each(|eighths| black.bar(start + dot(length * eighths / 8.0, 0.0), dot(length / 8.0, 0.0), 4.0));
    labels.fix(
        Label::new(
            if grid.is_board() { count(inches / 6, grid.noun()) } else { format!("{inches} inches") },
            Face::Italic,
            18.0,
            SEPIA,
        )
        .at(start + dot(length / 2.0, 22.0)),
    );
    let north = dot(frame.width - Frame::MARGIN - 10.0, start.y + 8.0);
    black.shape([dot(0.0, 0.0), dot(9.0, 38.0), dot(0.0, 29.0)].map(|corner| north + corner));
    outline.shape([dot(0.0, 0.0), dot(-9.0, 38.0), dot(0.0, 29.0)].map(|corner| north + corner));
    labels.fix(Label::new("N", Face::Roman, 18.0, SEPIA).at(north - dot(0.0, 12.0)));
    [black, outline]
}

fn key(frame: &Frame, view: &View, labels: &mut Labels) -> Vec<Layer> {
    let top = frame.far.y + Frame::MARGIN + 22.0;
    // Writes a word after a symbol that is `width` wide, and moves the pen on.
    let caption = |labels: &mut Labels, pen: &mut Dot, width: f64, word: &str| {
        let label = Label::new(word, Face::Italic, 17.0, SEPIA).from(*pen + dot(width + 6.0, 0.0));
        pen.x += width + label.width + 24.0;
        labels.fix(label);
    };
    // Only a key that shows allies is in the reader's own colours. Any other is the same for all, who then share one picture.
    let own_rank = view.side().filter(|_| has_allies(view)).map(|side| view.settings.rank(side));
    let mut pens = [Whose::Plain, Whose::Allied].map(|whose| Pens::new(own_rank.unwrap_or(0), whose, 15.0));
    let mut pen = dot(Frame::MARGIN, top);
    for (rank, side) in view.settings.sides.iter().enumerate() {
        let label = badge(rank, Whose::Plain, side.name.chars().take(16).collect(), 19.0).from(pen);
        pen.x += label.width + 14.0;
        labels.fix(label);
    }
    let base_at = |pen: Dot, depth: f64| {
        [dot(0.0, -depth), dot(22.0, -depth), dot(22.0, depth), dot(0.0, depth)].map(|corner| pen + corner)
    };
    let wound = view.pieces().next().map(|piece| piece.spec.base.wound).unwrap_or_default();
    let key = view.wording.map_key();
    let extra = if key.has_leaders { (Kind::Leader, false, "leader") } else { (Kind::Infantry, true, "prone") };
    for (kind, is_prone, word) in
        [(Kind::Infantry, false, "foot"), (Kind::Cavalry, false, "horse"), (Kind::Artillery, false, "guns"), extra]
    {
        let depth = if kind == Kind::Infantry { 7.0 } else { 13.0 };
        let corners = base_at(pen, depth);
        pens[0].base(corners, kind, is_prone);
        pens[0].front(corners[0], corners[1], 7.0);
        caption(labels, &mut pen, 22.0, word);
    }
    pen = dot(Frame::MARGIN, top + 42.0);
    let mut arrows = [Arrows::for_moves(0), Arrows::for_fire()];
    for (arrow, word) in arrows.iter_mut().zip(["move", "fire"]) {
        arrow.add(vec![pen, pen + dot(36.0, 0.0)]);
        caption(labels, &mut pen, 36.0, word);
    }
    let mut swords = Swords::new();
    swords.add(pen + dot(12.0, 0.0), 12.0);
    caption(labels, &mut pen, 24.0, "melee");
    if key.has_stragglers {
        pens[0].men(pen + dot(12.0, 0.0), 4, false);
        caption(labels, &mut pen, 26.0, "stragglers");
    }
    let (mut pole, mut flag) = (Layer::stroked(SEPIA, 2.0), ground::flag_style(None));
    ground::flag(&mut pole, &mut flag, pen + dot(0.0, 16.0));
    caption(labels, &mut pen, 20.0, "objective (points)");
    caption(labels, &mut pen, -6.0, &format!("−2 {}s this turn, † gone", wound.noun()));

    pen = dot(Frame::MARGIN, top + 82.0);
    if view.settings.lining().is_some() {
        pens[0].cover(base_at(pen + dot(4.0, 0.0), 7.0));
        pens[0].base(base_at(pen + dot(4.0, 0.0), 7.0), Kind::Infantry, false);
        caption(labels, &mut pen, 30.0, "in cover");
    }
    if key.has_open_order {
        let [left, right] = [0.0, 38.0].map(|across| base_at(pen + dot(across, 0.0), 7.0));
        pens[0].tie([left[0], right[1], right[2], left[3]]);
        [left, right].into_iter().for_each(|base| pens[0].base(base, Kind::Infantry, false));
        caption(labels, &mut pen, 62.0, "one unit in open order");
    }
    if let Some(rank) = own_rank {
        let label = badge(rank, Whose::Own, "yours".to_owned(), 19.0).from(pen);
        pen.x += label.width + 24.0;
        labels.fix(label);
        pens[1].base(base_at(pen, 7.0), Kind::Infantry, false);
        caption(labels, &mut pen, 22.0, "your allies");
    }

    let drawn = pens.into_iter().flat_map(Pens::layers).chain(arrows.into_iter().flat_map(Arrows::layers));
    drawn.chain(swords.layers()).chain([pole, flag]).collect()
}
