//! Puts a unit's decision into the order language, as a player would have typed it.

use super::decision::{Decision, Motive, PlannedAction};
use super::situation::Situation;
use crate::geometry::{Facing, INCH, Inches, Length, Point};
use crate::id::UnitId;
use crate::model::Piece;
use crate::scenario::{Formation, Kind};
use crate::view::Capabilities;

/// A foe nearer than this is worth turning to face.
const NEAR: Length = 20 * INCH;
/// A unit turns only if the danger is more than this many degrees off its facing.
const FACING_TOLERANCE: i64 = 15;
/// Guns pivot a little for nothing.
const GUNS_FACING_TOLERANCE: i64 = 55;
/// Infantry retires, still facing the danger, if it moves more than this many degrees away from it,
const RETIRING_ANGLE: i64 = 80;
/// and the danger is less than this many degrees off its facing.
const IN_FRONT_ANGLE: i64 = 45;

/// The unit's order, and any `if` order that guards it.
pub fn lines(situation: &Situation, friend: usize, decision: &Decision) -> String {
    let friend = &situation.friends[friend];
    let writer = OrderWriter {
        situation,
        piece: friend.piece,
        capabilities: &friend.capabilities,
        decision,
    };
    let id = friend.piece.id();
    let mut clauses = writer.clauses();
    // A formation or a target alone would only amend the unit's last order.
    if writer.stands() {
        clauses.insert(0, "hold".to_owned());
    }
    let order = clauses.join("; ");
    let mut lines = format!("{id}: {order}  # {}\n", writer.comment());
    if writer.should_guard_flank() {
        lines.push_str(&format!("{id} if enemy on flank: face nearest\n"));
    }
    lines
}

struct OrderWriter<'a> {
    situation: &'a Situation<'a>,
    piece: &'a Piece,
    capabilities: &'a Capabilities,
    decision: &'a Decision,
}

impl OrderWriter<'_> {
    fn clauses(&self) -> Vec<String> {
        let clauses = [
            self.formation_clause(),
            self.action_clause(),
            self.facing_clause(),
            self.unlimber_clause(),
            self.posture_clause(),
            self.fire_clause(),
        ];
        clauses.into_iter().flatten().collect()
    }

    fn formation_clause(&self) -> Option<String> {
        let formation = self.decision.stance.formation;
        if formation == self.piece.formation || self.is_guns() {
            return None;
        }
        Some(format!("form {}", formation.name()))
    }

    fn action_clause(&self) -> Option<String> {
        match self.decision.action {
            PlannedAction::Stand => None,
            PlannedAction::Rally => Some("rally".to_owned()),
            PlannedAction::Charge => {
                let target = self.id_if_seen(self.decision.target?)?;
                Some(format!("charge {target}"))
            }
            PlannedAction::Join(friend) => Some(format!(
                "follow {}",
                self.situation.friends[friend].piece.id()
            )),
            PlannedAction::Move((verb, _)) => {
                let verb = if self.is_retiring() { "retire" } else { verb };
                Some(format!("{verb} to {}", self.destination()))
            }
        }
    }

    fn facing_clause(&self) -> Option<String> {
        if !self.stands_or_moves() || !self.is_worth_turning() {
            return None;
        }
        let direction = self.direction_of_danger()?;
        let tolerance = if self.is_guns() {
            GUNS_FACING_TOLERANCE
        } else {
            FACING_TOLERANCE
        };
        if direction.angle_to(self.facing_on_arrival()) <= tolerance {
            return None;
        }
        match self.id_if_seen(self.decision.danger?) {
            Some(foe) => Some(format!("face {foe}")),
            None => Some(format!("face {}", direction.degrees())),
        }
    }

    fn unlimber_clause(&self) -> Option<String> {
        let will_be_limbered = self.piece.formation == Formation::Limbered || !self.stands();
        let is_wanted_in_action = self.decision.stance.formation == Formation::Unlimbered;
        if self.is_guns() && is_wanted_in_action && will_be_limbered {
            Some("unlimber".to_owned())
        } else {
            None
        }
    }

    fn posture_clause(&self) -> Option<String> {
        let prone = self.decision.stance.prone;
        if !self.stands() || !self.capabilities.can_lie_down || prone == self.piece.prone {
            return None;
        }
        let clause = if prone { "lie down" } else { "rise" };
        Some(clause.to_owned())
    }

    fn fire_clause(&self) -> Option<String> {
        // A gun that may fire any way is left to choose, since naming its target would let it risk
        // its friends.
        let is_left_to_choose = self.fires_all_round() && !self.situation.grid.is_board();
        if !self.stands_or_moves() || is_left_to_choose {
            return None;
        }
        let target = self.id_if_seen(self.decision.target?)?;
        Some(format!("fire at {target}"))
    }

    fn comment(&self) -> String {
        match self.decision.motive {
            Motive::Assignment(Some(objective)) => {
                let verb = if self.stands() {
                    "watching"
                } else {
                    "making for"
                };
                format!(
                    "{verb} {}",
                    self.situation.view.field.objectives[objective].name
                )
            }
            Motive::Assignment(None) => "seeking the enemy".to_owned(),
            Motive::Fire if self.decision.target.is_some() => "a good shot".to_owned(),
            Motive::Fire => "waiting for a target".to_owned(),
            Motive::Shelter => "safer ground".to_owned(),
            Motive::Odds(odds) => format!("about {} chances in 10", (odds + 5) / 10),
            Motive::Morale => "to steady the men".to_owned(),
        }
    }

    fn should_guard_flank(&self) -> bool {
        self.piece.kind() == Kind::Infantry
            && self.stands()
            && self.decision.target.is_none()
            && self.is_danger_near()
            && !self.fires_all_round()
    }

    fn is_worth_turning(&self) -> bool {
        if self.fires_all_round() {
            return self.is_danger_near() && !self.is_guns();
        }
        // Troops on the march face the way they go.
        let is_marching = self.moves() && matches!(self.decision.motive, Motive::Assignment(_));
        self.decision.target.is_some() || !is_marching || self.is_danger_near()
    }

    fn facing_on_arrival(&self) -> Facing {
        if self.moves() && !self.is_retiring() {
            self.heading()
        } else {
            self.piece.pose.facing
        }
    }

    /// Whether a move gives ground to a danger in front.
    fn is_retiring(&self) -> bool {
        let Some(danger) = self.direction_of_danger() else {
            return false;
        };
        self.piece.kind() == Kind::Infantry
            && danger.angle_to(self.heading()) > RETIRING_ANGLE
            && danger.angle_to(self.piece.pose.facing) < IN_FRONT_ANGLE
    }

    fn heading(&self) -> Facing {
        Facing::of(self.decision.to - self.piece.pose.at)
    }

    /// From where the unit will be.
    fn direction_of_danger(&self) -> Option<Facing> {
        let danger = self.situation.foes[self.decision.danger?].block.centre();
        if danger == self.decision.to {
            return None;
        }
        Some(Facing::of(danger - self.decision.to))
    }

    fn is_danger_near(&self) -> bool {
        let Decision { danger, to, .. } = *self.decision;
        danger.is_some_and(|foe| self.situation.range(to, foe) < NEAR)
    }

    fn destination(&self) -> String {
        let grid = &self.situation.grid;
        let to = self.decision.to;
        if grid.is_board() {
            return grid.nearest_cell(to).to_string();
        }
        Point::new(
            nearest_tenth(to.x, grid.width),
            nearest_tenth(to.y, grid.depth),
        )
        .to_string()
    }

    /// Orders may name only a foe that is in sight.
    fn id_if_seen(&self, foe: usize) -> Option<UnitId> {
        let foe = &self.situation.foes[foe];
        if foe.is_seen {
            Some(foe.piece.id())
        } else {
            None
        }
    }

    fn is_guns(&self) -> bool {
        self.piece.kind() == Kind::Artillery
    }

    fn fires_all_round(&self) -> bool {
        self.capabilities.arc.is_none()
    }

    fn stands(&self) -> bool {
        self.decision.action == PlannedAction::Stand
    }

    fn moves(&self) -> bool {
        matches!(self.decision.action, PlannedAction::Move(_))
    }

    fn stands_or_moves(&self) -> bool {
        self.stands() || self.moves()
    }
}

/// To the nearest tenth of an inch. A half goes toward the middle of a table that is `across` wide.
fn nearest_tenth(length: Length, across: Length) -> Length {
    let is_past_middle = 2 * length > across;
    Inches::nearest_tenth(if is_past_middle { length - 1 } else { length })
}
