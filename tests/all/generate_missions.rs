//! Random missions, group orders, times and limits. The benchmark uses this file too.

use std::fmt::Write;

use galloper::geometry::Point;
use galloper::model::Piece;
use galloper::orders::Allegiance;
use galloper::scenario::{Kind, Shape};
use galloper::view::View;
use rand::prelude::*;
use rand::rngs::StdRng;

/// The units and places that one commander's orders can name.
struct Names<'a> {
    view: &'a View,
    own: Vec<&'a Piece>,
    enemies: Vec<&'a Piece>,
}

/// A mission for every unit. About half go to bodies of two to four units.
pub fn missions(rng: &mut StdRng, view: &View) -> String {
    let mut pieces: Vec<&Piece> = view.pieces().filter(|piece| piece.is_on_table()).collect();
    pieces.sort_by_key(|piece| (piece.spec.start.at, piece.id()));
    let (own, mut enemies): (Vec<_>, Vec<_>) = pieces
        .into_iter()
        .partition(|piece| view.allegiance_of(piece) == Allegiance::Mine);
    enemies.retain(|enemy| enemy.kind() != Kind::Leader);
    let names = Names { view, own, enemies };
    let mut text = String::new();
    let mut rest = names.own.as_slice();
    while let Some(&first) = rest.first() {
        let size = if rng.random_ratio(1, 4) {
            rng.random_range(2..=4)
        } else {
            1
        };
        let (units, later) = rest.split_at(size.min(rest.len()));
        rest = later;
        let ids: Vec<String> = units.iter().map(|unit| unit.id().to_string()).collect();
        let mission = if units.len() > 1 {
            names.for_body(rng, first)
        } else {
            names.for_unit(rng, first)
        };
        let time = names.time(rng, first);
        let limit = names.limit(rng, first);
        writeln!(text, "{}: {mission}{time}{limit}", ids.join(", ")).unwrap();
    }
    text
}

impl Names<'_> {
    /// The nearest of a few of the candidates.
    fn near<'a>(rng: &mut StdRng, piece: &Piece, candidates: &[&'a Piece]) -> Option<&'a Piece> {
        let few = candidates
            .sample(rng, 4 + candidates.len() / 4)
            .filter(|other| other.id() != piece.id());
        few.min_by_key(|other| other.pose.at.distance(piece.pose.at))
            .copied()
    }

    fn place(&self, rng: &mut StdRng, piece: &Piece) -> String {
        let field = &self.view.field;
        let wanted = piece
            .pose
            .offset(rng.random_range(-1200..1200), rng.random_range(-600..2400));
        let is_near = |at: Point| at.distance(wanted) < 900;
        let feature = field
            .terrain
            .iter()
            .find(|feature| feature.name.is_some() && is_near(feature.centre()));
        match feature {
            Some(feature) => feature.title(),
            None => field
                .grid
                .nearest_cell(field.grid.bounds().clamp(wanted))
                .to_string(),
        }
    }

    fn for_body(&self, rng: &mut StdRng, first: &Piece) -> String {
        let place = self.place(rng, first);
        let verb = ["move to", "move to", "defend"].choose(rng).unwrap();
        let shape = ["", "", " in two lines"].choose(rng).unwrap();
        format!("{verb} {place}{shape}")
    }

    fn for_unit(&self, rng: &mut StdRng, piece: &Piece) -> String {
        let place = self.place(rng, piece);
        let enemy = Self::near(rng, piece, &self.enemies)
            .map_or(place.clone(), |enemy| enemy.id().to_string());
        let Some(friend) = Self::near(rng, piece, &self.own).map(Piece::id) else {
            return format!("defend {place}");
        };
        let choices = match piece.kind() {
            Kind::Leader => vec![format!("support {friend}")],
            Kind::Artillery => vec![
                format!("bombard {place}"),
                format!("attack {enemy}"),
                format!("support {friend}"),
            ],
            Kind::Infantry | Kind::Cavalry => vec![
                format!("attack {place}"),
                format!("attack {enemy}"),
                format!("attack {enemy}"),
                format!("attack {enemy} in flank"),
                format!("attack {place} from the east together with {friend}"),
                format!("defend {place}"),
                format!("defend {place}"),
                format!("support {friend}"),
                format!("form on the left of {friend}"),
                format!("keep level with {friend}"),
                format!("screen {friend}"),
                "cover the right flank".to_owned(),
                format!("scout toward {place}"),
                format!("take cover, then defend {place}"),
                format!("fall back out of rifle range, then defend {place}"),
                format!("relieve {friend}"),
                format!("pursue, then attack {place}"),
            ],
        };
        choices.choose(rng).unwrap().clone()
    }

    fn time(&self, rng: &mut StdRng, piece: &Piece) -> String {
        let place = self.place(rng, piece);
        let ending = match (
            rng.random_range(0..12),
            Self::near(rng, piece, &self.enemies),
        ) {
            (0, _) => "for two turns".to_owned(),
            (1, _) => format!("until turn {}", self.view.track.turn + 3),
            (2, Some(enemy)) => format!("until {} breaks or enemy within 2", enemy.id()),
            (3, Some(enemy)) => format!("until {} has lost 2", enemy.id()),
            _ => return String::new(),
        };
        format!(" {ending}, then defend {place}")
    }

    fn limit(&self, rng: &mut StdRng, piece: &Piece) -> String {
        let field = &self.view.field;
        let mut areas = field
            .terrain
            .iter()
            .filter(|feature| matches!(feature.shape, Shape::Outline(_)));
        let gap = if field.grid.is_board() { 3 } else { 10 };
        let limit = match rng.random_range(0..12) {
            0 => format!("do not cross the {}", field.terrain[0].kind.name()),
            1 => format!("keep {gap} from enemy infantry"),
            2 => "do not charge".to_owned(),
            3 if piece.kind() == Kind::Infantry => format!("hold fire until {}", gap - 1),
            _ => match areas.find(|area| area.nearest(piece.pose.at) == piece.pose.at) {
                Some(area) if rng.random() => format!("do not leave {}", area.title()),
                _ => return String::new(),
            },
        };
        format!(", but {limit}")
    }
}
