//! Has a clause fitted to its verb, and accounts for any part that is left over.

use super::clause::{Part, Time};
use super::conditions::Condition;
use super::deed::{Deed, Effect};
use super::denials::denial;
use super::drill;
use super::fighting;
use super::frame::{Frame, Prepositions};
use super::helping;
use super::moves::{carry_on, doubt_goal, movement};
use super::party::{Role, likelier_role};
use super::reader::{DOES_NOT_FIT, Thing};
use super::relative::Side;
use super::sense::{Action, Preposition, Sense, Way};
use super::standing;
use crate::orders::grammar::instruction::Spanned;
use crate::orders::syntax::Step;
use crate::scenario::{Formation, Kind};

/// What the clause tells its troops.
pub fn deeds(frame: &mut Frame, action: Action) -> Vec<Deed> {
    let range = standing::range_to_avoid(frame);
    let only_gets_away = range.is_some()
        && (action.is_move() || action == Action::Leave)
        && !frame
            .clause
            .has(|part| !matches!(part, Part::Word(_) | Part::Facing(_)));
    if range.is_some()
        && frame.clause.is_denied
        && (only_gets_away || frame.clause.parts.is_empty())
    {
        frame.doubt(
            "it is not clear what this denies",
            "Say what the troops are to do.",
        );
    }
    let mut deeds = match &range {
        Some(range) if only_gets_away => {
            frame.clause.take_word(Sense::Way(Way::Back));
            vec![Deed::new(
                Effect::Move,
                format!("fall back out of {range}{}", frame.manner()),
            )]
        }
        Some(_)
            if matches!(action, Action::Keep | Action::Stay) && frame.clause.parts.is_empty() =>
        {
            Vec::new()
        }
        _ if frame.clause.is_denied => denial(frame, action),
        _ if frame.clause.is_called_off => called_off(frame, action),
        _ => fit(frame, action),
    };
    if let Some(range) = range.filter(|_| !only_gets_away) {
        deeds.push(Deed::new(Effect::Limit, format!("keep out of {range}")));
    }
    let facing = frame.clause.take(|part| match part {
        Part::Facing(words) => Some(words.clone()),
        _ => None,
    });
    deeds.extend(facing.map(|facing| Deed::new(Effect::Drill, format!("face {}", facing.value))));
    account_for_the_rest(frame, &deeds);
    deeds
}

/// "Stop firing", "call off the attack on the town".
fn called_off(frame: &mut Frame, action: Action) -> Vec<Deed> {
    frame.clause.parts.clear();
    if matches!(action, Action::Fire | Action::Strike) {
        vec![Deed::new(Effect::Fire, "hold fire")]
    } else if frame.has_sequel {
        Vec::new()
    } else {
        vec![Deed::hold()]
    }
}

fn account_for_the_rest(frame: &mut Frame, deeds: &[Deed]) {
    frame.clause.take_word(Sense::ThisTurn);
    let has_goal = deeds.iter().any(|deed| deed.to.is_some());
    for part in std::mem::take(&mut frame.clause.parts) {
        let is_comment = match &part.value {
            Part::Word(Sense::Haste | Sense::Onward | Sense::KeepsFacing) => true,
            Part::Word(Sense::Compass(_)) => has_goal,
            Part::OnOneSide => deeds.iter().all(|deed| !deed.is_vague),
            Part::Word(Sense::InPlace) => deeds.iter().all(|deed| !deed.is_move()) || has_goal,
            // With a place to go to, these only say why.
            Part::Word(Sense::InCover | Sense::Flank)
            | Part::Word(Sense::Preposition(Preposition::InSupportOf))
            | Part::Thing(Some(Preposition::InSupportOf | Preposition::Beside), Thing::Troops(_)) => {
                has_goal
            }
            _ => false,
        };
        if is_comment {
            frame.reader.notes.push(part.span);
        } else {
            let cause = format!("\"{:.40}\" {DOES_NOT_FIT}", frame.reader.typed(&part.span));
            frame
                .reader
                .doubt(part.span, cause, "Say it another way, or leave it out.");
        }
    }
}

fn fit(frame: &mut Frame, action: Action) -> Vec<Deed> {
    if let Some(deeds) = by_friends(frame, action) {
        return deeds;
    }
    match action {
        Action::Move
        | Action::Head
        | Action::Retire
        | Action::Sidestep
        | Action::Send
        | Action::Hurry
        | Action::Cross => movement(frame, action),
        Action::Leave => leave(frame),
        Action::CarryOn if frame.has_moved() || frame.has_sequel && !frame.earlier.is_empty() => {
            frame.note()
        }
        Action::KeepGoing if frame.has_moved() => frame.note(),
        Action::KeepGoing => {
            frame.clause.take_word(Sense::Way(Way::Forward));
            let mut deeds = vec![Deed::new(
                Effect::CarryOn,
                if frame
                    .troops
                    .units
                    .iter()
                    .any(|unit| unit.has_somewhere_to_go())
                {
                    "carry on"
                } else {
                    "keep advancing"
                },
            )];
            if !frame.clause.parts.is_empty() {
                deeds = movement(frame, Action::Move);
            }
            deeds
        }
        Action::CarryOn => {
            frame.clause.take_word(Sense::Way(Way::Forward));
            frame.clause.take_word(Sense::InPlace);
            carry_on(frame, false)
        }
        Action::Follow => helping::form_on(frame).unwrap_or_else(|| helping::follow(frame)),
        Action::Join => helping::join(frame),
        Action::Support | Action::FollowUp => helping::support(frame),
        Action::Rejoin if frame.is_kind(Kind::Leader) && frame.clause.has_thing() => {
            helping::follow(frame)
        }
        Action::Rejoin
            if frame.clause.has_thing()
                && frame.troops.units.iter().all(|unit| !unit.has_left_body()) =>
        {
            helping::support(frame)
        }
        Action::Rejoin => {
            frame.friends(helping::FRIENDS);
            vec![Deed::new(Effect::CarryOn, "rejoin")]
        }
        Action::Relieve => helping::relieve(frame),
        Action::KeepLevel => helping::keep_level(frame),
        Action::Screen => helping::screen(frame).unwrap_or_else(|| cover_ground(frame)),
        Action::Watch => helping::watch(frame),
        Action::Scout => helping::scout(frame),
        Action::Occupy | Action::Take => standing::occupy(frame),
        Action::Defend => standing::defend(frame),
        Action::Hold | Action::Stay | Action::Wait | Action::Keep => {
            wait_for_friends(frame, action);
            standing::keep_away(frame).unwrap_or_else(|| standing::hold(frame, action))
        }
        Action::Rest if frame.refusal_of(Step::Rally).is_none() && !frame.clause.has_thing() => {
            drill::rally(frame)
        }
        Action::Rest => standing::hold(frame, Action::Stay),
        Action::TakeCover => standing::take_cover(frame),
        Action::DigIn => standing::dig_in(frame),
        Action::Charge => fighting::charge(frame),
        Action::Attack => fighting::attack(frame),
        Action::Strike => fighting::strike(frame),
        Action::Pursue => fighting::pursue(frame),
        Action::Fire => fighting::fire(frame),
        Action::HoldFire => fighting::hold_fire(frame),
        Action::CounterBattery => fighting::counter_battery(frame),
        Action::Face | Action::Turn => drill::turn(frame, action),
        Action::TurnAbout => drill::turn_about(frame),
        Action::Form | Action::Deploy | Action::Switch => drill::form(frame, action),
        Action::Limber => drill::limber(frame, Formation::Limbered),
        Action::Unlimber => drill::limber(frame, Formation::Unlimbered),
        Action::LieDown => drill::lie_down(frame),
        Action::Rise => vec![Deed::new(Effect::Drill, "rise")],
        Action::Rally => drill::rally(frame),
        Action::FormSquare => drill::form_square(frame),
        Action::Swap | Action::Lacking | Action::Cancel | Action::Begin => lacking(frame, action),
    }
}

/// A verb of going or staying that names friends says where to be beside them.
fn by_friends(frame: &mut Frame, action: Action) -> Option<Vec<Deed>> {
    let is_staying = matches!(action, Action::Stay | Action::Keep);
    let is_forming = matches!(
        action,
        Action::Form | Action::Deploy | Action::Occupy | Action::Hold
    );
    if !(action.is_move() && action != Action::Retire || is_staying || is_forming) {
        return None;
    }
    if let Some(deeds) = helping::form_on(frame) {
        return Some(deeds);
    }
    let roster = frame.reader.roster;
    let names_friends = |wanted: Preposition| {
        frame.clause.has(|part| match part {
            Part::Thing(Some(preposition), Thing::Troops(troops)) if *preposition == wanted => {
                likelier_role(troops, Role::Friend, roster) == Role::Friend
            }
            _ => false,
        })
    };
    let has_own_goal = frame
        .clause
        .has(|part| matches!(part, Part::Thing(_, Thing::Place(_)) | Part::Amount(_)));
    // "Second Wilmot, and keep close at his back."
    let has_duty = frame
        .earlier
        .last()
        .is_some_and(|deed| deed.effect == Effect::Duty && deed.to.is_none());
    if has_duty
        && is_staying
        && frame
            .clause
            .has_place_by_troops(|place| place.distance.is_none())
    {
        return Some(frame.note());
    }
    let is_behind_friend = frame
        .clause
        .has_place_by_troops(|place| place.side == Side::Way(Way::Back));
    let is_near_friend = frame
        .clause
        .has_place_by_troops(|place| place.side == Side::Within);
    if has_own_goal {
        None
    } else if is_behind_friend
        && frame
            .clause
            .has_word(Sense::Preposition(Preposition::InSupportOf))
    {
        Some(helping::follow(frame))
    } else if names_friends(Preposition::InSupportOf)
        || frame
            .clause
            .has_word(Sense::Preposition(Preposition::InSupportOf))
    {
        Some(helping::support(frame))
    } else if names_friends(Preposition::LevelWith) || names_friends(Preposition::Beside) {
        Some(if frame.is_kind(Kind::Leader) {
            helping::follow(frame)
        } else {
            helping::keep_level(frame)
        })
    } else if names_friends(Preposition::With)
        || frame.is_kind(Kind::Leader)
            && (names_friends(Preposition::To) || names_friends(Preposition::At))
    {
        Some(helping::join(frame))
    } else if is_staying && (is_behind_friend || is_near_friend && !frame.has_moved()) {
        Some(helping::follow(frame))
    } else {
        None
    }
}

/// "Wait for the 53rd" is to hold until they arrive.
fn wait_for_friends(frame: &mut Frame, action: Action) {
    let prepositions: Prepositions = if action == Action::Wait {
        &[Some(Preposition::For), None]
    } else {
        &[Some(Preposition::For)]
    };
    let has_enemy = frame.names(Role::Enemy) && !frame.names(Role::Friend);
    if has_enemy || !frame.clause.times.is_empty() {
        return;
    }
    if let Some(friends) = frame.friends(prepositions) {
        frame.clause.times.push(Spanned {
            value: Time::Until(Condition::of(format!("{} arrives", friends.words))),
            span: frame.clause.span.clone(),
        });
    }
}

/// "Leave the wood" needs somewhere to go, which may be in the next clause.
fn leave(frame: &mut Frame) -> Vec<Deed> {
    frame.one_place(&[None, Some(Preposition::From)]);
    frame.friends(&[None]);
    frame.clause.take_word(Sense::InPlace);
    if frame.clause.has_thing() {
        return movement(frame, Action::Move);
    }
    if frame.has_sequel {
        return Vec::new();
    }
    doubt_goal(frame);
    movement(frame, Action::Retire)
}

/// "Cover the ford": guns do it by fire, and others by standing there.
fn cover_ground(frame: &mut Frame) -> Vec<Deed> {
    if frame.is_kind(Kind::Artillery) {
        fighting::fire(frame)
    } else if !frame.earlier.is_empty() {
        frame.note()
    } else {
        standing::defend(frame)
    }
}

/// For something that no order can say.
fn lacking(frame: &mut Frame, action: Action) -> Vec<Deed> {
    let typed = frame.reader.typed(&frame.span());
    if action == Action::Begin && frame.clause.parts.is_empty() && !frame.is_alone() {
        return Vec::new();
    }
    let cause = match action {
        Action::Begin => "this does not say what the troops are to do".to_owned(),
        _ => format!("these rules have no order to \"{typed:.40}\""),
    };
    let remedy = "Use a verb such as advance, march to, face, form, fire at, charge or hold.";
    if action == Action::Begin {
        return frame.give_up(cause, remedy);
    }
    frame.doubt(cause, remedy);
    if frame.names(Role::Enemy) {
        return fighting::strike(frame);
    }
    let deeds = if frame
        .clause
        .has(|part| matches!(part, Part::Thing(_, Thing::Place(_))))
    {
        standing::defend(frame)
    } else if let Some(deeds) = helping::screen(frame).filter(|deeds| !deeds.is_empty()) {
        deeds
    } else {
        frame.reader.doubts.pop();
        vec![Deed::hold()]
    };
    frame.clause.parts.clear();
    deeds
}
