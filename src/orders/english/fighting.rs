//! Fits a clause to a verb of fighting: fire, a charge, an attack or a pursuit.

use super::amounts::as_distance;
use super::clause::Part;
use super::deed::{Deed, Effect};
use super::frame::{Frame, Prepositions};
use super::mention::Mention;
use super::moves::leave_out_origin;
use super::party::{Role, mention_of_unit, nearest_to, party};
use super::reader::{Party, Precision, Spot, Thing};
use super::sense::Preposition::{
    Across, Against, Along, At, For, From, Of, To, Toward, Via, With, Within,
};
use super::sense::{Link, Preposition, Sense, Way};
use super::spots::SAME_PLACE;
use crate::orders::grammar::instruction::Spanned;
use crate::orders::syntax::{Fire, Order, Step, Target};
use crate::scenario::{Kind, Terrain};

pub const TARGET: Prepositions = &[
    None,
    Some(At),
    Some(Against),
    Some(To),
    Some(Of),
    Some(Toward),
    Some(For),
];

/// For a verb such as "engage": each kind of troops fights as it can.
pub fn strike(frame: &mut Frame) -> Vec<Deed> {
    let has_approach = frame.clause.has_word(Sense::InFlank)
        || frame.clause.has_word(Sense::InRear)
        || frame.clause.has_word(Sense::Flank);
    if frame.is_kind(Kind::Artillery) {
        fire(frame)
    } else if frame.is_kind(Kind::Cavalry) || frame.is_kind(Kind::Leader) || has_approach {
        attack(frame)
    } else {
        let typed = frame.reader.typed(&frame.clause.verb_span).to_lowercase();
        let is_by_fire = ["engag", "harass", "pin", "harr", "annoy", "keep"]
            .iter()
            .any(|verb| typed.starts_with(verb));
        let is_by_assault = typed.starts_with("hit") || typed.contains("fight");
        let (cause, remedy) = (
            "this may mean to attack or only to fire",
            "Write attack, fire at or charge.",
        );
        if is_by_fire {
            fire(frame)
        } else if is_by_assault || frame.choose(cause, remedy, vec![true, false]) {
            attack(frame)
        } else {
            fire(frame)
        }
    }
}

pub fn fire(frame: &mut Frame) -> Vec<Deed> {
    if let Some(refusal) = frame.refusal(&Order::of(Vec::new(), Some(Fire::AtWill))) {
        let is_attack = frame.choose(refusal.cause, refusal.remedy, vec![true, false]);
        return if is_attack {
            attack(frame)
        } else {
            charge(frame)
        };
    }
    let mut deeds = Vec::new();
    if frame.clause.take_word(Sense::InPlace) && !frame.has_moved() {
        deeds.push(Deed::hold());
    }
    for sense in [
        Sense::Haste,
        Sense::Onward,
        Sense::InFlank,
        Sense::InRear,
        Sense::AtWill,
        Sense::Flank,
        Sense::InCover,
    ] {
        frame.clause.take_word(sense);
    }
    frame
        .clause
        .take_word(Sense::Preposition(Preposition::InSupportOf));
    leave_out_origin(frame);
    // "Switch from Meldrum to Balfour".
    frame.enemy(&[Some(From)]);
    frame.clause.take_word(Sense::Way(Way::Back));
    let has_range = frame.clause.has(|part| match part {
        Part::Amount(amount) => amount.measure.is_some() && amount.is_distance(),
        _ => false,
    });
    let is_at_range =
        frame.clause.take_word(Sense::OrLess) || (has_range && !frame.clause.has_thing());
    if is_at_range && let Some(range) = frame.distance() {
        deeds.push(Deed::new(
            Effect::Limit,
            format!("hold fire until {}", range.words),
        ));
    }
    if let Some(post) = frame.one_place(&[Some(From)]) {
        deeds.push(Deed::new(Effect::Move, format!("move to {}", post.words)));
    }
    let load = load(frame);
    let enemy = frame
        .enemy(TARGET)
        .or_else(|| frame.sure_enemy(&[Some(Via), Some(With)]));
    let is_anyone = enemy.as_ref().is_none_or(|enemy| enemy.units.is_empty());
    let ground = if is_anyone {
        frame.place(TARGET).or_else(|| frame.relative_place())
    } else {
        None
    };
    let ground = ground.or_else(|| frame.one_place(&[Some(Along)]).filter(|_| enemy.is_none()));
    // "Across the stream" is only the line of fire.
    frame.one_place(&[Some(Across)]);
    if enemy.is_some() || ground.is_some() {
        frame.friends(&[Some(Preposition::InSupportOf)]);
    }
    let target = match (enemy, ground) {
        (Some(enemy), Some(ground)) if enemy.words != "enemy" => {
            let cause = format!("no {} is seen at {}", enemy.words, ground.words);
            frame.choose(
                cause,
                "Name the troops or the place.",
                vec![Aim::Troops(enemy), Aim::Ground(ground)],
            )
        }
        (_, Some(ground)) => Aim::Ground(ground),
        (Some(enemy), None) => Aim::Troops(enemy),
        (None, None) => Aim::AtWill,
    };
    match target {
        Aim::Ground(ground) => {
            deeds.push(Deed::new(Effect::Fire, format!("bombard {}", ground.words)));
            deeds.extend(load.map(|load| Deed::new(Effect::Limit, format!("fire {load}"))));
        }
        Aim::Troops(enemy) => {
            let load = load.map(|load| format!(" {load}")).unwrap_or_default();
            deeds.push(Deed::new(
                Effect::Fire,
                format!("fire{load} at {}", nearest(&enemy)),
            ));
        }
        Aim::AtWill => deeds.push(
            Deed::new(Effect::Fire, format!("fire {}", load.unwrap_or("at will")))
                .vague_if(load.is_none()),
        ),
    }
    deeds
}

enum Aim<'a> {
    Troops(Party<'a>),
    Ground(Spot),
    AtWill,
}

/// The load that is named, if the rules let the guns choose.
fn load(frame: &mut Frame) -> Option<&'static str> {
    let load = frame.clause.take(|part| match part {
        Part::Load(load) => Some(*load),
        _ => None,
    })?;
    let order = Order::of(Vec::new(), Some(Fire::With(load.value.into(), None)));
    let Some(refusal) = frame.refusal(&order) else {
        return Some(load.value);
    };
    frame.reader.doubt(load.span, refusal.cause, refusal.remedy);
    None
}

/// An enemy as a target, in tidy words.
fn nearest(enemy: &Party) -> String {
    if enemy.units.is_empty() {
        format!("the nearest {}", enemy.words)
    } else {
        enemy.words.clone()
    }
}

pub fn counter_battery(frame: &mut Frame) -> Vec<Deed> {
    if frame.clause.has_thing() {
        return fire(frame);
    }
    vec![Deed::new(
        Effect::Fire,
        "fire at the nearest enemy artillery",
    )]
}

pub fn hold_fire(frame: &mut Frame) -> Vec<Deed> {
    frame.clause.take_word(Sense::Onward);
    let range = frame.clause.take(|part| match part {
        Part::Amount(amount) => Some(*amount),
        _ => None,
    });
    let words = match range {
        Some(range) => format!(
            "hold fire until {}",
            as_distance(frame.reader, range.value, range.span).words
        ),
        None => "hold fire".to_owned(),
    };
    vec![Deed::new(Effect::Fire, words)]
}

/// Only one unit can be charged. A charge on a place or a group, or from some side, is an attack.
pub fn charge(frame: &mut Frame) -> Vec<Deed> {
    let before = frame.clause.parts.clone();
    let doubts = frame.reader.doubts.len();
    let enemy = target(frame);
    let has_approach = [Sense::InFlank, Sense::InRear, Sense::Flank]
        .iter()
        .any(|sense| frame.clause.has_word(*sense));
    let has_ground = frame.clause.has(|part| {
        matches!(
            part,
            Part::Thing(None | Some(At | To), Thing::Place(_)) | Part::Approach(_)
        )
    });
    let is_of_one = enemy.as_ref().is_none_or(|enemy| !enemy.is_group);
    let is_refused = frame
        .refusal_of(Step::Charge(Target::Enemy(None)))
        .is_some()
        && frame.is_kind(Kind::Artillery);
    if is_refused
        || !is_of_one
        || has_approach
        || (has_ground && enemy.as_ref().is_none_or(|enemy| enemy.units.is_empty()))
    {
        frame.clause.parts = before;
        frame.reader.doubts.truncate(doubts);
        if is_refused {
            frame.doubt("guns cannot charge", "Write \"fire at\" and the enemy.");
            return fire(frame);
        }
        return attack(frame);
    }
    frame.pace();
    frame.clause.take_word(Sense::Way(Way::Forward));
    frame.compass();
    leave_out_origin(frame);
    frame.one_place(&[Some(Along), Some(Across)]);
    // They charge now, whatever their friends are told.
    if let Some(friends) = frame.friends(&[Some(With), Some(Preposition::Beside)]) {
        let target = enemy
            .as_ref()
            .map_or("the nearest enemy".to_owned(), nearest);
        let words = format!("attack {target} together with {}", friends.words);
        return vec![Deed::new(Effect::Duty, words)];
    }
    let mut deeds: Vec<Deed> = frame
        .formation()
        .map(|formation| Deed::new(Effect::Drill, format!("form {}", formation.name())))
        .into_iter()
        .collect();
    let target = enemy.or_else(|| frame.named_before(Role::Enemy));
    let words = format!(
        "charge {}",
        target
            .as_ref()
            .map_or("the nearest enemy".to_owned(), nearest)
    );
    deeds.push(Deed::new(Effect::Move, words).vague_if(target.is_none()));
    deeds
}

/// The enemy who is named, as in "the dragoons" or "Feilding's flank".
fn target<'a>(frame: &mut Frame<'_, 'a>) -> Option<Party<'a>> {
    // "Push of pike with Brooke".
    frame
        .enemy(TARGET)
        .or_else(|| frame.sure_enemy(&[Some(With)]))
        .or_else(|| {
            let roster = frame.reader.roster;
            let flank = frame.clause.take(|part| match part {
                Part::Relative(relative)
                    if relative.is_of_troops && relative.distance.is_none() =>
                {
                    let number = roster.enemy_called(&relative.of.words)?;
                    Some(mention_of_unit(number))
                }
                _ => None,
            })?;
            frame.clause.parts.push(Spanned {
                value: Part::Word(Sense::InFlank),
                span: flank.span.clone(),
            });
            party(frame.reader, &flank.value, Role::Enemy, &flank.span)
        })
}

pub fn attack(frame: &mut Frame) -> Vec<Deed> {
    let roster = frame.reader.roster;
    let mut deeds = Vec::new();
    let enemy = target(frame);
    let is_anyone = enemy.as_ref().is_none_or(|enemy| enemy.units.is_empty());
    // "Clear the French out of the village" is an attack on it, but not "throw them into the stream".
    let ground = match (&enemy, is_anyone) {
        (None, _) => frame
            .place(TARGET)
            .or_else(|| frame.one_place(&[Some(Along)]))
            .or_else(|| frame.relative_place()),
        (Some(_), true) => frame.place(&[None, Some(At), Some(From), Some(Of)]),
        (Some(_), false) => None,
    };
    if enemy.is_some() && !frame.clause.has_word(Sense::Way(Way::Forward)) {
        frame.one_place(&[Some(To), Some(Along)]);
    }
    leave_out_origin(frame);
    if let Some(ground) = &ground
        && is_unlikely_target(frame, ground)
    {
        frame.doubt(
            format!("no enemy is seen at {}", ground.words),
            "Name the enemy, or write \"move to\".",
        );
    }
    let is_vague = enemy.is_none() && ground.is_none() && frame.clause.parts.is_empty();
    let target = match (&ground, enemy.or_else(|| frame.named_before(Role::Enemy))) {
        (Some(ground), _) => ground.words.clone(),
        (None, Some(enemy)) => nearest(&enemy),
        (None, None) => match frame.last_goal().cloned().filter(|to| is_held(frame, to)) {
            Some(to) => to.words,
            None => "the nearest enemy".to_owned(),
        },
    };
    if let Some(line) = frame.place_that(&[Some(Across)], |spot| spot.is_line(roster)) {
        deeds.push(Deed::new(Effect::Move, format!("cross {}", line.words)));
    }
    while let Some(waypoint) = frame.one_place(&[Some(Via), Some(From), Some(Across)]) {
        deeds.push(Deed::new(
            Effect::Move,
            format!("move to {}", waypoint.words),
        ));
    }
    let mut words = format!("attack {target}{}", approach(frame));
    if let Some(friends) = frame.friends(&[Some(With), Some(Preposition::Beside)]) {
        words += &format!(" together with {}", friends.words);
    }
    frame.clause.take_word(Sense::Way(Way::Forward));
    frame.clause.take_word(Sense::Way(Way::Back));
    frame.clause.take_word(Sense::Onward);
    words += &frame.manner();
    // "Charge Ramsey and sweep him from the field" says it twice.
    let is_repeat = frame.earlier.last().is_some_and(|last| {
        last.words.starts_with(&format!("charge {target}"))
            || last.words.starts_with(&format!("attack {target}"))
    });
    if is_repeat && frame.clause.link <= Link::Comma {
        return frame.note();
    }
    deeds.push(
        Deed::new(Effect::Duty, words)
            .going_to(ground)
            .vague_if(is_vague),
    );
    deeds
}

/// Nobody attacks an empty stream or road, or a place that their own side holds.
fn is_unlikely_target(frame: &Frame, place: &Spot) -> bool {
    let roster = frame.reader.roster;
    let is_open = matches!(
        place.kind(roster),
        Some(Terrain::Stream | Terrain::River | Terrain::Road)
    );
    let mut friends = roster
        .units
        .iter()
        .filter(|unit| !unit.is_enemy() && unit.is_on_table);
    let is_ours =
        place.is_area(roster) && friends.any(|unit| place.distance_to(unit.pose.at, roster) == 0);
    let is_whole_water = is_open && place.precision == Precision::Whole;
    is_whole_water || (is_ours && !is_held(frame, place))
}

/// Whether an enemy is seen at the place.
pub fn is_held(frame: &Frame, place: &Spot) -> bool {
    let roster = frame.reader.roster;
    let nearest = nearest_to(&Mention::enemy(), Role::Enemy, place.at, roster);
    let unit = nearest.and_then(|nearest| roster.units_of(nearest.candidates[0].who).next());
    unit.is_some_and(|unit| place.distance_to(unit.pose.at, roster) <= SAME_PLACE / 3)
}

/// From which side, in words to follow the target.
fn approach(frame: &mut Frame) -> String {
    let from = frame.clause.take(|part| match part {
        Part::Approach(words) => Some(words.clone()),
        _ => None,
    });
    let is_in_flank = frame.clause.take_word(Sense::InFlank) | frame.clause.take_word(Sense::Flank);
    let is_in_rear = frame.clause.take_word(Sense::InRear);
    if is_in_flank {
        frame.clause.take_word(Sense::Way(Way::Left));
        frame.clause.take_word(Sense::Way(Way::Right));
    }
    if let Some(from) = from {
        format!(" {}", from.value)
    } else if is_in_rear && !is_in_flank {
        format!(" from the {}", frame.reader.roster.forward.compass())
    } else if is_in_flank {
        " in flank".to_owned()
    } else {
        String::new()
    }
}

pub fn pursue(frame: &mut Frame) -> Vec<Deed> {
    let enemy = frame
        .enemy(&[None, Some(Of), Some(Within)])
        .or_else(|| frame.named_before(Role::Enemy));
    let target = enemy
        .map(|enemy| format!(" {}", nearest(&enemy)))
        .unwrap_or_default();
    vec![Deed::new(
        Effect::Move,
        format!("pursue{target}{}", frame.manner()),
    )]
}
