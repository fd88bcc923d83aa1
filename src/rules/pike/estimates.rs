//! The pike rules in round figures, for the deputy.

use super::Pike;
use super::actions::HEAVY;
use crate::engine::Rules;
use crate::engine::terrain::ARC;
use crate::geometry::{INCH, Length};
use crate::model::{Aspect, Piece};
use crate::scenario::Kind;
use crate::view::{Capabilities, CombatEstimates, Stance};

impl CombatEstimates for Pike {
    fn arms(&self, piece: &Piece) -> Capabilities {
        let stride = match piece.kind() {
            Kind::Infantry => self.house.foot_move,
            Kind::Artillery => self.house.gun_move,
            _ => self.house.horse_move,
        };
        let fights = matches!(piece.kind(), Kind::Infantry | Kind::Cavalry);
        Capabilities {
            steady: fights.then_some(("move", stride.0)),
            brisk: ("move", stride.0),
            charge: fights.then_some(stride.0 + INCH),
            in_column: None,
            wheel: 180,
            arc: fights.then_some(ARC),
            bands: self.bands(piece).to_vec(),
            can_skirmish: false,
            can_lie_down: false,
            can_rally: false,
        }
    }

    fn harm(&self, firer: &Piece, target: &Piece, range: Length, stance: Stance) -> i64 {
        let band = self.band(firer, range).filter(|_| matches!(target.kind(), Kind::Infantry | Kind::Cavalry));
        let sixths = match (band.as_ref().map(|band| band.as_str()), stance.is_covered) {
            (Some("canister"), _) => 14,
            (Some("roundshot"), _) => 5,
            (Some("near"), false) => 4,
            (Some("pistol"), false) => 3,
            (Some("near"), true) | (Some("far"), false) => 2,
            _ => 0,
        };
        // P8: the fewer its bases, the likelier that a hit sends it off for good.
        sixths * (90 + 110 * (6 - i64::from(target.bases())).max(0)) / 6
    }

    fn odds(&self, attacker: &Piece, defender: &Piece, _: Aspect, _: Stance) -> i64 {
        let strength = |piece: &Piece| {
            i64::from(piece.present + u32::from(piece.spec.has_trait(HEAVY)) * 3 * self.house.heavy_dice.0)
        };
        if defender.kind() == Kind::Artillery {
            100
        } else {
            (53 + 8 * (strength(attacker) - strength(defender))).clamp(0, 100)
        }
    }
}
