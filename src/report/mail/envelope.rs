//! The frame that makes a report or a note into a mail that can be answered.

pub struct Envelope {
    /// The first and last lines of the mail, by which it is recognised when a reply quotes it.
    pub marks: [String; 2],
    /// Where to send an answer.
    pub mailto: String,
}

impl Envelope {
    /// Frames plain text. `page.html` does the same for HTML.
    pub fn around(&self, text: &str) -> String {
        let [top, bottom] = &self.marks;
        let mailto = &self.mailto;
        format!("{top}\n\n{text}\nTo answer, just reply, or write to\n{mailto}\n\n{bottom}\n")
    }
}
