//! Runs the action of an umpire's form, and turns its outcome into a response. A form that is
//! refused comes back on its page, with its text.

use askama::Template;
use axum::extract::Multipart;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};

use super::access::UmpireAccess;
use super::action::{ActionOutcome, PostedForm, UmpireAction};
use super::desk::{self, backups, new_game};
use super::extract::Form;
use super::fields::FormFields;
use super::last_form::LastForm;
use super::responses::{HtmlPage, WebResult, blocking};
use super::umpire;
use crate::error::Result;
use crate::scenario::MAX_MEGABYTES;

#[derive(Template)]
#[template(path = "web/question.html")]
struct QuestionPage<'a> {
    question: String,
    fields: &'a FormFields,
}

pub async fn take_form<A: UmpireAction>(
    umpire: UmpireAccess,
    form: Form<A, MAX_MEGABYTES>,
) -> WebResult {
    let posted = PostedForm::new(umpire, form.fields);
    let action = form.value;
    run(posted, |posted| action.perform(posted)).await
}

/// The one form that sends a file.
pub async fn take_backup(umpire: UmpireAccess, upload: Multipart) -> WebResult {
    let file = backups::receive(&umpire, upload).await;
    let posted = PostedForm::new(umpire, FormFields::default());
    run(posted, |posted| backups::restore(posted, file?.path())).await
}

async fn run(
    posted: PostedForm,
    action: impl FnOnce(&PostedForm) -> Result<ActionOutcome> + Send + 'static,
) -> WebResult {
    blocking(
        move || match posted.check_is_fresh().and_then(|()| action(&posted)) {
            Ok(outcome) => Ok(respond(&posted, outcome)?),
            Err(error) => {
                let last_form = LastForm::refused(posted.fields, error);
                let page = page_of_form(&posted.umpire, last_form)?;
                Ok((StatusCode::CONFLICT, page).into_response())
            }
        },
    )
    .await
}

fn respond(posted: &PostedForm, outcome: ActionOutcome) -> Result<Response> {
    let site = &posted.umpire.site;
    let address = match outcome {
        ActionOutcome::Question(question) => {
            let page = QuestionPage {
                question,
                fields: &posted.fields,
            };
            return Ok(HtmlPage::render(&page)?.into_response());
        }
        ActionOutcome::Show(page) => return Ok(page.into_response()),
        ActionOutcome::Done(message) => format!("./?done={}", site.flash.add(message)),
        ActionOutcome::Redirect(address) => address,
    };
    site.tick_loop.wake();
    Ok(Redirect::to(&address).into_response())
}

fn page_of_form(umpire: &UmpireAccess, last_form: LastForm) -> Result<HtmlPage> {
    if umpire.is_on_game_page() {
        umpire::page::render(umpire, last_form)
    } else if last_form.is("start") {
        new_game::render(&umpire.site, last_form)
    } else {
        desk::page::render(umpire, last_form)
    }
}
