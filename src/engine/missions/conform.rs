//! One turn of the missions in which a unit takes its place from friends: supporting, forming on,
//! screening, covering a flank, relieving, and a leader's ride with his troops.

use super::claims::Claims;
use super::colonel::{Colonel, Decision};
use super::engage::engage;
use super::layout::{INTERVAL, Member};
use super::survey::Survey;
use super::withdraw::{dangers, dangers_under_limits, refuge, worst_danger};
use crate::engine::movement;
use crate::geometry::{Block, Facing, Grid, INCH, Length, Pose, Segment};
use crate::model::Reason;
use crate::orders::{Goal, Hand, Move, Step};
use crate::scenario::{Formation, Kind, share_ground};
use crate::view::{Capabilities, Help};

/// How far behind a friend's front a unit stands to support it.
const ECHELON: Length = 2 * INCH;
/// How far in front of a friend a screen stands, and how far out from a flank its guard.
const SCREEN_DISTANCE: Length = 8 * INCH;
const FLANK_DISTANCE: Length = 4 * INCH;
/// How far along a line a unit looks for room.
const LONGEST_LINE: Length = 48 * INCH;
/// A screen gives ground to a charge that has these odds or better, in a hundred.
const BAD_ODDS: i64 = 50;

/// The ground that a friend will cover once it has made this turn's move, as far as is known.
fn expected_block(colonel: &Colonel, friend: usize) -> Block {
    let Survey {
        battle,
        index,
        rules,
        ..
    } = *colonel.survey;
    let unit = &battle.units[friend];
    let has_had_its_move =
        (colonel.unit.now.moves_second && !unit.now.moves_second) || unit.is_pinned();
    let goes_to = |step: &Step| matches!(step, Step::Go(_));
    if has_had_its_move
        || !colonel.survey.share_commander(colonel.number, friend)
        || !unit.command.next_move().is_some_and(goes_to)
    {
        return index.blocks[friend];
    }
    movement::expected_end(battle, index, rules, friend)
}

/// A unit, and the friend that it takes its place from.
pub struct Conformer<'a> {
    colonel: &'a Colonel<'a>,
    friend: usize,
    /// Where that friend will be.
    ground: Block,
    member: Member,
}

impl<'a> Conformer<'a> {
    pub fn new(colonel: &'a Colonel, friend: usize) -> Self {
        let member = Member::of(colonel.survey, colonel.number);
        Self {
            colonel,
            friend,
            ground: expected_block(colonel, friend),
            member,
        }
    }

    /// The side of the friend that the unit is on now.
    fn present_hand(&self) -> Hand {
        let (right, _) = self
            .colonel
            .survey
            .piece(self.friend)
            .pose
            .relative(self.colonel.pose().at);
        if right < 0 { Hand::Left } else { Hand::Right }
    }

    /// The way that the friend faces. A column may be turned aside on its way to its post.
    fn line_of_front(&self) -> Facing {
        let survey = self.colonel.survey;
        let friend = &survey.battle.units[self.friend];
        let (_, progress) = friend.command.in_force();
        match progress.post {
            Some(post)
                if friend.piece.formation == Formation::Column
                    && survey.share_commander(self.colonel.number, self.friend) =>
            {
                post.facing
            }
            _ => self.ground.pose.facing,
        }
    }

    /// The first free place on that hand of the friend, with `gap` between them and so far `back`.
    fn beside(&self, hand: Hand, gap: Length, back: Length, claims: &mut Claims) -> Pose {
        let survey = self.colonel.survey;
        let front = Pose {
            facing: self.line_of_front(),
            ..self.ground.pose
        };
        let (nearest, back) = if survey.grid.is_board() {
            (Grid::CELL, back.min(INCH))
        } else {
            ((self.ground.width + self.member.width) / 2 + gap, back)
        };
        let place = |aside: Length| Pose {
            at: front.offset(hand.sign() * aside, -back),
            ..front
        };
        claims.vacate([self.friend, self.colonel.number]);
        claims.claim(self.ground);
        let line = Segment::new(place(nearest).at, place(nearest + LONGEST_LINE).at);
        let near = line
            .samples(INCH / 2)
            .take_while(|at| at.distance(line.from) <= 3 * self.member.width + gap);
        claims
            .claim_first(survey, self.member, place(nearest), near)
            .unwrap_or_else(|| claims.claim_near(survey, self.member, place(nearest)))
    }

    /// Goes to a post, or stands there.
    fn take(&self, post: Pose) -> Decision {
        let colonel = self.colonel;
        let survey = colonel.survey;
        let reason = Reason::Conforming(colonel.id_of(self.friend));
        // Guns in action do not limber up for every small move.
        let leeway = if colonel.unit.piece.formation == Formation::Unlimbered {
            Grid::CELL
        } else {
            0
        };
        let distance = survey.distance(colonel.pose().at, post.at);
        if colonel.is_at(post) || distance < leeway {
            let is_limbered = colonel.unit.piece.formation == Formation::Limbered;
            return Decision::new(Vec::from_iter(is_limbered.then_some(Step::Deploy)), reason);
        }
        let pace = if distance <= survey.stride(colonel.number, colonel.pace) {
            colonel.pace
        } else {
            colonel.brisk_pace()
        };
        let mut steps = vec![colonel.go_to(post, pace)];
        if colonel.unit.kind() == Kind::Artillery {
            steps.push(Step::Deploy);
        }
        Decision::new(steps, reason)
    }

    pub fn form_on(&self, hand: Option<Hand>, claims: &mut Claims) -> Decision {
        self.take(self.beside(hand.unwrap_or(self.present_hand()), INTERVAL, 0, claims))
    }

    /// It stands beside the friend and a little behind, so that neither masks the other.
    pub fn support(&self, claims: &mut Claims) -> Decision {
        let colonel = self.colonel;
        let decision = self.take(self.beside(self.present_hand(), INTERVAL, ECHELON, claims));
        let survey = colonel.survey;
        let Some((_, enemy)) = survey.nearest_enemy(self.friend) else {
            return decision;
        };
        let is_in_melee_with_friend = survey.battle.units[self.friend]
            .opponents
            .contains(&colonel.id_of(enemy));
        if is_in_melee_with_friend
            && colonel
                .capabilities
                .charge
                .is_some_and(|reach| colonel.gap(enemy) <= reach)
        {
            return engage(colonel, enemy, None);
        }
        Decision {
            fire: colonel.fire_at(enemy),
            ..decision
        }
    }

    pub fn screen(&self, claims: &mut Claims) -> Decision {
        let survey = self.colonel.survey;
        let friend_at = self.ground.pose.at;
        let threat = survey.index.threat(survey.battle, self.friend, friend_at);
        let facing = self.ground.pose.facing.or_along(threat - friend_at);
        let nearest = survey
            .grid
            .length_or_one_cell(self.member.depth + self.ground.width / 2);
        let distance = SCREEN_DISTANCE
            .min(friend_at.distance(threat) / 2)
            .max(nearest);
        claims.vacate([self.friend, self.colonel.number]);
        claims.claim(self.ground);
        self.guard(
            Pose {
                at: friend_at + facing.step(distance),
                facing,
            },
            claims,
        )
    }

    pub fn cover_flank(&self, hand: Hand, claims: &mut Claims) -> Decision {
        let survey = self.colonel.survey;
        let flank = Pose {
            facing: survey.forward(self.friend),
            ..self.ground.pose
        };
        let aside = survey
            .grid
            .length_or_one_cell((self.ground.width + self.member.width) / 2 + FLANK_DISTANCE);
        claims.vacate([self.friend, self.colonel.number]);
        claims.claim(self.ground);
        let room = survey.grid.bounds().grown(-self.member.width / 2);
        self.guard(
            Pose {
                at: room.clamp(flank.offset(hand.sign() * aside, 0)),
                ..flank
            },
            claims,
        )
    }

    /// Takes a post, but no nearer than is safe to any enemy who would have the better of it.
    fn guard(&self, wanted: Pose, claims: &mut Claims) -> Decision {
        let colonel = self.colonel;
        let mut dangers = dangers(colonel, |enemy, capabilities| {
            unsafe_gap(colonel, enemy, capabilities)
        });
        dangers.extend(dangers_under_limits(colonel));
        let safe = refuge(colonel, &dangers, wanted);
        let danger = worst_danger(colonel, &dangers, colonel.pose());
        let gain = colonel.pose().at.distance(wanted.at) - safe.at.distance(wanted.at);
        let is_near_enough = danger.is_none() && safe != wanted && gain <= FLANK_DISTANCE;
        let post = if is_near_enough {
            Pose {
                at: colonel.pose().at,
                ..wanted
            }
        } else {
            safe
        };
        let decision = self.take(claims.claim_near(colonel.survey, self.member, post));
        match danger {
            Some((_, enemy)) => Decision {
                reason: Reason::GivingGround(colonel.id_of(enemy)),
                ..decision
            },
            None => decision,
        }
    }

    /// It comes up beside the friend, and steps into its place once that is empty.
    pub fn relieve(&self, claims: &mut Claims) -> Decision {
        let colonel = self.colonel;
        let post = colonel.progress.post.unwrap_or(self.ground.pose);
        let survey = colonel.survey;
        if !share_ground(
            survey.grid,
            &self.member.block(survey, post),
            survey.block(self.friend),
        ) {
            return colonel.march_to(post);
        }
        let waiting = Self {
            ground: *survey.block(self.friend),
            ..*self
        };
        let place = waiting.beside(self.present_hand(), INTERVAL, ECHELON, claims);
        Decision {
            reason: Reason::WaitingFor(colonel.id_of(self.friend)),
            ..waiting.take(place)
        }
    }

    pub fn ride(&self) -> Decision {
        let friend = self.colonel.id_of(self.friend);
        let order = Move::to(Goal::Follow(friend), None);
        Decision::new(vec![Step::Go(order)], Reason::Conforming(friend))
    }
}

/// How near is too near: within a charge that it would lose, or close fire that it cannot match.
fn unsafe_gap(colonel: &Colonel, enemy: usize, capabilities: &Capabilities) -> Option<Length> {
    let judgement = colonel.survey.judgement();
    let (own, theirs) = (&colonel.unit.piece, colonel.survey.piece(enemy));
    let is_near = |reach: &Length| colonel.gap(enemy) <= reach + 2 * SCREEN_DISTANCE;
    let charge = capabilities
        .charge
        .filter(is_near)
        .filter(|_| judgement.charge_odds(theirs, own, Help::None, || false) >= BAD_ODDS);
    // The close range of guns may cover half the table.
    let fire = capabilities
        .close_range()
        .map(|range| range.min(2 * SCREEN_DISTANCE))
        .filter(is_near)
        .filter(|&range| judgement.harm(theirs, own, range) > judgement.harm(own, theirs, range));
    Some(charge.max(fire)? + colonel.survey.grid.length_or_one_cell(INCH))
}
