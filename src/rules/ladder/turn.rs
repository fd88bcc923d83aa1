//! The sequence of play (L9), and the rest of what the engine asks of a rule set. Each step has a
//! file of its own.

use super::house::Ladders;
use super::{guide, melee, orders, rally, shooting, troops, weapons};
use crate::engine::Battle;
use crate::engine::Play;
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::terrain::Sight;
use crate::engine::victory::Victory;
use crate::engine::{Half, Rules, movement, sequence};
use crate::geometry::{Grid, Length};
use crate::id::Word;
use crate::model::{Event, Piece};
use crate::orders::{Order, Refusal};
use crate::scenario::{Kind, UnitType};
use crate::view::FireForecast;

impl Rules for Ladders {
    fn resolve(&self, play: &mut Play, half: Half) {
        self.make_moves(play, half);
        if half == Half::First {
            return;
        }

        play.emit(Event::phase("fire"));
        shooting::resolve(&self.house, play);

        play.emit(Event::phase("melee"));
        melee::resolve(&self.house, play);

        play.emit(Event::phase("rallying"));
        rally::resolve(&self.house, play);

        // Adjacent units are not locked together, so a pin lasts only for its turn.
        play.end_contacts(|_| true);
    }

    fn make_moves(&self, play: &mut Play, half: Half) {
        sequence::move_half(play, self, half, |play, movers| {
            let moving = rally::rest_instead_of_moving(play, movers);
            movement::advance(play, self, &moving);
        });
    }

    fn moves_second(&self, battle: &Battle, piece: &Piece) -> bool {
        sequence::is_on_own_left(battle, piece)
    }

    fn has_lasting_melees(&self) -> bool {
        false
    }

    fn victory(&self) -> &Victory {
        &self.victory
    }

    fn unit_types(&self) -> Vec<(Kind, UnitType)> {
        troops::unit_types()
    }

    fn guide(&self) -> Vec<(&'static str, String)> {
        guide::sections(self)
    }

    fn check(&self, piece: &Piece, order: &Order) -> Result<(), Refusal> {
        orders::check(piece, order)
    }

    fn sight<'a>(&self, battle: &'a Battle, index: &'a SpatialIndex) -> Sight<'a> {
        shooting::lines_of_sight(battle, index)
    }

    fn forecast_fire(&self, sight: &Sight, unit: usize) -> FireForecast {
        if let Some(action) = melee::attempt(&self.house, sight.battle, sight.index, unit) {
            return FireForecast::Acts {
                action,
                balked: None,
            };
        }
        if let Some(action) = rally::attempt(&self.house, sight.battle, sight.index, unit) {
            return FireForecast::Acts {
                action,
                balked: None,
            };
        }
        shooting::choose_target(&self.house, sight, unit)
    }

    fn band(&self, piece: &Piece, range: Length) -> Option<Word> {
        let band = weapons::band(&self.house, piece, range / Grid::CELL)?;
        Some(band.name().into())
    }
}
