//! The sequence of play (R2), and the rest of what the engine asks of a rule set. Each step has a
//! file of its own.

use super::house::Rifle;
use super::{
    aim, charge_test, drop_back, fire, guide, melee, morale, orders, overrun, reform, stragglers,
    troops, weapons,
};
use crate::engine::Battle;
use crate::engine::Play;
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::terrain::Sight;
use crate::engine::victory::Victory;
use crate::engine::{Half, Rules, movement, sequence};
use crate::geometry::Length;
use crate::id::Word;
use crate::model::{Event, Piece};
use crate::orders::{Order, Refusal};
use crate::scenario::{Kind, UnitType};
use crate::view::FireForecast;

impl Rules for Rifle {
    fn resolve(&self, play: &mut Play, half: Half) {
        self.make_moves(play, half);
        if half == Half::First {
            return;
        }

        play.emit(Event::phase("fire"));
        let under_long_range_fire = fire::resolve(self, play);

        play.emit(Event::phase("melee"));
        charge_test::face_charges(play);
        overrun::sweep_open_order(self, play);
        overrun::take_guns(play);
        overrun::ride_down(play);
        melee::resolve(self, play);

        play.emit(Event::phase("morale"));
        morale::resolve(play, &under_long_range_fire);
        if let Some(mut index) = stragglers::move_all(self, play) {
            reform::scattered_units(self, play, &mut index);
        }
    }

    fn make_moves(&self, play: &mut Play, half: Half) {
        sequence::move_half(play, self, half, |play, movers| {
            movement::advance(play, self, movers)
        });
        if half == Half::Second {
            stragglers::gather_men_passed(self, play);
            drop_back::resolve(self, play);
        }
    }

    // R3
    fn moves_second(&self, battle: &Battle, piece: &Piece) -> bool {
        sequence::is_on_own_left(battle, piece)
    }

    fn has_lasting_melees(&self) -> bool {
        true
    }

    fn victory(&self) -> &Victory {
        &self.victory
    }

    fn unit_types(&self) -> Vec<(Kind, UnitType)> {
        troops::unit_types(self)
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
        aim::choose_target(self, sight, unit, &sight.battle.units[unit])
    }

    fn band(&self, piece: &Piece, range: Length) -> Option<Word> {
        let band = weapons::bands(&self.house, piece).at(range)?;
        Some(band.name.into())
    }
}
