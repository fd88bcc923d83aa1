//! Puts parsed orders back into words, so that a player can see how they were understood.

use super::conditions::{describe_condition, describe_ending, describe_until};
use super::names::Narrator;
use super::places::{describe_direction, describe_place, describe_target, nearest};
use crate::orders::{
    Approach, Body, BodyShape, Direction, Extent, Fire, Goal, IfOrder, Limit, March, Mission, Move,
    Order, Orders, Pace, Place, PostInBody, Step, Task, Until,
};
use crate::scenario::{Formation, Kind};
use crate::text::count;
use crate::view::View;

/// One unit's orders as they were understood, in whole sentences.
pub fn order_words(view: &View, orders: &Orders) -> String {
    with_counters(&Narrator::new(view), &orders.plain.steps, orders)
}

/// "move to G5; hold fire. And if ...: retire." `steps` stand for those of the plain order, some
/// of which may be done already.
pub fn with_counters(narrator: &Narrator, steps: &[Step], orders: &Orders) -> String {
    let mut words = describe_whole(narrator, steps, &orders.plain) + ".";
    for counter in &orders.counters {
        words += &format!(" And {}.", describe_counter(narrator, counter));
    }
    words
}

/// An order with its limits, and any body that it is in. `steps` stand for its own.
pub fn describe_whole(narrator: &Narrator, steps: &[Step], order: &Order) -> String {
    let mut words = describe_order(narrator, steps, order.fire);
    if let Some(body) = order.body.as_ref().filter(|_| !steps.is_empty()) {
        words = format!("with {}, {words}", describe_body(body));
    }
    for limit in &order.limits {
        words += &format!("; {}", describe_limit(narrator, limit));
    }
    words
}

pub fn describe_body(body: &Body) -> String {
    body.name
        .clone()
        .unwrap_or_else(|| count(body.size.saturating_sub(1), "other unit"))
}

pub fn describe_limit(narrator: &Narrator, limit: &Limit) -> String {
    let feature = |number: usize| describe_place(narrator, &Place::Feature(number));
    match limit {
        Limit::NoCrossing(line) => format!("do not cross {}", feature(*line)),
        Limit::StayIn(area) => format!("do not leave {}", feature(*area)),
        Limit::KeepAway(gap, enemy) => format!(
            "keep {} from {}",
            narrator.length(*gap),
            describe_target(*enemy, "any")
        ),
        Limit::OutOfRange(kind) => format!("keep {}", out_of_range(*kind)),
        Limit::FireWithin(range) => format!("hold fire until {}", narrator.length(*range)),
        Limit::FireWhen(condition) => format!("hold fire {}", describe_until(narrator, condition)),
        Limit::NoCharge => "do not charge".to_owned(),
    }
}

fn out_of_range(kind: Option<Kind>) -> String {
    match kind {
        Some(kind) => format!("out of range of enemy {kind}"),
        None => "out of range".to_owned(),
    }
}

/// "form line, then move to G5; hold fire".
pub fn describe_order(narrator: &Narrator, steps: &[Step], fire: Option<Fire>) -> String {
    let mut parts: Vec<String> = Vec::new();
    // Waypoints are steps of their own, but are told with the step that they lead to.
    let mut waypoints = Vec::new();
    for step in steps {
        if let Step::Go(Move {
            goal: Goal::Via(place),
            ..
        }) = step
        {
            waypoints.push(describe_place(narrator, place));
            continue;
        }
        if let Step::Until(Until {
            ending,
            covers: 1..,
        }) = step
            && let Some(last) = parts.last_mut()
        {
            *last = last.replace(" until told otherwise", "");
            *last += &format!(" {}", describe_ending(narrator, ending));
            continue;
        }
        let mut part = describe_step(narrator, step);
        if !waypoints.is_empty() {
            part += &format!(" via {}", waypoints.join(" and "));
            waypoints.clear();
        }
        parts.push(part);
    }
    let moves = if parts.is_empty() {
        "hold".to_owned()
    } else {
        parts.join(", then ")
    };
    match fire {
        None => moves,
        Some(fire) => format!("{moves}; {}", describe_fire(fire)),
    }
}

/// "if any enemy is charging it: retire".
pub fn describe_counter(narrator: &Narrator, counter: &IfOrder) -> String {
    let condition = describe_condition(narrator, &counter.when);
    format!(
        "if {condition}: {}",
        describe_whole(narrator, &counter.then.steps, &counter.then)
    )
}

pub fn describe_fire(fire: Fire) -> String {
    match fire {
        Fire::AtWill => "fire at will".to_owned(),
        Fire::With(ammunition, None) => format!("fire {ammunition} at will"),
        Fire::With(ammunition, Some(target)) => format!("fire {ammunition} at {}", nearest(target)),
        Fire::Hold => "hold fire".to_owned(),
        Fire::At(target) => format!("fire at {}", nearest(target)),
    }
}

pub fn describe_step(narrator: &Narrator, step: &Step) -> String {
    match step {
        Step::Go(order) => describe_move(narrator, order),
        Step::Charge(target) => format!("charge {}", nearest(*target)),
        Step::Face(Direction::Toward(place)) => format!("face {}", describe_place(narrator, place)),
        Step::Face(direction) => format!("face {}", describe_direction(narrator, direction)),
        Step::Turn(180) => "turn about".to_owned(),
        Step::Turn(degrees) => {
            let way = if *degrees < 0 { "left" } else { "right" };
            format!("turn {}° {way}", degrees.abs())
        }
        Step::Form(Formation::Limbered) => "limber".to_owned(),
        Step::Form(Formation::Unlimbered) => "unlimber".to_owned(),
        Step::Form(formation) => format!("form {}", formation.name()),
        Step::Deploy => "deploy".to_owned(),
        Step::LieDown => "lie down".to_owned(),
        Step::Rise => "rise".to_owned(),
        Step::Rally => "rally".to_owned(),
        Step::Mission(mission) => describe_mission(narrator, mission),
        Step::Until(until) => format!("hold {}", describe_ending(narrator, &until.ending)),
    }
}

/// The verb that orders a move at that pace.
pub fn move_verb(pace: Option<Pace>) -> &'static str {
    pace.map_or("move", |pace| pace.name())
}

fn describe_move(narrator: &Narrator, order: &Move) -> String {
    let goal = match &order.goal {
        Goal::To(place) | Goal::Via(place) => {
            let manner = if order.keeps_facing {
                " without turning"
            } else {
                ""
            };
            format!("to {}{manner}", describe_place(narrator, place))
        }
        Goal::Occupy(place) => format!("to {} and face the enemy", describe_place(narrator, place)),
        Goal::Across(place) => format!("across {}", describe_place(narrator, place)),
        Goal::Follow(unit) => format!("behind {unit}, following it"),
        Goal::FollowAt(unit, gap) => {
            format!("{} behind {unit}, following it", narrator.length(*gap))
        }
        Goal::Post(pose) => format!("to {}", pose.at),
        Goal::By(direction, extent) => {
            let way = describe_direction(narrator, direction);
            match extent {
                Extent::Length(length) => format!("{} {way}", narrator.length(*length)),
                Extent::OneMove => format!("{way} for one turn"),
                Extent::Onward => format!("{way} until told otherwise"),
            }
        }
    };
    let route = if order.by_road { " by road" } else { "" };
    format!("{} {goal}{route}", move_verb(order.pace))
}

fn describe_mission(narrator: &Narrator, mission: &Mission) -> String {
    let mut words = match &mission.task {
        Task::March(march) => describe_march(narrator, march, mission.pace),
        task => match mission.pace {
            Some(pace) => format!("{} at the {}", describe_task(narrator, task), pace.name()),
            None => describe_task(narrator, task),
        },
    };
    words += match mission.arrangement.shape {
        Some(BodyShape::Line) => " in line",
        Some(BodyShape::TwoLines) => " in two lines",
        Some(BodyShape::Column) => " in column",
        None => "",
    };
    for (unit, post) in &mission.arrangement.posts {
        let post = match post {
            PostInBody::Left => "on the left",
            PostInBody::Right => "on the right",
            PostInBody::Leading => "leading",
        };
        words += &format!(", {unit} {post}");
    }
    words
}

fn describe_march(narrator: &Narrator, march: &March, pace: Option<Pace>) -> String {
    let words = match march.order.goal {
        Goal::By(_, Extent::Length(0)) => "draw up".to_owned(),
        _ => describe_move(
            narrator,
            &Move {
                pace,
                ..march.order.clone()
            },
        ),
    };
    match &march.facing {
        Some(Direction::Toward(place)) => {
            format!("{words}, facing {}", describe_place(narrator, place))
        }
        Some(facing) => format!("{words}, facing {}", describe_direction(narrator, facing)),
        None => words,
    }
}

fn describe_task(narrator: &Narrator, task: &Task) -> String {
    let place = |place: &Place| describe_place(narrator, place);
    match task {
        Task::March(march) => describe_march(narrator, march, None),
        Task::Attack(attack) => {
            let approach = match attack.approach {
                Some(Approach::From(side)) => format!(" from the {side}"),
                Some(Approach::InFlank) => " in flank".to_owned(),
                None => String::new(),
            };
            let with = attack
                .with
                .as_ref()
                .map(|friends| format!(" together with {}", place(friends)));
            format!(
                "attack {}{approach}{}",
                place(&attack.target),
                with.unwrap_or_default()
            )
        }
        Task::Defend(ground) => format!("defend {}", place(ground)),
        Task::Support(Some(friends)) => format!("support {}", place(friends)),
        Task::Support(None) => "follow up the nearest friend ahead".to_owned(),
        Task::FormOn(friends, Some(hand)) => {
            format!("form on the {} of {}", hand.name(), place(friends))
        }
        Task::FormOn(friends, None) => format!("keep level with {}", place(friends)),
        Task::Screen(friends) => format!("screen {}", place(friends)),
        Task::CoverFlank(hand) => format!("cover the {} flank", hand.name()),
        Task::Bombard(target) => format!("bombard {}", place(target)),
        Task::Fire(fire) => describe_fire(*fire),
        Task::Scout(toward) => format!("scout toward {}", place(toward)),
        Task::TakeCover => "take cover".to_owned(),
        Task::FallBack(kind) => format!("fall back {}", out_of_range(*kind)),
        Task::Relieve(friend) => format!("relieve {friend}"),
        Task::HandOver(friend) => format!("hand over to {friend}"),
        Task::Pursue(enemy) => format!("pursue {}", nearest(*enemy)),
        Task::Ride => "ride along".to_owned(),
    }
}
