//! Shows which units make a group, and where a body is to stand when it has marched.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::colours::{INKS, PAPER};
use super::label::{Label, LabelBackground};
use super::label_placer::LabelPlacer;
use super::layer::Layer;
use super::page_point::PagePoint;
use super::typeface::Typeface;
use super::viewport::Viewport;
use crate::geometry::{Block, INCH, Length, Point, Segment};
use crate::id::UnitId;
use crate::model::Piece;
use crate::orders::Body;
use crate::scenario::{PerSide, SideIndex};
use crate::view::{Forecast, View};

const BAND_TINTS: PerSide<&str> = ["#1f3f7a26", "#a8282026"];
const BAND_WIDTH: Length = 5 * INCH / 2;
/// Units that are farther apart than this are not joined.
const LONGEST_LINK: Length = 17 * INCH;
/// In a battle of more units than this, there is no room for the names of groups.
const MOST_UNITS_NAMED: usize = 60;
const NAME_SIZE: f64 = 15.0;

/// A group as it is drawn: lines that join its units, by the shortest way.
pub struct Chain {
    name: String,
    side: SideIndex,
    links: Vec<Segment>,
}

/// Each unit is shown in one group: any that its commander made, and otherwise its smallest.
pub fn chains(view: &View) -> Vec<Chain> {
    let pieces: HashMap<UnitId, &Piece> = view
        .pieces()
        .filter(|piece| piece.stands())
        .map(|piece| (piece.id(), piece))
        .collect();
    let mut groups = view.groups();
    groups.sort_by_key(|group| (group.id.is_some(), group.units.len()));
    let mut shown = HashSet::new();
    let mut chains = Vec::new();
    for group in groups {
        let members: Vec<&Piece> = group
            .units
            .iter()
            .filter(|id| !shown.contains(*id))
            .filter_map(|id| pieces.get(id).copied())
            .collect();
        let links = shortest_links(members.iter().map(|piece| piece.block().centre()).collect());
        if let Some(first) = members.first()
            && !links.is_empty()
        {
            chains.push(Chain {
                name: group.name,
                side: view.settings.index_of(first.side()),
                links,
            });
            shown.extend(members.iter().map(|piece| piece.id()));
        }
    }
    chains
}

/// Joins each point in turn to the nearest that is joined already.
fn shortest_links(mut points: Vec<Point>) -> Vec<Segment> {
    let Some(first) = points.pop() else {
        return Vec::new();
    };
    let mut unjoined: Vec<Segment> = points
        .into_iter()
        .map(|point| Segment::new(first, point))
        .collect();
    let mut links = Vec::new();
    while let Some(position) =
        (0..unjoined.len()).min_by_key(|&position| unjoined[position].length())
    {
        let link = unjoined.swap_remove(position);
        for other in &mut unjoined {
            if link.to.distance(other.to) < other.length() {
                other.from = link.to;
            }
        }
        links.push(link);
    }
    links.retain(|link| link.length() <= LONGEST_LINK);
    links
}

/// A pale band under each group.
pub fn bands(viewport: &Viewport, chains: &[Chain]) -> PerSide<Layer> {
    let mut layers =
        BAND_TINTS.map(|tint| Layer::stroked(tint, viewport.pixels(BAND_WIDTH)).round());
    for chain in chains {
        for link in &chain.links {
            layers[chain.side].line([viewport.at(link.from), viewport.at(link.to)]);
        }
    }
    layers
}

pub fn name_groups(viewport: &Viewport, view: &View, chains: &[Chain], placer: &mut LabelPlacer) {
    if view.units.len() > MOST_UNITS_NAMED {
        return;
    }
    let half_band = viewport.pixels(BAND_WIDTH) / 2.0;
    for chain in chains {
        let rear = PagePoint::heading(view.settings.sides[chain.side].edge.forward().reversed());
        // The longest link has the most room beside it.
        let mut links = chain.links.clone();
        links.sort_by_key(|link| -link.length());
        for link in links
            .into_iter()
            .filter(|link| viewport.shows(link.middle()))
        {
            let centre = viewport.at(link.middle());
            if placer.place_beside(italics(chain.name.clone(), chain.side), rear, |direction| {
                centre + direction * half_band
            }) {
                break;
            }
        }
    }
}

fn italics(text: String, side: SideIndex) -> Label {
    let background = LabelBackground {
        fill: PAPER,
        edge: None,
        corner_radius: 4.0,
    };
    Label::new(text, Typeface::Italic, NAME_SIZE, INKS[side]).on(background)
}

/// The posts that units will not reach this turn.
fn distant_posts(plans: &[Forecast]) -> impl Iterator<Item = (&Forecast, Block)> {
    let posts = plans.iter().filter_map(|plan| Some((plan, plan.post?)));
    posts.filter(|(plan, post)| post.pose.at.distance(plan.after.pose.at) > INCH)
}

/// An outline where each unit is to stand, and a line along the front of each body.
pub fn posts(viewport: &Viewport, view: &View, plans: &[Forecast]) -> Vec<Layer> {
    let Some(side) = view.side().map(|side| view.settings.index_of(side)) else {
        return Vec::new();
    };
    let mut outlines = Layer::filled("#ffffff99")
        .edged(INKS[side], 1.6)
        .dashed(4.0, 2.0);
    for (_, post) in distant_posts(plans) {
        outlines.polygon(viewport.corners(&post));
    }
    let mut bodies: BTreeMap<&Body, Vec<Block>> = BTreeMap::new();
    for plan in plans {
        if let (Some(body), Some(post)) = (&plan.orders_after.orders.plain.body, plan.post) {
            bodies.entry(body).or_default().push(post);
        }
    }
    let mut fronts = Layer::stroked(INKS[side], 2.4);
    for posts in bodies.values().filter(|posts| posts.len() > 1) {
        fronts.line(viewport.along(&front_of(posts)));
    }
    vec![outlines, fronts]
}

/// The two ends of a line along the foremost of the posts.
fn front_of(posts: &[Block]) -> [Point; 2] {
    let frame = posts[0].pose;
    let corners = posts
        .iter()
        .flat_map(|post| post.corners)
        .map(|corner| frame.relative(corner));
    let ahead = corners.clone().map(|(_, ahead)| ahead).max().unwrap_or(0);
    let rights = corners.map(|(right, _)| right);
    [rights.clone().min(), rights.max()].map(|right| frame.offset(right.unwrap_or(0), ahead))
}

pub fn name_posts(viewport: &Viewport, view: &View, plans: &[Forecast], placer: &mut LabelPlacer) {
    if view.units.len() > MOST_UNITS_NAMED {
        return;
    }
    for (plan, post) in distant_posts(plans) {
        let label = italics(
            plan.after.id().to_string(),
            view.settings.index_of(plan.after.side()),
        );
        let centre = viewport.at(post.centre());
        let reach = viewport.pixels(post.depth) / 2.0 + 2.0;
        placer.place_beside(label, PagePoint::heading(post.pose.facing), |direction| {
            centre + direction * reach
        });
    }
}
