//! Times every operation as users call it, on generated games. `docs/speed.md` has the method
//! and the results.
//!
//! `cargo bench --bench speed -- WORD` runs only the parts whose name has that word in it.

mod battles;
#[path = "../../tests/all/generate.rs"]
mod generate;
#[path = "../../tests/all/generate_missions.rs"]
mod generate_missions;
mod limits;
mod mailboxes;
mod pages;
mod post;
mod reading;
#[path = "../../tests/all/served.rs"]
mod served;
mod timing;

fn main() {
    let arguments: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| argument != "--bench")
        .collect();
    if let [flag, command @ ..] = &arguments[..]
        && flag == timing::LAUNCHER_FLAG
    {
        return timing::launch(command);
    }
    let word = arguments.first().map_or("", String::as_str);
    battles::run(word);
    if "post".contains(word) {
        post::run();
    }
    if "mailboxes".contains(word) {
        mailboxes::run();
    }
    if "reading".contains(word) {
        reading::run();
    }
    if "limits".contains(word) {
        limits::run();
    }
    if "pages".contains(word) {
        pages::run();
    }
}
