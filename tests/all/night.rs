//! A games night: a served home with the game `g`, used through plain forms. Also helpers that read
//! the pages.

use scraper::{ElementRef, Html, Selector};

use crate::commands::Desk;
use crate::served::{Answer, Line, Served, encoded};

/// The value of a page's first field of that name.
pub fn value<'a>(page: &'a str, name: &str) -> &'a str {
    page.split(&format!("name=\"{name}\" value=\""))
        .nth(1)
        .unwrap()
        .split('"')
        .next()
        .unwrap()
}

/// What `read` makes of each element that matches.
pub fn each<T>(page: &str, selector: &str, read: impl Fn(ElementRef) -> T) -> Vec<T> {
    Html::parse_document(page)
        .select(&Selector::parse(selector).unwrap())
        .map(read)
        .collect()
}

/// The words of all the elements that match.
pub fn words(page: &str, selector: &str) -> String {
    each(page, selector, |element| element.text().collect::<String>()).join(" ")
}

/// Where a relative link leads from a page in that folder.
fn resolve_path(folder: &str, relative: &str) -> String {
    let mut path: Vec<&str> = folder.trim_end_matches('/').split('/').collect();
    for step in relative.split('/') {
        if step == ".." {
            path.pop();
        } else if step != "." {
            path.push(step);
        }
    }
    path.join("/")
}

impl Served {
    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    pub fn post(&self, path: &str, fields: &[(&str, &str)]) -> Answer {
        Line::new(self.port).request("POST", path, "", &encoded(fields))
    }

    /// Sends one of the umpire's forms, such as `g/extend`, and gives the page that it leads to.
    pub fn submit(&self, form: &str, fields: &[(&str, &str)]) -> Answer {
        let folder = match form.rsplit_once('/') {
            Some((game, _)) => format!("{}{game}/", self.desk),
            None => self.desk.clone(),
        };
        let page = self.get(&folder).body;
        let edition = if page.contains("name=\"edition\"") {
            value(&page, "edition")
        } else {
            ""
        };
        let fields = [fields, &[("edition", edition)]].concat();
        let answer = self.post(&format!("{}{form}", self.desk), &fields);
        self.follow(&folder, answer)
    }

    /// The page that an answer leads to. It never sends the umpire to a terminal.
    pub fn follow(&self, folder: &str, answer: Answer) -> Answer {
        let answer = match answer.head.split_once("location: ") {
            Some((_, rest)) => self.get(&resolve_path(folder, rest.lines().next().unwrap())),
            None => answer,
        };
        let said = words(&answer.body, "#news, header, main");
        for jargon in ["`galloper", "galloper serve", " --", "os error"] {
            assert!(!said.contains(jargon), "{jargon}: {said:.900}");
        }
        answer
    }

    /// Sends a form, saying yes to any question, and gives what it says that it did.
    pub fn done(&self, form: &str, fields: &[(&str, &str)]) -> String {
        let page = self
            .submit(form, &[fields, &[("sure", "yes")]].concat())
            .body;
        let done = words(&page, "#news .good");
        assert!(!done.is_empty(), "{form}: {}", words(&page, ".fault"));
        done
    }

    /// The same for a form that is refused, giving why.
    pub fn refused(&self, form: &str, fields: &[(&str, &str)]) -> String {
        let answer = self.submit(form, &[fields, &[("sure", "yes")]].concat());
        assert_eq!(answer.status, 409, "{form} {fields:?}");
        words(&answer.body, "#news .fault")
    }
}

/// The seat after the two players'.
pub const PROJECTOR: usize = 2;

pub struct Night {
    pub served: Served,
    pub desk: Desk,
    /// Each player's link, and then the projector's. A `seat` is an index into these.
    pub links: Vec<String>,
}

impl Night {
    pub fn new(scenario: &str) -> Self {
        Self::at(Desk::with(scenario))
    }

    /// With a game that `new` starts with these options.
    pub fn of(options: &str) -> Self {
        let desk = Desk(tempfile::TempDir::new().unwrap());
        desk.ok(&format!("new g --seed test --scenario {options}"));
        Self::at(desk)
    }

    pub fn at(desk: Desk) -> Self {
        let served = Served::new(desk.0.path());
        Self {
            links: served.links("g"),
            served,
            desk,
        }
    }

    pub fn page(&self, seat: usize) -> String {
        self.get(seat, "").body
    }

    /// Asks for a page under a seat's link.
    pub fn get(&self, seat: usize, page: &str) -> Answer {
        self.served.get(&format!("{}{page}", self.links[seat]))
    }

    /// Sends a form to a page under a seat's link.
    pub fn post(&self, seat: usize, page: &str, fields: &[(&str, &str)]) -> Answer {
        self.served
            .post(&format!("{}{page}", self.links[seat]), fields)
    }

    /// One of the umpire's pages for the game.
    pub fn paper(&self, name: &str) -> String {
        let answer = self.served.get(&format!("{}g/{name}", self.served.desk));
        assert_eq!(answer.status, 200, "{name}");
        self.served.follow("", answer).body
    }

    /// Sends the order form on a player's page, by the button `act`.
    pub fn send(&self, seat: usize, act: &str, orders: &str) -> Answer {
        self.press(seat, ("act", act), orders)
    }

    /// The same, by a button of any name and value.
    pub fn press(&self, seat: usize, button: (&str, &str), orders: &str) -> Answer {
        let page = self.page(seat);
        let fields = [
            button,
            ("round", value(&page, "round")),
            ("ticket", value(&page, "ticket")),
            ("orders", orders),
        ];
        self.post(seat, "", &fields)
    }

    /// Sends one of the game's forms as the umpire, with a reason, and gives what it did.
    pub fn umpire(&self, form: &str, fields: &[(&str, &str)]) -> String {
        self.served.done(
            &format!("g/{form}"),
            &[fields, &[("reason", "so")]].concat(),
        )
    }

    pub fn log(&self) -> String {
        self.desk.read("games/g/log.jsonl")
    }
}
