//! A served home with the game `g`, used through plain forms.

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

/// What `read` makes of each element that fits.
pub fn each<T>(page: &str, selector: &str, read: impl Fn(ElementRef) -> T) -> Vec<T> {
    Html::parse_document(page)
        .select(&Selector::parse(selector).unwrap())
        .map(read)
        .collect()
}

/// The words of all the elements that fit.
pub fn words(page: &str, selector: &str) -> String {
    each(page, selector, |element| element.text().collect::<String>()).join(" ")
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
        let folder = format!(
            "{}{}",
            self.desk,
            &form[..form.rfind('/').map_or(0, |slash| slash + 1)]
        );
        let page = self.get(&folder).body;
        let edition = if page.contains("name=\"edition\"") {
            value(&page, "edition")
        } else {
            ""
        };
        self.follow(
            &folder,
            self.post(
                &format!("{}{form}", self.desk),
                &[fields, &[("edition", edition)]].concat(),
            ),
        )
    }

    /// The page that an answer leads to. It never sends the umpire to a terminal.
    pub fn follow(&self, folder: &str, answer: Answer) -> Answer {
        let answer = match answer.head.split_once("location: ") {
            Some((_, rest)) => {
                let mut path: Vec<&str> = folder.trim_end_matches('/').split('/').collect();
                for step in rest.lines().next().unwrap().split('/') {
                    match step {
                        "." => {}
                        ".." => drop(path.pop()),
                        step => path.push(step),
                    }
                }
                self.get(&path.join("/"))
            }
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

pub struct Night {
    pub served: Served,
    pub desk: Desk,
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
        self.served.get(&self.links[seat]).body
    }

    /// One of the umpire's pages for the game.
    pub fn paper(&self, name: &str) -> String {
        let answer = self.served.get(&format!("{}g/{name}", self.served.desk));
        assert_eq!(answer.status, 200, "{name}");
        self.served.follow("", answer).body
    }

    pub fn send(&self, seat: usize, act: &str, orders: &str) -> Answer {
        let page = self.page(seat);
        let fields = [
            ("act", act),
            ("round", value(&page, "round")),
            ("ticket", value(&page, "ticket")),
            ("orders", orders),
        ];
        self.served.post(&self.links[seat], &fields)
    }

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
