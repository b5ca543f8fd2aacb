//! Uses the API as the docs do, to guard the promise that programs keep working. It holds if it
//! compiles.
//!
//! **This module may only be added to.** If a change to the crate makes a line here fail, it would
//! break users too: change the crate.
#![allow(dead_code, unused_variables, reason = "nothing here is run")]

mod manual;
mod signatures;
