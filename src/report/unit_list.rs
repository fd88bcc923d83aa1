//! The lists of units.

use super::narrator::Narrator;
use super::shelter;
use super::text_map::letters;
use crate::id::{SideId, UnitId};
use crate::model::{LastSeen, Mood, Piece, Status};
use crate::orders::Allegiance;
use crate::scenario::{Kind, LossUnit};
use crate::text::capitalised;
use crate::view::{UnitAdvice, VisibleUnit};

pub struct UnitList {
    pub heading: String,
    pub rank: usize,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub id: UnitId,
    /// Its letter on the character map.
    pub letter: char,
    pub name: String,
    pub strength: String,
    /// The share of its men in the ranks, in percent.
    pub fitness: u32,
    pub facts: Vec<String>,
}

impl Narrator<'_> {
    pub fn rolls(&self, outlooks: &[UnitAdvice]) -> Vec<UnitList> {
        let view = self.view;
        let units: Vec<_> = view.units.iter().zip(outlooks).zip(letters(view)).collect();
        let roll = |heading: String, side: SideId, test: &dyn Fn(&Piece) -> bool| {
            let units = units.iter().filter(|((known, _), _)| known.piece.side() == side && test(&known.piece));
            UnitList {
                heading,
                rank: view.settings.rank(side),
                rows: units.map(|((known, outlook), letter)| self.row(known, outlook, *letter)).collect(),
            }
        };
        let mut rolls = match view.side() {
            None => view.settings.sides.iter().map(|side| roll(side.name.clone(), side.id, &|_| true)).collect(),
            Some(side) => vec![
                roll("Your troops".to_owned(), side, &|piece| view.allegiance_of(piece) == Allegiance::Mine),
                roll("Your allies".to_owned(), side, &|piece| view.allegiance_of(piece) == Allegiance::Allied),
                roll("The enemy".to_owned(), view.settings.enemy_of(side).id, &|_| true),
            ],
        };
        let traces = view.traces.iter().map(|LastSeen { piece, turn }| {
            let when = if *turn == 0 { "at the outset".to_owned() } else { format!("on turn {turn}") };
            let facts =
                vec![format!("Last seen {when} at {}, {}.", self.spot(piece.pose.at), piece.formation.phrase())];
            Row {
                id: piece.id(),
                letter: '?',
                name: piece.spec.name.clone(),
                strength: self.strength(piece),
                fitness: 0,
                facts,
            }
        });
        let rank = view.side().map_or(0, |side| 1 - view.settings.rank(side));
        rolls.push(UnitList { heading: "Out of sight".to_owned(), rank, rows: traces.collect() });
        rolls.retain(|roll| !roll.rows.is_empty());
        rolls
    }

    fn row(&self, known: &VisibleUnit, outlook: &UnitAdvice, letter: char) -> Row {
        let piece = &known.piece;
        let (strength, facts) = match piece.is_on_table() {
            true => (self.strength(piece), self.facts(known, outlook)),
            false if piece.status == Status::Waiting => (
                format!("due on turn {} at {}", piece.spec.arrives, self.view.field.grid.cell(piece.pose.at)),
                self.standing(known).into_iter().collect(),
            ),
            false => (piece.status_name().to_owned(), Vec::new()),
        };
        let fitness = if piece.is_on_table() { piece.present * 100 / piece.spec.figures.max(1) } else { 0 };
        Row { id: piece.id(), letter, name: piece.spec.name.clone(), strength, fitness, facts }
    }

    pub fn strength(&self, piece: &Piece) -> String {
        self.view.wording.strength(piece, self)
    }

    pub fn standing(&self, known: &VisibleUnit) -> Option<String> {
        let command = known.command.as_ref().filter(|_| self.view.outcome.is_none())?;
        let counters = command.orders.counters.iter().map(|counter| format!(" And {}.", self.counter(counter)));
        Some(format!(
            "Standing order: {}.{}",
            self.order(command.plain_steps(), command.orders.plain.fire),
            counters.collect::<String>()
        ))
    }

    fn facts(&self, known: &VisibleUnit, outlook: &UnitAdvice) -> Vec<String> {
        let (view, piece) = (self.view, &known.piece);
        let arms = view.wording.troops(piece);
        let order = match piece.present {
            0 if piece.is_unmanned() => "unmanned".to_owned(),
            0 => "scattered".to_owned(),
            _ => piece.formation.phrase(),
        };
        let cover = shelter::words(view, piece).map(|words| format!(", {words}")).unwrap_or_default();
        let prone = if piece.prone && piece.stands() { ", prone" } else { "" };
        let mut facts = vec![format!(
            "{arms}, {order}{prone}{cover}. At {}, facing {}.",
            self.spot(piece.pose.at),
            piece.pose.facing
        )];
        let stragglers = piece.stragglers.iter().map(|group| {
            let mood = match group.mood {
                Mood::GoneToGround => "gone to ground",
                Mood::Heartened => "about to rejoin",
                Mood::Fleeing => "in flight",
                Mood::Rallied => "rallied and returning",
            };
            format!("{} {mood} in {}", group.figures, view.field.grid.cell(group.at))
        });
        let opponents: std::collections::BTreeSet<UnitId> =
            view.contacts.iter().filter_map(|contact| contact.opponent_of(piece.id())).collect();
        let state: Vec<String> = (opponents.iter().map(|enemy| format!("in a melee with {enemy}")))
            .chain(stragglers)
            .chain(
                (piece.lost > 0 && piece.spec.base.wound == LossUnit::Figure).then(|| format!("{} lost", piece.lost)),
            )
            .chain(known.so_far.markers.iter().filter_map(|marker| view.wording.marker(*marker)))
            .collect();
        facts.extend((!state.is_empty()).then(|| capitalised(&state.join("; ")) + "."));
        if let Some(standing) = self.standing(known) {
            facts.push(standing);
            let turn = match (view.track.is_midway(), outlook.moves_second) {
                (true, true) if opponents.is_empty() && piece.stands() => "May counter-move now.",
                (true, _) => "Cannot counter-move.",
                (false, true) => "Moves second.",
                (false, false) => "Moves first.",
            };
            let nearest = outlook.nearest.map(|(enemy, range, band)| {
                let band = band.map_or(
                    if matches!(piece.kind(), Kind::Cavalry | Kind::Leader) {
                        String::new()
                    } else {
                        " (out of range)".to_owned()
                    },
                    |band| format!(" ({band} range)"),
                );
                format!(" Nearest enemy: {enemy}, {}{band}.", self.range(range))
            });
            facts.push(format!("{turn}{}", nearest.unwrap_or_default()));
        }
        facts
    }
}
