mod games;
mod internal;
mod rules;

pub use rules::Rules;
