//! Puts each kind of map together from its parts, and writes it as SVG.

use std::collections::BTreeMap;

use super::document::MapDocument;
use super::groups;
use super::label_placer::LabelPlacer;
use super::layer::Layer;
use super::viewport::{MapKind, Viewport};
use super::{
    close_up, flags, grid_lines, handles, key, located_events, margins, melees, moves, patches,
    place_names, terrain, troops, unit_labels,
};
use crate::error::Result;
use crate::geometry::{Grid, Point};
use crate::report::rendered;
use crate::view::{Advice, Forecast, View};

/// The table, with what happened in the latest turn.
pub fn svg(view: &View) -> Result<String> {
    let viewport = Viewport::titled(&view.field.grid);
    rendered(&draw_on_terrain(view, viewport, MapSubject::LatestTurn))
}

/// The same for the thick of the fighting, if there was any.
pub fn close_up_svg(view: &View) -> Result<Option<String>> {
    let Some(window) = close_up::window(view) else {
        return Ok(None);
    };
    let mut map = draw_on_terrain(view, Viewport::close_up(window), MapSubject::LatestTurn);
    // Troops and arrows run out of the window too, so the margins go over them.
    map.troops.append(&mut map.margins);
    rendered(&map).map(Some)
}

/// The table, with the moves that are planned.
pub fn plan_svg(view: &View, forecasts: &[Forecast]) -> Result<String> {
    let viewport = Viewport::plain(&view.field.grid);
    rendered(&draw_on_terrain(
        view,
        viewport,
        MapSubject::Plans(forecasts),
    ))
}

/// The table, with a blot on each cell whose area goes with the losses there.
pub fn heat_svg(view: &View, fallen: &BTreeMap<Point, u32>) -> Result<String> {
    const LARGEST_RADIUS_IN_CELLS: f64 = 0.62;
    let viewport = Viewport::plain(&view.field.grid);
    let largest_radius = viewport.pixels(Grid::CELL) * LARGEST_RADIUS_IN_CELLS;
    let most = fallen.values().copied().max().unwrap_or(1);
    let mut blots = Layer::filled("#c0300070").edged("#802000", 1.0);
    for (&at, &losses) in fallen {
        let share = f64::from(losses) / f64::from(most);
        blots.disc(viewport.at(at), largest_radius * share.sqrt());
    }
    let mut map = draw_on_terrain(view, viewport, MapSubject::LatestTurn);
    map.troops.insert(0, blots);
    rendered(&map)
}

/// The bare table, for any number of `overlay`s to lie on.
pub fn ground(view: &View) -> Result<String> {
    let viewport = Viewport::plain(&view.field.grid);
    let mut map = draw_on_terrain(view, viewport, MapSubject::LatestTurn);
    map.troops.clear();
    map.labels.clear();
    rendered(&map)
}

/// The troops and the lettering, with nothing behind them: with what happened, or with what is
/// planned.
pub fn overlay(view: &View, plans: Option<&[Forecast]>) -> Result<String> {
    let subject = plans.map_or(MapSubject::LatestTurn, MapSubject::Plans);
    let mut map = draw(view, Viewport::plain(&view.field.grid), subject);
    map.ground.clear();
    map.margins.clear();
    rendered(&map)
}

/// The three pictures that a web page stacks to make a map that can be touched.
pub struct Layers {
    pub ground: String,
    pub troops: String,
    pub handles: String,
}

impl Layers {
    pub fn of(view: &View, advice: &Advice) -> Result<Self> {
        Ok(Self {
            ground: ground(view)?,
            troops: overlay(view, None)?,
            handles: handles::svg(view, advice)?,
        })
    }
}

/// What a map shows besides where everything stands.
#[derive(Clone, Copy)]
enum MapSubject<'a> {
    LatestTurn,
    Plans(&'a [Forecast]),
}

fn draw_on_terrain<'a>(view: &'a View, viewport: Viewport, subject: MapSubject) -> MapDocument<'a> {
    let mut map = draw(view, viewport, subject);
    map.ground
        .splice(0..0, terrain::layers(&viewport, &view.field));
    map
}

/// Everything but the terrain. Order matters twice over: later layers cover earlier ones, and
/// earlier labels get the better places.
fn draw<'a>(view: &'a View, viewport: Viewport, subject: MapSubject) -> MapDocument<'a> {
    let mut placer = LabelPlacer::new(&viewport);
    let grid = grid_lines::draw(&viewport, &view.field.grid, &mut placer);
    let mut margins = margins::border(&viewport);
    if viewport.kind == MapKind::Titled {
        margins::title(&viewport, view, &mut placer);
        margins.extend(margins::scale_and_north(
            &viewport,
            &view.field.grid,
            &mut placer,
        ));
        margins.extend(key::draw(&viewport, view, &mut placer));
    }
    let chains = groups::chains(view);
    let mut troops = Vec::from(groups::bands(&viewport, &chains));
    troops.extend(draw_troops(&viewport, view, subject, &mut placer));

    let shown_events = match subject {
        MapSubject::LatestTurn => &view.events[..],
        MapSubject::Plans(_) => &[],
    };
    place_names::name_objectives(&viewport, &view.field, &mut placer);
    unit_labels::place(&viewport, view, shown_events, &mut placer);
    if let MapSubject::Plans(plans) = subject {
        groups::name_posts(&viewport, view, plans, &mut placer);
    }
    place_names::name_terrain(&viewport, &view.field, &mut placer);
    groups::name_groups(&viewport, view, &chains, &mut placer);
    let cell_names = grid_lines::cell_names(&viewport, &view.field, &placer);

    let (pointers, labels) = placer.finish();
    troops.push(pointers);
    let title = &view.settings.title;
    MapDocument {
        title,
        viewport,
        ground: vec![grid],
        margins,
        cell_names,
        troops,
        labels,
    }
}

fn draw_troops(
    viewport: &Viewport,
    view: &View,
    subject: MapSubject,
    placer: &mut LabelPlacer,
) -> Vec<Layer> {
    let events = match subject {
        MapSubject::LatestTurn => located_events::of_turn(view),
        MapSubject::Plans(_) => Vec::new(),
    };
    let mut layers = troops::deployment_zones(viewport, view);
    layers.extend(match subject {
        MapSubject::LatestTurn => moves::of_turn(viewport, view, &events),
        MapSubject::Plans(plans) => [
            groups::posts(viewport, view, plans),
            moves::planned(viewport, view, plans),
        ]
        .concat(),
    });
    layers.extend(troops::layers(viewport, view, placer));
    layers.extend(flags::on_objectives(viewport, view, placer));
    if matches!(subject, MapSubject::LatestTurn) {
        layers.extend(patches::layers(viewport, view));
    }
    layers.extend(melees::layers(viewport, view, &events, placer));
    layers
}
