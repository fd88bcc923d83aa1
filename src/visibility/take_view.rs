//! The one door from the state to a player: takes the view from a seat.

use std::collections::{BTreeSet, HashMap};

use super::audience::{Audience, audience};
use super::fog_filter::Onlooker;
use super::shared_screen;
use crate::dice::Digest;
use crate::email::moment;
use crate::engine::Unit;
use crate::history::{State, TableState, TimelineEntry, Witnessed};
use crate::id::{CommanderId, SideId, UnitId};
use crate::model::{Activity, Event, Piece, Score};
use crate::rules;
use crate::view::{CallForOrders, Proof, View, VisibleUnit};

/// Who is looking.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Viewer {
    Umpire,
    Commander(CommanderId),
    /// All of a side's commanders together.
    Side(SideId),
    /// Both sides at once. Neither may learn anything from what they are shown.
    Room,
}

/// One step of a turn, or a moment between turns.
pub struct Scene<'a> {
    pub table: &'a TableState,
    pub beat: &'a TimelineEntry,
    /// The turn that it belongs to.
    pub turn: u32,
    pub events: &'a [Event],
    /// Whether it is the last of its beat.
    pub is_last: bool,
    seen: BTreeSet<UnitId>,
    before: HashMap<UnitId, crate::geometry::Pose>,
    /// Those who will be found to have slipped out of sight at the next look.
    slipping: BTreeSet<UnitId>,
    /// Those who were in a melee at some time in this step.
    fighters: Vec<Piece>,
}

impl Scene<'_> {
    /// The table after this step, with only this step's events.
    pub fn view(&self, viewer: Viewer) -> View {
        if viewer == Viewer::Room && self.table.is_fogged() {
            return {
                let view = self.table.shared_picture(&self.fighters, self.events);
                View { track: view.track.labelled(self.turn), ..view }
            };
        }
        let mut view = self.table.picture(viewer, &[(self.events, &self.seen)]);
        // F3: where they went since the last look was not seen.
        let (is_fogged, side) = (view.is_fogged, view.side());
        let slips = |unit: UnitId| {
            self.table
                .battle()
                .unit(unit)
                .filter(|unit| is_fogged && Some(unit.side()) != side && self.slipping.contains(&unit.id()))
        };
        view.events.retain(|event| !event.is_movement() || event.unit().and_then(slips).is_none());
        for piece in view.units.iter_mut().map(|known| &mut known.piece) {
            if let Some(last) = slips(piece.id()).and_then(|unit| unit.trace.as_ref()).map(|trace| &trace.piece) {
                (piece.pose, piece.formation, piece.prone, piece.stragglers) =
                    (last.pose, last.formation, last.prone, last.stragglers.clone());
            }
        }
        for known in &mut view.units {
            let has_moved =
                |event: &Event| matches!(event, Event::Moved(movement) if movement.unit == known.piece.id());
            let start = self.before.get(&known.piece.id()).filter(|_| view.events.iter().any(has_moved));
            known.so_far.distance = start.map_or(0, |_| known.so_far.distance);
            known.so_far.start = start.copied().unwrap_or(known.piece.pose);
        }
        view.track = view.track.labelled(self.turn);
        view
    }
}

impl TableState {
    /// F6: the fog lifts when the battle ends.
    pub fn is_fogged(&self) -> bool {
        self.battle().has_fog && self.battle().outcome.is_none()
    }

    /// The table and what was seen of `events`, with nothing of the post.
    fn picture(&self, viewer: Viewer, events: &[(&[Event], &BTreeSet<UnitId>)]) -> View {
        let (battle, scenario) = (&self.battle(), &self.start().scenario);
        let seat = scenario
            .commanders
            .iter()
            .find(|seat| viewer == Viewer::Commander(seat.id) || viewer == Viewer::Side(seat.side));
        let side = seat.map(|seat| seat.side);
        let is_fogged = self.is_fogged() && viewer != Viewer::Umpire;
        if is_fogged && side.is_none() {
            let deployed =
                events.iter().any(|(events, _)| events.contains(&Event::Deployed)).then_some(Event::Deployed);
            return self.shared_picture(&[], deployed.as_slice());
        }
        let is_ours = |unit: &Unit| !is_fogged || Some(unit.side()) == side;
        let commands = |unit: &Unit| {
            [Viewer::Umpire, Viewer::Commander(unit.piece.spec.commander), Viewer::Side(unit.side())].contains(&viewer)
        };

        let mut told = Vec::new();
        for (events, seen) in events {
            match side.filter(|_| is_fogged) {
                Some(side) => {
                    let is_ours = &|id| battle.unit(id).is_some_and(is_ours);
                    told.extend(Onlooker { side, in_sight: (*seen).clone(), is_ours }.watch(events));
                }
                None => told.extend_from_slice(events),
            }
        }
        told.retain(|event| {
            audience(event) != Audience::OwnCommander
                || event.unit().and_then(|id| battle.unit(id)).is_some_and(commands)
        });

        let mut glimpses: HashMap<UnitId, Activity> = HashMap::new();
        for event in told.iter().filter(|_| is_fogged) {
            if let Event::Moved(movement) = event {
                let start = crate::geometry::Pose { at: movement.path[0], facing: movement.facing };
                let so_far =
                    glimpses.entry(movement.unit).or_insert(Activity { start, stirred: true, ..Activity::default() });
                (so_far.distance, so_far.pace, so_far.charging) =
                    (so_far.distance + movement.distance, movement.pace, movement.charging);
            }
        }
        let can_be_named = |enemy: UnitId| battle.unit(enemy).is_some_and(|unit| unit.is_seen || !is_fogged);
        let as_known = |unit: &Unit, activity: &Activity, glimpse: Option<Activity>| {
            if !is_ours(unit) {
                let glimpse = glimpse.unwrap_or(Activity::starting_at(unit.piece.pose));
                return Activity { is_seen_charging: activity.is_seen_charging, ..glimpse };
            }
            let mut activity = activity.clone();
            activity.held_up_by.take_if(|_| !commands(unit));
            for marker in &mut activity.markers {
                marker.provoked_by.take_if(|enemy| !can_be_named(*enemy));
            }
            activity
        };
        let known = |unit: &Unit| VisibleUnit {
            piece: unit.piece.clone(),
            command: commands(unit).then(|| unit.command.clone()),
            so_far: as_known(unit, &unit.now, glimpses.get(&unit.id()).cloned()),
            last_turn: as_known(unit, &unit.last, None),
        };
        let ids = scenario.units.iter().map(|spec| spec.id).chain(battle.added.iter().copied());
        let (present, hidden): (Vec<&Unit>, Vec<&Unit>) =
            ids.filter_map(|id| battle.unit(id)).partition(|unit| is_ours(unit) || unit.is_seen);

        let holders = match side {
            Some(side) if is_fogged => battle.beliefs[battle.settings.rank(side)].clone(),
            _ => battle.holders.clone(),
        };
        // F5: points for losses would tell of what was not seen.
        let believed = battle
            .settings
            .sides
            .each_ref()
            .map(|side| Score { objectives: battle.field.points_held(&holders, side.id), losses: 0 });
        View {
            game: self.start().game.clone(),
            settings: scenario.settings.clone(),
            field: scenario.field.clone(),
            wording: rules::wording(&scenario.settings),
            ammunition: rules::all_ammunition(),
            seat: seat.cloned(),
            track: battle.track,
            campaign: if viewer == Viewer::Room { self.shared_standings() } else { self.standings(side) },
            units: present.into_iter().map(known).collect(),
            is_fogged,
            traces: hidden.into_iter().filter_map(|unit| unit.trace.clone()).collect(),
            contacts: battle.contacts.clone(),
            score: if is_fogged { believed } else { battle.score },
            holders,
            outcome: battle.outcome.clone(),
            events: told,
            notices: Vec::new(),
            call: None,
            proofs: Vec::new(),
            is_seeded: self.start().seeded,
            receipt: Digest::default(),
        }
    }

    /// What that commander knows of the table, without the story of the turn.
    pub fn table_for(&self, commander: CommanderId) -> View {
        self.table_from(Viewer::Commander(commander))
    }

    pub fn table_from(&self, viewer: Viewer) -> View {
        self.picture(viewer, &[])
    }

    /// The table as it stands, with the latest turn.
    pub fn view_from(&self, viewer: Viewer) -> View {
        let mut told: Vec<_> = self
            .current()
            .latest_rounds
            .iter()
            .map(|round| (&round.record.resolution.events[..], &round.in_sight))
            .collect();
        told.extend(self.current().ruled_losses.iter().map(|losses| (&losses.record[..], &losses.in_sight)));
        self.picture(viewer, &told)
    }

    /// The same with only the latest round, where a turn has two.
    pub fn view_of_round(&self, viewer: Viewer) -> View {
        let told =
            self.current().latest_rounds.last().map(|round| (&round.record.resolution.events[..], &round.in_sight));
        self.picture(viewer, told.as_slice())
    }
}

impl State {
    /// What that commander knows. `None` is the umpire, who knows everything.
    pub fn view(&self, commander: Option<CommanderId>) -> View {
        self.view_as(commander.map_or(Viewer::Umpire, Viewer::Commander))
    }

    pub fn view_as(&self, viewer: Viewer) -> View {
        let commander = if let Viewer::Commander(commander) = viewer { Some(commander) } else { None };
        let seats = self.scenario().commanders.iter();
        let readers =
            seats.filter(|seat| [Viewer::Room, Viewer::Side(seat.side), Viewer::Commander(seat.id)].contains(&viewer));
        let readers: Vec<CommanderId> = readers.map(|seat| seat.id).collect();
        let absent = self
            .seats
            .players
            .iter()
            .filter(|(_, player)| (player.is_absent || player.has_resigned) && self.round.is_some());
        let stand_ins = absent.map(|(id, _)| {
            format!("The computer deputy gives the orders of {}, until they write again.", self.table.name_of(*id))
        });
        let proofs = self.table.current().latest_rounds.iter().map(|Witnessed { record: played, .. }| {
            let (round, commitment) = (played.resolution.round, played.round.opening.commitment);
            // An ending that revealed the secrets may have been rolled back since.
            let revealed = self.revealed.get(&round).filter(|_| self.battle().outcome.is_some());
            Proof { round, commitment, secret: played.resolution.secret.or(revealed.copied()) }
        });
        // That the enemy too was told of a ruling would show that they see the unit.
        let notices = match viewer {
            Viewer::Room if self.table.is_fogged() => self.public_notices(),
            _ => self.notices_read_by(&readers),
        };
        View {
            notices: notices.into_iter().chain(stand_ins).collect(),
            call: self.round.as_ref().map(|round| CallForOrders {
                round: round.opening.round,
                commitment: round.opening.commitment,
                deadline: self.deadline().map(|deadline| moment(deadline, self.zone_of(commander))),
                is_by_mail: self.clock.schedule.is_some(),
                is_owed: !round.is_locked
                    && commander.is_some_and(|commander| round.opening.owing.contains(&commander)),
                is_locked: round.is_locked,
                ends: self.countdown().map(|time| time.as_second()),
                roll: round.persons().map(|id| (self.table.name_of(id).to_owned(), round.desk(id).is_in())).collect(),
                is_in: commander.is_some_and(|commander| round.desk(commander).is_in()),
                was_ready: commander.is_some_and(|commander| round.desk(commander).was_ready),
                signal: commander.and_then(|commander| round.desk(commander).signal),
            }),
            proofs: proofs.collect(),
            receipt: self.receipt,
            ..self.table.view_from(viewer)
        }
    }

    /// Goes through the game as it now stands, from the beat numbered `first`. A round is shown a step at a time.
    pub fn scenes<E>(&self, first: usize, mut watch: impl FnMut(&Scene) -> Result<(), E>) -> Result<(), E> {
        let mut table = self.table_until(first);
        for beat in &self.timeline[first..] {
            let poses =
                |table: &TableState| table.battle().units.iter().map(|unit| (unit.id(), unit.piece.pose)).collect();
            let TimelineEntry::Played(played) = beat else {
                table.advance(beat);
                let (turn, seen) = (table.battle().track.turn_shown(), table.battle().in_sight());
                watch(&Scene {
                    table: &table,
                    beat,
                    turn,
                    events: &[],
                    is_last: true,
                    seen,
                    before: HashMap::new(),
                    slipping: BTreeSet::new(),
                    fighters: Vec::new(),
                })?;
                continue;
            };
            let turn = table.battle().track.turn_of_record();
            let mut steps = played.resolution.events.chunk_by(|_, next| !matches!(next, Event::Phase(_))).peekable();
            let mut later = &played.resolution.events[..];
            while let Some(events) = steps.next() {
                later = &later[events.len()..];
                let until_look = later.iter().take_while(|event| **event != Event::Looked);
                let slipping = until_look
                    .filter_map(|event| if let Event::Vanished { unit, .. } = event { Some(*unit) } else { None })
                    .collect();
                let (seen, before) = (table.battle().in_sight(), poses(&table));
                let mut fighters = shared_screen::fighters(&table.battle());
                for event in events {
                    table.current_mut().battle.apply(event);
                    if let Event::Contact(contact) = event {
                        let met = [contact.attacker, contact.defender].map(|unit| table.battle().unit(unit));
                        fighters.extend(met.into_iter().flatten().map(|unit| unit.piece.clone()));
                    }
                }
                watch(&Scene {
                    table: &table,
                    beat,
                    turn,
                    events,
                    is_last: steps.peek().is_none(),
                    seen,
                    before,
                    slipping,
                    fighters,
                })?;
            }
        }
        Ok(())
    }
}
