//! The rifle rules in round figures, for the deputy.

use super::Rifle;
use super::aim::shelter;
use super::melee::bonus;
use crate::engine::terrain::ARC;
use crate::geometry::{INCH, Length};
use crate::model::{Aspect, Piece};
use crate::scenario::{Formation, Kind};
use crate::view::{Capabilities, CombatEstimates, Stance};

/// A figure, in thousandths of a full battalion.
const FIGURE: i64 = 55;

impl Rifle {
    /// In sixths.
    fn expected_hits(&self, firer: &Piece, range: Length) -> i64 {
        let bases = i64::from((firer.present + firer.spec.base.figures / 2) / firer.spec.base.figures.max(1));
        let band = self.bands(firer).into_iter().find(|band| range <= band.reach);
        band.map_or(0, |band| bases * i64::from(band.dice) * i64::from(7 - band.needs))
    }
}

impl CombatEstimates for Rifle {
    fn arms(&self, piece: &Piece) -> Capabilities {
        let is_foot = piece.kind() == Kind::Infantry;
        let brisk = match piece.kind() {
            Kind::Infantry => ("quick march", 4),
            Kind::Cavalry => ("trot", 8),
            _ => ("move", (self.house.limbered_move.0 / INCH).max(1)),
        };
        Capabilities {
            steady: is_foot.then(|| ("march", self.ground_for(3))),
            brisk: (brisk.0, self.ground_for(brisk.1)),
            charge: (piece.kind() != Kind::Artillery).then(|| self.top_speed(piece.kind()) + self.grid.or_cell(INCH)),
            in_column: is_foot.then(|| ("column march", self.ground_for(5))),
            wheel: if is_foot { 180 } else { ARC },
            arc: Some(ARC),
            bands: self.bands(piece).into_iter().map(|band| (band.name.into(), band.reach)).collect(),
            can_skirmish: is_foot,
            can_lie_down: is_foot,
            can_rally: false,
        }
    }

    fn harm(&self, firer: &Piece, target: &Piece, range: Length, stance: Stance) -> i64 {
        (self.expected_hits(firer, range + shelter(stance).1) * FIGURE / 6).min(i64::from(target.survivors()) * FIGURE)
    }

    fn odds(&self, attacker: &Piece, defender: &Piece, aspect: Aspect, stance: Stance) -> i64 {
        // R7: the last fire at a charger is at close range.
        let can_fire = aspect == Aspect::Front && !matches!(stance.formation, Formation::Limbered | Formation::Column);
        let own = Stance { formation: attacker.formation, prone: false, is_covered: false };
        let fallen = if can_fire { self.expected_hits(defender, INCH + shelter(own).1) / 6 } else { 0 };
        let chargers = i64::from(attacker.present) - fallen;
        // R15: on average eleven men run for every six who charge home.
        let is_thin = defender.kind() == Kind::Infantry && stance.formation == Formation::Line;
        let standing = (i64::from(defender.present) - if is_thin { chargers * 11 / 6 } else { 0 }).max(0);
        let margin = chargers * i64::from(self.worth(attacker.kind())) + i64::from(bonus(aspect, defender))
            - standing * i64::from(self.worth(defender.kind()));
        let is_swept_away = standing == 0 || (stance.formation.is_open() && !attacker.formation.is_open());
        // The difference of two rolls of three dice strays by about 4.
        (if is_swept_away { 100 } else { 50 + 9 * margin }).min(50 + 18 * (chargers - 1)).clamp(0, 100)
    }
}
