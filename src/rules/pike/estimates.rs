//! The pike rules in round figures, for the deputy.

use super::house::{House, Pike};
use super::movement::{ANY_TURN, full_move};
use super::troops::{HEAVY, HITS_PER_BASE, is_foot_or_horse};
use super::weapons::{self, WeaponBand};
use crate::engine::terrain::ARC;
use crate::geometry::{INCH, Length};
use crate::model::{Aspect, Piece};
use crate::scenario::Kind;
use crate::view::{Capabilities, CombatEstimates, Stance};

// What a hit costs, in thousandths of a unit. P8: each base that a unit is short of six makes it
// likelier that the hit sends it off for good.
const HARM_PER_HIT: i64 = 90;
const HARM_PER_MISSING_BASE: i64 = 110;
const FULL_STRENGTH_BASES: i64 = 6;

/// A little better than even, since the attacker strikes first.
const CHANCE_AGAINST_EQUAL: i64 = 53;
const CHANCE_PER_STRENGTH: i64 = 8;

impl CombatEstimates for Pike {
    fn capabilities(&self, piece: &Piece) -> Capabilities {
        let full_move = full_move(&self.house, piece.kind());
        let bands = WeaponBand::all_for(piece.kind()).iter();
        let mut capabilities = Capabilities {
            steady: None,
            brisk: ("move", full_move),
            charge: None,
            in_column: None,
            other_paces: &[],
            wheel: ANY_TURN,
            arc: None,
            bands: bands
                .map(|band| (band.name().into(), band.reach(&self.house)))
                .collect(),
            can_skirmish: false,
            can_lie_down: false,
            can_rally: false,
            risks_friends: piece.kind() == Kind::Artillery,
        };
        if is_foot_or_horse(piece.kind()) {
            capabilities.steady = Some(("move", full_move));
            capabilities.charge = Some(full_move + INCH);
            capabilities.arc = Some(ARC);
        }
        capabilities
    }

    fn harm(&self, firer: &Piece, target: &Piece, range: Length, stance: Stance) -> i64 {
        if !is_foot_or_horse(target.kind()) {
            return 0;
        }
        let Some(band) = weapons::band_at(&self.house, firer.kind(), range) else {
            return 0;
        };
        let missing_bases = (FULL_STRENGTH_BASES - i64::from(target.bases())).max(0);
        let harm_per_hit = HARM_PER_HIT + HARM_PER_MISSING_BASE * missing_bases;
        hits_in_sixths(band, stance) * harm_per_hit / 6
    }

    fn charge_chance(
        &self,
        attacker: &Piece,
        defender: &Piece,
        _aspect: Aspect,
        _stance: Stance,
    ) -> i64 {
        // P5: guns are overrun without a fight.
        if defender.kind() == Kind::Artillery {
            return 100;
        }
        let lead = melee_strength(&self.house, attacker) - melee_strength(&self.house, defender);
        (CHANCE_AGAINST_EQUAL + CHANCE_PER_STRENGTH * lead).clamp(0, 100)
    }
}

/// The hits to expect on a target in that stance.
fn hits_in_sixths(band: WeaponBand, target: Stance) -> i64 {
    match band {
        WeaponBand::Canister => 14,
        WeaponBand::Roundshot => 5,
        WeaponBand::NearMusket if target.is_covered => 2,
        WeaponBand::FarMusket | WeaponBand::Pistol if target.is_covered => 0,
        WeaponBand::NearMusket => 4,
        WeaponBand::Pistol => 3,
        WeaponBand::FarMusket => 2,
    }
}

/// The hits that the unit can still take, with each extra die of heavy horse counted as a base.
fn melee_strength(house: &House, piece: &Piece) -> i64 {
    let mut strength = piece.present;
    if piece.spec.has_trait(HEAVY) {
        strength += HITS_PER_BASE * house.heavy_dice.0;
    }
    i64::from(strength)
}
