//! What one commander knows, as plain data. Everything that faces a player is built from this and
//! nothing else.

mod advice;
mod battle_view;
mod estimates;
mod forecast;
mod judgement;
mod phrases;
mod round;
mod standings;
mod told;
mod wording;

pub use advice::{Advice, ArmyLosses, Threat, UnitAdvice};
pub use battle_view::{View, VisibleUnit};
pub use estimates::{Capabilities, CombatEstimates, Speed, Stance, TerrainQueries};
pub use forecast::{FireForecast, Forecast};
pub use judgement::{Help, Judgement, can_catch, charge_reach};
pub use phrases::{Tense, enemy_name, quotient, score_needed};
pub use round::{CallForOrders, Proof};
pub use standings::Standings;
pub use told::{DiceRolled, Headline, Odds, ResultRow, Sentence, Told};
pub use wording::{MapKey, Naming, PatchStyle, UsualWording, Wording};
