//! The sequence of play (P2), and the rest of what the engine asks of a rule set. Each side has one
//! half of the turn, and each step has a file of its own.

use super::house::Pike;
use super::{aim, cannon, combat, guide, morale, movement, orders, overrun, troops, weapons};
use crate::engine::Battle;
use crate::engine::Play;
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::terrain::Sight;
use crate::engine::victory::Victory;
use crate::engine::{Half, Rules, sequence};
use crate::geometry::Length;
use crate::id::{SideId, Word};
use crate::model::{Event, Piece};
use crate::orders::{Order, Refusal};
use crate::scenario::{Kind, SideIndex, UnitType};
use crate::view::FireForecast;

impl Rules for Pike {
    fn resolve(&self, play: &mut Play, half: Half) {
        let side = active_side(&play.battle, half);
        let enemy = play.battle.settings.enemy_of(side).id;

        let guns = begin_half(self, play, half);
        cannon::resolve(self, play, &guns);

        make_side_move(self, play, side);

        play.emit(Event::phase_of(side, "melee and fire"));
        combat::resolve(self, play, side);

        play.emit(Event::phase_of(enemy, "morale"));
        morale::resolve(&self.house, play, enemy);
    }

    fn make_moves(&self, play: &mut Play, half: Half) {
        let side = active_side(&play.battle, half);
        begin_half(self, play, half);
        make_side_move(self, play, side);
    }

    fn foresee(&self, play: &mut Play, half: Half) -> Vec<(usize, FireForecast)> {
        let side = active_side(&play.battle, half);
        let guns = begin_half(self, play, half);
        let mut forecasts = cannon::foresee(self, play, &guns);
        make_side_move(self, play, side);
        forecasts.extend(combat::foresee(self, play, side));
        forecasts
    }

    fn moves_second(&self, battle: &Battle, piece: &Piece) -> bool {
        piece.side() == active_side(battle, Half::Second)
    }

    fn has_lasting_melees(&self) -> bool {
        true
    }

    fn victory(&self) -> &Victory {
        &self.victory
    }

    fn unit_types(&self) -> Vec<(Kind, UnitType)> {
        troops::unit_types(&self.house)
    }

    fn guide(&self) -> Vec<(&'static str, String)> {
        guide::sections(self)
    }

    fn check(&self, piece: &Piece, order: &Order) -> Result<(), Refusal> {
        orders::check(piece, order)
    }

    fn sight<'a>(&self, battle: &'a Battle, index: &'a SpatialIndex) -> Sight<'a> {
        self.lines_of_sight(battle, index)
    }

    fn forecast_fire(&self, sight: &Sight, unit: usize) -> FireForecast {
        let firer = &sight.battle.units[unit];
        match firer.kind() {
            Kind::Artillery => aim::lay_gun(&self.house, sight, unit).forecast(firer.id()),
            _ => combat::forecast(self, sight, unit),
        }
    }

    fn band(&self, piece: &Piece, range: Length) -> Option<Word> {
        let band = weapons::band_at(&self.house, piece.kind(), range)?;
        Some(band.name().into())
    }
}

/// The side whose half it is.
fn active_side(battle: &Battle, half: Half) -> SideId {
    let side = match half {
        Half::First => SideIndex::First,
        Half::Second => SideIndex::Second,
    };
    battle.settings.sides[side].id
}

/// Opens a side's cannon step, and returns its guns. Its `if` orders are judged before they fire.
fn begin_half(rules: &Pike, play: &mut Play, half: Half) -> Vec<usize> {
    if half == Half::First {
        sequence::begin_turn(play, rules);
    }
    play.emit(Event::phase_of(active_side(&play.battle, half), "cannon"));
    let mut guns = sequence::call_movers(play, rules, half);
    guns.retain(|&number| play.battle.units[number].kind() == Kind::Artillery);
    guns
}

fn make_side_move(rules: &Pike, play: &mut Play, side: SideId) {
    play.emit(Event::phase_of(side, "moves"));
    movement::resolve(rules, play, side);
    overrun::take_guns(play);
}
