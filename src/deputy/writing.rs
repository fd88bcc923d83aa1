//! Puts a choice into the order language.

use super::choice::{Choice, Deed, Purpose};
use super::situation::Situation;
use crate::geometry::{Facing, INCH, Inches, Length, Point};
use crate::scenario::{Formation, Kind};

/// To the nearest tenth of an inch. A half goes toward the middle of a table that is `across` wide.
fn tenth(length: Length, across: Length) -> Length {
    Inches::nearest_tenth(if 2 * length > across { length - 1 } else { length })
}

/// The unit's order, and any `if` order that guards it.
pub fn lines(situation: &Situation, friend: usize, choice: &Choice) -> String {
    let (piece, arms) = (&situation.friends[friend].known.piece, &situation.friends[friend].arms);
    let (grid, Choice { to, stance, .. }) = (&situation.grid, *choice);
    let named =
        |foe: Option<usize>| foe.map(|foe| &situation.foes[foe]).filter(|foe| foe.is_seen).map(|foe| foe.piece.id());
    let place = if grid.is_board() {
        grid.nearest_cell(to).to_string()
    } else {
        Point::new(tenth(to.x, grid.width), tenth(to.y, grid.depth)).to_string()
    };
    let danger = choice
        .danger
        .map(|foe| situation.foes[foe].block.centre())
        .filter(|&at| at != to)
        .map(|at| Facing::of(at - to));
    let is_guns = piece.kind() == Kind::Artillery;
    let is_near = choice.danger.is_some_and(|foe| situation.range(to, foe) < 20 * INCH);

    let mut clauses = Vec::new();
    if stance.formation != piece.formation && !is_guns {
        clauses.push(format!("form {}", stance.formation.name()));
    }
    let mut facing = piece.pose.facing;
    match choice.deed {
        Deed::Stand => {}
        Deed::Rally => clauses.push("rally".to_owned()),
        Deed::Charge => clauses.extend(named(choice.target).map(|foe| format!("charge {foe}"))),
        Deed::Join(other) => clauses.push(format!("follow {}", situation.friends[other].known.piece.id())),
        Deed::Move((verb, _)) => {
            let heading = Facing::of(to - piece.pose.at);
            let gives_ground = piece.kind() == Kind::Infantry
                && danger.is_some_and(|danger| danger.angle_to(heading) > 80 && danger.angle_to(facing) < 45);
            clauses.push(format!("{} to {place}", if gives_ground { "retire" } else { verb }));
            facing = if gives_ground { facing } else { heading };
        }
    }
    // Guns pivot a little for nothing, and troops on the march face the way they go.
    let (is_marching, slack) = (
        matches!(choice.purpose, Purpose::Objective(_)) && matches!(choice.deed, Deed::Move(_)),
        if is_guns { 55 } else { 15 },
    );
    let is_worth_it =
        if arms.arc.is_some() { choice.target.is_some() || !is_marching || is_near } else { is_near && !is_guns };
    let should_turn = matches!(choice.deed, Deed::Stand | Deed::Move(_)) && is_worth_it;
    if let Some(danger) = danger.filter(|danger| should_turn && danger.angle_to(facing) > slack) {
        clauses.push(named(choice.danger).map_or(format!("face {}", danger.degrees()), |foe| format!("face {foe}")));
    }
    if is_guns
        && stance.formation == Formation::Unlimbered
        && (piece.formation == Formation::Limbered || choice.deed != Deed::Stand)
    {
        clauses.push("unlimber".to_owned());
    }
    if choice.deed == Deed::Stand && arms.can_lie_down && stance.prone != piece.prone {
        clauses.push(if stance.prone { "lie down" } else { "rise" }.to_owned());
    }
    // A gun that may fire any way is left to choose, since naming its target would let it risk its friends.
    let is_aimed = matches!(choice.deed, Deed::Stand | Deed::Move(_)) && (arms.arc.is_some() || grid.is_board());
    clauses.extend(named(choice.target).filter(|_| is_aimed).map(|foe| format!("fire at {foe}")));

    let purpose = match choice.purpose {
        Purpose::Objective(Some(objective)) => {
            format!(
                "{} {}",
                if choice.deed == Deed::Stand { "watching" } else { "making for" },
                situation.view.field.objectives[objective].name
            )
        }
        Purpose::Objective(None) => "seeking the enemy".to_owned(),
        Purpose::Fire => if choice.target.is_some() { "a good shot" } else { "waiting for a target" }.to_owned(),
        Purpose::Shelter => "safer ground".to_owned(),
        Purpose::Odds(odds) => format!("about {} chances in 10", (odds + 5) / 10),
        Purpose::Nerve => "to steady the men".to_owned(),
    };
    let order = if clauses.is_empty() { "hold".to_owned() } else { clauses.join("; ") };

    let guards_flank = piece.kind() == Kind::Infantry
        && choice.deed == Deed::Stand
        && choice.target.is_none()
        && is_near
        && arms.arc.is_some();
    let guard = if guards_flank { format!("{} if enemy on flank: face nearest\n", piece.id()) } else { String::new() };
    format!("{}: {order}  # {purpose}\n{guard}", piece.id())
}
