use super::{Format, Pairing, Record, Standing, knockout, scores::ranked, sections};

impl Record {
    /// Best first.
    pub fn standings(&self) -> Vec<Standing> {
        if let Format::Swiss { .. } = self.format {
            let key = |own: &Standing| {
                (
                    !self.has_left[own.seed],
                    own.half_points,
                    own.buchholz,
                    own.sonneborn_berger,
                )
            };
            return ranked(self.tally(self.pairings.iter()), key);
        }
        if let Format::RoundRobin { .. } = self.format {
            // All have the same opponents, so Buchholz would only mirror the points.
            let mut table = self.tally(self.pairings.iter());
            table.iter_mut().for_each(|own| own.buchholz = 0);
            return ranked(table, |own| {
                (
                    !self.has_left[own.seed],
                    own.half_points,
                    own.sonneborn_berger,
                )
            });
        }
        let mut table = self.tally([].iter());
        for round in 1..=self.round() {
            for own in self
                .tally(self.in_round(round))
                .into_iter()
                .filter(|own| own.round == round)
            {
                table[own.seed] = Standing { buchholz: 0, ..own };
            }
        }
        if matches!(self.format, Format::Sections { .. }) {
            // Being through counts before points, since sections differ in size.
            let through = if self.pairings.iter().any(Pairing::is_running) {
                Vec::new()
            } else {
                sections::qualifiers(self)
            };
            return ranked(table, |own| {
                (
                    through.contains(&own.seed),
                    own.round,
                    !self.has_left[own.seed],
                    own.half_points,
                )
            });
        }
        let mut matches_won = vec![0; table.len()];
        knockout::bracket(self)
            .iter()
            .flatten()
            .filter_map(|decided| decided.winner)
            .for_each(|winner| matches_won[winner] += 1);
        table.iter_mut().for_each(|own| own.sonneborn_berger = 0);
        ranked(table, |own| matches_won[own.seed])
    }
}
