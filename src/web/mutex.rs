//! Locks the mutexes that the server's threads share.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Nothing that the server guards is ever left half changed, so a panic elsewhere does not spoil
/// it.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
