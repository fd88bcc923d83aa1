//! Splits a line of typing into words, numbers and marks. Letter case, accents, spacing and quotes are lost here.

use std::ops::Range;

/// The cardinal and ordinal words that are read as numbers, from one up.
const NUMBERS: [(&str, &str); 12] = [
    ("one", "first"),
    ("two", "second"),
    ("three", "third"),
    ("four", "fourth"),
    ("five", "fifth"),
    ("six", "sixth"),
    ("seven", "seventh"),
    ("eight", "eighth"),
    ("nine", "ninth"),
    ("ten", "tenth"),
    ("eleven", "eleventh"),
    ("twelve", "twelfth"),
];
const ORDINAL_ENDINGS: [&str; 9] = ["st", "nd", "rd", "th", "e", "er", "re", "ere", "eme"];
const ROUND_NUMBERS: [(&str, i64); 6] =
    [("fourteen", 14), ("fifteen", 15), ("sixteen", 16), ("eighteen", 18), ("twenty", 20), ("thirty", 30)];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Lexeme {
    Word(String),
    /// In hundredths.
    Number(i64),
    Ordinal(i64),
    Mark(char),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Token {
    pub lexeme: Lexeme,
    pub span: Range<usize>,
}

impl Token {
    /// How this token is compared with the words of a name: "1st", "first" and "1" are alike, as are "Jäger",
    /// "Jaeger" and "Jagers".
    pub fn spelling(&self) -> Option<String> {
        match &self.lexeme {
            Lexeme::Mark(_) => None,
            Lexeme::Number(hundredths) if hundredths % 100 != 0 => Some(format!("{hundredths}%")),
            Lexeme::Number(hundredths) => Some((hundredths / 100).to_string()),
            Lexeme::Ordinal(number) => Some(number.to_string()),
            Lexeme::Word(word) => {
                let word = match word.as_str() {
                    "bn" | "btn" | "batt" => "battalion",
                    "regt" | "rgt" => "regiment",
                    "bty" | "batteries" => "battery",
                    "bde" => "brigade",
                    "st" | "ste" | "sainte" => "saint",
                    word => word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(word),
                };
                Some(match word.len() > 4 && word.contains('e') {
                    true => word.replace("ae", "a").replace("oe", "o").replace("ue", "u"),
                    false => word.to_owned(),
                })
            }
        }
    }
}

/// The words of a name as orders compare them, with a space between each.
pub fn spelling(name: &str) -> String {
    tokens(name).iter().filter_map(Token::spelling).collect::<Vec<_>>().join(" ")
}

pub fn tokens(line: &str) -> Vec<Token> {
    let letters = plain_letters(line);
    let letter = |at: usize| letters.get(at).map_or(' ', |(letter, _)| *letter);
    let run = |from: usize, test: fn(&char) -> bool| -> String { (from..).map(letter).take_while(test).collect() };
    let mut tokens = Vec::new();
    let mut at = 0;
    while at < letters.len() {
        let (start, first) = (at, letter(at));
        let follows = |test: fn(&char) -> bool| start > 0 && test(&letter(start - 1));
        let lexeme = if first.is_ascii_alphabetic() {
            let word = run(at, char::is_ascii_alphabetic);
            at += word.len();
            number_word(&word).unwrap_or(Lexeme::Word(word))
        } else if first.is_ascii_digit()
            || (first == '.' && letter(at + 1).is_ascii_digit() && !follows(char::is_ascii_alphanumeric))
        {
            let whole = run(at, char::is_ascii_digit);
            at += whole.len();
            let part = if letter(at) == '.' { run(at + 1, char::is_ascii_digit) } else { String::new() };
            at += part.len() + usize::from(!part.is_empty());
            let digits = format!("{whole}{part:0<2.2}");
            let hundredths = digits.parse().unwrap_or(i64::MAX).min(1_000_000_000);
            let ending = run(at, char::is_ascii_alphabetic);
            if part.is_empty() && ORDINAL_ENDINGS.contains(&ending.as_str()) {
                at += ending.len();
                Lexeme::Ordinal(hundredths / 100)
            } else {
                Lexeme::Number(hundredths)
            }
        } else {
            at += 1;
            let (after_word, before_word) = (follows(char::is_ascii_alphabetic), letter(at).is_ascii_alphabetic());
            let joins =
                (after_word && letter(at).is_ascii_alphanumeric()) || (follows(char::is_ascii_digit) && before_word);
            let abbreviates = matches!(tokens.last(), Some(Token { lexeme: Lexeme::Word(word), .. })
                if ["st", "ste", "bn", "regt", "no", "mt", "yds"].contains(&word.as_str()));
            match first {
                ' ' | '"' | '`' | '*' | '_' | '(' | ')' | '[' | ']' => continue,
                '-' if joins => continue,
                '.' if abbreviates => continue,
                '!' => Lexeme::Mark('.'),
                mark => Lexeme::Mark(mark),
            }
        };
        tokens.push(Token { lexeme, span: letters[start].1.start..letters[at - 1].1.end });
    }
    tokens
}

/// The line in lower-case ASCII without apostrophes, each letter with the bytes that it came from.
fn plain_letters(line: &str) -> Vec<(char, Range<usize>)> {
    let mut letters = Vec::with_capacity(line.len());
    for (at, typed) in line.char_indices() {
        let plain = match typed {
            '½' => ".5",
            '¼' => ".25",
            '¾' => ".75",
            // Text that has been struck out must not be read as if it stood.
            '\u{336}' => "?",
            '–' | '—' => " - ",
            '«' | '»' | '•' | '·' | '″' => " ",
            '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{ad}' => "",
            _ if typed.is_whitespace() => " ",
            _ => deunicode::deunicode_char(typed).unwrap_or("?"),
        };
        let kept = plain.chars().filter(|&c| c != '\'').map(|c| c.to_ascii_lowercase());
        letters.extend(kept.map(|c| (c, at..at + typed.len_utf8())));
    }
    letters
}

fn number_word(word: &str) -> Option<Lexeme> {
    let small = NUMBERS.iter().zip(1..).find_map(|(&(cardinal, ordinal), number)| match word {
        _ if word == cardinal => Some(Lexeme::Number(number * 100)),
        _ if word == ordinal => Some(Lexeme::Ordinal(number)),
        _ => None,
    });
    small.or_else(|| {
        ROUND_NUMBERS.iter().find(|(name, _)| *name == word).map(|(_, number)| Lexeme::Number(number * 100))
    })
}
