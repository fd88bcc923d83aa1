//! The computer's commander. It reads one `View`, and writes what a player might have typed.

mod aims;
mod choice;
mod situation;
mod writing;

use std::collections::HashMap;

use crate::orders::Allegiance;
use crate::scenario::Kind;
use crate::view::{CombatEstimates, TerrainQueries, View};
use situation::{Friend, Situation};

/// Orders for each of the seat's units that can take them, each with its purpose as a comment.
pub fn orders(view: &View, tactics: &dyn CombatEstimates, survey: &dyn TerrainQueries) -> String {
    let Some(side) = view.side().filter(|_| !view.track.is_deploying()) else { return String::new() };
    let mut situation = Situation::new(view, side, tactics, survey);
    let aims = aims::assign(&situation);
    let can_move = |&friend: &usize| {
        let Friend { known, is_pinned, .. } = situation.friends[friend];
        view.allegiance_of(&known.piece) == Allegiance::Mine
            && !is_pinned
            && (!view.track.is_midway() || known.so_far.moves_second)
    };
    let mut movers: Vec<usize> = (0..situation.friends.len()).filter(can_move).collect();
    // Those in front choose their ground first, and leaders once they know where the troops are going.
    movers.sort_by_key(|&friend| {
        let piece = &situation.friends[friend].known.piece;
        (piece.kind() == Kind::Leader, piece.pose.at.distance_squared(aims[friend].at))
    });
    let mut lines = HashMap::new();
    for friend in movers {
        let choice = choice::choose(&situation, friend, &aims[friend]);
        situation.commit(friend, &choice);
        lines.insert(situation.friends[friend].known.piece.id(), writing::lines(&situation, friend, &choice));
    }
    view.pieces().filter_map(|piece| lines.remove(&piece.id())).collect()
}
