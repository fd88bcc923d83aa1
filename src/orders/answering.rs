//! Settles which offers a submission takes, from all that it says of them.

use super::joining::JoinedOrder;
use super::offers::{Answer, Offers};
use crate::error::{Fault, Mistake};

/// The numbers of the offers that are taken. A doubt about any takes none.
pub fn numbers_taken(
    answers: &[(Answer, &JoinedOrder)],
    offers: &Offers,
) -> Result<Vec<u32>, Vec<Fault>> {
    let Some((_, first_source)) = answers.first() else {
        return Ok(Vec::new());
    };
    let has_numbers = answers
        .iter()
        .any(|(answer, _)| matches!(answer, Answer::Numbers(_)));
    let mut taken = Vec::new();
    for (answer, source) in answers {
        match answer {
            Answer::Numbers(numbers) => taken.extend(numbers),
            // Whatever else is said, those are the ones.
            _ if has_numbers => {}
            Answer::AllBut(refused) => {
                taken = offers.open_numbers();
                taken.retain(|number| !refused.contains(number));
            }
            Answer::Unclear => {
                let cause = "this does not say which offers to take, so none was taken";
                let remedy = "Write \"yes\" and their numbers on a line of their own. For any other, send the order in other words, or \"ready\" to go on without it.";
                return Err(source.faults(&Mistake::new(0..source.text.len(), cause, remedy)));
            }
        }
    }
    taken.sort_unstable();
    taken.dedup();
    match offers.check_numbers(&taken, 0..first_source.text.len()) {
        Ok(()) => Ok(taken),
        Err(mistake) => Err(first_source.faults(&mistake)),
    }
}
