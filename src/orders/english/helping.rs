//! Fits a clause to a verb that takes friends, such as "support" or "follow", or that watches the enemy.

use super::clause::Part;
use super::deed::{Deed, Effect};
use super::frame::{Frame, Prepositions};
use super::party::{Role, party_of};
use super::reader::{Party, Thing};
use super::relative::{Relative, Side};
use super::sense::Preposition::{
    Against, Along, At, Behind, Beside, By, For, InSupportOf, LevelWith, Of, Round, To, Toward,
    Via, With,
};
use super::sense::{Action, Link, Preposition, Sense, Way};
use super::standing::ground;
use super::things::one_or_group;
use crate::geometry::Facing;
use crate::orders::roster::RosterUnit;
use crate::scenario::Kind;

pub const FRIENDS: Prepositions = &[
    None,
    Some(With),
    Some(To),
    Some(Of),
    Some(InSupportOf),
    Some(LevelWith),
    Some(Beside),
    Some(By),
    Some(At),
    Some(Behind),
];

/// The friends who are named, or else those who were last spoken of.
fn friends<'a>(frame: &mut Frame<'_, 'a>) -> Option<Party<'a>> {
    let named = own_troops_of_leader(frame).or_else(|| frame.friends(FRIENDS));
    if named.is_some() {
        return named;
    }
    let friends = frame
        .named_before(Role::Friend)
        .or(frame.clause.friends_before.clone())?;
    let span = frame.span();
    Some(one_or_group(frame.reader, friends, &span))
}

/// "His horse", of a leader: the one unit that bears his name.
fn own_troops_of_leader<'a>(frame: &mut Frame<'_, 'a>) -> Option<Party<'a>> {
    let [leader] = frame.troops.units[..] else {
        return None;
    };
    let bears_his_name = |unit: &&RosterUnit| {
        unit.takes_orders() && unit.kind != Kind::Leader && unit.name.contains(&leader.name)
    };
    let unit = frame
        .reader
        .roster
        .units
        .iter()
        .find(bears_his_name)
        .filter(|_| leader.kind == Kind::Leader)?;
    frame.clause.take(|part| match part {
        Part::Thing(_, Thing::Troops(troops)) if troops.says_theirs && !troops.is_named => {
            unit.is_of_kind(troops.kind).then_some(())
        }
        _ => None,
    })?;
    Some(party_of(vec![unit]))
}

fn no_friends(frame: &mut Frame) -> Vec<Deed> {
    frame.give_up(
        "this does not say which of your troops it is for",
        "Name a unit or a group of your own side.",
    )
}

/// "Behind the fusiliers", with no distance or with one.
fn place_by_friend(frame: &mut Frame, is_wanted: impl Fn(&Relative) -> bool) -> Option<Relative> {
    let taken = frame.clause.take(|part| match part {
        Part::Relative(relative) if relative.is_of_troops && is_wanted(relative) => {
            Some(relative.clone())
        }
        _ => None,
    });
    taken.map(|relative| relative.value)
}

pub fn support(frame: &mut Frame) -> Vec<Deed> {
    let friends = friends(frame);
    frame.clause.take_word(Sense::Preposition(InSupportOf));
    frame.clause.take_word(Sense::Way(Way::Forward));
    // It fires at its friend's enemy, whoever that is.
    frame.enemy(&[Some(Against)]);
    let Some(friends) = friends else {
        if frame.has_sequel && frame.clause.parts.is_empty() && frame.clause.link != Link::Then {
            // "Go and help defend the town."
            return Vec::new();
        }
        if !frame.clause.does(Action::FollowUp) && !frame.clause.does(Action::Follow) {
            frame.doubt(
                "this does not say which of your troops it is for",
                "Name a unit or a group of your own side.",
            );
        }
        return vec![Deed::new(Effect::Duty, "follow up")];
    };
    let is_sent_to_place = frame.earlier.iter().any(|deed| deed.to.is_some());
    if is_sent_to_place && frame.clause.is_ongoing {
        return frame.note();
    }
    vec![Deed::new(
        Effect::Duty,
        format!("support {}{}", friends.words, frame.manner()),
    )]
}

pub fn follow(frame: &mut Frame) -> Vec<Deed> {
    let behind = place_by_friend(frame, |relative| {
        matches!(relative.side, Side::Way(Way::Back) | Side::Within)
    });
    frame.clause.take_word(Sense::Preposition(InSupportOf));
    frame.clause.take_word(Sense::Way(Way::Forward));
    frame.clause.take_word(Sense::InPlace);
    let (words, is_group, distance) = match behind {
        Some(behind) => {
            let is_unit = frame
                .reader
                .roster
                .units
                .iter()
                .any(|unit| unit.id.as_str() == behind.of.words);
            (behind.of.words, !is_unit, behind.distance)
        }
        None => {
            let Some(friends) = friends(frame) else {
                return support(frame);
            };
            if friends.is_group && frame.is_kind(Kind::Leader) {
                frame.doubt(
                    "a leader rides with just one unit",
                    "Name it, or give the order to the group.",
                );
            }
            (friends.words, friends.is_group, frame.distance())
        }
    };
    // "Follow the vanguard down to the ford."
    frame.clause.take_word(Sense::ByRoad);
    if let Some(goal) = frame.clause.take(|part| {
        matches!(
            part,
            Part::Thing(
                Some(To | Toward | Preposition::Across | Via),
                Thing::Place(_)
            )
        )
        .then_some(())
    }) {
        frame.reader.notes.push(goal.span);
    }
    let distance = distance.or_else(|| frame.distance());
    let manner = frame.manner();
    if is_group {
        if distance.is_some() {
            frame.doubt("only one unit can be followed at a distance", "Name one.");
        }
        return vec![Deed::new(Effect::Duty, format!("support {words}{manner}"))];
    }
    let gap = distance
        .map(|distance| format!(" at {}", distance.words))
        .unwrap_or_default();
    vec![Deed::new(
        Effect::Duty,
        format!("follow {words}{gap}{manner}"),
    )]
}

/// A leader who joins troops rides with them. Other troops support them.
pub fn join(frame: &mut Frame) -> Vec<Deed> {
    if frame.is_kind(Kind::Leader) {
        follow(frame)
    } else {
        support(frame)
    }
}

/// "On the left of the vanguard", if the clause says so of friends.
pub fn form_on(frame: &mut Frame) -> Option<Vec<Deed>> {
    let roster = frame.reader.roster;
    let is_beside_friend = |relative: &Relative| {
        let is_enemy = roster.enemy_called(&relative.of.words).is_some();
        matches!(relative.side, Side::Way(Way::Left | Way::Right))
            && relative.distance.is_none()
            && !is_enemy
            && !relative.of.words.starts_with("enemy")
    };
    let has_exact_goal = frame
        .clause
        .has(|part| matches!(part, Part::Thing(_, Thing::Place(_))));
    if has_exact_goal {
        return None;
    }
    let beside = place_by_friend(frame, is_beside_friend)?;
    frame.clause.take_word(Sense::Way(Way::Forward));
    let words = format!("form on the {}{}", beside.spot().words, frame.manner());
    Some(vec![Deed::new(Effect::Duty, words)])
}

pub fn keep_level(frame: &mut Frame) -> Vec<Deed> {
    let is_named = frame.clause.has_thing();
    let friends = if is_named { friends(frame) } else { None };
    let is_formed_on = frame
        .earlier
        .iter()
        .any(|deed| deed.words.starts_with("form on"));
    match friends {
        _ if is_formed_on => frame.note(),
        // "Dressing on Feilding", who is one of them.
        Some(friends) if frame.troops.has(friends.units[0].id) && frame.has_moved() => frame.note(),
        Some(friends) => {
            frame.clause.take_word(Sense::Way(Way::Forward));
            vec![Deed::new(
                Effect::Duty,
                format!("keep level with {}{}", friends.words, frame.manner()),
            )]
        }
        // A body keeps its own dressing.
        None if frame.troops.is_several() && frame.has_moved() => frame.note(),
        None => no_friends(frame),
    }
}

/// "The left flank", if the clause names one.
fn flank(frame: &mut Frame) -> Option<Vec<Deed>> {
    let is_side = |sense| match sense {
        Sense::Way(way @ (Way::Left | Way::Right)) => Some(way),
        _ => None,
    };
    let forward = frame.reader.roster.forward;
    let by_compass = |sense| match sense {
        Sense::Compass(degrees) if Facing::from(degrees) == forward.turned(90) => Some(Way::Right),
        Sense::Compass(degrees) if Facing::from(degrees) == forward.turned(-90) => Some(Way::Left),
        _ => None,
    };
    let side = frame
        .clause
        .take_sense(is_side)
        .or_else(|| frame.clause.take_sense(by_compass))?
        .value;
    frame.clause.take_word(Sense::Flank);
    let words = format!("cover the {} flank{}", side.name(), frame.manner());
    Some(vec![Deed::new(Effect::Duty, words)])
}

/// `None` if what is to be covered is a place.
pub fn screen(frame: &mut Frame) -> Option<Vec<Deed>> {
    // "Cover the left flank of the Grenadiers."
    if frame.names(Role::Friend)
        && frame.clause.has_word(Sense::Flank)
        && let Some(side) = frame.way()
        && let Some(friends) = friends(frame)
    {
        frame.clause.take_word(Sense::Flank);
        return Some(vec![Deed::new(
            Effect::Duty,
            format!("form on the {} of {}", side.name(), friends.words),
        )]);
    }
    if let Some(deeds) = form_on(frame).or_else(|| flank(frame)) {
        return Some(deeds);
    }
    if let Some(enemy) = frame.sure_enemy(&[None]) {
        return Some(vec![Deed::new(
            Effect::Duty,
            format!("scout toward {}", enemy.words),
        )]);
    }
    if frame
        .clause
        .has(|part| matches!(part, Part::Thing(None | Some(Of), Thing::Place(_))))
    {
        return None;
    }
    let Some(friends) = friends(frame) else {
        return Some(no_friends(frame));
    };
    frame.clause.take_word(Sense::Flank);
    frame.enemy(&[Some(Against), Some(Preposition::From)]);
    Some(vec![Deed::new(
        Effect::Duty,
        format!("screen {}{}", friends.words, frame.manner()),
    )])
}

/// To watch from where one has been sent is no further order.
pub fn watch(frame: &mut Frame) -> Vec<Deed> {
    if !frame.earlier.is_empty()
        && frame
            .earlier
            .iter()
            .any(|deed| deed.is_move() || deed.effect == Effect::Hold)
    {
        return frame.note();
    }
    flank(frame).unwrap_or_else(|| scout(frame))
}

pub fn scout(frame: &mut Frame) -> Vec<Deed> {
    const TOWARD: Prepositions = &[
        Some(Toward),
        Some(To),
        None,
        Some(At),
        Some(Of),
        Some(Round),
        Some(Along),
        Some(Via),
        Some(For),
    ];
    let roster = frame.reader.roster;
    let place = frame
        .place_that(&[Some(Toward), Some(To)], |_| true)
        .or_else(|| frame.relative_place());
    let place = place
        .or_else(|| frame.place(TOWARD))
        .or_else(|| ground(frame));
    if place.is_some() {
        frame.place_that(&[Some(Along)], |spot| spot.is_line(roster));
    }
    let enemy = frame.enemy(TOWARD);
    let compass = frame
        .compass()
        .map(|degrees| Facing::from(degrees).compass().to_owned());
    frame.clause.take_word(Sense::Way(Way::Forward));
    let named_enemy = enemy.filter(|enemy| !enemy.units.is_empty());
    let goal = match (place, named_enemy, compass) {
        (Some(place), ..) => format!("toward {}", place.words),
        (None, Some(enemy), _) => format!("toward {}", enemy.words),
        (None, None, Some(compass)) => compass,
        (None, None, None) if frame.has_moved() => return frame.note(),
        (None, None, None) => "ahead".to_owned(),
    };
    vec![Deed::new(
        Effect::Duty,
        format!("scout {goal}{}", frame.manner()),
    )]
}

pub fn relieve(frame: &mut Frame) -> Vec<Deed> {
    match friends(frame) {
        Some(friend) => vec![Deed::new(
            Effect::Move,
            format!("relieve {}{}", friend.words, frame.manner()),
        )],
        None => no_friends(frame),
    }
}

/// Two units change places: each goes to where the other stands.
pub fn swap<'a>(frame: &mut Frame<'_, 'a>) -> Option<[(Party<'a>, Deed); 2]> {
    let mut units = frame.troops.units.clone();
    if units.len() == 1 {
        units.extend(frame.friends(FRIENDS)?.units);
    }
    let [one, other] = units[..] else { return None };
    if !frame.clause.parts.is_empty() || !frame.clause.times.is_empty() || frame.clause.is_denied {
        return None;
    }
    let grid = &frame.reader.roster.field.grid;
    Some([(one, other.pose), (other, one.pose)].map(|(unit, pose)| {
        let place = if grid.is_board() {
            grid.cell(pose.at).to_string()
        } else {
            pose.at.to_string()
        };
        let words = format!("move to {place}; face {}", pose.facing.degrees());
        (party_of(vec![unit]), Deed::new(Effect::Move, words))
    }))
}
