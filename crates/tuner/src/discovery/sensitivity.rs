//! How the tuned parameters move the contrasts of the close calls. No game is needed for that, and it tells which
//! changes are large, and which can stand in for each other.

use base::parameter::{Scale, Values};
use base::units::significant;
use nalgebra::{Cholesky, DMatrix, DVector, Dyn};

use super::Laboratory;
use crate::{Dimension, Space, Widen};

/// Contrasts are scaled so that a change of length 1 costs a tuned player this share of its result. One of length x
/// costs x² times as much.
pub const LOSS: f64 = 0.12;

/// What CMA-ES's candidates lose, on average, beside their centre.
const LOSS_OF_A_CANDIDATE: f64 = 0.08;

/// Slopes hold only nearby. So a shift of the coordinates counts as a change of its own, this many times its square.
const RIDGE: f64 = 4.0;

/// Of a coordinate, for its slope.
const NUDGE: f64 = 0.005;

pub struct Sensitivity {
    space: Space,
    player: Values,
    /// Multiplies raw contrasts.
    pub scale: f64,
    /// A row for each close call and a column for each coordinate: J.
    slopes: DMatrix<f64>,
    /// JᵀJ.
    products: DMatrix<f64>,
    /// Of JᵀJ with the ridge.
    factored: Cholesky<f64, Dyn>,
}

/// The part of some contrasts that the tuned parameters can make too.
pub struct Imitation {
    /// The shift of the coordinates that makes it.
    pub shift: DVector<f64>,
    /// The same in a basis where the dot product is that of contrasts.
    pub shadow: DVector<f64>,
}

impl Sensitivity {
    /// `None` if the player has no close calls to speak of.
    pub fn measure(space: &Space, player: &Values, tolerance: f64, laboratory: &dyn Laboratory) -> Option<Self> {
        let player: Values = player.iter().filter(|(name, _)| space.has(name)).collect();
        let contrasts = DVector::from_vec(laboratory.contrasts_of_player(&player));
        let scale = Some(1.0 / (tolerance * contrasts.norm())).filter(|scale| scale.is_normal())?;

        let mut slopes = DMatrix::zeros(contrasts.len(), space.tuned.len());
        for (index, (name, range)) in space.tuned.iter().enumerate().filter(|(_, (_, range))| !range.integer) {
            let value = player.get(name)?;
            let nudge = if range.coordinate(value) < 0.5 { NUDGE } else { -NUDGE };
            let mut nudged = player.clone();
            nudged.set(name, value + nudge * stretch(range, value));
            let moved = DVector::from_vec(laboratory.contrasts_of_player(&nudged)) - &contrasts;
            slopes.set_column(index, &(moved * (scale / nudge)));
        }
        let size = slopes.ncols();
        let products = DMatrix::from_fn(size, size, |a, b| slopes.column(a).dot(&slopes.column(b)));
        let factored = (&products + DMatrix::identity(size, size) * RIDGE).cholesky()?;
        Some(Self { space: space.clone(), player, scale, slopes, products, factored })
    }

    /// By least squares.
    pub fn imitate(&self, contrasts: &DVector<f64>) -> Imitation {
        let shift = self.factored.solve(&self.slopes.tr_mul(contrasts));
        Imitation { shadow: self.factored.l().tr_mul(&shift), shift }
    }

    /// Each value moves along a straight line, also on a log scale, as weights act in proportion.
    pub fn shifted(&self, shift: &DVector<f64>) -> Values {
        let mut player = self.player.clone();
        for ((name, range), shift) in self.space.tuned.iter().zip(shift).filter(|(_, shift)| **shift != 0.0) {
            let value = player.get(name).unwrap_or(range.start);
            let [lowest, highest] = range.limits();
            player.set(name, significant(value + shift * stretch(range, value), 6).clamp(lowest, highest));
        }
        player
    }

    pub fn no_shift(&self) -> DVector<f64> {
        DVector::zeros(self.space.tuned.len())
    }

    /// The player without a term, whose other parameters stand in for it as well as they can.
    pub fn without(&self, term: &str) -> Values {
        self.shifted(&self.removal(term)).iter().filter(|(name, _)| *name != term).collect()
    }

    /// What that player loses, if this one is at its best.
    pub fn loss_without(&self, term: &str) -> f64 {
        LOSS * (&self.slopes * self.removal(term)).norm_squared()
    }

    /// The least change that takes a term's weight to 0: Hassibi and Stork's *optimal brain surgeon*.
    fn removal(&self, term: &str) -> DVector<f64> {
        let (index, _, range) = self.space.tuned.get_full(term).expect("the term is tuned");
        let mut alone = self.no_shift();
        alone[index] = 1.0;
        let together = self.factored.solve(&alone);
        &together * ((range.coordinate(0.0) - range.coordinate(range.start)) / together[index])
    }
}

/// How far a value moves with its coordinate.
fn stretch(range: &Dimension, value: f64) -> f64 {
    const NUDGE: f64 = 1e-4;
    let at = range.coordinate(value);
    match range.scale {
        _ if range.widen != Widen::Never => (range.value(at + NUDGE) - range.value(at - NUDGE)) / (2.0 * NUDGE),
        Scale::Linear => range.max - range.min,
        Scale::Log => value * libm::log(range.max / range.min),
    }
}

/// A covariance under which each direction costs the same, but none is wider than `step`.
pub fn cloud(known: Option<&Sensitivity>, size: usize, step: f64) -> DMatrix<f64> {
    let round = DMatrix::identity(size, size);
    let precision = |known: &Sensitivity| &known.products * (size as f64 * LOSS / LOSS_OF_A_CANDIDATE);
    let factored = known.and_then(|known| (precision(known) + &round / (step * step)).cholesky());
    let mut covariance = factored.map_or(round * (step * step), |factored| factored.inverse());
    covariance.fill_upper_triangle_with_lower_triangle();
    covariance
}
