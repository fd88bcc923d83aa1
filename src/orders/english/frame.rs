//! A clause that is being fitted to what its verb takes. Each part that finds a use is taken out of
//! it, and any that is left over is a doubt.

use std::ops::Range;

use super::amounts::{Distance, as_distance};
use super::clause::{Clause, Part};
use super::deed::Deed;
use super::mention::Mention;
use super::party::{Role, can_be, likelier_role, nearest_to, party};
use super::reader::{Party, Precision, Reader, Spot, Thing};
use super::sense::{Preposition, Sense, Way};
use super::spots::SAME_PLACE;
use super::things::one_or_group;
use crate::error::Mistake;
use crate::geometry::{INCH, Length};
use crate::orders::grammar::instruction::Spanned;
use crate::orders::refusal::Refusal;
use crate::orders::syntax::{Extent, Move, Order, Pace, Step};
use crate::scenario::{Formation, Kind};

/// Troops who are no farther than this from a wall or a stream are at it.
const CLOSE_BEHIND: Length = 2 * INCH;

/// The prepositions that a part may have. `None` is for the object of the verb.
pub type Prepositions = &'static [Option<Preposition>];

pub struct Frame<'r, 'a> {
    pub reader: &'r mut Reader<'a>,
    pub clause: Clause<'a>,
    /// Who is ordered.
    pub troops: Party<'a>,
    /// What they have been told so far.
    pub earlier: &'r [Deed],
    /// Whether they are told something more after this.
    pub has_sequel: bool,
    /// Whether the next thing that they are told is which way to face.
    pub has_sequel_facing: bool,
}

impl<'a> Frame<'_, 'a> {
    pub fn is_kind(&self, kind: Kind) -> bool {
        self.troops.kind() == Some(kind)
    }

    /// Whether any part is troops who could be of that role.
    pub fn names(&self, role: Role) -> bool {
        let roster = self.reader.roster;
        self.clause.has(|part| match part {
            Part::Thing(_, Thing::Troops(troops)) => {
                likelier_role(troops, role, roster) == role && can_be(troops, role, roster)
            }
            _ => false,
        })
    }

    /// Where an earlier clause has sent the troops, if that is a place.
    pub fn last_goal(&self) -> Option<&Spot> {
        self.earlier.iter().rev().find_map(|deed| deed.to.as_ref())
    }

    /// Whether an earlier clause has sent the troops somewhere.
    pub fn has_moved(&self) -> bool {
        self.earlier.iter().any(Deed::is_move)
    }

    /// Whether the clause is all that the troops are told.
    pub fn is_alone(&self) -> bool {
        self.earlier.is_empty() && !self.has_sequel
    }

    /// The verb, or else the first part.
    pub fn span(&self) -> Range<usize> {
        match self.clause.parts.first() {
            Some(part) if self.clause.verb_span.is_empty() => part.span.clone(),
            _ => self.clause.verb_span.clone(),
        }
    }

    pub fn doubt(&mut self, cause: impl Into<String>, remedy: impl Into<String>) {
        self.reader.doubt(self.span(), cause, remedy);
    }

    /// For a clause that comes to nothing, and has nothing to offer.
    pub fn give_up(&mut self, cause: impl Into<String>, remedy: impl Into<String>) -> Vec<Deed> {
        self.reader.give_up(self.span(), cause, remedy);
        Vec::new()
    }

    pub fn choose<T>(
        &mut self,
        cause: impl Into<String>,
        remedy: impl Into<String>,
        options: Vec<T>,
    ) -> T {
        self.reader
            .choose_from(Mistake::new(self.span(), cause, remedy), options)
    }

    /// Keeps the whole clause as a note.
    pub fn note(&mut self) -> Vec<Deed> {
        self.reader.notes.push(self.clause.span.clone());
        self.clause.parts.clear();
        Vec::new()
    }

    /// Why the rules do not allow it, if they allow it to none of the troops.
    pub fn refusal(&self, order: &Order) -> Option<Refusal> {
        let mut refusal = None;
        for unit in &self.troops.units {
            refusal = refusal.or(Some((self.reader.check)(unit.id, order).err()?));
        }
        refusal
    }

    pub fn refusal_of(&self, step: Step) -> Option<Refusal> {
        self.refusal(&Order::of(vec![step], None))
    }

    /// Whether the troops stand there now.
    pub fn is_at(&self, spot: &Spot) -> bool {
        let roster = self.reader.roster;
        let grid = &roster.field.grid;
        let is_there = |at| match spot.precision {
            Precision::Whole if spot.is_line(roster) => {
                spot.distance_to(at, roster) <= CLOSE_BEHIND
            }
            Precision::Whole => spot.is_area(roster) && spot.distance_to(at, roster) == 0,
            Precision::Exact => grid.cell(at) == grid.cell(spot.at),
            // "Stay behind the wall", of troops who line it.
            Precision::Relative => {
                spot.is_beside_line(roster) && spot.distance_to(at, roster) <= CLOSE_BEHIND
            }
        };
        self.troops
            .units
            .iter()
            .all(|unit| unit.is_on_table && is_there(unit.pose.at))
    }

    /// Takes a place, with any other names that it has: "Mill Hill at J7" is J7.
    pub fn place(&mut self, prepositions: Prepositions) -> Option<Spot> {
        let mut spot = self.one_place(prepositions)?;
        while let Some(other) = self.place_meeting(&spot) {
            let is_finer = other.precision == Precision::Exact || spot.is_line(self.reader.roster);
            if is_finer && spot.precision != Precision::Exact {
                spot = other;
            }
        }
        Some(spot)
    }

    pub fn one_place(&mut self, prepositions: Prepositions) -> Option<Spot> {
        self.place_that(prepositions, |_| true)
    }

    pub fn place_that(
        &mut self,
        prepositions: Prepositions,
        test: impl Fn(&Spot) -> bool,
    ) -> Option<Spot> {
        let taken = self.clause.take(|part| match part {
            Part::Thing(preposition, Thing::Place(spot))
                if prepositions.contains(preposition) && test(spot) =>
            {
                Some(spot.clone())
            }
            _ => None,
        });
        taken.map(|spot| spot.value)
    }

    /// Takes a place that only says again where `spot` is.
    pub fn place_meeting(&mut self, spot: &Spot) -> Option<Spot> {
        const BESIDE: Prepositions = &[
            None,
            Some(Preposition::At),
            Some(Preposition::Of),
            Some(Preposition::Beside),
            Some(Preposition::By),
            Some(Preposition::To),
        ];
        let roster = self.reader.roster;
        let is_same = |other: &Spot| {
            let are_both_exact =
                other.precision == Precision::Exact && spot.precision == Precision::Exact;
            !are_both_exact && other.meets(spot, roster)
        };
        let other = self.place_that(BESIDE, is_same);
        other.or_else(|| {
            let described = self.clause.take(|part| match part {
                Part::Relative(relative)
                    if relative.distance.is_none() && spot.precision == Precision::Exact =>
                {
                    Some(relative.spot()).filter(|other| other.meets(spot, roster))
                }
                _ => None,
            });
            described.map(|other| other.value)
        })
    }

    /// Takes a place that is given by way of something else.
    pub fn relative_place(&mut self) -> Option<Spot> {
        let taken = self.clause.take(|part| match part {
            Part::Relative(relative) => Some(relative.spot()),
            _ => None,
        })?;
        let roster = self.reader.roster;
        let is_finer =
            |other: &Spot| other.precision == Precision::Exact && other.meets(&taken.value, roster);
        let exact = self.place_that(
            &[None, Some(Preposition::At), Some(Preposition::To)],
            is_finer,
        );
        Some(exact.unwrap_or(taken.value))
    }

    fn mention(
        &mut self,
        prepositions: Prepositions,
        role: Role,
        is_sure: bool,
    ) -> Option<Spanned<Mention>> {
        let roster = self.reader.roster;
        self.clause.take(|part| match part {
            Part::Thing(preposition, Thing::Troops(troops))
                if prepositions.contains(preposition) =>
            {
                let usual = if is_sure { role } else { Role::Friend };
                let fits =
                    can_be(troops, role, roster) && likelier_role(troops, usual, roster) == role;
                fits.then(|| troops.clone())
            }
            _ => None,
        })
    }

    /// Takes an enemy, with any words that say where they are: "the guns on the hill".
    pub fn enemy(&mut self, prepositions: Prepositions) -> Option<Party<'a>> {
        let mention = self.mention(prepositions, Role::Enemy, true)?;
        self.located_enemy(mention)
    }

    /// The same, for a verb that could as well take friends.
    pub fn sure_enemy(&mut self, prepositions: Prepositions) -> Option<Party<'a>> {
        let mention = self.mention(prepositions, Role::Enemy, false)?;
        self.located_enemy(mention)
    }

    fn located_enemy(&mut self, mut mention: Spanned<Mention>) -> Option<Party<'a>> {
        let roster = self.reader.roster;
        let spot_after = |part: &Spanned<Part>| match &part.value {
            _ if part.span.start < mention.span.end => None,
            Part::Thing(
                None
                | Some(
                    Preposition::At
                    | Preposition::Beside
                    | Preposition::By
                    | Preposition::From
                    | Preposition::Of
                    | Preposition::Across,
                ),
                Thing::Place(spot),
            ) => Some(spot.clone()),
            Part::Relative(relative) if relative.distance.is_none() => Some(relative.spot()),
            _ => None,
        };
        let mut located = None;
        while let Some((position, spot)) = self
            .clause
            .parts
            .iter()
            .enumerate()
            .find_map(|(position, part)| Some((position, spot_after(part)?)))
        {
            let Some(nearest) = nearest_to(&mention.value, Role::Enemy, spot.at, roster) else {
                break;
            };
            let unit = roster.units_of(nearest.candidates[0].who).next()?;
            let is_anyone = !mention.value.is_named && mention.value.kind.is_none();
            if spot.distance_to(unit.pose.at, roster) > SAME_PLACE || is_anyone {
                break;
            }
            self.clause.parts.remove(position);
            located = Some(nearest);
        }
        if let Some(located) = located {
            mention.value = located;
        }
        party(self.reader, &mention.value, Role::Enemy, &mention.span)
    }

    /// The troops of that role who were last named before this clause.
    pub fn named_before(&mut self, role: Role) -> Option<Party<'a>> {
        let roster = self.reader.roster;
        let mut latest_first = self.clause.things_before.iter().rev();
        let mention = latest_first.find_map(|thing| match thing {
            Thing::Troops(troops) if likelier_role(troops, role, roster) == role => Some(troops),
            _ => None,
        })?;
        let span = self.span();
        party(self.reader, mention, role, &span)
    }

    /// Takes a unit or a group of the writer's side.
    pub fn friends(&mut self, prepositions: Prepositions) -> Option<Party<'a>> {
        let mention = self.mention(prepositions, Role::Friend, true)?;
        let friends = party(self.reader, &mention.value, Role::Friend, &mention.span)?;
        let friends = one_or_group(self.reader, friends, &mention.span);
        // "The chasseurs on the hill".
        let roster = self.reader.roster;
        let is_where_they_are = |spot: &Spot| {
            friends
                .units
                .iter()
                .any(|unit| spot.distance_to(unit.pose.at, roster) <= SAME_PLACE)
        };
        self.place_that(&[Some(Preposition::At)], is_where_they_are);
        Some(friends)
    }

    pub fn distance(&mut self) -> Option<Distance> {
        let amount = self.clause.take(|part| match part {
            Part::Amount(amount) if amount.is_distance() => Some(*amount),
            _ => None,
        })?;
        Some(as_distance(self.reader, amount.value, amount.span))
    }

    pub fn way(&mut self) -> Option<Way> {
        let way = self.clause.take_sense(|sense| match sense {
            Sense::Way(way) => Some(way),
            _ => None,
        });
        way.map(|way| way.value)
    }

    /// In degrees, clockwise from north.
    pub fn compass(&mut self) -> Option<i64> {
        let degrees = self.clause.take_sense(|sense| match sense {
            Sense::Compass(degrees) => Some(degrees),
            _ => None,
        });
        degrees.map(|degrees| degrees.value)
    }

    /// Takes the pace that is asked for, as it is for these troops. Where their rules have just one
    /// speed, or they are of several kinds, it is only a note.
    pub fn pace(&mut self) -> Option<Pace> {
        let is_pace = |sense| {
            matches!(sense, Sense::Pace(_) | Sense::Haste | Sense::FullSpeed).then_some(sense)
        };
        let mut asked = self.clause.take_sense(is_pace)?;
        while let Some(later) = self.clause.take_sense(is_pace) {
            if later.value != Sense::Pace(Pace::March) {
                asked = later;
            }
        }
        let is_haste = !matches!(asked.value, Sense::Pace(Pace::March | Pace::Walk));
        let pace = match (self.troops.kind(), asked.value) {
            (Some(Kind::Infantry), Sense::Pace(Pace::March)) => Some(Pace::March),
            (Some(Kind::Infantry), Sense::Pace(Pace::ColumnMarch)) => Some(Pace::ColumnMarch),
            (Some(Kind::Infantry), _) if is_haste => Some(Pace::QuickMarch),
            (Some(Kind::Cavalry), Sense::Pace(Pace::Gallop) | Sense::FullSpeed) => {
                Some(Pace::Gallop)
            }
            (Some(Kind::Cavalry), Sense::Pace(Pace::Walk)) => Some(Pace::Walk),
            (Some(Kind::Cavalry), _) if is_haste => Some(Pace::Trot),
            _ => None,
        };
        let pace = pace.filter(|&pace| {
            self.refusal_of(Step::Go(Move::forward(Extent::OneMove, Some(pace))))
                .is_none()
        });
        if pace.is_none() && is_haste {
            self.reader.notes.push(asked.span);
        } else if let Sense::Pace(named @ (Pace::Trot | Pace::Gallop)) = asked.value
            && self.is_kind(Kind::Infantry)
        {
            let cause = format!("infantry cannot {}", named.name());
            self.reader.doubt(
                asked.span,
                cause,
                "Write march, quick march or column march.",
            );
        }
        pace
    }

    pub fn formation(&mut self) -> Option<Formation> {
        let formation = self.clause.take_sense(|sense| match sense {
            Sense::Formation(formation) => Some(formation),
            _ => None,
        })?;
        Some(formation.value)
    }

    /// Takes how the troops are to be drawn up as they go, in words to follow a move or a mission.
    pub fn drawn_up(&mut self) -> String {
        let is_abreast = self.clause.take_word(Sense::Abreast);
        let mut words = if self.clause.take_word(Sense::TwoLines) {
            " in two lines".to_owned()
        } else if let Some(formation) = self.formation() {
            format!(" in {}", formation.name())
        } else if is_abreast && self.troops.is_several() {
            " in line".to_owned()
        } else {
            String::new()
        };
        while let Some(post) = self.clause.take(|part| match part {
            Part::Post(post) => Some(post.clone()),
            _ => None,
        }) {
            words += &format!(", {}", post.value);
        }
        words
    }

    /// Takes the pace and the formation, in words to follow a mission or a verb with no pace of its own.
    pub fn manner(&mut self) -> String {
        let pace = match self.pace() {
            None | Some(Pace::March) => String::new(),
            Some(Pace::ColumnMarch) => " at column march".to_owned(),
            Some(pace) => format!(" at the {}", pace.name()),
        };
        pace + &self.drawn_up()
    }
}
