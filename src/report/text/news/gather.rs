//! Collects the news of a turn from each of its sources, and ranks it.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::fire::heaviest_fire;
use super::from_event::news_of_event;
use super::item::News;
use super::manoeuvres::manoeuvres;
use crate::id::SideId;
use crate::report::text::names::Narrator;

/// With fewer pieces of news than this, each side's movement is news too.
const ENOUGH_NEWS: usize = 3;

/// The most important first.
pub fn gather_news(narrator: &Narrator) -> Vec<News> {
    let mut all = news_of_events(narrator);
    all.extend(heaviest_fire(narrator));
    if all.len() < ENOUGH_NEWS {
        for side in &narrator.view.settings.sides {
            all.extend(manoeuvres(narrator, side.id));
        }
    }
    all.sort_by_key(|news| Reverse(news.importance));
    all
}

/// Units of one side that did the same thing share a piece of news.
fn news_of_events(narrator: &Narrator) -> Vec<News> {
    let mut all: Vec<News> = Vec::new();
    let mut indexes: HashMap<(Option<SideId>, String), usize> = HashMap::new();
    for (event_number, event) in narrator.view.events.iter().enumerate() {
        let Some(news) = news_of_event(narrator, event) else {
            continue;
        };
        let piece = news.units.first().and_then(|&unit| narrator.piece(unit));
        let side = piece.map(|piece| piece.side());
        match indexes.entry((side, news.text.clone())) {
            Entry::Vacant(index) => {
                index.insert(all.len());
                all.push(News {
                    event_number,
                    ..news
                });
            }
            Entry::Occupied(index) => {
                let earlier = &mut all[*index.get()];
                let is_repeat = news.units.iter().any(|unit| earlier.units.contains(unit));
                if !is_repeat {
                    earlier.units.extend(news.units);
                }
            }
        }
    }
    all
}
