//! Judges conditions from what a unit's side can see, and decides which of the unit's `if` orders
//! is true just before it moves (R3).

use super::battle::Battle;
use super::contract::{Half, Rules};
use super::movement::locate;
use super::play::Play;
use super::spatial_index::SpatialIndex;
use super::terrain::aspect;
use super::unit::Unit;
use crate::geometry::{Block, Facing, INCH, Length, Point, Segment};
use crate::id::{SideId, UnitId};
use crate::model::{Aspect, Event, Piece};
use crate::orders::{Condition, Direction, Group, Losses, Place, Sign, Target, Test};
use crate::scenario::{Feature, Formation, Kind, Shape};

/// How near a unit must be to be "at" a point or a line.
const AT_DISTANCE: Length = 3 * INCH;
/// How near an enemy must be to count as on a flank, or as charging this unit, unless the order
/// gives a distance.
const THREAT_DISTANCE: Length = 16 * INCH;
/// A charge is at this unit if the unit is within so many degrees of the charger's facing.
const CHARGE_ARC: i64 = 30;

/// Has each of `units` take its first `if` order that is true, or else its plain order.
pub fn choose_orders(play: &mut Play, rules: &dyn Rules, units: &[usize], half: Half) {
    let battle = &play.battle;
    // Built only if some unit has an `if` order.
    let mut index = None;
    let mut events = Vec::new();
    for &unit in units {
        if battle.units[unit].command.orders.counters.is_empty() {
            continue;
        }
        let index = index.get_or_insert_with(|| SpatialIndex::of(battle));
        let evaluator = ConditionEvaluator {
            battle,
            index,
            rules,
            unit,
            half,
        };
        events.extend(evaluator.change_of_order());
    }
    play.emit_all(events);
}

/// Evaluates the conditions of one unit's orders.
pub struct ConditionEvaluator<'a> {
    pub battle: &'a Battle,
    pub index: &'a SpatialIndex,
    pub rules: &'a dyn Rules,
    pub unit: usize,
    pub half: Half,
}

impl ConditionEvaluator<'_> {
    /// `None` if the unit carries on with the order that it is following.
    fn change_of_order(&self) -> Option<Event> {
        let unit = &self.battle.units[self.unit];
        let counters = &unit.command.orders.counters;
        let chosen = counters
            .iter()
            .position(|counter| self.is_true(&counter.when));
        let current = unit.command.counter.map(|(number, _)| number);
        // One that is still true carries on where it left off, and starts again when finished.
        let starts_again = chosen.is_some() && unit.command.steps_in_force().is_empty();
        if chosen == current && !starts_again {
            return None;
        }
        let counter = chosen.map(|number| (number, counters[number].clone()));
        Some(Event::Countered {
            unit: unit.id(),
            counter,
        })
    }

    /// A condition is alternatives joined by "or", and each of those is tests joined by "and".
    pub fn is_true(&self, condition: &Condition) -> bool {
        condition
            .iter()
            .any(|tests| tests.iter().all(|test| self.holds(test)))
    }

    fn holds(&self, test: &Test) -> bool {
        let unit = &self.battle.units[self.unit];
        match test {
            Test::Seen(who, signs) => self.is_seen(*who, signs),
            Test::NotSeen(who, signs) => !self.is_seen(*who, signs),
            Test::UnderFire => unit.last.fired_on || unit.now.fired_on,
            Test::Lost(losses) => have_lost(&[&unit.piece], *losses),
            Test::Group(group, signs) => signs
                .iter()
                .all(|sign| self.group_shows(group, sign, reach_in(signs))),
            Test::Ours(kind, signs) => self.is_any_friend_showing(*kind, signs),
            Test::Turn(turn) => self.battle.track.turn_in_hand() >= *turn,
            Test::Taken(objective) => self.holder_of(*objective) == Some(unit.side()),
            Test::Fallen(objective) => self
                .holder_of(*objective)
                .is_some_and(|side| side != unit.side()),
            Test::Not(test) => !self.holds(test),
        }
    }

    fn holder_of(&self, objective: usize) -> Option<SideId> {
        self.battle
            .holder_known_to(self.battle.units[self.unit].side(), objective)
    }

    /// Whether some unit that `who` means is in sight, and shows all of `signs`.
    fn is_seen(&self, who: Target, signs: &[Sign]) -> bool {
        let shows_all = |other: usize| self.shows_all(other, signs);
        let kind = match who {
            Target::Unit(id) => return self.known(id).is_some_and(shows_all),
            Target::Enemy(kind) => kind,
        };
        // Those that have broken may have left the table.
        if signs.iter().any(is_about_fate) {
            let is_enemy = |other: usize| {
                !self.index.are_friends(self.unit, other) && self.index.knows(self.unit, other)
            };
            return (0..self.battle.units.len())
                .any(|other| is_enemy(other) && self.is_of_kind(other, kind) && shows_all(other));
        }
        let area = match stated_reach(signs) {
            Some(reach) => self.index.blocks[self.unit].bounds.grown(reach),
            None => self.battle.field.grid.bounds(),
        };
        let enemies = self.index.known_enemies_near(self.unit, area);
        enemies.into_iter().any(|enemy| {
            self.battle.units[enemy].stands() && self.is_of_kind(enemy, kind) && shows_all(enemy)
        })
    }

    fn is_any_friend_showing(&self, kind: Option<Kind>, signs: &[Sign]) -> bool {
        let is_friend =
            |other: usize| other != self.unit && self.index.are_friends(self.unit, other);
        (0..self.battle.units.len()).any(|other| {
            is_friend(other) && self.is_of_kind(other, kind) && self.shows_all(other, signs)
        })
    }

    /// A group's losses are added up, and it breaks when half its units have. It is somewhere as
    /// soon as any of its units is, but arrives, crosses or leaves only when all that stand have.
    fn group_shows(&self, group: &Group, sign: &Sign, reach: Length) -> bool {
        let known = group.units.iter().filter_map(|&id| self.known(id));
        let mut members: Vec<usize> = known
            .filter(|&member| self.is_of_kind(member, None))
            .collect();
        let shows = |member: &usize| self.shows(*member, sign, reach);
        match sign {
            Sign::Lost(losses) => {
                let pieces: Vec<&Piece> = members
                    .iter()
                    .map(|&member| &self.battle.units[member].piece)
                    .collect();
                !pieces.is_empty() && have_lost(&pieces, *losses)
            }
            Sign::Broken => {
                !members.is_empty()
                    && 2 * members.iter().filter(|member| shows(member)).count() >= members.len()
            }
            Sign::Silenced | Sign::Limbered => {
                members.retain(|&member| self.is_of_kind(member, Some(Kind::Artillery)));
                !members.is_empty() && members.iter().all(shows)
            }
            Sign::Arrived | Sign::Across(..) | Sign::Away(_) | Sign::Beyond(..) => {
                members.retain(|&member| !self.battle.units[member].piece.is_broken());
                !members.is_empty() && members.iter().all(shows)
            }
            _ => members.iter().any(shows),
        }
    }

    /// The number of a unit, if this one's side knows how it stands.
    fn known(&self, id: UnitId) -> Option<usize> {
        self.battle
            .find(id)
            .filter(|&other| self.index.knows(self.unit, other))
    }

    /// With no kind, it is any troops but a leader.
    fn is_of_kind(&self, other: usize, kind: Option<Kind>) -> bool {
        let own_kind = self.battle.units[other].kind();
        kind.map_or(own_kind != Kind::Leader, |kind| own_kind == kind)
    }

    fn shows_all(&self, other: usize, signs: &[Sign]) -> bool {
        signs
            .iter()
            .all(|sign| self.shows(other, sign, reach_in(signs)))
    }

    fn shows(&self, number: usize, sign: &Sign, reach: Length) -> bool {
        let grid = &self.battle.field.grid;
        let other = &self.battle.units[number];
        let ours = &self.index.blocks[self.unit];
        let theirs = &self.index.blocks[number];
        if !other.piece.is_on_table() && !is_about_fate(sign) {
            return false;
        }
        match sign {
            Sign::Within(reach) => grid.is_within(*reach, ours, theirs),
            Sign::InRange => {
                let piece = &self.battle.units[self.unit].piece;
                self.rules.band(piece, grid.gap(ours, theirs)).is_some()
            }
            Sign::Charging => self.is_seen_charging(other),
            Sign::ChargingUs => {
                self.is_seen_charging(other)
                    && grid.is_within(reach, ours, theirs)
                    && ours.nearest_in_arc(other.piece.pose, CHARGE_ARC).is_some()
            }
            Sign::OnFlank => {
                grid.is_within(reach, ours, theirs)
                    && aspect(grid, &other.piece, other.piece.pose, ours) != Aspect::Front
            }
            Sign::At(place, reach) => self.is_at(theirs, place, *reach),
            Sign::Away(place) => !self.is_at(theirs, place, None),
            // Another commander's orders are not known.
            Sign::Arrived => {
                other.piece.spec.commander != self.battle.units[self.unit].piece.spec.commander
                    || other.command.has_arrived()
            }
            Sign::Across(feature, from) => {
                self.is_across(*feature, Segment::new(*from, theirs.pose.at))
            }
            Sign::Beyond(way, place) => self.is_beyond(theirs.centre(), *way, place),
            Sign::Broken => other.piece.is_broken(),
            Sign::Silenced => {
                other.piece.is_broken() || other.piece.formation == Formation::Limbered
            }
            Sign::Limbered => other.piece.formation == Formation::Limbered,
            Sign::Lost(losses) => have_lost(&[&other.piece], *losses),
        }
    }

    /// Whether the two ends of `line` are on opposite sides of the feature.
    fn is_across(&self, feature: usize, line: Segment) -> bool {
        let shape = self
            .battle
            .field
            .terrain
            .get(feature)
            .map(|feature| &feature.shape);
        let Some(Shape::Path(path)) = shape else {
            return false;
        };
        let side = path.side_of(line.to);
        side != 0 && path.side_of(line.from) != side
    }

    fn is_beyond(&self, at: Point, way: Facing, place: &Place) -> bool {
        let edge = Place::Beside(
            Box::new(Direction::Compass(way)),
            Some(0),
            Box::new(place.clone()),
        );
        let edge = locate(self.battle, self.index, self.unit, at, &edge);
        edge.is_some_and(|edge| (at - edge).dot(way.step(INCH)) > 0)
    }

    /// Whether its latest move was seen to be a charge.
    fn is_seen_charging(&self, other: &Unit) -> bool {
        let has_moved_this_turn = self.half == Half::Second && !other.now.moves_second;
        if has_moved_this_turn {
            other.now.is_seen_charging
        } else {
            other.last.is_seen_charging
        }
    }

    pub fn is_at(&self, block: &Block, place: &Place, reach: Option<Length>) -> bool {
        let field = &self.battle.field;
        let grid = &field.grid;
        match place {
            Place::Cell(cell) if reach.is_none() => {
                sample_points(block).any(|point| grid.cell(point) == *cell)
            }
            Place::Feature(number) => {
                let feature = field.terrain.get(*number);
                feature.is_some_and(|feature| self.is_at_feature(block, feature, reach))
            }
            Place::Troops(_) | Place::Group(_) => {
                let reach = reach.unwrap_or(grid.length_or_one_cell(AT_DISTANCE));
                let troops = self.index.troops_at(self.battle, self.unit, place);
                troops.is_some_and(|other| grid.is_within(reach, block, &self.index.blocks[other]))
            }
            _ => {
                let reach = reach.unwrap_or(AT_DISTANCE);
                let point = locate(self.battle, self.index, self.unit, block.pose.at, place);
                point.is_some_and(|point| grid.gap_to(block, point) <= reach)
            }
        }
    }

    /// Unless the order gives a distance, a unit must be in an area, but only near a line.
    fn is_at_feature(&self, block: &Block, feature: &Feature, reach: Option<Length>) -> bool {
        let is_area = matches!(feature.shape, Shape::Outline(_));
        let reach = reach.unwrap_or(if is_area { 0 } else { AT_DISTANCE });
        let grid = &self.battle.field.grid;
        sample_points(block).any(|point| grid.gap_to(block, feature.nearest(point)) <= reach)
    }
}

/// The points of a unit that are tried against a place.
fn sample_points(block: &Block) -> impl Iterator<Item = Point> {
    block
        .corners
        .into_iter()
        .chain([block.pose.at, block.centre()])
}

/// Whether a unit can show the sign after it has left the table.
fn is_about_fate(sign: &Sign) -> bool {
    matches!(sign, Sign::Broken | Sign::Silenced | Sign::Lost(_))
}

fn stated_reach(signs: &[Sign]) -> Option<Length> {
    signs.iter().find_map(|sign| match sign {
        Sign::Within(reach) => Some(*reach),
        _ => None,
    })
}

fn reach_in(signs: &[Sign]) -> Length {
    stated_reach(signs).unwrap_or(THREAT_DISTANCE)
}

/// Whether these units have lost so much between them.
fn have_lost(pieces: &[&Piece], losses: Losses) -> bool {
    let total = |amount: fn(&Piece) -> u32| -> u64 {
        pieces.iter().map(|piece| u64::from(amount(piece))).sum()
    };
    let lost = total(|piece| piece.lost);
    match losses {
        Losses::Figures(figures) => lost >= figures.into(),
        Losses::Bases(bases) => {
            total(|piece| piece.spec.base.needed_for(piece.spec.figures) - piece.bases())
                >= bases.into()
        }
        Losses::Percent(percent) => {
            lost * 100 >= total(|piece| piece.spec.figures) * u64::from(percent)
        }
    }
}
