//! P3: roundshot. A stick with coloured bands is laid toward the target. One die may swing it
//! aside, and another says which colour strikes.

use super::actions::{ASIDE, MISSED};
use super::house::{House, Pike};
use super::template::{self, Corners, CoveredFigures, SectionEnd, ShotOdds};
use crate::engine::Play;
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::terrain::Sight;
use crate::geometry::{Length, Segment};
use crate::model::{Action, Factor, Patch, Victim};

/// The scores on the die that swings the stick, each with how many faces do the same. A 5 and a 6
/// both leave it where it is.
const SWINGS: [(u32, u64); 5] = [(5, 2), (1, 1), (4, 1), (2, 1), (3, 1)];

/// The six faces of that die, by the three of the colour die.
const OUTCOMES: u64 = 18;

/// The faces of the colour die, and the order of the bands beyond the green.
pub const COLOURS: [Colour; 3] = [Colour::Red, Colour::White, Colour::Blue];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Colour {
    Green,
    Red,
    White,
    Blue,
}

impl Colour {
    pub fn name(self) -> &'static str {
        match self {
            Self::Green => "green",
            Self::Red => "red",
            Self::White => "white",
            Self::Blue => "blue",
        }
    }

    /// Whether a band of this colour strikes, given the colour die. The green always does.
    fn strikes(self, rolled: Self) -> bool {
        self == Self::Green || self == rolled
    }
}

/// P5: whether a gun may make a shot that could hit its own side.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RiskToFriends {
    Accepted,
    Refused,
}

/// The stick as it lies on the table. Both lists run outward from the gun.
struct Stick {
    bands: Vec<Corners>,
    colours: Vec<Colour>,
}

impl Stick {
    /// Laid along `aim`, with its far end swung `aside` to the right.
    fn new(house: &House, aim: Segment, aside: Length) -> Self {
        let length = house.stick_length.0;
        let line = Segment::new(aim.from, template::point_beside(aim, length, aside));
        let end_at = |along| SectionEnd {
            along,
            half_width: house.stick_width.0 / 2,
        };
        let green_length = house.green_length.0.min(length);
        let starts = (green_length..length).step_by(house.band_length.0 as usize);

        let most_bands = 1 + (length / house.band_length.0 + 1) as usize;
        let mut bands = Vec::with_capacity(most_bands);
        let mut colours = Vec::with_capacity(most_bands);
        if green_length > 0 {
            bands.push(template::section(line, end_at(0), end_at(green_length)));
            colours.push(Colour::Green);
        }
        for (from, colour) in starts.zip(COLOURS.into_iter().cycle()) {
            let to = (from + house.band_length.0).min(length);
            bands.push(template::section(line, end_at(from), end_at(to)));
            colours.push(colour);
        }
        Self { bands, colours }
    }

    fn hits(&self, figures: &CoveredFigures, rolled: Colour) -> u32 {
        let is_struck =
            |bands: &[usize]| bands.iter().any(|&band| self.colours[band].strikes(rolled));
        figures.iter().filter(|bands| is_struck(bands)).count() as u32
    }

    /// The bands as the log and the map have them.
    fn patches(&self, rolled: Colour) -> Vec<Patch> {
        let mut patches = Vec::with_capacity(self.bands.len());
        for (&corners, colour) in self.bands.iter().zip(&self.colours) {
            let style = if colour.strikes(rolled) {
                colour.name()
            } else {
                MISSED
            };
            patches.push(Patch {
                style: style.into(),
                corners,
            });
        }
        patches
    }
}

/// How far to the right the far end of the stick swings on that score.
fn swing(house: &House, score: u32) -> Length {
    match score {
        1 => -house.far_mark.0,
        2 => -house.near_mark.0,
        3 => house.near_mark.0,
        4 => house.far_mark.0,
        _ => 0,
    }
}

/// If the risk to friends is refused, the count stops at the first mishap: that rules the shot out.
pub fn odds(
    house: &House,
    sight: &Sight,
    gun: usize,
    aim: Segment,
    risk: RiskToFriends,
) -> ShotOdds {
    let mut odds = ShotOdds {
        outcomes: OUTCOMES,
        enemy_hits: 0,
        mishaps: 0,
    };
    for (score, faces) in SWINGS {
        let stick = Stick::new(house, aim, swing(house, score));
        let covered = template::figures_under(sight, &stick.bands);
        for colour in COLOURS {
            let mut hits_a_friend = false;
            for (&number, figures) in &covered {
                let hits = stick.hits(figures, colour);
                if !sight.index.are_friends(gun, number) {
                    odds.enemy_hits += faces * u64::from(hits);
                } else if hits > 0 {
                    hits_a_friend = true;
                }
            }
            if hits_a_friend {
                odds.mishaps += faces;
            }
        }
        if odds.mishaps > 0 && risk == RiskToFriends::Refused {
            break;
        }
    }
    odds
}

/// Rolls for the stick, and fills `shot` in with what came of it.
pub fn fire(rules: &Pike, play: &mut Play, index: &SpatialIndex, shot: &mut Action, aim: Segment) {
    let swing_die = play.roll("cannon", shot.unit, "swing", 1, 6);
    let colour_die = play.roll("cannon", shot.unit, "colour", 1, 3);
    let aside = swing(&rules.house, swing_die.total());
    let colour = COLOURS[colour_die.total() as usize - 1];
    let stick = Stick::new(&rules.house, aim, aside);
    let sight = rules.lines_of_sight(&play.battle, index);
    for (number, figures) in template::figures_under(&sight, &stick.bands) {
        let hits = stick.hits(&figures, colour);
        if hits > 0 {
            shot.victims.push(Victim {
                unit: play.battle.units[number].id(),
                hits,
                rolls: Vec::new(),
            });
        }
    }
    shot.factors = vec![Factor::new(ASIDE, aside as i32)];
    shot.rolls = vec![swing_die, colour_die];
    shot.patches = stick.patches(colour);
}
