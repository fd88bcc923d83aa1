//! The rifle rules in round figures, for the deputy.

use super::aim::{best_shelter, range_added_by};
use super::house::{House, Rifle};
use super::melee::{aspect_bonus, points_per_figure};
use super::movement::{
    ANY_TURN, COLUMN_MARCH, MARCH, QUICK_MARCH, TROT, ground_covered, top_speed,
};
use super::weapons;
use super::weapons::manned_bases;
use crate::engine::terrain::ARC;
use crate::geometry::{INCH, Length};
use crate::model::{Aspect, Piece};
use crate::scenario::{Formation, Kind};
use crate::view::{Capabilities, CombatEstimates, Stance};

/// What a figure is worth, in thousandths of a full battalion.
const FIGURE_VALUE: i64 = 55;

const EVEN_CHANCE: i64 = 50;
/// What a point's lead in a melee adds to the chance. Two rolls of three dice differ by about 4.
const CHANCE_PER_POINT: i64 = 9;
/// A charge by very few is a risk against anyone: each man after the first adds only this much.
const CHANCE_PER_CHARGER: i64 = 18;

impl CombatEstimates for Rifle {
    fn capabilities(&self, piece: &Piece) -> Capabilities {
        let ground = |inches| ground_covered(self, inches);
        let bands = weapons::bands(&self.house, piece);
        let charge_reach = top_speed(self, piece.kind()) + self.grid.length_or_one_cell(INCH);
        let limbered_inches = (self.house.limbered_move.0 / INCH).max(1);
        let usual = Capabilities {
            steady: None,
            brisk: ("move", ground(limbered_inches)),
            charge: Some(charge_reach),
            in_column: None,
            other_paces: &[],
            wheel: ARC,
            arc: Some(ARC),
            bands: bands
                .iter()
                .map(|band| (band.name.into(), band.reach))
                .collect(),
            can_skirmish: false,
            can_lie_down: false,
            can_rally: false,
            risks_friends: false,
        };
        match piece.kind() {
            Kind::Infantry => Capabilities {
                steady: Some(("march", ground(MARCH.inches))),
                brisk: ("quick march", ground(QUICK_MARCH.inches)),
                in_column: Some(("column march", ground(COLUMN_MARCH.inches))),
                wheel: ANY_TURN,
                can_skirmish: true,
                can_lie_down: true,
                ..usual
            },
            Kind::Cavalry => Capabilities {
                brisk: ("trot", ground(TROT.inches)),
                other_paces: &["walk", "gallop"],
                ..usual
            },
            Kind::Artillery => Capabilities {
                charge: None,
                ..usual
            },
            Kind::Leader => usual,
        }
    }

    fn harm(&self, firer: &Piece, target: &Piece, range: Length, stance: Stance) -> i64 {
        let harm = hits_in_sixths(&self.house, firer, range, stance) * FIGURE_VALUE / 6;
        harm.min(i64::from(target.survivors()) * FIGURE_VALUE)
    }

    fn charge_chance(
        &self,
        attacker: &Piece,
        defender: &Piece,
        aspect: Aspect,
        stance: Stance,
    ) -> i64 {
        let house = &self.house;
        let mut chargers = i64::from(attacker.present);
        // R7: the last fire at a charger is at close range.
        if aspect == Aspect::Front
            && !matches!(stance.formation, Formation::Limbered | Formation::Column)
        {
            let charging = Stance {
                formation: attacker.formation,
                prone: false,
                is_covered: false,
            };
            chargers -= hits_in_sixths(house, defender, INCH, charging) / 6;
        }
        let mut defenders = i64::from(defender.present);
        // R15: on average eleven men run for every six who charge home.
        if defender.kind() == Kind::Infantry && stance.formation == Formation::Line {
            defenders = (defenders - chargers * 11 / 6).max(0);
        }
        let attack = chargers * i64::from(points_per_figure(house, attacker.kind()))
            + i64::from(aspect_bonus(aspect, defender));
        let defence = defenders * i64::from(points_per_figure(house, defender.kind()));
        let is_swept_away =
            defenders == 0 || (stance.formation.is_open() && !attacker.formation.is_open());
        let chance = if is_swept_away {
            100
        } else {
            EVEN_CHANCE + CHANCE_PER_POINT * (attack - defence)
        };
        let ceiling = EVEN_CHANCE + CHANCE_PER_CHARGER * (chargers - 1);
        chance.min(ceiling).clamp(0, 100)
    }
}

/// The hits to expect on a target in that stance.
fn hits_in_sixths(house: &House, firer: &Piece, range: Length, target: Stance) -> i64 {
    let range = range + range_added_by(best_shelter(target));
    let Some(band) = weapons::bands(house, firer).at(range) else {
        return 0;
    };
    let faces_that_hit = i64::from(7 - band.needs);
    i64::from(manned_bases(firer)) * i64::from(band.dice) * faces_that_hit
}
