//! A paragraph on each body of units that a sheet orders: who is in it, and how it will stand.

use std::collections::BTreeMap;

use crate::geometry::{INCH, Pose};
use crate::id::UnitId;
use crate::orders::{Body, Sheet};
use crate::report::text::names::Narrator;
use crate::text::{capitalised, count, listed};
use crate::view::Forecast;

/// The most units that a paragraph names.
const MOST_NAMED: usize = 16;

pub fn describe_bodies(narrator: &Narrator, sheet: &Sheet, forecasts: &[Forecast]) -> Vec<String> {
    let mut bodies: BTreeMap<&Body, Vec<&Forecast>> = BTreeMap::new();
    for forecast in forecasts {
        if let Some(body) = sheet
            .orders
            .get(&forecast.after.id())
            .and_then(|orders| orders.plain.body.as_ref())
            && forecast.post.is_some()
        {
            bodies.entry(body).or_default().push(forecast);
        }
    }
    bodies.retain(|_, members| members.len() > 1);
    bodies
        .into_iter()
        .filter_map(|(body, members)| describe(narrator, body, &members))
        .collect()
}

fn describe(narrator: &Narrator, body: &Body, members: &[&Forecast]) -> Option<String> {
    let mut posts: Vec<(UnitId, Pose)> = members
        .iter()
        .filter_map(|member| Some((member.after.id(), member.post?.pose)))
        .collect();
    let (_, front) = *posts.first()?;
    let rights = posts.iter().map(|(_, post)| front.relative(post.at).0);
    let is_column = rights.clone().max()? - rights.min()? < INCH;
    posts.sort_by_key(|(_, post)| {
        let (right, ahead) = front.relative(post.at);
        if is_column { -ahead } else { right }
    });
    let name = match &body.name {
        Some(name) => capitalised(name),
        None => format!("A body of {}", count(body.size, "unit")),
    };
    let [first, last] =
        [posts.first()?, posts.last()?].map(|(_, post)| narrator.view.field.grid.cell(post.at));
    let extent = if first == last {
        format!("in {first}")
    } else {
        format!("from {first} to {last}")
    };
    let mut words = format!("{name} is to stand {extent}, facing {}.", front.facing);
    if posts.len() <= MOST_NAMED {
        let end = if is_column { "front" } else { "left" };
        words += &format!(
            " From its {end}: {}.",
            listed(posts.iter().map(|(unit, _)| unit), "and")
        );
    }
    let has_one_stage = |member: &&Forecast| {
        member
            .orders_after
            .orders
            .plain
            .steps
            .iter()
            .filter(|step| !step.is_plain())
            .count()
            == 1
    };
    let turns: Option<Vec<u32>> = members.iter().map(|member| member.turns).collect();
    if let Some(turns) = turns.and_then(|turns| turns.into_iter().max())
        && members.iter().all(has_one_stage)
    {
        words += &format!(
            " It is there in {}, if nothing stops it.",
            count(turns, "turn")
        );
    }
    Some(words)
}
