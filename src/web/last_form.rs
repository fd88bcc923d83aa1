//! What an umpire's page knows of the form that was sent last: what it did, or why it was refused
//! and what was in it, so that nothing is typed twice.

use super::fields::FormFields;
use crate::error::Error;

#[derive(Default)]
pub struct LastForm {
    pub fields: FormFields,
    pub error: Option<Error>,
    /// What it did, in words.
    pub done: Option<String>,
}

impl LastForm {
    pub fn with_flash(message: Option<String>) -> Self {
        Self {
            done: message,
            ..Self::default()
        }
    }

    /// A form that only passes one field on to the next page.
    pub fn with_field(name: &str, text: String) -> Self {
        let fields = FormFields([(name.to_owned(), text)].into());
        Self {
            fields,
            ..Self::default()
        }
    }

    pub fn refused(fields: FormFields, error: Error) -> Self {
        Self {
            fields,
            error: Some(error),
            done: None,
        }
    }

    /// Whether it was the form of this name. A page has many.
    pub fn is(&self, form: &str) -> bool {
        self.fields.text("form") == form
    }

    /// What was typed in a field of that form.
    pub fn text(&self, form: &str, field: &str) -> &str {
        if self.is(form) {
            self.fields.text(field)
        } else {
            ""
        }
    }

    /// What was typed there, or else what the field holds to begin with.
    pub fn text_or(&self, form: &str, field: &str, initial: impl ToString) -> String {
        if self.is(form) {
            self.fields.text(field).to_owned()
        } else {
            initial.to_string()
        }
    }

    pub fn chose(&self, form: &str, field: &str, choice: impl ToString) -> bool {
        choice.to_string() == self.text(form, field)
    }

    /// Whether a checkbox was checked, or else whether it is to begin with.
    pub fn checked_or(&self, form: &str, field: &str, initial: bool) -> bool {
        if self.is(form) {
            self.fields.contains(field)
        } else {
            initial
        }
    }
}
