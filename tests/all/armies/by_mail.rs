//! Three built-in battles, played by mail to the end with one plan for each side.

use super::{FAR_ENEMY, built_in_text, scenario};
use crate::audit::{bodies, rechained};
use crate::club::{ANN, BOB, Club};
use crate::commands::Desk;

/// Each player sends a plan, and afterwards only goes back to sleep when woken. Every unit that
/// breaks wakes its commander, so a bloodier plan than these can take more mails.
fn play_by_mail(name: &str, plans: [&str; 2]) {
    let club = Club::unopened(built_in_text(name));
    club.tick();
    let commanders = club.state().scenario().commanders.clone();
    let players = [
        (ANN, commanders[0].id),
        (BOB, commanders[commanders.len() - 1].id),
    ];
    let mut mails = [0; 2];
    while club.state().round.is_some() {
        for (seat, (address, commander)) in players.into_iter().enumerate() {
            let state = club.state();
            if state.round.is_none() || state.sleepers.is_asleep(commander) {
                continue;
            }
            let plan = if mails[seat] == 0 { plans[seat] } else { "" };
            let answer = club.write(address, &format!("{plan}\nwake me in 6 turns"));
            assert!(!answer.says("NOT READ"), "{}", answer.text);
            mails[seat] += 1;
            assert!(mails[seat] < 40, "{}", answer.text);
            club.tick();
        }
    }
    let turns = club.turn();
    if let Ok(folder) = std::env::var("GALLOPER_LOGS") {
        std::fs::copy(club.record().dir.log(), format!("{folder}/{name}.jsonl")).unwrap();
    }
    assert!(
        mails.iter().all(|mails| 2 * mails <= turns),
        "{name}: {mails:?} mails in {turns} turns"
    );
    let losses: u32 = club
        .state()
        .battle()
        .units
        .iter()
        .map(|unit| unit.piece.lost)
        .sum();
    assert!(losses > 0, "{name} was not fought");
    club.assert_audit_passes();
}

#[test]
fn the_ford_takes_no_more_than_half_as_many_mails_as_turns() {
    play_by_mail(
        "ford",
        [
            "brigade: advance to the stream in two lines at the double, then attack Sainte-Barbe\n\
         grenadiers form on the right of the 39th\n\
         rifles: move to the south edge of Grimont Wood, then attack zouaves\n\
         guns fire at battery until it is silenced, then bombard Sainte-Barbe\n\
         hussars cover the left flank, out of rifle range",
            "zouaves defend the wall\n\
         regulars: defend Sainte-Barbe; hold fire until 12\n\
         chasseurs support regulars\n\
         dragoons cover the left flank",
        ],
    );
}

#[test]
fn edgehill_takes_no_more_than_half_as_many_mails_as_turns() {
    play_by_mail(
        "edgehill",
        [
            "cannon bombard Essex's Main Battle\n\
             Rupert's wing: on turn 6 attack ramsey, then attack the drakes\n\
             left-horse: on turn 7 attack bedford\n\
             tertias: on turn 7 attack Kineton",
            "battle: advance 3 in two lines, then defend F3\n\
         ramsey cover the left flank\n\
         squadrons: hold until enemy cavalry within 14, then attack",
        ],
    );
}

#[test]
fn wissembourg_takes_no_more_than_half_as_many_mails_as_turns() {
    play_by_mail(
        "wissembourg",
        [
            "bothmer attack Wissembourg\n\
         kirchbach: attack the Geisberg with bose\n\
         bose: attack the Geisberg",
            "garrison defend Wissembourg\n\
         turcos defend the hop gardens\n\
         montmarie defend the Geisberg\n\
         hussars cover the left flank",
        ],
    );
}

#[test]
fn the_audit_derives_each_choice_again() {
    let desk = Desk::with(&scenario("", &[("bert", "at = [48, 10]"), FAR_ENEMY]));
    desk.submit("north", "bert attack rex");
    desk.ok("resolve g --force");
    desk.ok("export g --umpire");
    desk.ok("audit g.jsonl");
    let honest = serde_json::to_string(&bodies(&desk.read("g.jsonl"))).unwrap();
    let forged = honest.replace("{\"closing\":\"rex\"}", "{\"watching\":\"rex\"}");
    assert_ne!(forged, honest);
    desk.file(
        "x.jsonl",
        rechained(&serde_json::from_str::<Vec<_>>(&forged).unwrap()),
    );
    assert_eq!(desk.run("audit x.jsonl").0, 1);
}
