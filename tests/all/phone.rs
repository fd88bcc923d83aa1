//! The player's page, in a browser the size of a phone.

use serde_json::json;

use crate::browser::Browser;
use crate::language::BROOK;
use crate::night::Night;

/// The first player's page. `None` if there is no browser.
fn phone_at(night: &Night) -> Option<Browser> {
    let phone = Browser::new(390, 720)?;
    phone.open(&night.served.url(&night.links[0]));
    Some(phone)
}

fn shifted([x, y]: [i64; 2], [across, down]: [i64; 2]) -> [i64; 2] {
    [x + across, y + down]
}

fn wait_for_choice(phone: &Browser, unit: &str) {
    phone.wait_until(&format!(
        "document.querySelector('#handles .chosen')?.dataset.unit == '{unit}' \
         && !!document.querySelector('#offers button')"
    ));
}

/// From now on, the JavaScript function `change` stands between the page and the server whenever
/// the order form is sent. It is given a function that really sends it.
fn intercept_sending(phone: &Browser, change: &str) {
    phone.script(&format!(
        "(window.real ??= fetch, window.fetch = (url, options) => \
         url == './' && options.method \
         ? ({change})(() => real(url, options)) : real(url, options), 0)"
    ));
}

#[test]
fn a_clumsy_tap_chooses_the_unit_and_never_moves_another() {
    let night = Night::of("ford");
    let Some(phone) = phone_at(&night) else {
        return;
    };
    phone.tap(phone.label("vanguard"));
    wait_for_choice(&phone, "vanguard");
    phone.tap(phone.label("the ford"));
    phone.wait_for("#answer", "march to 36,24");
    phone.photograph("phone");
    let order = phone.text("#orders");
    assert_eq!(order, "vanguard: march to 36,24\n");

    let hussars = night.desk.unit("show g", "hussars");
    let hussars = phone.spot([0, 1].map(|axis| hussars["at"][axis].as_f64().unwrap()));
    let taps = [
        ("grenadiers", phone.label("grenadiers")),
        ("hussars", shifted(hussars, [32, -4])),
        ("rifles", shifted(phone.label("rifles"), [-4, 22])),
        ("hussars", shifted(phone.label("hussars"), [0, 26])),
        ("vanguard", shifted(phone.label("vanguard"), [-6, 20])),
    ];
    for (unit, at) in taps {
        phone.tap(at);
        wait_for_choice(&phone, unit);
        assert_eq!(phone.text("#orders"), order, "{unit}");
    }
    // The ground beside a friend is still a place to go to.
    phone.press("No: move hussars here");
    phone.wait_for("#orders", "hussars: ");
    phone.press("Undo");
    phone.wait_until(&format!(
        "document.querySelector('#orders').value == {}",
        json!(order)
    ));
    phone.tap(phone.label("vanguard"));
    wait_for_choice(&phone, "vanguard");
    phone.tap(shifted(phone.label("zouaves"), [0, 18]));
    phone.wait_for("#orders", "vanguard: march to 36,24; fire at zouaves");

    // For a unit that has just been chosen, it is a short move.
    phone.tap(phone.label("hussars"));
    wait_for_choice(&phone, "hussars");
    phone.tap(shifted(phone.label("hussars"), [0, 26]));
    phone.wait_for("#orders", "hussars: ");
    phone.assert_sound();
}

#[test]
fn a_tap_replaces_a_move_after_suggest_or_a_reload_and_can_be_taken_back() {
    let night = Night::of("ford");
    let Some(phone) = phone_at(&night) else {
        return;
    };
    phone.click("#suggest");
    phone.wait_for("#answer", "(hussars)");
    let draft = phone.text("#orders");
    let of_hussars = |line: &&str| line.starts_with("hussars");
    assert!(
        draft
            .lines()
            .any(|line| of_hussars(&line) && line.contains(" to "))
    );
    for (place, x) in [([63.0, 21.0], "63"), ([51.0, 27.0], "51")] {
        phone.open(&night.served.url(&night.links[0]));
        phone.wait_for("#answer", "(hussars)");
        phone.tap(phone.label("hussars"));
        wait_for_choice(&phone, "hussars");
        phone.tap(phone.spot(place));
        phone.wait_for("#orders", &format!(" to {x}"));
        let text = phone.text("#orders");
        let hussars: String = text.lines().filter(of_hussars).collect();
        assert_eq!(hussars.matches(" to ").count(), 1, "{text}");
    }
    phone.wait_for("#answer .read.chosen", " to 51");
    phone.tap(phone.label("hussars"));
    phone.press("Take back");
    phone.wait_until("!document.querySelector('#orders').value.includes('hussars')");
    assert!(
        phone
            .text("#orders")
            .lines()
            .eq(draft.lines().filter(|line| !of_hussars(line)))
    );

    // What has been sent is taken back with an order to hold.
    phone.click("#send");
    phone.wait_for("#own", "You are in");
    phone.tap(phone.label("vanguard"));
    phone.press("Take back");
    phone.wait_for("#answer", "This cancels");
    assert_eq!(phone.text("#orders"), "vanguard: hold\n");
}

#[test]
fn canister_can_be_tapped() {
    let night = Night::of("edgehill");
    let Some(phone) = phone_at(&night) else {
        return;
    };
    phone.tap(phone.label("cannon"));
    wait_for_choice(&phone, "cannon");
    phone.tap(phone.label("meldrum"));
    phone.press("fire canister at");
    phone.wait_for("#orders", "canister");
    assert_eq!(phone.text("#orders"), "cannon: fire canister at meldrum\n");
    phone.tap(phone.label("ramsey"));
    phone.wait_for("#orders", "cannon: fire canister at ramsey");
}

#[test]
fn warnings_and_rulings_are_in_view_and_ready_waits_for_them_to_be_seen() {
    let night = Night::new(BROOK);
    night.send(0, "send", "hus: trot to K4");
    let Some(phone) = phone_at(&night) else {
        return;
    };
    phone.type_in("#orders", "hus: halt\njag: blunder 3");
    phone.wait_for("#answer", "\"blunder\" is not");
    assert!(phone.text("#answer .warning").contains("This cancels"));
    for part in [
        "#window",
        "#answer .fault",
        "#answer .warning",
        "#orders",
        "#ready",
    ] {
        assert!(phone.shows(part), "{part}");
    }

    // Pressed before there has been time to read it back.
    let log = night.log();
    phone.script(
        "(orders.value = 'hus: walk 1', \
         orders.dispatchEvent(new Event('input')), ready.click())",
    );
    phone.wait_for("#said", "Not sent yet");
    assert!(phone.shows("#answer .warning"));
    assert_eq!(night.log(), log);
    phone.click("#ready");
    phone.wait_for("#own", "You are ready");

    phone.type_in("#orders", "jag: rise");
    assert!(
        phone
            .script("call.innerText")
            .as_str()
            .unwrap()
            .contains("NOT sent")
    );

    phone.script("scrollTo(0, 1500)");
    night.umpire("damage", &[("unit", "hus"), ("losses", "1")]);
    phone.wait_for("#notices", "took 1 figure from hus");
    assert!(phone.shows("#notices"));
    assert!(phone.text("#notices").contains("takes back your “ready”"));
    phone.click("#seen");
    night.send(1, "send", "to prussia: Your move");
    phone.wait_for("#notices p:not([hidden])", "Your move");
    assert!(phone.shows("#notices"));
    assert!(phone.shows("#ready"));
    phone.assert_sound();
}

#[test]
fn when_the_answer_is_lost_the_page_finds_out_what_became_of_the_orders() {
    let night = Night::new(BROOK);
    night.umpire("sit", &[("prompt", "on")]);
    night.send(1, "ready", "");
    let Some(phone) = phone_at(&night) else {
        return;
    };
    intercept_sending(&phone, "async (send) => { await send(); throw 0; }");
    phone.type_in("#orders", "hus: walk 2");
    phone.wait_for("#answer", "15th Hussars");
    phone.click("#ready");
    phone.wait_for("#stored", "did arrive");
    assert!(phone.shows("#lead"));
    assert!(phone.text("#orders").is_empty());
    assert!(phone.text("#stage").starts_with("Turn 1 of"));
    assert_eq!(
        night.desk.json("status g")["waiting_for"],
        json!(["france", "prussia"])
    );

    intercept_sending(&phone, "() => Promise.reject()");
    phone.type_in("#orders", "hus: walk 1");
    phone.click("#send");
    phone.wait_for("#said", "have NOT arrived");
    night.umpire("force", &[]);
    phone.wait_for("#stale:not([hidden])", "It was not sent");
    assert!(!phone.shows("#ready"));
    assert_eq!(phone.text("#orders"), "hus: walk 1");

    intercept_sending(
        &phone,
        "(send) => new Promise((go) => (window.go = go)).then(send)",
    );
    phone.click("#keep");
    phone.click("#send");
    phone.wait_for("#said", "Sending…");
    phone.wait_for("#link:not([hidden])", "Waiting for Galloper");
    phone.script("go()");
    phone.wait_for("#own", "You are in");
}

#[test]
fn a_draft_outlives_a_reload_a_second_tab_and_the_server() {
    let night = Night::new(BROOK);
    let Some(phone) = phone_at(&night) else {
        return;
    };
    phone.script("(window.other = open('./'), 0)");
    phone.wait_until("other.document.querySelector('#hint')?.textContent.length > 0");
    phone.type_in("#orders", "hus: walk 2");
    night.umpire("force", &[]);
    // A tab in the background does not ask for news, so it is given some.
    phone.script("other.document.dispatchEvent(new Event('swapped'))");
    phone.wait_until("other.document.querySelector('#orders').value == 'hus: walk 2'");
    phone.script("other.close()");
    phone.open(&night.served.url(&night.links[0]));
    phone.wait_for("#stale:not([hidden])", "It was not sent");
    phone.click("#keep");
    phone.wait_for("#answer", "15th Hussars");

    drop(night.served);
    phone.click("#ready");
    phone.wait_for("#said", "not known yet");
    assert_eq!(phone.text("#orders"), "hus: walk 2");
}

#[test]
fn the_map_is_pinched_and_dragged() {
    let night = Night::new(BROOK);
    let Some(phone) = phone_at(&night) else {
        return;
    };
    let width = || {
        phone
            .script("document.querySelector('#handles').getBoundingClientRect().width")
            .as_f64()
            .unwrap()
    };
    let before = width();
    let [x, y] = phone.spot([36.0, 24.0]);
    let gaps = [20, 30, 45, 60];
    let left_finger = gaps.map(|gap| [x - gap, y]);
    let right_finger = gaps.map(|gap| [x + gap, y]);
    phone.touch("touch", &[&left_finger, &right_finger]);
    assert!(width() > 1.4 * before, "{before} to {}", width());
    let left = || {
        phone
            .script("document.querySelector('#window').scrollLeft")
            .as_f64()
            .unwrap()
    };
    let before = left();
    phone.touch("touch", &[&[[x, y], [x - 40, y], [x - 80, y]]]);
    assert!(left() > before + 20.0);

    // The button zooms in on the chosen unit.
    phone.open(&night.served.url(&night.links[0]));
    phone.tap(phone.label("hus"));
    wait_for_choice(&phone, "hus");
    for _ in 0..3 {
        phone.click("#in");
    }
    assert!(phone.shows("#handles .chosen"));
    phone.assert_sound();
}

#[test]
fn all_that_is_needed_fits_a_phone_on_its_side() {
    let night = Night::new(BROOK);
    let Some(phone) = Browser::new(720, 360) else {
        return;
    };
    phone.open(&night.served.url(&night.links[0]));
    phone.type_in("#orders", "hus: walk 2");
    phone.wait_for("#answer", "15th Hussars");
    phone.photograph("landscape");
    for part in ["#window", "#reading", "#orders", "#ready"] {
        assert!(phone.shows(part), "{part}");
    }
    phone.assert_sound();
}

#[test]
fn nobody_is_asked_for_orders_that_they_cannot_give() {
    let night = Night::of("edgehill --counter-moves live");
    let Some(phone) = phone_at(&night) else {
        return;
    };
    // Under `pike` the first side has moved by the middle of the turn.
    night.umpire("force", &[]);
    phone.wait_for("#hint", "nothing to counter-move");
    phone.tap(phone.label("cannon"));
    phone.wait_for("#key", "Fire");
    assert_eq!(phone.text("#hint"), "The King's Train");
    assert_eq!(phone.text("#offers"), "");

    night.umpire("end", &[]);
    phone.wait_for("#top", "The game is over");
    assert!(
        !phone
            .script("document.body.innerText")
            .as_str()
            .unwrap()
            .contains("rders for turn")
    );
    assert!(!phone.shows("#form"));
}

#[test]
fn an_offer_is_a_button_that_mends_the_box_even_after_sending() {
    let night = Night::new(BROOK);
    let Some(phone) = phone_at(&night) else {
        return;
    };
    phone.type_in("#orders", "Guns unlimber. Hussars go to the fort");
    phone.wait_for("#answer", "Did you mean");
    assert!(phone.shows("#answer .reading"));
    phone.photograph("phone-offer");
    phone.press("Send");
    phone.wait_for("#answer", "you are NOT in");
    phone.click("#answer .reading");
    phone.wait_until(
        "document.querySelector('#orders').value.trim() === 'Guns unlimber. hus: move to the ford'",
    );
    phone.assert_sound();
}
