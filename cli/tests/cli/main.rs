//! The program, as its users run it. All of it is one test binary, since each takes long to link.

mod arguments;
mod boards;
mod checkpoints;
#[cfg(unix)]
mod costs;
mod files;
mod inspect;
mod manual;
mod marginals;
mod necklaces;
mod pack;
mod pins;
mod queens;
mod shards;
#[cfg(unix)]
mod signals;
mod solve;
mod stored;
mod support;
mod symmetries;
