//! The umpire's powers: previews, rulings, rollbacks, held reports and backups.

use std::collections::BTreeSet;

use galloper::export::{RestoredSettings, back_up, restore};
use galloper::game::Request;
use serde_json::{Value, json};

use crate::club::{ANN, BOB, Club, UMPIRE};
use crate::commands::Desk;
use crate::language::BROOK;

const MONTH_IN_MINUTES: i64 = 30 * 24 * 60;

/// The text of each of that turn's volleys that involves `mit`, and whether it is void.
fn dice_of(desk: &Desk, turn: u32) -> Vec<Value> {
    let rows = desk.json(&format!("log g --turn {turn} --unit mit --kind fire"));
    rows.as_array()
        .unwrap()
        .iter()
        .map(|row| json!([row["text"], row["void"]]))
        .collect()
}

#[test]
fn a_preview_stores_nothing_and_does_not_use_the_real_dice() {
    let desk = Desk::with(BROOK);
    let log = desk.read("games/g/log.jsonl");
    let previews: BTreeSet<String> = (0..6).map(|_| desk.ok("umpire preview g")).collect();
    assert!(previews.len() > 1);
    assert!(
        previews
            .iter()
            .all(|text| text.contains("trial dice") && text.contains("Turn 1 of 18"))
    );
    assert_eq!(desk.read("games/g/log.jsonl"), log);
}

#[test]
fn units_are_moved_damaged_restored_added_and_removed_and_all_is_announced() {
    let desk = Desk::with(BROOK);
    let facts = |unit: &str, keys: &[&str]| {
        json!(
            keys.iter()
                .map(|key| desk.unit("show g", unit)[key].clone())
                .collect::<Vec<_>>()
        )
    };
    desk.ok("umpire move g hus --to K4 --facing south-west --formation column --reason misread");
    assert_eq!(
        facts("hus", &["at", "facing", "formation"]),
        json!([[63, 21], 225, "column"])
    );
    desk.ok("umpire damage g fus1 4 --reason cholera");
    assert_eq!(facts("fus1", &["casualties", "bases"]), json!([4, 5]));
    desk.ok("umpire restore g fus1 3 --reason cured");
    assert_eq!(facts("fus1", &["casualties", "bases"]), json!([1, 6]));
    desk.ok("umpire damage g mit 3 --reason burst");
    assert_eq!(facts("mit", &["status"]), json!(["destroyed"]));
    desk.ok("umpire restore g mit --reason mended");
    assert_eq!(facts("mit", &["status", "present"]), json!(["active", 3]));
    desk.ok("umpire add g uhlans --side prussia --kind cavalry --at A1 \
         --with bases=4 --with facing=east --reason late");
    assert_eq!(
        facts("uhlans", &["at", "figures", "facing"]),
        json!([[3, 3], 8, 90])
    );
    desk.ok("umpire remove g drag --reason recalled");
    assert_eq!(desk.submit("prussia", "uhlans: advance 4").0, 0);
    desk.ok("resolve g --force");
    assert_eq!(facts("uhlans", &["at"]), json!([[7, 3]]));
    assert_eq!(facts("drag", &["status"]), json!(["withdrawn"]));
    let report = desk.ok("report g --as france");
    let audit = desk.ok("audit g");
    for reason in [
        "misread", "cholera", "cured", "burst", "mended", "late", "recalled",
    ] {
        assert!(
            report.contains(reason) && audit.contains(reason),
            "{reason}"
        );
    }
    assert!(
        desk.ok("report g --as france --turn 0").contains("uhlans"),
        "the briefing is corrected"
    );
}

#[test]
fn a_ruling_that_cannot_be_made_changes_nothing() {
    let desk = Desk::with(BROOK);
    let log = desk.read("games/g/log.jsonl");
    for (command, words) in [
        ("move g hsu --to K4", "Did you mean \"hus\""),
        ("move g hus --to Z99", "not a place on this table"),
        ("move g hus --to 44,6", "on top of fus2"),
        ("move g hus --formation skirmish", "cavalry cannot be"),
        ("move g hus --facing up", "not a facing"),
        ("damage g hus 9", "only 8 figures"),
        ("restore g hus", "is whole"),
        ("add g hus --side prussia --at A1", "same as an earlier"),
        ("add g extra --side spain --at A1", "no side \"spain\""),
        (
            "add g extra --side france --at A1 --with bses=4",
            "Did you mean \"bases\"",
        ),
        ("rollback g", "no turn has been played"),
        ("end g --winner spain", "no side called"),
    ] {
        desk.refuses(&format!("umpire {command} --reason test"), words);
    }
    assert_eq!(desk.run("umpire damage g hus 1").0, 2, "a reason is needed");
    assert_eq!(
        desk.run("umpire damage g hus 1 --reason=").0,
        1,
        "a reason is needed"
    );
    assert_eq!(desk.read("games/g/log.jsonl"), log);
}

#[test]
fn a_unit_moved_into_or_out_of_reach_joins_or_leaves_the_melee() {
    let desk = Desk::with(BROOK);
    desk.ok("umpire move g hus --to 23,40 --reason test");
    assert!(desk.ok("show g").contains("In a melee with line1"));
    desk.ok("umpire move g hus --to K2 --reason test");
    assert!(!desk.ok("show g").contains("melee"));
}

#[test]
fn a_rollback_keeps_the_orders_and_dice_and_reopening_changes_both() {
    let desk = Desk::with(BROOK);
    desk.submit("prussia", "hus: walk to 64,20");
    for _ in 0..2 {
        desk.ok("resolve g --force");
    }
    let after_one = desk.json("show g --turn 1");
    let fire = dice_of(&desk, 1);
    desk.ok("umpire rollback g --turn 1 --reason slip");
    assert_eq!(desk.json("show g")["turn"], json!(0));
    assert_eq!(desk.unit("show g", "hus")["at"], json!([64, 4]));
    let (_, answer) = desk.submit("prussia", "hus: halt");
    assert!(answer.contains("orders are closed"));
    desk.ok("resolve g");
    assert_eq!(desk.json("show g"), after_one);
    assert_eq!(
        dice_of(&desk, 1),
        [json!([fire[0][0], true]), fire[0].clone()]
    );
    assert_eq!(
        desk.json("status g")["round"],
        json!(4),
        "rounds 2 and 3 are never used again"
    );
    desk.ok("umpire rollback g --reason order");
    desk.file("o.txt", "hus: halt");
    desk.ok("umpire orders g --as prussia o.txt --reason phoned");
    desk.ok("resolve g");
    assert_eq!(desk.unit("show g --turn 1", "hus")["at"], json!([64, 4]));
    assert!(desk.ok("report g --as france").contains("phoned"));
    assert!(desk.ok("audit g").contains("were changed after"));
    let promise = |desk: &Desk| {
        desk.ok("report g")
            .lines()
            .skip_while(|line| !line.contains("were promised"))
            .nth(1)
            .unwrap()
            .to_owned()
    };
    let before = promise(&desk);
    desk.ok("umpire rollback g --reopen --reason again");
    assert!(desk.ok("report g --as france").contains("new dice"));
    assert_eq!(desk.submit("prussia", "hus: walk to 64,6").0, 0);
    desk.ok("resolve g --force");
    assert_eq!(desk.unit("show g", "hus")["at"], json!([64, 6]));
    assert_ne!(promise(&desk), before);
    assert_eq!(desk.json("audit g")["verified_rounds"], json!(5));
}

#[test]
fn the_umpire_ends_a_game_and_can_take_that_back() {
    let desk = Desk::with(BROOK);
    desk.ok("resolve g --force");
    desk.ok("umpire end g --reason dusk");
    assert_eq!(desk.json("show g")["over"], json!(true));
    assert_eq!(desk.json("show g")["winner"], json!("france"));
    let printed = desk.ok("report g --as prussia");
    assert!(printed.contains("The umpire ended the battle"));
    desk.ok("export g");
    desk.refuses("umpire damage g hus 1 --reason late", "is over");
    desk.ok("umpire rollback g --reason mistake");
    desk.ok("resolve g --force");
    assert_eq!(desk.json("show g")["over"], json!(false));
    assert_eq!(desk.json("show g")["turn"], json!(2));
    desk.ok("audit g");
}

fn damage(club: &Club, reason: &str) {
    let mut game = club.game();
    let request = Request::Damage {
        unit: "hus".to_owned(),
        losses: 1,
    };
    game.rule(request.act(game.state()).unwrap(), reason, club.now.get())
        .unwrap();
}

#[test]
fn several_rulings_go_out_as_one_corrected_report_that_can_be_answered() {
    let club = Club::new();
    club.write(ANN, "ready");
    let deadline = club.state().deadline();
    damage(&club, "first");
    damage(&club, "second");
    let sent = club.tick();
    assert_eq!(
        sent.iter().map(|sent| sent.to.as_str()).collect::<Vec<_>>(),
        [BOB, ANN]
    );
    for mail in &sent {
        assert!(mail.subject.contains("corrected"));
        assert!(mail.says("Reason: first"));
        assert!(mail.says("Reason: second"));
    }
    club.write(BOB, "ready");
    assert_eq!(
        club.state().battle().track.turn,
        0,
        "Ann's ready was for another table"
    );
    assert_eq!(
        club.state().deadline(),
        deadline,
        "Ann's ready was for another table"
    );
    club.wait(61);
    club.tick();
    assert_eq!(club.state().battle().track.turn, 1);
}

#[test]
fn held_reports_and_all_later_mail_wait_for_approval() {
    let club = Club::new();
    club.game()
        .set_needs_approval(true, club.now.get())
        .unwrap();
    club.write(ANN, "ready");
    assert!(club.write(BOB, "ready").subject.contains("orders received"));
    assert!(club.last_to(UMPIRE).says("galloper umpire approve brook"));
    club.receive(club.reply(ANN, "gmail", "resend"));
    damage(&club, "a miscount");
    club.game()
        .narrate(
            &["france".to_owned()],
            "Dust rises in the north.",
            club.now.get(),
        )
        .unwrap();
    club.wait(MONTH_IN_MINUTES);
    assert!(club.tick().iter().all(|sent| sent.to == UMPIRE));
    assert_eq!(club.state().battle().track.turn, 1);
    assert_eq!(club.state().deadline(), None);
    club.game().approve(club.now.get()).unwrap();
    let reports: Vec<_> = club
        .tick()
        .into_iter()
        .filter(|sent| sent.subject.contains("turn 1 of 18"))
        .collect();
    assert_eq!(
        reports
            .iter()
            .map(|sent| (sent.to.as_str(), sent.says("a miscount"), sent.says("Dust")))
            .collect::<Vec<_>>(),
        [(ANN, true, false), (BOB, true, true)]
    );
    assert!(club.state().deadline().is_some());
}

#[test]
fn a_rolled_back_turn_takes_no_orders_by_mail_and_does_not_run_by_the_clock() {
    let club = Club::new();
    let first = club.reply(ANN, "gmail", "hus: advance 3");
    club.write(ANN, "ready");
    club.write(BOB, "ready");
    club.game()
        .roll_back(None, false, "a slip", club.now.get())
        .unwrap();
    assert_eq!(
        club.tick()
            .iter()
            .filter(|sent| sent.says("playing turn 1 again"))
            .count(),
        2
    );
    assert!(club.exchange(ANN, first).says("yours were not read"));
    assert!(
        club.write(ANN, "hus: advance 3")
            .says("yours were not read")
    );
    club.wait(MONTH_IN_MINUTES);
    club.tick();
    assert_eq!(club.state().battle().track.turn, 0);
    assert_eq!(club.steps("hus"), 0);
    club.game().resolve(None, false, club.now.get()).unwrap();
    club.tick();
    assert!(club.write(ANN, "hus: advance 3").says("You are in"));
}

pub const STAFF: &str = r#"title = "Staff"
turns = 9
courier = 20
table = { width = 72, depth = 72 }
side = [{ id = "blue", edge = "north" }, { id = "red", edge = "south" }]
commander = [{ id = "west", side = "blue" }, { id = "centre", side = "blue" }, { id = "east", side = "blue" }]
unit = [
  { id = "first", side = "blue", commander = "west", kind = "infantry", at = [10, 4] },
  { id = "second", side = "blue", commander = "centre", kind = "infantry", at = [25, 4] },
  { id = "third", side = "blue", commander = "east", kind = "infantry", at = [60, 4] },
  { id = "foe", side = "red", kind = "infantry", at = [36, 70] },
]
"#;

#[test]
fn commanders_order_only_their_own_and_couriers_take_turns_by_distance() {
    let desk = Desk::with(STAFF);
    let (_, answer) = desk.submit("west", "third: advance 3");
    assert!(answer.contains("another commander's"));
    // East is 50" away, which is two whole rides of 20". Centre is 15" away.
    let (code, answer) = desk.submit("west", "first: advance 3\nto blue: Hold the line");
    assert!(
        code == 0 && answer.contains("Sent to Centre") && answer.contains("report of turn 2"),
        "{answer}"
    );
    let has_it = |reader: &str| {
        desk.ok(&format!("show g --as {reader}"))
            .contains("Hold the")
            || desk
                .ok(&format!("report g --as {reader}"))
                .contains("Hold the")
    };
    let mut heard = Vec::new();
    for _ in 0..3 {
        desk.ok("resolve g --force");
        heard.push(["centre", "east", "red"].map(has_it));
    }
    assert_eq!(
        heard,
        [
            [true, false, false],
            [false, true, false],
            [false, false, false]
        ]
    );
    desk.ok("export g --umpire");
    assert!(!desk.read("g.jsonl").contains("Hold the"));
}

#[test]
fn a_backup_restores_on_another_machine_paused_and_goes_on_either_way() {
    let club = Club::new();
    club.write(ANN, "hus: advance 3");
    let old = Desk(tempfile::TempDir::new().unwrap());
    let file = old.0.path().join("b.zip");
    back_up(&club.home, &file).unwrap();
    let refusal = restore(
        &club.home,
        &file,
        RestoredSettings::AsTheyWere,
        club.now.get(),
    )
    .unwrap_err();
    assert!(refusal.cause.contains("already has games"));
    for is_lost in [false, true] {
        let new = Club::unopened(BROOK);
        std::fs::remove_dir_all(new.home.path("games")).unwrap();
        restore(
            &new.home,
            &file,
            RestoredSettings::AsTheyWere,
            new.now.get(),
        )
        .unwrap();
        new.wait(MONTH_IN_MINUTES);
        new.tick();
        assert_eq!(
            new.state().battle().track.turn,
            0,
            "nothing runs until the umpire says so"
        );
        assert_eq!(new.steps("hus"), 1, "nothing runs until the umpire says so");
        if is_lost {
            new.game().recover(None, new.now.get()).unwrap();
        } else {
            new.game().resume(None, new.now.get()).unwrap();
        }
        new.tick();
        let answer = new.exchange(BOB, club.reply(BOB, "gmail", "drag: advance 3"));
        assert_eq!(answer.says("You are in"), !is_lost);
        assert_eq!(new.state().last_round, 101);
        let commitment = |club: &Club| club.state().round.unwrap().opening.commitment;
        assert_ne!(commitment(&new), commitment(&club));
    }
    old.file("junk.zip", "junk");
    old.refuses("restore junk.zip", "cannot be restored");
    old.ok("restore b.zip");
    old.refuses("backup junk.zip", "not a backup");
    old.ok("audit brook");
}
