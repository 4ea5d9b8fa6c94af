//! What the sides' moves cost. Under a depth or a node budget, a gain may have been bought with time.

use base::units::{rough_duration, significant};
use tuner::MoveTimes;

use super::Quotable;

/// From this ratio on, the headline tells of it.
const DEARER: f64 = 1.25;

impl Quotable {
    /// The champion's time a move over the start's.
    fn time_ratio(&self) -> Option<f64> {
        let MoveTimes { champion, start, .. } = self.mean_move_ms;
        Some(champion? / start.filter(|&start| start > 0.0 && self.is_tuned)?)
    }

    /// A sentence for the headline, if the champion's moves are much dearer.
    pub(super) fn time_warning(&self) -> Option<String> {
        let ratio = significant(self.time_ratio().filter(|&ratio| ratio >= DEARER)?, 2);
        Some(format!("But its moves take {ratio} times as long."))
    }

    pub(super) fn time_finding(&self) -> Option<String> {
        let time = |milliseconds: f64| rough_duration(milliseconds / 1e3);
        let MoveTimes { champion, start, shipped } = self.mean_move_ms;
        let mut parts = vec![format!("champion {}", time(champion?))];
        parts.extend(start.filter(|_| self.is_tuned).map(|start| format!("start {}", time(start))));
        parts.extend(shipped.filter(|_| self.shipped.is_some()).map(|shipped| format!("shipped {}", time(shipped))));
        Some(parts.join(", "))
    }
}
