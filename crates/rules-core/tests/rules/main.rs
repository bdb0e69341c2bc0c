#![cfg(test)]

mod allocation;
mod array_referee;
mod draws;
mod properties;
mod reference_values;
mod refusals;
mod search_support;
