//! The arithmetic of a forward pass.
//!
//! Activations have a row for each feature and a column for each token. A product then reads the
//! weights as their file has them, with no copy, and every other step runs along whole rows.

use gemm_common::Parallelism;
use pulp::Arch;

/// A row's length is a multiple of this, so that it fills the widest vector registers.
pub(crate) const LANES: usize = 16;

/// A matrix in a slice, stored by rows unless it is transposed.
#[derive(Clone, Copy)]
pub(crate) struct Matrix<'a> {
    values: &'a [f32],
    rows: usize,
    columns: usize,
    row_step: usize,
    column_step: usize,
}

impl<'a> Matrix<'a> {
    pub fn new(values: &'a [f32], columns: usize) -> Self {
        Self { values, rows: values.len() / columns, columns, row_step: columns, column_step: 1 }
    }

    /// `count` of its rows, from `first` on.
    pub fn rows(self, first: usize, count: usize) -> Self {
        assert!(count > 0 && first + count <= self.rows);
        Self { values: &self.values[first * self.row_step..], rows: count, ..self }
    }

    /// Its first `count` columns.
    pub fn narrowed(self, count: usize) -> Self {
        Self { columns: self.columns.min(count), ..self }
    }

    pub fn transposed(self) -> Self {
        let Self { values, rows, columns, row_step, column_step } = self;
        Self { values, rows: columns, columns: rows, row_step: column_step, column_step: row_step }
    }
}

/// Adds `scale * left * right` to `sum`, which is stored by rows.
#[allow(unsafe_code, reason = "the matrix library takes pointers")]
pub(crate) fn add_product(sum: &mut [f32], scale: f32, left: Matrix, right: Matrix) {
    assert!(left.columns == right.rows && sum.len() == left.rows * right.columns);
    // SAFETY: a `Matrix` only ever describes cells inside its slice, the sizes agree as asserted,
    // and `sum` is borrowed alone. The library stores by columns, so it is given the transposes.
    unsafe {
        gemm_f32::gemm::f32::get_gemm_fn()(
            right.columns,
            left.rows,
            left.columns,
            sum.as_mut_ptr(),
            right.columns as isize,
            1,
            true,
            right.values.as_ptr(),
            right.row_step as isize,
            right.column_step as isize,
            left.values.as_ptr(),
            left.row_step as isize,
            left.column_step as isize,
            1.0,
            scale,
            false,
            false,
            false,
            Parallelism::None,
        );
    }
}

/// Gives each column a mean of 0 and a variance of 1, then scales and shifts each row.
pub(crate) fn normalize(values: &mut [f32], scales: &[f32], shifts: &[f32], epsilon: f32) {
    let (width, share) = (values.len() / scales.len(), 1.0 / scales.len() as f32);
    let (mut means, mut spreads) = (vec![0.0; width], vec![0.0; width]);
    Arch::new().dispatch(
        #[inline(always)]
        || {
            for row in values.chunks_exact(width) {
                means.iter_mut().zip(row).for_each(|(mean, value)| *mean += value * share);
            }
            for row in values.chunks_exact_mut(width) {
                for ((value, mean), spread) in row.iter_mut().zip(&means).zip(&mut spreads) {
                    *value -= mean;
                    *spread += *value * *value;
                }
            }
            spreads.iter_mut().for_each(|it| *it = 1.0 / (*it * share + epsilon).sqrt());
            for ((row, scale), shift) in values.chunks_exact_mut(width).zip(scales).zip(shifts) {
                for (value, spread) in row.iter_mut().zip(&spreads) {
                    *value = *value * spread * scale + shift;
                }
            }
        },
    );
}

/// Turns each column into shares that add up to 1.
pub(crate) fn softmax(values: &mut [f32], width: usize) {
    let (mut greatest, mut sums) = (vec![f32::MIN; width], vec![0.0; width]);
    Arch::new().dispatch(
        #[inline(always)]
        || {
            for row in values.chunks_exact(width) {
                for (most, &value) in greatest.iter_mut().zip(row) {
                    *most = if value > *most { value } else { *most };
                }
            }
            for row in values.chunks_exact_mut(width) {
                for ((value, most), sum) in row.iter_mut().zip(&greatest).zip(&mut sums) {
                    *value = exp_of_negative(*value - most);
                    *sum += *value;
                }
            }
            sums.iter_mut().for_each(|sum| *sum = 1.0 / *sum);
            for row in values.chunks_exact_mut(width) {
                row.iter_mut().zip(&sums).for_each(|(value, share)| *value *= share);
            }
        },
    );
}

/// Multiplies each value by the normal distribution below it (Abramowitz and Stegun, 7.1.26).
pub(crate) fn gelu(values: &mut [f32]) {
    Arch::new().dispatch(
        #[inline(always)]
        || {
            for value in values {
                let x = value.abs() * std::f32::consts::FRAC_1_SQRT_2;
                let t = 1.0 / (1.0 + 0.327_591_1 * x);
                let series =
                    -0.284_496_72 + t * (1.421_413_8 + t * (-1.453_152_1 + t * 1.061_405_4));
                let tail = 0.5 * t * (0.254_829_6 + t * series) * exp_of_negative(-x * x);
                *value *= if *value > 0.0 { 1.0 - tail } else { tail };
            }
        },
    );
}

/// `e^x` for `x <= 0`, to six digits. Unlike `f32::exp` it is no call, so loops over it are
/// vectorised. It stops at `e^-40`, which keeps slow subnormal numbers out of later products.
#[inline(always)]
fn exp_of_negative(x: f32) -> f32 {
    /// Adding this leaves the nearest whole number in the lowest bits.
    const ROUNDER: f32 = 12_582_912.0;
    let x = if x < -40.0 { -40.0 } else { x };
    let rounded = x * std::f32::consts::LOG2_E + ROUNDER;
    let r = x - (rounded - ROUNDER) * std::f32::consts::LN_2;
    let tail = 1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0 + r * (1.0 / 720.0)));
    let power = f32::from_bits(rounded.to_bits().wrapping_add(127) << 23);
    power * (1.0 + r * (1.0 + r * (0.5 + r * tail)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_near(found: &[f32], expected: &[f32]) {
        let is_near = |(a, b): (&f32, &f32)| (a - b).abs() < 2e-5;
        assert!(
            found.len() == expected.len() && found.iter().zip(expected).all(is_near),
            "{found:?}"
        );
    }

    #[test]
    fn a_product_takes_parts_and_transposes() {
        let values = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0];
        let part = Matrix::new(&values, 3).rows(1, 2).narrowed(2);
        let mut sum = [1.0; 4];
        add_product(&mut sum, 0.5, part.transposed(), part);
        assert_near(&sum, &[33.5, 39.0, 39.0, 45.5]);
    }

    #[test]
    fn columns_are_normalized_and_shared_out_each_by_itself() {
        let mut values = [1.0, 30.0, 3.0, 10.0];
        normalize(&mut values, &[2.0, 1.0], &[0.0, 5.0], 0.0);
        assert_near(&values, &[-2.0, 2.0, 6.0, 4.0]);
        let mut values = [0.0, 900.0, 3.0_f32.ln(), -900.0];
        softmax(&mut values, 2);
        assert_near(&values, &[0.25, 1.0, 0.75, 0.0]);
    }

    #[test]
    fn gelu_follows_the_normal_distribution() {
        let mut values = [-30.0, -2.0, -1.0, 0.0, 0.5, 1.0, 30.0];
        gelu(&mut values);
        assert_near(&values, &[0.0, -0.045_50, -0.158_655, 0.0, 0.345_731, 0.841_345, 30.0]);
    }
}
