//! The desk, which is the umpire's front page: the games, the scenarios, held mail, the mail
//! account and backups. `page` lays it out, and the other files take its forms.

pub mod account;
pub mod backups;
pub mod held;
pub mod new_game;
pub mod page;
pub mod scenarios;
