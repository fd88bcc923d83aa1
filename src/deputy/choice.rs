//! What one unit does this turn: the best of a few places to be, or a charge.

use super::aims::Aim;
use super::situation::{Exchange, Heeded, Situation};
use crate::geometry::{INCH, Length, Point, Segment};
use crate::model::Piece;
use crate::scenario::{Formation, Kind};
use crate::view::{Capabilities, Speed, Stance};

/// The least chance of winning at which a unit charges, when it has time and when it has none.
const GOOD_ODDS: [i64; 2] = [62, 45];
/// What a move must gain to be worth making, and what a friend at hand is worth, in thousandths of a unit.
const INERTIA: i64 = 15;
const SUPPORT: i64 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Deed {
    Stand,
    Rally,
    Move(Speed),
    Charge,
    /// A leader goes to the friend of that number.
    Join(usize),
}

#[derive(Clone, Copy)]
pub struct Choice {
    pub deed: Deed,
    pub to: Point,
    pub stance: Stance,
    /// The foe to fire at or charge.
    pub target: Option<usize>,
    /// The foe to face.
    pub danger: Option<usize>,
    pub purpose: Purpose,
}

#[derive(Clone, Copy)]
pub enum Purpose {
    Objective(Option<usize>),
    Fire,
    Shelter,
    Odds(i64),
    Nerve,
}

struct Chooser<'a> {
    situation: &'a Situation<'a>,
    friend: usize,
    piece: &'a Piece,
    arms: &'a Capabilities,
    aim: &'a Aim,
    heeded: Vec<Heeded>,
    /// The way to its aim, if it is not there.
    way: Vec<Point>,
}

pub fn choose(situation: &Situation, friend: usize, aim: &Aim) -> Choice {
    let (piece, arms) = (&situation.friends[friend].known.piece, &situation.friends[friend].arms);
    let is_there = situation.grid.gap_to(&piece.block(), aim.at) <= aim.leash || piece.kind() == Kind::Leader;
    let way = if is_there { Vec::new() } else { situation.survey.way(piece, aim.at) };
    let chooser = Chooser { situation, friend, piece, arms, aim, heeded: situation.heeded_by(friend), way };
    match piece.kind() {
        Kind::Leader => chooser.lead(),
        Kind::Artillery => chooser.lay_guns(),
        Kind::Infantry | Kind::Cavalry => chooser.charge().unwrap_or_else(|| chooser.manoeuvre()),
    }
}

impl Chooser<'_> {
    fn stance(&self, formation: Formation, prone: bool) -> Stance {
        Stance { formation, prone, is_covered: false }
    }

    fn exchange(&self, at: Point, stance: Stance) -> Exchange {
        self.situation.exchange(self.friend, &self.heeded, at, stance)
    }

    fn choice(&self, deed: Deed, to: Point, stance: Stance, exchange: Exchange, purpose: Purpose) -> Choice {
        let stands = |&foe: &usize| self.situation.foes[foe].piece.stands();
        let nearest = self.heeded.iter().map(|heeded| heeded.foe).find(stands);
        Choice { deed, to, stance, target: exchange.target, danger: exchange.target.or(nearest), purpose }
    }

    /// The point so far along the way to its aim.
    fn ahead(&self, mut length: Length) -> Point {
        let grid = &self.situation.grid;
        let mut at = self.piece.pose.at;
        for leg in Segment::legs(at, &self.way) {
            let leg_length = if grid.is_board() { grid.or_cell(0) } else { leg.length() };
            if length < leg_length {
                return if grid.is_board() { at } else { at.toward(leg.to, length) };
            }
            (at, length) = (leg.to, length - leg_length);
        }
        at
    }

    /// What being at `to` does for its aim.
    fn progress(&self, to: Point) -> i64 {
        let (from, stride) = (self.piece.pose.at, self.arms.brisk.1.max(1));
        let gained = match self.way.is_empty() {
            true => -2 * (to.distance(self.aim.at) - self.aim.leash.max(from.distance(self.aim.at))).max(0),
            false => from.distance(self.ahead(2 * stride)) - to.distance(self.ahead(2 * stride)),
        };
        self.aim.pull * gained.min(stride) / stride
    }

    /// Places that it could go straight to, about so far off.
    fn ring(&self, radius: Length) -> impl Iterator<Item = Point> {
        let (grid, from) = (self.situation.grid, self.piece.pose.at);
        let toward = self.heeded.first().map_or(self.aim.at, |heeded| self.situation.foes[heeded.foe].piece.pose.at);
        let first = self.piece.pose.facing.or_along(toward - from);
        let turns: &[i64] =
            if grid.is_board() { &[0, 45, -45, 90, -90, 135, -135, 180] } else { &[0, 50, -50, 100, -100, 180] };
        let points = turns.iter().map(move |&turn| grid.snap(from + first.turned(turn).step(radius)));
        points.filter(move |&to| to != from && self.situation.survey.can_reach(self.piece, to))
    }

    fn charge(&self) -> Option<Choice> {
        let (situation, reach, from) = (self.situation, self.arms.charge?, self.piece.pose.at);
        let standing = self.stance(self.piece.formation, self.piece.prone);
        let chance = |heeded: &Heeded| {
            let foe = &situation.foes[heeded.foe];
            let (there, range) = (foe.piece.pose.at, situation.range(from, heeded.foe));
            let can_be_caught = foe.piece.stands()
                || foe.piece.is_unmanned()
                || (self.piece.kind() == Kind::Cavalry && foe.piece.is_in_panic());
            // Horse that must wheel far can only trot up.
            let is_abreast =
                self.arms.wheel < 180 && foe.block.nearest_in_arc(self.piece.pose, self.arms.wheel).is_none();
            let reach = if is_abreast { reach / 3 } else { reach };
            if !foe.is_seen
                || !can_be_caught
                || range > reach
                || foe.chargers > 1
                || !situation.survey.can_reach(self.piece, situation.grid.snap(foe.block.nearest(from).midway(there)))
            {
                return None;
            }
            let is_needed = self.aim.pull > 300 && there.distance(self.aim.at) <= 2 * situation.survey.holding_reach();
            let is_off_post =
                self.way.is_empty() && self.aim.pull > 100 && there.distance(self.aim.at) > 3 * self.aim.leash;
            let odds = situation.odds(self.friend, heeded.foe);
            // Troops who are winning a firefight stay in it.
            let Exchange { dealt, taken, .. } = self.exchange(from, standing);
            let gain = (odds - 50) * 10 - if is_needed { -200 } else { dealt - taken };
            (odds >= GOOD_ODDS[usize::from(is_needed)] && gain > 0 && !is_off_post).then_some((
                gain - range / 20,
                heeded.foe,
                odds,
            ))
        };
        let (_, foe, odds) = self.heeded.iter().filter_map(chance).max()?;
        let to = situation.foes[foe].piece.pose.at.toward(from, situation.grid.or_cell(INCH));
        Some(Choice {
            deed: Deed::Charge,
            to,
            stance: standing,
            target: Some(foe),
            danger: Some(foe),
            purpose: Purpose::Odds(odds),
        })
    }

    /// The formation to be in: a column deploys before it is shot at, and skirmishers close up before they are charged.
    fn formation(&self) -> Formation {
        let (piece, onward) = (self.piece, self.ahead(2 * self.arms.brisk.1));
        let taken = |formation| {
            [piece.pose.at, onward].map(|at| self.exchange(at, self.stance(formation, false)).taken).iter().sum::<i64>()
        };
        let (in_line, is_marching) = (taken(Formation::Line), !self.way.is_empty());
        // In a race for an objective, half a move spent on drill loses it.
        let is_racing = self.aim.is_race
            && is_marching
            && self.ahead(2 * self.arms.brisk.1).distance(self.aim.at) <= self.situation.survey.holding_reach();
        match piece.formation {
            _ if self.situation.survey.is_at_bridge(piece, self.ahead(self.arms.brisk.1 + INCH)) => Formation::Column,
            formation if is_racing => formation,
            Formation::Column if in_line == 0 && is_marching => Formation::Column,
            _ if !self.arms.can_skirmish => {
                if piece.formation == Formation::Foragers {
                    piece.formation
                } else {
                    Formation::Line
                }
            }
            Formation::Skirmish if taken(Formation::Skirmish) <= in_line + 4 * INERTIA => Formation::Skirmish,
            _ if (is_marching || self.arms.arc.is_none())
                && taken(Formation::Skirmish) + 2 * INERTIA < in_line
                && self.has_room(piece.pose.at, Formation::Skirmish) =>
            {
                Formation::Skirmish
            }
            Formation::DoubleLine => Formation::DoubleLine,
            _ => Formation::Line,
        }
    }

    fn manoeuvre(&self) -> Choice {
        let (situation, from, formation) = (self.situation, self.piece.pose.at, self.formation());
        let upright = self.stance(formation, false);
        let support = |at: Point| {
            let friends = situation.supports(self.friend, at).filter(|_| at == from || self.has_room(at, formation))?;
            Some(SUPPORT * friends.min(2))
        };

        let (standing, lying) = (
            self.exchange(from, upright),
            self.arms.can_lie_down.then(|| self.exchange(from, self.stance(formation, true))),
        );
        let lying =
            lying.filter(|lying| lying.taken < standing.taken || (self.piece.prone && lying.taken == standing.taken));
        let (here, stance) = lying.map_or((standing, upright), |lying| (lying, self.stance(formation, true)));
        // A unit that is nearly spent, or cannot shoot back, has more to fear.
        let caution =
            if self.piece.survivors() * 5 < self.piece.spec.figures * 2 || self.arms.bands.is_empty() { 2 } else { 1 };
        let purpose = if here.dealt > 0 { Purpose::Fire } else { Purpose::Objective(self.aim.objective) };
        let mut best = (
            here.dealt - caution * here.taken + support(from).unwrap_or(0) + INERTIA,
            self.choice(Deed::Stand, from, stance, here, purpose),
        );
        if self.arms.can_rally && self.piece.lost > 0 {
            let worth = 200 + 40 * i64::from(self.piece.lost) - caution * here.taken;
            if worth > best.0 {
                best = (worth, self.choice(Deed::Rally, from, stance, here, Purpose::Nerve));
            }
        }

        let brisk = self.arms.in_column.filter(|_| formation == Formation::Column).unwrap_or(self.arms.brisk);
        let gaits = [self.arms.steady.filter(|&steady| steady != brisk), Some(brisk)];
        // A little short of a whole move, so that there is time to face about at the end.
        let span = |stride: Length| if situation.grid.is_board() { stride } else { stride - INCH / 5 };
        let onward = gaits.into_iter().flatten().map(|gait| (gait, self.ahead(span(gait.1))));
        let is_threatened = here.taken > 0
            || here.dealt > 0
            || self.heeded.first().is_some_and(|near| situation.range(from, near.foe) < 5 * self.arms.brisk.1);
        let is_blocked = support(self.ahead(span(self.arms.brisk.1))).is_none();
        let sideways = gaits
            .into_iter()
            .flatten()
            .take(if situation.grid.is_board() { 2 } else { 1 })
            .filter(|_| is_threatened || is_blocked);
        let sideways = sideways.flat_map(|gait| self.ring(span(gait.1)).map(move |to| (gait, to)));
        let refuges = self.ring(2 * brisk.1).filter(|_| self.arms.bands.is_empty() && here.taken > 0);
        for (gait, to) in onward
            .chain(sideways)
            .chain(self.cover().chain(refuges).map(|to| (brisk, to)))
            .filter(|(_, to)| *to != from)
        {
            let Some(support) =
                support(to).filter(|_| situation.foes.iter().all(|foe| !foe.piece.stands() || foe.piece.pose.at != to))
            else {
                continue;
            };
            let there = self.exchange(to, upright);
            let turns = ((from.distance(to) - INCH) / gait.1.max(1)).max(0) + 1;
            let fires = Some(gait) == self.arms.steady && turns <= 1;
            // It loses some fire by moving, but will have it all next turn.
            let dealt = there.dealt * if fires { 3 } else { 2 } / 4;
            let shelter = 2 * SUPPORT * i64::from(self.piece.kind() == Kind::Infantry && self.is_covered(to))
                - 2 * SUPPORT * i64::from(self.is_covered(from));
            let progress = self.progress(to);
            let on_the_way = (turns - 1) * (INERTIA + caution * standing.taken / 3);
            let worth = dealt - caution * there.taken + support + shelter + progress - on_the_way;
            if worth > best.0 {
                let purpose = match () {
                    () if progress > self.aim.pull / 4 => Purpose::Objective(self.aim.objective),
                    () if there.dealt > here.dealt => Purpose::Fire,
                    () => Purpose::Shelter,
                };
                best = (
                    worth,
                    self.choice(
                        Deed::Move(gait),
                        to,
                        upright,
                        Exchange { target: there.target.filter(|_| fires), ..there },
                        purpose,
                    ),
                );
            }
        }
        best.1
    }

    fn has_room(&self, at: Point, formation: Formation) -> bool {
        let threat = self.heeded.first().map(|near| self.situation.foes[near.foe].piece.pose.at);
        self.situation.has_room(self.friend, &self.situation.block_at(self.friend, at, formation, threat))
    }

    fn is_covered(&self, at: Point) -> bool {
        let forward = self.situation.view.settings.side(self.situation.side).edge.forward();
        let enemy = self
            .heeded
            .first()
            .map_or(at + forward.step(24 * INCH), |near| self.situation.foes[near.foe].piece.pose.at);
        self.situation.survey.is_covered(at, enemy)
    }

    /// The edges of the woods, villages and walls within three turns' march.
    fn cover(&self) -> impl Iterator<Item = Point> {
        let (from, terrain) = (self.piece.pose.at, &self.situation.view.field.terrain);
        let is_wanted = self.piece.kind() == Kind::Infantry && (!self.is_covered(from) || self.way.is_empty());
        let near = terrain.iter().enumerate().filter(move |(_, feature)| {
            is_wanted
                && (feature.kind.is_close() || feature.kind.is_barrier())
                && feature.nearest(from).distance(from) <= 2 * self.arms.brisk.1
        });
        let posts =
            near.filter_map(|(number, _)| self.situation.survey.post_in(self.piece, number)).map(|spot| spot.at);
        let is_in_reach = |&to: &Point| {
            (INCH..=3 * self.arms.brisk.1).contains(&to.distance(from))
                && self.situation.survey.can_reach(self.piece, to)
        };
        let mut posts: Vec<Point> = posts.filter(is_in_reach).collect();
        posts.sort_by_key(|&to| self.situation.station(to));
        posts.into_iter()
    }

    /// Guns fire from where they are if they can. Otherwise they look for a place nearby, or follow the army.
    fn lay_guns(&self) -> Choice {
        let (from, in_action, gait) = (self.piece.pose.at, self.stance(Formation::Unlimbered, false), self.arms.brisk);
        let here = self.exchange(from, in_action);
        let mut best = (
            if here.dealt > 0 { 2 * here.dealt - here.taken / 2 + 60 } else { 10 - here.taken },
            self.choice(Deed::Stand, from, in_action, here, Purpose::Fire),
        );
        // Guns that have been sited where they are wanted wait for the enemy to come to them.
        let is_sited = self.way.is_empty() && self.piece.formation == Formation::Unlimbered && self.aim.is_defensive;
        if here.dealt > here.taken / 3 || self.situation.turns_left < 4 || (is_sited && here.taken < 150) {
            return best.1;
        }
        let onward = self.ahead(gait.1);
        // Guns go forward only behind their infantry.
        let front = self.heeded.first().map_or(self.aim.at, |near| self.situation.foes[near.foe].piece.pose.at);
        let foot = self.situation.friends.iter().filter(|friend| friend.known.piece.kind() == Kind::Infantry);
        let nearest =
            foot.map(|friend| friend.bound.distance(front) + 4 * INCH).chain([from.distance(front)]).min().unwrap_or(0);
        let places = [1, 2, 3].into_iter().flat_map(|turns| self.ring(turns * gait.1)).chain([onward]);
        for to in places.filter(|&to| to != from && to.distance(front) >= nearest) {
            let there = self.exchange(to, in_action);
            let following = if to == onward { 2 * INERTIA } else { 0 };
            let worth = there.dealt * 3 / 2 - there.taken - INERTIA * to.distance(from) / gait.1.max(1) + following;
            if worth > best.0 && self.situation.supports(self.friend, to).is_some() {
                let (stance, purpose) = match there.dealt {
                    0 => (self.stance(Formation::Limbered, false), Purpose::Objective(self.aim.objective)),
                    _ => (in_action, Purpose::Fire),
                };
                best = (worth, self.choice(Deed::Move(gait), to, stance, there, purpose));
            }
        }
        best.1
    }

    /// A leader goes to the troops that most need steadying, and have no other.
    fn lead(&self) -> Choice {
        let (situation, from) = (self.situation, self.piece.pose.at);
        let need = |&other: &usize| {
            let (friend, piece) = (&situation.friends[other], &situation.friends[other].known.piece);
            let is_led = situation.friends.iter().enumerate().any(|(leader, rival)| {
                leader != self.friend && rival.known.piece.kind() == Kind::Leader && rival.bound == friend.bound
            });

            let danger = situation.foes.iter().map(|foe| foe.piece.pose.at.distance(friend.bound)).min().unwrap_or(0);
            (
                !is_led,
                1200 * i64::from(friend.is_pinned) + 150 * i64::from(piece.lost)
                    - danger / 2
                    - 2 * (friend.bound.distance(from) - self.arms.brisk.1).max(0),
            )
        };
        let troops = (0..situation.friends.len())
            .filter(|&other| matches!(situation.friends[other].known.piece.kind(), Kind::Infantry | Kind::Cavalry));
        let (deed, to) = troops
            .max_by_key(need)
            .map_or((Deed::Stand, from), |other| (Deed::Join(other), situation.friends[other].bound));
        Choice {
            deed,
            to,
            stance: self.stance(self.piece.formation, false),
            target: None,
            danger: None,
            purpose: Purpose::Nerve,
        }
    }
}
