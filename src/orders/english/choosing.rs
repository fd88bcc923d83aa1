//! Chooses what a clause's verb means from the parts that it has, or supplies a verb if it has none.

use super::clause::{Clause, Part};
use super::fighting::is_held;
use super::frame::Frame;
use super::party::{Role, likelier_role};
use super::reader::{Precision, Thing};
use super::sense::Preposition::{Across, Against, Along, At, For, Round, To, Toward, Via};
use super::sense::{Action, Preposition, Sense, Way};
use crate::orders::grammar::instruction::Spanned;
use crate::scenario::Kind;

/// `last_action` is that of the clause before, for the same troops.
pub fn action_of(frame: &mut Frame, last_action: Option<Action>) -> Action {
    if frame.clause.take_word(Sense::UnderFire) {
        return Action::Fire;
    }
    match likeliest(frame) {
        None | Some(Action::Begin) => implied_action(frame, last_action),
        Some(Action::Send) if !frame.clause.parts.is_empty() => implied_action(frame, None),
        Some(action) => refined(frame, action),
    }
}

/// Of the things that the verb can mean, the one that has a use for the clause's parts.
fn likeliest(frame: &Frame) -> Option<Action> {
    let clause = &frame.clause;
    let roster = frame.reader.roster;
    let has_enemy = frame.names(Role::Enemy);
    let has_ground = clause.has_ground();
    let has_formation = clause.has(|part| matches!(part, Part::Word(Sense::Formation(_))));
    let has_line = clause.has_place(&[None], |spot| spot.is_barrier(roster));
    let is_at_ground = clause.has_place(&[Some(At)], |spot| is_held(frame, spot));
    let suitability = |action: &Action| match action {
        Action::Begin | Action::Cancel => 0,
        Action::Cross if has_line => 6,
        // "Stand", to troops who are lying down and are to move.
        Action::Rise if clause.actions.len() > 1 => {
            if frame.has_sequel && frame.troops.units.iter().all(|unit| unit.is_prone) {
                6
            } else {
                1
            }
        }
        Action::Form if has_formation => 6,
        Action::Fire | Action::Strike
            if frame.is_kind(Kind::Artillery) && (has_enemy || is_at_ground) =>
        {
            6
        }
        Action::Fire if frame.is_kind(Kind::Cavalry) => 1,
        Action::Cross | Action::Form => 1,
        _ if action.is_hostile() && (has_enemy || is_at_ground) => 5,
        _ if action.is_friendly() && frame.names(Role::Friend) && !has_enemy => 4,
        // "Go at I3" is no attack if nobody is there.
        _ if action.is_hostile()
            && has_ground
            && (!clause.has_preposition(&[None])
                || clause.does(Action::Head) && !is_any_ground_held(frame)) =>
        {
            1
        }
        Action::Send | Action::Head if clause.parts.is_empty() => 2,
        Action::Send
            if has_ground
                && !clause.does(Action::Stay)
                && !(clause.does(Action::Attack) && clause.has_preposition(&[None])) =>
        {
            4
        }
        Action::Stay if clause.does(Action::Rest) && !has_ground && clause.parts.is_empty() => 2,
        _ => 3,
    };
    // Of several that suit as well, the first in the vocabulary is taken.
    clause.actions.iter().copied().rev().max_by_key(suitability)
}

/// What a verb comes to with these parts: "take" an enemy is to attack him, and "defend" a friend to screen him.
fn refined(frame: &Frame, action: Action) -> Action {
    let clause = &frame.clause;
    let has_enemy = frame.names(Role::Enemy);
    let has_friend = frame.names(Role::Friend);
    let is_guns = frame.is_kind(Kind::Artillery);
    let has_way = clause.has(|part| matches!(part, Part::Word(Sense::Way(_))));
    let is_of_troops_ordered = clause.subject.is_some() || clause.has_pronoun;
    match action {
        Action::Switch | Action::Form if clause.has(|part| matches!(part, Part::Load(_))) => {
            Action::Fire
        }
        Action::Switch if has_enemy || (is_guns && clause.has_ground()) => Action::Fire,
        Action::Switch if clause.has_thing() => Action::Move,
        Action::Form if has_enemy && clause.has_preposition(&[Some(To)]) => Action::Fire,
        Action::Turn if has_enemy && clause.has_preposition(&[Some(At), Some(Against)]) => {
            Action::Strike
        }
        Action::Turn if is_turn_a_move(clause) => Action::Head,
        // "Go into column."
        Action::Head | Action::Move
            if clause.parts.len() == 1
                && matches!(clause.parts[0].value, Part::Word(Sense::Formation(_)))
                && (action == Action::Head
                    || frame
                        .reader
                        .typed(&clause.parts[0].span)
                        .starts_with("into")) =>
        {
            Action::Form
        }
        Action::Leave if clause.has_word(Sense::InPlace) => Action::Stay,
        Action::Leave if is_of_troops_ordered && clause.has_preposition(&[Some(At)]) => {
            Action::Stay
        }
        Action::Rally if frame.is_kind(Kind::Leader) && has_friend => Action::Join,
        Action::Defend if has_friend && !has_enemy && !clause.has_ground() => Action::Screen,
        Action::Defend if clause.has_word(Sense::Flank) || (has_way && !clause.has_ground()) => {
            Action::Screen
        }
        Action::Follow | Action::FollowUp if has_enemy && !has_friend => Action::Pursue,
        Action::Follow if !has_friend && clause.has_preposition(&[None]) => Action::Move,
        Action::Join if has_enemy && !has_friend => Action::Attack,
        Action::Join if !has_friend && clause.has_preposition(&[None]) && clause.has_ground() => {
            Action::Defend
        }
        Action::Take
            if is_at_enemy(frame, &[None])
                || clause.has(|part| matches!(part, Part::Approach(_))) =>
        {
            Action::Attack
        }
        Action::Take
            if is_of_troops_ordered
                && (has_way || clause.has_preposition(&[Some(To), Some(Toward), Some(Along)])) =>
        {
            Action::Head
        }
        Action::Move if is_at_enemy(frame, &[Some(Against), None]) => {
            Action::Strike.or_attack(is_guns)
        }
        Action::Head if is_at_enemy(frame, &[Some(Against), Some(At), Some(For), None]) => {
            Action::Strike.or_attack(is_guns)
        }
        Action::Head if clause.has_word(Sense::InFlank) && is_on_enemy_ground(frame) => {
            Action::Attack
        }
        Action::CarryOn if clause.has(|part| matches!(part, Part::Load(_))) => Action::Fire,
        Action::CarryOn | Action::KeepGoing
            if has_enemy && !clause.has_preposition(&[Some(To), Some(Toward)]) =>
        {
            Action::Strike
        }
        Action::CarryOn | Action::KeepGoing
            if clause.has_thing() || clause.has(|part| matches!(part, Part::Amount(_))) =>
        {
            Action::Move
        }
        action => action,
    }
}

impl Action {
    /// Guns keep this action, and other troops attack.
    fn or_attack(self, is_guns: bool) -> Self {
        if is_guns { self } else { Self::Attack }
    }
}

/// "Swing round to K4."
fn is_turn_a_move(clause: &Clause) -> bool {
    clause.has(|part| match part {
        Part::Thing(Some(Round | Via | Across), _) | Part::Relative(_) => true,
        Part::Thing(Some(To), Thing::Place(spot)) => spot.precision == Precision::Exact,
        _ => false,
    })
}

/// Whether the clause names the enemy after one of these prepositions, or is "against" a place.
fn is_at_enemy(frame: &Frame, prepositions: &[Option<Preposition>]) -> bool {
    let roster = frame.reader.roster;
    frame.clause.has(|part| match part {
        Part::Thing(preposition, Thing::Troops(troops)) => {
            prepositions.contains(preposition)
                && likelier_role(troops, Role::Enemy, roster) == Role::Enemy
        }
        Part::Thing(Some(Against), Thing::Place(_)) => prepositions.contains(&Some(Against)),
        _ => false,
    })
}

/// The verb that a clause leaves out: "hussars K4", "guns on the Zouaves", "then the village".
/// `Begin` means that there is no telling.
fn implied_action(frame: &mut Frame, last_action: Option<Action>) -> Action {
    let clause = &frame.clause;
    let is_bare_thing = clause.has_preposition(&[None, Some(At)]);
    let has_word = |test: fn(Sense) -> bool| {
        clause.has(|part| matches!(part, Part::Word(sense) if test(*sense)))
    };
    let says_where = clause.has_thing()
        || clause.has(|part| matches!(part, Part::Amount(_)))
        || has_word(|sense| {
            sense.is_direction() || matches!(sense, Sense::OutOfRange | Sense::ByRoad)
        });
    if let Some(last) =
        last_action.filter(|last| is_bare_thing && (last.is_hostile() || last.is_friendly()))
    {
        last
    } else if clause.has(|part| matches!(part, Part::Load(_))) || clause.has_word(Sense::AtWill) {
        Action::Fire
    } else if is_aimed_at_enemy(frame) {
        against_enemy(frame)
    } else if clause.has_word(Sense::OutOfRange) && last_action.is_some() {
        Action::Keep
    } else if says_where {
        to_somewhere(frame, last_action)
    } else if clause.has_word(Sense::InPlace) {
        Action::Hold
    } else if clause.has_word(Sense::Preposition(Preposition::InSupportOf)) {
        Action::Support
    } else if clause.has_word(Sense::InCover) {
        Action::TakeCover
    } else if has_word(|sense| {
        matches!(
            sense,
            Sense::Formation(_) | Sense::TwoLines | Sense::Abreast
        )
    }) || clause.has_facing()
    {
        Action::Form
    } else if has_word(|sense| matches!(sense, Sense::Pace(_) | Sense::Haste | Sense::FullSpeed)) {
        Action::Hurry
    } else {
        Action::Begin
    }
}

fn is_aimed_at_enemy(frame: &Frame) -> bool {
    let is_sure = !frame.names(Role::Friend)
        || (frame.is_kind(Kind::Artillery) && frame.clause.has_preposition(&[Some(At)]));
    is_sure && is_at_enemy(frame, &[None, Some(At), Some(To), Some(Against), Some(For)])
}

fn against_enemy(frame: &mut Frame) -> Action {
    let clause = &frame.clause;
    let is_sent_in = clause.does(Action::Send)
        || clause.has_preposition(&[Some(Against)])
        || clause.has_word(Sense::FullSpeed);
    if frame.is_kind(Kind::Artillery) {
        Action::Fire
    } else if is_sent_in
        || clause.has_word(Sense::InFlank)
        || frame.is_kind(Kind::Cavalry) && clause.has_preposition(&[Some(At), Some(To)])
    {
        Action::Attack
    } else {
        let options = vec![Action::Attack, Action::Fire, Action::Charge];
        frame.choose(
            "this does not say what to do to that enemy",
            "Write attack, fire at or charge.",
            options,
        )
    }
}

fn is_any_ground_held(frame: &Frame) -> bool {
    frame
        .clause
        .has(|part| matches!(part, Part::Thing(_, Thing::Place(spot)) if is_held(frame, spot)))
}

fn is_on_enemy_ground(frame: &Frame) -> bool {
    let roster = frame.reader.roster;
    frame.clause.has_place(&[Some(At)], |spot| {
        spot.is_area(roster) && is_held(frame, spot)
    })
}

/// "On the village" is a target, if the enemy is there.
fn to_somewhere(frame: &mut Frame, last_action: Option<Action>) -> Action {
    let is_on_enemy_ground = frame.clause.actions.is_empty() && is_on_enemy_ground(frame);
    let is_bare_number = frame
        .clause
        .parts
        .iter()
        .all(|part| matches!(part.value, Part::Amount(amount) if amount.measure.is_none()));
    if is_on_enemy_ground && frame.is_kind(Kind::Artillery) {
        Action::Fire
    } else if is_on_enemy_ground {
        Action::Attack
    } else if matches!(
        frame.clause.parts[..],
        [Spanned {
            value: Part::Word(Sense::Way(Way::Left | Way::Right)),
            ..
        }]
    ) {
        frame.choose(
            "this does not say whether to move or to turn",
            "Add a verb.",
            vec![Action::Move, Action::Turn],
        )
    } else if is_bare_number {
        frame.doubt(
            "this does not say what the number is for",
            "Add a verb, as in: advance 3.",
        );
        Action::Move
    } else if last_action == Some(Action::Retire) {
        Action::Retire
    } else if frame
        .clause
        .has(|part| matches!(part, Part::Amount(_) | Part::Word(Sense::ByRoad)))
    {
        Action::Move
    } else {
        Action::Head
    }
}
