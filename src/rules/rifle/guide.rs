//! The rules on one page, for the briefing.

use super::Rifle;

impl Rifle {
    pub(super) fn one_page(&self) -> Vec<(&'static str, String)> {
        let (house, going) = (&self.house, &self.going);
        let turn = "Each side moves first on its own right half of the table and second on its left. Then come fire, \
             melee and morale, for both sides at once. A unit with an enemy within 1\" is pinned and must fight."
            .to_owned();
        let moving = format!(
            "Infantry march 3\" and may fire, quick march 4\", column march 5\" and charge 6\", with 1\" more in column \
             on a road. Cavalry walk 4\" any way, trot 8\" turning up to 60°, and gallop 12\" or charge 16\" turning up \
             to 30°. Limbered guns move {}; limbering or unlimbering takes a turn. Changing formation costs {}% of a move.",
            house.limbered_move, house.formation_change_percent.0
        );
        let fire = format!(
            "Each base with a clear view of a target within 30° of its front rolls 2 dice, or 1 if it moved. Rifles hit \
             on 3+ to 12\", 5+ to 24\" and 6 to 36\" (48\" for marksmen). Add 12\" to the range for a prone or \
             skirmishing target, or 24\" for one in cover. Rifled guns reach {}, smoothbores {} and mitrailleuses {}, \
             hitting on {}+ to half range and {}+ beyond. Canister, to {}, is {} dice a gun at {}+.",
            house.rifled_range,
            house.smoothbore_range,
            house.mitrailleuse_range,
            house.near_hits_on.0,
            house.far_hits_on.0,
            house.canister_range,
            house.canister_dice.0,
            house.canister_hits_on.0
        );
        let melee =
            "A foot soldier counts 1 and a trooper 2, and each unit adds 3 dice; the loser runs. A flank attack \
             adds 2 for each defending base, and a rear attack 4. Infantry in single line may run before a charge \
             arrives. Skirmishers are swept away by formed troops."
                .to_owned();
        let morale = "A unit that is hit needs 4+, or twice as many men as fell leave the ranks until they rally. \
             Infantry advancing under long-range rifle fire need 4+, or must deploy and answer it."
            .to_owned();
        let ground = format!(
            "Woods and villages give cover, cut movement to {}%, and bar cavalry and guns except by road. Walls, hedges \
             and trenches give cover and cost {}. A stream costs {}% of a move and a river cannot be crossed, except \
             at a ford or bridge. Hills, villages, troops and more than {} of wood block sight.",
            going.close_ground_percent.0, going.barrier_cost, going.stream_cost_percent.0, house.wood_sight
        );
        let winning = self.victory.guide(&self.grid);
        let board = self.grid.is_board().then(|| {
            let text = format!(
                "One unit stands in each {0}, and adjacent enemies are in contact. Give distances as a number of cells. In the rules \
                 below, a {0} is {1} for movement, rounded down, and 6\" for fire.",
                self.grid.noun(), house.move_per_cell
            );
            ("The board", text)
        });
        let pages = [
            ("The turn", turn),
            ("Moving", moving),
            ("Fire", fire),
            ("Melee", melee),
            ("Morale", morale),
            ("Ground", ground),
            ("Winning", winning),
        ];
        board.into_iter().chain(pages).collect()
    }
}
