//! The battle as one commander, or the umpire, can see it. `visibility` makes these from the state.

use std::collections::HashMap;
use std::sync::Arc;

use super::round::{CallForOrders, Proof};
use super::standings::Standings;
use super::wording::Wording;
use crate::dice::Digest;
use crate::geometry::Bounds;
use crate::id::SideId;
use crate::model::{
    Activity, Contact, Event, LastSeen, Outcome, Piece, Score, StandingOrders, TurnTrack,
};
use crate::orders::{
    Allegiance, Ammunition, Circumstances, Group, KnownGroup, Orders, Roster, RosterUnit,
};
use crate::scenario::{Commander, Field, GroupName, PerSide, Settings, SideIndex};

#[derive(Debug, Clone)]
pub struct View {
    /// The game's name.
    pub game: String,
    pub settings: Arc<Settings>,
    pub field: Arc<Field>,
    pub wording: &'static dyn Wording,
    /// What guns can be told to fire, under this rule set or any other.
    pub ammunition: &'static [Ammunition],
    /// Whose view it is. `None` is the umpire's.
    pub seat: Option<Commander>,
    pub track: TurnTrack,
    pub campaign: Option<Standings>,
    /// In the scenario's order.
    pub units: Vec<VisibleUnit>,
    /// Whether fog hides part of the battle.
    pub is_fogged: bool,
    /// The enemy units that have been lost from sight.
    pub last_seen: Vec<LastSeen>,
    /// The groups that this seat's commander has made.
    pub own_groups: Vec<Group>,
    pub contacts: Vec<Contact>,
    /// The side that holds each objective.
    pub holders: Vec<Option<SideId>>,
    pub score: PerSide<Score>,
    pub outcome: Option<Outcome>,
    /// What was seen of the latest turn.
    pub events: Vec<Event>,
    /// For a commander who has been asleep: the views of the turns slept before the latest, in order.
    pub turns_slept: Vec<View>,
    /// Things the umpire did, which players are told of.
    pub notices: Vec<String>,
    pub call: Option<CallForOrders>,
    /// The rounds of the latest turn, with their secrets.
    pub proofs: Vec<Proof>,
    pub is_seeded: bool,
    pub receipt: Digest,
}

/// A unit as it is known.
#[derive(Debug, Clone)]
pub struct VisibleUnit {
    pub piece: Piece,
    /// Only for units that this seat commands.
    pub command: Option<StandingOrders>,
    /// In the middle of a turn: what it has been seen to do so far.
    pub so_far: Activity,
    /// The same for the turn before that.
    pub last_turn: Activity,
}

impl View {
    /// The reader's side. The umpire has none.
    pub fn side(&self) -> Option<SideId> {
        self.seat.as_ref().map(|seat| seat.side)
    }

    /// The reader's zone, while troops are being set out.
    pub fn zone_to_deploy_in(&self) -> Option<Bounds> {
        if !self.track.is_deploying() {
            return None;
        }
        self.settings.side(self.side()?).zone
    }

    pub fn pieces(&self) -> impl Iterator<Item = &Piece> + Clone {
        self.units.iter().map(|unit| &unit.piece)
    }

    /// Each unit's letter, in the view's order: capitals for the first side, and small letters for the
    /// second. After Z they start again.
    pub fn letters(&self) -> impl Iterator<Item = char> {
        const FIRST_LETTERS: PerSide<u8> = *b"Aa";
        let mut offsets: PerSide<u8> = [0, 0];
        self.pieces().map(move |piece| {
            let side = self.settings.index_of(piece.side());
            let letter = char::from(FIRST_LETTERS[side] + offsets[side]);
            offsets[side] = (offsets[side] + 1) % 26;
            letter
        })
    }

    pub fn allegiance_of(&self, piece: &Piece) -> Allegiance {
        match &self.seat {
            Some(seat) if seat.id == piece.spec.commander => Allegiance::Mine,
            Some(seat) if seat.side == piece.side() => Allegiance::Allied,
            _ => Allegiance::Enemy,
        }
    }

    /// The scenario's groups, as far as their units are in this view, and then the commander's own.
    pub fn groups(&self) -> Vec<KnownGroup> {
        let mut groups: Vec<KnownGroup> = Vec::new();
        let mut positions = HashMap::new();
        for piece in self.pieces() {
            for GroupName { id, name } in &piece.spec.groups {
                let position = *positions.entry(*id).or_insert(groups.len());
                if position == groups.len() {
                    groups.push(KnownGroup {
                        id: Some(*id),
                        name: name.clone(),
                        units: Vec::new(),
                    });
                }
                groups[position].units.push(piece.id());
            }
        }
        for Group { name, units } in &self.own_groups {
            groups.push(KnownGroup {
                id: None,
                name: name.clone(),
                units: units.clone(),
            });
        }
        groups
    }

    /// Everything that this seat's orders can name.
    pub fn roster(&self) -> Roster {
        let listed = |(unit, letter): (&VisibleUnit, char)| {
            let piece = &unit.piece;
            let command = unit
                .command
                .as_ref()
                .filter(|command| *command.orders != Orders::default());
            RosterUnit {
                id: piece.id(),
                name: piece.spec.name.clone(),
                letter,
                kind: piece.kind(),
                standing: self.allegiance_of(piece),
                in_play: !piece.status.is_gone(),
                is_on_table: piece.is_on_table(),
                is_prone: piece.prone,
                pose: piece.pose,
                orders: command
                    .map(|command| Box::new(command.remaining(&self.field.grid, piece.pose.at))),
            }
        };
        let enemy = match self.side() {
            Some(side) => self.settings.enemy_of(side),
            None => &self.settings.sides[SideIndex::First],
        };
        let circumstances = Circumstances {
            turn: self.track.turn_in_hand(),
            is_deploying: self.track.is_deploying(),
            forward: enemy.edge.forward().reversed(),
            groups: self.groups(),
            offers: self
                .call
                .as_ref()
                .map(|call| call.offers.clone())
                .unwrap_or_default(),
        };
        Roster::new(
            self.units.iter().zip(self.letters()).map(listed).collect(),
            self.field.clone(),
            [enemy.id.as_str(), &enemy.name],
            self.ammunition,
            circumstances,
        )
    }
}
