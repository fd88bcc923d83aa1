//! Reads what can be seen of some troops: where they are, what they are doing, and how they fare.

use super::coordinates::compass;
use super::cursor::{Cursor, Found, HUNDREDTHS};
use super::distance::distance;
use super::group_name::are_enemies;
use super::place::{required_line, required_plain_place};
use super::verb::sees_verb;
use super::vocabulary::Phrases;
use crate::error::Mistake;
use crate::geometry::INCH;
use crate::id::UnitId;
use crate::orders::syntax::{Group, Losses, Sign, Target};
use crate::scenario::Kind;

pub const EXAMPLES: &str =
    "Write, say: if enemy within 4, if under fire, if charged, or if losses 2.";
const MAX_SIGNS: usize = 8;
/// Words between troops and what is seen of them, which change nothing.
pub const BEFORE_SIGN: &str = "is|are|come|get|move|has come|have come|appear|still|approach|\
                           advance to|move to|has|have|been";

/// Who a test is about.
pub enum Watched {
    Troops(Target),
    Group(Group),
    /// Any of the writer's side, or any of one kind.
    Ours(Option<Kind>),
}

impl Watched {
    fn units(&self) -> &[UnitId] {
        match self {
            Self::Troops(Target::Unit(unit)) => std::slice::from_ref(unit),
            Self::Group(group) => &group.units,
            Self::Troops(Target::Enemy(_)) | Self::Ours(_) => &[],
        }
    }

    fn is_on_table_and_not_mine(&self, cursor: &Cursor) -> bool {
        if let Self::Troops(Target::Enemy(kind)) = self {
            let mut enemies = cursor.roster.units.iter().filter(|unit| unit.is_enemy());
            return enemies
                .any(|unit| unit.is_on_table && kind.is_none_or(|kind| kind == unit.kind));
        }
        let is_so = |&id: &UnitId| {
            let unit = cursor.roster.unit(id);
            unit.is_some_and(|unit| unit.is_on_table && !unit.is_mine())
        };
        !self.units().is_empty() && self.units().iter().all(is_so)
    }

    fn is_enemy(&self, cursor: &Cursor) -> bool {
        matches!(self, Self::Troops(Target::Enemy(_))) || are_enemies(cursor, self.units())
    }
}

/// One sign or more. "Arrives at the ford" is just "at the ford".
pub fn signs(cursor: &mut Cursor, watched: &Watched) -> Result<Vec<Sign>, Mistake> {
    let Some(first) = first_sign(cursor, watched)? else {
        return Err(cursor.expected("something that can be seen", EXAMPLES));
    };
    let mut signs = vec![first];
    loop {
        let start = cursor.at;
        let Some(sign) = cursor.attempt(|cursor| further_sign(cursor, watched))? else {
            return Ok(signs);
        };
        if signs.len() == MAX_SIGNS {
            let remedy = format!("Say at most {MAX_SIGNS} things of the same troops.");
            return Err(cursor.mistake_from(start, "this condition is too long", remedy));
        }
        signs.push(sign);
    }
}

/// Only straight after the troops is a verb such as "charge" a sign. Later on it starts the order:
/// compare "if enemy within 8 and charging" with "if enemy within 8 charge".
fn first_sign(cursor: &mut Cursor, watched: &Watched) -> Found<Sign> {
    let start = cursor.at;
    if cursor.eat("charge|attack") {
        return Ok(Some(charge_sign(cursor)));
    }
    if cursor.eat("cross|crossed") {
        return across(cursor, watched).map(Some);
    }
    if cursor.eat("limber|limber up") {
        return of_guns(cursor, watched, start, Sign::Limbered).map(Some);
    }
    if cursor.eat("take|taken") {
        return Ok(Some(Sign::At(required_plain_place(cursor)?, None)));
    }
    sign(cursor, watched)
}

fn further_sign(cursor: &mut Cursor, watched: &Watched) -> Found<Sign> {
    // "Move north of the wood" is the order, and "on turn 4" its time.
    if (sees_verb(cursor)
        && cursor.sees("move|come|get|advance")
        && !cursor.sees("come within|get within|move within"))
        || cursor.sees("on turn|in turn|on arrival")
    {
        return Ok(None);
    }
    cursor.eat("and");
    cursor.skip(BEFORE_SIGN);
    sign(cursor, watched)
}

fn sign(cursor: &mut Cursor, watched: &Watched) -> Found<Sign> {
    if cursor.eat("in range|within range|into range") {
        return Ok(Some(Sign::InRange));
    }
    if cursor.eat("within|closer than|nearer than|less than|inside|to within") {
        return distance_sign(cursor, watched).map(Some);
    }
    if cursor.eat("charging") {
        return Ok(Some(charge_sign(cursor)));
    }
    if let Some(sign) = cursor.attempt(flank_sign)? {
        return Ok(Some(sign));
    }
    if let Some(sign) = fate_sign(cursor, watched)? {
        return Ok(Some(sign));
    }
    place_sign(cursor, watched)
}

/// "Breaks", "is silenced", "has lost half".
fn fate_sign(cursor: &mut Cursor, watched: &Watched) -> Found<Sign> {
    let start = cursor.at;
    if cursor.eat("break|broken|broke|rout|routed|flee|destroyed|beaten") {
        return Ok(Some(Sign::Broken));
    }
    if cursor.eat("silenced|silent") {
        return of_guns(cursor, watched, start, Sign::Silenced).map(Some);
    }
    if cursor.eat("limbered|limbered up") {
        return of_guns(cursor, watched, start, Sign::Limbered).map(Some);
    }
    if cursor.eat("lost|lose|losses") {
        return Ok(Some(Sign::Lost(losses(cursor)?)));
    }
    Ok(None)
}

/// A sign that only guns can show, which was read from `start`.
fn of_guns(cursor: &Cursor, watched: &Watched, start: usize, sign: Sign) -> Result<Sign, Mistake> {
    let is_guns = |&id: &UnitId| {
        cursor
            .roster
            .unit(id)
            .is_some_and(|unit| unit.kind == Kind::Artillery)
    };
    let has_guns = matches!(
        watched,
        Watched::Troops(Target::Enemy(Some(Kind::Artillery)))
            | Watched::Ours(Some(Kind::Artillery))
    );
    if has_guns || watched.units().iter().any(is_guns) {
        return Ok(sign);
    }
    Err(cursor.mistake_from(
        start,
        "only guns can be silenced or limbered",
        "Name some guns, or write \"breaks\".",
    ))
}

/// "Arrives", "leaves the wood", "north of the mill", "at the ford".
fn place_sign(cursor: &mut Cursor, watched: &Watched) -> Found<Sign> {
    let start = cursor.at;
    let is_of_march = cursor.eat("arrive|arrived|in position|in place");
    if (is_of_march || cursor.eat("in sight|seen|sighted"))
        && !(cursor.sees(BEFORE_PLACE) && !cursor.sees("on turn"))
    {
        if is_of_march && !cursor.sees("within") && watched.is_on_table_and_not_mine(cursor) {
            return Err(cursor.mistake_from(
                start,
                "those troops are on the table already, and you cannot know where they are going",
                "Name the place that they are to reach, as in: arrives at the ford.",
            ));
        }
        return Ok(Some(Sign::Arrived));
    }
    if cursor.eat("across|over|beyond") {
        return across(cursor, watched).map(Some);
    }
    if cursor.eat("leave|left|quit|out of") {
        return Ok(Some(Sign::Away(required_plain_place(cursor)?)));
    }
    let way = cursor.attempt(|cursor| Ok(compass(cursor).filter(|_| cursor.eat("of"))))?;
    if let Some(way) = way {
        return Ok(Some(Sign::Beyond(way, required_plain_place(cursor)?)));
    }
    if cursor.eat(BEFORE_PLACE) {
        return Ok(Some(Sign::At(required_plain_place(cursor)?, None)));
    }
    Ok(None)
}

/// What follows "crosses". Troops who are named cross from where they stand, and any others from
/// their own edge of the table.
fn across(cursor: &mut Cursor, watched: &Watched) -> Result<Sign, Mistake> {
    let line = required_line(cursor)?;
    let roster = cursor.roster;
    let table = roster.field.grid.bounds();
    let homeward = if watched.is_enemy(cursor) {
        roster.forward
    } else {
        roster.forward.reversed()
    };
    let own_edge =
        table.clamp(table.min.midway(table.max) + homeward.step(table.max.x + table.max.y));
    let places = watched
        .units()
        .iter()
        .filter_map(|&id| roster.unit(id))
        .map(|unit| unit.pose.at);
    let rearmost = places.min_by_key(|at| -at.dot(homeward.step(INCH)));
    Ok(Sign::Across(line, rearmost.unwrap_or(own_edge)))
}

/// What follows "within": "4", "4 of us", "4 of the ford".
fn distance_sign(cursor: &mut Cursor, watched: &Watched) -> Result<Sign, Mistake> {
    let Some(distance) = distance(cursor)? else {
        return Err(cursor.expected("a distance", "Write, say, within 4."));
    };
    cursor.eat("away");
    if !cursor.eat("of|from") {
        return Ok(Sign::Within(distance));
    }
    // "Bombard the village until our foot are within 12 of it."
    if !watched.is_enemy(cursor)
        && let Some(place) = cursor.antecedents.place.clone()
        && cursor.eat("it|them")
    {
        return Ok(Sign::At(place, Some(distance)));
    }
    if cursor.eat("us|me|it|them|you") {
        return Ok(Sign::Within(distance));
    }
    Ok(Sign::At(required_plain_place(cursor)?, Some(distance)))
}

const BEFORE_PLACE: &str = "at|in|on|near|reach|enter|occupy|occupies|into|onto|has reached|reached|entered|\
                            have reached";

/// In per cent.
const SHARES: Phrases<u32> = &[("half|a half", 50), ("a quarter|quarter", 25)];

/// What follows "charging".
fn charge_sign(cursor: &mut Cursor) -> Sign {
    if cursor.eat("us|me|it|them|you|at us") {
        Sign::ChargingUs
    } else {
        Sign::Charging
    }
}

/// "On our flank", "flanking us".
fn flank_sign(cursor: &mut Cursor) -> Found<Sign> {
    cursor.eat("on|in|at|to|round|threaten");
    cursor.eat("a|the|my|our|its|their|your|either");
    if !cursor.eat("flank|flanking|flank or rear|outflank") {
        return Ok(None);
    }
    cursor.eat("us|me");
    Ok(Some(Sign::OnFlank))
}

/// How the losses must compare with the number that is written.
#[derive(Clone, Copy)]
enum LossComparison {
    AtLeast,
    MoreThan,
}

impl LossComparison {
    /// The least that passes.
    fn threshold(self, written: u32) -> u32 {
        match self {
            Self::AtLeast => written,
            Self::MoreThan => written + 1,
        }
    }
}

fn comparison(cursor: &mut Cursor) -> LossComparison {
    let says_more = cursor.eat("over|above|exceed|more than|greater than") || cursor.eat_mark(">");
    let says_equal = cursor.eat_mark("=");
    cursor.eat("reach|at least");
    if says_more && !says_equal {
        LossComparison::MoreThan
    } else {
        LossComparison::AtLeast
    }
}

/// What follows "losses" or "lose".
pub fn losses(cursor: &mut Cursor) -> Result<Losses, Mistake> {
    cursor.skip("is|are|of");
    let comparison = comparison(cursor);
    let losses = if let Some(percent) = cursor.pick(SHARES) {
        cursor.eat("strength|its strength|their strength|our strength");
        Losses::Percent(comparison.threshold(percent))
    } else if cursor.eat("a base") {
        Losses::Bases(comparison.threshold(1))
    } else if cursor.eat("any|a casualty") || cursor.sees("casualties|losses") {
        Losses::Figures(1)
    } else {
        numbered_losses(cursor, comparison)?
    };
    cursor.eat("figure|men|casualties|losses|hit|dp|dps");
    cursor.eat("or more");
    Ok(losses)
}

/// "6", "2 bases", "25%".
fn numbered_losses(cursor: &mut Cursor, comparison: LossComparison) -> Result<Losses, Mistake> {
    let start = cursor.at;
    let Some(hundredths) = cursor.number() else {
        return Err(cursor.expected("a number of losses", EXAMPLES));
    };
    if hundredths % HUNDREDTHS != 0 {
        return Err(cursor.mistake_from(start, "losses are whole numbers", EXAMPLES));
    }
    let threshold = comparison.threshold((hundredths / HUNDREDTHS) as u32);
    cursor.eat("or more");
    let says_percent = cursor.eat_mark("%") || cursor.eat("percent|per cent");
    let says_bases = cursor.eat("base");
    if says_percent {
        Ok(Losses::Percent(threshold))
    } else if says_bases {
        Ok(Losses::Bases(threshold))
    } else {
        Ok(Losses::Figures(threshold))
    }
}
