use std::cmp::Reverse;

use super::{Format, Pairing, Record, Seed};

/// Scores are whole numbers: halves of a point, and quarters for Sonneborn–Berger.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Standing {
    pub rank: usize,
    pub seed: Seed,
    pub half_points: i32,
    pub buchholz: i32,
    pub sonneborn_berger: i32,
    pub round: usize,
    pub group: usize,
}

impl Record {
    /// Everyone's scores from `pairings` alone, by seed and without ranks.
    pub(super) fn tally<'a>(
        &self,
        pairings: impl Iterator<Item = &'a Pairing> + Clone,
    ) -> Vec<Standing> {
        let mut table: Vec<_> = (0..self.has_left.len())
            .map(|seed| Standing {
                seed,
                ..Standing::default()
            })
            .collect();
        for pairing in pairings.clone() {
            for player in pairing.players() {
                (table[player].round, table[player].group) = (pairing.round, pairing.group);
            }
            if pairing.white.is_none() && matches!(self.format, Format::Swiss { .. }) {
                table[pairing.black].half_points += 2;
            }
            pairing
                .scores()
                .for_each(|(player, _, score)| table[player].half_points += score);
        }
        for (player, opponent, score) in pairings.flat_map(Pairing::scores) {
            table[player].buchholz += table[opponent].half_points;
            table[player].sonneborn_berger += score * table[opponent].half_points;
        }
        table
    }
}

/// Equal keys share a rank, and stand in the order of Sonneborn–Berger and then of their seeds.
pub(super) fn ranked<K: Ord>(
    mut table: Vec<Standing>,
    key: impl Fn(&Standing) -> K,
) -> Vec<Standing> {
    table.sort_by_cached_key(|own| (Reverse((key(own), own.sonneborn_berger)), own.seed));
    for index in 0..table.len() {
        let is_tied = index > 0 && key(&table[index - 1]) == key(&table[index]);
        table[index].rank = if is_tied {
            table[index - 1].rank
        } else {
            index + 1
        };
    }
    table
}
